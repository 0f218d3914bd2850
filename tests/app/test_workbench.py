"""The workbench's Python, without a browser."""

import json
import subprocess
import sys
from unittest.mock import Mock

import pytest

from app.host import homework
from app.workbench import session
from sim.homework import gap, report
from sim.measure.card import Card
from sim.measure.shifts import SHIFTS

AGENT = """\
class Mine:
    def learn(self, env, seed):
        ...

    def act(self, view):
        return 1
"""


@pytest.fixture(autouse=True)
def one_size(monkeypatch):
    monkeypatch.setattr(gap, "SIZES", (2,))


def ask(source, task="curve", name="mine.py", mazes="loopy", n=""):
    request = {"task": task, "name": name, "source": source, "seed": "7", "runs": "1"}
    request |= {"mazes": mazes, "n": n, "language": "en"}
    messages = []
    session.handle(json.dumps(request), lambda text: messages.append(json.loads(text)))
    return messages


def of_type(messages, kind):
    return [message for message in messages if message["type"] == kind]


@pytest.mark.parametrize("name", homework.STARTERS)
def test_every_starter_runs(name):
    messages = ask(homework.example(name).replace("60_000", "500"), name=name)
    assert messages[-1]["type"] == "done"
    (wall,) = of_type(messages, "wall")
    assert wall["wall"].count("<button") == len(wall["replays"]) == 40
    solved = wall["wall"].count(': solved"')
    assert solved == sum("It reached the goal" in replay for replay in wall["replays"])
    assert f"solves {solved} of these 40" in wall["wall"]


def test_a_replay_says_when_a_move_hits_a_wall():
    (wall,) = of_type(ask(AGENT), "wall")
    assert "it goes right. A wall is in the way." in wall["replays"][0]
    assert "memory rule" not in "".join(wall["replays"])


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (AGENT.replace("return 1", "return {}[0]"), 6, "on step 0 at (5, 7) in training maze 0"),
        (AGENT.replace("...", "def"), 3, "SyntaxError"),
        ("\nimport torch_\n" + AGENT, 2, "There is no module 'torch_' here"),
        ("", None, "has no agent"),
        ("\nfrom sim import View\n" + AGENT, 2, "write from mazegap import View"),
    ],
)
def test_a_fault_gives_its_line(source, line, cause):
    fault = ask(source)[-1]
    assert (fault["type"], fault["line"]) == ("error", line) and cause in fault["message"]


def test_printing_stops_at_the_limit_and_says_so():
    messages = ask("print('once')\n" + AGENT.replace("return 1", "return print('x' * 99) or 1"))
    shown, cut = "".join(piece["text"] for piece in of_type(messages, "print")).rsplit("\n", 1)
    assert shown.count("once") == 1 and len(shown) == session.PRINT_LIMIT
    assert cut == "[Only the first 10,000 characters are shown.]"


def test_the_last_of_several_agents_gets_the_report_card():
    messages = ask(AGENT + "class Other(Mine): ...", "card", "random.py")
    (numbers,) = of_type(messages, "numbers")
    assert numbers["command"] == "mazegap evaluate random.py --seed 7 --runs 1 --card"
    assert numbers["csv"].startswith("shift,") and "Other" in messages[-1]["words"]


@pytest.mark.parametrize(
    ("rates", "words"),
    [
        ((0, 0, 0), "solves 0% of new ones under every shift."),
        ((0.5, 0.25, 0.251), "does worst, at 25%, under each of: floor-colour, unseen-colour."),
        ((0.5, 0.25, 0.3), "does worst, at 25%, under floor-colour."),
    ],
)
def test_the_cards_sentence_is_true_when_shifts_tie(rates, words):
    lines = [
        Mock(shift=shift, **{"grade.success.value": rate})
        for shift, rate in zip(SHIFTS.values(), rates, strict=False)
    ]
    assert report.card_sentence(Card(lines), "A", 8) == f"Trained on 8 mazes, A {words}"


def test_one_turned_tree_gives_what_its_command_gives(tmp_path):
    source = homework.example("compass.py")
    (loopy,), (tree,) = (
        of_type(ask(source, mazes=kind, n="1"), "numbers") for kind in ("loopy", "turned-tree")
    )
    (tmp_path / "mine.py").write_text(source)
    words = [*tree["command"].split()[3:], "--format", "csv"]
    command = [sys.executable, "-m", "episodes", "evaluate", tmp_path / "mine.py", *words]
    printed = subprocess.check_output(command, text=True)
    assert printed == tree["csv"] != loopy["csv"]


@pytest.mark.parametrize("name", ["random.py", "numpy.py", "mazegap.py", "sim.py"])
def test_the_class_called_agent_is_run_whatever_the_file_is_called(name):
    source = "import mazegap, numpy, random\nrandom.random()\n" + AGENT.replace("Mine", "Agent")
    messages = ask(source + "class Other(Agent): ...\nmazegap.evaluate(Agent)", name=name)
    assert "Agent solves" in messages[-1]["words"]
    assert any("skipped" in note for note in of_type(messages, "notes")[0]["notes"])


def test_a_slip_does_not_outlive_its_run():
    assert ask("import numpy as np\nnp.random.seed = 1\n" + AGENT)[-1]["type"] == "done"
    assert ask("import numpy as np\nnp.random.seed(1)\n" + AGENT)[-1]["type"] == "done"
