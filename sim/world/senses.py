"""What an agent can sense: the eight tiles around it and a compass to the goal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.arrays import Bools, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVES, neighbours

# Bit i of `around` is set when the tile at AROUND[i] is a wall. The four moves come first.
AROUND = (*MOVES, (-1, 1), (1, 1), (1, -1), (-1, -1))
OPEN_MOVES: Bools = (np.arange(256)[:, None] >> np.arange(4)) & 1 == 0  # (around, moves)

COMPASS_READINGS = 18  # above, level or below × left, level or right × which is farther
SITUATIONS = 256 * COMPASS_READINGS


@dataclass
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

    @cached_property
    def situation(self) -> Ints:
        return situation(self.around, self.compass)


def situation(around: Ints, compass: Ints) -> Ints:
    """Walls and compass as one number below SITUATIONS."""
    return compass.astype(np.intp) * 256 + around


def situations(mazes: Mazes) -> Ints:
    """(mazes, tiles) the situation on every tile."""
    return situation(walls_around(mazes), compass_readings(mazes))


def walls_around(mazes: Mazes) -> Ints:
    """(mazes, tiles) wall bits."""
    around = np.zeros(mazes.walls.shape, np.uint8)
    for bit, is_wall in enumerate(neighbours(mazes.walls, outside=True, directions=AROUND)):
        around += is_wall * np.uint8(2**bit)
    return around.reshape(mazes.distance.shape)


def compass_readings(mazes: Mazes) -> Ints:
    """(mazes, tiles) compass readings."""
    goal_row, goal_col = np.divmod(mazes.goals[:, None, None], mazes.cols)
    down = (goal_row - np.arange(mazes.rows)[:, None]).astype(np.int8)
    right = (goal_col - np.arange(mazes.cols)).astype(np.int8)
    readings: Ints = (np.sign(down) + 1) * 6 + (np.sign(right) + 1) * 2 + (abs(down) > abs(right))
    return readings.reshape(mazes.distance.shape)


def read_compass(reading: int) -> tuple[int, int, bool]:
    """A reading as (sign of rows down to the goal, sign of columns right, farther vertically).

    >>> read_compass(17)
    (1, 1, True)
    """
    return reading // 6 - 1, reading // 2 % 3 - 1, bool(reading % 2)
