"""JSON, pasted Python lists and printed arrays: find the grid, and any ends stated beside it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from sim.errors import MazegapError, refusal
from sim.formats.reading.brackets import Node, parse_brackets
from sim.formats.reading.decoding import line_number, place, split_lines
from sim.formats.reading.dialects import Legend, best_dialect
from sim.formats.reading.grid import GRID_NAMES, Ends, Grid, Row, Stated, several_mazes
from sim.mazes.maze import check_size
from sim.words import N_, gettext

# Brackets that open on more brackets or a string, or a line that is one row. A title such as
# "Maze (9x13)" or "[draft]" is neither.
OPENING = re.compile(
    r"""
    [\[{] \s*+ (?: (?:\#|//) [^\n]{0,200}+ \n \s*+ ){0,5}+
        (?: [\[{(] | (?:[bru]|list\()?["'] | \w{1,20}\ ?: )
    | \( \s*+ (?: [\[(] | (?<=\s)["'] | ["'][^\n"']{1,128}+["'], )
    | ^ \ *+ \[ \ *+ (?: \w\.?[, ] | \] )
    """,
    re.VERBOSE | re.MULTILINE,
)
END_NAMES = {"start": "start"} | dict.fromkeys(("goal", "end", "exit", "finish", "target"), "goal")
ROUTE_NAMES = {"path", "route", "solution"}
ORDERS: dict[tuple[str, ...], Ends | None] = {
    ("", ""): None,
    ("row", "col"): "rowcol",
    ("row", "column"): "rowcol",
    ("x", "y"): "xy",
}
INTEGER = re.compile(r"(-?[0-9]{1,9})(\.0*)?")


def parse(text: str, legend: Legend) -> Grid | None:
    """None if the text is not made of lists."""
    if not OPENING.search(text):
        return None
    root = parse_brackets(text)
    table = _only_table(text, root)
    grid = _grid(text, table, legend)
    grid.stated = _stated(text, root)
    if _has_code_after(root, table):
        grid.notes.append(gettext("Any code after the list was skipped, not run."))
    return grid


def has_maze(code: str, legend: Legend, *, must_be_named: bool) -> bool:
    """Whether the code around a drawn maze has a list with a better claim to be the maze."""
    try:
        table = _only_table(code, parse_brackets(code))
        grid = _grid(code, table, legend)
    except MazegapError:
        return False
    if table.name in GRID_NAMES or must_be_named:
        return table.name in GRID_NAMES and bool(OPENING.search(code))
    return _looks_like_maze(grid)


def add_missing_ends(grid: Grid, code: str) -> None:
    """Take the ends that a drawn maze does not mark from the code around it."""
    found = {each for row in grid.rows for each in row.symbols}
    marks = {"start": grid.dialect.starts, "goal": grid.dialect.goals}
    with suppress(MazegapError):  # they will be asked for
        stated = _stated(code, parse_brackets(code))
        grid.stated += [each for each in stated if found.isdisjoint(marks[each.end])]


def _grid(text: str, table: Node, legend: Legend) -> Grid:
    rows = _rows(text, table)
    has_pairs = len(rows[0].cells) == 2 and any(item.is_group for item in table.items)
    if table.name == "walls" and has_pairs:
        raise refusal("The walls look like a list of positions, so give them as a grid of 0 and 1.")
    form = "JSON" if re.match(r'\s*\{\s*"', text) else N_("a list of rows")
    return Grid(form, rows, best_dialect((row.symbols for row in rows), legend)[1])


def _looks_like_maze(grid: Grid) -> bool:
    """Unlike a list of moves, it marks both ends or has some size."""
    dialect, found = grid.dialect, {each for row in grid.rows for each in row.symbols}
    has_ends = not found.isdisjoint(dialect.starts) and not found.isdisjoint(dialect.goals)
    has_size = min(len(grid.rows), len(grid.rows[0].cells)) > 2
    return found <= dialect.alphabet and (has_ends or has_size)


def _stated(text: str, root: Node) -> list[Stated]:
    stated = []
    for node in _walk(root):
        if node.name in END_NAMES and node.is_group:
            stated += _positions(text, node, END_NAMES[node.name])
        elif node.name in END_NAMES and re.search("[0-9], ?[0-9]", node.text):
            raise _not_a_position(text, node)
    return stated


def _walk(node: Node) -> Iterator[Node]:
    """Every node, except those within a stated end or route."""
    yield node
    if node.name not in END_NAMES and node.name not in ROUTE_NAMES:
        for item in node.items:
            if item.is_group and not item.name and node.kind == "(":
                item.name = node.name  # np.array([...]) passes its name on
            yield from _walk(item)


def _is_flat(node: Node) -> bool:
    return node.is_group and not any(item.is_group or item.name for item in node.items)


def _is_table(node: Node) -> bool:
    if node.kind == "string":
        return node.name in GRID_NAMES and "\n" in node.text
    items = node.items
    if not items or any(item.name for item in items) or (node.kind == "(" and len(items) == 1):
        return False
    return all(map(_is_flat, items)) or all(item.kind == "string" for item in items)


def _only_table(text: str, root: Node) -> Node:
    tables: list[Node] = []
    for node in _walk(root):
        within_last = bool(tables) and node.offset < tables[-1].end
        is_other = node is root or node.name in END_NAMES or node.name in ROUTE_NAMES
        if not within_last and not is_other and _is_table(node):
            tables.append(node)
    printed = [item for item in root.items if item.kind == "[" and not item.name]
    if len(printed) > (1 if tables else 0) and all(map(_is_flat, printed)):
        return Node("[", 0, len(text), items=printed)  # for row in maze: print(row)
    tables = [table for table in tables if table.name in GRID_NAMES] or tables
    if len(tables) > 1:
        raise several_mazes(line_number(text, tables[1].offset))
    if not tables:
        raise refusal(
            "No grid was found between the brackets: it must be a list of rows, each a string or a "
            "list of plain tiles, so write the rows out, as in [[0, 1], [0, 0]]."
        )
    _check_nothing_left_out(text, root, tables[0])
    return tables[0]


def _check_nothing_left_out(text: str, root: Node, table: Node) -> None:
    """Refuse a table that is only one row, or some rows, of a larger list."""
    for node in _walk(root):
        encloses = node.offset < table.offset and table.end <= node.end
        if node.kind == "[" and encloses and len(node.items) > 1:
            raise refusal(
                "The list at {place} must hold the rows of one maze and nothing else, so take the "
                "rest out of it.",
                place=place(text, node.offset),
            )


def _rows(text: str, table: Node) -> list[Row]:
    def row_of(node: Node) -> Row:
        if _is_call_of_list(text, node):
            node = node.items[0]
        line = line_number(text, node.offset)
        if node.is_group:
            cells = [item.text for item in node.items]
            return Row(line, cells, locate=lambda index: place(text, node.items[index].offset))
        return Row(line, node.text, locate=lambda index: place(text, node.offset + 1 + index))

    if table.kind == "string":
        lines = split_lines(table.text.strip("\n"))
        return [Row(number, line) for number, line in enumerate(lines, 1)]
    check_size(len(table.items), len(row_of(table.items[0]).cells))
    return [row_of(node) for node in table.items]


def _is_call_of_list(text: str, node: Node) -> bool:
    """Whether the row is written as list("S.G")."""
    kinds = [item.kind for item in node.items]
    return kinds == ["string"] and text.endswith("list(", 0, node.offset + 1)


def _positions(text: str, node: Node, end: str) -> list[Stated]:
    """[1, 2], {"row": 1, "col": 2}, {"x": 2, "y": 1}, or a list of those."""
    if all(item.is_group for item in node.items):
        return [position for item in node.items for position in _positions(text, item, end)]
    items = sorted(node.items, key=lambda item: item.name not in ("row", "x"))
    numbers = [int(found[1]) for item in items if (found := INTEGER.fullmatch(item.text))]
    names = tuple(item.name for item in items)
    if len(numbers) != 2 or names not in ORDERS:
        raise _not_a_position(text, node)
    return [Stated(end, (numbers[0], numbers[1]), ORDERS[names])]


def _not_a_position(text: str, node: Node) -> MazegapError:
    return refusal(
        "The start or goal at {place} must be two whole numbers, [row, column].",
        place=place(text, node.offset),
    )


def _has_code_after(root: Node, table: Node) -> bool:
    return any(item.offset >= table.end and item.name not in END_NAMES for item in root.items)
