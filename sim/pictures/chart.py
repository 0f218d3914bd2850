"""Line and bar charts as SVG.

Places are percentages of the plot area and text keeps its own size, so one drawing fits a phone,
a projector and a slide. Labels hang outside the plot area, in the Drawing's `margins`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.formats.rounding import percent
from sim.measure.intervals import Estimate
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import colour
from sim.words import gettext, number

DASHES = {"solid": None, "dashed": ".4em", "dotted": ".05em .3em", "dash-dot": ".6em .3em 0 .3em"}
_LETTER = 0.6  # a label's width for each letter, in em


class Drawing(NamedTuple):
    svg: Html
    caption: str = ""
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)  # top, right, bottom, left, in em
    chart: "LineChart | BarChart | None" = None  # what it was drawn from, for other renderers


@dataclass(frozen=True)
class Series:
    label: str  # short: it stands at the end of the line
    values: Sequence[Estimate | float]  # may stop short of the chart's last x
    colour: str = "muted"  # a name from the palette
    dash: str = "solid"
    dots: bool = True
    is_answer: bool = False  # a step that asks first holds it back


def with_interval(value: Estimate | float, show: Callable[[float], str] = percent) -> str:
    if isinstance(value, Estimate) and value.low < value.high:
        dash = " … " if value.low < 0 else "–"  # or it would read as a minus sign
        return f"{show(value.value)} ({show(value.low)}{dash}{show(value.high)})"
    return show(mean_of(value))


def round_range(values: Sequence[float]) -> tuple[float, float]:
    """A chart's bottom and top for these values and 0, with round numbers at its quarters.

    >>> round_range([3.1, 9.9]), round_range([-1.4, 27]), round_range([-180, -90])
    ((0.0, 10.0), (-10, 30), (-200, 0))
    """
    low, high = min(0, *values), max(0, *values)
    unit = 10 ** math.floor(math.log10((high - low) / 4 or 1))
    for quarter in (unit * size for size in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20)):
        bottom = math.floor(low / quarter) * quarter
        if bottom + 4 * quarter >= high:
            break
    return bottom, bottom + 4 * quarter


def control_lines(
    untrained: Sequence[Estimate | float], compass: Sequence[Estimate | float]
) -> list[Series]:
    return [
        Series(gettext("Random walker"), untrained, dash="dotted", dots=False),
        Series(gettext("Compass follower"), compass, dash="dash-dot", dots=False),
    ]


@dataclass(frozen=True)
class LineChart:
    title: str
    x_label: str
    xs: Sequence[float]
    series: Sequence[Series]
    log: bool = True
    x_text: Callable[[float], str] = number
    ticks: Sequence[float] | None = None  # by default, every x
    top: float = 1
    bottom: float = 0
    y_text: Callable[[float], str] = percent
    gap: str | None = None  # shades between the first two series; any words are written there
    cursor: float | None = None  # an x to mark, such as a slider's value
    strip: tuple[float, float] | None = None  # a range of x to tint, such as what training met
    label_spacing: float = 6.5  # a row of text, in percent of the plot's height
    whiskers: bool = False  # and a ring for each run, in place of bands, which muddy each other
    frames: Sequence[int] | None = None  # the frame at which each x appears, if animated

    def draw(self) -> Drawing:
        described = f"{self.title}. " + " ".join(
            f"{line.label}: {self._ends_in_words(line)}." for line in self.series if line.values
        )
        shapes = el(
            "svg",
            self._shapes(),
            viewBox="0 0 100 100",
            preserveAspectRatio="none",
            aria_hidden="true",
            overflow="visible",
        )
        marks = self._whiskers() if self.whiskers else None, self._dots()
        parts = (self._axes(), shapes, marks, self._labels(), self._hover_strips())
        right = 1 + max(_width(row) for line in self.series for row in _rows(line.label))
        left = max(3, _LETTER * (1 + max(len(self.y_text(y)) for y in self._heights())))
        return Drawing(_plot(parts, described), self.title, (0.8, right, 3.2, left), self)

    @property
    def _has_gap(self) -> bool:
        return all(line.values for line in self.series[:2])

    def _ends_in_words(self, line: Series) -> str:
        return ", ".join(
            gettext(
                "{y} at {x}",
                y=self.y_text(mean_of(line.values[index])),
                x=self.x_text(self.xs[index]),
            )
            for index in (0, len(line.values) - 1)
        )

    def across(self, x: float) -> float:
        """In percent of the plot's width."""
        first, here, last = (math.log(v) if self.log else v for v in (self.xs[0], x, self.xs[-1]))
        return 100 * (here - first) / (last - first) if last != first else 50

    def _y(self, y: float) -> float:
        return 100 - 100 * min(max(y - self.bottom, 0) / (self.top - self.bottom), 1)

    def _path(self, heights: Sequence[float], back: Sequence[float] = ()) -> str:
        if len(self.xs) == len(heights) == 1 and not back:  # a level, which leads to its label
            return f"M0 {self._y(heights[0]):.1f}H100"
        there = list(zip(self.xs, heights, strict=False))
        home = list(zip(self.xs, back, strict=False))[::-1]
        return "M" + " ".join(f"{self.across(x):.1f} {self._y(y):.1f}" for x, y in there + home)

    def _growing(
        self, heights: Sequence[float], back: Sequence[float] = (), **style: object
    ) -> Html:
        """A line through `heights`, or the area between it and `back`, drawn point by point."""
        frames = None
        if self.frames:
            counts = [
                sum(at <= frame for at in self.frames) for frame in range(self.frames[-1] + 1)
            ]
            frames = {"d": [self._path(heights[:n], back[:n]) if n else "" for n in counts]}
        return el("path", d=self._path(heights, back), data_frames=frames, **style)

    def _shapes(self) -> list[Html]:
        shapes = []
        drawn = [line for line in self.series if line.values]
        if self.gap is not None and self._has_gap:
            upper, lower = ([mean_of(value) for value in line.values] for line in drawn[:2])
            shapes.append(self._growing(upper, lower, fill=colour("muted"), opacity=0.1))
        for line in reversed(drawn):
            estimates = [value for value in line.values if isinstance(value, Estimate)]
            if estimates and line.dots and not self.whiskers:
                lows, highs = [e.low for e in estimates], [e.high for e in estimates]
                shapes.append(self._growing(lows, highs, fill=colour(line.colour), opacity=0.18))
            stroke = self._growing(
                [mean_of(value) for value in line.values],
                fill="none",
                stroke=colour(line.colour),
                stroke_width=".11em" if line.colour == "muted" else ".17em",
                stroke_dasharray=DASHES[line.dash],
                stroke_linecap="round",
                stroke_linejoin="round",
                vector_effect="non-scaling-stroke",
            )
            shapes.append(stroke)
        return shapes

    def _heights(self) -> list[float]:
        return [self.bottom + (self.top - self.bottom) * quarter / 4 for quarter in range(5)]

    def _axes(self) -> Html:
        heights = self._heights()
        grid = [_rule(0, self._y(y), 100, self._y(y)) for y in heights]
        if self.strip:
            left, right = (self.across(x) for x in self.strip)
            place = {"x": _share(left - 2), "width": _share(right - left + 4), "height": "100%"}
            grid.append(el("rect", fill=colour("seen"), opacity=0.16, **place))
        if self.cursor is not None:
            grid.append(_rule(self.across(self.cursor), 0, self.across(self.cursor), 100, "ink"))
        return join(
            grid,
            (_text(self.y_text(y), 0, self._y(y), "end", dx="-.6em") for y in heights),
            (_text(self.x_text(x), self.across(x), 100, dy="1.4em") for x in self.ticks or self.xs),
            _text(self.x_label, 50, 100, dy="2.8em"),
        )

    def _frame(self, index: int) -> int | None:
        return self.frames[index] if self.frames else None

    def _whiskers(self) -> Html:
        return join(
            el(
                "g",
                _rule(
                    self.across(x),
                    self._y(each.low),
                    self.across(x),
                    self._y(each.high),
                    line.colour,
                ),
                (
                    el("circle", cx=_share(self.across(x)), cy=_share(self._y(run)), r=".2em")
                    for run in each.runs
                ),
                transform=f"translate({10 * order + (10 if self.across(x) < 50 else -30)})",
                fill=colour("card"),
                stroke=colour(line.colour),
                stroke_width=1.5,
                opacity=0.7,
            )
            for order, line in enumerate(self.series)
            for x, each in zip(self.xs, line.values, strict=False)
            if line.dots and isinstance(each, Estimate)
        )

    def _dots(self) -> Html:
        return join(
            el(
                "circle",
                cx=_share(self.across(self.xs[index])),
                cy=_share(self._y(mean_of(value))),
                r=".27em",
                fill=colour(line.colour),
                data_in=self._frame(index),
            )
            for line in self.series
            if line.dots
            for index, value in enumerate(line.values)
        )

    def _labels(self) -> Html:
        drawn = [line for line in self.series if line.values]
        drawn.sort(key=lambda line: -mean_of(line.values[-1]))
        rows = [_rows(line.label) for line in drawn]
        heights = [len(each) * self.label_spacing for each in rows]
        places = _spread([self._y(mean_of(line.values[-1])) for line in drawn], heights)
        labels = [
            label
            for line, y in zip(drawn, places, strict=True)
            for label in _label(
                line.label, 100, y, "start", line.colour, dx=".7em", font_weight=600
            )
        ]
        if self.gap and self._has_gap:
            upper, lower = (mean_of(line.values[0]) for line in self.series[:2])
            middle = 0.6 * upper + 0.4 * lower  # the lower curve rises to meet the words
            style = {"font_style": "italic", "data_in": self._frame(0)}
            labels += [
                _text(
                    words, 3, self._y(middle), "start", "ink", dy=f"{1.2 * row - 0.3:g}em", **style
                )
                for row, words in enumerate(self.gap.splitlines())
            ]
        return join(labels)

    def _hover_strips(self) -> Html:
        """An invisible strip for each x, whose title is the exact values there."""
        centres = [self.across(x) for x in self.xs]
        strips = []
        for index in range(max(len(line.values) for line in self.series)):
            left = (centres[index - 1] + centres[index]) / 2 if index else -3
            right = sum(centres[index : index + 2]) / 2 if index + 1 < len(centres) else 103
            lines = [f"{self.x_label}: {self.x_text(self.xs[index])}"] + [
                f"{line.label}: {with_interval(line.values[index], self.exact)}"
                for line in self.series
                if index < len(line.values)
            ]
            strips.append(_strip(lines, x=_share(left), width=_share(right - left), height="100%"))
        return join(strips)

    def exact(self, y: float) -> str:
        return percent(y, 1) if self.y_text is percent else self.y_text(y)


