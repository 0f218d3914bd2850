"""Runs each command of an installed Mazegap with its output redirected, on any system."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil

MAZEGAP = shutil.which("mazegap", path=sysconfig.get_path("scripts"))
QUICK = "--runs 1 --n 1"
TRUST = "" if sys.platform == "linux" else "--trust"  # only Linux can confine a student's code

# Each command, and something that it must print.
COMMANDS = {
    "generate --seed 7": "#",
    "experiment diversity-dial --n 16 --format csv": "unseen",
    "solve maze.txt": "█",
    f"evaluate class/agent.py {QUICK}": "gap",
    f"grade class {QUICK} {TRUST} --format csv": ",ok,",
    "experiment gap-chart --learner wide --runs 1 --jobs 2": "unseen",
    "answers 101": "101",
    "build --out site": "Built the site",
}


def page_served(folder: Path) -> str:
    server = psutil.Popen([MAZEGAP, "serve", "--port", "5006"], cwd=folder)
    try:
        for _ in range(120):
            time.sleep(1)
            assert server.poll() is None, "mazegap serve returned"
            try:
                with urllib.request.urlopen("http://127.0.0.1:5006/episodes") as response:
                    return response.read().decode()
            except OSError:
                continue
        raise TimeoutError("mazegap serve did not answer")
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()


with tempfile.TemporaryDirectory(prefix="my work ", ignore_cleanup_errors=True) as scratch:
    folder = Path(scratch)
    (folder / "maze.txt").write_text("█████\n█S G█\n█████\n", "utf-8")
    (folder / "class").mkdir()
    subprocess.run([MAZEGAP, "examples"], cwd=folder, check=True)
    shutil.copy(folder / "examples/wall_follower.py", folder / "class/agent.py")
    for line, expected in COMMANDS.items():
        print("mazegap", line, flush=True)
        printed = subprocess.check_output([MAZEGAP, *line.split()], cwd=folder).decode()
        assert expected in printed, ascii(printed)
    if TRUST:
        refused = subprocess.run([MAZEGAP, "grade", "class"], cwd=folder, capture_output=True)
        assert refused.returncode == 2 and b"--trust" in refused.stderr, refused
    assert "Diversity dial" in page_served(folder)
