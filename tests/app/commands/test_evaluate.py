import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from app import cli
from episodes import CATALOGUE

ROOT = Path(__file__).parents[3]
QUICK = ["--runs", "1", "--n", "2"]
AGENT = """\
class Mine:
    def train(self, mazes, seed):
        pass

    def act(self, view):
        return 0
"""
# Like the installed command, this has Mazegap on its path and not the working folder.
COMMAND = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from episodes.__main__ import main
main()
assert not {{"panel", "bokeh"}} & set(sys.modules)
"""


def in_folder(folder, *arguments):
    command = [sys.executable, "-P", "-c", COMMAND, "evaluate", *QUICK, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


@pytest.fixture
def mazegap(tmp_path, monkeypatch):
    """Runs the command in this process, on a file with the given source."""
    monkeypatch.chdir(tmp_path)

    def run(source, *arguments, file="mine.py"):
        Path("mine.py").write_text(source)
        cli.main(CATALOGUE, ["evaluate", file, *QUICK, *arguments])

    return run


def test_a_noisy_agent_in_a_cluttered_folder(tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('the wrong app')")
    (tmp_path / "neighbour.py").write_text(AGENT)
    (tmp_path / "sim.py").write_text(
        "import os, sys, dataclasses\n"
        "import numpy as np\n"
        "from neighbour import Mine\n"
        "from mazegap import View\n"
        "print('loading'); os.write(1, b'raw'); print('direct', file=sys.__stdout__)\n"
        "os.chdir('..')\n"
        "@dataclasses.dataclass\n"
        "class Noisy(Mine):\n"
        "    rate: 'float' = 1\n"
        "    def act(self, view):\n"
        "        print('acting')\n"
        "        return np.random.random(4)\n"
        "if __name__ == '__main__':\n"
        "    sys.exit('run as a script')\n"
    )
    before = {path.name: path.read_text() for path in tmp_path.iterdir()}
    done = in_folder(tmp_path, "sim.py", "--format", "csv")
    assert next(csv.DictReader(done.stdout.splitlines()))["agent"] == "yours"
    assert all(word in done.stderr for word in ("loading", "raw", "direct", "acting"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before

    in_folder(tmp_path, "sim.py", "--csv", "gap.csv", "--chart", "gap.svg", "--replay", "r.svg")
    assert "Noisy, trained on 2, solves" in (tmp_path / "r.svg").read_text(encoding="utf-8")
    assert (tmp_path / "gap.csv").read_text() == done.stdout
    assert "Noisy: the gap" in (tmp_path / "gap.svg").read_text(encoding="utf-8")


def test_ctrl_c_names_the_line(mazegap, capsys):
    # A real signal would be ignored if the tests had been started in the background.
    with pytest.raises(SystemExit, match="130"):
        mazegap(AGENT.replace("pass", "raise KeyboardInterrupt"))
    assert capsys.readouterr().err == (
        "mazegap: mine.py, line 3: stopped while training on 2 mazes of seed 1.\n"
    )


def test_the_card_of_a_chosen_class(mazegap, capsys):
    mazegap(AGENT + "class Other(Mine): ...", "--agent", "Other", "--card", "--format", "json")
    card = json.loads(capsys.readouterr().out)
    assert card["settings"] == {"agent": "Other", "seed": 1, "n": 2, "runs": 1, "mazes": "loopy"}
    assert card["rows"][0]["shift"] == "sensor-noise"
    assert card["rows"][0]["main_failure"] == "blocked"  # it only ever goes up


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        ("x = 1", [], "mine.py has no agent"),
        (AGENT, ["--agent", "Nope"], "no agent 'Nope'; try Mine"),
        ("\n\ndef broken(:", [], "mine.py, line 3: SyntaxError"),
        ("\0", [], "mine.py: SyntaxError"),
        ("\nimport not_installed", [], "mine.py, line 2: ModuleNotFoundError"),
        ("import sys\nsys.exit(0)", [], "line 2: the agent called sys.exit() while loading"),
        (AGENT.replace("pass", "1 / 0"), [], "line 3: ZeroDivisionError (division by zero) while"),
        (AGENT.replace("return 0", "raise SystemExit"), [], "line 6: the agent called sys.exit()"),
        (AGENT.replace("return 0", "next(iter([]))"), [], "line 6: StopIteration on step 0"),
        (AGENT.replace("return 0", r"raise OSError('a\nb')"), [], "OSError (a b) on step 0"),
        (AGENT.replace("return 0", "pass"), [], "line 5: act() returned None on step 0"),
        (AGENT + "    def reset(self): self.x", [], "in reset(), before training maze 0"),
        (AGENT, ["--chart", "mine.py"], "must end in .svg"),
        (AGENT, ["--csv", "missing/gap.csv"], "there is no folder missing"),
        (AGENT, ["--card", "--replay", "a.svg"], "A report card has no replay"),
        (AGENT, ["--card", "--test-seed", "5"], "leave out --card or --test-seed"),
        (AGENT, ["--test-seed", "x"], "test seed must be"),
        (AGENT, ["--seed", "x"], "seed must be"),
        (AGENT, ["--card", "--n", "1,2"], "n must be a whole number from 1 to 512"),
    ],
)
def test_refusals_are_one_line_and_exit_2(mazegap, capsys, source, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        mazegap(source, *arguments)
    out, err = capsys.readouterr()
    assert out == "" and cause in err and err.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["mine.py"]


@pytest.mark.parametrize(("file", "cause"), [("no.py", "Can't read no.py"), ("a.txt", ".py file")])
def test_a_file_that_cannot_be_run(mazegap, capsys, file, cause):
    with pytest.raises(SystemExit, match="2"):
        mazegap(AGENT, file=file)
    assert cause in capsys.readouterr().err
