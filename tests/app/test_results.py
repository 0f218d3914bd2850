"""Results made at build time are a cache, and never a second source of truth."""

import pickle

import numpy as np
import pytest

from app.site import ours, results
from episodes import CATALOGUE
from mazegap import Race
from sim.experiments import runner


def test_no_single_move_computes_anything_again(monkeypatch):
    built = results.compute(CATALOGUE, "race")
    usual = Race()
    usual.run()
    empty = runner.Cache(limit=0)
    empty.built = built.measurements
    for move in usual.controls().moves:
        live = Race(**move)
        job = runner.Job(live.job.experiment, live.job.settings, empty)
        with monkeypatch.context() as patch:
            patch.setattr(job.experiment, "measure", lambda case: pytest.fail(f"measured {case}"))
            job.advance()
        assert job.result().rows() == live.run().rows


@pytest.mark.parametrize(
    ("file", "matters"),
    [("sim/chance.py", True), ("episodes/race.py", True), ("episodes/gap_chart.py", False)],
)
def test_results_are_kept_under_all_the_code_that_made_them(monkeypatch, file, matters):
    before, sources = results.code_of("episodes.race", package="episodes"), ours.sources
    monkeypatch.setattr(ours, "sources", lambda *folders: sources(*folders) | {file: b"x = 1"})
    assert (results.code_of("episodes.race", package="episodes") != before) == matters


def test_indexes_load_as_this_machines_own_and_large_numbers_keep_their_value():
    loaded = pickle.loads(results._portable([np.array([1, -2], np.int64), np.array([2**40])]))
    assert [array.tolist() for array in loaded] == [[1, -2], [2**40]]
    assert loaded[0].dtype == np.intp
