"""The policy is tested as it trained. The models are stand-ins; test_real.py has the real ones."""

import multiprocessing
from copy import deepcopy
from itertools import count
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import NormalizeObservation, NormalizeReward, TimeLimit

from mazegap import MazegapError, gap
from tests.app.levels.doors import Doors, Gauge, knowing, train


def practise(env, policy, episodes=60):
    for _ in range(episodes):
        env.step(policy(env.reset()[0]))


def above_zero(reading):
    return int(reading[0] > 0)


def seen(env, train, **settings):
    return gap(env, train, n=20, runs=1, episodes=20, **settings).rows[0]["seen"]


def model(predict, env=None, **parts):
    vector = SimpleNamespace(unwrapped=SimpleNamespace(envs=[env] if env else []))
    return SimpleNamespace(predict=predict, env=vector, **parts)


def test_a_model_sees_through_its_vec_normalize():
    scaled = model(lambda each: (above_zero(each), None))
    scaled.env = SimpleNamespace(venv=scaled.env, normalize_obs=lambda reading: reading - 100)
    assert seen(Gauge, knowing(scaled)) == 1


def test_dqn_does_not_explore_and_an_actor_still_samples():
    def predict(level, deterministic=False):
        return int(deterministic), None

    assert seen(lambda: Doors(99), knowing(model(predict, exploration_rate=0.5))) == 50
    assert seen(lambda: Doors(99), knowing(model(predict))) == -20


@pytest.mark.parametrize("by", ["make", "train"])
def test_a_model_gets_its_masks(by):
    class Masked(gymnasium.Wrapper):
        def reset(self, **given):
            self.reading, info = self.env.reset(**given)
            return self.reading, info

        def action_masks(self):
            return np.array([self.reading[0] < 100, self.reading[0] > 100])

    def masking(env, seed):
        env = TimeLimit(Masked(env), 1) if by == "train" else env
        practise(env, lambda _: 0, 1)
        return model(lambda _, action_masks=(1, 0): (np.argmax(action_masks), None), env)

    assert seen(lambda: Masked(Gauge()) if by == "make" else Gauge(), masking) == 1


@pytest.mark.parametrize("where", ["the env", "a copy", "a wrapper of train's"])
def test_observations_keep_the_scale_that_training_learned(where):
    def scaled(env, seed):
        env = {"the env": env, "a copy": deepcopy(env)}.get(where) or NormalizeObservation(env)
        practise(env, above_zero)
        return model(lambda each: (above_zero(each), None), env)

    make = Gauge if where == "a wrapper of train's" else lambda: NormalizeObservation(Gauge())
    (row,) = gap(make, scaled, n=20, runs=1).rows
    assert row["seen"] == row["unseen"] == 1


def test_scores_are_the_rewards_beneath_normalize_reward():
    (row,) = gap(lambda: NormalizeReward(Doors()), knowing(lambda _: 1), n=2, runs=1).rows
    assert (row["seen"], row["gap"], row["random"]) == (50, 0, pytest.approx(15, abs=10))


def test_a_collapse_is_no_result_unless_it_is_asked_for():
    def forgetting_its_scale(env, seed):
        practise(env, lambda reading: above_zero(reading - 100))
        return above_zero

    with pytest.raises(MazegapError, match=r"training earned 1, but its policy earns 0\.\d+ in"):
        gap(Gauge, forgetting_its_scale, n=20, runs=1)
    assert 0.2 < gap(Gauge, forgetting_its_scale, 20, 1, keep_collapsed=True).rows[0]["seen"] < 0.8


def test_never_learning_is_a_result():
    def exploring(env, seed):
        practise(env, lambda _: env.action_space.sample())
        return lambda level: 0

    assert seen(lambda: Doors(99), exploring) == -20


@pytest.mark.parametrize("tested", [0, 1])
def test_training_with_shorter_episodes_is_compared_over_as_many_steps(tested):
    class Toll(Doors):
        def step(self, action):
            return 0, -2 + action, False, False, {}

    def brief(env, seed):
        practise(env, lambda _: 1)
        return lambda level: tested

    def make():
        return TimeLimit(Toll(99), 9)

    if tested:
        assert seen(make, brief) == -9
    else:
        with pytest.raises(MazegapError, match="last episodes of training earned -1,"):
            seen(make, brief)


def test_a_training_in_an_environment_of_its_own_is_refused_at_once():
    calls = count()

    def escaping(env, seed):
        next(calls)
        env.reset()
        return train(gymnasium.make(env.spec.id), seed)

    with pytest.raises(MazegapError, match=r"never stepped.*deepcopy"):
        gap("Doors-v0", escaping, n=2)
    assert next(calls) == 1
    remade = gap("Doors-v0", lambda env, seed: train(gymnasium.make(env.spec), seed), n=2, runs=1)
    assert remade.rows[0]["gap"] == 70


def test_a_model_of_another_environment_is_refused_though_ours_was_stepped():
    elsewhere = model(lambda level: (1, None), gymnasium.make("Doors-v0"))
    with pytest.raises(MazegapError, match="trained in another"):
        gap("Doors-v0", knowing(elsewhere), n=2)


def test_a_copy_in_another_process_counts():
    def elsewhere(env, seed):
        process = multiprocessing.get_context("spawn").Process(target=train, args=(env, seed))
        process.start()
        process.join()
        return lambda level: 1

    assert seen(lambda: Doors(99), elsewhere) == 50


@pytest.mark.parametrize("limited_by", ["TimeLimit", "itself"])
def test_an_unregistered_environment_keeps_its_own_limit(limited_by):
    class Long(Doors):
        def choose(self, seed):
            self.steps = count(1)
            return super().choose(seed)

        def step(self, action):
            return 0, 1, False, next(self.steps) == getattr(self, "max_steps", None), {}

    if limited_by == "itself":
        Long.max_steps = 5000
    make = Long if limited_by == "itself" else lambda: gymnasium.Wrapper(TimeLimit(Long(), 5000))
    assert gap(make, knowing(lambda _: 0), n=1, runs=1, episodes=1).rows[0]["seen"] == 5000
