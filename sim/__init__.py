"""Mazegap's core: mazes, agents and experiments, in numpy alone. `__all__` is what is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sim.api import experiment, generate_mazes
from sim.errors import MazegapError
from sim.formats.table import Table
from sim.mazes.maze import Maze

if TYPE_CHECKING:
    from sim.formats.reading import read_maze
    from sim.homework.api import evaluate, report_card
    from sim.homework.view import View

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
    "View": ".homework.view",
    "evaluate": ".homework.api",
    "report_card": ".homework.api",
    "read_maze": ".formats.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
