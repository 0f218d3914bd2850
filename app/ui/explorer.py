"""Explore and Pin: a scene's line chart, kept up to date as a Bokeh plot.

A pin is only a choice of settings. Its curves are worked out as the figure's own are.
"""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, Self

from bokeh.models import Plot

from app.ui.messages import Explored
from app.ui.plots import LinePlot
from sim.pictures.chart import LineChart
from sim.settings import Setting
from sim.words import gettext


class Explorable(Protocol):
    AXES: ClassVar[tuple[str, ...]]
    declared: ClassVar[dict[str, Setting]]

    @property
    def outcome(self) -> object: ...
    @property
    def finished(self) -> bool: ...
    @property
    def drawn_values(self) -> dict[str, str]: ...
    def work(self, seconds: float) -> None: ...
    def chart(self) -> LineChart | None: ...
    def clone(self, **changed: Any) -> Self: ...


class Explorer:
    def __init__(self, viewer: Explorable) -> None:
        self._viewer = viewer
        self._pins: dict[str, Explorable] = {}  # by their settings
        self._live: LinePlot | None = None
        self._shown: object = None
        self._shape: object = None

    @property
    def finished(self) -> bool:
        return all(pin.finished for pin in self._pins.values())

    def show(self, explored: Explored, drawn: object, seconds: float) -> Plot | None:
        """The same plot as last time, with new points, unless its axes or series have changed.

        `drawn` is what the figure's picture was last drawn from.
        """
        viewer = self._viewer
        self._work_on_pins(explored.get("pins", []), seconds)
        ready = {key: pin for key, pin in self._pins.items() if pin.finished}
        shown = (id(drawn), explored, list(ready))
        if explored and (viewer.outcome is None or shown == self._shown):
            return self._live.plot if self._live else None
        self._shown, chart = shown, viewer.chart() if explored else None
        if chart is None:
            self._live = self._shape = None
            return None
        pinned = [(self._difference(pin), old) for pin in ready.values() if (old := pin.chart())]
        series = [(line.label, line.colour, line.dash) for line in chart.series]
        axes = chart.x_label, list(chart.xs), chart.top, chart.strip
        shape = (axes, series, list(ready), [name for name, _ in pinned], explored["dark"])
        if self._live and shape == self._shape:
            self._live.update(chart)
        else:
            blank = Plot(sizing_mode="stretch_both", title=None)
            self._live, self._shape = LinePlot(chart, blank, pinned, explored["dark"]), shape
        return self._live.plot

    def _work_on_pins(self, pins: list[dict[str, str]], seconds: float) -> None:
        """A pin follows the figure in whatever decides the axes, so all share them."""
        now, kept = self._viewer.drawn_values, {}
        for values in pins:
            wanted = values | {name: now[name] for name in ("step", *self._viewer.AXES)}
            kept[repr(wanted)] = pin = self._pins.get(repr(wanted)) or self._viewer.clone(**wanted)
            if not pin.finished:
                pin.work(seconds)
        self._pins = kept

    def _difference(self, pin: Explorable) -> str:
        """What was otherwise when the curves were pinned, in a few words."""
        then, now = pin.drawn_values, self._viewer.drawn_values
        words = [
            _in_words(self._viewer.declared[name], then[name])
            for name in then
            if then[name] != now[name]
        ]
        return gettext("Pinned: {what}", what=", ".join(words)) if words else gettext("pinned")


def _in_words(setting: Setting, text: str) -> str:
    label = gettext(setting.label)
    if setting.kind == "maze":
        return gettext("another maze")
    if setting.kind == "switch":
        return (
            gettext("{setting} on", setting=label)
            if text == "1"
            else gettext("{setting} off", setting=label)
        )
    options: Mapping[str, str] = setting.options
    return (
        gettext(options[text])
        if options
        else gettext("{setting} {value}", setting=label, value=text)
    )
