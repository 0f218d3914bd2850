import numpy as np
import pytest

from sim import chance
from sim.agents import practice, reinforce
from sim.agents.reinforce import checkpoints, policy_gradient
from sim.agents.votes import PreferenceTable, count_votes
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.world.rollout import rollout
from sim.world.rules import Rule
from sim.world.senses import situations


def test_the_gradient_matches_a_finite_difference():
    steps = np.arange(20)
    scores = chance.uniform("scores", np.arange(12)).reshape(3, 4)
    states, moves = chance.below(3, "states", steps), chance.below(4, "moves", steps)
    allowed = chance.uniform("allowed", steps[:, None], np.arange(4)) < 0.6
    allowed[steps, moves] = True
    advantages = chance.uniform("advantages", steps) - 0.5

    def objective(scores):
        odds = np.exp(scores[states]) * allowed
        return advantages @ np.log(odds[steps, moves] / odds.sum(axis=1))

    nudges = np.eye(12).reshape(12, 3, 4) * 1e-6
    measured = [(objective(scores + nudge) - objective(scores - nudge)) / 2e-6 for nudge in nudges]
    gradient = policy_gradient(scores, states, allowed, moves, advantages)
    assert gradient.ravel() == pytest.approx(measured, abs=1e-6)


def test_stopping_to_look_changes_nothing():
    mazes = cached(2, "train", 4)
    (early, _), *_, (late, episodes) = checkpoints(mazes, 2, (1000, 1001, 3000, 5000))
    [(straight, straight_episodes)] = checkpoints(mazes, 2, [5000])
    assert np.array_equal(late.votes, straight.votes)
    assert np.array_equal(late.votes, reinforce.train(mazes, 2, 5000).votes)
    assert episodes == straight_episodes
    assert not np.array_equal(early.votes, late.votes)


def test_it_never_asks_the_solver_for_a_move(monkeypatch):
    mazes = cached(2, "train", 4)
    monkeypatch.delattr(Mazes, "optimal")
    assert next(checkpoints(mazes, 2, [2000]))[0].votes.any()


@pytest.mark.parametrize("rule", [Rule.MEMORY, Rule.NO_MEMORY])
def test_practice_follows_the_same_rules_as_the_rollout(rule):
    """With logits so far apart that the noise never matters."""
    mazes = cached(3, "train", practice.SMALLEST_BATCH)
    logits = 100 * (4 * count_votes(mazes.first(8)).votes + np.arange(4))
    batch = practice.Practice(mazes, situations(mazes), 3, False, rule).play(logits, first=0)
    played = rollout(PreferenceTable(logits), mazes, 3, rule)
    assert 0 < played.success < 1
    for episode, steps in enumerate(played.steps):
        own = batch.take(np.flatnonzero(batch.episodes == episode))
        assert own.moves.tolist() == played.moves[episode, :steps].tolist()
        assert own.returns == pytest.approx(played.solved[episode] * 0.95 ** np.arange(steps)[::-1])
