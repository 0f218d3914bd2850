"""Decide which blanks are floor and which are only indent, stray or empty lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.arrays import Bools
from sim.errors import refusal
from sim.formats.reading.dialects import BLANK, Dialect
from sim.formats.reading.grid import CHARACTERS, Grid, Row, listed, uneven
from sim.mazes.maze import MAX_SIDE, Maze, Position, check_size
from sim.words import gettext, ngettext

type Extent = tuple[int, int]  # the first column, and the one after the last


def square_up(grid: Grid) -> None:
    """Cut or pad the rows to the maze's own rectangle."""
    filled = [row for row in grid.rows if row.extent != (0, 0)]
    left, right = min(row.extent[0] for row in filled), max(row.extent[1] for row in filled)
    if max(len(filled), right - left) > MAX_SIDE:
        check_size(len(filled), right - left)
    grid.check_symbols(grid.dialect.alphabet)

    floor_is_written = any(set(row.symbols) & set(grid.dialect.floors) for row in filled)
    border = _border(filled, grid.dialect)
    if grid.dialect.legend.get(BLANK) == "wall":
        first, last = filled[0].line, filled[-1].line
        _pad(grid, [row for row in grid.rows if first <= row.line <= last], (0, right))
    elif floor_is_written and not any(BLANK in row.symbols[slice(*row.extent)] for row in filled):
        # No blank is a tile. Indents may differ, but a spreadsheet's columns are exact.
        grid.can_be_filled = True
        grid.rows = [
            _cut(row, row.extent if grid.form == CHARACTERS else (left, row.extent[1]))
            for row in filled
        ]
    elif border:
        _check_against_border(filled, border, grid.dialect)
        _pad(grid, filled, border)
    else:
        _without_border(grid, filled, floor_is_written)
    kept = {row.line for row in grid.rows}
    if len(kept) <= max(kept) - min(kept):
        grid.notes.append(gettext("Joined the rows across the lines between them."))


def _cut(row: Row, extent: Extent) -> Row:
    left, right = extent
    cells = list(row.cells[left:right])
    cells += [BLANK] * (right - left - len(cells))
    return replace(row, cells=cells, margin=row.margin + left)


def _pad(grid: Grid, rows: list[Row], extent: Extent) -> None:
    if short := [row.line for row in rows if len(row.cells) < extent[1]]:
        grid.notes.append(
            ngettext(
                "Filled out short line {lines} with blanks.",
                "Filled out short lines {lines} with blanks.",
                len(short),
                lines=listed(short),
            )
        )
    grid.rows = [_cut(row, extent) for row in rows]


def _border(rows: list[Row], dialect: Dialect) -> Extent | None:
    """The columns of the outer wall, if most rows and the top or bottom show one."""
    walls = set(dialect.walls)
    walled = Counter(
        row.extent
        for row in rows
        if {row.symbols[row.extent[0]], row.symbols[row.extent[1] - 1]} <= walls
    )
    if not walled or len(rows) < 3:
        return None
    (left, right), count = walled.most_common(1)[0]
    gaps = [
        right - left - sum(each in walls for each in row.symbols[left:right])
        for row in (rows[0], rows[-1])
    ]
    has_lid = min(gaps) == 0 or max(gaps) <= 1
    outside = {each for row in rows for each in row.symbols[:left] + row.symbols[right:]}
    end_outside = outside & {*dialect.starts, *dialect.goals}
    if 2 * count >= len(rows) and right - left > 2 and has_lid and not end_outside:
        return left, right
    return None


def _check_against_border(rows: list[Row], border: Extent, dialect: Dialect) -> None:
    """A row may stop short at a way out, but otherwise a tile was added or lost."""
    left, right = border
    for row in rows:
        begin, end = row.extent
        stops_at_wall = row.symbols[end - 1] in set(dialect.walls) and len(row.cells) < right
        lost_tile = stops_at_wall and (end == right - 1 or row in (rows[0], rows[-1]))
        if begin < left or end > right or lost_tile:
            if end - begin == right - left:
                raise refusal(
                    "The row on line {line} is indented unlike the others, so line it up with "
                    "them.",
                    line=row.line,
                )
            raise uneven(row, end - min(begin, left), right - left)


def _without_border(grid: Grid, filled: list[Row], floor_is_written: bool) -> None:
    """With blanks for floor and no outer wall, leading blanks and blank rows are tiles too."""
    width = max(row.extent[1] for row in filled)
    usual, count = Counter(len(row.cells) for row in filled).most_common(1)[0]
    if 2 * count > len(filled):
        if floor_is_written and usual < width:
            longest = max(filled, key=lambda row: row.extent[1])
            raise uneven(longest, width, usual)
        width = max(width, usual)

    lines = [row.line for row in filled]
    double_spaced = len(lines) > 2 and lines == list(range(lines[0], lines[-1] + 1, 2))
    rows = []
    for row in grid.rows:
        if row.line in lines or (len(row.cells) == width > 1):
            rows.append(row)
        elif lines[0] < row.line < lines[-1] and not double_spaced:
            raise refusal(
                "Line {line} is empty, which here could be a row of floor, so remove it or write "
                "its floor out.",
                line=row.line,
            )
    check_size(len(rows), width)
    stripped = max(row.extent[1] for row in filled)
    if stripped < width and grid.form == CHARACTERS and _same_route(grid, rows, stripped, width):
        grid.notes.append(
            gettext("Ignored the blanks at the end of every line, which leave the answer the same.")
        )
        width = stripped
    _pad(grid, rows, (0, width))
    edges = (
        [row.symbols[0] for row in grid.rows],
        [row.symbols[-1] for row in grid.rows],
        grid.rows[0].symbols,
        grid.rows[-1].symbols,
    )
    if any(set(edge) == {BLANK} for edge in edges):
        grid.notes.append(
            gettext("There is no outer wall, so the blanks along the edge count as tiles.")
        )


def _same_route(grid: Grid, rows: list[Row], narrow: int, wide: int) -> bool:
    """Whether blanks that end every line can go, as they would in an editor that strips them."""
    symbols = [_cut(row, (0, wide)).symbols for row in rows]

    def find(letters: Sequence[str]) -> list[Position]:
        return [(row, col) for row, col in np.argwhere(among(letters)).tolist()]

    def among(letters: Sequence[str]) -> Bools:
        return np.array([[each in letters for each in row] for row in symbols])

    walls = among(grid.dialect.walls)
    starts, goals = find(grid.dialect.starts), find(grid.dialect.goals)
    if grid.dialect.is_digits or len(starts) != 1 or len(goals) != 1:
        return False
    ends = starts[0], goals[0]
    return Maze(walls[:, :narrow], *ends).shortest == Maze(walls, *ends).shortest
