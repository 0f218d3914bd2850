"""Beside the runner's cache, what several cases share is kept by small ones of its own."""

import gc
from functools import lru_cache

import pytest

from sim import experiments
from sim.experiments import runner
from sim.work import complete

LIGHT = {
    "maze-swap": {},
    "diversity-dial": {"n": 4},
    "gap-chart": {"runs": 1},
    "race": {},
    "shortcut": {"runs": 1},
    "shift-test": {"runs": 1, "n": 2},
    "offline": {"runs": 1, "n": 2, "transitions": 1000},
    "remedies": {"runs": 1},
}


@pytest.fixture(scope="module")
def caches():
    for name in experiments.NAMES:
        experiments.load(name)
    kind, textbook = type(lru_cache(print)), ("mazes", "world", "agents", "measure", "experiments")
    ours = tuple(f"sim.{folder}." for folder in textbook)
    return [f for f in gc.get_objects() if type(f) is kind and str(f.__module__).startswith(ours)]


def test_each_has_a_limit(caches):
    assert len(caches) > 10
    assert all(cache.cache_info().maxsize for cache in caches)


@pytest.mark.parametrize("name", LIGHT)
def test_none_changes_a_number(caches, name):
    experiment = experiments.load(name)
    settings = experiment.Settings(seed=6, **LIGHT[name])
    afresh = {}
    for case in dict.fromkeys(experiment.cases(settings)):
        for cache in caches:
            cache.cache_clear()
        afresh[case] = complete(experiment.measure(case))
    assert experiment.summarize(settings, afresh).rows() == runner.run(experiment, settings).rows()
