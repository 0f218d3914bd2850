import numpy as np
import pytest

from sim import chance
from sim.agents import reinforce
from sim.agents.reinforce import checkpoints, policy_gradient
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.scoring import score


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
    assert episodes == straight_episodes
    assert not np.array_equal(early.votes, late.votes)


def test_it_never_asks_the_solver_for_a_move(monkeypatch):
    mazes = cached(2, "train", 4)
    monkeypatch.delattr(Mazes, "optimal")
    assert next(checkpoints(mazes, 2, [2000]))[0].votes.any()


def rates(n):
    measured = []
    for seed in range(200, 206):
        training = cached(seed, "train", n)
        agent = reinforce.train(training, seed)
        scores = score(agent, training, cached(seed, "test", 40), seed)
        measured.append((scores.seen.success, scores.unseen.success))
    return np.mean(measured, axis=0)


def test_reward_alone_overfits_one_maze_and_more_mazes_close_the_gap():
    seen, unseen = rates(1)
    assert seen > 0.95
    assert unseen < 0.4
    seen, unseen = rates(64)
    assert unseen > 0.7
    assert seen - unseen < 0.2
