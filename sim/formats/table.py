"""The numbers behind a figure, and the forms they can be written in."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sim.formats.rounding import fraction
from sim.pictures.markup import Html, el
from sim.settings import Value

type Row = Mapping[str, int | float | str | bool | None]

VERSION = "0.3.0"
FORMAT = 1


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of named numbers. Rates are fractions; COLUMN_low and COLUMN_high are 95% intervals."""

    experiment: str
    settings: Mapping[str, Value]
    rows: Sequence[Row]

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(columns := self._columns())
        writer.writerows([_inert(_tidy(row.get(name))) for name in columns] for row in self.rows)
        return text.getvalue()

    def to_json(self) -> str:
        header = {"format": FORMAT, "version": VERSION, "experiment": self.experiment}
        rows = [dict(row) for row in self.rows]
        return json.dumps(header | {"settings": dict(self.settings), "rows": rows}, indent=2)

    def __repr__(self) -> str:
        lines = self._cells()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    def _repr_html_(self) -> Html:
        header, *body = self._cells()
        return el(
            "table",
            el(
                "thead",
                el("tr", (el("th", name.replace("_", " "), scope="col") for name in header)),
            ),
            el("tbody", (el("tr", (el("td", cell) for cell in line)) for line in body)),
        )

    def _columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows for column in row))

    def _cells(self) -> list[list[str]]:
        """The header and the rows for reading, with each interval beside its value."""
        columns = self._columns()
        bounds = {f"{column}_{side}" for column in columns for side in ("low", "high")}
        header = [column for column in columns if column not in bounds]
        return [header, *([_cell(row, column) for column in header] for row in self.rows)]


def _cell(row: Row, column: str) -> str:
    low, high = row.get(f"{column}_low"), row.get(f"{column}_high")
    dash = " to " if _short(low).startswith("-") else "–"  # or it would read as a minus sign
    interval = "" if low is None else f" ({_short(low)}{dash}{_short(high)})"
    return _short(row.get(column)) + interval


def _short(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return fraction(value).removesuffix("0")
    return "–" if value is None else str(value)


def _tidy(value: object) -> object:
    """Without the last bits' noise, which differs from one machine to the next.

    >>> _tidy(0.45999999999999996), _tidy(-1e-17)
    (0.46, 0.0)
    """
    return round(float(value), 9) + 0.0 if isinstance(value, float) else value


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value
