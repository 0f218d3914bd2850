"""With the real MiniGrid, MinAtar, Stable-Baselines3, sb3-contrib and Dask."""

import runpy
from copy import deepcopy
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import gymnasium
import numpy as np
import pytest

from app.levels.models import Predicting
from mazegap import MazegapError, gap, leak
from tests.app.levels.doors import Doors, Gauge, knowing, train

pytestmark = pytest.mark.smoke
EXAMPLE = Path(__file__).parents[3] / "docs/examples/minigrid_ppo.py"


def layout(env):
    world = env.unwrapped
    return world.grid.encode(), tuple(world.agent_pos), world.agent_dir


@pytest.mark.parametrize(
    ("task", "levels", "leaked"),
    [
        ("Empty-8x8", 1, 1),
        ("LavaGapS7", 15, 1),
        ("SimpleCrossingS9N1", 42, 1),
        ("DoorKey-5x5", 48, 1),
        ("FourRooms", 1000, 0),
    ],
)
def test_minigrids_frames_agree_with_its_own_state(task, levels, leaked):
    for identify in (None, layout):
        (row,) = leak(f"minigrid:MiniGrid-{task}-v0", identify=identify).rows
        assert (row["levels"], row["leaked"]) == (levels, leaked)


def test_doorkey_repeats_its_layouts_from_other_starts():
    report = leak("minigrid:MiniGrid-DoorKey-8x8-v0")
    assert (report.rows[0]["leaked"], report.rows[0]["same_layout"]) == (0.13, 0.928)
    assert len(report.clean_seeds) == 36


def asterix():
    from minatar.gym import BaseEnv

    return BaseEnv("asterix")


def test_asterix_starts_alike_and_differs_later():
    with pytest.warns(UserWarning, match="went on differently"):
        assert leak(asterix, "0-19", "20-39").verdict == "can't tell"


@pytest.mark.parametrize(("fixed", "games"), [(False, 5), (True, 1)])
def test_minatars_own_generator_is_fresh_unless_it_is_the_level(fixed, games):
    def watching(env, seed):
        def game():
            env.reset()
            return np.array([env.step(0)[0] for _ in range(35)]).tobytes()

        assert len({game() for _ in range(5)}) == games
        return lambda sight: 0

    def identify(env):
        return env.game.random.get_state()[1] if fixed else env.marked

    class Marked(gymnasium.Wrapper):
        game = property(lambda self: self.env.game)

        def reset(self, *, seed=None, options=None):
            self.marked = seed
            return self.env.reset(seed=seed)

    report = gap(
        lambda: Marked(asterix()), watching, 1, 1, episodes=2, identify=identify, fixed_chance=fixed
    )
    assert report.rows[0]["runs"] == 1


def learned(algorithm, env, seed, steps=1500, **settings):
    import torch

    torch.set_num_threads(1)
    return algorithm("MlpPolicy", env, 0.003, seed=seed, device="cpu", **settings).learn(steps)


@pytest.mark.parametrize("vector", ["DummyVecEnv", "SubprocVecEnv"])
def test_a_model_under_vec_normalize(vector):
    from stable_baselines3 import PPO
    from stable_baselines3.common import vec_env

    def ppo(env, seed):
        copies = vec_env.VecNormalize(getattr(vec_env, vector)([lambda: deepcopy(env)] * 2))
        model = learned(PPO, copies, seed, n_steps=64)
        copies.close()
        return model

    assert gap(Gauge, ppo, n=20, runs=1).rows[0]["unseen"] > 0.95
    if vector == "DummyVecEnv":
        with pytest.raises(MazegapError, match="last episodes of training earned"):
            gap(Gauge, lambda *given: partial(_unscaled, ppo(*given)), n=20, runs=1)


