import json
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from copy import deepcopy
from itertools import count
from xml.etree import ElementTree

import numpy as np
import pytest

from mazegap import MazegapError, gap
from tests.app.levels.doors import Doors, knowing, train


def never(env, seed):
    pytest.fail("It began to train.")


def test_the_known_answer_in_five_levels():
    report = gap(Doors, train, n=[1, 4], runs=3)
    for row in report.rows:
        assert (row["seen"], row["unseen"], row["gap"], row["runs"]) == (50, -20, 70, 3)
        assert row["new_seeds"] == pytest.approx(-20 + 70 * row["n"] / 5)
        assert row["random_low"] < row["random"] < row["random_high"]
        assert row["random"] == pytest.approx(15, abs=7)
    assert json.loads(report.to_json())["rows"] == report.rows
    assert report.to_csv().splitlines()[1].startswith("1,50.0,")
    assert "would report 36" in " ".join(ElementTree.fromstring(report.to_svg()).itertext())
    dots = ElementTree.fromstring(report.to_svg()).findall(".//{*}svg/{*}circle")
    heights = [dot.get("cy") for dot in dots]
    assert len(set(heights)) == 4
    assert all(0 <= float(height[:-1]) <= 100 for height in heights)
    assert "<img" in report._repr_html_()
    assert "<table" in report._repr_html_()


def test_where_no_level_repeats_new_seeds_tell_the_truth():
    (row,) = gap(lambda: Doors(10**12), train, n=4, runs=2).rows
    assert row["new_seeds"] == row["unseen"] == -20


def test_training_meets_exactly_n_levels_however_it_resets_and_in_copies_too():
    met = []

    def looking(env, seed):
        copy = deepcopy(env)
        met.append({env.reset(seed=each)[0] for each in range(200)})
        assert {copy.reset()[0] for _ in range(200)} == met[-1]
        assert len({env.reset(seed=7)[0] for _ in range(20)}) == 1
        copy.step(0)
        return lambda level: 0

    gap(lambda: Doors(1000), looking, n=[3, 9], runs=2, episodes=5)
    assert [len(levels) for levels in met] == [3, 9, 3, 9]
    assert met[0] < met[1]
    assert met[1] != met[3]


def test_a_policy_is_reset_before_each_episode():
    class FirstTimeLucky:
        def reset(self):
            self.doors = iter([1])

        def __call__(self, level):
            return next(self.doors, 0)

    assert gap(Doors, knowing(FirstTimeLucky()), n=1, runs=1).rows[0]["unseen"] == 50


def test_a_model_predicts_and_its_state_lasts_one_episode():
    class ThreeSteps(Doors):
        def choose(self, seed):
            self.left = 3
            return super().choose(seed)

        def step(self, action):
            self.left -= 1
            return 0, {0: 0, 1: 1}[action], not self.left, False, {}

    class Model:
        def predict(self, observation, state=None):
            return np.array(int(state is not None)), "memory"

    assert gap(ThreeSteps, knowing(Model()), n=1, runs=1).rows[0]["seen"] == 2


@pytest.mark.parametrize(("levels", "advice"), [(4, "only 4 .* at most 3"), (1, "only 1 level")])
def test_too_few_levels_are_told_before_any_training(levels, advice):
    with pytest.raises(MazegapError, match=f"too few levels for n=4.*{advice}"):
        gap(lambda: Doors(levels), never, n=[1, 4])


def test_seeds_that_do_not_keep_their_levels_are_refused():
    numbers = count()

    class Drifting(Doors):
        def choose(self, seed):
            return next(numbers)

    with pytest.raises(MazegapError, match="does not make the same level twice"):
        gap(Drifting, never)


def test_episodes_that_never_end_are_cut_in_training_and_in_tests():
    class Endless(Doors):
        def step(self, action):
            return 0, -1, False, False, {}

    def one_episode(env, seed):
        env.reset()
        assert [env.step(0)[3] for _ in range(1000)].index(True) == 999
        return lambda level: 0

    with pytest.warns(UserWarning, match="had not ended after max_steps=1000"):
        assert gap(Endless, one_episode, n=1, runs=1, episodes=2).rows[0]["seen"] == -1000


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda: 1 / 0, r"test_gap.py, line \d+: ZeroDivisionError"),
        (lambda: exit(), "sys.exit"),
        (lambda: None, "must return a function"),
        (lambda: lambda level: 7, "KeyError .* while playing"),
    ],
)
def test_a_failed_training_costs_only_its_own_result(fault, cause):
    calls = count()

    def flaky(env, seed):
        policy = train(env, seed)
        return fault() if next(calls) in (1, 2, 3) else policy

    with pytest.warns(UserWarning, match=cause):
        report = gap(Doors, flaky, n=[1, 2], runs=2, episodes=5)
    assert [(row["runs"], row["seen"]) for row in report.rows] == [(1, 50), (0, None)]
    assert "n=2 in run 0 failed" in repr(report)
    with pytest.raises(MazegapError, match=f"Every training failed.*{cause}"):
        gap(Doors, lambda env, seed: train(env, seed) and fault(), n=1, runs=1)


def test_an_executor_gives_the_same_rows():
    with ThreadPoolExecutor(3) as pool:
        assert gap(Doors, train, [1, 3], 3, executor=pool).rows == gap(Doors, train, [1, 3], 3).rows


def test_an_interruption_keeps_what_an_executor_finished_and_cancels_the_rest():
    futures = [Future(), Future()]

    class Stopped(Executor):
        supply = iter(futures)

        def submit(self, job):
            if (future := next(self.supply, None)) is None:
                raise KeyboardInterrupt
            if future is futures[1]:
                future.set_result(job())
            return future

    with pytest.warns(UserWarning, match="Interrupted, with 1 of 3"):
        assert gap(Doors, train, 1, 3, executor=Stopped()).rows[0]["seen"] == 50
    assert futures[0].cancelled()


@pytest.mark.parametrize(
    "given",
    [{name: 0} for name in ("n", "runs", "max_steps", "executor", "train", "resume")] + [{"n": []}],
)
def test_bad_settings_are_named(given):
    with pytest.raises(MazegapError, match=f"^{next(iter(given))} must"):
        gap(**{"env": Doors, "train": never} | given)
