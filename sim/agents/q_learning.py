"""The Specialist again, this time by trial and error: tabular Q-learning in one maze.

After each move from s by a, which pays r and leads to s′ (Sutton and Barto, section 6.5):

    Q(s, a) ← (1 − α) Q(s, a) + α (r + γ max Q(s′, ·)),  where the goal's own values count as 0

The only reward is 1 at the goal, so a move that arrives in k steps is worth γ^(k − 1).
"""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from sim import chance
from sim.agents.specialist import NO_ARROW, Specialist
from sim.arrays import Floats
from sim.mazes.maze import Maze, Mazes
from sim.world.grid import Grid

ALPHA = 1.0  # the step size: a maze is deterministic, so one try tells all about a move
GAMMA = 0.99  # the discount, which makes a shorter route worth more
EPSILON = 0.1  # how often it explores, with any move at all
OPTIMISM = 1 / GAMMA  # the first value of every move: above any true one, so each gets tried
ATTEMPT_LIMIT = 5000  # steps, after which an attempt is cut short


class QLearner:
    """Plain Python lists, because each step depends on the one before."""

    def __init__(self, maze: Maze, *keys: chance.Key) -> None:
        grid = Grid(Mazes.of([maze]))
        self._shape, self._outcomes = maze.walls.shape, grid.outcomes(0)
        self._start = int(grid.reset(np.array([0]))[0])
        self._q = [[OPTIMISM] * 4 for _ in range(maze.walls.size)]
        self._tries = [[0, 0, 0, 0] for _ in range(maze.walls.size)]
        self._luck = _endless_luck(keys)

    def attempt(self) -> int:
        """Walk from the start to the goal once, learning on the way. Returns the steps taken."""
        tile, steps, terminated = self._start, 0, False
        while not terminated and steps < ATTEMPT_LIMIT:
            values, explore, pick = self._q[tile], next(self._luck), next(self._luck)
            best = max(values)
            moves = [move for move in range(4) if explore < EPSILON or values[move] == best]
            move = moves[int(pick * len(moves))]
            self._tries[tile][move] += 1
            tile, reward, terminated = self._outcomes[tile][move]
            target = reward if terminated else reward + GAMMA * max(self._q[tile])
            values[move] = (1 - ALPHA) * values[move] + ALPHA * target
            steps += 1
        return steps

    def is_settled(self) -> bool:
        """Whether its policy reaches the goal in the steps that the start's value promises.

        No value is ever too low, so that route is a shortest one.
        """
        tile, terminated = self._start, False
        for _ in range(min(self._promised(tile), len(self._q))):  # no route repeats a tile
            tile, _, terminated = self._outcomes[tile][self._policy(tile)]
        return terminated

    def snapshot(self) -> tuple[Specialist, Floats]:
        """Its arrows so far, and minus the steps that each tile promises: NaN if untried."""
        tried = np.any(self._tries, axis=1).reshape(self._shape)
        arrows = np.reshape([self._policy(tile) for tile in range(tried.size)], self._shape)
        values = np.reshape([-self._promised(tile) for tile in range(tried.size)], self._shape)
        return Specialist(np.where(tried, arrows, NO_ARROW)), np.where(tried, values, np.nan)

    def _promised(self, tile: int) -> int:
        """The steps to the goal, if this tile's value is right."""
        return round(math.log(max(self._q[tile]), GAMMA)) + 1

    def _policy(self, tile: int) -> int:
        """The best move. Of equals, the most tried, since the others may only be optimism."""
        return max(range(4), key=lambda move: (self._q[tile][move], self._tries[tile][move]))


def _endless_luck(keys: tuple[chance.Key, ...]) -> Iterator[float]:
    for block in count():
        yield from chance.uniform(*keys, "q-learning", block, np.arange(4096)).tolist()
