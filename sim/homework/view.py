"""One agent's senses on one step, as plain Python values."""

from dataclasses import dataclass
from typing import Self

from sim.errors import MazegapError
from sim.mazes.maze import Maze, Position
from sim.world.disturbances import COLOURS
from sim.world.senses import AROUND, Senses, read_compass


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """All that an agent is told. Nothing in it leads to the maze, and any field can key a dict."""

    walls: tuple[bool, ...]  # up, right, down, left, up-right, down-right, down-left, up-left
    compass: tuple[
        int, int, bool
    ]  # sign of rows down to the goal, of columns right; rows > columns
    position: Position
    step: int = 0  # moves made so far
    visits: tuple[int, ...] = (0, 0, 0, 0)  # times it has stood on the tile up, right, down, left
    colour: str = COLOURS[0]  # of the floor

    @classmethod
    def at(cls, maze: Maze, position: Position) -> Self:
        """What an agent would sense if it started there: for learning from a training maze.

        >>> view = View.at(Maze([[0, 1, 0], [0, 0, 0]], start=(0, 0), goal=(0, 2)), (0, 0))
        >>> view.walls[:4], view.compass
        ((True, True, False, True), (0, 1, False))
        """
        row, col = map(int, position)
        rows, cols = maze.walls.shape

        def is_wall(row: int, col: int) -> bool:
            return not (0 <= row < rows and 0 <= col < cols) or maze.walls.item(row, col)

        if is_wall(row, col):
            raise MazegapError(f"({row}, {col}) is not a free tile of this {rows}×{cols} maze.")
        down, right = maze.goal[0] - row, maze.goal[1] - col
        return cls(
            walls=tuple(is_wall(row + dy, col + dx) for dy, dx in AROUND),
            compass=(_sign(down), _sign(right), abs(down) > abs(right)),
            position=(row, col),
        )


WALLS = [tuple(bool(bits >> bit & 1) for bit in range(len(AROUND))) for bits in range(256)]


def view_of(senses: Senses) -> View:
    """The senses of a batch of one episode, without the maze that they carry."""
    colour = getattr(senses, "colour", None)  # only a painted world has one
    return View(
        walls=WALLS[senses.around.item()],
        compass=read_compass(senses.compass.item()),
        position=divmod(senses.tiles.item(), senses.mazes.cols),
        step=senses.step,
        visits=tuple(senses.visits[0].tolist()),
        colour=COLOURS[0 if colour is None else colour.item()],
    )


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
