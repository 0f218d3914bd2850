"""What a step draws, as numbers under its own labels: the Table, CSV and Python of Share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sim.formats.rounding import percent
from sim.formats.table import Row
from sim.measure.intervals import Estimate
from sim.pictures.chart import BarChart, LineChart, with_interval
from sim.pictures.markup import Html, el
from sim.words import number

type Cell = Estimate | float | str | None


@dataclass(frozen=True)
class Readout:
    """All its words are in the reader's language. An `int` is a count and a `float` a rate."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]  # each starts with what it is about
    show: Callable[[float], str] = percent  # writes a float or an Estimate as the picture does
    name: Callable[[Any], str] = number  # writes a number that starts a row

    @classmethod
    def of(cls, chart: LineChart | BarChart) -> Self:
        def rows(starts: Iterable[Cell]) -> list[list[Cell]]:
            reached = zip(starts, range(max(len(line.values) for line in lines)), strict=False)
            return [[start, *(_at(line.values, at) for line in lines)] for start, at in reached]

        lines = [line for line in chart.series if line.values] or chart.series
        labels = [line.label for line in lines]
        if isinstance(chart, BarChart):
            return cls(chart.title, ["", *labels], rows(chart.categories))
        columns = [chart.x_label, *labels]
        return cls(chart.title, columns, rows(chart.xs), chart.y_text, chart.x_text)

    def records(self) -> list[Row]:
        """The rows as a `Table` has them. A column with no label takes the title."""
        labels = [label or self.title for label in self.columns]
        return [
            {key: value for pair in zip(labels, row, strict=True) for key, value in _fields(*pair)}
            for row in self.rows
        ]

    def html(self) -> Html:
        header = (el("th", label, scope="col") if label else el("td") for label in self.columns)
        body = (
            el(
                "tr",
                el("th", start if isinstance(start, str) else self.name(start), scope="row"),
                (el("td", self._in_words(cell)) for cell in cells),
            )
            for start, *cells in self.rows
        )
        has_intervals = any(isinstance(cell, Estimate) for row in self.rows for cell in row)
        content = el("caption", self.title), el("thead", el("tr", header)), el("tbody", body)
        return el("table", content, class_=None if has_intervals else "exact")

    def _in_words(self, cell: Cell) -> str:
        if cell is None or isinstance(cell, str):
            return cell or "–"
        return number(cell) if isinstance(cell, int) else with_interval(cell, self.show)


def _at(values: Sequence[Estimate | float], index: int) -> Cell:
    if index >= len(values):
        return None
    return value if isinstance(value := values[index], Estimate) else float(value)


def _fields(label: str, cell: Cell) -> Iterable[tuple[str, float | str | None]]:
    fields: Mapping[str, float | str | None]
    fields = cell.columns(label) if isinstance(cell, Estimate) else {label: cell}
    return fields.items()
