import runpy
import sys
import warnings
from copy import deepcopy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import mazegap
from mazegap import DiscreteObservation
from sim.agents.controls import Untrained
from sim.mazes.generate import SPLITS, cached
from sim.mazes.layouts import KINDS
from sim.world.rollout import World, rollout
from sim.world.rules import Rule
from sim.world.senses import situations

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("error")


def make(**settings):
    return gymnasium.make("mazegap:Mazegap-v0", **settings)


@pytest.mark.parametrize("split", SPLITS)
def test_it_passes_check_env(split):
    env = make(split=split)
    check_env(env.unwrapped)
    assert env.observation_space == make(count=1).observation_space


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("split", SPLITS)
def test_its_mazes_are_the_seeds_own(split, kind):
    env = make(split=split, count=3, maze_seed=7, render_mode="ansi", mazes=kind)
    for number, maze in enumerate(mazegap.generate_mazes(3, seed=7, split=split, mazes=kind)):
        _, info = env.reset(options={"maze": number})
        assert env.render().replace("A", "S") == f"{maze}\n"
        assert info["shortest"] == info["distance"] == maze.shortest
    assert {env.reset(seed=seed)[1]["maze"] for seed in range(30)} == {0, 1, 2}


@pytest.mark.parametrize("rule", [Rule.MEMORY, Rule.FREE])
def test_it_replays_the_rollout(rule):
    class Recording(World):
        def sense(self, senses):
            for row, episode in enumerate(senses.episodes):
                sensed[episode, senses.step] = senses.open[row], senses.visits[row]
            return senses

    sensed, env = {}, make(split="test", count=20, maze_seed=7)
    episodes = rollout(Untrained(), cached(7, "test", 20), 7, rule, world=Recording())
    assert 0 < episodes.success < 1 or rule is Rule.FREE
    for number in range(20):
        observation, info = env.reset(options={"maze": number})
        route, solved = episodes.route(number), episodes.solved[number]
        for step, tile in enumerate(route[1:]):
            is_open, visits = sensed[number, step]
            assert (info["action_mask"] == is_open).all() and (
                observation["visits"] == visits
            ).all()
            observation, reward, terminated, truncated, info = env.step(
                episodes.moves[number, step]
            )
            assert observation in env.observation_space
            assert tuple(observation["position"]) == divmod(tile, episodes.mazes.cols)
            last = step == len(route) - 2
            assert (reward, terminated, truncated) == (last and solved,) * 2 + (
                last and not solved,
            )
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)


def test_reaching_the_goal_on_the_last_step_is_not_truncation():
    env, maze = make(count=1), mazegap.generate_mazes(1)[0]
    observation, info = env.reset()
    for _ in range(maze.shortest):
        env.step(int(info["action_mask"].argmin()))  # into a wall
    for left in reversed(range(maze.shortest)):
        neighbours = observation["position"] + [(-1, 0), (0, 1), (1, 0), (0, -1)]
        move = maze.distance[tuple(neighbours.T)].tolist().index(left)
        observation, *outcome, _ = env.step(move)
    assert outcome == [1.0, True, False]
    assert observation["step"] == 2 * maze.shortest


def test_a_longer_episode_with_a_cost_for_each_step():
    env = make(count=1, max_steps=400, step_reward=-0.04)
    check_env(env.unwrapped)
    _, info = env.reset()
    steps = [env.step(int(info["action_mask"].argmin())) for _ in range(400)]
    assert [step[1:4] for step in steps] == [(-0.04, False, False)] * 399 + [(-0.04, False, True)]
    assert steps[-1][0] in env.observation_space


def test_random_starts_cover_the_maze_and_the_goal_still_pays_1():
    env, maze = make(count=1, random_start=True, step_reward=-1), mazegap.generate_mazes(1)[0]
    starts, paid = set(), set()
    for seed in range(700):
        observation, info = env.reset(seed=seed)
        starts.add(start := tuple(observation["position"]))
        assert info["shortest"] == maze.distance[start]
        if info["shortest"] == 1:
            heading = tuple(np.subtract(maze.goal, start))
            paid.add(env.step([(-1, 0), (0, 1), (1, 0), (0, -1)].index(heading))[1:3])
    assert starts == set(map(tuple, np.argwhere(maze.distance > 0)))
    assert paid == {(1.0, True)}


@pytest.mark.parametrize("senses", ["walls-compass", "position"])
def test_the_discrete_observation_is_the_vote_tables_row(senses):
    env, twin = DiscreteObservation(make(max_steps=99), senses), make(max_steps=99)
    with pytest.warns(UserWarning, match="different from the unwrapped"):
        check_env(env)
    rows = situations(cached(1, "train", 1))[0] if senses != "position" else range(169)
    for each in (env, twin):
        each.reset(options={"maze": 0})
    for move in np.random.default_rng(0).integers(4, size=40):
        (number, *_, info), (observation, *_) = env.step(move), twin.step(move)
        assert number == rows[observation["position"] @ (13, 1)]
        assert (info["visits"] == observation["visits"]).all()


