"""The assignment's expected results, the manual's table, and the starter notebook."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import mazegap
from app import cli
from app.host import homework
from app.site.workbench import wheel
from episodes import CATALOGUE
from sim.formats.rounding import percent
from sim.homework.loading import AgentFile

ROOT = Path(__file__).parents[2]
STARTER = ROOT / "docs/examples/starter.ipynb"


def test_the_expected_results_are_what_the_starters_score(tmp_path, capsys):
    def solution(*flags):
        cli.main(CATALOGUE, ["solution", *flags])
        return capsys.readouterr().out

    q_learning = homework.example("q_learning.py")
    sources = {
        "Q-learning": q_learning,
        "Q-learning on position": q_learning.replace("view.walls, view.compass", "view.position"),
        "Monte Carlo": homework.example("monte_carlo.py"),
        "The solution": solution("--code"),
        "Head for the goal": homework.example("compass.py"),
    }
    expected = solution()

    def line(label, rows):
        cells = (percent(row[column]) for row in rows for column in ("seen", "unseen"))
        return f"| {' | '.join((label, *cells))} |"

    lines = []
    for label, source in sources.items():
        (tmp_path / "agent.py").write_text(source)
        rows = mazegap.evaluate(
            AgentFile(tmp_path / "agent.py"), runs=3, n=[1, 64], mazes="binary-tree"
        ).rows
        lines.append(line(label, rows[:2]))
    lines.append(line("Generalist", rows[2:4]))
    assert re.findall(r"^\|.*%.*", expected, re.MULTILINE) == lines
    walker, compass = (percent(row["unseen"]) for row in rows[-2:])
    assert f"Random walker solves {walker} and the Compass follower {compass}" in expected


def test_the_manual_shows_what_the_command_prints():
    report = mazegap.evaluate(AgentFile(ROOT / "docs/examples/votes.py"), runs=3, n=[1, 64])
    assert f"```text\n{report}\n```" in (ROOT / "docs/own-agent.md").read_text("utf-8")


def test_the_starter_notebook_runs_and_can_be_graded(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(STARTER, 4)
    nbformat.validate(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    report, replay = (out.data["text/html"] for out in outputs if "data" in out)
    assert "<td>60000</td>" in report
    assert 'alt="Agent, trained on 64, solves' in replay
    assert "Warning" not in report

    nbformat.write(notebook, tmp_path / "handed in.ipynb")
    yours, *_, walker, _ = mazegap.evaluate(
        AgentFile(tmp_path / "handed in.ipynb"), runs=1, n=1
    ).rows
    assert yours["unseen"] == walker["unseen"]  # it has yet to learn anything


def test_the_wheel_that_the_notebook_names_installs_and_evaluates(tmp_path):
    ((name, content),) = wheel().items()
    assert f"{{SITE}}{name}" in STARTER.read_text("utf-8")
    assert name in (ROOT / "docs/grading.md").read_text("utf-8")
    (tmp_path / name).write_bytes(content)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "lib", tmp_path / name], check=True)
    use = "\nimport mazegap as m\nassert m.leak and m.MazegapEnv\n"
    use += "print(m.__file__, m.evaluate(GoRight, runs=1, n=1).replay(0))"
    script = [sys.executable, "-c", homework.example("go_right.py") + use]
    printed = subprocess.check_output(script, cwd=tmp_path / "lib", text=True)
    assert printed.startswith(str(tmp_path)) and "GoRight, trained on 1" in printed
