"""One module per episode or lab, all of one shape: settings in, result out.

Each has a `Settings` dataclass, a `Result` whose `rows()` are the numbers behind the figure, and
`run(settings)`, which yields `Progress` in short steps so that a page can draw, answer or stop
between them. The last `Progress` holds the finished result.
"""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, cast

from sim.errors import MazegapError, quoted
from sim.settings import BaseSettings
from sim.work import Work, part, translated

type Row = Mapping[str, int | float | str | bool | None]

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

    @property
    def Settings(self) -> type[BaseSettings]: ...

    def run(self, settings: Any) -> Iterator[Progress[Any]]: ...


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
