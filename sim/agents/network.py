"""A small neural network that sees the whole maze and imitates a solver.

Its inputs are which doors between rooms are shut, and the agent's tile and the goal's, each
one-hot. They feed 32 rectified units, which feed a logit for each move. Nobody has told it that
nearby walls matter most, so it needs far more mazes than the vote table does.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.agents.exact import matmul
from sim.agents.layers import BATCH, Adam, Batch, batches, initial_weights
from sim.arrays import Floats, Ints
from sim.errors import MazegapError
from sim.mazes.layouts import doors
from sim.mazes.maze import Mazes
from sim.work import Work
from sim.world.senses import Senses

HIDDEN = 32
UPDATES = 1500
STEP_SIZE = 0.005


class Weights(NamedTuple):
    doors: Floats  # (doors + 1, HIDDEN); the last row is the units' biases
    places: Floats  # (2 × tiles, HIDDEN) for the agent on each tile, then for the goal
    second: Floats  # (HIDDEN, moves)


class Inputs(NamedTuple):
    """Examples often share a maze, and a one-hot input is known by the place of its 1."""

    doors: Floats  # (mazes, doors + 1)
    maze: Ints  # (examples,) a row of `doors`
    places: Ints  # (examples, 2) rows of `Weights.places`


@dataclass(frozen=True)
class Network:
    weights: Weights
    size: int  # of the mazes it reads

    def preferences(self, senses: Senses) -> Floats:
        mazes = senses.mazes
        if not mazes.rows == mazes.cols == self.size:
            raise MazegapError(
                f"This network reads {self.size}×{self.size} mazes, not {mazes.rows}×{mazes.cols}."
            )
        shut, places = shut_doors(mazes), places_of(mazes, senses.episodes, senses.tiles)
        inputs = Inputs(shut[senses.episodes], np.arange(len(places)), places)
        return forward(self.weights, inputs)[1]


def shut_doors(mazes: Mazes) -> Floats:
    """(mazes, doors + 1), the last always 1. Every other tile is the same in all mazes."""
    shut = mazes.walls.reshape(len(mazes), -1)[:, doors(mazes.rows)[0]]
    return np.hstack([shut, np.ones((len(mazes), 1))])


def places_of(mazes: Mazes, maze: Ints, tile: Ints) -> Ints:
    return np.stack([tile, mazes.rows * mazes.cols + mazes.goals[maze]], axis=1)


def forward(weights: Weights, inputs: Inputs) -> tuple[Floats, Floats]:
    """The activity of the hidden units, and the logits."""
    hidden = matmul(inputs.doors, weights.doors).take(inputs.maze, axis=0)
    for place in inputs.places.T:
        hidden += weights.places.take(place, axis=0)  # a one-hot input picks one row of weights
    hidden = np.maximum(hidden, 0)
    return hidden, matmul(hidden, weights.second)


def gradient(weights: Weights, inputs: Inputs, batch: Batch) -> Weights:
    """Of the cross-entropy against the solver's moves, by backpropagation."""
    hidden, logits = forward(weights, inputs)
    error = batch.error(logits)
    hidden_error = matmul(error, weights.second.T) * (hidden > 0)
    return Weights(
        doors=matmul(inputs.doors.T, _sum_by(inputs.maze, hidden_error, len(inputs.doors))),
        places=_sum_by(inputs.places.ravel(), hidden_error.repeat(2, axis=0), len(weights.places)),
        second=matmul(hidden.T, error),
    )


def _sum_by(rows: Ints, errors: Floats, count: int) -> Floats:
    """(count, HIDDEN): each example's errors, added into its row."""
    cells = (rows * HIDDEN)[:, None] + np.arange(HIDDEN)
    return np.bincount(cells.ravel(), errors.ravel(), count * HIDDEN).reshape(count, HIDDEN)


def train(mazes: Mazes, seed: int) -> Work[Network]:
    shut, area = shut_doors(mazes), mazes.rows * mazes.cols
    first = initial_weights(shut.shape[1] + 2 * area, HIDDEN, seed, "first layer")
    second = initial_weights(HIDDEN, 4, seed, "second layer")
    whole = Weights(first[: shut.shape[1]], first[shut.shape[1] :], second)

    # Only the places that occur in training can learn, so only their rows take part.
    occurs = (
        np.bincount(places_of(mazes, *np.nonzero(mazes.distance > 0)).ravel(), None, 2 * area) > 0
    )
    row_of = np.cumsum(occurs) - 1
    weights = whole._replace(places=whole.places[occurs])

    def examples(mazes: Mazes, maze: Ints, tile: Ints) -> Ints:
        return np.column_stack([maze, row_of[places_of(mazes, maze, tile)]])

    optimizers = [Adam(layer) for layer in weights]
    for batch in batches(mazes, seed, UPDATES, examples):
        maze, places = batch.inputs[:, 0], batch.inputs[:, 1:]
        inputs = Inputs(shut, maze, places)
        if len(mazes) > BATCH:
            inputs = Inputs(shut.take(maze, axis=0), np.arange(BATCH), places)
        for optimizer, layer in zip(optimizers, gradient(weights, inputs, batch), strict=True):
            optimizer.step(layer, STEP_SIZE)
        yield batch.number / UPDATES
    whole.places[occurs] = weights.places
    return Network(whole, mazes.rows)