@dataclass(frozen=True)
class BarChart:
    """For each category a row, with one bar for each series. Values run from 0 to 1."""

    title: str
    categories: Sequence[str]
    series: Sequence[Series]  # a series that is not "solid" is drawn hollow
    cursor: int | None = None  # the index of a category to mark

    def draw(self) -> Drawing:
        row = 100 / len(self.categories)
        thickness = 0.76 * row / len(self.series)
        parts: list[Content] = [_rule(x, 0, x, 100) for x in (0, 50, 100)]
        parts += [_text(percent(x / 100), x, 100, dy="1.3em") for x in (0, 50, 100)]
        if self.cursor is not None:
            place = {"y": _share(self.cursor * row), "width": "100%", "height": _share(row)}
            parts.append(el("rect", fill=colour("goal"), opacity=0.2, **place))
        described = []
        for index, category in enumerate(self.categories):
            parts += _label(category, 0, (index + 0.5) * row, "end", "ink", 18, dx="-.6em")
            lines = [category]
            for order, series in enumerate(self.series):
                if index < len(series.values):
                    top = (index + 0.12) * row + order * thickness
                    parts.append(_bar(series, series.values[index], top, thickness))
                    lines.append(f"{series.label}: {with_interval(series.values[index], _tenths)}")
            parts.append(_strip(lines, y=_share(index * row), width="100%", height=_share(row)))
            described.append(", ".join(lines))
        left = 0.8 + max(_width(row) for each in self.categories for row in _rows(each, 18))
        label = f"{self.title}. {'. '.join(described)}."
        return Drawing(_plot(parts, label), self.title, (0.2, 3.2, 1.8, left), self)


