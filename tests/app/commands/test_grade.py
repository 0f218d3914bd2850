import csv
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import psutil
import pytest

from app import cli
from episodes import CATALOGUE

SETTINGS = ["--seed", "7", "--runs", "1", "--n", "1,2"]
AGENT = """\
import os, subprocess, sys
import numpy as np

class Mine:
    def train(self, mazes, seed):
        if len(mazes) == 2:
            ...

    def act(self, view):
        return np.random.random(4) + [0, 0, view.compass[0], 0]
"""
MARKUP = "=1+1 & it's é.py"
FAULTS = {  # each on line 7, and only with 2 training mazes
    "crashes.py": "import ctypes; ctypes.string_at(0)",
    "eats.py": "food = [b'x' * 10**7 for _ in range(60)]; import time; time.sleep(60)",
    "exits.py": "os._exit(0)",
    "asks.py": "input()",
    MARKUP: r"raise ValueError('<script>\x1b[2J\ud800')",
}


def mazegap(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        cli.main(CATALOGUE, list(map(str, arguments)))
    return out.getvalue(), err.getvalue()


def as_notebook(source):
    cells = [{"cell_type": "code", "source": cell} for cell in ("!ls", source, "Mine().act(0)")]
    return json.dumps({"cells": cells})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("class"), tmp_path_factory.mktemp("out")
    files = {name: AGENT.replace("...", fault) for name, fault in FAULTS.items()}
    files |= {
        "good.py": AGENT.replace("...", "import statistics; open('notes', 'w'); print('noise')"),
        "statistics.py": "raise SystemExit",
        "sub folder/good.ipynb": as_notebook(AGENT),
        ".ipynb_checkpoints/good.ipynb": "",
        "__MACOSX/good.py": "",
        "essay.pdf": "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    before = set(folder.rglob("*"))
    saving = ("--html", out / "all.html", "--csv", out / "all.csv")
    printed, said = mazegap("grade", folder, *SETTINGS, "--memory=400", "--format=json", *saving)
    assert set(folder.rglob("*")) == before
    assert "no sandbox" in said and "essay.pdf" in said
    return folder, out, {(row["file"], row["n"]): row for row in json.loads(printed)["rows"]}


def test_the_numbers_are_those_of_evaluate(graded, monkeypatch):
    folder, _, rows = graded
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    printed, _ = mazegap("evaluate", folder / "sub folder/good.ipynb", *SETTINGS, "--format=json")
    expected = {(row["agent"], row["n"]): row for row in json.loads(printed)["rows"]}
    assert len(rows) == 2 * (len(FAULTS) + 3)
    for file in ("good.py", "sub folder/good.ipynb"):
        for n in (1, 2):
            row = rows[file, n]
            assert (row["status"], row["message"]) == ("ok", "")
            for column in ("seen", "unseen", "unseen_low", "gap"):
                assert row[column] == expected["yours", n][column]
            assert row["generalist"] == expected["generalist", n]["unseen"]
            assert row["compass"] == expected["compass", 0]["unseen"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("crashes.py", "crashes.py, line 7: it crashed Python (Segmentation fault), at n = 2."),
        ("eats.py", "eats.py: it used more than 400 MB of memory, at n = 2."),
        ("exits.py", "exits.py: its process ended with status 0, at n = 2."),
        ("asks.py", "asks.py, line 7: EOFError"),
    ],
)
def test_a_fault_costs_only_its_own_rows(graded, file, message):
    *_, rows = graded
    assert rows[file, 1] == rows["good.py", 1] | {"file": file}
    assert (rows[file, 2]["status"], rows[file, 2]["unseen"]) == ("error", None)
    assert rows[file, 2]["message"].startswith(message)


def test_names_and_messages_stay_text(graded):
    _, out, _ = graded
    rows = list(csv.DictReader((out / "all.csv").read_text("utf-8").splitlines()))
    assert rows[1]["file"] == f"'{MARKUP}"
    assert rows[1]["message"].startswith(rf"'{MARKUP}, line 7: ValueError (<script>\x1b[2J\ud800)")
    page = (out / "all.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "=1+1 &amp; it's é.py" in page
    assert page.count('class="plot"') == len(FAULTS) + 2  # all that have a point to draw


def test_a_timeout_names_its_line_and_leaves_nothing_running(tmp_path):
    pid = tmp_path / ".pid"
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])"
    loop = f"open({str(pid)!r}, 'w').write(str({sleeper}.pid))\n            while True: pass"
    source = AGENT.replace("== 2", "== 1")
    (tmp_path / "löops.py").write_text(source.replace("...", loop))
    # This one never lets go of the interpreter.
    (tmp_path / "sums.ipynb").write_text(as_notebook(source.replace("...", "sum(range(10**12))")))
    printed, _ = mazegap("grade", tmp_path, *SETTINGS, "--timeout", "2")
    assert printed.count(" timeout ") == 4
    assert "löops.py, line 8: still running after 2 s, at n = 1." in printed
    assert "sums.ipynb, cell 2, line 7: still running" in printed
    for process in psutil.process_iter(["status"]):
        if process.pid == int(pid.read_text()):
            assert psutil.wait_procs([process], 5)[0] or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["."], "has no .py or .ipynb file"),
        (["missing"], "is not a folder"),
        ([".", "--timeout", "0"], "timeout must be"),
        ([".", "--n", "1,x"], "n must be"),
        ([".", "--html", "mine.py"], "must end in .html"),
    ],
)
def test_refusals(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        cli.main(CATALOGUE, ["grade", *arguments])
    assert cause in capsys.readouterr().err and not list(Path().iterdir())
