"""Canvas's gradebook or Moodle's grading worksheet: who is in it, and one column to fill in."""

import codecs
import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from app.files import text_of
from sim.errors import MazegapError, quoted

_NUMBER = re.compile(r"\d[\d.,]*")
_PARTICIPANT = re.compile(r"[^\d\s,;][^\d,;]*?(\d+)")  # "Participant 12", in the site's language
_CANVAS_ID = re.compile(r"(\d+)(?:[.,]0{1,2})?")  # a spreadsheet may add decimals
_ASSIGNMENT = re.compile(r"(?s)(.*) \((\d+)\)")
_ENGLISH_DATE = re.compile(r"[A-Z][a-z]+day, ")
_NEEDS = {
    "Canvas": "a heading such as 'Mazes (12)', and a number in the row 'Points Possible'",
    "Moodle": "numbers or blanks under Grade, and the same maximum beside each",
}
_TITLE_ROWS = 10  # that a spreadsheet's user may have put above the headings


@dataclass(frozen=True)
class Scale:
    """Marks rise in a straight line, from none at one score to full marks at another."""

    zero_at: float
    full_at: float
    out_of: float = 100

    def mark(self, score: float) -> float:
        """
        >>> [Scale(0.25, 0.75, 20).mark(score) for score in (0, 0.5, 1)]
        [0.0, 10.0, 20.0]
        """
        share = (score - self.zero_at) / (self.full_at - self.zero_at)
        return round(self.out_of * min(max(share, 0.0), 1.0), 2)


@dataclass(frozen=True)
class Column:
    at: int
    title: str
    points: float


