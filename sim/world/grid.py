"""The maze as a Markov decision process. Every agent moves through this `reset` and `step`.

State        A maze, and the tile that the agent stands on.
Actions      Four moves: up, right, down, left.
Transition   The agent moves one tile, or stays where it is if that tile is a wall.
Reward       1 on reaching the goal and 0 otherwise, so the mean return is the share solved.
Termination  At the goal. Whoever runs an episode may also cut it short, which is truncation.
"""

from typing import NamedTuple

import numpy as np

from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import move_offsets
from sim.world.senses import OPEN_MOVES, walls_around


class Transition(NamedTuple):
    states: Ints
    rewards: Floats
    terminated: Bools


class Grid:
    """Runs any number of episodes side by side, and keeps nothing of them: the caller holds their
    states. A state is the number `maze × area + tile`, its place in a (mazes, tiles) table.

    >>> from sim.mazes.maze import Maze
    >>> grid = Grid(Mazes.of([Maze([[0, 0]], start=(0, 0), goal=(0, 1))]))
    >>> grid.step(grid.reset(np.array([0, 0])), moves=np.array([0, 1]))  # up, and right
    Transition(states=array([0, 1]), rewards=array([0., 1.]), terminated=array([False,  True]))
    """

    def __init__(self, mazes: Mazes) -> None:
        self.mazes, self.area = mazes, mazes.rows * mazes.cols
        self.around = walls_around(mazes).ravel()  # (states,) wall bits
        self.is_goal: Bools = (mazes.distance == 0).ravel()  # (states,)
        self._travel = OPEN_MOVES * move_offsets(mazes.cols)  # (wall bits, moves) added to a state

    def reset(self, mazes: Ints, tiles: Ints | None = None) -> Ints:
        """The first state of an episode in each of these mazes: at its start, or on `tiles`."""
        return mazes * self.area + (self.mazes.starts[mazes] if tiles is None else tiles)

    def step(self, states: Ints, moves: Ints) -> Transition:
        states = states + self._travel[self.around.take(states), moves]
        terminated = self.is_goal.take(states)
        return Transition(states, terminated.astype(float), terminated)

    def open_moves(self, states: Ints) -> Bools:
        """(episodes, moves): which moves are not into a wall."""
        return OPEN_MOVES.take(self.around.take(states), axis=0)

    def neighbours(self, states: Ints) -> Ints:
        """(episodes, moves): the state that each move would lead to."""
        return states[:, None] + self._travel.take(self.around.take(states), axis=0)

    def outcomes(self, maze: int) -> list[list[tuple[int, float, bool]]]:
        """Every `step` in one maze, as `outcomes[tile][move] = (tile, reward, terminated)`.

        For a learner that makes one move at a time, plain lists are far quicker than arrays.
        """
        states = self.reset(np.array([maze]), np.arange(self.area))
        reached, rewards, terminated = self.step(states[:, None], np.arange(4))
        by_tile = zip(
            (reached % self.area).tolist(), rewards.tolist(), terminated.tolist(), strict=True
        )
        return [list(zip(*by_move, strict=True)) for by_move in by_tile]
