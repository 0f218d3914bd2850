"""What one training learned never reaches the next unnoticed."""

import json
import sys
from functools import partial

import pytest

import sim
from sim.homework.loading import AgentFile

AGENT = """
from sim import View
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
quickly = partial(sim.evaluate, seed=7, runs=2, n=2)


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


def notebook(*cells):
    made = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *made]})


def loaded(folder, name, text):
    (folder / name).write_text(text)
    return AgentFile(folder / name).load()


def test_a_notebook_runs_without_its_magics_and_tryouts(folder):
    agent = loaded(
        folder,
        "mine.ipynb",
        notebook(
            "%pip install x\n!ls\nfiles = !ls\nif True:\n    %cd /\nimport sim\nsim.View?",
            "%%bash\nexit 1",
            "%%time\nLOG = []\nfor n in (1, 2): LOG.append(n)\n%time LOG.append(7\n% 4)",
            "class Mine:\n    log = LOG\n    def act(self, view): ...",
            "Mine.rate = float('0.5')\nAgent = Mine\ndisplay(LOG)",
            "one = Agent()\none.log.append('tried')\nreport = sim.evaluate(Mine)\nreport.replay()",
            "def gap(n): return sim.evaluate(Mine, n=n)\ngaps = []\ngaps.append(gap(1))\ngaps[0]",
            "report = 4\nLOG.append(report)",
        ),
    )
    assert (agent.log, agent.rate) == ([1, 2, 3, 4], 0.5)


def test_a_script_keeps_all_but_its_own_evaluation(folder, capsys):
    agent = loaded(
        folder,
        "mine.py",
        "from sim import evaluate\nclass Mine:\n    def act(self, view): ...\n"
        "setattr(Mine, 'rate', 2)\nprint('loading')\nreport = evaluate(Mine)\nprint(report)",
    )
    assert agent.rate == 2 and capsys.readouterr().out == "loading\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (notebook("x = 1", "\n1 / 0"), "mine.ipynb, cell 3, line 2: ZeroDivisionError"),
        (notebook("%ls\ndef (:"), "mine.ipynb, cell 2, line 2: SyntaxError"),
        (notebook("x = 1"), "has no agent"),
        ("print(1)", "not a Jupyter notebook"),
        ('{"cells": [1]}', "not a Jupyter notebook"),
    ],
)
def test_a_notebooks_faults_name_the_cell(folder, text, cause):
    with pytest.raises(sim.MazegapError, match=cause):
        loaded(folder, "mine.ipynb", text)
