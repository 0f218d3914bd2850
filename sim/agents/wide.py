"""Wide view: a small neural network that imitates a solver from the 7×7 tiles around it.

It sees far enough to notice a dead end before walking in, which no compass can. That also gives it
more to memorize, so it needs many mazes before it pulls ahead.

    loss = −Σ p(a) log π(a | inputs),  where p is shared evenly among the optimal moves
    weights ← weights − α ∇ loss,  with α set for each weight by Adam (layers.py)
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.agents.exact import matmul
from sim.agents.layers import Adam, Batch, batches, cooling, initial_weights
from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import fenced
from sim.work import Work
from sim.world.senses import Senses

REACH = 3  # tiles that it sees in each direction
FARTHEST = 4  # the goal's offset along an axis is one-hot up to this far
TILES = (2 * REACH + 1) ** 2
INPUTS = TILES + 2 * (2 * FARTHEST + 1) + 2
HIDDEN = 64
UPDATES = 1500
STEP_SIZE = 0.005


class Weights(NamedTuple):
    """The middle tile of a view is always floor, so its weights serve as the units' biases."""

    first: Floats  # (INPUTS, HIDDEN)
    second: Floats  # (HIDDEN, outputs); the first four outputs are the moves' logits


@dataclass(frozen=True)
class WideView:
    weights: Weights

    def preferences(self, senses: Senses) -> Floats:
        _, outputs = forward(self.weights, view(senses.mazes, senses.episodes, senses.tiles))
        return outputs[:, :4]


def view(mazes: Mazes, maze: Ints, tile: Ints) -> Floats:
    """(examples, INPUTS): TILES walls as ±0.5, then the goal's offset, one-hot and as numbers."""
    here = np.stack(np.divmod(tile, mazes.cols), axis=1)
    offset = np.stack(np.divmod(mazes.goals[maze], mazes.cols), axis=1) - here
    one_hot = offset.clip(-FARTHEST, FARTHEST)[..., None] == np.arange(-FARTHEST, FARTHEST + 1)
    side = 2 * REACH + 1
    walls = fenced(mazes.walls, outside=True, width=REACH)
    windows = np.lib.stride_tricks.sliding_window_view(walls, (side, side), axis=(1, 2))
    seen = windows[maze, here[:, 0], here[:, 1]].reshape(len(tile), TILES)
    return np.hstack([seen - 0.5, one_hot.reshape(len(tile), -1), offset / 5])


def forward(weights: Weights, inputs: Floats) -> tuple[Floats, Floats]:
    """The activity of the rectified hidden units, and the outputs."""
    hidden = np.maximum(matmul(inputs, weights.first), 0)
    return hidden, matmul(hidden, weights.second)


def backward(weights: Weights, inputs: Floats, hidden: Floats, error: Floats) -> Weights:
    """The gradient of a loss by the weights, from `error`, its gradient by the outputs."""
    hidden_error = matmul(error, weights.second.T) * (hidden > 0)
    return Weights(matmul(inputs.T, hidden_error), matmul(hidden.T, error))


def imitation_gradient(weights: Weights, batch: Batch) -> Weights:
    hidden, logits = forward(weights, batch.inputs)
    return backward(weights, batch.inputs, hidden, batch.error(logits))


def train(
    mazes: Mazes,
    seed: int,
    gradient: Callable[[Weights, Batch], Weights] = imitation_gradient,
    outputs: int = 4,
    updates: int = UPDATES,
) -> Work[WideView]:
    """Imitation, unless a regularizer brings a `gradient` and `outputs` of its own."""
    weights = Weights(
        initial_weights(INPUTS, HIDDEN, seed, "first layer"),
        initial_weights(HIDDEN, outputs, seed, "second layer"),
    )
    optimizers = [Adam(layer) for layer in weights]
    for batch in batches(mazes, seed, updates, view):
        done = batch.number / updates
        for optimizer, layer_gradient in zip(optimizers, gradient(weights, batch), strict=True):
            optimizer.step(layer_gradient, STEP_SIZE * cooling(done))
        yield done
    return WideView(weights)