@pytest.mark.parametrize("as_dict", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_a_model_under_vec_frame_stack_sees_what_the_library_would_show_it(order, as_dict):
    from stable_baselines3 import A2C
    from stable_baselines3.common import vec_env

    def make():
        env = gymnasium.make("CartPole-v1")
        space = gymnasium.spaces.Dict({"pole": env.observation_space})
        named = gymnasium.wrappers.TransformObservation(env, lambda each: {"pole": each}, space)
        return named if as_dict else env

    vector = vec_env.DummyVecEnv([make] * 2)
    for wrap in (vec_env.VecNormalize, partial(vec_env.VecFrameStack, n_stack=3))[::order]:
        vector = wrap(vector)
    model = A2C("MultiInputPolicy" if as_dict else "MlpPolicy", vector, seed=1).learn(100)
    model.get_vec_normalize_env().training = False
    shown = []
    model.predict = lambda observation: (shown.append(deepcopy(observation)), None)
    policy, env = Predicting(model, make()), make()
    for seed in (3, 4):
        vector.seed(seed)
        policy.reset()
        theirs, ours = vector.reset(), env.reset(seed=seed)[0]
        for action in (0, 1, 1, 0):
            policy(ours)
            pair = (shown[-1]["pole"], theirs["pole"]) if as_dict else (shown[-1], theirs)
            np.testing.assert_allclose(pair[0], pair[1][0], rtol=1e-6)
            theirs, ours = vector.step(np.array([action] * 2))[0], env.step(action)[0]


def _unscaled(model, reading):
    return model.predict(reading)[0]


@pytest.mark.parametrize("by", ["make", "train"])
def test_a_model_under_gymnasiums_normalizers(by):
    from stable_baselines3 import PPO

    def scaled(env, by_whom):
        wrappers = gymnasium.wrappers
        return (
            wrappers.NormalizeReward(wrappers.NormalizeObservation(env)) if by == by_whom else env
        )

    def ppo(env, seed):
        return learned(PPO, scaled(env, "train"), seed, n_steps=128)

    (row,) = gap(lambda: scaled(Gauge(), "make"), ppo, n=20, runs=1).rows
    assert 0.95 < row["seen"] <= 1 and 0.95 < row["unseen"] <= 1


def test_maskable_ppo_has_its_masks():
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.wrappers import ActionMasker

    def masked(env, seed):
        env = ActionMasker(env, lambda env: np.arange(2) == env.unwrapped.level % 2)
        return learned(MaskablePPO, env, seed, 64, n_steps=64)

    assert gap(Gauge, masked, n=20, runs=1).rows[0]["unseen"] == 1


@pytest.mark.parametrize("name", ["stable_baselines3.DQN", "sb3_contrib.QRDQN"])
def test_dqn_does_not_explore(name):
    def dqn(env, seed):
        return learned(resolve_name(name), env, seed, 600, exploration_final_eps=0.5)

    assert gap(Doors, dqn, n=2, runs=1).rows[0]["seen"] == 50


def test_a_recurrent_model_and_one_with_stacked_frames():
    from sb3_contrib import RecurrentPPO

    def recurrent(env, seed):
        env = gymnasium.wrappers.FrameStackObservation(env, 2)
        return RecurrentPPO("MlpLstmPolicy", env, n_steps=32, batch_size=32, seed=seed).learn(32)

    assert gap("CartPole-v1", recurrent, n=2, runs=1, episodes=3).rows[0]["seen"] > 8


def test_a_stable_baselines3_model_is_accepted_as_it_is():
    from stable_baselines3 import PPO

    def ppo(env, seed):
        return PPO("MlpPolicy", env, 0.003, n_steps=256, seed=seed, device="cpu").learn(512)

    (row,) = gap(Doors, ppo, n=2, runs=1).rows
    assert row["seen"] > row["random"] + 10


def test_the_example_runs():
    brief = partial(runpy.run_path(EXAMPLE)["train"], steps=1000)
    (row,) = gap("minigrid:MiniGrid-LavaGapS7-v0", brief, n=2, runs=1, episodes=4).rows
    assert row["runs"] == 1


def test_the_training_environment_passes_gymnasiums_own_checks():
    from gymnasium.utils.env_checker import check_env

    def checking(env, seed):
        check_env(env, skip_render_check=True)
        return knowing(lambda observation: 0)(env, seed)

    assert gap(lambda: gymnasium.make("CartPole-v1"), checking, n=16, runs=1).rows[0]["runs"] == 1


def test_a_dask_cluster_gives_the_same_rows():
    from distributed import Client

    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        report = gap(lambda: Doors(), train, [1, 4], 3, executor=client.get_executor())
    assert report.rows == gap(Doors, train, [1, 4], 3).rows
