"""One module per episode or lab, all of one shape, which `Experiment` describes.

An experiment is pure functions. It knows nothing of screens, slices or caches; runner.py runs it.
"""

from collections.abc import Generator, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, cast

from sim.errors import MazegapError, quoted
from sim.formats.table import Row as Row
from sim.settings import BaseSettings
from sim.work import Work, part, translated

NAMES = (
    *("home-field", "maze-swap", "diversity-dial", "gap-chart", "race"),
    *("shortcut", "shift-test", "offline", "remedies"),
)


class HasRows(Protocol):
    def rows(self) -> Sequence[Row]: ...


@dataclass(frozen=True)
class Progress[R]:
    done: float  # from 0 to 1
    result: R | None = None  # what there is to show so far, if that has changed


class Experiment(Protocol):
    """What an experiment's module offers."""

    __name__: str

    @property
    def Settings(self) -> type[BaseSettings]: ...

    def cases(self, settings: Any) -> Iterable[Hashable]:
        """The measurements to make. A case is a frozen dataclass of all that one depends on."""

    def measure(self, case: Any) -> Any:
        """One measurement. If its training is really long, a generator of the fraction done."""

    def summarize(self, settings: Any, measured: Mapping[Any, Any]) -> HasRows | None:
        """The result of the cases measured so far, or None if they are too few to show."""


def load(name: str) -> Experiment:
    if name not in NAMES:
        raise MazegapError(f"There is no experiment {quoted(name)}; try {', '.join(NAMES)}.")
    return cast(Experiment, import_module(f"sim.experiments.{name.replace('-', '_')}"))


def finish[R](steps: Iterable[Progress[R]]) -> R:
    """Run an experiment to its end."""
    result = None
    for progress in steps:
        result = progress.result
    assert result is not None, "an experiment's last step holds its result"
    return result


def within[T](work: Work[T], start: float, share: float) -> Generator[Progress[Any], None, T]:
    """Report some work's own 0-to-1 progress as a `share` of an experiment's, from `start`."""
    return translated(part(work, start, share), Progress)
