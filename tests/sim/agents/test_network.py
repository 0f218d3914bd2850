import numpy as np
import pytest

from sim.agents import network
from sim.agents.layers import Batch
from sim.agents.network import HIDDEN, Inputs, Weights
from sim.errors import MazegapError
from sim.mazes.generate import cached
from sim.mazes.maze import Maze, Mazes
from sim.work import complete
from sim.world.rollout import rollout
from tests.sim.agents.calculus import advice, assert_is_the_gradient, cross_entropy

DOORS, TILES, MAZES, EACH = 4, 3, 4, 3  # more mazes than tiles, so some share an input


@pytest.mark.parametrize("seed", range(3))
def test_every_gradient_matches_a_finite_difference(seed):
    rng = np.random.default_rng(seed)
    shapes = (DOORS, HIDDEN), (TILES, HIDDEN), (TILES, HIDDEN), (HIDDEN, 4)
    weights = Weights(*(rng.integers(-2048, 2048, shape) / 4096 for shape in shapes))
    doors, goals = rng.random((MAZES, DOORS)).round(), rng.integers(TILES, size=MAZES)
    inputs = Inputs(doors, goals, rng.integers(TILES, size=(MAZES, EACH)))
    batch = Batch(0, None, *advice(rng, MAZES * EACH), None)

    # The same network written the slow way, with every input spelled out.
    by_maze = np.hstack([doors, np.eye(TILES)[goals]]).repeat(EACH, axis=0)
    spelled = np.hstack([by_maze, np.eye(TILES)[inputs.tiles.ravel()]])

    def loss():
        hidden = np.maximum(spelled @ np.vstack(weights[:3]), 0)
        return cross_entropy(hidden @ weights.second, batch)

    assert_is_the_gradient(network.gradient(weights, inputs, batch), loss, weights)


def test_it_refuses_a_maze_of_another_size():
    agent = complete(network.train(cached(2, "train", 1), 2))
    small = Mazes.of([Maze(np.zeros((3, 3), bool), (0, 0), (2, 2))])
    with pytest.raises(MazegapError, match="reads 13×13 mazes, not 3×3"):
        rollout(agent, small, 2)
