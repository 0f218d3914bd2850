"""The Specialist again, this time by trial and error: tabular Q-learning in one maze.

Step size 1 (the maze is deterministic), reward −1 a step, no discount. The table starts at 0, which
is optimistic, so untried moves get tried. A move into a wall costs a step and goes nowhere.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from sim import chance
from sim.agents.specialist import NO_ARROW, Specialist
from sim.arrays import Floats
from sim.mazes.maze import Maze, Mazes
from sim.mazes.solver import move_offsets
from sim.world.senses import OPEN_MOVES, walls_around

EXPLORATION = 0.1
EPISODE_LIMIT = 5000  # steps, after which an episode is cut short


class QLearner:
    """Plain Python lists, because each step depends on the one before."""

    def __init__(self, maze: Maze, *keys: chance.Key) -> None:
        batch = Mazes.of([maze])
        tiles = np.arange(maze.walls.size)[:, None]
        is_open = OPEN_MOVES[walls_around(batch)[0]]
        self._shape = maze.walls.shape
        self._leads_to = (tiles + is_open * move_offsets(batch.cols)).tolist()
        self._start, self._goal = int(batch.starts[0]), int(batch.goals[0])
        self._q = [[0, 0, 0, 0] for _ in range(maze.walls.size)]
        self._luck = _endless_luck(keys)

    def episode(self) -> int:
        """Walk from the start to the goal once, learning on the way. Returns the steps taken."""
        tile, steps = self._start, 0
        while tile != self._goal and steps < EPISODE_LIMIT:
            values, explore, pick = self._q[tile], next(self._luck), next(self._luck)
            best = max(values)
            moves = [move for move in range(4) if explore < EXPLORATION or values[move] == best]
            move = moves[int(pick * len(moves))]
            tile = self._leads_to[tile][move]
            values[move] = -1 + max(self._q[tile])
            steps += 1
        return steps

    def greedy_steps(self, limit: int) -> int | None:
        """Steps to the goal without exploring, or None if that takes more than `limit`."""
        tile = self._start
        for steps in range(1, limit + 1):
            values = self._q[tile]
            tile = self._leads_to[tile][values.index(max(values))]
            if tile == self._goal:
                return steps
        return None

    def snapshot(self) -> tuple[Specialist, Floats]:
        """Its arrows so far, and each tile's value: NaN where it has never made a move."""
        q = np.array(self._q, float).reshape(*self._shape, 4)
        tried = q.min(axis=-1) < 0
        arrows = np.where(tried, q.argmax(axis=-1), NO_ARROW)
        return Specialist(arrows), np.where(tried, q.max(axis=-1), np.nan)


def _endless_luck(keys: tuple[chance.Key, ...]) -> Iterator[float]:
    for block in count():
        yield from chance.uniform(*keys, "q-learning", block, np.arange(4096)).tolist()
