"""`./run bench [NAME...]`: pairs measured side by side. docs/benchmarks.md has the method."""

import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks import (
    builds,
    classroom,
    cores,
    grading,
    levels,
    playground,
    starting,
    waiting,
)
from tests.browser.hosts import ROOT

IN_BROWSER = {
    "run": builds.first_run,
    "build": builds.measure,
    "start": starting.start,
    "early": starting.before_python,
    "dial": waiting.dial,
    "steps": waiting.steps,
    "labs": waiting.labs,
    "charts": waiting.charts,
    "cores": cores.measure,
    "heap": cores.heap,
    "class": classroom.measure,
    "playground": playground.measure,
}
NAMES = (*IN_BROWSER, "core", "gap", "grading")


def main(names):
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {unknown.pop()!r}; try {', '.join(NAMES)}.")
    print("| What | Measured | Against | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    if set(names) - {"core", "gap", "grading"}:
        with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
            released = builds.Version(Path(scratch, "released"), builds.RELEASED)
            ours = builds.Version(Path(scratch, "ours"))
            for name in (name for name in IN_BROWSER if name in names):
                IN_BROWSER[name](playwright, ours, released)
    if "grading" in names:
        grading.measure()
    if "core" in names:  # the peers have an environment of their own
        peers = ROOT / ".venv-bench" / "bin" / "python"
        subprocess.run([peers, "-m", "tests.benchmarks.core"], cwd=ROOT, check=True)
    if "gap" in names:
        levels.overhead()


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)
