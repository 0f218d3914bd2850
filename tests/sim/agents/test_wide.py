import numpy as np

import mazegap
from sim.agents import wide
from sim.agents.layers import Batch
from sim.mazes.generate import cached
from sim.mazes.maze import Maze, Mazes
from sim.work import complete
from sim.world.rollout import rollout
from tests.sim.agents.calculus import advice, assert_is_the_gradient, cross_entropy


def test_a_view_by_hand():
    mazes = Mazes.of([mazegap.read_maze("S.#....\n......G")])
    [view] = wide.view(mazes, np.array([0]), np.array([0]))
    rows = ["".join({0.5: "#", -0.5: "."}[x] for x in row) for row in view[:49].reshape(7, 7)]
    assert rows == [*["#######"] * 3, "###..#.", "###....", *["#######"] * 2]
    assert view[49:58].tolist() == [0, 0, 0, 0, 0, 1, 0, 0, 0]  # one row down
    assert view[58:67].tolist() == [0, 0, 0, 0, 0, 0, 0, 0, 1]  # four or more columns right
    assert view[67:].tolist() == [0.2, 1.2]


def test_the_gradient_matches_a_finite_difference():
    rng = np.random.default_rng(0)
    weights = wide.Weights(*(rng.integers(-2048, 2048, size) / 4096 for size in [(7, 9), (9, 4)]))
    batch = Batch(0, rng.random((12, 7)).round() - 0.5, *advice(rng, 12), None)

    def loss():
        return cross_entropy(np.maximum(batch.inputs @ weights.first, 0) @ weights.second, batch)

    assert_is_the_gradient(wide.imitation_gradient(weights, batch), loss, weights)


def test_it_plays_alike_in_a_maze_with_a_thicker_border():
    agent = complete(wide.train(cached(2, "train", 64), 2, updates=50))
    maze = cached(2, "test", 1)[0]
    thicker = Maze(np.pad(maze.walls, (0, 5), constant_values=True), maze.start, maze.goal)
    usual, larger = (rollout(agent, Mazes.of([each]), 2) for each in (maze, thicker))
    assert usual.preferences.any()
    assert (usual.preferences == larger.preferences).all()
