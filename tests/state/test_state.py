"""The page's state, with no browser. The tests are the scripts beside this file, which node runs.

They are given the real figures as FIGURES, with what Python makes of the same settings.
"""

import json
import re
import subprocess
from html import unescape
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from app import assets
from app.ui.frame import frame
from app.ui.steps import Step, Steps
from episodes import CATALOGUE
from sim.settings import as_text

HERE = Path(__file__).parent
MAZE = "1.5.7.0.34.EKkTwAA"
LISTS = {"Your guess": ["yes", "20*40"], "Doors tried": ["1.2.CA"]}
BRANCHING = ("first", "added", "last", "aside")


def samples(setting):
    """A few valid values, other than the default."""
    values = [MAZE] if setting.kind == "maze" else setting.options
    if setting.kind == "list":
        values = LISTS.get(setting.label, [setting.default])
    if isinstance(setting.default, bool):
        values = [not setting.default]
    values = values or (setting.low, setting.high, min(setting.default + 1, setting.high))
    texts = (as_text(setting.read("sample", as_text(value))) for value in values)
    return sorted(set(texts) - {as_text(setting.default)})


def released(name):
    """Links, and the step that fa83198 showed for each: with no `stage`, and then with 0 to 7.

    A step that was asking has a question mark. `sets` has the values that a link implied.
    """
    lines = (HERE.parent / "released/fa83198/steps.jsonl").read_text("utf-8").splitlines()
    records = (record for record in map(json.loads, lines) if record["figure"] == name)
    return [record | {"link": dict(parse_qsl(record["query"]))} for record in records]


def branching():
    steps = [Step(name, name, "ask", further=name == "aside") for name in BRANCHING]
    route = Steps(steps, counted=("first", "last", "aside"))
    defaults = {"seed": "1", "step": "first", "stage": "0"}
    setup = {**route.as_json(), "defaults": defaults, "undrawn": ["stage"], "controls": ["ask"]}
    built = [{"seed": "1", "step": name} for name in BRANCHING]
    empty = {"holders": [], "released": [], "lessons": [({}, built)]}
    return {"name": "branching", "setup": setup, "settings": {"seed": ["2"]}, **empty}


def described(name):
    viewer = CATALOGUE.viewer(name)
    settings = {key: samples(each) for key, each in viewer.Settings.declared().items()}
    singles = [{key: value} for key, values in settings.items() for value in values]
    starts = [{}, *singles, *({"step": step.name} for step in viewer.STEPS)]
    starts += [{"stage": str(stage)} for stage in range(1, 8)]
    return {
        "name": name,
        "setup": json.loads(unescape(re.search('data-setup="(.*?)"', frame(viewer(), None))[1])),
        "settings": settings,
        "holders": [(one, step_for(viewer, one)) for one in singles],
        "released": released(name),
        "lessons": [
            (start, [figure.drawn_values for figure in viewer.at_each_step(start)])
            for start in starts
            if is_kept_whole(viewer, start)
        ],
    }


def step_for(viewer, asked):
    """Where a program that sets this is taken."""
    implied = viewer.route.implied(
        viewer.defaults | {"stage": 1}, read(viewer, asked), viewer.defaults
    )
    return implied.get("step", viewer.STEPS[0].name)


def is_kept_whole(viewer, start):
    """Where Python moves a value to the nearest with a result, the page has to wait for it."""
    return all(
        not viewer.Settings.of(given := {**start, **step.sets}).values().items()
        ^ (viewer.Settings().values() | read(viewer, given)).items()
        for step in viewer.STEPS
        if not start.keys() & {"step", "stage"}
    )


def read(viewer, texts):
    return {key: viewer.declared[key].read(key, as_text(text)) for key, text in texts.items()}


@pytest.fixture(scope="module")
def figures():
    return json.dumps([*map(described, CATALOGUE.names), branching()])


@pytest.mark.parametrize("name", sorted(file.name for file in HERE.glob("*.test.js")))
def test_in_node(name, figures, tmp_path):
    joined = assets.script(f"tests/state/{name}", HERE.parents[1])
    (script := tmp_path / "joined.cjs").write_text(f"const FIGURES = {figures};\n{joined}", "utf-8")
    command = ["node", "--test", "--test-reporter=spec", script]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)
