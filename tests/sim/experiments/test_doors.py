from itertools import permutations

import numpy as np
import pytest

import mazegap
from sim.agents.door_policies import POLICIES, returns, tries
from sim.world.doors import Rooms, fitting, posterior, rooms
from tests.sim.experiments.test_context import documented


@pytest.mark.parametrize("seed", range(12))
def test_the_posterior_is_a_count_of_the_rules_that_fit(seed):
    training, new = rooms(seed, "train", seed % 4 + 1), rooms(seed, "test", 5)
    left = [
        (cell, matching)
        for cell in range(16)
        for matching in permutations(range(4))
        if all(matching[sign[cell]] == door for sign, door in zip(*training, strict=True))
    ]
    votes = [[matching[sign[cell]] for cell, matching in left] for sign in new.signs]
    chances = posterior(fitting(training), new.signs)
    assert chances.tolist() == [[row.count(d) / len(left) for d in range(4)] for row in votes]
    assert chances[np.arange(5), new.doors].all(), "the true rule is never crossed out"


def test_one_room_leaves_a_quarter_and_more_rooms_keep_the_first():
    assert fitting(Rooms(np.zeros((1, 16), int), np.array([2]))).sum() == 96
    assert (rooms(3, "train", 8).signs[:2] == rooms(3, "train", 2).signs).all()
    assert (rooms(3, "train", 2).signs != rooms(3, "test", 2).signs).any()


def test_returns_by_hand():
    belief, doors = np.tile([0.25, 0.5, 0.25, 0], (3, 1)), np.array([1, 0, 2])
    assert returns("greedy", belief, doors).tolist() == [1, 0, 0]
    assert returns("eliminate", belief, doors) == pytest.approx([1, 0.8, 0.64])
    assert returns("sample", belief, doors) == pytest.approx([0.5 / 0.6, 0.625, 0.625])
    assert returns("random", belief, doors) == pytest.approx([0.625] * 3)


@pytest.mark.parametrize("policy", POLICIES)
def test_the_attempts_that_are_watched_earn_what_is_reported(policy):
    belief = np.array([0.125, 0.5, 0.375, 0])
    attempts = [tries(policy, belief, 2, 60, seed) for seed in range(1500)]
    earned = np.mean([0.8 ** (len(tried) - 1) * (tried[-1] == 2) for tried in attempts])
    assert earned == pytest.approx(returns(policy, belief[None], np.array([2]))[0], abs=0.02)


def test_the_documented_figures_and_their_story():
    rows = {(r["n"], r["policy"]): r for r in mazegap.experiment("doors", seed=11, runs=200).rows}
    table = documented("doors")
    assert len(table) == 5
    for line in table:
        n = int(line["n"])
        assert line["rules_left"] == f"{rows[n, 'greedy']['rules_left']:.1f}"
        for policy in POLICIES:
            assert float(line[policy]) == pytest.approx(rows[n, policy]["unseen"], abs=0.00051)
            assert rows[n, policy]["seen"] == pytest.approx(0.625 if policy == "random" else 1)
        greedy, sample, eliminate, random = (rows[n, policy] for policy in POLICIES)
        assert eliminate["unseen"] >= sample["unseen"] >= greedy["unseen"]
        assert (greedy["unseen_high"] < random["unseen_low"]) == (n <= 3)
    assert rows[8, "greedy"]["unseen"] > 0.97
