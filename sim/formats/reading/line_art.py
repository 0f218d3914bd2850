"""Mazes drawn with posts and thin walls. Each post, wall and cell becomes one tile.

+---+---+      #####
| S   G |  ->  #S.G#
+---+---+      #####
"""

import math
import re
from dataclasses import replace

from sim.errors import MazegapError, refusal
from sim.formats.reading.decoding import split_lines
from sim.formats.reading.dialects import BLANK, Dialect, Legend
from sim.formats.reading.grid import Grid, Row, several_mazes, skipped
from sim.mazes.maze import check_size
from sim.words import N_, gettext

LINE_ART = Dialect("+-|", "")
CORNERS = "┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬┏┓┗┛┣┫┳┻╋╴╵╶╷"
STROKES = str.maketrans("─━═–—│┃║oO" + CORNERS, "-----|||++" + "+" * len(CORNERS))
# The top or bottom of a drawing: posts and walls, perhaps with an end in a gap.
OUTER_WALL = re.compile(r"\s*+\+(?=.*-)[-+ SGEABF]*\+\s*", re.IGNORECASE)


def parse(text: str, legend: Legend) -> Grid | None:
    """None if the text is not line art."""
    if legend.keys() & set(LINE_ART.walls):  # then the strokes are tiles
        return None
    try:
        return _parse(text, legend)
    except MazegapError:
        if "|" in text.translate(STROKES):
            raise
        return None  # with no upright wall, + and - are more likely tiles


def _parse(text: str, legend: Legend) -> Grid | None:
    written = [Row(n, line.rstrip()) for n, line in enumerate(split_lines(text), 1) if line.strip()]
    drawn = {row.line: str(row.cells).translate(STROKES) for row in written}
    outer = [number for number, line in drawn.items() if OUTER_WALL.fullmatch(line)]
    if len(outer) < 2:
        return None
    left_out = [number for number in drawn if not outer[0] <= number <= outer[-1]]
    for number in left_out:
        if drawn[number].lstrip().startswith(("|", "+-", "+ ")):
            raise refusal(
                "Line {line} is line art outside the top and bottom walls, so remove it, or close "
                "the drawing with a wall like +--+.",
                line=number,
            )

    spans = _spans([drawn[number] for number in outer])
    check_size(2 * len(outer) - 1, len(spans))
    rows: list[Row] = []
    for row in written:
        if row.line in left_out:
            continue
        line = drawn[row.line]
        has_posts = line[spans[0][0] :].startswith("+") or "--" in line or "+-" in line
        if has_posts and len(rows) % 2:
            raise several_mazes(row.line) if row.line > rows[-1].line + 1 else _out_of_turn(row)
        if not has_posts and len(rows) % 2 == 0:
            raise _out_of_turn(row)
        rows.append(_tiles(row, line, spans, has_posts))
    notes = [gettext("Posts and walls are tiles too, so one cell to the next is two moves.")]
    return Grid(N_("line art"), rows, LINE_ART.with_legend(legend), notes + skipped(left_out))


def _out_of_turn(row: Row) -> MazegapError:
    return refusal(
        "Line {line} breaks the line art, where lines of posts and lines of cells alternate, so "
        "add the missing line or remove this one.",
        line=row.line,
    )


def _spans(post_lines: list[str]) -> list[tuple[int, int]]:
    """The characters that make each tile of a row: a post, the gap to the next, a post..."""
    posts = {at for line in post_lines for at, each in enumerate(line) if each == "+"}
    left, right = min(posts), max(posts)
    step = math.gcd(*(post - left for post in posts))
    if step < 2:
        raise refusal(
            "The posts of the line art do not line up in evenly spaced columns, so redraw it with "
            "the same gap between all posts."
        )
    spans = [(left, left + 1)]
    for post in range(left, right, step):
        spans += [(post + 1, post + step), (post + step, post + step + 1)]
    return spans


def _tiles(row: Row, line: str, spans: list[tuple[int, int]], has_posts: bool) -> Row:
    left, right = spans[0][0], spans[-1][1]
    for at, each in enumerate(line):
        if each.strip() and not left <= at < right:
            raise refusal(
                "The symbol at {place} is outside the line art's walls, so move it inside or "
                "remove it.",
                place=row.where(at),
            )
    line = line.ljust(right)
    cells, columns = [], []
    for index, (begin, end) in enumerate(spans):
        marks = [at for at in range(begin, end) if line[at] != BLANK]
        if has_posts:
            wall = ["-" * (end - begin)] if index % 2 else ["+", "-", "|"]
        else:
            wall = [] if index % 2 else ["|"]
        if line[begin:end] not in wall:
            for at in marks:
                if line[at] in "+-|":
                    raise refusal(
                        "The wall at {place} is broken or out of line with the posts, so draw it "
                        "whole or blank it out.",
                        place=row.where(at),
                    )
            if len(marks) > 1:
                raise refusal(
                    "The cell at {place} holds more than one symbol, so leave only one.",
                    place=row.where(marks[0]),
                )
        columns.append(marks[0] if marks else begin)
        cells.append(line[columns[-1]])
    return replace(row, cells=cells, locate=lambda index: row.where(columns[index]))
