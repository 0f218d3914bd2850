"""What one training learned never reaches the next unnoticed."""

import sys
from functools import partial

import pytest

import mazegap
from sim.homework.loading import AgentFile

AGENT = """
from mazegap import View
{top}
class Mine:
    {in_class}
    def train(self, mazes, seed{default}):
        {in_train}
        self.kept = {table}
        for maze in mazes:
            for row, col in zip(*(maze.distance > 0).nonzero()):
                view = View.at(maze, (row, col))
                near = maze.distance[[row - 1, row, row + 1, row], [col, col + 1, col, col - 1]]
                key = view.walls, view.compass
                self.kept[key] = self.kept.get(key, 0) + (near == maze.distance[row, col] - 1)
    def act(self, view):
        return self.kept.get((view.walls, view.compass), [0] * 4)
"""
PLACES = {
    "Mine.table": {"in_class": "table = {}", "table": "self.table"},
    "TABLE": {"top": "TABLE = {}", "table": "TABLE"},
    "the default of table in train()": {"default": ", table={}", "table": "table"},
    "Store.table": {"top": "class Store: table = {}", "table": "Store.table"},
    "helper": {"top": "import helper", "table": "helper.TABLE"},
}
quickly = partial(mazegap.evaluate, seed=7, runs=2, n=2)


def source(**parts):
    return AGENT.format(**dict.fromkeys(("top", "in_class", "default", "in_train"), "") | parts)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    (tmp_path / "helper.py").write_text("TABLE = {}")
    yield tmp_path
    sys.modules.pop("helper", None)


@pytest.fixture(scope="module")
def true_rows():
    names = {}
    exec(source(table="{}"), names)
    report = quickly(names["Mine"])
    assert "Warning" not in str(report)
    return report.rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("place", PLACES)
def test_a_file_is_loaded_afresh_for_every_training(folder, true_rows, place):
    (folder / "mine.py").write_text(source(**PLACES[place]))
    assert quickly(AgentFile(folder / "mine.py")).rows == true_rows


@pytest.mark.parametrize("place", PLACES)
def test_a_class_that_shares_its_table_is_told_so(folder, true_rows, place):
    (folder / "mine.py").write_text(source(**PLACES[place]))
    names = {"__name__": "__main__"}
    exec((folder / "mine.py").read_text(), names)
    with pytest.warns(UserWarning, match="numbers are wrong") as caught:
        report = quickly(partial(names["Mine"]))
    assert report.rows != true_rows and caught[0].filename == __file__
    assert f"Warning: {place} changed" in str(report) and place in report._repr_html_()
