"""Mazegap's core: mazes, agents and experiments, in numpy alone. `__all__` is what is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sim.api import experiment, generate_mazes
from sim.errors import MazegapError
from sim.mazes.maze import Maze
from sim.table import Table

if TYPE_CHECKING:
    from sim.evaluation.api import evaluate, report_card
    from sim.evaluation.view import View
    from sim.mazes.reading import read_maze

__all__ = [
    "Maze",
    "MazegapError",
    "Table",
    "View",
    "evaluate",
    "experiment",
    "generate_mazes",
    "read_maze",
    "report_card",
]

# Imported on first use, because the article starts without them.
_LAZY = {
    "View": "sim.evaluation.view",
    "evaluate": "sim.evaluation.api",
    "report_card": "sim.evaluation.api",
    "read_maze": "sim.mazes.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return __all__
