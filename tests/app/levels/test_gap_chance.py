"""A level fixes the world, and every source of chance has its own stream."""

import pickle
import random
from collections import defaultdict
from copy import deepcopy
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

from mazegap import MazegapError, gap
from tests.app.levels.doors import Doors, knowing


class Coin(Doors):
    """Guess a toss that is made after the reset. Nothing can beat 0.5."""

    def __init__(self, source="np_random"):
        super().__init__(1000)
        self.source = source

    def choose(self, seed):
        own = {"RandomState": np.random.RandomState, "Random": random.Random}.get(self.source)
        shared = {"numpy's": np.random, "Python's": random}.get(self.source)
        if shared:
            shared.seed(seed)
        self.game = SimpleNamespace(dice=own(seed) if own else shared or self.np_random)
        return super().choose(seed)

    def step(self, action):
        return 0, float(action == (self.game.dice.random() < 0.5)), True, False, {}


def memorize(env, seed, episodes=100):
    env.action_space.seed(seed)  # as Stable-Baselines3 does
    level, _ = env.reset(seed=seed)
    paid = defaultdict(int)
    for _ in range(episodes):
        if env.step(action := env.action_space.sample())[1]:
            paid[level] = action
        level, _ = env.reset()
    return paid.__getitem__


@pytest.mark.parametrize("source", ["np_random", "RandomState", "Random", "numpy's", "Python's"])
def test_chance_is_fresh_and_reproducible_wherever_its_generator_is_kept(source):
    def remember(env, seed):
        tosses = {env.reset()[0]: env.step(1)[1] for _ in range(30)}
        return lambda level: int(tosses.get(level, 0))

    first, second = (gap(lambda: Coin(source), remember, 2, 1).rows for _ in range(2))
    assert first[0]["seen"] == pytest.approx(0.5, abs=0.15)
    assert first == second


def test_chance_can_be_made_part_of_the_level():
    def by_seed(env):
        return env.unwrapped.np_random_seed

    for identify in (by_seed, lambda env: env.unwrapped.np_random.random()):
        with pytest.raises(MazegapError, match="fixed_chance=True"):
            gap(Coin, memorize, 2, 1, identify=identify)
    assert gap(Coin, memorize, 2, 1, identify=by_seed, fixed_chance=True).rows[0]["seen"] == 1


@pytest.mark.parametrize("reseeds", [False, True])
def test_random_actions_are_not_tied_to_the_level(reseeds):
    class Thirty(Doors):
        def __init__(self):
            super().__init__(1000)
            self.action_space = gymnasium.spaces.Discrete(30)

        def choose(self, seed):
            if reseeds:
                self.action_space.seed(seed)
            return super().choose(seed)

        def step(self, action):
            return 0, float(action == self.level % 30), True, False, {}

    assert gap(Thirty, lambda *given: memorize(*given, 1500), 6, 1).rows[0]["seen"] == 1


def test_a_training_that_keeps_itself_to_one_level_is_not_passed_off_as_n():
    def reseeding(env, seed):
        for _ in range(30):
            env.reset(seed=seed), env.step(0)
        return lambda level: 0

    with pytest.warns(UserWarning, match="n=4 in run 0 failed.*only one of its 4 levels in 30"):
        assert [row["runs"] for row in gap(Doors, reseeding, [1, 4], 1).rows] == [1, 0]


def test_each_copy_has_streams_of_its_own():
    def story(env):
        return [(env.reset()[0], env.step(0)[1], env.action_space.sample()) for _ in range(30)]

    def copying(env, seed):
        copies = [deepcopy(env), deepcopy(env), pickle.loads(pickle.dumps(env)), env]
        for part in zip(*(zip(*story(each), strict=True) for each in copies), strict=True):
            assert len(set(part)) == 4
        return lambda level: 0

    assert gap(Coin, copying, 5, 1, episodes=2).rows[0]["runs"] == 1


def test_a_level_of_our_mazes_is_a_layout_and_its_random_start_is_fresh():
    def make():
        return gymnasium.make("mazegap:Mazegap-v0", count=5, random_start=True, max_steps=1)

    def looking(env, seed):
        met = {
            (info["maze"], *sight["position"]) for sight, info in (env.reset() for _ in range(60))
        }
        assert len({maze for maze, *_ in met}) == 4
        assert len(met) > 30
        with pytest.raises(MazegapError, match="picks the training mazes"):
            env.reset(options={"maze": 0})
        return knowing(lambda sight: 0)(env, seed)

    assert gap(make, looking, 4, 1, episodes=2).rows[0]["runs"] == 1
    with pytest.raises(MazegapError, match="only 5 different levels"):
        gap(make, looking, 5, 1)
