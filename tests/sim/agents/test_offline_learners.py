import numpy as np
import pytest

from sim.agents.offline import bc, bcq, cql, iql, q, rcbc
from sim.agents.offline.log import DISCOUNT, Log, record
from sim.mazes.generate import cached
from sim.mazes.solver import move_offsets

GOAL, DEAD_END, NOWHERE = 2, 3, 4
UP, RIGHT, DOWN, LEFT = range(4)


def log_of(*episodes):
    """From episodes that are lists of (state, move, next state)."""
    rows = [
        (number, *step, (episode[-1][2] == GOAL) * DISCOUNT ** (len(episode) - 1 - index))
        for number, episode in enumerate(episodes)
        for index, step in enumerate(episode)
    ]
    numbers, states, moves, next_states, returns = map(np.array, zip(*rows, strict=True))
    return Log(numbers, states, moves, next_states, next_states == GOAL, returns, 5, True)


# In state 0 the player goes left to a dead end four times, and once right, on to the goal.
HABIT = log_of(*[[(0, LEFT, DEAD_END)]] * 4, [(0, RIGHT, 1), (1, DOWN, GOAL)])


def table(learner, log, setting):
    return learner.fit(log, setting).votes


def test_cloning_counts_moves():
    assert bc.fit(HABIT).votes[:2].tolist() == [[0, 1, 0, 4], [0, 0, 1, 0]]


@pytest.mark.parametrize(
    ("learner", "setting", "move"),
    [
        (q, 0.95, RIGHT),
        (bcq, 0.2, RIGHT),
        (bcq, 0.3, LEFT),
        (cql, 0.01, RIGHT),
        (cql, 10, LEFT),
        (iql, 0.8, RIGHT),
        (rcbc, 0, LEFT),
        (rcbc, 0.5, RIGHT),
        (rcbc, 0.99, RIGHT),  # more than the log ever got from there
    ],
)
def test_the_setting_decides_between_habit_and_reward(learner, setting, move):
    preferences = table(learner, HABIT, setting)
    assert preferences[0].argmax() == move
    assert not preferences[[GOAL, DEAD_END, NOWHERE]].any()


def test_q_learning_joins_episodes_and_averages_outcomes():
    log = log_of([(0, RIGHT, 1)], [(0, RIGHT, 1)], [(0, RIGHT, DEAD_END)], [(1, DOWN, GOAL)])
    assert table(q, log, 0.9)[:2].ravel() == pytest.approx([0, 0.9 * 2 / 3, 0, 0, 0, 0, 1, 0])


def test_iql_weighs_moves_by_their_lead_over_the_expectile():
    value = 0.8 * 0.2 * DISCOUNT / (0.8 * 0.2 + 0.2 * 0.8)
    weights = [0, 0.2 * np.exp(10 * (DISCOUNT - value)), 0, 0.8 * np.exp(-10 * value)]
    found = table(iql, HABIT, 0.8)[0]
    assert found / found.sum() == pytest.approx(np.divide(weights, sum(weights)), rel=1e-4)


def test_cql_finds_the_least_of_its_loss():
    log = log_of([(0, UP, GOAL)], *[[(0, move, DEAD_END)] for move in (RIGHT, DOWN, LEFT, LEFT)])
    habit, rewards = np.array([0.2, 0.2, 0.2, 0.4]), np.array([1, 0, 0, 0])

    def loss(values):
        soft_maximum = cql.TEMPERATURE * np.log(np.exp(values / cql.TEMPERATURE).sum())
        return habit @ (values - rewards) ** 2 / 2 + 0.1 * (soft_maximum - habit @ values)

    found = table(cql, log, 0.1)[0].astype(float)
    assert found[UP] < 0.9
    assert all(loss(found + nudge) > loss(found) for nudge in np.kron([[1e-3], [-1e-3]], np.eye(4)))


@pytest.mark.parametrize(
    ("data", "low", "high"), [("expert", 1, 1), ("mixed", 0.65, 0.85), ("random", 0.4, 0.6)]
)
def test_a_log_is_real_play_of_the_stated_quality(data, low, high):
    mazes = cached(2, "train", 8)
    log = record(mazes, data, 3000, 2, by_position=True)
    maze, begins = log.episodes % 8, np.diff(log.episodes, prepend=-1) > 0
    assert len(log.moves) == 3000
    assert np.array_equal(log.next_states, log.states + move_offsets(13)[log.moves])
    assert not mazes.walls.reshape(8, -1)[maze, log.next_states].any()
    assert np.array_equal(
        log.states, np.where(begins, mazes.starts[maze], np.roll(log.next_states, 1))
    )
    assert np.array_equal(log.arrived, log.next_states == mazes.goals[maze])
    assert low <= mazes.optimal[maze, log.states, log.moves].mean() <= high
    following = np.where(np.roll(begins, -1), 0, np.roll(log.returns, -1))
    assert log.returns == pytest.approx(log.arrived + DISCOUNT * following)


def test_a_short_log_begins_a_long_one():
    mazes = cached(2, "train", 8)
    short, long = (record(mazes, "mixed", length, 2) for length in (1000, 30_000))
    for name in ("episodes", "states", "moves", "next_states", "arrived"):
        assert np.array_equal(getattr(short, name), getattr(long, name)[:1000])
    whole = short.episodes < short.episodes[-1]
    assert np.array_equal(short.returns[whole], long.returns[:1000][whole])
