"""The Specialist: one stored move for each position of its home, found by value iteration.

V(tile) ← DISCOUNT × max V(neighbour),  with V(goal) = 1
"""

from dataclasses import dataclass
from itertools import count

import numpy as np

from sim.arrays import Floats, Ints
from sim.mazes.maze import Maze
from sim.mazes.solver import MOVES, neighbours
from sim.world.senses import Senses

NO_ARROW = -1
DISCOUNT = 0.95  # high enough that value survives the longest route of a 128×128 maze


@dataclass(frozen=True)
class Specialist:
    arrows: Ints  # (rows, cols) a move, or NO_ARROW

    def arrows_on(self, rows: int, cols: int) -> Ints:
        """Its arrows laid over a maze of any size, from the top left corner."""
        laid = np.full((rows, cols), NO_ARROW, np.int8)
        shared = self.arrows[:rows, :cols]
        laid[: shared.shape[0], : shared.shape[1]] = shared
        return laid

    def preferences(self, senses: Senses) -> Floats:
        arrows = self.arrows_on(senses.mazes.rows, senses.mazes.cols).ravel()[senses.tiles]
        return np.asarray(arrows[:, None] == np.arange(len(MOVES)), np.float32)


def value_iteration(maze: Maze) -> tuple[Specialist, Ints]:
    """The agent, and the sweep at which each tile got value.

    The goal is worth 1. In a sweep every free tile takes DISCOUNT times the value of its best
    neighbour, until nothing changes. Tiles that never get value have sweep -1.
    """
    value = np.zeros(maze.walls.shape)
    value[maze.goal] = 1
    reached = np.where(value > 0, 0, -1)
    discount = DISCOUNT * ~maze.walls
    for sweep in count(1):
        up, right, down, left = after_move = neighbours(value[None], outside=0)
        updated = discount * np.maximum(np.maximum(up, down), np.maximum(left, right))[0]
        improved = updated > value
        if not improved.any():
            break
        value[improved], reached[improved] = updated[improved], sweep
    return Specialist(np.where(reached > 0, np.argmax(after_move, axis=0)[0], NO_ARROW)), reached
