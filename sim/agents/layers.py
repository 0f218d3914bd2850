"""What the neural networks share: initial weights, batches of a solver's advice, and Adam."""

from collections.abc import Callable, Iterator
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim import chance
from sim.agents.exact import softmax
from sim.arrays import Bools, Floats, Ints
from sim.mazes.generate import pick
from sim.mazes.maze import Mazes
from sim.world.rules import over_moves
from sim.world.senses import OPEN_MOVES, walls_around

BATCH = 64
BETA_1, BETA_2 = 0.9, 0.999  # how slowly Adam forgets gradients, and their squares
EPSILON = 1e-8

_AT_ONCE = 50  # batches that are prepared together


def initial_weights(inputs: int, outputs: int, *keys: chance.Key) -> Floats:
    """(inputs, outputs): uniform, and smaller in a layer that has more inputs (He et al. 2015)."""
    luck = chance.uniform(*keys, np.arange(inputs)[:, None], np.arange(outputs))
    return (2 * luck - 1) * sqrt(6 / inputs)


class Batch(NamedTuple):
    number: int  # from 0
    inputs: NDArray[Any]  # (examples, ...)
    open: Bools  # (examples, moves)
    targets: Floats  # (examples, moves) the solver's policy: any optimal move, with equal chance
    distance: Ints  # (examples,) moves to the goal

    def error(self, logits: Floats) -> Floats:
        """The gradient, by the logits, of the summed cross-entropy against the targets.

        The softmax is over the open moves, since those are all that an agent chooses among.
        """
        return softmax(logits, self.open) - self.targets


def batches(
    mazes: Mazes,
    seed: int,
    count: int,
    inputs: Callable[[Mazes, Ints, Ints], NDArray[Any]],
    size: int = BATCH,
    per_maze: int = 1,
) -> Iterator[Batch]:
    """Batches of `size` random free tiles, `per_maze` in a row from each random maze.

    `inputs(mazes, maze, tile)` is what the network is shown.
    """
    drawn = chance.below(len(mazes), seed, "batch", np.arange(count * size // per_maze))
    drawn = drawn.repeat(per_maze)
    tiles = pick(mazes.distance > 0, chance.uniform(seed, "tile", np.arange(len(drawn))), drawn)
    around, optimal = walls_around(mazes), mazes.optimal
    for first in range(0, count, _AT_ONCE):
        maze, tile = (each[first * size : (first + _AT_ONCE) * size] for each in (drawn, tiles))
        advice = optimal[maze, tile]
        columns = (
            inputs(mazes, maze, tile),
            OPEN_MOVES[around[maze, tile]],
            advice / over_moves(np.add, advice),
            mazes.distance[maze, tile],
        )
        split = (column.reshape(-1, size, *column.shape[1:]) for column in columns)
        yield from map(Batch, range(first, count), *split)


def cooling(done: float) -> float:
    """The share of the step size to use: all at first, falling to none over the second half."""
    return min(1, 2 * (1 - done))


class Adam:
    """Gradient descent with a step for each weight that suits its gradients (Kingma and Ba 2015).

    It changes `weights` in place.
    """

    def __init__(self, weights: Floats, beta_2: float = BETA_2) -> None:
        self.weights, self._beta_2 = weights, beta_2
        # Sums in which the past fades, and what each would be had every gradient been 1.
        self._gradients, self._squares = np.zeros((2, *weights.shape), weights.dtype)
        self._gradients_count = self._squares_count = 0.0

    def step(self, gradient: Floats, step_size: float) -> None:
        self._gradients *= BETA_1
        self._gradients += gradient
        self._squares *= self._beta_2
        self._squares += gradient * gradient
        self._gradients_count = BETA_1 * self._gradients_count + 1
        self._squares_count = self._beta_2 * self._squares_count + 1
        # The mean gradient, over the root of the mean square.
        scale = step_size * sqrt(self._squares_count) / self._gradients_count
        self.weights -= scale * self._gradients / (np.sqrt(self._squares) + EPSILON)
