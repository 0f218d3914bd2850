"""Tell the rows of one maze from titles, comments, footers and a second maze.

A line with a typing mistake must stay a row, so that the mistake is reported. Were it skipped
as a title, the maze would silently lose its top.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from sim.errors import quoted, refusal
from sim.formats.reading.dialects import BLANK, Dialect
from sim.formats.reading.grid import Grid, Row, several_mazes, skipped

WORD = re.compile(r"(?:[^\W_]|[\udc80-\udcff]){2,}")  # letters, digits and bytes that are not UTF-8
COMMENT = re.compile(r"\s*(#|//|;|%).*[^#%\s]\s*")


def drop_titles(grid: Grid) -> None:
    """Leave only the maze's rows and the blank lines among and around them."""
    dialect = grid.dialect
    filled = [row for row in grid.rows if row.extent != (0, 0)]
    if not filled:
        raise refusal(
            "The input has only empty cells, so fill them in, with 1 for wall and 0 for floor."
        )
    widths = Counter(_width(row) for row in filled if set(row.symbols) <= dialect.alphabet)
    width = widths.most_common(1)[0][0] if widths else 0
    words = {row.line for row in filled if _is_words(row, dialect, width)}
    rows = [row for row in filled if row.line not in words]
    if not rows:
        if len(filled) > 1 and len({_width(row) for row in filled}) == 1:
            grid.check_symbols(dialect.alphabet)  # a rectangle is a maze, in symbols of its own
        strange = [frozenset(row.symbols) - dialect.alphabet for row in filled]
        shared, count = Counter(strange).most_common(1)[0]
        if count > 1 == len(shared):  # and so are lines with one strange symbol, under any title
            drawn = [row for row, own in zip(filled, strange, strict=True) if own == shared]
            replace(grid, rows=drawn).check_symbols(dialect.alphabet)
        first = filled[0]
        index = next((n for n, s in enumerate(first.symbols) if s not in dialect.alphabet), 0)
        raise refusal(
            "No maze was found: the input begins with the unknown symbol {symbol} at {place}, so "
            "draw one with # for wall, . for floor, S for the start and G for the goal.",
            symbol=quoted(first.cells[index]),
            place=first.where(index),
        )
    _check_one_maze(rows, dialect)
    for row in filled:  # among the rows, only a marked comment is skipped
        if rows[0].line < row.line < rows[-1].line and not COMMENT.fullmatch("".join(row.cells)):
            words.discard(row.line)
    above = max((line for line in words if line < rows[0].line), default=0)
    below = min((line for line in words if line > rows[-1].line), default=grid.rows[-1].line + 1)
    grid.rows = [row for row in grid.rows if above < row.line < below and row.line not in words]
    grid.notes += skipped(sorted(words))


def _width(row: Row) -> int:
    left, right = row.extent
    return right - left


def _is_words(row: Row, dialect: Dialect, width: int) -> bool:
    symbols = [each for each in row.symbols if each != BLANK]
    unknown = {each for each in symbols if each not in dialect.alphabet}
    tiles = sum(each in dialect.tiles for each in symbols)
    if not unknown:  # "Base" happens to be spelled with letters for ends
        return not tiles and len({each for each in symbols if each.isalpha()}) > 2
    mostly_tiles = 2 * tiles >= len("".join(symbols))
    # Any two of these three signs make it a row with a mistake.
    if mostly_tiles + (_width(row) == width) + (len(unknown) == 1) >= 2:
        return False
    if any(set(word) - dialect.alphabet for word in WORD.findall("".join(row.symbols))):
        return True
    is_rule_or_number = len("".join(symbols)) > 2 or "".join(symbols).isdigit()
    return is_rule_or_number and unknown == set(symbols)


def _check_one_maze(rows: list[Row], dialect: Dialect) -> None:
    """Refuse runs of rows that each have their own ends, or that are walled off from the next."""
    blocks = [[rows[0]]]
    for above, row in pairwise(rows):
        if row.line > above.line + 1:
            blocks.append([])
        blocks[-1].append(row)

    def has(symbols: set[str], block: list[Row]) -> bool:
        return any(symbols.intersection(row.symbols) for row in block)

    def is_solid(row: Row) -> bool:
        return set(row.symbols[slice(*row.extent)]) <= set(dialect.walls) and _width(row) > 2

    starts, goals = set(dialect.starts), set(dialect.goals)
    whole = [block for block in blocks if has(starts, block) and has(goals, block)]
    if len(whole) > 1:
        raise several_mazes(whole[1][0].line)
    for upper, lower in pairwise(blocks):
        if min(len(upper), len(lower)) < 2:
            continue
        walled_off = is_solid(upper[-1]) and is_solid(lower[0])
        no_ends = not has(starts | goals, upper + lower)
        if walled_off or no_ends or (whole and has(starts, upper) and has(starts, lower)):
            raise several_mazes(lower[0].line)
