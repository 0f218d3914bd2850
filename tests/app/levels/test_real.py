"""With the real MiniGrid, Stable-Baselines3 and Dask."""

import runpy
from functools import partial
from pathlib import Path

import gymnasium
import pytest

from mazegap import gap, leak
from tests.app.levels.doors import Doors, train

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
        return lambda observation: 0

    assert gap(lambda: gymnasium.make("CartPole-v1"), checking, n=16, runs=1).rows[0]["runs"] == 1


def test_a_dask_cluster_gives_the_same_rows():
    from distributed import Client

    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        report = gap(lambda: Doors(), train, [1, 4], 3, executor=client.get_executor())
    assert report.rows == gap(Doors, train, [1, 4], 3).rows
