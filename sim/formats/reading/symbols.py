"""Give a grid's symbols their meaning, and put into words what was done."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import reduce
from typing import Literal

import numpy as np

from sim.arrays import Bools
from sim.errors import quoted
from sim.formats.reading.dialects import BLANK
from sim.formats.reading.grid import Ends, Grid, listed, printable, uneven
from sim.formats.reading.questions import Doubt, Remedy, UnclearError
from sim.formats.reading.result import Reading
from sim.mazes.maze import Position, check_size
from sim.words import N_, gettext

type Ones = Literal["wall", "floor"]
type Places = dict[str, list[Position]]  # where each symbol occurs, in reading order

XY = Remedy("ends", "xy")
SAID = {
    "wall": N_("{symbol} is wall"),
    "floor": N_("{symbol} is floor"),
    "trail": N_("{symbol} is a drawn route (read as floor)"),
    "start": N_("{symbol} is the start"),
    "goal": N_("{symbol} is the goal"),
}
ORDER_NOTES = {
    "rowcol": N_("Start and goal are [row, column], counted from zero."),
    "xy": N_("Start and goal are [x, y], counted from zero at the top left."),
}


def interpret(grid: Grid, ones: Ones | None, order: Ends) -> Reading:
    if order != "xy" and any(stated.order == "xy" for stated in grid.stated):
        raise UnclearError(
            gettext("The ends are given as x and y, not as [row, column]."),
            doubts=[
                Doubt(gettext("Usually x counts columns from the left and y rows from the top"), XY)
            ],
        )
    places = _places(grid)
    meanings = _meanings(grid, places, ones)

    def tiles(symbols: Sequence[str]) -> list[Position]:
        return [position for each in symbols for position in places.get(each, [])]

    def mask(symbols: Sequence[str]) -> Bools:
        marked = np.zeros((len(grid.rows), len(grid.rows[0].cells)), bool)
        for position in tiles(symbols):
            marked[position] = True
        marked.flags.writeable = False
        return marked

    walls = mask(meanings["wall"])
    marks = {end: tiles(meanings[end]) for end in ("start", "goal")}
    ends, misplaced = _with_stated_ends(grid, walls, marks, order)
    trail = tiles(meanings["trail"])
    if trail and not _is_route(trail, ends["start"], ends["goal"]):
        symbols = grid.first_places(places.keys() - set(meanings["trail"]))
        cell, place = next(iter(symbols.items()))
        raise UnclearError(
            gettext(
                "Unknown symbol {symbol} at {place}: it draws no route from a start to a goal.",
                symbol=quoted(cell),
                place=place,
            ),
            symbols=symbols,
        )
    dialect = grid.dialect
    ones_matter = dialect.is_digits and not dialect.legend.keys() >= {"0", "1"}
    is_assumed = dialect.is_digits and not ones and dialect.legend.keys().isdisjoint("01")
    return Reading(
        walls,
        tuple(ends["start"]),
        tuple(ends["goal"]),
        _how(grid, meanings, order),
        ones_matter,
        misplaced,
        zeros=mask("0") if is_assumed and "1" in places else None,
        file_doubts=(*_swapped(grid, walls, marks, order), *_one_sided(grid, meanings)),
    )


def _places(grid: Grid) -> Places:
    width = Counter(len(row.cells) for row in grid.rows).most_common(1)[0][0]
    check_size(len(grid.rows), width)
    places: Places = {}
    for number, row in enumerate(grid.rows):
        if len(row.cells) != width:
            if not set(row.symbols) <= grid.dialect.alphabet:  # the likelier cause comes first
                grid.check_symbols(grid.dialect.alphabet)
            sign = gettext("An empty cell at the end of a short row may be wall")
            ragged = Doubt(sign, Remedy("legend", "wall", ("",)))
            raise uneven(row, len(row.cells), width, *[ragged] * grid.can_be_filled)
        for index, each in enumerate(row.symbols):
            places.setdefault(each, []).append((number, index))
    return places


def _meanings(grid: Grid, places: Places, ones: Ones | None) -> dict[str, list[str]]:
    """The symbols that stand for wall, floor, trail, start and goal in this file."""
    dialect, legend = grid.dialect, grid.dialect.legend

    def usual(symbols: Sequence[str]) -> list[str]:
        return [each for each in symbols if each in places and each not in legend]

    def given(meaning: str) -> list[str]:
        return [each for each in legend if each in places and legend[each] == meaning]

    wall, floor = usual(dialect.walls), usual([*dialect.floors, BLANK, *dialect.extras])
    has_empty_cell = dialect.is_digits and len(floor) > 1
    if dialect.is_digits and ones == "floor":
        wall, floor = floor, wall
    meanings = {
        "wall": wall + given("wall"),
        "floor": floor + given("floor"),
        "trail": usual(dialect.trails),
        "start": given("start") or usual(dialect.starts)[:1],
        "goal": given("goal") or usual(dialect.goals)[:1],
    }
    grid.check_symbols({each for symbols in meanings.values() for each in symbols})
    if has_empty_cell:
        number, index = places[BLANK][0]
        place = grid.rows[number].where(index)
        raise UnclearError(
            gettext("The cell at {place} is empty where the others are 0 or 1.", place=place),
            symbols={"": place},
        )
    return meanings


def _with_stated_ends(
    grid: Grid, walls: Bools, marks: Places, order: Ends
) -> tuple[Places, tuple[tuple[str, Position], ...]]:
    """The marked ends with those given beside the grid, and the ones that cannot be."""
    rows, cols = walls.shape
    ends = {end: dict.fromkeys(found) for end, found in marks.items()}
    misplaced = []
    for stated in grid.stated:
        row, col = position = stated.position(order)
        is_free = 0 <= row < rows and 0 <= col < cols and not walls[position]
        if is_free and position not in ends["goal" if stated.end == "start" else "start"]:
            ends[stated.end][position] = None
        else:
            misplaced.append((stated.end, position))
    return {end: list(found) for end, found in ends.items()}, tuple(misplaced)


def _swapped(grid: Grid, walls: Bools, marks: Places, order: Ends) -> list[Doubt]:
    def fits(order: Ends) -> bool:
        ends, misplaced = _with_stated_ends(grid, walls, marks, order)
        return not misplaced and all(len(found) < 2 for found in ends.values())

    if order == "xy" or fits("rowcol") or not fits("xy"):
        return []
    return [Doubt(gettext("The file's ends only fit swapped, so they may be [x, y]"), XY)]


def _one_sided(grid: Grid, meanings: dict[str, list[str]]) -> list[Doubt]:
    """Two symbols that are both floor in a maze with no wall, or the other way round."""
    guessed = [each for each in meanings["wall"] if each not in grid.dialect.legend]
    if not meanings["wall"]:
        suspects, lacking = grid.rival_floors, "wall"
        sign = N_("No symbol was read as wall, but {symbol} may be")
    elif not meanings["floor"] and len(meanings["wall"]) > 1:
        suspects, lacking = guessed, "floor"
        sign = N_("No symbol was read as floor, but {symbol} may be")
    else:
        return []
    return [
        Doubt(gettext(sign, symbol=each), Remedy("legend", lacking, (each,))) for each in suspects
    ]


def _is_route(
    trail: Collection[Position], starts: Collection[Position], goals: Collection[Position]
) -> bool:
    """Whether the marks join a start to a goal, with no loose end and none left over."""
    marked = {*trail, *starts, *goals}

    def beside(row: int, col: int) -> set[Position]:
        return marked & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}

    reached, frontier = set(starts), list(starts)
    while frontier:
        new = beside(*frontier.pop()) - reached
        reached |= new
        frontier += new
    joined = bool(goals) and reached == marked
    return joined and all(len(beside(*position)) >= 2 for position in trail)


def _how(grid: Grid, meanings: dict[str, list[str]], order: Ends) -> str:
    def either(one: str, other: str) -> str:
        return gettext("{one} or {other}", one=one, other=other)

    dialect, blank = grid.dialect, gettext("a blank")
    legend = [
        gettext(
            SAID[meaning], symbol=reduce(either, (printable(s.strip()) or blank for s in symbols))
        )
        for meaning, symbols in meanings.items()
        if symbols
    ]
    how = gettext(
        "Read as {form} in {name}'s symbols: {legend}."
        if dialect.name
        else "Read as {form}: {legend}.",
        form=gettext(grid.form),
        name=dialect.name,
        legend=listed(legend),
    )
    orders = sorted({ORDER_NOTES[stated.order or order] for stated in grid.stated})
    return " ".join(filter(None, [how, *map(gettext, [dialect.remark, *orders]), *grid.notes]))
