"""Explore and Pin: one of a figure's line charts, kept up to date as a Bokeh plot."""

from collections.abc import Mapping, Sequence

from bokeh.models import Plot

from app.ui.plots import LinePlot
from sim.pictures.chart import LineChart
from sim.settings import Setting

MAX_PINS = 3  # the oldest makes way for a fourth

type _Curves = tuple[LineChart, Mapping[str, str]]  # a chart, and the settings that it is of


class Explorer:
    def __init__(self, declared: Mapping[str, Setting]) -> None:
        self._declared = declared
        self._pins: list[_Curves] = []
        self._pressed = 0
        self._last: _Curves | None = None
        self._live: LinePlot | None = None
        self._shape: object = None

    def show(
        self,
        charts: Sequence[LineChart],
        values: Mapping[str, str],
        chart: int | None = None,
        pins: int = 0,
        dark: bool = False,
    ) -> Plot | None:
        """The plot of `charts[chart]`. `pins` counts presses of Pin since they were last cleared.

        It is the same plot as last time, with new points, unless its axes or series have changed.
        """
        if chart is None or chart >= len(charts):
            self._last = self._live = self._shape = None
            return None
        shown = charts[chart]
        if pins > self._pressed:
            self._pins = [*self._pins, self._last or (shown, values)][-MAX_PINS:]
        elif not pins:
            self._pins = []
        self._pressed, self._last = pins, (shown, values)
        comparable = (pin for pin in self._pins if pin[0].x_label == shown.x_label)
        pinned = [(self._difference(then, values), old) for old, then in comparable]
        series = [(line.label, line.colour, line.dash) for line in shown.series]
        shape = (shown.x_label, list(shown.xs), shown.top, shown.strip, series, pinned, dark)
        if self._live and shape == self._shape:
            self._live.update(shown)
        else:
            blank = Plot(sizing_mode="stretch_width", title=None)
            self._live, self._shape = LinePlot(shown, blank, pinned, dark), shape
        return self._live.plot

    def _difference(self, then: Mapping[str, str], now: Mapping[str, str]) -> str:
        """What was otherwise when the curves were pinned, in a few words."""
        words = [
            self._declared[name].in_words(then[name]) for name in then if then[name] != now[name]
        ]
        return ", ".join(words) or "pinned"
