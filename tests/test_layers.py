"""Imports go one way, episodes → app → sim, and the public surface stays as promised."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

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


def import_graph():
    """Every module of ours, and those that it imports, in functions and for types too."""
    files = [
        file for package in ("sim", "app", "episodes") for file in (ROOT / package).rglob("*.py")
    ]
    names = {".".join(file.relative_to(ROOT).with_suffix("").parts): file for file in files}
    modules = {name.removesuffix(".__init__"): file for name, file in names.items()}
    graph = {module: set() for module in modules}
    for module, file in modules.items():
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                members = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[module] |= {each if each in modules else node.module for each in members}
    return {module: imported & modules.keys() for module, imported in graph.items()}


def test_no_module_imports_itself_by_any_road():
    TopologicalSorter(import_graph()).prepare()  # raises, and names the cycle


def test_the_textbook_reads_in_order():
    """Only the `Agent` protocol, in agents/__init__.py, is needed before its turn."""
    order = ["mazes", "world", "agents", "measure", "experiments", "homework"]
    for module, imported in import_graph().items():
        if (folder := f"{module}.".split(".")[1]) in order:
            later = tuple(f"sim.{each}." for each in order[order.index(folder) + 1 :])
            assert not [each for each in imported if each.startswith(later)], module


def test_what_runs_in_the_browser_imports_nothing_of_the_host():
    for module, imported in import_graph().items():
        if module.startswith("app.ui"):
            assert not [each for each in imported if each.startswith(("app.host", "app.site"))]


def test_app_knows_no_episode():
    assert "episodes" not in imported_by("app")
    source = "".join(file.read_text("utf-8") for file in (ROOT / "app").rglob("*.py"))
    assert not re.findall("|".join(f'"{name}"' for name in CATALOGUE.names), source)


def test_every_experiment_has_a_figure():
    assert tuple(CATALOGUE.viewer(name).key for name in CATALOGUE.names) == experiments.NAMES
