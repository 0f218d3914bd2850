import json
import sys
from pathlib import Path

import pytest

from mazegap import MazegapError, gap
from tests.app.levels.doors import Doors, train

# Each reads a setting that is 10 at first. With more than 100 it opens the right door.
SCRIPTS = {
    "a constant": "STEPS = {}\ndef steps(): return STEPS",
    "a default": "def steps(given={}): return given",
    "a closure": "steps = (lambda given: lambda: given)({})",
    "a dict": "SETTINGS = dict(steps={})\nsteps = lambda: [SETTINGS[key] for key in ['steps']][0]",
    "an array": "import numpy\nA = numpy.zeros(9999); A[5000] = {}\nsteps = lambda: A.max()",
    "a class": "class Settings:\n @property\n def n(self): return {}\nsteps = lambda: Settings().n",
    "an object": "import argparse\nARGS = argparse.Namespace(n={})\nsteps = lambda: ARGS.n",
    "a cached function": "import functools\n@functools.cache\ndef steps(): return {}",
    "a module": "import mine\nmine.STEPS = {}\nsteps = lambda: mine.STEPS",
}
TRAIN = """
import threading
LOCK = threading.Lock()
def train(env, seed):
    with LOCK:
        env.reset(), env.step(0)
    door = int(steps() > 100)
    return lambda level: door
"""


def in_a_notebook(cell):
    exec(cell + TRAIN, names := {"__name__": "__main__"})
    return names["train"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("STEPS = 10")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield tmp_path
    sys.modules.pop("mine", None)


def resumed(folder, train, env=Doors):
    report = gap(env, train, 1, 1, episodes=2, resume=folder / "kept.jsonl")
    return report.rows[0]["seen"], repr(report)


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_a_change_to_what_train_reads_is_noticed(folder, script):
    assert resumed(folder, in_a_notebook(script.format(10)))[0] == -20
    seen, printed = resumed(folder, in_a_notebook(script.format(5000)))
    assert seen == 50
    assert "1 of 1 trainings are done again" in printed
    seen, printed = resumed(folder, in_a_notebook("other = step = 1\n" + script.format(10)))
    assert seen == -20
    assert "1 of 1 trainings were read" in printed


def test_a_class_is_the_users_even_if_a_tool_runs_their_script(folder, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "__file__", json.__file__, raising=False)
    for steps, seen in ((10, -20), (5000, 50)):
        assert resumed(folder, in_a_notebook(SCRIPTS["a class"].format(steps)))[0] == seen


def test_a_change_to_a_file_that_train_imports_when_called_is_noticed(folder):
    script = "def steps():\n from mine import STEPS\n return STEPS"
    assert resumed(folder, in_a_notebook(script))[0] == -20
    del sys.modules["mine"]
    (folder / "mine.py").write_text("STEPS = 5000")
    assert resumed(folder, in_a_notebook(script))[0] == 50


def test_a_change_to_the_environments_rules_is_noticed(folder):
    for prize in (1, 2):

        class Paying(Doors):
            def step(self, action, prize=prize):
                return 0, prize, True, False, {}

        assert resumed(folder, train, Paying)[0] == prize


def test_a_file_of_version_0_2_opens_and_is_told_why_it_is_not_used(folder):
    old = (
        '{"format": 1, "experiment": "gap"}\n{"n": 1, "run": 0, "seen": 7.0, "unseen": -20.0, '
        '"new_seeds": -6.0, "cut": 0, "key": "5d41"}'
    )
    (folder / "kept.jsonl").write_text(old)
    seen, printed = resumed(folder, train)
    assert seen == 50
    assert "chance repeated with the level" in printed
    assert (folder / "kept.jsonl").read_text().startswith(old + "\n")
    assert "done again" not in resumed(folder, train)[1]


def test_finished_trainings_survive_an_interruption_and_are_not_repeated(tmp_path):
    calls, kept = tmp_path / "calls", tmp_path / "kept.jsonl"

    def stopped_once(env, seed):
        with calls.open("a") as file:
            file.write("x")
        if calls.read_text() == "xxxx":
            raise KeyboardInterrupt
        return train(env, seed)

    with pytest.warns(UserWarning, match="Interrupted, with 3 of 4"):
        partial = gap(Doors, stopped_once, [1, 2], 2, resume=kept)
    assert [row["runs"] for row in partial.rows] == [2, 1]
    with kept.open("a") as file:
        file.write('\n{"n": 2, "ru')
    whole = gap(Doors, train, [1, 2], 2).rows
    for encoding in ("utf-16", "utf-8-sig"):
        assert gap(Doors, stopped_once, [1, 2], 2, resume=kept).rows == whole
        kept.write_text(kept.read_text("utf-8"), encoding, newline="\r\n")
    assert calls.read_text() == "xxxxx"


def test_a_full_disk_costs_neither_the_file_nor_the_report(folder, monkeypatch):
    def full(path, data):
        with path.open("wb") as file:
            file.write(data[:9])
        raise OSError(28, "No space left on device")

    def filling(env, seed):
        monkeypatch.setattr(Path, "write_bytes", full)
        return train(env, seed)

    resumed(folder, train)
    before = (folder / "kept.jsonl").read_text()
    with pytest.warns(UserWarning, match="not kept for a later call.*No space"):
        assert resumed(folder, lambda *given: filling(*given))[0] == 50
    assert (folder / "kept.jsonl").read_text() == before
    assert json.loads(before.splitlines()[1])["scores"]["seen"] == 50


def test_another_file_is_not_written_into(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(MazegapError, match="gap did not write it"):
        gap(Doors, train, 1, resume=notes)
    assert notes.read_text() == "mine"
