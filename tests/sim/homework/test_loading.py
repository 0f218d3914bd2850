"""The student's real agent is the one that is scored, or the message says why not."""

import json
import statistics
import sys
from pathlib import Path

import pytest

import mazegap
import sim
from sim.homework import gap, loading, student
from sim.homework.loading import AgentFile
from sim.mazes.generate import cached

AGENT = """\
class Agent:
    def learn(self, env, seed):
        ...

    def act(self, view):
        return 0
"""
FOLLOWER = """\
import mazegap
WAY = -1
class Agent:
    def learn(self, env, seed):
        self.way = WAY
    def act(self, view):
        down, right, _ = view.compass
        return [self.way * x for x in (-down, right, down, -right)]
"""
TUNING = """\
scores = {}
for WAY in (1, -1):
    scores[WAY] = mazegap.evaluate(Agent, runs=1, n=1).rows[0]["unseen"]
WAY = max(scores, key=scores.get)
"""


@pytest.fixture
def hand_in(tmp_path):
    """A script, or a list of cells, with files beside it."""

    def load(source, beside=(), name=None):
        for other, text in dict(beside).items():
            (tmp_path / other).parent.mkdir(exist_ok=True)
            (tmp_path / other).write_text(text)
        file = tmp_path / "mine.py"
        if isinstance(source, list):
            file = tmp_path / "mine.ipynb"
            cells = [{"cell_type": "code", "source": cell} for cell in source]
            source = json.dumps({"cells": cells})
        file.write_text(source)
        return AgentFile(file, name)

    return load


def trained(file):
    with file.running():
        return student.train(file, cached(7, "train", 1), 7).agent


def learning(line):
    return AGENT.replace("...", line)


@pytest.fixture
def evaluations(monkeypatch):
    calls, curve = [], gap.curve
    monkeypatch.setattr(gap, "curve", lambda *given: calls.append(given) or curve(*given))
    return calls


@pytest.mark.parametrize(
    "source",
    [
        FOLLOWER + TUNING,
        [FOLLOWER, TUNING, "report = mazegap.evaluate(Agent)\nreport.replay()"],
        FOLLOWER + "try:\n " + TUNING.replace("\n", "\n ") + "\nexcept: pass",
        FOLLOWER.replace("self.way = WAY", "self.way = WAY; LOG.append(1)") + "LOG = []\n" + TUNING,
    ],
    ids=["script", "notebook", "bare except", "with a log"],
)
def test_tuning_runs_once_and_shapes_the_agent(hand_in, evaluations, source):
    file = hand_in(source)
    assert [trained(file).way for _ in range(3)] == [1, 1, 1] and len(evaluations) == 2


def test_tuning_that_draws_its_candidates_is_measured_again(hand_in):
    file = hand_in(
        "import random\n" + FOLLOWER + TUNING.replace("(1, -1)", "random.sample((1, -1), 2)")
    )
    for seed in (0, 1):  # which draw opposite orders
        with file.running():
            assert student.train(file, cached(7, "train", 1), seed).agent.way == 1


def test_an_evaluation_that_is_only_shown_is_skipped_and_reported(hand_in, evaluations):
    file = hand_in(FOLLOWER + "print(mazegap.evaluate(Agent), mazegap.report_card(Agent))\nWAY = 2")
    assert trained(file).way == 2 and not evaluations
    assert len(file.notes) == 1 and file.notes[0].startswith("An evaluation was skipped")


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["from google.colab import drive\ndrive.mount('/x')\nX = 5"], "cell 1, line 1: Module"),
        (["import no_plots as plt\nX = 5", "plt.plot(X)"], "No module named 'no_plots'"),
        (["X = 5\nprint(typo)\nX = 6"], "cell 1, line 2: NameError"),
        (["X = 5", "Now I will tune the class Agent."], "cell 2, line 1: SyntaxError"),
        (["X = 5\nraise SystemExit"], "sys.exit()"),
        (["!pip install a \\\n    b\nX = 5"], "skipped: !pip install."),
        (["%%bash\nexit 1", "if True:\n    files = !ls\n    %time X = (12\n% 7)"], "%%bash, !ls"),
        (["  X = 4\n  X += 1"], None),
        ([">>> X = 5"], None),
        (["%%time\nimport asyncio\nX = await asyncio.sleep(0, 5)"], None),
        (["X = 4\nif __name__ == '__main__':\n    X = 5"], None),
        (
            ["%%writefile part.py\nX = 4", "%%writefile -a part.py\nX += 1", "from part import X"],
            None,
        ),
        (["%%writefile part.py\nX = 5", "%run part.py"], None),
        (["from __future__ import annotations", "def five() -> Later: return 5\nX = five()"], None),
    ],
)
def test_a_notebook_runs_as_ipython_would(hand_in, cells, note):
    file = hand_in([*cells, learning("self.x = X")])
    assert trained(file).x == trained(file).x == 5
    assert note in " ".join(file.notes) if note else not file.notes


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([AGENT, AGENT.replace("0", "0 +")], "cell 2, line 6: SyntaxError.* needs Agent"),
        ([AGENT, "1 / 0\n" + AGENT], "cell 2, line 1: ZeroDivisionError"),
        (
            [AGENT.replace("Agent", "Baseline"), "import nets\nclass Net(nets.A):\n def act(): 1"],
            "No module named 'nets'.* needs Net",
        ),
        ([FOLLOWER, "from tuners import best\nWAY = best()"], "'tuners'.* needs WAY"),
        ([FOLLOWER, "Agent.table = open('/content/drive/q').read()"], "FileNotFound.* needs Agent"),
        (["x = 1", "\n1 / 0"], "has no agent.* cell 2, line 2: ZeroDivisionError"),
    ],
)
def test_a_failed_cell_never_leaves_another_agent_to_be_scored(hand_in, cells, cause):
    with pytest.raises(mazegap.MazegapError, match=cause):
        hand_in(cells)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_python_cannot_decode_is_told_so(tmp_path, encoding):
    (tmp_path / "mine.py").write_text(AGENT + "NAME = 'Zoé'", encoding)
    with pytest.raises(mazegap.MazegapError, match="reads only UTF-8"):
        AgentFile(tmp_path / "mine.py")


