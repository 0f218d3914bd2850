"""Exact arithmetic, Adam, and the batches that the networks learn from."""

from fractions import Fraction

import numpy as np
import pytest

from sim.agents import exact
from sim.agents.layers import Adam, batches
from sim.mazes.generate import cached


def test_a_product_is_exactly_that_of_the_rounded_operands():
    rng = np.random.default_rng(0)
    a, b = rng.normal(0, 30, (3, 200)), rng.normal(0, 30, (200, 2))
    on_grid = np.frompyfunc(lambda x: Fraction(round(x * 4096), 4096), 1, 1)
    assert exact.matmul(a, b).tolist() == (on_grid(a) @ on_grid(b)).tolist()


def test_exp_has_seven_digits():
    x = np.linspace(-19.99, 0, 9973)
    assert exact.exp(x) == pytest.approx(np.exp(x), rel=1e-7)
    assert exact.exp(np.array([-np.inf, -21, 0])).tolist() == [0, 0, 1]


def test_softmax_by_hand():
    logits = np.array([[1000, 1000 + np.log(3), 5000, 0]])
    policy = exact.softmax(logits, np.array([[True, True, False, True]]))
    assert policy[0] == pytest.approx([0.25, 0.75, 0, 0])


def test_adam_against_the_papers_form():
    adam, expected, mean, square = Adam(np.zeros(5)), 0, 0, 0
    for t, gradient in enumerate(np.random.default_rng(0).normal(size=(30, 5)), start=1):
        adam.step(gradient, 0.1)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        expected -= 0.1 * mean / (1 - 0.9**t) / np.sqrt(square / (1 - 0.999**t))
    assert adam.weights == pytest.approx(expected, abs=1e-6)


def test_batches_reach_every_free_tile_and_carry_the_solvers_advice():
    mazes = cached(2, "train", 3)
    drawn = list(batches(mazes, 2, 60, lambda _, *where: np.stack(where, axis=1), per_maze=4))
    assert [batch.number for batch in drawn] == list(range(60))
    met = {tuple(example) for batch in drawn for example in batch.inputs}
    assert met == set(map(tuple, np.argwhere(mazes.distance > 0)))
    last = drawn[-1]
    maze, tile = last.inputs.T
    assert (maze == maze[::4].repeat(4)).all()
    beside = mazes.distance[maze[:, None], tile[:, None] + np.array([-13, 1, 13, -1])]
    assert (last.open == (beside >= 0)).all()
    assert ((last.targets > 0) == (beside == last.distance[:, None] - 1)).all()
    assert last.targets.sum(axis=1) == pytest.approx(1)
