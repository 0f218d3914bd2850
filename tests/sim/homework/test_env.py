"""Learning from reward: the environment, and what the report says of it."""

import numpy as np
import pytest

import mazegap
from sim.homework.env import TrainingEnv
from sim.mazes.generate import cached

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
MAZES = mazegap.generate_mazes(3, seed=7)


@pytest.fixture
def env():
    return TrainingEnv(cached(7, "train", 3), 7)


def test_it_follows_the_rules_worked_out_by_hand(env):
    rng, endings = np.random.default_rng(0), set()
    for _ in range(30):
        view, info = env.reset()
        maze, trail, over = MAZES[info["maze"]], [view.position], False
        while not over:
            move = rng.integers(4)
            view, reward, terminated, truncated, _ = env.step(move)
            target = tuple(np.add(trail[-1], MOVES[move]).tolist())
            trail.append(trail[-1] if maze.walls[target] else target)
            row, col = trail[-1]
            at = mazegap.View.at(maze, trail[-1])
            visits = tuple(trail.count((row + down, col + right)) for down, right in MOVES)
            assert view == mazegap.View(
                walls=at.walls,
                compass=at.compass,
                position=at.position,
                step=len(trail) - 1,
                visits=visits,
            )
            assert reward == terminated == (trail[-1] == maze.goal)
            assert truncated == (len(trail) == 201 and not terminated)
            over = terminated or truncated
        endings.add(terminated)
        with pytest.raises(mazegap.MazegapError, match=r"call env\.reset"):
            env.step(0)
    assert endings == {True, False}


def test_it_starts_everywhere_but_on_the_goal_and_repeats_for_a_seed(env):
    starts = {(info["maze"], *view.position) for view, info in (env.reset() for _ in range(4000))}
    assert starts == set(map(tuple, np.argwhere([maze.distance > 0 for maze in MAZES])))
    assert [env.reset(seed=5), env.reset()] == [env.reset(seed=5), env.reset()]
    assert {env.action_space.sample() for _ in range(200)} == set(range(env.action_space.n))


def test_it_offers_no_solver(env):
    assert env.reset()[1].keys() == env.step("up")[4].keys() == {"maze"}
    public = {name for name in dir(env) if not name.startswith("_")}
    assert public == {"reset", "step", "steps", "action_space", "whereabouts", "render", "close"}
    view, _ = env.reset()
    tiles = env.render().replace("\n", "")
    assert tuple(tiles[at] == "#" for at in (1, 5, 7, 3, 2, 8, 6, 0)) == view.walls


class Walks:
    def learn(self, env, seed):
        for _ in range(10 if seed == 7 else 20):
            env.reset()
            env.step(0)

    def act(self, view):
        return 0


def test_the_report_counts_the_steps_of_each_training():
    report = mazegap.evaluate(Walks, seed=7, runs=2, n=1)
    yours, generalist = report.rows[:2]
    assert [yours[key] for key in ("fewest_steps", "steps", "most_steps")] == [10, 15, 20]
    assert generalist["steps"] is None and str(report).split()[5] == "steps"


def test_a_helper_called_learn_does_not_displace_train():
    class Both(Walks):
        def train(self, mazes, seed):
            pass

    assert "steps" not in mazegap.evaluate(Both, runs=1, n=1).rows[0]


def test_a_fault_in_learning_names_the_line_the_maze_and_the_step():
    class Fails(Walks):
        def learn(self, env, seed):
            env.reset()
            env.step(0)
            env.step([0, 0, 0, 1])

    line = Fails.learn.__code__.co_firstlineno + 3
    message = (
        rf"line {line}: .*A move must be .* on step 1 at .* in training maze 0, while training"
    )
    with pytest.raises(mazegap.MazegapError, match=message):
        mazegap.evaluate(Fails, runs=1, n=1)
