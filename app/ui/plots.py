"""The second renderer of a chart's description: Bokeh, for exploring. SVG is the first."""

# Bokeh's type stubs lack many of its models, and refuse arguments that it documents.
# mypy: disable-error-code="arg-type, attr-defined, name-defined"

from collections.abc import Mapping, Sequence
from itertools import cycle
from textwrap import shorten
from typing import Any

from bokeh import models

from sim.formats.rounding import percent
from sim.formats.table import Table
from sim.measure.intervals import Estimate
from sim.pictures.chart import BarChart, LineChart, Series, mean_of, with_interval
from sim.pictures.palette import COLOURS
from sim.words import gettext

type Columns = dict[str, list[Any]]

_DASHES = {"solid": "solid", "dashed": "dashed", "dotted": "dotted", "dash-dot": "dashdot"}
_PIN_MARKERS = ("square", "triangle", "diamond")
_FONT = "system-ui, sans-serif"
# A legend's entries run on like words, so that they fit a phone in any language.
_WRAPPING = (
    ".bk-grid{display:flex;flex-wrap:wrap;gap:2px 10px!important;max-width:calc(100cqw - 60px)}"
)


def plot_of(chart: LineChart | BarChart, blank: models.Plot) -> models.Plot:
    blank.title = chart.title
    return LinePlot(chart, blank).plot if isinstance(chart, LineChart) else _bars(chart, blank)


def rates_as_bars(table: Table) -> BarChart:
    """For a figure that has no line chart: the rates that every row of its table has."""
    rows: Sequence[Mapping[str, Any]] = table.rows
    columns = [
        column
        for column in rows[0]
        if all(isinstance(row.get(column), float) for row in rows)
        and not column.endswith(("_low", "_high"))
    ]
    series = []
    for row, colour in zip(rows, cycle(("seen", "unseen", "generalist", "third"))):
        values = [
            Estimate(*(row.get(column + side, row[column]) for side in ("", "_low", "_high")))
            for column in columns
        ]
        series.append(Series("{}: {}".format(*next(iter(row.items()))), values, colour))
    return BarChart(table.experiment, columns, series)


