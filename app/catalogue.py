"""Which figures there are, by name. This is all that `app` knows of them."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim import experiments
from sim.errors import MazegapError

if TYPE_CHECKING:
    from app.ui.figure import Figure


@dataclass(frozen=True)
class Catalogue:
    package: str  # holds NAME.py and NAME.md for each episode, and the same under labs/
    extras: tuple[str, ...] = ()  # they lie beside the episodes, but have no number
    paged: tuple[str, ...] = ()  # they also have a page of their own, NAME.html
    advanced: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """Each experiment has a figure. Lessons say where it stands."""
        return experiments.NAMES

    @cached_property
    def labs(self) -> tuple[str, ...]:
        modules = {file.stem.replace("_", "-") for file in self.folder.glob("labs/*.py*")}
        return tuple(name for name in self.names if name in modules)

    @property
    def episodes(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if name not in self.labs + self.extras)

    @property
    def class_names(self) -> dict[str, str]:
        """Each figure's class is named after it: `GapChart` for gap-chart."""
        return {name: name.title().replace("-", "") for name in self.names}

    @property
    def folder(self) -> Path:
        return Path(import_module(self.package).__path__[0])

    def module(self, name: str) -> str:
        return ".".join((self.package, *["labs"] * (name in self.labs), name.replace("-", "_")))

    def viewer(self, name: str) -> "type[Figure[Any, Any]]":
        module = import_module(self.module(name))
        if not hasattr(module, class_name := self.class_names[name]):
            raise MazegapError(f"{module.__name__} needs a Figure whose class is {class_name}.")
        viewer: type[Figure[Any, Any]] = getattr(module, class_name)
        return viewer

    def figure(self, name: str) -> "Figure[Any, Any]":
        """A new Viewer, which shares no state with any other."""
        return self.viewer(name)()
