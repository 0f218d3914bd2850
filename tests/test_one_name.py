"""`import mazegap` offers everything public, also beside a user's own sim.py or app.py."""

import os
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path

import pytest

import episodes
import mazegap
from app import cli
from tests.browser.hosts import PanelServer

ROOT = Path(__file__).parent.parent
PATH = os.pathsep.join([str(ROOT), str(ROOT / "episodes/public")])


def python(*arguments, cwd):
    environment = os.environ | {"PYTHONPATH": PATH}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=cwd, env=environment, text=True).strip()


def test_released_names_stay():
    released = """
        Context DiscreteObservation DiversityDial Doors FullScale GapChart HomeField Maze MazeSwap
        MazegapEnv MazegapError Offline Race Remedies ShiftTest Shortcut Table View evaluate
        experiment gap generate_mazes leak read_maze report_card
    """
    assert set(released.split()) <= set(dir(mazegap))
    assert all(getattr(mazegap, name).__name__ == name for name in dir(mazegap))
    assert not hasattr(mazegap, "Nothing")


def test_one_version():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert mazegap.__version__ == declared


def test_panel_waits_for_a_viewer_and_gymnasium_may_come_second(tmp_path):
    program = (
        "import sys, mazegap, gymnasium; gymnasium.make('mazegap:Mazegap-v0').reset();"
        "print('panel' in sys.modules)"
    )
    assert python("-c", program, cwd=tmp_path) == "False"


def test_without_gymnasium_only_its_names_are_missing(tmp_path):
    program = (
        "import sys; sys.modules['gymnasium'] = None; import mazegap\n"
        "print('MazegapEnv' in dir(mazegap), 'Race' in dir(mazegap))\n"
        "try: mazegap.MazegapEnv\nexcept ImportError as error: print(error)"
    )
    assert python("-c", program, cwd=tmp_path).startswith("False True\nMazegap's environment needs")


USE = """
import pickle, gymnasium
from mazegap import *
env = DiscreteObservation(gymnasium.make("mazegap:Mazegap-v0"))
gymnasium.make(env.spec).reset()
maze = pickle.loads(pickle.dumps(read_maze(str(generate_mazes(1)[0]))))
assert isinstance(maze, Maze)
dial = DiversityDial(n=2, seed=7)
dial.run()
assert dial.result.rows == experiment("diversity-dial", n=2, seed=7).rows
class Right:
    def train(self, mazes, seed): pass
    def act(self, view): return 1
evaluate(Right, runs=1, n=1)
print(dial.result.rows)
"""


@pytest.mark.parametrize("name", ["sim", "app"])
def test_the_users_module_and_ours_both_work(name, tmp_path):
    """Their sim.py is imported after ours, and their app.py is still loading as it imports ours."""
    (tmp_path / f"{name}.py").write_text("settings = 'mine'\n" + USE * (name == "app"))
    program = USE * (name == "sim") + f"import {name}\nassert {name}.settings == 'mine'"
    expected = mazegap.experiment("diversity-dial", n=2, seed=7).rows
    assert python("-c", program, cwd=tmp_path) == str(expected)


def test_a_panel_app_may_be_called_app_py(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", PATH)
    example = (ROOT / "docs/examples/panel_app.py").read_text("utf-8")
    (tmp_path / "app.py").write_text(example.replace("servable()", "servable('It ran')"), "utf-8")
    server = PanelServer("app.py", cwd=tmp_path)
    try:
        for _visitor in range(2):
            with urllib.request.urlopen(server.url) as page:
                assert "<title>It ran" in page.read().decode()
    finally:
        server.close()


def test_examples_are_copied_but_never_over_the_users_work(tmp_path, capsys):
    (tmp_path / "votes.py").write_text("mine")
    cli.main(episodes.CATALOGUE, ["examples", str(tmp_path)])
    assert "votes.py (yours" in capsys.readouterr().out
    assert (tmp_path / "votes.py").read_text() == "mine"
    for name in ("compass.py", "starter.ipynb"):
        assert (tmp_path / name).read_bytes() == (ROOT / "docs/examples" / name).read_bytes()
    with pytest.raises(SystemExit):
        cli.main(episodes.CATALOGUE, ["examples", str(tmp_path / "votes.py")])
    assert "Could not copy the examples" in capsys.readouterr().err


@pytest.mark.smoke
def test_a_type_checker_knows_the_names(tmp_path):
    program = "import mazegap\nreveal_type(mazegap.generate_mazes(1))\nmazegap.Race().run()\n"
    (tmp_path / "app.py").write_text(program)
    assert ".Maze]" in python("-m", "mypy", "--strict", "app.py", cwd=tmp_path)
