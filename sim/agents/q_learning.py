"""The Specialist again, this time by trial and error: tabular Q-learning in one maze.

Step size 1 (the maze is deterministic), reward −1 a step, no discount. The table starts at 0, which
is optimistic, so untried moves get tried. A move into a wall costs a step and goes nowhere.

    Q(s, a) ← Q(s, a) + α (r + γ max Q(s′, ·) − Q(s, a)),  which here is  −1 + max Q(s′, ·)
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
ATTEMPT_LIMIT = 5000  # steps, after which an attempt is cut short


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
        self._tries = [[0, 0, 0, 0] for _ in range(maze.walls.size)]
        self._luck = _endless_luck(keys)

    def attempt(self) -> int:
        """Walk from the start to the goal once, learning on the way. Returns the steps taken."""
        tile, steps = self._start, 0
        while tile != self._goal and steps < ATTEMPT_LIMIT:
            values, explore, pick = self._q[tile], next(self._luck), next(self._luck)
            best = max(values)
            moves = [move for move in range(4) if explore < EXPLORATION or values[move] == best]
            move = moves[int(pick * len(moves))]
            self._tries[tile][move] += 1
            tile = self._leads_to[tile][move]
            values[move] = -1 + max(self._q[tile])
            steps += 1
        return steps

    def is_settled(self) -> bool:
        """Whether its policy reaches the goal in the steps that the start's value promises.

        No value is ever too low, so that route is a shortest one.
        """
        tile = self._start
        for _ in range(min(-max(self._q[tile]), len(self._q))):  # no route repeats a tile
            tile = self._leads_to[tile][self._policy(tile)]
        return tile == self._goal

    def snapshot(self) -> tuple[Specialist, Floats]:
        """Its arrows so far, and each tile's value: NaN where it has never made a move."""
        tried = np.any(self._tries, axis=1).reshape(self._shape)
        arrows = np.reshape([self._policy(tile) for tile in range(tried.size)], self._shape)
        values = np.max(self._q, axis=1).reshape(self._shape)
        return Specialist(np.where(tried, arrows, NO_ARROW)), np.where(tried, values, np.nan)

    def _policy(self, tile: int) -> int:
        """The best move. Of equals, the most tried, since the others may only be optimism."""
        return max(range(4), key=lambda move: (self._q[tile][move], self._tries[tile][move]))


def _endless_luck(keys: tuple[chance.Key, ...]) -> Iterator[float]:
    for block in count():
        yield from chance.uniform(*keys, "q-learning", block, np.arange(4096)).tolist()
