"""What one training learned never reaches the next, nor what one test attempt learned."""

import sys
from functools import partial

import pytest

import mazegap
from sim.homework import gap, student
from sim.homework.loading import AgentFile
from sim.mazes.generate import cached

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
    "a default of train()": {"default": ", table={}", "table": "table"},
    "Store.table": {"top": "class Store: table = {}", "table": "Store.table"},
    "helper.TABLE": {"top": "import helper", "table": "helper.TABLE"},
    "LATE": {"in_train": "global LATE; LATE = globals().get('LATE', {})", "table": "LATE"},
    "Mine": {"in_train": "Mine.late = getattr(Mine, 'late', {})", "table": "Mine.late"},
    "held": {"top": "def f(held): return lambda: held\nget = f({})", "table": "get()"},
    "BOX": {"top": "class B: __slots__ = ['t']\nBOX = B(); BOX.t = {}", "table": "BOX.t"},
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
    assert "Note" not in str(report)
    return report.rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("place", PLACES)
def test_a_file_is_loaded_afresh_for_every_training(folder, true_rows, place):
    (folder / "mine.py").write_text(source(**PLACES[place]))
    assert quickly(AgentFile(folder / "mine.py")).rows == true_rows


def defined(text):
    names = {"__name__": "__main__"}
    exec(text, names)
    return names


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("place", PLACES)
def test_a_class_that_shares_its_table_gets_it_back_for_every_training(folder, true_rows, place):
    report = quickly(partial(defined(source(**PLACES[place]))["Mine"]))
    assert report.rows == true_rows
    assert f"own copy of {place}," in str(report) and place in report._repr_html_()


def test_the_cards_two_agents_share_nothing_and_the_class_is_left_as_it_was():
    shared, own = (
        defined(source(**parts))["Mine"] for parts in (PLACES["Mine.table"], {"table": "{}"})
    )
    rows = [mazegap.report_card(agent, runs=1, n=2).rows for agent in (shared, own)]
    assert rows[0] == rows[1] and shared.table == {}


def test_what_cannot_be_put_back_is_refused():
    top = "import io; NOTES = io.StringIO()"
    with pytest.raises(mazegap.MazegapError, match="changed NOTES, which all trainings share"):
        quickly(defined(source(top=top, in_train="NOTES.write('x')", table="{}"))["Mine"])


COUNTER = """
import array, collections, random
import numpy as np
COUNT = 0
class Agent:
    shared = []
    def learn(self, env, seed):
        self.kept = {kept}
    def act(self, view):
        global COUNT
        if view.step == 0:
            {change}
            print({shown})
        return 0
"""


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize(
    ("kept", "change", "shown"),
    [
        ("0", "self.kept += 1; COUNT += 1; self.shared += [1]", "self.kept, COUNT, self.shared"),
        ("0", "self.new = getattr(self, 'new', 0) + 1", "self.new"),
        ("collections.defaultdict(list, a=[])", "self.kept['a'] += [1]", "self.kept"),
        ("collections.Counter('aab')", "self.kept.update('abc')", "self.kept"),
        ("[{1}, array.array('d')]", "self.kept[0] ^= {2}; self.kept[1].append(1)", "self.kept"),
        ("(np.zeros(2),)", "self.kept[0][0] += 1", "self.kept"),
        ("np.random.default_rng(1), random.Random(1)", "pass", "[x.random() for x in self.kept]"),
    ],
)
def test_each_attempt_starts_from_the_trained_agent(folder, capsys, as_file, kept, change, shown):
    text = COUNTER.format(kept=kept, change=change, shown=shown)
    (folder / "mine.py").write_text(text)
    agent = AgentFile(folder / "mine.py") if as_file else defined(text)["Agent"]
    with student.running(agent):
        mazes = cached(7, "test", 3)
        student.play(student.train(agent, mazes, 7), mazes, 7)
    first, *others = capsys.readouterr().out.splitlines()
    assert others == [first, first]


@pytest.mark.parametrize(
    ("method", "learned"),
    [
        ("def learn(self, env, seed): self.q = {}", False),
        ("def learn(self, env, seed): env.reset(); env.step(0)", False),
        ("def learn(self, env, seed): env.reset(); self.q = env.step(0)", True),
        ("def train(self, mazes, seed): pass", False),
        ("def train(self, mazes, seed): self.q = len(mazes)", True),
    ],
)
def test_a_point_says_whether_the_agent_learned_and_how_it_failed(method, learned):
    agent = defined(f"class Agent:\n {method}\n def act(self, view): return 0")["Agent"]
    (point,) = gap.curve(agent, [1], 7, 1, lambda: None)
    assert (point.learned, point.failures) == (learned, {"blocked": 40})
