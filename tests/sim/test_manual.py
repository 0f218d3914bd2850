"""The figures in the manual's pages on the model are what the code gives."""

import doctest
import re

import numpy as np
import pytest

import mazegap
from tests.sim.manual import DOCS, percents, table


def rounded(cells):
    return pytest.approx([float(cell) for cell in cells], abs=0.501)


def test_the_generalists_results():
    (_, *sizes), rows = table("model.md", "Training mazes")
    points = percents("votes", [int(n) for n in sizes], runs=50).values()
    for name, *cells in rows:
        assert [point[name] for point in points] == rounded(cells)


@pytest.mark.smoke
def test_walls_or_goals():
    (_, _, *sizes), rows = table("model.md", "`--vary`")
    for vary, _, *cells in rows:
        points = percents("votes", [int(n) for n in sizes], runs=50, vary=vary.strip("`"))
        assert [point["unseen"] for point in points.values()] == rounded(cells)


@pytest.mark.smoke
@pytest.mark.parametrize(("command", "result"), table("model.md", "Experiment and flags")[1])
def test_other_settings(command, result):
    name, settings = command.strip("`").split()[0], dict(re.findall(r"--(\w+) ([\w-]+)", command))
    rows = [mazegap.experiment(name, seed=seed, **settings).rows[-1] for seed in range(100, 120)]
    columns, cells = zip(*re.findall(r"`(\w+)` (\d+)", result), strict=True)
    assert [100 * np.mean([row[column] for row in rows]) for column in columns] == rounded(cells)


def learners_points(learner):
    """Its points, having checked them against the manual."""
    (_, _, *columns), rows = table("learners.md", "`learner` | Training mazes")
    stated = {int(n): cells for name, n, *cells in rows if name == f"`{learner}`"}
    points = percents(learner, list(stated), runs=5)
    for n, cells in stated.items():
        assert [points[n][column.strip("`")] for column in columns] == rounded(cells)
        assert [points[n]["compass"], points[n]["compass_perfect"]] == rounded([87, 50])
    return points


@pytest.mark.parametrize("learner", ["votes", "reinforce"])
def test_a_table_overfits_one_maze_and_more_mazes_close_the_gap(learner):
    points = learners_points(learner)
    assert points[1]["seen"] > 95
    assert points[1]["unseen"] < 40
    assert points[64]["unseen"] > 70
    assert points[64]["seen"] - points[64]["unseen"] < 20


def test_the_network_memorizes_sixteen_mazes_and_needs_about_a_thousand():
    points = learners_points("network")
    assert points[16]["seen"] > 90
    assert points[16]["unseen"] < 40
    assert points[1024]["unseen"] > 60
    assert points[1024]["seen"] - points[1024]["unseen"] < 12


@pytest.mark.smoke
def test_wide_view_overfits_one_maze_and_passes_the_compass_with_many():
    points = learners_points("wide")
    assert points[1]["seen"] - points[1]["unseen"] > 50
    assert points[1024]["unseen"] > points[1024]["compass"]
    assert points[1024]["perfect"] > points[1024]["compass_perfect"] + 15


def test_the_reading_guide_runs_and_its_files_exist():
    guide = DOCS / "reading-sim.md"
    failed, attempted = doctest.testfile(str(guide), module_relative=False, encoding="utf-8")
    assert attempted > failed == 0
    paths = re.findall(r"`(sim/[\w/.]+)`", guide.read_text("utf-8"))
    assert [path for path in paths if not (DOCS.parent / path).exists()] == []
