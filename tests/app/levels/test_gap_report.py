import csv
import json
from hashlib import sha256
from math import comb
from pathlib import Path
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest

from app.levels.report import interval
from mazegap import gap
from tests.app.levels import doors
from tests.app.levels.doors import Doors, knowing, train


def opening(*chosen):
    """A train() whose policy always opens the next of these doors. None fails."""
    chosen = iter(chosen)

    def next_door(env, seed):
        door = int(next(chosen))
        return knowing(lambda level: door)(env, seed)

    return next_door


def test_an_interval_is_at_least_students_over_runs_and_one_run_has_none():
    (row,) = gap(Doors, opening(0, 1, 1), n=1, runs=3).rows
    margin = 4.3027 * np.std([-20, 50, 50], ddof=1) / 3**0.5
    assert (row["seen_low"], row["seen_high"]) == pytest.approx((80 / 3 - margin, 80 / 3 + margin))
    (alone,) = gap(Doors, train, n=1, runs=1).rows
    assert (alone["seen"], alone["seen_low"]) == (50, None)


def test_runs_that_agree_leave_room_for_one_that_fails():
    (row,) = gap(Doors, train, n=1, runs=5, episodes=50).rows
    share = 0.025 ** (1 / 5)  # Clopper and Pearson's bound for five out of five
    assert (row["seen_low"], row["seen_high"]) == pytest.approx((-20 + 70 * share, 50), abs=1)
    assert (row["gap_low"], row["gap_high"]) == pytest.approx((70 * share, 70), abs=1)


@pytest.mark.parametrize("runs", [2, 3, 5, 10, 30])
def test_intervals_cover_runs_that_learn_or_fail(runs):
    noise = np.random.default_rng(runs).normal(0, 0.01, runs)
    found = [interval((np.arange(runs) < k) + noise, (0, 1)) for k in range(runs + 1)]
    for truth in np.linspace(0.02, 0.98, 49):
        covering = [k for k, each in enumerate(found) if each.low <= truth <= each.high]
        assert sum(comb(runs, k) * truth**k * (1 - truth) ** (runs - k) for k in covering) > 0.93


def test_where_nothing_was_learned_there_is_no_interval():
    report = gap(Doors, opening(0, 0, 0), n=1, runs=3)
    assert [report.rows[0][name] for name in ("seen", "seen_low", "gap_high")] == [-20, None, None]
    assert "no intervals" in repr(report)
    assert "No intervals" in report.to_svg()


def test_every_run_is_in_the_table_the_files_and_the_chart():
    with pytest.warns(UserWarning, match="run 1 failed"):
        report = gap(Doors, opening(0, None, 1, 1), n=1, runs=4)
    (row,), (line,) = json.loads(report.to_json())["rows"], csv.DictReader(report.to_csv().split())
    assert [row[f"seen_run{run}"] for run in range(4)] == [-20, None, 50, 50]
    assert [line[f"unseen_run{run}"] for run in range(4)] == ["-20.0", "", "50.0", "50.0"]
    assert [(each["run"], each["seen"]) for each in report.runs] == [(0, -20), (2, 50), (3, 50)]
    assert "\n1  2    50.00" in repr(report)
    assert "26.667 (-73.73 to 127.063)" in repr(report)
    rings = ElementTree.fromstring(report.to_svg()).findall(".//{*}g/{*}circle")
    heights = [float(ring.get("cy")[:-1]) for ring in rings]
    assert len(heights) == 9
    assert heights[0] > heights[1] == heights[2]


def test_the_success_rate_is_reported_where_info_has_it():
    class Judged(Doors):
        def step(self, action):
            return *super().step(action)[:4], {"is_success": np.float32(1)} if action else {}

    (row,) = gap(Judged, train, n=2, runs=2).rows
    assert [row[f"{name}_success"] for name in ("seen", "unseen", "new_seeds")] == [1, 0, 0.4]
    assert 0.1 < row["seen_success_low"] < row["seen_success_high"] == row["seen_success_run1"] == 1
    assert "seen_success" not in gap(Doors, train, n=2, runs=1).rows[0]


def test_the_json_says_where_it_came_from():
    report = gap(lambda: gymnasium.make("Doors-v0", levels=7), train, n=1, runs=1)
    assert json.loads(report.to_json())["settings"].items() >= {
        ("env_id", "Doors-v0"),
        ("env_arguments", "{'levels': 7}"),
        ("env_file", "test_gap_report.py"),
        ("train_file", "doors.py"),
        ("train_sha256", sha256(Path(doors.__file__).read_bytes()).hexdigest()),
        ("gymnasium_version", gymnasium.__version__),
        ("numpy_version", np.__version__),
    }
