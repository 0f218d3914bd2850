"""What reading a file gives: walls, ends that may be unclear, and any doubts."""

import operator
from dataclasses import dataclass

import numpy as np

from sim.arrays import Bools
from sim.errors import MazegapError, quoted
from sim.formats.reading.grid import listed
from sim.formats.reading.questions import Doubt, Remedy, UnclearError
from sim.mazes.maze import Maze, Position
from sim.words import N_, gettext

_FAULTS = {
    "start": (
        N_("The maze has no start."),
        N_("The maze has {n} starts, at {at}."),
        N_("The maze has its start {at} outside its {size} tiles."),
        N_("The maze has its start {at} on a wall."),
        N_("The maze has its start {at} on the same tile as its goal."),
    ),
    "goal": (
        N_("The maze has no goal."),
        N_("The maze has {n} goals, at {at}."),
        N_("The maze has its goal {at} outside its {size} tiles."),
        N_("The maze has its goal {at} on a wall."),
        N_("The maze has its goal {at} on the same tile as its start."),
    ),
}


@dataclass(frozen=True, eq=False, repr=False)
class ImportedMaze(Maze):
    """A maze that can say how it was read."""

    how: str = ""


@dataclass(frozen=True, eq=False)
class Reading:
    walls: Bools  # (rows, cols), True for a wall
    starts: tuple[Position, ...]  # every one found on the floor, as are the goals
    goals: tuple[Position, ...]
    how: str  # a few sentences
    ones_matter: bool  # whether reading 1 the other way would give other walls
    # Ends that the file puts where none can be: ("start" or "goal", where).
    misplaced: tuple[tuple[str, Position], ...] = ()
    zeros: Bools | None = None  # where the 0s are, if it was only assumed that they are floor
    file_doubts: tuple[Doubt, ...] = ()  # those that do not depend on where the ends are

    @property
    def problem(self) -> str | None:
        """A sentence on what is missing or doubled among the ends, if anything is."""
        return self._sentence(self._faults(None, None))

    def maze(self, start: Position | None = None, goal: Position | None = None) -> ImportedMaze:
        """The maze, with the ends given here in place of the file's."""
        if sentence := self._sentence(faults := self._faults(start, goal)):
            raise UnclearError(sentence, ends=list(faults), doubts=self.doubts(start, goal))
        (start,), (goal,) = self._ends(start, goal)
        try:
            return ImportedMaze(self.walls, start, goal, self.how)
        except MazegapError as error:
            cause = f"{str(error).removesuffix('.')}, so choose two different free tiles."
            raise UnclearError(cause, doubts=self.doubts(start, goal)) from None

    def doubts(self, start: Position | None = None, goal: Position | None = None) -> list[Doubt]:
        """Signs that the file was meant another way. They never change the reading."""
        both_given = start is not None and goal is not None
        doubts = [d for d in self.file_doubts if not (both_given and d.remedy.option == "ends")]
        if sign := self._sign_of_zero_walls(start, goal):
            doubts.append(Doubt(gettext(sign), Remedy("ones", "floor")))
        return doubts

    def _sign_of_zero_walls(self, start: Position | None, goal: Position | None) -> str | None:
        if self.zeros is None or not self.walls.any():
            return None
        starts, goals = self._ends(start, goal)
        given = {"start": start, "goal": goal}
        wanted = [*starts, *goals, *(at for end, at in self.misplaced if given[end] is None)]
        if any(self._is_inside(at) and self.walls[at] for at in wanted):
            fit_zeros = all(self._is_inside(at) and not self.zeros[at] for at in wanted)
            return N_("No end lies on a 0, so 0 may be the wall") if fit_zeros else None
        if min(self.walls.shape) > 2 and self.walls.sum() == self.walls[1:-1, 1:-1].sum():
            return N_("The whole border is 0, so 0 may be the wall")
        ends = [at for at in (*starts, *goals) if self._is_inside(at) and not self.walls[at]]
        if not len(starts) == len(goals) == 1 or len(set(ends)) != 2:
            return None
        if Maze(self.walls, *ends).shortest is not None:
            return None
        other_walls = self.zeros.copy()
        other_walls[ends[0]] = other_walls[ends[1]] = False
        if Maze(other_walls, *ends).shortest is not None or all(map(self._is_shut_in, ends)):
            return N_("The ends are shut in by 1s, so 0 may be the wall")
        return None

    def _is_inside(self, at: Position) -> bool:
        return all(0 <= index < side for index, side in zip(at, self.walls.shape, strict=True))

    def _is_shut_in(self, at: Position) -> bool:
        around = np.pad(self.walls, 1, constant_values=True)[at[0] :, at[1] :]
        return bool(around[0, 1] and around[1, 0] and around[1, 2] and around[2, 1])

    def _ends(
        self, start: Position | None, goal: Position | None
    ) -> tuple[tuple[Position, ...], tuple[Position, ...]]:
        return (
            self.starts if start is None else (_position("start", start),),
            self.goals if goal is None else (_position("goal", goal),),
        )

    def _faults(self, start: Position | None, goal: Position | None) -> dict[str, str]:
        faults = {}
        misplaced, (rows, cols) = dict(self.misplaced), self.walls.shape
        for name, given, found in (("start", start, self.starts), ("goal", goal, self.goals)):
            none, several, outside, on_a_wall, doubled = _FAULTS[name]
            if given is not None:
                continue
            if at := misplaced.get(name):
                fault = (
                    (on_a_wall if self.walls[at] else doubled) if self._is_inside(at) else outside
                )
                faults[name] = gettext(fault, at=at, size=f"{rows}×{cols}")
            elif not found:
                faults[name] = gettext(none)
            elif len(found) > 1:
                faults[name] = gettext(several, n=len(found), at=listed(found, most=12))
        return faults

    def _sentence(self, faults: dict[str, str]) -> str | None:
        if len(faults) == 2 and not (self.starts or self.goals or self.misplaced):
            return gettext("The maze has no start and no goal.")
        return " ".join(faults.values()) or None


def _position(name: str, value: Position) -> Position:
    try:
        row, col = map(operator.index, value)
    except (TypeError, ValueError):
        raise MazegapError(
            f"The {name} must be two whole numbers, (row, column), not {quoted(value)}."
        ) from None
    return row, col
