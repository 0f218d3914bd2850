"""The shell scripts suit macOS's bash 3.2, and the lock files suit any registry."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

# Each fault of bash 3.2: how to find it, and an example.
FAULTS = {
    "the next character's bytes join the name": (r"\$[A-Za-z_]\w*[^\x00-\x7f]", 'echo "$name…"'),
    "no associative arrays or references": (
        r"\b(declare|local|typeset) +-\w*[Agnlu]",
        "local -A a",
    ),
    "no such builtin": (r"\b(mapfile|readarray|coproc|wait +-n)\b", "mapfile lines"),
    "no change of case": (r"\$\{\w+(\^|,|@)", "echo ${name,,}"),
    "no such operator": (r"&>>|\|&|;;&|\[\[ +-v ", "make |& less"),
}


@pytest.mark.parametrize("script", ["run", ".ci/run"])
@pytest.mark.parametrize("fault", FAULTS)
def test_nothing_that_old_bash_gets_wrong(script, fault):
    pattern, example = FAULTS[fault]
    assert re.search(pattern, example)
    lines = (ROOT / script).read_text("utf-8").splitlines()
    assert [line for line in lines if re.search(pattern, line)] == []


def test_an_unknown_command_lists_the_real_ones():
    done = subprocess.run(["bash", ROOT / "run", "tset"], capture_output=True, text=True)
    assert done.returncode == 2
    commands = re.findall(r"^  (\w+)\)$", (ROOT / "run").read_text("utf-8"), re.MULTILINE)
    assert {"serve", *re.findall(r"\./run (\w+)", done.stderr)} == set(commands)


def test_locks_hold_hashes_and_no_addresses():
    for lock in (*ROOT.glob("requirements*.lock"), ROOT / "app/site/wheels.lock"):
        text = lock.read_text("utf-8").replace("\\\n", "")
        assert "://" not in text
        assert all("--hash=sha256:" in line for line in text.splitlines() if line[0] != "#")
    assert '"resolved"' not in (ROOT / ".lint/package-lock.json").read_text("utf-8")
