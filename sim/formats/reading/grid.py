"""Rows of symbols: what every format is turned into before the symbols get a meaning."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from sim.errors import MazegapError, quoted
from sim.formats.reading.dialects import BLANK, Dialect
from sim.mazes.maze import Position

WHOLE_NUMBER = re.compile(r"([0-9])([.,]0*)?(E[+-]0+)?")  # 1.0, 1,00 and 1E+00
CHARACTERS = "text"  # the form in which each character is a tile
SPELLED = {"": BLANK, "TRUE": "1", "FALSE": "0"}


@lru_cache(maxsize=256)
def symbol(cell: str) -> str:
    """One spelling for each symbol.

    >>> [symbol(cell) for cell in ("s", ' "1.0"', "True", "")]
    ['S', '1', '1', ' ']
    """
    text = cell.strip().upper()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1].strip()
    number = WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else SPELLED.get(text, text)


@dataclass
class Row:
    line: int  # in the file, from one
    cells: Sequence[str]  # as written
    margin: int = 0  # columns of the file to the left of the first cell
    locate: Callable[[int], str] | None = None  # for cells that are not one column each

    @property
    def symbols(self) -> list[str]:
        return list(map(symbol, self.cells))

    @property
    def extent(self) -> tuple[int, int]:
        """The first cell that is not blank and the one after the last; (0, 0) if all are."""
        filled = [index for index, each in enumerate(self.symbols) if each != BLANK]
        return (filled[0], filled[-1] + 1) if filled else (0, 0)

    def where(self, index: int) -> str:
        if self.locate:
            return self.locate(index)
        return f"line {self.line}, column {self.margin + index + 1}"

    def unknown(self, index: int) -> MazegapError:
        return MazegapError(f"Unknown symbol {quoted(self.cells[index])} at {self.where(index)}.")


@dataclass
class Grid:
    form: str  # finishes "Read as ..."
    rows: list[Row]
    dialect: Dialect
    notes: list[str] = field(default_factory=list)  # clauses: what was skipped or assumed
    # Ends given beside the grid, as in JSON: ("start" or "goal", position).
    stated: list[tuple[str, Position]] = field(default_factory=list)


def listed(items: Sequence[object], most: int = 6) -> str:
    """
    >>> listed([1, 2, 3]), listed(range(9), most=2)
    ('1, 2 and 3', '0, 1 and 7 more')
    """
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def lines_named(numbers: Sequence[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {listed(numbers)}"


def skipped(numbers: Sequence[int]) -> list[str]:
    """The note, if one is needed, that names the lines of text that were left out."""
    return [f"skipped the text on {lines_named(numbers)}"] if numbers else []


def several_mazes(line: int) -> MazegapError:
    return MazegapError(
        f"The input holds more than one maze (the second begins on line {line}), "
        "so give one at a time."
    )


def uneven(row: Row, length: int, width: int) -> MazegapError:
    place = f"at {row.where(0)}" if row.locate and length else f"on line {row.line}"
    return MazegapError(
        f"The row {place} has {length} tile{'s' * (length != 1)} where the maze is {width} wide."
    )
