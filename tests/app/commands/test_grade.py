import csv
import errno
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
from app.commands.grading import journal
from app.host.homework import example
from episodes import CATALOGUE

SETTINGS = ["--seed", "7", "--test-seed", "424242", "--runs", "1", "--n", "1,2"]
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
    assert "essay.pdf" in said and "help another file: statistics.py" in said
    return folder, out, {(row["file"], row["n"]): row for row in json.loads(printed)["rows"]}


def test_the_numbers_are_those_of_evaluate(graded):
    folder, _, rows = graded
    printed, _ = mazegap("evaluate", folder / "sub folder/good.ipynb", *SETTINGS, "--format=json")
    expected = {(row["agent"], row["n"]): row for row in json.loads(printed)["rows"]}
    assert len(rows) == 2 * (len(FAULTS) + 2)
    for file in ("good.py", "sub folder/good.ipynb"):
        for n in (1, 2):
            row = rows[file, n]
            assert (row["status"], row["agent"]) == ("ok", "Mine")
            for column in ("seen", "unseen", "unseen_low", "gap"):
                assert row[column] == expected["yours", n][column]
            assert row["mark"] == (round(100 * row["unseen"], 2) if n == 2 else None)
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


def sleeper(tag):
    return f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(999)', {str(tag)!r}])"


def sleepers(tag):
    return [x for x in psutil.process_iter(["cmdline"]) if str(tag) in (x.info["cmdline"] or ())]


def test_a_timeout_names_its_line_and_leaves_nothing_running(tmp_path):
    loop = f"{sleeper(tmp_path / 'tag')}\n            while True: pass"
    source = AGENT.replace("== 2", "== 1")
    (tmp_path / "löops.py").write_text(source.replace("...", loop))
    # This one never lets go of the interpreter.
    (tmp_path / "sums.ipynb").write_text(as_notebook(source.replace("...", "sum(range(10**12))")))
    printed, _ = mazegap("grade", tmp_path, *SETTINGS, "--timeout", "2")
    assert printed.count(" timeout ") == 4
    assert "löops.py, line 8: still running after 2 s, at n = 1." in printed
    assert "sums.ipynb, cell 2, line 7: still running" in printed
    wait_for(lambda: not sleepers(tmp_path / "tag"))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_grader_leaves_nothing_running_and_goes_on_from_there(tmp_path):
    log, tag, go, scratch = (tmp_path / name for name in ("log", "tag", "go", "scratch"))
    (folder := tmp_path / "class").mkdir(), scratch.mkdir()
    stalls = f"{sleeper(tag)}; sum(range(10**13))"
    (folder / "a.py").write_text(AGENT.replace("...", f"open({str(log)!r}, 'a').write('x')"))
    (folder / "b.py").write_text(
        AGENT.replace("...", f"if not os.path.exists({str(go)!r}): {stalls}")
    )
    command = ["grade", folder, "--runs", "1", "--n", "2", "--trust"]  # so that a.py can write
    environment = os.environ | {"TMPDIR": str(scratch), "PYTHON_CPU_COUNT": "1"}
    with subprocess.Popen([sys.executable, "-m", "episodes", *command], env=environment) as grader:
        try:
            wait_for(lambda: sleepers(tag))
        finally:
            grader.kill()
    wait_for(lambda: not sleepers(tag) and not list(scratch.iterdir()))
    go.touch()
    printed, said = mazegap(*command)
    assert "1 of 2 were graded earlier" in said and printed.count(" ok ") == 2
    assert log.read_text() == "x" and "secret test seed" in said


