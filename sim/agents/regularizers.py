"""Four changes to how the wide view trains, each meant to keep it from memorizing.

Each is a gradient, to stand in for `wide.imitation_gradient`. None changes how the network acts.
Weight decay, dropout and masking all helped in CoinRun (Cobbe et al. 2019). The shared value is our
own idea: the remedy in the literature is to separate policy and value, which imitation can't test.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from sim import chance
from sim.agents import Learner
from sim.agents.exact import matmul, powers
from sim.agents.layers import Batch
from sim.agents.wide import (
    HIDDEN,
    TILES,
    Weights,
    WideView,
    backward,
    forward,
    imitation_gradient,
    train,
)
from sim.arrays import Bools
from sim.mazes.maze import Mazes
from sim.work import Work

UPDATES = 400  # fewer than in the gap chart, since the remedies lab trains 132 networks
DECAY = 0.01
DROPOUT = 0.5
MASKED = 0.3
DISCOUNT = 0.95

_VALUES = powers(DISCOUNT, 13 * 13)  # of a tile, by its distance from the goal


def weight_decay(weights: Weights, batch: Batch, seed: int) -> Weights:
    """Each example's loss gains DECAY / 2 times the sum of the squared weights."""
    pull, gradient = DECAY * len(batch.inputs), imitation_gradient(weights, batch)
    return Weights(gradient.first + pull * weights.first, gradient.second + pull * weights.second)


def dropout(weights: Weights, batch: Batch, seed: int) -> Weights:
    """For each example, some hidden units are switched off, and the rest scaled up to make up."""
    scale = kept(batch, HIDDEN, DROPOUT, seed) / (1 - DROPOUT)
    hidden = np.maximum(matmul(batch.inputs, weights.first), 0) * scale
    gradient = backward(weights, batch.inputs, hidden, batch.error(matmul(hidden, weights.second)))
    return Weights(gradient.first / (1 - DROPOUT), gradient.second)


def masking(weights: Weights, batch: Batch, seed: int) -> Weights:
    """For each example, some tiles of the view read 0: neither wall nor floor."""
    inputs = batch.inputs.copy()
    is_bias = np.arange(TILES) == TILES // 2  # the tile it stands on
    inputs[:, :TILES] *= kept(batch, TILES, MASKED, seed) | is_bias
    return imitation_gradient(weights, batch._replace(inputs=inputs))


def shared_value(weights: Weights, batch: Batch, seed: int) -> Weights:
    """A fifth output, from the same hidden units, learns the tile's value by squared error."""
    hidden, outputs = forward(weights, batch.inputs)
    value_error = outputs[:, 4] - _VALUES[batch.distance]
    error = np.column_stack([batch.error(outputs[:, :4]), value_error])
    return backward(weights, batch.inputs, hidden, error)


def kept(batch: Batch, count: int, dropped: float, seed: int) -> Bools:
    """(examples, count): each is False with chance `dropped`, drawn afresh for every batch."""
    luck = chance.uniform(seed, "kept", batch.number, np.arange(len(batch.inputs) * count))
    return luck.reshape(-1, count) >= dropped


def _learner(regularizer: Callable[..., Weights] | None = None, outputs: int = 4) -> Learner:
    def learn(mazes: Mazes, seed: int) -> Work[WideView]:
        gradient = partial(regularizer, seed=seed) if regularizer else imitation_gradient
        return train(mazes, seed, gradient, outputs, UPDATES)

    return learn


LEARNERS = {
    "wide": _learner(),  # the baseline
    "weight-decay": _learner(weight_decay),
    "dropout": _learner(dropout),
    "masking": _learner(masking),
    "shared-value": _learner(shared_value, outputs=5),
}