class LinePlot:
    """A line chart whose points can keep arriving. `pins` are earlier charts, by their captions."""

    def __init__(
        self,
        chart: LineChart,
        plot: models.Plot,
        pins: Sequence[tuple[str, LineChart]] = (),
        dark: bool = False,
    ) -> None:
        self.plot, self._dark = plot, dark
        self._hovered: list[models.Renderer] = []
        self._legend: list[models.LegendItem] = []
        self._axes(chart, sorted({x for _, each in [("", chart), *pins] for x in each.xs}), pins)
        for (caption, pinned), marker in zip(pins, _PIN_MARKERS, strict=False):
            lines = (line for line in pinned.series if line.dots and line.values)
            drawn = [
                renderer
                for line in lines
                for renderer in self._add(
                    line, _source(_means(pinned, line, f"{line.label}: {caption}")), None, marker
                )
            ]
            # One short entry for each pin, so that the legend fits a phone.
            self._legend.append(
                models.LegendItem(label=shorten(caption, 24, placeholder="…"), renderers=drawn)
            )
        self._sources = [
            (_source(_means(chart, line, line.label)), _source(_runs(chart, line)))
            for line in chart.series
        ]
        for line, (means, runs) in zip(chart.series, self._sources, strict=True):
            drawn = self._add(line, means, runs, "circle")
            self._legend.append(models.LegendItem(label=line.label, renderers=drawn))
        _finish(plot, self._legend, self._hovered, dark)

    def update(self, chart: LineChart) -> None:
        """Take a later state of a chart with the same series and axes."""
        for line, (means, runs) in zip(chart.series, self._sources, strict=True):
            _stream(means, _means(chart, line, line.label))
            _stream(runs, _runs(chart, line))

    def _axes(
        self, chart: LineChart, xs: Sequence[float], pins: Sequence[tuple[str, LineChart]]
    ) -> None:
        plot, top = self.plot, max(each.top for _, each in [("", chart), *pins])
        if chart.log:
            plot.x_scale = models.LogScale()
            plot.x_range = models.Range1d(xs[0] / 1.2, xs[-1] * 1.2)
        else:
            room = (xs[-1] - xs[0]) / 30 or 1
            plot.x_range = models.Range1d(xs[0] - room, xs[-1] + room)
        plot.y_range = models.Range1d(chart.bottom - 0.03 * top, 1.03 * top)
        ticks = (chart.ticks or xs) if list(xs) == list(chart.xs) else xs
        across = (models.LogAxis if chart.log else models.LinearAxis)(
            axis_label=chart.x_label,
            ticker=models.FixedTicker(ticks=list(ticks)),
            major_label_overrides={x: chart.x_text(x) for x in ticks},
        )
        up = _rate_axis() if chart.y_text is percent else models.LinearAxis()
        plot.add_layout(across, "below")
        plot.add_layout(up, "left")
        plot.add_layout(models.Grid(dimension=1, axis=up, grid_line_color=self._colour("rule")))
        if chart.strip:
            low, high = chart.strip
            paint = {"fill_color": self._colour("seen"), "fill_alpha": 0.1, "line_alpha": 0}
            plot.add_layout(models.BoxAnnotation(left=low, right=high, **paint))

    def _add(
        self,
        line: Series,
        means: models.ColumnDataSource,
        runs: models.ColumnDataSource | None,  # None for a pinned line, which is drawn faint
        marker: str,
    ) -> list[models.Renderer]:
        colour, strength = self._colour(line.colour), 1 if runs else 0.5
        stroke = models.Line(
            x="x",
            y="y",
            line_color=colour,
            line_alpha=strength,
            line_width=2.5 if line.dots and runs else 1.5,
            line_dash=_DASHES[line.dash],
        )
        paint = {"x": "x", "y": "y", "line_color": colour, "line_alpha": strength}
        dot = models.Scatter(marker=marker, size=8, fill_color=colour if runs else None, **paint)
        dot.hit_dilation = 4  # as broad as a finger
        if not line.dots:  # unseen, but there to hover over
            dot.update(fill_alpha=0, line_alpha=0)
        layers: list[tuple[models.ColumnDataSource, models.Glyph]] = []
        if line.dots and runs:
            band = models.VArea(x="x", y1="low", y2="high", fill_color=colour, fill_alpha=0.12)
            each_run = models.Scatter(
                x="x", y="y", size=4, fill_color=colour, fill_alpha=0.45, line_color=None
            )
            layers = [(means, band), (runs, each_run)]
        drawn = [self.plot.add_glyph(*layer) for layer in (*layers, (means, stroke), (means, dot))]
        self._hovered += [each for each in drawn if isinstance(each.glyph, models.Scatter)]
        return drawn

    def _colour(self, name: str) -> str:
        return COLOURS[name][self._dark]


def _means(chart: LineChart, line: Series, label: str) -> Columns:
    points = list(zip(chart.xs, line.values, strict=False))
    return {
        "x": [x for x, _ in points],
        "y": [float(mean_of(value)) for _, value in points],
        "low": [float(getattr(value, "low", value)) for _, value in points],
        "high": [float(getattr(value, "high", value)) for _, value in points],
        "what": [f"{label} ({chart.x_text(x)})" for x, _ in points],
        "text": [with_interval(value, chart.exact) for _, value in points],
    }


def _runs(chart: LineChart, line: Series) -> Columns:
    """Every run of every point, in the order that they are computed: a whole curve at a time.

    Each stands a little to one side of its x, so that equal scores don't hide each other.
    """
    dots = sorted(
        (run, x, float(rate))
        for x, value in zip(chart.xs, line.values, strict=False)
        for run, rate in enumerate(getattr(value, "runs", ()))
    )
    span = chart.xs[-1] / chart.xs[0] if chart.log else chart.xs[-1] - chart.xs[0]
    asides = [((run * 0.618 + 0.5) % 1 - 0.5) / 30 for run, _, _ in dots]
    return {
        "x": [
            x * span**aside if chart.log else x + span * aside
            for (_, x, _), aside in zip(dots, asides, strict=True)
        ],
        "y": [rate for _, _, rate in dots],
        "what": [
            gettext("{series} ({x}), run {run}", series=line.label, x=chart.x_text(x), run=run + 1)
            for run, x, _ in dots
        ],
        "text": [chart.exact(rate) for _, _, rate in dots],
    }


