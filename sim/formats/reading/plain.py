"""Text with one row of the maze on each line, as characters or as separated cells."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sim.errors import refusal
from sim.formats.reading.decoding import split_lines
from sim.formats.reading.dialects import BLANK, Dialect, Fit, Legend, best_dialect
from sim.formats.reading.grid import CHARACTERS, Grid, Row
from sim.formats.reading.margins import square_up
from sim.formats.reading.titles import drop_titles
from sim.mazes.maze import MAX_SIDE
from sim.words import N_, gettext

MAX_LINE = 40 * MAX_SIDE  # np.savetxt spends 25 characters on a tile
SEPARATORS = {
    ",": N_("comma-separated cells"),
    "\t": N_("tab-separated cells"),
    ";": N_("semicolon-separated cells"),
    "|": N_("bar-separated cells"),
}
SPACED = N_("space-separated cells")
SIZE = re.compile(r"\s*([0-9]{1,6})(?: *[x×,;\t] *| +)([0-9]{1,6})[\s,;]*", re.IGNORECASE)
RUN = re.compile(r"(.)\1{2,}")
TRIPLE_QUOTES = re.compile(r"""^(\w+ *= *)?r?("{3}|'{3})\\?|("{3}|'{3})$""")
QUOTED_LINE = re.compile(r"""(\s*+(["']))([^"']*)\2,?\s*""")


def parse(text: str, legend: Legend) -> Grid:
    lines = {n: TRIPLE_QUOTES.sub("", line) for n, line in enumerate(split_lines(text), 1)}
    for number, line in lines.items():
        if len(line) > MAX_LINE:
            raise refusal(
                "Line {line} has {count} characters, too many for a maze of at most {side}×{side} "
                "tiles, so put each row on a line of its own.",
                line=number,
                count=len(line),
                side=MAX_SIDE,
            )
    header = _take_size_header(lines)
    choices = [
        (*best_dialect((row.symbols for row in rows), legend), form, rows)
        for form, rows in _splits(lines)
    ]
    fit, dialect, form, rows = max(choices, key=lambda choice: _merit(choice[0]))
    if _has_run_of_walls(rows, dialect) and not (fit.in_whole_rows and fit.tiles):
        _, dialect, form, rows = choices[0]
    grid = Grid(form, rows, dialect)
    if form not in (CHARACTERS, SPACED):
        _drop_labels(grid)
    drop_titles(grid)
    if form == CHARACTERS and BLANK not in legend:
        _close_up(grid)
    square_up(grid)
    if header:
        _check_size_header(grid, *header)
    return grid


def _merit(fit: Fit) -> tuple[int, int]:
    """Whole rows decide. If there are none, the nearest miss gives the most helpful error."""
    return fit.in_whole_rows, 0 if fit.in_whole_rows else fit.known_less_unknown


def _has_run_of_walls(rows: list[Row], dialect: Dialect) -> bool:
    """A line such as ===== is no one cell, but a wall in a symbol that must be asked about."""
    whole_lines = (row.symbols[0] for row in rows if len(row.cells) == 1)
    return any(RUN.fullmatch(line) and line not in dialect.alphabet for line in whole_lines)


def _splits(lines: dict[int, str]) -> Iterator[tuple[str, list[Row]]]:
    """Each way to cut the lines into cells. The first of equally good ways wins."""
    yield CHARACTERS, [_characters(number, line) for number, line in lines.items()]
    for separator, form in SEPARATORS.items():
        if any(separator in line for line in lines.values()):
            rows = [Row(number, line.split(separator)) for number, line in lines.items()]
            yield form, rows
    if any(BLANK in line for line in lines.values()):
        yield SPACED, [Row(number, line.split()) for number, line in lines.items()]


def _characters(number: int, line: str) -> Row:
    if quoted := QUOTED_LINE.fullmatch(line):
        return Row(number, quoted[3], margin=len(quoted[1]))
    # Between tiles a tab has no sure width, so there it stands for a symbol of no dialect.
    body = line.strip()
    return Row(number, line.replace(body, body.replace("\t", "⇥"), 1).rstrip("\t"))


def _close_up(grid: Grid) -> None:
    """Where blanks only space out the tiles, as in "1 0 1", do not take them for floor."""
    filled = [row for row in grid.rows if row.extent != (0, 0)]
    words = ["".join(row.cells).split() for row in filled]
    if any(len(word) > 1 for row in words for word in row) or max(map(len, words)) < 2:
        return
    symbols = {each for row in filled for each in row.symbols}
    if _spells_out_floor(grid.dialect, symbols, {len(row) for row in words}):
        grid.rows = [Row(row.line, "".join(row.cells).split()) for row in grid.rows]
        grid.form = SPACED
        return
    left = min(row.extent[0] for row in filled)
    spaced_walls = [BLANK.join(wall * 3) for wall in grid.dialect.walls]
    if any(wall in "".join(row.symbols) for wall in spaced_walls for row in filled) and not any(
        "".join(row.cells[left + 1 :: 2]).strip() for row in filled
    ):
        grid.rows = [Row(row.line, row.cells[left::2]) for row in grid.rows]
        grid.form = SPACED


def _spells_out_floor(dialect: Dialect, symbols: set[str], lengths: set[int]) -> bool:
    return bool(symbols & set(dialect.floors)) or (dialect.is_digits and len(lengths) == 1)


def _take_size_header(lines: dict[int, str]) -> tuple[int, int, int] | None:
    """Remove a first line such as "9 13", and give its number and its two sizes."""
    filled = [number for number, line in lines.items() if line.strip()]
    size = SIZE.fullmatch(lines[filled[0]]) if len(filled) > 1 else None
    if not size:
        return None
    below = re.split(r" *[,;\t] *| +", lines[filled[1]].strip())
    if len(below) == 2 and len(size[1] + size[2]) == 2 and all(len(cell) < 2 for cell in below):
        return None  # the first row of a maze that is two digits wide
    del lines[filled[0]]
    return filled[0], int(size[1]), int(size[2])


def _check_size_header(grid: Grid, line: int, first: int, second: int) -> None:
    rows, cols = len(grid.rows), len(grid.rows[0].cells)
    stated = sorted([first, second])  # some write the width first, and some count cells
    if sorted([rows, cols]) not in (stated, [2 * side + 1 for side in stated]):
        raise refusal(
            "Line {line} gives the size as {first}×{second}, but the maze is {rows}×{cols}, so "
            "correct or remove that line.",
            line=line,
            first=first,
            second=second,
            rows=rows,
            cols=cols,
        )
    grid.notes.append(gettext("Line {line} gives the size.", line=line))


def _drop_labels(grid: Grid) -> None:
    """Remove the numbers that a data frame writes above its columns and beside its rows."""

    def counts_up(cells: list[str]) -> bool:
        return any(cells == [str(first + n) for n in range(len(cells))] for first in (0, 1))

    filled = [row for row in grid.rows if row.extent != (0, 0)]
    if len(filled) < 2:
        return
    top, below = filled[0], filled[1:]
    labels = top.symbols
    if labels[0] == BLANK and len(labels) > 2 and counts_up(labels[1:]):
        if counts_up([row.symbols[0] for row in below]):
            grid.rows = [replace(row, cells=row.cells[1:], margin=1) for row in below]
            grid.notes.append(gettext("Skipped the row and column numbers."))
    elif len(labels) > 2 and counts_up(labels):
        # 0,1,2,3 is also a fair row of digits, unless the start is somewhere else.
        start_below = any(set(row.symbols) & set(grid.dialect.starts) for row in below)
        if start_below or not set(labels) <= grid.dialect.alphabet:
            grid.rows.remove(top)
            grid.notes.append(gettext("Skipped the column numbers on line {line}.", line=top.line))
