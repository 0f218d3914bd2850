"""The actor-critic's senses, advantages and gradient, and that it learns."""

import numpy as np
import pytest

import mazegap
from sim.agents import actor_critic, exact
from sim.agents.actor_critic import BATCH, GAMMA, LAMBDA, Batch, Learner, Weights, forward
from sim.agents.sensors import Sensors, Wiring
from sim.mazes.maze import Mazes
from sim.world.grid import Grid
from tests.sim.agents.calculus import advice, assert_is_the_gradient


def test_the_gradient_is_that_of_the_loss():
    rng = np.random.default_rng(0)
    weights = Weights(rng.normal(0, 0.5, (6, 7)), rng.normal(0, 0.5, (7, 5)))
    inputs, (is_open, odds) = rng.normal(size=(5, 6)), advice(rng, 5)
    moves, (advantages, returns) = odds.argmax(axis=1), rng.normal(size=(2, 5))

    def loss():
        outputs = np.maximum(inputs @ weights.first, 0) @ weights.second
        total = 0
        for row, allowed, move, advantage, target in zip(
            outputs, is_open, moves, advantages, returns, strict=True
        ):
            policy = np.exp(row[:4]) / np.exp(row[:4][allowed]).sum()
            entropy = -(policy * np.log(policy))[allowed].sum()
            total += -advantage * np.log(policy[move]) + (row[4] - target) ** 2 / 2 - 0.3 * entropy
        return total

    batch = Batch(inputs, *forward(weights, inputs), is_open, moves, None, None)
    gradient = actor_critic.gradient(weights, batch, advantages, returns, 0.3)
    assert_is_the_gradient(gradient, loss, weights)


def test_advantages_by_hand_stop_at_the_goal_and_go_on_past_the_batch():
    # One attempt: a step, a step onto the goal, and the first step of the next episode.
    rewards, values = np.array([0.0, 1, 0]), np.array([0.5, 0.8, 0.2])
    found = actor_critic.estimate_advantages(rewards, rewards > 0, values, np.array([0.4]))
    first = GAMMA * 0.8 - 0.5 + GAMMA * LAMBDA * 0.2
    assert found == pytest.approx([first, 0.2, GAMMA * 0.4 - 0.2])


def test_log_has_seven_digits():
    x = np.geomspace(1e-13, 1e5, 9973)
    assert exact.log(x) == pytest.approx(np.log(x), abs=1e-7)


def test_its_senses_by_hand():
    mazes = Mazes.of([mazegap.read_maze("S#.\n..G")] * 2)
    sensors = Sensors(Wiring(view=3, position=True), mazes)
    [inputs] = sensors.read(np.array([6 + 3]), np.array([[1, 7, 0, 0]]))  # row 1, column 0
    assert (inputs[:9] + 0.5).tolist() == [1, 0, 1, 1, 0, 0, 1, 1, 1]
    assert inputs[9:17].tolist() == [0, 2 / 8, 0, 1, 0.5, 1.5, 0, 0]
    assert np.flatnonzero(inputs[17:]).tolist() == [1, 13]


def test_in_a_corridor_the_critic_learns_the_discounted_reward():
    mazes = Mazes.of([mazegap.read_maze("S...G")])
    grid, wiring = Grid(mazes), Wiring(footprints=False)
    learner = Learner(grid, wiring, 16, 0.01, 0.1, seed=3)
    while learner.steps < 150 * BATCH:
        learner.update(grid)
    states = np.arange(4)
    inputs = Sensors(wiring, mazes).read(states, None)
    policy, values = learner.agent.judge(inputs, grid.open_moves(states))
    assert policy[:, 1].min() > 0.95
    assert values == pytest.approx(GAMMA ** np.array([3, 2, 1, 0]), abs=0.04)


@pytest.mark.smoke
@pytest.mark.parametrize("n", [1, 4, 16, 64, 256, 1024])
def test_no_run_in_twenty_collapses(n):
    """A run has collapsed if it is far below what the Compass follower does in any maze."""
    runs = [mazegap.experiment("playground", seed=seed, n=n).rows[-1] for seed in range(100, 120)]
    print(n, *(np.mean([run[key] for run in runs]) for key in ("seen", "unseen", "compass")))
    print(sorted(run["seen"] for run in runs)[:3])
    assert min(run["seen"] for run in runs) >= 0.7
