"""Two dials side by side, and an ordinary slider: panel serve panel_app.py"""

import panel as pn

from mazegap import DiversityDial

senses = DiversityDial(n=4, seed=7)
position = DiversityDial(n=64, seed=7, senses="position")

slider = pn.widgets.IntSlider.from_param(senses.param.n)  # each moves the other


def gap(result):
    if result is None:  # while it is being computed
        return "Gap: …"
    (row,) = result.rows
    return f"Gap with {row['n']} mazes: {row['seen'] - row['unseen']:.0%}"


pn.Column(slider, pn.bind(gap, senses.param.result), pn.Row(senses, position)).servable()
