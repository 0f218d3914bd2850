"""`./run bench [NAME...]`: pairs measured side by side. docs/benchmarks.md has the method."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks import classroom, page
from tests.browser import driving
from tests.browser.hosts import ROOT

IN_BROWSER = {"start": page.start, "line": page.slow_line, "dial": page.dial, "heap": page.heap}
NAMES = (*IN_BROWSER, "core", "class")


def main(names):
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {unknown.pop()!r}; try {', '.join(NAMES)}.")
    print("| What | Measured | Against | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    if in_browser := [IN_BROWSER[name] for name in names if name in IN_BROWSER]:
        with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
            site = os.environ.get("MAZEGAP_SITE")
            if not site:
                site = Path(scratch, "site")
                build = [sys.executable, "build.py", "--out", site]
                subprocess.run(build, cwd=ROOT, check=True, stdout=sys.stderr)
            for benchmark in in_browser:
                benchmark(playwright, driving.launch, site)
    if "core" in names:  # the peers have an environment of their own
        peers = ROOT / ".venv-bench" / "bin" / "python"
        subprocess.run([peers, "-m", "tests.benchmarks.core"], cwd=ROOT, check=True)
    if "class" in names:
        classroom.measure()


main(sys.argv[1:] or NAMES)
