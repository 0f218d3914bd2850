import json
from itertools import count
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

from app.levels.survey import fingerprint
from mazegap import MazegapError, leak
from tests.app.levels.doors import Doors


def test_it_counts_levels_and_repeats_and_gives_the_clean_seeds():
    report = leak(lambda: Doors(10), train=[0, 1, 2, 10, 11], test="20-29")
    assert report.rows == [
        {"train_seeds": 5, "levels": 3, "test_seeds": 10, "leaked": 0.3}
        | {"layouts": None, "same_layout": None, "verdict": "leaks"}
    ]
    assert report.clean_seeds == list(range(23, 30))
    rest = leak(lambda: Doors(10), [0, 1, 2], report.clean_seeds, identify=lambda env: env.level)
    assert (rest.rows[0]["leaked"], rest.verdict) == (0, "clean")
    assert "3 of 10 test seeds repeat" in repr(report)
    assert json.loads(report.to_json())["rows"] == report.rows


def test_the_frame_tells_apart_what_the_observation_does_not():
    report = leak(lambda: Doors(200, foggy=True), range(100), range(100, 201))
    assert report.rows[0]["leaked"] == 1 / 101


class Noisy(Doors):
    def reset(self, **given):
        return super().reset(**given)[0] + self.np_random.normal(0, 0.01), {}


class AlikeAtFirst(Doors):
    def choose(self, seed):
        self.later, self.steps = seed, count()
        return 0

    def step(self, action):
        return self.later if next(self.steps) > 20 else 0, 0, False, False, {}


class Touchy(Doors):
    def step(self, action):
        raise ValueError("not that move")


@pytest.mark.parametrize(
    ("env", "cause", "identify", "truth"),
    [
        (Noisy, "noise in the observation", lambda env: env.level, "leaks"),
        (AlikeAtFirst, "went on differently", lambda env: env.later, "clean"),
        (Touchy, "not that move", lambda env: env.level, "leaks"),
    ],
)
def test_it_says_when_it_cannot_tell_and_identify_settles_it(env, cause, identify, truth):
    with pytest.warns(UserWarning, match=cause):
        report = leak(env, "0-9", "10-19")
    assert report.verdict == json.loads(report.to_json())["rows"][0]["verdict"] == "can't tell"
    assert "def identify(env):" in repr(report)
    with pytest.raises(MazegapError, match=cause):
        _ = report.clean_seeds
    assert leak(env, "0-9", "10-19", identify=identify).verdict == truth


def test_our_mazes_go_by_their_layout_wherever_the_agent_starts():
    def make():
        return gymnasium.make("mazegap:Mazegap-v0", count=5, random_start=True)

    env = make()
    mazes = [env.reset(seed=seed)[1]["maze"] for seed in range(20)]
    report = leak(make, "0-2", "3-19")
    assert report.clean_seeds == [seed for seed in range(3, 20) if mazes[seed] not in mazes[:3]]
    (row,) = report.rows
    assert (row["leaked"], row["layouts"], row["verdict"]) == (0, len(set(mazes[:3])), "leaks")
    assert row["same_layout"] == np.isin(mazes[3:], mazes[:3]).mean() > 0
    assert leak(make, "0-2", report.clean_seeds).verdict == "clean"


def test_a_minigrid_goes_by_its_grid():
    class MiniGridEnv(Doors):
        grid = property(lambda self: SimpleNamespace(encode=lambda: self.level % 4))

    report = leak(lambda: type("DoorKey", (MiniGridEnv,), {})(100), "0-2", "10-17")
    assert (report.rows[0]["leaked"], report.rows[0]["same_layout"]) == (0, 0.75)
    assert report.clean_seeds == [11, 15]


def test_with_no_frame_it_says_what_it_cannot_see_and_identify_mends_it():
    class Blind(Doors):
        metadata = {}  # noqa: RUF012

    report = leak(lambda: Blind(foggy=True), "0-9", "10-19")
    assert report.rows[0]["levels"] == 1
    assert "There is no frame" in repr(report)
    assert "There is no frame" in report._repr_html_()
    told = leak(lambda: Blind(foggy=True), "0-9", "10-19", identify=lambda env: env.level)
    assert told.rows[0]["levels"] == 5


def test_a_renderer_that_fails_is_a_warning():
    class Screenless(Doors):
        def render(self):
            raise OSError("no display")

    with pytest.warns(UserWarning, match="No frame is used.*no display"):
        assert leak(Screenless, "0-9", "10-19").rows[0]["levels"] == 5


@pytest.mark.parametrize("kept", ["for each reset", "for each environment"])
def test_it_warns_when_a_seed_does_not_reproduce_its_level(kept):
    numbers = count()

    class Drifting(Doors):
        def __init__(self):
            super().__init__(10**6)
            self.own = next(numbers)

        def choose(self, seed):
            return next(numbers) if kept == "for each reset" else seed + self.own

    with pytest.warns(UserWarning, match="does not reproduce its level"):
        report = leak(Drifting, "0-9", "10-19")
    assert report.settings["reproducible"] is False
    assert "can't be trusted" in repr(report)
    assert report.verdict == "can't tell"


def test_our_own_mazes_by_id_agree_with_their_numbers():
    env = gymnasium.make("mazegap:Mazegap-v0")
    mazes = [env.reset(seed=seed)[1]["maze"] for seed in range(60)]
    row = leak("mazegap:Mazegap-v0", "0-29", "30-59").rows[0]
    assert row["levels"] == len(set(mazes[:30]))
    assert row["leaked"] == np.isin(mazes[30:], mazes[:30]).mean()


def test_unlike_contents_have_unlike_fingerprints():
    values = [1, "1", (1, 2), ((1,), 2), {1: 2}, {1, 2}, np.zeros((1, 2)), np.zeros((2, 1)), None]
    assert len(set(map(fingerprint, values))) == len(values)
    assert fingerprint((np.int64(1), np.array([None, 2]))) == fingerprint((1, [None, 2]))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        *(({"train": bad}, "train must be seeds") for bad in ("9-0", "", "a", 5, [], [-1], [0.5])),
        ({"test": "0-99999999999"}, "1,000,000"),
        ({"env": Doors()}, "a function that makes"),
        ({"env": "Nowhere-v0"}, "PACKAGE:ID"),
        ({"env": "nowhere:Nowhere-v0"}, "No module named 'nowhere'"),
        ({"env": lambda: 3}, "must make a gymnasium.Env"),
        ({"identify": lambda env: None}, "not None"),
        ({"identify": lambda env: object()}, "a value of type object"),
        ({"identify": lambda env: env.grid}, r"test_leak.py, line \d+: AttributeError"),
    ],
)
def test_bad_input_is_refused_with_its_cause(given, cause):
    with pytest.raises(MazegapError, match=cause):
        leak(**{"env": Doors} | given)