@pytest.mark.parametrize("text", ["print(1)", '{"cells": [1]}'])
def test_a_damaged_notebook(tmp_path, text):
    (tmp_path / "mine.ipynb").write_text(text)
    with pytest.raises(mazegap.MazegapError, match="not a Jupyter notebook"):
        AgentFile(tmp_path / "mine.ipynb")


@pytest.mark.parametrize("place", ["'count.txt'", "__file__ + '/../count.txt'", "'new/count.txt'"])
def test_each_training_starts_from_the_files_as_handed_in(hand_in, tmp_path, place):
    counts = (
        f"p = Path(normpath({place})); p.parent.mkdir(exist_ok=True); "
        "self.count = int(p.read_text()) if p.exists() else 3; p.write_text(str(self.count + 1))"
    )
    top = "from pathlib import Path\nfrom os.path import normpath\n"
    file = hand_in(top + learning(counts), {"count.txt": "3"})
    assert [trained(file).count for _ in range(3)] == [3, 3, 3]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["count.txt", "mine.py"]
    assert (tmp_path / "count.txt").read_text() == "3" and "It wrote count.txt" in file.notes[0]


def test_a_checkpoint_kept_elsewhere_is_not_read_back(hand_in, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("elsewhere") / "q")
    resumes = f"os.path.exists(p := {path!r}) and open(p).close(); open(p, 'w').close()"
    file = hand_in("import os\n" + learning(resumes))
    trained(file)
    with pytest.raises(mazegap.MazegapError, match="an earlier training wrote it"):
        trained(file)


@pytest.mark.parametrize("crowd", [0, 150])
def test_data_and_helpers_are_found_even_in_a_crowded_folder(hand_in, crowd):
    beside = {f"other{number}.py": "" for number in range(crowd)}
    beside |= {"tools.py": "X = open('data/x.txt').read()", "data/x.txt": "a", "q_1.txt": "b"}
    reads = "self.x = tools.X + open(f'q_{1}.txt').read(); self.files = len(os.listdir())"
    agent = trained(hand_in("import os, tools\n" + learning(reads), beside))
    assert (agent.x, agent.files) == ("ab", 4)


@pytest.mark.parametrize("name", ["statistics", "random", "app", "sim", "mazegap"])
@pytest.mark.parametrize(
    ("use", "file"),
    [
        ("from {0} import mean", "{0}.py"),
        ("import {0} as own\nmean = own.mean", "{0}.py"),
        ("from {0}.sums import mean", "{0}/sums.py"),
    ],
)
def test_a_helper_may_have_any_name(hand_in, name, use, file):
    helper = {file.format(name): "CALLS = []\ndef mean(x): CALLS.append(x); return len(CALLS)"}
    loaded = hand_in(use.format(name) + "\n" + learning("self.x = mean(0)"), helper)
    assert trained(loaded).x == trained(loaded).x == 1
    assert sys.modules["statistics"] is statistics and sys.modules["sim"] is sim