def test_the_picture_shows_walls_goal_and_agent():
    env, maze = make(count=1, render_mode="rgb_array"), mazegap.generate_mazes(1)[0]
    env.reset()
    tiles = env.render()[8::16, 8::16]
    assert tiles.dtype == np.uint8
    assert ((tiles == (0x2B, 0x33, 0x47)).all(axis=-1) == maze.walls).all()
    assert [tiles[end].tobytes().hex() for end in (maze.start, maze.goal)] == ["00795c", "f2b134"]


def test_refusals():
    with pytest.raises(mazegap.MazegapError, match="split must be"):
        make(split="dev")
    for name, value in (
        ("max_steps", 0),
        ("step_reward", np.nan),
        ("random_start", "maybe"),
        ("mazes", "tree"),
    ):
        with pytest.raises(mazegap.MazegapError, match=f"{name} must be"):
            make(**{name: value})
    with pytest.raises(mazegap.MazegapError, match="senses must be one of walls-compass, position"):
        DiscreteObservation(make(), "smell")
    env = make(count=2).unwrapped
    for options in ({"maze": 2}, {"maze": -1}, {"maze": "0"}, {"level": 0}):
        with pytest.raises(mazegap.MazegapError, match="maze"):
            env.reset(options=options)
    env.reset()
    for action in (4, -1, 0.5, "up", None):
        with pytest.raises(mazegap.MazegapError, match="An action must be"):
            env.step(action)


def test_without_gymnasium_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(ModuleNotFoundError, match="`gym` extra"):
        runpy.run_path(ROOT / "app/gym.py")


def test_the_homework_prints_what_the_manual_says(capsys):
    runpy.run_path(ROOT / "docs/examples/homework.py", run_name="__main__")
    printed = capsys.readouterr().out
    gaps = [float(line.split()[-1]) for line in printed.splitlines()[1:]]
    assert gaps[0] > 0.5 and gaps[-1] < 0.25
    manual = (ROOT / "docs/gymnasium.md").read_text()
    assert printed in manual


@pytest.mark.smoke
def test_stable_baselines_learns_its_maze_and_no_other():
    warnings.simplefilter("default")  # those of its libraries are not ours
    scores = runpy.run_path(ROOT / "docs/examples/stable_baselines.py")
    assert scores["seen"] > 0.7 and scores["unseen"] < 0.2


def steps_into_a_wall(env):
    _, info = env.reset(seed=0)
    wall, steps = int(info["action_mask"].argmin()), 1
    while not (outcome := env.step(wall))[3]:
        steps += 1
    assert outcome[0] in env.observation_space
    return steps


@pytest.mark.parametrize("limit", [3, 200, 500])
def test_max_episode_steps_is_the_limit(limit):
    env = gymnasium.make("mazegap:Mazegap-v0", max_episode_steps=limit)
    assert steps_into_a_wall(env) == steps_into_a_wall(gymnasium.make(env.spec)) == limit
    vector = gymnasium.make_vec("mazegap:Mazegap-v0", max_episode_steps=limit)
    assert steps_into_a_wall(vector.envs[0]) == limit
    both = gymnasium.make("mazegap:Mazegap-v0", max_episode_steps=limit, max_steps=100)
    assert steps_into_a_wall(both) == min(limit, 100)


@pytest.mark.parametrize(
    "factory", [mazegap.MazegapEnv, lambda: mazegap.MazegapEnv(), make, lambda: make().unwrapped]
)
def test_max_episode_steps_holds_through_a_factory(factory, monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Mine-v0", factory, max_episode_steps=400)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    assert steps_into_a_wall(gymnasium.make(spec.id)) == 400
    assert steps_into_a_wall(gymnasium.make(spec.id, max_episode_steps=500)) == 500


def test_with_no_limit_given_it_is_twice_the_shortest_route():
    twice = 2 * mazegap.generate_mazes(1)[0].shortest
    env = make(count=1)
    for each in (env, deepcopy(env), gymnasium.make(env.spec), mazegap.MazegapEnv(count=1)):
        assert steps_into_a_wall(each) == twice


@pytest.mark.parametrize("senses", ["walls-compass", "position"])
def test_a_discrete_observation_needs_only_its_own_senses(senses):
    whole = DiscreteObservation(gymnasium.make("mazegap:Mazegap-v0"), senses)
    filtered = gymnasium.wrappers.FilterObservation(make(), senses.split("-"))
    env = DiscreteObservation(filtered, senses)
    assert env.observation_space == whole.observation_space
    assert env.reset(seed=1)[0] == whole.reset(seed=1)[0]
    assert env.step(1)[0] == whole.step(1)[0]
    with pytest.raises(mazegap.MazegapError, match=r"needs '(walls|position)'"):
        DiscreteObservation(filtered, "position" if senses != "position" else "walls-compass")
