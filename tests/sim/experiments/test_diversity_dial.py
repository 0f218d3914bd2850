"""What the dial's prose claims, over seeds other than the default."""

import numpy as np
import pytest

import mazegap


def mean(seeds=25, **settings):
    rows = [
        mazegap.experiment("diversity-dial", seed=100 + k, **settings).rows[0] for k in range(seeds)
    ]
    return {key: 100 * np.mean([row[key] for row in rows]) for key in rows[0]}


@pytest.mark.smoke
def test_what_the_dials_options_do():
    assert mean(n=256, memory=False)["unseen"] == pytest.approx(34, abs=6)
    assert mean(n=256, senses="position")["unseen"] < 32
    assert mean(budget=12)["untrained"] > 90


def test_the_generalist_beats_the_compass_only_where_walls_have_a_pattern():
    grained, loopy = mean(n=256, mazes="binary-tree"), mean(n=256)
    assert (grained["unseen"], grained["compass"]) == pytest.approx((78, 48), abs=5)
    assert loopy["unseen"] == pytest.approx(loopy["compass"], abs=3)


def test_new_goals_help_more_than_new_walls_and_both_help_most():
    walls, goals, both = (mean(n=256, vary=vary)["unseen"] for vary in ("walls", "goals", "both"))
    assert (walls, goals, both) == pytest.approx((46, 77, 88), abs=5)
    assert walls + 15 < goals < both - 3


@pytest.mark.parametrize(
    "settings", [{}, {"vary": "walls"}, {"vary": "goals", "mazes": "binary-tree"}]
)
def test_the_dial_is_the_gap_charts_first_run(settings):
    for chart in mazegap.experiment("gap-chart", seed=5, runs=1, **settings).rows:
        dial = mazegap.experiment("diversity-dial", seed=5, n=chart["n"], **settings).rows[0]
        assert dial["seen"] == chart["seen"]
        assert 0 <= round(40 * chart["unseen"]) - round(30 * dial["unseen"]) <= 10