def test_a_neighbour_hides_only_what_it_defines(hand_in):
    beside = {"sim.py": "RATE = 2", "random.py": "import random\nraise SystemExit\n" + AGENT}
    top = "import random\nfrom sim import RATE\nfrom mazegap import View\n"
    agent = trained(hand_in(top + learning("self.x = RATE, View, random.choice([3])"), beside))
    assert agent.x == (2, mazegap.View, 3)


def test_a_file_is_still_found_from_where_the_command_was_typed(hand_in, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    reads = f"self.x = open('{tmp_path.name}/x').read() + open('../{tmp_path.name}/x').read()"
    assert trained(hand_in(learning(reads), {"x": "a"})).x == "aa"
    assert Path.cwd() == tmp_path.parent


@pytest.mark.parametrize(
    ("source", "asked", "chosen"),
    [
        (AGENT + "class Later(Agent): ...", None, "Agent"),
        (AGENT + "class Later(Agent): ...", "Later", "Later"),
        (AGENT.replace("Agent", "A") + "class B(A): ...", None, "B"),
        (AGENT.replace("Agent", "A") + "class B(A): ...\nAgent = A", None, "A"),
        (AGENT.replace("Agent", "Starter"), "Agent", "Starter"),
        ("from base import Agent\nclass Mine(Agent): ...", None, "Mine"),
        ("from base import Agent\n" + AGENT.replace("Agent", "Baseline"), None, "Agent"),
    ],
)
def test_which_class(hand_in, source, asked, chosen):
    assert hand_in(source, {"base.py": AGENT}, asked).name == chosen


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        (learning("env.reset(); a, b, c, d = env.step(0)"), "gives five values"),
        (learning("env.reset().walls"), r"view, info = env.reset\(\)"),
        (learning("{env.reset(): 0}"), r"view, info = env.reset\(\)"),
        *(
            (
                f"import numpy as np\n{learning(f'{state} = env.reset(); {use}')}",
                r"info = env.reset",
            )
            for state, use in (
                ("s", "np.zeros((9, 4))[s]"),
                ("s", "np.zeros((9, 4))[s, 0]"),
                ("s", "np.zeros(9)[s]"),
                ("s", "int(s)"),
                ("s", "[0][len(s)]"),
                ("self.s", "np.zeros((9, 4))[self.s]"),
                ("self.s", "self.s[2]"),
                ("self.s", "[0][self.s]"),
            )
        ),
        ("from sim import View\n" + AGENT, "line 1: .* write from mazegap import View"),
        ("import sim\n" + learning("sim.View"), "line 4: .* write from mazegap import View"),
        (["from sim import View", learning("View")], "write from mazegap import View"),
        (learning("env.observation_space"), "key a dict"),
        (learning("env.reset()").replace("learn", "train"), "call it learn"),
        (AGENT + "    def __init__(self, env): ...", "give each a default"),
        (AGENT.replace("act", "move") + AGENT.replace("Agent", "B"), "Agent needs a method act"),
        (
            "import multiprocessing as mp\n" + learning("mp.get_context('spawn').Pool(1)"),
            "use a plain loop",
        ),
    ],
)
def test_a_slip_gets_its_remedy(hand_in, source, remedy):
    with pytest.raises(mazegap.MazegapError, match=remedy):
        trained(hand_in(source))


@pytest.mark.parametrize(("train", "way"), [("batch=1, rate=1", "learn"), ("mazes, seed", "train")])
def test_train_beside_learn(hand_in, train, way):
    file = hand_in(
        learning("self.way = 'learn'") + f"    def train(self, {train}): self.way = 'train'"
    )
    assert trained(file).way == way and f"only {way}() is called" in file.notes[0]


def test_a_script_sees_no_arguments_and_its_main_block_is_reported(hand_in):
    top = "import argparse\nargparse.ArgumentParser().parse_args()\n"
    file = hand_in(top + learning("env.close()") + "if __name__ == '__main__':\n    1 / 0")
    trained(file)
    assert file.notes == ['The block under if __name__ == "__main__" was not run.']


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it is refused")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_pool_works(hand_in):
    top = "import multiprocessing as mp\nmp.set_start_method('spawn')\ndef twice(x): return 2 * x\n"
    file = hand_in(top + learning("with mp.Pool(1) as pool: self.x = pool.map(twice, [1, 2])"))
    assert trained(file).x == trained(file).x == [2, 4]


def test_slow_loading_is_said_once(hand_in, monkeypatch):
    monkeypatch.setattr(loading, "SLOW", 0.01)
    file = hand_in("import time\ntime.sleep(0.02)\n" + AGENT)
    trained(file), trained(file)
    assert len(file.notes) == 1 and "loaded again for every training" in file.notes[0]