class Gradebook:
    def __init__(self, file: Path) -> None:
        self._name = file.name
        content = file.read_bytes()
        text = text_of(content, file.name)
        self._mark = "\ufeff" * content.startswith(codecs.BOM_UTF8)
        self.platform, separator, (self._header, *self._rows) = self._table(text.lstrip("\ufeff"))
        # Canvas reads commas, or semicolons with decimal commas. Moodle expects commas.
        self._separator = ";" if (self.platform, separator) == ("Canvas", ";") else ","
        self._titles = [title.strip() for title in self._header]
        self.students: dict[str, list[str]] = {}  # each one's row, by id
        for row in self._rows:
            if (number := self._id(row)) in self.students:
                raise MazegapError(f"{file.name} has two rows for the student with ID {number}.")
            if number:
                self.students[number] = row
        second = {row[1] for row in self.students.values()}  # for blind marking, their statuses
        self._has_names = self._titles[1] != "Status" and len(second) > len(self.students) / 2

    def name(self, number: str) -> str:
        """Empty in a worksheet for blind marking."""
        row = [cell.strip() for cell in self.students[number]]
        if self.platform == "Canvas":
            return ", ".join(row[: self._titles.index("ID")])
        return row[1] if self._has_names else ""

    def details(self) -> list[dict[str, str]]:
        """The columns of a worksheet that may be Group: those between the name and the grade."""
        end = min((column.at for column in self._grades()), default=len(self._titles))
        rows = self.students.items()
        return [{number: row[at].strip() for number, row in rows} for at in range(2, end)]

    def late(self, number: str) -> bool | None:
        status = self._english(number, "Status")
        return bool(re.search(r"\blate\b", status)) if status else None

    def flags(self, number: str) -> list[str]:
        return ["only a draft"] * self._english(number, "Status").startswith("Draft")

    def skipped(self, number: str, column: Column) -> str:
        """What Moodle's import has against this row, as far as the worksheet shows."""
        if self._english(number, "Grade can be changed") == "No":
            return "Moodle's import will skip these, whose grades are locked"
        date = self._english(number, "Last modified (grade)")
        was_graded = date not in ("", "-") or self.students[number][column.at].strip()
        # It compares the date of the last grading, which it reads only as it writes it in English.
        if self.platform == "Moodle" and was_graded and not _ENGLISH_DATE.match(date):
            return (
                "Moodle's import may skip these, which were graded on a date that it can't read, "
                "unless you tick the box that allows updating newer records"
            )
        return ""

    def column(self, asked: str | None) -> Column:
        columns = self._assignments() if self.platform == "Canvas" else self._grades()
        found = columns
        if asked is not None:
            found = [one for one in columns if asked.strip().casefold() in _names(one.title)]
        if len(found) == 1:
            return found[0]
        if not columns:
            raise MazegapError(
                f"{self._name} has no column for marks. That needs {_NEEDS[self.platform]}; "
                "export it again, from an assignment that is marked in points."
            )
        problem = "several columns for marks" if found else f"no column {quoted(asked)} for marks"
        titles = ", ".join(quoted(one.title, 80) for one in found or columns)
        raise MazegapError(f"{self._name} has {problem}; give --column one of {titles}.")

    def filled(self, column: Column, marks: Mapping[str, float]) -> tuple[str, list[str]]:
        """The CSV, and the ids of those who keep what they had: a mark, or EX for excused.

        To import a blank over a mark would erase it. Canvas sets every column that it is given, so
        it gets only ours and those that identify the students.
        """
        marked, kept = {}, []
        for number, row in self.students.items():
            before = row[column.at].strip()
            if number in marks and before.upper() != "EX":
                mark = f"{marks[number]:.2f}"
                marked[id(row)] = mark.replace(".", ",") if self._separator == ";" else mark
            elif before:
                kept.append(number)
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._separator, lineterminator="\n")
        for row in (self._header, *self._rows):
            at, mark = column.at, marked.get(id(row), row[column.at])
            if self.platform == "Moodle":
                writer.writerow([*row[:at], mark, *row[at + 1 :]])
            elif any(cells := [*row[: self._identity()], mark]):
                writer.writerow(cells)
        return self._mark + text.getvalue(), kept

    def _identity(self) -> int:
        """How many of Canvas's columns come before any assignment."""
        first = next(at for at, title in enumerate(self._titles) if _ASSIGNMENT.fullmatch(title))
        return min(first, self._titles.index("Section") + 1)

    def _english(self, number: str, title: str) -> str:
        """A cell that we can find only in an English worksheet of Moodle's."""
        is_there = self._titles[0] == "Identifier" and title in self._titles
        return self.students[number][self._titles.index(title)].strip() if is_there else ""

    def _table(self, text: str) -> tuple[str, str, list[list[str]]]:
        csv.field_size_limit(max(len(text), csv.field_size_limit()))  # an essay may be in a cell
        for separator in ",;\t|":
            lines = csv.reader(io.StringIO(text, ""), delimiter=separator)
            rows = [row for row in lines if "".join(row).strip()]
            for at, header in enumerate(rows[:_TITLE_ROWS]):
                if platform := _platform([cell.strip() for cell in header], rows[at + 1 : at + 2]):
                    return platform, separator, self._squared(rows[at:])
        raise MazegapError(
            f"{self._name} is neither Canvas's gradebook (with Student, ID and Section) nor "
            "Moodle's grading worksheet (with Identifier first, and a row for each participant)."
        )

    def _squared(self, rows: Sequence[list[str]]) -> list[list[str]]:
        width = max(at for at, title in enumerate(rows[0], 1) if title.strip())
        for row in rows:
            if "".join(row[width:]).strip():
                raise MazegapError(
                    f"In {self._name}, the row of {quoted(row[0])} has more cells than headings."
                )
        return [(row + [""] * width)[:width] for row in rows]

    def _id(self, row: Sequence[str]) -> str:
        is_canvas = self.platform == "Canvas"
        cell = row[self._titles.index("ID") if is_canvas else 0].strip()
        if match := (_CANVAS_ID if is_canvas else _PARTICIPANT).fullmatch(cell):
            return str(int(match[1]))
        if cell:
            raise MazegapError(
                f"In {self._name}, {quoted(cell)} is no student's ID. A spreadsheet may have "
                "changed it; export the file again."
            )
        return ""

    def _assignments(self) -> list[Column]:
        points = next((row for row in self._rows if "Points Possible" in row[0]), [])
        return [
            Column(at, title, most)
            for at, (title, cell) in enumerate(zip(self._titles, points, strict=False))
            if _ASSIGNMENT.fullmatch(title) and (most := _number(cell))
        ]

    def _grades(self) -> list[Column]:
        """In any language, the grade stands just before the maximum, which is the same for all."""
        cells = [
            {row[at].strip() for row in self.students.values()} for at in range(len(self._titles))
        ]
        columns = [
            Column(at, self._titles[at], most)
            for at, (grades, maxima) in enumerate(pairwise(cells))
            if len(found := {_number(cell) for cell in maxima}) == 1 and (most := found.pop())
            if all(_NUMBER.fullmatch(cell) for cell in grades - {""})
        ]
        return [one for one in columns if one.title == "Grade" or "Grade" not in self._titles]


def _platform(titles: Sequence[str], following: Sequence[Sequence[str]]) -> str | None:
    if titles[0] in ("Student", "LastName") and "ID" in titles[1:3] and "Section" in titles:
        return "Canvas"
    has_headings = sum(map(bool, titles)) > 3 and not _PARTICIPANT.fullmatch(titles[0])
    if has_headings and following and _PARTICIPANT.fullmatch(following[0][0].strip()):
        return "Moodle"
    return None


def _names(title: str) -> set[str]:
    """What --column may call it: "Mazes (12)", "Mazes" or "12"."""
    match = _ASSIGNMENT.fullmatch(title)
    return {name.strip().casefold() for name in (title, *(match.groups() if match else ()))}


def _number(cell: str) -> float | None:
    """As Canvas reads one: the last comma or point is the decimal sign.

    >>> _number("10,50"), _number("1,000.00"), _number("(read only)")
    (10.5, 1000.0, None)
    """
    if not _NUMBER.fullmatch(cell.strip()):
        return None
    *whole, last = re.split("[.,]", cell.strip())
    return float(f"{''.join(whole)}.{last}" if whole else last)
