import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from app import cli
from episodes import CATALOGUE
from mazegap import experiment, generate_mazes, read_maze
from tests.browser.hosts import free_port


@pytest.fixture
def mazegap(capsys):
    def run(line):
        cli.main(CATALOGUE, line.split())
        return capsys.readouterr().out

    return run


def test_experiment_formats(mazegap):
    table = experiment("diversity-dial", seed=7, n=16)
    line = "experiment diversity-dial --seed 7 --n 16"
    document = json.loads(mazegap(f"{line} --format json"))
    assert list(document) == ["format", "version", "experiment", "settings", "rows"]
    assert (document["format"], document["settings"]["n"], document["rows"]) == (1, 16, table.rows)
    assert {"n", "seen", "unseen", "recognized", "untrained", "compass"} <= set(table.rows[0])
    assert mazegap(f"{line} --format csv") == table.to_csv()
    assert mazegap(line) == f"{table}\n"


def test_generate_prints_the_very_mazes(mazegap):
    printed = mazegap("generate --seed 7 --split test --count 3").split("\n\n")
    assert list(map(read_maze, printed)) == generate_mazes(3, seed=7, split="test")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required: command"),
        ("experiment dial", "invalid choice: 'dial'"),
        ("experiment diversity-dial --n 0", "n must be a whole number from 1 to 1024"),
        ("experiment race --n 3", "unrecognized arguments: --n"),
        ("experiment gap-chart --learner ppo", "one of votes, reinforce, network"),
        ("generate --count 0", "count must be"),
        ("generate --seed -1", "seed must be"),
        ("serve --allow-websocket-origin http://localhost/", "takes HOST[:PORT]"),
        ("serve --port 99999", "Can't listen"),
    ],
)
def test_refusals_exit_2_with_one_line(mazegap, capsys, line, cause):
    with pytest.raises(SystemExit) as stop:
        mazegap(line)
    printed = capsys.readouterr()
    assert (stop.value.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert cause in printed.err


def test_output_is_utf8_whatever_the_code_page(tmp_path):
    """Windows gives a redirected stream a code page such as cp1252, which lacks most symbols."""
    maze = tmp_path / "迷路.txt"
    maze.write_text("█████\n█S G█\n█████\n", "utf-8")

    def run(*line):
        command = [sys.executable, "-m", "episodes", *line]
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(
            command, cwd=Path(__file__).parents[2], env=environment, capture_output=True
        )

    solved = run("solve", maze)
    assert (solved.returncode, "█" in solved.stdout.decode()) == (0, True)
    assert "迷路" in run("experiment", "迷路").stderr.decode()


def test_serve_stays_in_this_process(mazegap, monkeypatch):
    """On Windows, os.execv returns to the prompt at once, and splits a path at its spaces."""
    served = []
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(os, "execv", None)
    monkeypatch.setattr("panel.command.serve.Serve.invoke", lambda _, args: served.append(args))
    mazegap(f"serve --port {(port := free_port())}")
    assert [(args.files, args.port) for args in served] == [([str(CATALOGUE.folder)], port)]


@pytest.mark.parametrize("line", ["experiment race", "generate"])
def test_commands_that_draw_nothing_do_not_import_panel(line):
    command = [sys.executable, "-X", "importtime", "-m", "episodes", *line.split()]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0
    assert not {"panel", "bokeh", "param"} & set(done.stderr.split())
