"""A small neural network that sees the whole maze and imitates a solver.

Its inputs are three pictures of the maze inside its border: the walls, where it stands, and the
goal (3 × 11 × 11 numbers). They feed 32 rectified units, which feed a score for each move. Nobody
has told it that nearby walls matter most, so it needs far more mazes than the vote table does.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim import chance
from sim.agents import Training
from sim.arrays import Bools, Floats, Ints
from sim.errors import MazegapError
from sim.mazes.maze import Mazes
from sim.world.senses import OPEN_MOVES, Senses, walls_around

HIDDEN = 32
UPDATES = 1500
BATCH = 64
STEP_SIZE = 0.005

_UPDATES_PER_YIELD = 50


class Inputs(NamedTuple):
    """Two of the pictures hold a single 1, so only its place is kept."""

    walls: Floats  # (examples, inner tiles)
    places: Ints  # (2, examples) the inputs that are 1: the agent's tile, then the goal's


class Layers(NamedTuple):
    first: Floats  # (3 × inner tiles, hidden)
    first_bias: Floats  # (hidden,)
    second: Floats  # (hidden, moves)
    second_bias: Floats  # (moves,)

    @classmethod
    def within(cls, numbers: Floats) -> "Layers":
        """Views of one flat array, so that the optimizer can update all layers in one go."""
        first, first_bias, second, second_bias = np.split(
            numbers, [-5 * HIDDEN - 4, -4 * HIDDEN - 4, -4]
        )
        return cls(first.reshape(-1, HIDDEN), first_bias, second.reshape(HIDDEN, 4), second_bias)


@dataclass(frozen=True)
class Network:
    layers: Layers
    shape: tuple[int, int]  # of the mazes it reads

    def preferences(self, senses: Senses) -> Floats:
        mazes = senses.mazes
        if (mazes.rows, mazes.cols) != self.shape:
            raise MazegapError(
                f"This network reads {self.shape[0]}×{self.shape[1]} mazes, "
                f"not {mazes.rows}×{mazes.cols}."
            )
        places = _places(mazes, senses.tiles, mazes.goals[senses.episodes])
        return forward(self.layers, Inputs(_inner(mazes)[senses.episodes], places))[1]


def forward(layers: Layers, inputs: Inputs) -> tuple[Floats, Floats]:
    """The (examples, hidden) activity and the (examples, moves) scores."""
    hidden = inputs.walls @ layers.first[: inputs.walls.shape[1]]
    # Multiplying by a picture with a single 1 picks one row of the weights.
    at_tile, at_goal = layers.first.take(inputs.places, axis=0)
    hidden = np.maximum(hidden + at_tile + at_goal + layers.first_bias, 0)
    return hidden, hidden @ layers.second + layers.second_bias


def backward(
    layers: Layers, inputs: Inputs, is_open: Bools, targets: Floats, gradient: Layers
) -> None:
    """Fill in the gradient of the mean cross-entropy against (examples, moves) probabilities.

    The softmax is over the open moves, since those are all that the agent ever chooses among.
    """
    hidden, scores = forward(layers, inputs)
    # (moves, examples), because numpy sums across rows faster than along them.
    scores = np.where(is_open, scores, -np.inf).T.copy()
    odds = np.exp(scores - scores.max(axis=0))
    score_error = (odds / odds.sum(axis=0) - targets.T) / len(targets)
    gradient.second[:] = (score_error @ hidden).T
    gradient.second_bias[:] = score_error.sum(axis=1)

    hidden_error = (score_error.T @ layers.second.T) * (hidden > 0)
    gradient.first_bias[:] = hidden_error.sum(axis=0)
    inner = inputs.walls.shape[1]
    gradient.first[:inner] = inputs.walls.T @ hidden_error
    gradient.first[inner:] = 0
    for places in inputs.places:
        weights = (places * HIDDEN)[:, None] + np.arange(HIDDEN)
        np.add.at(gradient.first.reshape(-1), weights.ravel(), hidden_error.ravel())


def train(mazes: Mazes, seed: int) -> Training:
    """Adam (Kingma and Ba 2015) on random free tiles, each labelled with its optimal moves."""
    walls = _inner(mazes)
    maze, tile = np.nonzero(mazes.distance > 0)
    places = _places(mazes, tile, mazes.goals[maze])
    is_open = OPEN_MOVES[walls_around(mazes)[maze, tile]]
    optimal = mazes.optimal[maze, tile].astype(np.float32)
    targets = optimal / optimal.sum(axis=1, keepdims=True)

    weights = initial_weights(walls.shape[1], seed)
    gradient, mean, mean_square = np.zeros((3, len(weights)), np.float32)
    layers, gradient_layers = Layers.within(weights), Layers.within(gradient)
    for first in range(0, UPDATES, _UPDATES_PER_YIELD):
        yield first / UPDATES
        updates = np.arange(first, min(first + _UPDATES_PER_YIELD, UPDATES)) + 1
        batches = chance.below(len(maze), seed, "batch", updates[:, None], np.arange(BATCH))
        for update, batch in zip(updates.tolist(), batches, strict=True):
            inputs = Inputs(walls.take(maze[batch], axis=0), places.take(batch, axis=1))
            labels = is_open.take(batch, axis=0), targets.take(batch, axis=0)
            backward(layers, inputs, *labels, gradient_layers)
            mean += 0.1 * (gradient - mean)
            mean_square += 0.001 * (gradient * gradient - mean_square)
            step_size = STEP_SIZE * (1 - 0.999**update) ** 0.5 / (1 - 0.9**update)
            weights -= step_size * mean / (np.sqrt(mean_square) + 1e-8)
        # Averages that fade to almost nothing become subnormal floats, which are very slow.
        mean[abs(mean) < 1e-20] = 0
    return Network(layers, (mazes.rows, mazes.cols))


def initial_weights(inner_tiles: int, seed: int) -> Floats:
    """All weights in one flat array: uniform, and smaller in a layer that has more inputs."""
    count = (3 * inner_tiles + 1) * HIDDEN + (HIDDEN + 1) * 4
    weights = (2 * chance.uniform(seed, "weights", np.arange(count)) - 1).astype(np.float32)
    layers = Layers.within(weights)
    for layer in (layers.first, layers.second):
        layer *= (6 / len(layer)) ** 0.5
    layers.first_bias[:] = layers.second_bias[:] = 0
    return weights


def _inner(mazes: Mazes) -> Floats:
    return mazes.walls[:, 1:-1, 1:-1].reshape(len(mazes), -1).astype(np.float32)


def _places(mazes: Mazes, tiles: Ints, goals: Ints) -> Ints:
    rows, cols = np.divmod(np.stack([tiles, goals]), mazes.cols)
    inner_tiles = (mazes.rows - 2) * (mazes.cols - 2)
    places: Ints = (rows - 1) * (mazes.cols - 2) + cols - 1 + inner_tiles * np.array([[1], [2]])
    return places
