"""A small neural network that sees the whole maze and imitates a solver.

Its inputs are which doors between rooms are shut, and the agent's tile and the goal's, each
one-hot. They feed 32 rectified units, which feed a logit for each move. Nobody has told it that
nearby walls matter most, so it needs far more mazes than the vote table does.

    loss = −Σ p(a) log π(a | inputs),  where p is shared evenly among the optimal moves
    weights ← weights − α ∇ loss,  with α set for each weight by Adam (layers.py)
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.agents.exact import matmul
from sim.agents.layers import Adam, Batch, batches, cooling, initial_weights
from sim.arrays import Floats, Ints
from sim.errors import MazegapError
from sim.mazes.layouts import doors
from sim.mazes.maze import Mazes
from sim.work import Work
from sim.world.senses import Senses

HIDDEN = 32
UPDATES = 500
BATCH, PER_MAZE = 128, 4  # tiles of one maze share the costly part, the product with its doors
STEP_SIZE = 0.02


class Weights(NamedTuple):
    doors: Floats  # (doors + 1, HIDDEN); the last row is the units' biases
    goal: Floats  # (tiles, HIDDEN)
    tile: Floats  # (tiles, HIDDEN)
    second: Floats  # (HIDDEN, moves)


class Inputs(NamedTuple):
    """A one-hot input is given as the place of its 1."""

    doors: Floats  # (mazes, doors + 1)
    goals: Ints  # (mazes,)
    tiles: Ints  # (mazes, examples in each)


@dataclass(frozen=True)
class Network:
    weights: Weights
    size: int  # of the mazes it reads

    def preferences(self, senses: Senses) -> Floats:
        mazes, maze = senses.mazes, senses.episodes
        if not mazes.rows == mazes.cols == self.size:
            raise MazegapError(
                f"This network reads {self.size}×{self.size} mazes, not {mazes.rows}×{mazes.cols}."
            )
        inputs = Inputs(shut_doors(mazes)[maze], mazes.goals[maze], senses.tiles[:, None])
        return forward(self.weights, inputs)[1]


def shut_doors(mazes: Mazes) -> Floats:
    """(mazes, doors + 1), the last always 1. Every other tile is the same in all mazes."""
    shut = mazes.walls.reshape(len(mazes), -1).take(doors(mazes.rows)[0], axis=1)
    return np.hstack([shut, np.ones((len(mazes), 1))])


def forward(weights: Weights, inputs: Inputs) -> tuple[Floats, Floats]:
    """The (examples, HIDDEN) activity, and the (examples, moves) logits."""
    # Multiplying by a one-hot input picks one row of the weights.
    by_maze = matmul(inputs.doors, weights.doors) + weights.goal.take(inputs.goals, axis=0)
    summed = by_maze[:, None] + weights.tile.take(inputs.tiles, axis=0)
    hidden = np.maximum(summed, 0).reshape(-1, HIDDEN)
    return hidden, matmul(hidden, weights.second)


def gradient(weights: Weights, inputs: Inputs, batch: Batch) -> Weights:
    """Of the cross-entropy against the solver's moves, by backpropagation."""
    hidden, logits = forward(weights, inputs)
    error = batch.error(logits)
    hidden_error = matmul(error, weights.second.T) * (hidden > 0)
    maze_error = hidden_error.reshape(len(inputs.goals), -1, HIDDEN).sum(axis=1)
    return Weights(
        doors=matmul(inputs.doors.T, maze_error),
        goal=_into_rows(inputs.goals, maze_error, len(weights.goal)),
        tile=_into_rows(inputs.tiles, hidden_error, len(weights.tile)),
        second=matmul(hidden.T, error),
    )


def _into_rows(rows: Ints, errors: Floats, count: int) -> Floats:
    """(count, HIDDEN): each error added to the row that its one-hot input picked."""
    cells = rows.reshape(-1, 1) * HIDDEN + np.arange(HIDDEN)
    return np.bincount(cells.ravel(), errors.ravel(), count * HIDDEN).reshape(count, HIDDEN)


def train(mazes: Mazes, seed: int) -> Work[Network]:
    shut, area = shut_doors(mazes), mazes.rows * mazes.cols
    first = initial_weights(shut.shape[1] + 2 * area, HIDDEN, seed, "first layer")
    second = initial_weights(HIDDEN, 4, seed, "second layer")
    weights = Weights._make([*np.split(first, [-2 * area, -area]), second])
    optimizers = [Adam(layer) for layer in weights]
    for batch in batches(mazes, seed, UPDATES, _numbers, BATCH, PER_MAZE):
        maze, tiles = batch.inputs[::PER_MAZE, 0], batch.inputs[:, 1].reshape(-1, PER_MAZE)
        inputs = Inputs(shut.take(maze, axis=0), mazes.goals[maze], tiles)
        done = batch.number / UPDATES
        for optimizer, layer in zip(optimizers, gradient(weights, inputs, batch), strict=True):
            optimizer.step(layer, STEP_SIZE * cooling(done))
        yield done
    return Network(weights, mazes.rows)


def _numbers(_: Mazes, maze: Ints, tile: Ints) -> Ints:
    return np.stack([maze, tile], axis=1)