def _source(columns: Columns) -> models.ColumnDataSource:
    return models.ColumnDataSource(data=columns)


def _stream(source: models.ColumnDataSource, columns: Columns) -> None:
    """Send only the new points, unless old ones have moved."""
    known = len(source.data["x"])
    if any(list(source.data[name]) != column[:known] for name, column in columns.items()):
        source.data = columns
    elif len(columns["x"]) > known:
        source.stream({name: column[known:] for name, column in columns.items()})


def _bars(chart: BarChart, plot: models.Plot) -> models.Plot:
    plot.x_range = models.Range1d(0, 1.03)
    plot.y_range = models.Range1d(len(chart.categories) - 0.5, -0.5)
    rows = dict(enumerate(chart.categories))
    names = models.LinearAxis(ticker=models.FixedTicker(ticks=[*rows]), major_label_overrides=rows)
    plot.add_layout(names, "left")
    plot.add_layout(_rate_axis(), "below")
    thickness, legend, hovered = 0.8 / len(chart.series), [], []
    for place, series in enumerate(chart.series):
        columns: Columns = {
            "y": [row - 0.4 + (place + 0.5) * thickness for row in rows],
            "right": [mean_of(value) for value in series.values],
            "low": [getattr(value, "low", value) for value in series.values],
            "high": [getattr(value, "high", value) for value in series.values],
            "what": [f"{series.label}, {category}" for category in chart.categories],
            "text": [with_interval(value, lambda y: percent(y, 1)) for value in series.values],
        }
        paint = {"fill_color": COLOURS[series.colour][0], "line_color": None}
        source = _source(columns)
        bar = plot.add_glyph(
            source, models.HBar(y="y", right="right", height=0.9 * thickness, **paint)
        )
        whisker = plot.add_glyph(source, models.Segment(x0="low", x1="high", y0="y", y1="y"))
        hovered.append(bar)
        legend.append(models.LegendItem(label=series.label, renderers=[bar, whisker]))
    _finish(plot, legend, hovered, dark=False)
    return plot


def _rate_axis() -> models.LinearAxis:
    return models.LinearAxis(formatter=models.NumeralTickFormatter(format="0[.]0%"))


def _finish(
    plot: models.Plot,
    items: list[models.LegendItem],
    hovered: Sequence[models.Renderer],
    dark: bool,
) -> None:
    ink, muted, rule, card = (COLOURS[name][dark] for name in ("ink", "muted", "rule", "card"))
    legend = models.Legend(items=items, click_policy="hide", location="top_left")
    legend.stylesheets = [_WRAPPING]
    legend.update(label_text_color=ink, label_text_font=_FONT, label_text_font_size="12px")
    legend.update(background_fill_alpha=0, border_line_color=None, inactive_fill_color=card)
    legend.update(margin=0, padding=2, spacing=3, glyph_height=14, label_height=14)
    plot.add_layout(legend, "below")
    style = {
        "axis_line_color": rule,
        "major_tick_line_color": rule,
        "minor_tick_line_color": None,
        "major_label_text_color": muted,
        "major_label_text_font": _FONT,
        "axis_label_text_color": muted,
        "axis_label_text_font": _FONT,
        "axis_label_text_font_style": "normal",
    }
    for axis in plot.axis:
        axis.update(**style)
    tip = "@what<br><b>@text</b>"
    plot.add_tools(
        models.HoverTool(renderers=list(hovered), tooltips=tip, limit=6, visible=False),
        models.ZoomInTool(description=gettext("Zoom in")),
        models.ZoomOutTool(description=gettext("Zoom out")),
        models.BoxZoomTool(description=gettext("Zoom to a box")),
        models.PanTool(description=gettext("Move the chart")),
        models.ResetTool(description=gettext("Show the whole chart")),
    )
    plot.context_menu = None  # Bokeh has its words in English only
    # No drag tool is on until the reader picks one, so that a finger still scrolls the page.
    plot.toolbar.update(logo=None, active_drag=None, active_scroll=None)
    plot.update(background_fill_color=card, border_fill_color=card, outline_line_color=None)
    plot.update(toolbar_location="above", height=330 + 22 * ((len(items) + 1) // 2))
