"""What an agent can sense: the eight tiles around it and a compass to the goal."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Bools, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVES, fenced

# Bit i of `around` is set when the tile at AROUND[i] is a wall. The four moves come first.
AROUND = (*MOVES, (-1, 1), (1, 1), (1, -1), (-1, -1))
OPEN_MOVES: Bools = (np.arange(256)[:, None] >> np.arange(4)) & 1 == 0  # (around, moves)

COMPASS_READINGS = 18  # above, level or below × left, level or right × which is farther
SITUATIONS = 256 * COMPASS_READINGS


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
    numbers: Ints = compass.astype(np.intp) * 256 + around
    return numbers


def walls_around(mazes: Mazes) -> Ints:
    """(mazes, tiles) wall bits."""
    rows, cols = mazes.rows, mazes.cols
    walls = fenced(mazes.walls, outside=True).view(np.uint8)
    around = np.zeros(mazes.walls.shape, np.uint8)
    for bit, (down, right) in enumerate(AROUND):
        around += walls[:, 1 + down : 1 + down + rows, 1 + right : 1 + right + cols] * (1 << bit)
    return around.reshape(len(mazes), rows * cols)


def compass_readings(mazes: Mazes) -> Ints:
    """(mazes, tiles) compass readings."""
    goal_rows, goal_cols = np.divmod(mazes.goals, mazes.cols)
    down = (goal_rows[:, None] - np.arange(mazes.rows)).astype(np.int8)[:, :, None]
    right = (goal_cols[:, None] - np.arange(mazes.cols)).astype(np.int8)[:, None, :]
    readings = (np.sign(down) + 1) * 6 + (np.sign(right) + 1) * 2 + (abs(down) > abs(right))
    flat: Ints = readings.reshape(len(mazes), mazes.rows * mazes.cols)
    return flat


def read_compass(reading: int) -> tuple[int, int, bool]:
    """A reading as (sign of rows down to the goal, sign of columns right, farther vertically).

    >>> read_compass(17)
    (1, 1, True)
    """
    return reading // 6 - 1, reading // 2 % 3 - 1, bool(reading % 2)
