"""Imports go one way, episodes → app → sim, and the public surface stays as promised."""

import ast
import re
import sys
from pathlib import Path

import sim
from episodes import CATALOGUE
from sim import experiments

ROOT = Path(__file__).parent.parent


def imported_by(package):
    modules = set()
    for file in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    return {module.split(".")[0] for module in modules}


def test_sim_is_numpy_and_the_standard_library():
    assert imported_by("sim") - sys.stdlib_module_names == {"numpy", "sim"}


def test_app_knows_no_episode():
    assert "episodes" not in imported_by("app")
    source = "".join(file.read_text("utf-8") for file in (ROOT / "app").rglob("*.py"))
    assert not re.findall("|".join(f'"{name}"' for name in CATALOGUE.names), source)


def test_every_experiment_has_a_figure():
    assert CATALOGUE.names == experiments.NAMES


def test_released_names_stay():
    released = {"Maze", "MazegapError", "Table", "View", "evaluate", "experiment", "generate_mazes"}
    assert released | {"read_maze", "report_card"} <= set(sim.__all__)
    assert all(hasattr(sim, name) for name in sim.__all__)
