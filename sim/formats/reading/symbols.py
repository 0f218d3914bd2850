"""Give a grid's symbols their meaning, and put into words what was done."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np

from sim.arrays import Bools
from sim.errors import MazegapError, quoted
from sim.formats.reading.dialects import BLANK, DIGITS
from sim.formats.reading.grid import Grid, listed, uneven
from sim.formats.reading.result import Reading
from sim.mazes.maze import Position, check_size

type Ones = Literal["wall", "floor"]
type Places = dict[str, list[Position]]  # where each symbol occurs, in reading order


def interpret(grid: Grid, ones: Ones) -> Reading:
    dialect = grid.dialect
    width = Counter(len(row.cells) for row in grid.rows).most_common(1)[0][0]
    check_size(len(grid.rows), width)
    places: Places = {}
    for number, row in enumerate(grid.rows):
        if len(row.cells) != width:
            for index, each in enumerate(row.symbols):  # the likelier cause comes first
                if each not in dialect.alphabet:
                    raise row.unknown(index)
            raise uneven(row, len(row.cells), width)
        for index, each in enumerate(row.symbols):
            places.setdefault(each, []).append((number, index))

    def present(symbols: Sequence[str]) -> list[str]:
        return [each for each in symbols if each in places]

    wall, floor = present(dialect.walls), present([*dialect.floors, BLANK, *dialect.extras])
    start, goal = present(dialect.starts)[:1], present(dialect.goals)[:1]
    trail = present(dialect.trails)
    for each, found in places.items():
        if each not in (*wall, *floor, *start, *goal, *trail):
            raise grid.rows[found[0][0]].unknown(found[0][1])
    if dialect is DIGITS and len(floor) > 1:
        number, index = places[BLANK][0]
        raise MazegapError(
            f"The cell at {grid.rows[number].where(index)} is empty where the others are 0 or 1."
        )
    if dialect is DIGITS and ones == "floor":
        wall, floor = floor, wall

    def tiles(symbols: list[str]) -> list[Position]:
        return [position for each in symbols for position in places[each]]

    walls = np.zeros((len(grid.rows), width), bool)
    for position in tiles(wall):
        walls[position] = True
    walls.flags.writeable = False
    ends = {"start": tiles(start), "goal": tiles(goal)}
    misplaced = _add_stated_ends(grid, walls, ends)
    if trail and not _is_route(tiles(trail), ends["start"], ends["goal"]):
        number, index = min(tiles(trail))
        row = grid.rows[number]
        raise MazegapError(
            f"Unknown symbol {quoted(row.cells[index])} at {row.where(index)}: beside other "
            "walls it can only draw a route from the start to the goal."
        )
    meanings = {
        "wall": wall,
        "floor": floor,
        "a drawn route, read as floor,": trail,
        "the start": start,
        "the goal": goal,
    }
    starts, goals = tuple(ends["start"]), tuple(ends["goal"])
    return Reading(walls, starts, goals, _how(grid, meanings), dialect is DIGITS, misplaced)


def _add_stated_ends(
    grid: Grid, walls: Bools, ends: dict[str, list[Position]]
) -> tuple[tuple[str, str], ...]:
    """Add to `ends` those given beside the grid, and return the ones that cannot be."""
    rows, cols = walls.shape
    misplaced = []
    for name, position in grid.stated:
        if not (0 <= position[0] < rows and 0 <= position[1] < cols):
            misplaced.append((name, f"{position} outside its {rows}×{cols} tiles"))
        elif walls[position]:
            misplaced.append((name, f"{position} on a wall"))
        elif position in ends["goal" if name == "start" else "start"]:
            misplaced.append((name, f"{position} on the same tile as its other end"))
        elif position not in ends[name]:
            ends[name].append(position)
    return tuple(misplaced)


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


def _how(grid: Grid, meanings: dict[str, list[str]]) -> str:
    dialect = grid.dialect
    legend = [
        f"{' or '.join('a blank' if each == BLANK else each for each in symbols)} is {meaning}"
        for meaning, symbols in meanings.items()
        if symbols
    ]
    how = f"Read as {grid.form}"
    if dialect.name:
        how += f" in {dialect.name}'s symbols"
    if legend:
        how += f": {listed(legend).replace(',,', ',')}"
    notes = "; ".join(filter(None, [dialect.remark, *grid.notes]))
    return f"{how}. {notes[0].upper()}{notes[1:]}." if notes else f"{how}."
