import numpy as np
import pytest

from episodes.labs.offline import Offline
from sim.agents.offline import sequence
from sim.agents.offline.log import Log, record
from sim.mazes.generate import cached
from sim.work import complete
from sim.world.rollout import rollout

UP, RIGHT, DOWN, LEFT = range(4)


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(sequence, "UPDATES", 120)


def log_of(*episodes):
    """From episodes that are (reward, [(state, move), ...])."""
    rows = [(i, *step, reward) for i, (reward, steps) in enumerate(episodes) for step in steps]
    numbers, states, moves, returns = map(np.array, zip(*rows, strict=True))
    return Log(numbers, states, moves, states, returns > 1, returns, 3, True)


def favourite(model, now, state=sequence.NOTHING, move=sequence.NOTHING):
    past = np.full((2, 1, sequence.CONTEXT), sequence.NOTHING)
    past[:, 0, 0] = state, move
    inputs = sequence._inputs(model.features, np.array([now]), [model.return_to_go], *past)
    return model.policy.logits(inputs).argmax()


def test_bct_tells_two_visits_to_one_state_apart_by_the_step_before():
    log = log_of((1, [(0, UP), (2, RIGHT)]), (1, [(1, DOWN), (2, LEFT)]))
    model = complete(sequence.fit(log, 2, by_return=False))
    assert (favourite(model, 2, 0, UP), favourite(model, 2, 1, DOWN)) == (RIGHT, LEFT)


def test_bct_follows_the_crowd_and_dt_follows_the_reward():
    log = log_of(*[(0, [(0, LEFT)])] * 4, (1, [(0, RIGHT)]))
    assert favourite(complete(sequence.fit(log, 2, by_return=False)), 0) == LEFT
    assert favourite(complete(sequence.fit(log, 2, by_return=True)), 0) == RIGHT


def test_it_acts_on_the_steps_that_really_happened_in_its_own_episode():
    log = record(cached(2, "train", 8), "expert", 1000, 2, by_position=True)
    model, mazes = complete(sequence.fit(log, 2, by_return=True)), cached(2, "test", 6)
    rollout(model, cached(3, "test", 9), 3)  # which must leave nothing behind
    played = rollout(model, mazes, 2)
    for episode, steps in enumerate(played.steps):
        padding = [sequence.NOTHING] * sequence.CONTEXT
        states, moves = (
            np.array([[*padding, *column[episode, : steps - 1]][::-1][: sequence.CONTEXT]])
            for column in (played.tiles, played.moves)
        )
        inputs = sequence._inputs(
            model.features, played.tiles[[episode], steps - 1], [1], states, moves
        )
        expected = model.policy.logits(inputs)[0]
        assert played.preferences[episode, steps - 1] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("by_position", "features"), [(False, 8 + 18), (True, 13 * 13)])
def test_the_count_of_weights_is_that_of_the_trained_model(by_position, features):
    log = record(cached(2, "train", 1), "expert", 100, 2, by_position)
    trained = sum(layer.size for layer in complete(sequence.fit(log, 2, False)).policy.layers)
    by_hand = (features + 2) * (32 + 16) + 32 * 4 + (features + 10) * 16 + 4 * 4
    assert trained == by_hand
    said = f"{trained:,} with position" if by_position else f"{trained:,} weights"
    assert said in Offline.prose_file.read_text("utf-8")
