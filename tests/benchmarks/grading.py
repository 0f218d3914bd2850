"""Whether `mazegap grade` takes time and memory in proportion to the class."""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil

from app.host.homework import example
from tests.benchmarks.report import report

SMALL, LARGE = 30, 300


def graded(students):
    """Seconds, and the grader's own peak in megabytes, for a short training of each student."""
    source = example("q_learning.py").replace("60_000", "100") + example("compass.py")
    with tempfile.TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), ["Student,ID,Section,Mazes (1)", "Points Possible,,,10"]
        with zipfile.ZipFile(folder / "class.zip", "w") as download:
            for number in range(1, students + 1):
                download.writestr(f"student{number}_{number}_{number}_agent.py", source)
                rows.append(f"Student {number},{number},A,")
        (folder / "book.csv").write_text("\n".join(rows))
        command = [
            sys.executable,
            "-m",
            "episodes",
            "grade",
            folder / "class.zip",
            "--runs=1",
            "--n=1",
        ]
        command += [] if sys.platform == "linux" else ["--trust"]
        outputs = {"gradebook": "book.csv", "marks": "m.csv", "feedback": "f", "html": "all.html"}
        command += [f"--{flag}={folder / name}" for flag, name in outputs.items()]
        environment = os.environ | {"MAZEGAP_CACHE": str(folder / "cache")}
        started, peak = time.perf_counter(), 0
        grader = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        while grader.poll() is None:
            peak = max(peak, grader.memory_info().rss)
            time.sleep(0.05)
        assert grader.returncode == 0 and ",A,\n" not in (folder / "m.csv").read_text()
        return time.perf_counter() - started, peak / 1e6


def measure():
    small, large = graded(SMALL), graded(LARGE)
    for what, unit, few, many in zip(("time", "memory"), ("s", "MB"), small, large, strict=True):
        against, target = f"{SMALL} students, {few:.0f} {unit}", f"at most {LARGE // SMALL}×"
        report(
            f"Grading {LARGE} students: {what}", f"{many:.0f} {unit}", against, many / few, target
        )
