"""The assignment's expected results, the manual's table, and the starter notebook."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

import nbformat
import pytest
from nbclient import NotebookClient

import mazegap
from app import cli
from app.host import homework
from app.site.workbench import wheel
from episodes import CATALOGUE
from sim.formats.rounding import percent
from sim.homework import gap, student
from sim.homework.loading import AgentFile

ROOT = Path(__file__).parents[2]
STARTER = ROOT / "docs/examples/starter.ipynb"
NOTES = (ROOT / "app/commands/grading/solution.md").read_text("utf-8")
SOLUTION = NOTES.partition("```python\n")[2].partition("```")[0]
FIXED_RULE = """
class Agent:  # it suits binary trees that are not turned
    def learn(self, env, seed): pass
    def act(self, view):
        down, right, _ = view.compass
        return [0, 0, 1, 1] if down >= 0 >= right else [1, 1, 0, 0]
"""
HINDSIGHT = """
import collections, random
class Agent:  # each tile that it reached counts as a goal
    def learn(self, env, seed):
        self.q = collections.defaultdict(lambda: [0] * 4)
        while env.steps < 5000:
            (view, _), trail, over = env.reset(), [], False
            while not over:
                moves = [move for move in range(4) if not view.walls[move]]
                move = min(moves, key=lambda move: (view.visits[move], random.random()))
                trail.append((view, move))
                view, _, *endings, _ = env.step(move)
                over = any(endings)
                for ago, (was, move) in enumerate(reversed(trail[-12:])):
                    y, x = view.position[0] - was.position[0], view.position[1] - was.position[1]
                    compass = (y > 0) - (y < 0), (x > 0) - (x < 0), abs(y) > abs(x)
                    self.q[was.walls, compass][move] += 0.9**ago
    def act(self, view): return self.q[view.walls, view.compass]
"""


def changed(source, old, new):
    assert old in source
    return source.replace(old, new)


Q_LEARNING, MONTE_CARLO, COMPASS = map(
    homework.example, ("q_learning.py", "monte_carlo.py", "compass.py")
)
WITHOUT_WORK = {
    **homework.starters(),
    "starter.ipynb": homework.example("starter.ipynb"),
    "epsilon.py": changed(MONTE_CARLO, "0.9, 0.2", "0.9, 0.5"),
    "discount.py": changed(MONTE_CARLO, "0.9, 0.2", "0.97, 0.2"),
    "brief.py": changed(MONTE_CARLO, "60_000", "2_000"),
    "step_size.py": changed(Q_LEARNING, "0.2, 0.9", "0.05, 0.9"),
    "no_cost.py": changed(Q_LEARNING, "0.04", "0"),
    "leaning.py": changed(COMPASS, "[-down, right,", "[-2 * down, right,"),
    "rule.py": FIXED_RULE,
}
SHARES = dict.fromkeys(WITHOUT_WORK, (0, 0.25))  # of the marks: at least, and under
SHARES |= {"hindsight.py": (0.25, 0.9), "solution.py": (0.901, 2)}
SOURCES = WITHOUT_WORK | {"hindsight.py": HINDSIGHT, "solution.py": SOLUTION}


def handed_in(folder, name, source):
    (folder / name).write_text(source, "utf-8")
    return AgentFile(folder / name)


def case(name, test_seed):
    """The whole is slow. The quick form has the best of each kind, on one seed."""
    is_quick = test_seed == 101 and name in ("compass.py", "rule.py", "hindsight.py", "solution.py")
    return pytest.param(name, test_seed, marks=() if is_quick else pytest.mark.smoke)


@pytest.mark.parametrize(
    ("name", "test_seed"), [case(name, seed) for name in SOURCES for seed in range(101, 106)]
)
def test_under_the_teach_pages_command_marks_follow_the_work(tmp_path, name, test_seed):
    teach = (ROOT / "episodes/teach.md").read_text("utf-8")
    flags = dict(re.findall(r"--([\w-]+) (\S+)", re.search("mazegap grade .*", teach)[0]))
    assert (flags["mazes"], flags["n"]) == ("turned-tree", "1") and "seed" not in flags
    zero, full = float(flags["zero-at"]), float(flags["full-at"])
    handout = (ROOT / "episodes/handout.md").read_text("utf-8")
    assert f"{zero:.0%} earns nothing, and {full:.0%} earns full marks" in handout
    agent, rates = handed_in(tmp_path, name, SOURCES[name]), []
    for seed, training, test in gap.draw(1, 1, int(flags["runs"]), flags["mazes"], test_seed):
        with agent.running():  # as `gap.curve` does, but for the seen score, which earns nothing
            rates.append(student.play(student.train(agent, training, seed), test, seed).success)
    least, under = SHARES[name]
    assert least <= max(0, (mean(rates) - zero) / (full - zero)) < under


EXPECTED = {
    "Q-learning": Q_LEARNING,
    "Q-learning on position": changed(Q_LEARNING, "view.walls, view.compass", "view.position"),
    "Monte Carlo": MONTE_CARLO,
    "Monte Carlo, four times as long": changed(MONTE_CARLO, "60_000", "240_000"),
    "Head for the goal": COMPASS,
    "The solution with IMAGINED = 0": changed(SOLUTION, "IMAGINED = 12", "IMAGINED = 0"),
    "The solution": SOLUTION,
}


@pytest.mark.smoke
@pytest.mark.parametrize("label", EXPECTED)
def test_the_expected_results_are_what_the_agents_score(tmp_path, label):
    agent = handed_in(tmp_path, "agent.py", EXPECTED[label])
    (point,) = gap.curve(agent, [1], 1, 4, lambda: None, "turned-tree")
    assert f"| {label} | {percent(point.seen.value)} | {percent(point.unseen.value)} |" in NOTES


def test_the_notes_have_the_baselines_the_code_and_the_handouts_points(capsys):
    controls = gap.baselines([1], 1, 4, "turned-tree").controls
    walker, compass = (percent(rate.value) for rate in controls.values())
    assert f"Random walker solves {walker} and the Compass follower {compass}" in NOTES
    for flags, printed in (([], NOTES), (["--code"], SOLUTION)):
        cli.main(CATALOGUE, ["solution", *flags])
        assert capsys.readouterr().out == printed
    rubric = Counter({"4": 10})
    for step, points in re.findall(r"^\| (\d) \| (\d) \|", NOTES, re.MULTILINE):
        rubric[step] += int(points)
    handout = (ROOT / "episodes/handout.md").read_text("utf-8")
    asked = re.findall(r"^(\d)\. .*?\((\d+) points\)", handout, re.MULTILINE)
    assert rubric == {step: int(points) for step, points in asked} and rubric.total() == 20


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
    assert 'alt="Agent, trained on 1, solves' in replay
    assert "Note" not in report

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