def _tenths(rate: float) -> str:
    return percent(rate, 1)


def _bar(series: Series, value: Estimate | float, top: float, thickness: float) -> Html:
    width, middle = 100 * max(mean_of(value), 0), top + thickness * 0.44
    bar = el(
        "rect",
        y=_share(top),
        width=_share(width),
        height=_share(thickness * 0.88),
        rx=2,
        fill=colour(series.colour),
        fill_opacity=0.85 if series.dash == "solid" else 0.25,
        stroke=colour(series.colour),
    )
    whisker = None
    if isinstance(value, Estimate):
        whisker = _rule(100 * max(value.low, 0), middle, 100 * max(value.high, 0), middle, "ink")
    return join(
        bar, whisker, _text(percent(mean_of(value)), 100, middle, "end", series.colour, dx="3em")
    )


def _plot(parts: Content, label: str) -> Html:
    return el("svg", parts, class_="plot", overflow="visible", role="img", aria_label=label)


def _strip(lines: Sequence[str], **place: object) -> Html:
    return el("rect", data_tip="\n".join(lines), fill="none", pointer_events="all", **place)


def _rule(x1: float, y1: float, x2: float, y2: float, name: str = "rule") -> Html:
    ends = {"x1": _share(x1), "y1": _share(y1), "x2": _share(x2), "y2": _share(y2)}
    return el("line", stroke=colour(name), **ends)


