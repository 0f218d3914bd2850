"""What an agent can sense: the eight tiles around it and a compass to the goal."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sim.arrays import Bools, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVES, fenced

# Bit i of `around` is set when the tile at AROUND[i] is a wall. The four moves come first.
AROUND = (*MOVES, (-1, 1), (1, 1), (1, -1), (-1, -1))
OPEN_MOVES: Bools = (np.arange(256)[:, None] >> np.arange(4)) & 1 == 0  # (around, moves)

COMPASS_READINGS = 18  # above, level or below × left, level or right × which is farther
SITUATIONS = 256 * COMPASS_READINGS
_FIRST_SITUATION = 256 * np.arange(COMPASS_READINGS)  # of each reading


@dataclass(slots=True)
class Senses:
    """One step's view for each episode that is still running."""

    mazes: Mazes  # the whole batch; only a learner that is meant to see everything may look
    episodes: Ints  # (running,) indexes into `mazes`
    step: int  # moves made so far
    tiles: Ints  # (running,) where each agent stands
    around: Ints  # (running,) wall bits
    compass: Ints  # (running,) compass readings
    open: Bools  # (running, moves) which moves are not into a wall
    visits: Ints  # (running, moves) how often it has stood on each neighbour

    @property
    def situation(self) -> Ints:
        return situation(self.around, self.compass)


def situation(around: Ints, compass: Ints) -> Ints:
    """Walls and compass as one number below SITUATIONS."""
    numbers: Ints = _FIRST_SITUATION.take(compass) + around
    return numbers


def situations(mazes: Mazes) -> Ints:
    """(mazes, tiles) the situation on every tile."""
    return situation(walls_around(mazes), compass_readings(mazes))


def walls_around(mazes: Mazes) -> Ints:
    """(mazes, tiles) wall bits."""
    count, rows, cols = mazes.walls.shape
    # With all mazes end to end, each neighbour is the whole array rolled by a fixed distance.
    walls = fenced(mazes.walls, outside=True).view(np.uint8).ravel()
    reach = cols + 3
    around = np.zeros_like(walls)
    inner = around[reach:-reach]
    for down, right in reversed(AROUND):
        first = reach + down * (cols + 2) + right
        inner += inner  # doubling moves the bits so far up, to make room for this one
        inner += walls[first : first + len(inner)]
    return around.reshape(count, rows + 2, cols + 2)[:, 1:-1, 1:-1].reshape(count, rows * cols)


def compass_readings(mazes: Mazes) -> Ints:
    """(mazes, tiles) compass readings."""
    by_goal = _readings_by_goal(mazes.rows, mazes.cols)
    return by_goal[np.divmod(mazes.goals, mazes.cols)].reshape(len(mazes), mazes.rows * mazes.cols)


@lru_cache(maxsize=8)
def _readings_by_goal(rows: int, cols: int) -> Ints:
    """(goal row, goal column, row, column), as windows on one grid with the goal in its middle."""
    down, right = np.arange(rows - 1, -rows, -1)[:, None], np.arange(cols - 1, -cols, -1)
    readings = (np.sign(down) + 1) * 6 + (np.sign(right) + 1) * 2 + (abs(down) > abs(right))
    return sliding_window_view(readings.astype(np.int8), (rows, cols))[::-1, ::-1]


def read_compass(reading: int) -> tuple[int, int, bool]:
    """A reading as (sign of rows down to the goal, sign of columns right, farther vertically).

    >>> read_compass(17)
    (1, 1, True)
    """
    return reading // 6 - 1, reading // 2 % 3 - 1, bool(reading % 2)
