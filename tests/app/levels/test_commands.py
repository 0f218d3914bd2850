import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from app import cli
from episodes import CATALOGUE

STEPS = "\n    env.reset(), env.step(0)\n    return lambda _: 1"


@pytest.fixture
def mazegap(tmp_path, monkeypatch, capfd):
    shutil.copy(Path(__file__).with_name("doors.py"), tmp_path / "my doors.py")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", sys.dont_write_bytecode)

    def run(*arguments):
        try:
            cli.main(CATALOGUE, arguments)
        except SystemExit as stop:
            return stop.code, *capfd.readouterr()
        return 0, *capfd.readouterr()

    return run


def test_leak(mazegap):
    split = ("leak", "my doors.py:make", "--train", "0-2", "--test", "5-9")
    assert mazegap(*split, "--format", "csv")[1].splitlines()[1] == "3,3,5,0.6,,,leaks"
    assert mazegap(*split, "--clean")[1] == "8\n9\n"
    code, _, error = mazegap(*split, "--clean", "--identify", "my doors.py")
    assert code == 2
    assert "No test seed is clean" in error
    code, out, error = mazegap(*split, "--test", "3-4", "--clean")
    assert (code, out, error.count("Can't tell")) == (2, "", 1)


def test_gap_in_two_processes_keeps_standard_output_for_the_result(mazegap):
    with Path("my doors.py").open("a") as file:
        file.write("\nquiet = train\ndef train(env, seed): print('hi'); return quiet(env, seed)\n")
    flags = ("--n", "1,4", "--runs", "1", "--format", "json", "--csv", "a.csv", "--chart", "a.svg")
    code, out, error = mazegap("gap", "Doors-v0", "my doors.py", "--jobs", "2", *flags)
    assert (code, error.count("hi")) == (0, 2)
    assert [row["new_seeds"] for row in json.loads(out)["rows"]] == [-6, 36]
    assert Path("a.csv").read_text().startswith("n,seen,seen_low")
    assert "Doors-v0: the gap" in Path("a.svg").read_text("utf-8")


def test_a_file_that_cannot_be_saved_costs_no_other(mazegap, monkeypatch):
    def write_bytes(path, data, write=Path.write_bytes):
        if data.startswith(b"n,"):
            raise OSError(28, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    flags = ("--n=1", "--runs=1", "--csv=a.csv", "--chart=a.svg")
    code, out, error = mazegap("gap", "Doors-v0", "my doors.py", *flags)
    assert code == 2 and "seen" in out and "a.csv: No space" in error
    assert 'd="M0 12.5H100"' in Path("a.svg").read_text("utf-8")  # one size is drawn as a level


def test_a_process_that_crashes_costs_only_its_own_training(mazegap):
    Path("crash.py").write_text(
        "import os\ndef train(env, seed):\n    if seed == 1: os._exit(9)" + STEPS
    )
    flags = ("--n", "1", "--runs", "3", "--jobs", "2", "--format", "json")
    code, out, error = mazegap("gap", "my doors.py", "crash.py", *flags)
    assert (code, json.loads(out)["rows"][0]["runs"]) == (0, 2)
    assert "n=1 in run 0 failed" in error


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("way", ["SIGKILL", "SIGINT"])
def test_workers_end_with_their_parent(mazegap, way):
    Path("slow.py").write_text(
        "import os, time\ndef train(env, seed): os.write(2, b'%d\\n' % os.getpid()); time.sleep(60)"
    )
    command = [
        sys.executable,
        "-m",
        "episodes",
        "gap",
        "my doors.py",
        "slow.py",
        "--n=1",
        "--jobs=2",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as parent:
        workers = [psutil.Process(int(parent.stderr.readline())) for _ in range(2)]
        parent.send_signal(getattr(signal, way))
        parent.communicate(timeout=30)  # the pipe is open for as long as any worker lives
    assert not psutil.wait_procs(workers, timeout=10)[1]


def test_an_interrupted_gap_prints_what_it_has(mazegap):
    Path("stop.py").write_text(
        "def train(env, seed):\n    if seed != 1: raise KeyboardInterrupt" + STEPS
    )
    code, out, error = mazegap("gap", "my doors.py", "stop.py", "--n", "1", "--csv", "a.csv")
    assert (code, error) == (130, "")
    assert "Interrupted, with 1 of 5" in out
    assert Path("a.csv").read_text().splitlines()[1].startswith("1,50.0")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "Can't read bad.py"),
        ("x = 1", "bad.py has no function called train"),
        ("\nimport nowhere", "bad.py, line 2: ModuleNotFoundError"),
        ("\ndef train(", "bad.py, line 2: SyntaxError"),
        ("def train(env): pass", "bad.py, line 1: TypeError"),
    ],
)
def test_a_bad_file_gets_one_line(mazegap, source, cause):
    if source:
        Path("bad.py").write_text(source)
    code, out, error = mazegap("gap", "my doors.py", "bad.py", "--n", "1")
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error