def test_from_the_download_to_the_gradebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follower = example("compass.py")
    copied = "unchanged starter (compass.py)"
    wanders = "self.seen = [(env.reset(), env.step(0)) for _ in range(12)]"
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
    settings = [*SETTINGS, "--mazes=binary-tree", "--format=json"]
    command = ["grade", "class.zip", *settings, "--gradebook=book.csv", "--max-steps=10"]
    printed, said = mazegap(*command, "--marks=out.csv", "--feedback=pages", "--full-at=0.8")
    assert "Not installed: no_such_library, imported by Roe, Max." in said
    rows = json.loads(printed)["rows"]
    columns = ("student", "id", "late", "status", "agent", "flags")
    assert [row["n"] for row in rows] == [1, 2] * 5
    assert [tuple(map(row.get, columns)) for row in rows[1::2]] == [
        ("Dupont, Zoé", "11", True, "ok", "HeadForTheGoal", f"{copied}; never trains"),
        ("Doe, Jane", "12", False, "ok", "Agent", "too many steps (12)"),
        ("Roe, Max", "13", False, "error", None, copied),
        ("Poe, <Sam>", "14", None, "missing", None, ""),
        ("gone", "19", False, "error", None, "not in the gradebook"),
    ]
    own = json.loads(mazegap("evaluate", EXAMPLES / "compass.py", *settings)[0])["rows"][1]
    assert 0 < own["unseen"] == rows[1]["unseen"] < 0.8
    mark = f"{10 * (own['unseen'] / 0.8):.2f}".replace(".", ",")
    expected = Path("book.csv").read_text("utf-8").replace("A;\n", f"A;{mark}\n", 2)
    assert Path("out.csv").read_text("utf-8") == expected

    pages = {file.name: file.read_text("utf-8") for file in Path("pages").iterdir()}
    assert len(pages) == 4 and "no_such_library" in pages["roemax_13_904_feedback.html"]
    page, solved = pages["dupontzoé_LATE_11_901_feedback.html"], round(40 * own["unseen"])
    assert f"10 × ({2.5 * solved:g} − 0) / (80 − 0) = {mark.replace(',', '.')}" in page
    assert f"solved {solved} of 40" in page and f"of {40 - solved} failed attempts, was" in page
    assert f"Compass follower</th><td>{rows[1]['compass']:.1%}" in page
    replay = b64decode(re.search('base64,([^"]+)', page)[1]).decode()
    assert 'class="plot"' in page and replay.count("solved in") == round(40 * own["unseen"])
    assert not re.search("Jane|Roe|starter|424242", re.sub('base64,[^"]+', replay, page))

    with pytest.raises(SystemExit, match="2"):  # a folder with no ids
        mazegap("grade", EXAMPLES, "--gradebook=book.csv")


def test_a_team_is_run_once_and_a_rerun_has_the_same_secret_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for team, source in (("Owls_11", example("go_right.py")), ("Larks_12", AGENT)):
        (folder := Path("class", f"{team}_assignsubmission_file")).mkdir(parents=True)
        (folder / "agent.py").write_text(source)
    Path("book.csv").write_text(
        "Identifier,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n"
        "Participant 11,Submitted,Larks,,20,Yes,-\nParticipant 12,Draft,Owls,,20,No,-\n"
        "Participant 13,Submitted,Larks,3,20,Yes,3/5/26\n"
    )
    command = ["grade", "class", "--runs=1", "--n=1", "--gradebook=book.csv", "--format=json"]
    printed, said = mazegap(*command, "--marks=out.csv", "--feedback=pages")
    first = json.loads(printed)
    lark, owl, other_lark = first["rows"]
    assert (lark["agent"], owl["agent"], lark["mark"]) == ("Mine", "GoRight", other_lark["mark"])
    marks = [row["Grade"] for row in csv.DictReader(Path("out.csv").read_text().splitlines())]
    assert marks == [f"{20 * row['unseen']:.2f}" for row in first["rows"]]
    assert "copy" not in lark["flags"] and owl["flags"].startswith("only a draft")
    assert "are locked: Participant 12." in said and "records: Participant 13." in said
    assert sorted(page.name for page in Path("pages").iterdir()) == [
        f"{team}_assignsubmission_file_feedback.html" for team in ("Larks_12", "Owls_11")
    ]
    assert all('class="plot"' in page.read_text("utf-8") for page in Path("pages").iterdir())
    secret = first["settings"]["test_seed"]
    assert f"secret test seed is {secret}." in said
    assert json.loads(mazegap(*command, "--fresh")[0]) == first
    assert journal.secret_seed(Path("another class")) != secret


@pytest.mark.parametrize(
    ("full", "cause", "has_marks"),
    [
        ("cache", "set MAZEGAP_CACHE", False),
        ("scratch", "set TMPDIR", False),
        ("out", "marks.csv: No space", False),
        ("pages", "feedback.html: No space", True),
    ],
)
def test_a_full_disk_is_named_and_costs_nothing_else(tmp_path, monkeypatch, full, cause, has_marks):
    monkeypatch.chdir(tmp_path)
    for folder in ("class", "scratch", "out"):
        Path(folder).mkdir()
    Path("class/doe_1_2_agent.py").write_text(AGENT)
    Path("book.csv").write_text("Student,ID,Section,Mazes (5)\nPoints Possible,,,10\nDoe,1,A,\n")
    Path("out/marks.csv").write_text("earlier")
    monkeypatch.setenv("MAZEGAP_CACHE", "cache")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))

    def write_bytes(path, data, write=Path.write_bytes):
        if path.resolve().is_relative_to(tmp_path / full) and path.name != "task":
            write(path, data[:9])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    saving = ["--gradebook=book.csv", "--marks=out/marks.csv", "--feedback=pages"]
    with redirect_stderr(io.StringIO()) as said, pytest.raises(SystemExit, match="2"):
        cli.main(CATALOGUE, ["grade", "class", "--runs=1", "--n=1", *saving])
    assert cause in said.getvalue() and len(list(Path("out").iterdir())) == 1
    assert Path("out/marks.csv").read_text().startswith("Student" if has_marks else "earlier")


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
