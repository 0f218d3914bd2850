"""Rows of symbols: what every format is turned into before the symbols get a meaning."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from sim.errors import MazegapError, quoted, refusal
from sim.formats.reading.decoding import line_and_column
from sim.formats.reading.dialects import BLANK, MEANINGS, Dialect, Legend
from sim.formats.reading.questions import LONGEST_SYMBOL, MOST_SYMBOLS, Doubt, UnclearError
from sim.mazes.maze import Position
from sim.words import N_, gettext, ngettext

WHOLE_NUMBER = re.compile(r"([0-9])([.,]0*)?(E[+-]0+)?")  # 1.0, 1,00 and 1E+00
# Translators: this and the other forms of a maze file finish "Read as {form}".
CHARACTERS = N_("text")  # the form in which each character is a tile
SPELLED = {"": BLANK, "TRUE": "1", "FALSE": "0"}
GRID_NAMES = {"grid", "maze", "map", "walls", "layout", "desc", "tiles", "cells", "board", "rows"}
BYTE = re.compile(r"\\u(dc[89a-f][0-9a-f])")  # as messages show one that is not UTF-8

type Ends = Literal["rowcol", "xy"]  # the order of the two numbers of a position in the file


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


def printable(cell: str) -> str:
    return cell.encode(errors="backslashreplace").decode()


def checked_legend(given: object) -> Legend:
    """
    >>> checked_legend({"t": "goal", 5: "floor"})
    {'T': 'goal', '5': 'floor'}
    """
    if not isinstance(given, Mapping):
        raise MazegapError(f"legend must be like {{'T': 'goal'}}, not {quoted(given)}.")
    legend: dict[str, str] = {}
    for written, meaning in given.items():
        each = symbol(BYTE.sub(lambda byte: chr(int(byte[1], 16)), str(written)))
        allowed = MEANINGS[:2] if each == BLANK else MEANINGS
        if meaning not in allowed:
            raise MazegapError(
                f"In the legend, {quoted(written)} must be {', '.join(allowed[:-1])} or "
                f"{allowed[-1]}, not {quoted(meaning)}."
            )
        if legend.setdefault(each, meaning) != meaning:
            raise MazegapError(
                f"The legend gives {quoted(written)} two meanings (letter case does not matter), "
                "so keep one."
            )
    return legend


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
        return line_and_column(self.line, self.margin + index + 1)


class Stated(NamedTuple):
    """An end that is given beside the grid, as in JSON."""

    end: str  # "start" or "goal"
    numbers: tuple[int, int]
    order: Ends | None  # None unless the file names the two numbers

    def position(self, ends: Ends) -> Position:
        first, second = self.numbers
        return (second, first) if (self.order or ends) == "xy" else (first, second)


@dataclass
class Grid:
    form: str  # finishes "Read as ..."
    rows: list[Row]
    dialect: Dialect
    notes: list[str] = field(default_factory=list)  # sentences: what was skipped or assumed
    stated: list[Stated] = field(default_factory=list)
    can_be_filled: bool = False  # whether a legend that makes blanks wall would even out the rows

    @property
    def rival_floors(self) -> list[str]:
        """With no wall and several symbols for floor, those that may be the wall after all."""
        found = {each for row in self.rows for each in row.symbols}
        floors = [each for each in self.dialect.floors if each in found]
        if found & set(self.dialect.walls) or len(floors) < 2:
            return []
        guessed = [each for each in floors if each not in self.dialect.legend]
        return [each for each in guessed if each != "."]

    def check_symbols(self, known: Collection[str]) -> None:
        """Ask about every symbol that has no meaning yet."""
        if any(each not in known for row in self.rows for each in row.symbols):
            symbols = self.first_places(set(known) - set(self.rival_floors))
            places = "; ".join(
                gettext("{symbol} at {place}", symbol=quoted(cell), place=place)
                for cell, place in symbols.items()
            )
            if min(map(len, symbols)) > LONGEST_SYMBOL:
                raise refusal("{cells} is no tile, so write one tile in each cell.", cells=places)
            cause = ngettext(
                "Unknown symbol {symbols}.",
                "Unknown symbols {symbols}.",
                len(symbols),
                symbols=places,
            )
            raise UnclearError(cause, symbols=symbols)

    def first_places(self, known: Collection[str]) -> dict[str, str]:
        """The other symbols as they are written, and where each first stands."""
        found: dict[str, tuple[str, str]] = {}
        for row in self.rows:
            for index, each in enumerate(row.symbols):
                if each not in known and each not in found and len(found) < MOST_SYMBOLS:
                    found[each] = row.cells[index].strip(), row.where(index)
        return dict(found.values())


def listed(items: Sequence[object], most: int = 6) -> str:
    """
    >>> listed([1, 2, 3]), listed(range(9), most=2)
    ('1, 2 and 3', '0, 1 and 7 more')
    """
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(gettext("{n} more", n=len(items) - most))
    *first, last = words
    return gettext("{items} and {last}", items=", ".join(first), last=last) if first else last


def skipped(lines: Sequence[int]) -> list[str]:
    """The note, if one is needed, that names the lines of text that were left out."""
    if not lines:
        return []
    return [
        ngettext(
            "Skipped the text on line {lines}.",
            "Skipped the text on lines {lines}.",
            len(lines),
            lines=listed(lines),
        )
    ]


def several_mazes(line: int) -> MazegapError:
    return refusal(
        "The input holds more than one maze (the second begins on line {line}), so give one at a "
        "time.",
        line=line,
    )


def uneven(row: Row, length: int, width: int, *doubts: Doubt) -> MazegapError:
    place = row.where(0) if row.locate and length else gettext("line {line}", line=row.line)
    fields = {"place": place, "width": width, "difference": abs(width - length)}
    if length < width:
        cause = ngettext(
            "The row at {place} has {n} tile where the maze is {width} wide, so add {difference}.",
            "The row at {place} has {n} tiles where the maze is {width} wide, so add {difference}.",
            length,
            **fields,
        )
    else:
        cause = gettext(
            "The row at {place} has {n} tiles where the maze is {width} wide, "
            "so remove {difference}.",
            n=length,
            **fields,
        )
    return UnclearError(cause, doubts=doubts)