def _text(
    words: str, x: float, y: float, anchor: str = "middle", name: str = "muted", **style: object
) -> Html:
    place = {"x": _share(x), "y": _share(y), "dy": ".35em", "text_anchor": anchor}
    return el("text", words, fill=colour(name), **(place | style))


def _width(words: str) -> float:
    """In em. Chinese characters are square."""
    return sum(1 if letter >= "\u2e80" else _LETTER for letter in words)


def _rows(words: str, longest: int = 9) -> list[str]:
    """A long label is broken in two, at the space nearest to its middle."""
    spaces = [at for at, letter in enumerate(words) if letter == " "]
    if len(words) <= longest or not spaces:
        return [words]
    at = min(spaces, key=lambda at: abs(2 * at - len(words)))
    return [words[:at], words[at + 1 :]]


def _label(
    words: str, x: float, y: float, anchor: str, name: str, longest: int = 9, **style: object
) -> list[Html]:
    rows = _rows(words, longest)
    return [
        _text(row, x, y, anchor, name, dy=f"{0.9 + 1.1 * index - 0.55 * len(rows):.2f}em", **style)
        for index, row in enumerate(rows)
    ]


def _spread(places: list[float], heights: Sequence[float]) -> list[float]:
    """Rising places, nudged apart evenly until neighbours no longer overlap."""
    for _ in range(40):
        for index in range(1, len(places)):
            apart = (heights[index - 1] + heights[index]) / 2
            overlap = max(0.0, apart - (places[index] - places[index - 1]))
            places[index - 1] = max(0.0, places[index - 1] - overlap / 2)
            places[index] = min(100.0, places[index] + overlap / 2)
    return places


def _share(number: float) -> str:
    return f"{round(number, 1):g}%"


def mean_of(value: Estimate | float) -> float:
    return value.value if isinstance(value, Estimate) else value
