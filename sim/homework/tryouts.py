"""The calls to `evaluate` and `report_card` that a student's file makes as it loads.

The file is run afresh for every training, and these would be too. So a call is skipped unless the
file reads its numbers. If it does, the loading starts again, and that call runs, once: later loads
get the same report.
"""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, NoReturn, Self

from sim.homework.leftovers import shared_state

type Site = tuple[str, int]  # the file and line of a call

_loading: ContextVar["Tryouts | None"] = ContextVar("tryouts", default=None)


class StartAgain(BaseException):
    """The file read the numbers of a call that was skipped."""


def measured[T](measure: Callable[[], T], agent: object, settings: object) -> T:
    """`measure()`, unless a student's file is loading."""
    if (tryouts := _loading.get()) is None:
        return measure()
    caller = inspect.stack(0)[2]
    report: T = tryouts.call((caller.filename, caller.lineno), measure, agent, settings)
    return report


class Tryouts:
    def __init__(self) -> None:
        self.read: set[Site] = set()
        self.skipped: set[Site] = set()  # in the last load
        self.ran = False  # whether the last load had to measure anything
        self._calls: Counter[Site] = Counter()
        self._reports: dict[tuple[Site, int], tuple[dict[str, object], Any]] = {}
        self._changing: set[str] = set()  # what training itself changes, such as a log

    @contextmanager
    def loading(self) -> Iterator[None]:
        self.skipped, self.ran, self._calls = set(), False, Counter()
        token = _loading.set(self)
        try:
            yield
        finally:
            _loading.reset(token)

    def call(self, site: Site, measure: Callable[[], Any], agent: object, settings: object) -> Any:
        if site not in self.read:
            self.skipped.add(site)
            return _Skipped(lambda: self.read.add(site))
        self._calls[site] += 1
        key, state = (site, self._calls[site]), shared_state(agent)
        asked: dict[str, object] = {**state, "the settings": settings}
        earlier, report = self._reports.get(key, ({}, None))
        if any(earlier.get(name) != asked[name] for name in asked.keys() - self._changing):
            token, self.ran = _loading.set(None), True
            try:
                report = measure()
            finally:
                _loading.reset(token)
            self._reports[key] = asked, report
            self._changing |= {name for name, _ in shared_state(agent).items() - state.items()}
        return deepcopy(report)


class _Skipped:
    """A report that can only be shown."""

    def __init__(self, want: Callable[[], None]) -> None:
        self._want = want

    def __repr__(self) -> str:
        return "(skipped)"

    def replay(self, *_: object, **__: object) -> Self:
        return self

    def __getattr__(self, name: str) -> NoReturn:
        self._want()
        raise StartAgain
