"""One module per episode or lab, all of one shape, which `Experiment` describes.

An experiment is pure functions. It knows nothing of screens or slices: runner.py runs it, and keeps
its measurements. What several cases share, such as a trained agent, may have a small `lru_cache`,
which saves time and never changes a number.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any, Protocol, cast

from sim.errors import MazegapError, quoted
from sim.formats.table import Row
from sim.settings import BaseSettings

NAMES = (
    *("home-field", "maze-swap", "diversity-dial", "gap-chart", "race", "full-scale"),
    *("shortcut", "shift-test", "offline", "remedies", "doors", "context", "playground"),
)


class HasRows(Protocol):
    def rows(self) -> Sequence[Row]: ...


class Experiment(Protocol):
    """What an experiment's module offers."""

    __name__: str

    @property
    def Settings(self) -> type[BaseSettings]: ...

    def cases(self, settings: Any) -> Iterable[Hashable]:
        """The measurements to make. A case is a frozen dataclass of all that one depends on."""

    def measure(self, case: Any, /, *earlier: Any) -> Any:
        """One measurement. If its training is really long, a generator of the fraction done.

        A case may name another as its `after`, and is then handed that one's measurement too.
        """

    def summarize(self, settings: Any, measured: Mapping[Any, Any]) -> HasRows | None:
        """The result of the cases measured so far, or None if they are too few to show."""


def load(name: str) -> Experiment:
    if name not in NAMES:
        raise MazegapError(f"There is no experiment {quoted(name)}; try {', '.join(NAMES)}.")
    return cast(Experiment, import_module(f"{__name__}.{name.replace('-', '_')}"))
