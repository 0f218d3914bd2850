"""What reading a file gives: walls that are certain, and ends that may not be."""

import operator
from dataclasses import dataclass

from sim.arrays import Bools
from sim.errors import MazegapError, quoted
from sim.formats.reading.grid import listed
from sim.mazes.maze import Maze, Position


class UnclearEndsError(MazegapError):
    """The walls were read, but someone has to choose the start, the goal or both."""

    ends: tuple[str, ...] = ()  # "start", "goal" or both


@dataclass(frozen=True, eq=False, repr=False)
class ImportedMaze(Maze):
    """A maze that can say how it was read."""

    how: str = ""


@dataclass(frozen=True, eq=False)
class Reading:
    walls: Bools  # (rows, cols), True for a wall
    starts: tuple[Position, ...]  # every one found on the floor, as are the goals
    goals: tuple[Position, ...]
    how: str  # one or two sentences
    ones_matter: bool  # whether reading 1 the other way would give other walls
    # Ends that the file puts where none can be: ("start" or "goal", a phrase saying where).
    misplaced: tuple[tuple[str, str], ...] = ()

    @property
    def problem(self) -> str | None:
        """A sentence on what is missing or doubled among the ends, if anything is."""
        return _sentence(self._faults(None, None))

    def maze(self, start: Position | None = None, goal: Position | None = None) -> ImportedMaze:
        """The maze, with the ends given here in place of the file's."""
        if faults := self._faults(start, goal):
            error = UnclearEndsError(_sentence(faults))
            error.ends = tuple(faults)
            raise error
        return ImportedMaze(
            self.walls,
            self.starts[0] if start is None else _position("start", start),
            self.goals[0] if goal is None else _position("goal", goal),
            self.how,
        )

    def _faults(self, start: Position | None, goal: Position | None) -> dict[str, str]:
        faults = {}
        misplaced = dict(self.misplaced)
        for name, given, found in (("start", start, self.starts), ("goal", goal, self.goals)):
            if given is not None:
                continue
            if name in misplaced:
                faults[name] = f"its {name} {misplaced[name]}"
            elif not found:
                faults[name] = f"no {name}"
            elif len(found) > 1:
                faults[name] = f"{len(found)} {name}s, at {listed(found, most=12)}"
        return faults


def _sentence(faults: dict[str, str]) -> str | None:
    joint = ", and " if "," in faults.get("start", "") else " and "
    return f"The maze has {joint.join(faults.values())}." if faults else None


def _position(name: str, value: Position) -> Position:
    try:
        row, col = map(operator.index, value)
    except (TypeError, ValueError):
        raise MazegapError(
            f"The {name} must be two whole numbers, (row, column), not {quoted(value)}."
        ) from None
    return row, col
