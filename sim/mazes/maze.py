"""One maze, and a batch of mazes of one size."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sim.arrays import Bools, Ints
from sim.errors import MazegapError, quoted, refusal
from sim.mazes import solver
from sim.pictures.plan import maze_picture
from sim.words import N_

type Position = tuple[int, int]  # (row, column), from zero at the top left

MAX_SIDE = 128

_MISPLACED = {
    "start": (N_("The start {at} is outside the {size} maze."), N_("The start {at} is on a wall.")),
    "goal": (N_("The goal {at} is outside the {size} maze."), N_("The goal {at} is on a wall.")),
}


def check_size(rows: int, cols: int) -> None:
    """Refuse a maze with no room for two ends, or with a side over the limit."""
    size = {"side": MAX_SIDE, "size": f"{rows}×{cols}"}
    if max(rows, cols) > MAX_SIDE:
        raise refusal(
            "A maze can have up to {side}×{side} tiles, not {size}, so cut it down.", **size
        )
    if rows * cols < 2:
        raise refusal("A maze needs at least 1×2 tiles, not {size}, so add tiles.", **size)


@dataclass(frozen=True, eq=False, repr=False)
class Maze:
    """Walls, a start and a goal. Everything outside the grid counts as wall.

    >>> maze = Maze(np.array([[0, 1, 0], [0, 0, 0]], bool), start=(0, 0), goal=(0, 2))
    >>> print(maze)
    S#G
    ...
    >>> maze.shortest
    4
    """

    walls: Bools  # (rows, cols), True for a wall
    start: Position
    goal: Position

    def __post_init__(self) -> None:
        try:
            given = np.array(self.walls)
        except ValueError:  # rows of different lengths
            given = np.array(None)
        if given.ndim != 2 or given.dtype.kind not in "biuf":
            raise MazegapError("Walls must be equal rows of True and False; read_maze reads text.")
        walls = given.astype(bool)
        walls.flags.writeable = False
        object.__setattr__(self, "walls", walls)
        rows, cols = walls.shape
        check_size(rows, cols)
        for name in ("start", "goal"):
            try:
                row, col = map(operator.index, getattr(self, name))
            except (TypeError, ValueError):
                end = quoted(getattr(self, name))
                raise MazegapError(f"The {name} must be a (row, column), not {end}.") from None
            object.__setattr__(self, name, (row, col))
            outside, on_a_wall = _MISPLACED[name]
            if not (0 <= row < rows and 0 <= col < cols):
                raise refusal(outside, at=(row, col), size=f"{rows}×{cols}")
            if walls[row, col]:
                raise refusal(on_a_wall, at=(row, col))
        if self.start == self.goal:
            raise refusal("The start and the goal are the same tile, {at}.", at=self.start)

    @cached_property
    def distance(self) -> Ints:
        """(rows, cols) moves to the goal; -1 on walls and where there is no route."""
        goal = self.goal[0] * self.walls.shape[1] + self.goal[1]
        return solver.distances(self.walls[None], np.array([goal])).reshape(self.walls.shape)

    @property
    def shortest(self) -> int | None:
        """Moves in a shortest route, or None if there is no route."""
        moves = int(self.distance[self.start])
        return None if moves == solver.UNREACHABLE else moves

    def __str__(self) -> str:
        tiles = np.where(self.walls, "#", ".")
        tiles[self.start], tiles[self.goal] = "S", "G"
        return "\n".join("".join(row) for row in tiles.tolist())

    def __repr__(self) -> str:
        rows, cols = self.walls.shape
        return f"<Maze {rows}×{cols}, start {self.start}, goal {self.goal}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Maze) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def _repr_svg_(self) -> str:
        return maze_picture(self)


@dataclass(frozen=True, eq=False)
class Mazes:
    """Mazes of one size, side by side in arrays. Tiles are numbered row by row."""

    walls: Bools  # (mazes, rows, cols)
    starts: Ints  # (mazes,) tile numbers
    goals: Ints  # (mazes,) tile numbers
    distance: Ints  # (mazes, tiles) moves to the goal

    @classmethod
    def solve(cls, walls: Bools, starts: Ints, goals: Ints) -> Self:
        return cls(walls, starts, goals, solver.distances(walls, goals))

    @classmethod
    def of(cls, mazes: Sequence[Maze]) -> Self:
        cols = mazes[0].walls.shape[1]
        return cls(
            np.stack([maze.walls for maze in mazes]),
            np.array([maze.start[0] * cols + maze.start[1] for maze in mazes]),
            np.array([maze.goal[0] * cols + maze.goal[1] for maze in mazes]),
            np.stack([maze.distance.ravel() for maze in mazes]),
        )

    @classmethod
    def join(cls, batches: Sequence["Mazes"]) -> Self:
        return cls(
            np.concatenate([batch.walls for batch in batches]),
            np.concatenate([batch.starts for batch in batches]),
            np.concatenate([batch.goals for batch in batches]),
            np.concatenate([batch.distance for batch in batches]),
        )

    def take(self, which: slice | Ints | Bools) -> "Mazes":
        return Mazes(self.walls[which], self.starts[which], self.goals[which], self.distance[which])

    def first(self, count: int) -> "Mazes":
        return self.take(slice(count))

    @property
    def rows(self) -> int:
        return int(self.walls.shape[1])

    @property
    def cols(self) -> int:
        return int(self.walls.shape[2])

    @property
    def shortest(self) -> Ints:
        """(mazes,) moves in each shortest route, or -1."""
        return self.distance[np.arange(len(self)), self.starts]

    @property
    def optimal(self) -> Bools:
        """(mazes, tiles, moves): True for each move that lies on a shortest route."""
        return solver.optimal_moves(self.distance.reshape(self.walls.shape))

    def __len__(self) -> int:
        return len(self.walls)

    def __getitem__(self, index: int) -> Maze:
        start, goal = int(self.starts[index]), int(self.goals[index])
        return Maze(self.walls[index], divmod(start, self.cols), divmod(goal, self.cols))

    def __iter__(self) -> Iterator[Maze]:
        return (self[index] for index in range(len(self)))
