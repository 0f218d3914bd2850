import csv
import io
import json
import os
import re
import subprocess
import sys
import time
import zipfile
from base64 import b64decode
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import psutil
import pytest

from app import cli
from app.assets import EXAMPLES
from app.host.homework import example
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
    cells = [{"cell_type": "code", "source": cell} for cell in ("1", source, "Mine()")]
    return json.dumps({"cells": cells})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("class"), tmp_path_factory.mktemp("out")
    files = {name: AGENT.replace("...", fault) for name, fault in FAULTS.items()}
    files |= {
        "good.py": AGENT.replace("...", "import statistics; print('noise')"),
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


def test_the_numbers_are_those_of_evaluate(graded):
    folder, _, rows = graded
    printed, _ = mazegap("evaluate", folder / "sub folder/good.ipynb", *SETTINGS, "--format=json")
    expected = {(row["agent"], row["n"]): row for row in json.loads(printed)["rows"]}
    assert len(rows) == 2 * (len(FAULTS) + 3)
    for file in ("good.py", "sub folder/good.ipynb"):
        for n in (1, 2):
            row = rows[file, n]
            assert (row["status"], row["agent"]) == ("ok", "Mine")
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
    assert all(
        rows[file, 1][key] == rows["good.py", 1][key] for key in ("status", "seen", "unseen")
    )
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
    wait_for(lambda: has_ended(pid))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_grader_leaves_nothing_running_and_goes_on_from_there(tmp_path):
    log, pid, go, scratch = (tmp_path / name for name in ("log", "pid", "go", "scratch"))
    (folder := tmp_path / "class").mkdir(), scratch.mkdir()
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(999)'])"
    stalls = f"open({str(pid)!r}, 'w').write(str({sleeper}.pid)); sum(range(10**13))"
    (folder / "a.py").write_text(AGENT.replace("...", f"open({str(log)!r}, 'a').write('x')"))
    (folder / "b.py").write_text(
        AGENT.replace("...", f"if not os.path.exists({str(go)!r}): {stalls}")
    )
    command = ["grade", folder, "--runs", "1", "--n", "2"]
    environment = os.environ | {"TMPDIR": str(scratch), "PYTHON_CPU_COUNT": "1"}
    with subprocess.Popen([sys.executable, "-m", "episodes", *command], env=environment) as grader:
        try:
            wait_for(lambda: pid.exists() and pid.read_text())
        finally:
            grader.kill()
    wait_for(lambda: has_ended(pid) and not list(scratch.iterdir()))
    go.touch()
    printed, said = mazegap(*command)
    assert "1 of 2 were graded earlier" in said and printed.count(" ok ") == 2
    assert log.read_text() == "x"


def test_from_the_download_to_the_gradebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follower = example("compass.py")
    wanders = "[(env.reset(), env.step(0)) for _ in range(12)]"
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("dupontzoé_LATE_11_901_mine-1.py", follower)
        archive.writestr("doejane_12_902_agent.py", "from app import Base\nclass Agent(Base): ...")
        helper = follower.replace("HeadForTheGoal", "Base").replace(" pass", f" {wanders}")
        archive.writestr("doejane_12_903_app.py", helper)
        archive.writestr("roemax_13_904_agent.py", "import no_such_library\n" + follower)
        archive.writestr("gone_19_905_essay.pdf", "")
    Path("book.csv").write_text(
        "Student;ID;Section;Mazes (5)\nPoints Possible;;;10,00\n"
        "Dupont, Zoé;11;A;\nDoe, Jane;12;A;\nRoe, Max;13;A;\nPoe, <Sam>;14;A;\n",
        "utf-8",
    )
    settings = [*SETTINGS, "--mazes=binary-tree", "--test-seed=424242", "--format=json"]
    command = ["grade", "class.zip", *settings, "--gradebook=book.csv", "--max-steps=10"]
    printed, said = mazegap(*command, "--marks=out.csv", "--feedback=pages", "--full-at=0.8")
    assert "Not installed: no_such_library, imported by Roe, Max." in said
    rows = json.loads(printed)["rows"]
    columns = ("student", "id", "late", "status", "agent", "flags")
    assert [row["n"] for row in rows] == [1, 2] * 5
    assert [tuple(map(row.get, columns)) for row in rows[1::2]] == [
        ("Dupont, Zoé", "11", True, "ok", "HeadForTheGoal", "unchanged starter (compass.py)"),
        ("Doe, Jane", "12", False, "ok", "Agent", "too many steps (12)"),
        ("Roe, Max", "13", False, "error", None, "unchanged starter (compass.py)"),
        ("Poe, <Sam>", "14", None, "missing", None, ""),
        ("gone", "19", False, "error", None, "not in the gradebook"),
    ]
    own = json.loads(mazegap("evaluate", EXAMPLES / "compass.py", *settings)[0])["rows"][1]
    assert 0 < own["unseen"] == rows[1]["unseen"] < 0.8
    mark = f"{10 * (own['unseen'] / 0.8):.2f}".replace(".", ",")
    expected = Path("book.csv").read_text("utf-8").replace("A;\n", f"A;{mark}\n", 2)
    assert Path("out.csv").read_text("utf-8") == expected

    pages = {file.name: file.read_text("utf-8") for file in Path("pages").iterdir()}
    assert len(pages) == 5 and "Poe, &lt;Sam&gt;" in pages["Poe_Sam_14.html"]
    assert "no_such_library" in pages["Roe_Max_13.html"]
    page = pages["Dupont_Zoé_11.html"]
    replay = b64decode(re.search('base64,([^"]+)', page)[1]).decode()
    assert 'class="plot"' in page and replay.count("solved in") == round(40 * own["unseen"])
    assert not re.search("Jane|Roe|starter|424242", re.sub('base64,[^"]+', replay, page))

    with pytest.raises(SystemExit, match="2"):  # a folder with no ids
        mazegap("grade", EXAMPLES, "--gradebook=book.csv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["."], "has no .py or .ipynb file"),
        (["missing"], "is not a folder"),
        ([".", "--timeout", "0"], "timeout must be"),
        ([".", "--marks", "out.csv"], "name that with --gradebook"),
        ([".", "--marks", "a.csv", "--gradebook", "a.csv"], "a different file"),
        ([".", "--zero-at", "0.8", "--full-at", "0.5"], "must be a higher score"),
        ([".", "--full-at", "75"], "full-at must be a number from 0 to 1"),
        ([".", "--n", "1,x"], "n must be"),
        ([".", "--html", "mine.py"], "must end in .html"),
    ],
)
def test_refusals(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        cli.main(CATALOGUE, ["grade", *arguments])
    assert cause in capsys.readouterr().err and not list(Path().iterdir())
