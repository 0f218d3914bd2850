"""Which figures there are, by name. This is all that `app` knows of them."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.errors import MazegapError

if TYPE_CHECKING:
    from app.ui.figure import Figure


@dataclass(frozen=True)
class Catalogue:
    package: str  # holds NAME.py and NAME.md for each episode, and the same under labs/
    episodes: tuple[str, ...]
    labs: tuple[str, ...]
    extras: tuple[str, ...] = ()  # they lie beside the episodes, but have no number

    @property
    def names(self) -> tuple[str, ...]:
        return self.episodes + self.extras + self.labs

    @property
    def class_names(self) -> dict[str, str]:
        """Each figure's class is named after it: `GapChart` for gap-chart."""
        return {name: name.title().replace("-", "") for name in self.names}

    @property
    def folder(self) -> Path:
        return Path(import_module(self.package).__path__[0])

    def module(self, name: str) -> str:
        return ".".join((self.package, *self._parts(name)))

    def viewer(self, name: str) -> "type[Figure[Any, Any]]":
        module = import_module(self.module(name))
        if not hasattr(module, class_name := self.class_names[name]):
            raise MazegapError(f"{module.__name__} needs a Figure whose class is {class_name}.")
        viewer: type[Figure[Any, Any]] = getattr(module, class_name)
        return viewer

    def figure(self, name: str) -> "Figure[Any, Any]":
        """A new Viewer, which shares no state with any other."""
        return self.viewer(name)()

    def prose_file(self, name: str) -> Path:
        return self.folder.joinpath(*self._parts(name)).with_suffix(".md")

    def _parts(self, name: str) -> tuple[str, ...]:
        module = name.replace("-", "_")
        return ("labs", module) if name in self.labs else (module,)
