"""The calls to `evaluate` and `report_card` that a student's file makes as it loads.

The file is run afresh for every training, and these would be too. So a call is skipped unless the
file reads its numbers. If it does, the loading starts again, and the calls with those settings run,
once each: later loads get the same reports.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from typing import Any, NoReturn, Self

from sim.homework.snapshot import Snapshot

_loading: ContextVar["Tryouts | None"] = ContextVar("tryouts", default=None)


class StartAgain(BaseException):
    """The file read the numbers of a call that was skipped."""


def measured[T](measure: Callable[[], T], agent: object, settings: object) -> T:
    """`measure()`, unless a student's file is loading."""
    if (tryouts := _loading.get()) is None:
        return measure()
    report: T = tryouts.call(measure, agent, repr(settings))
    return report


class Tryouts:
    def __init__(self) -> None:
        self.read: set[str] = set()  # the settings of calls whose numbers are read
        self.skipped: set[str] = set()  # in the last load
        self.ran = False  # whether the last load had to measure anything
        self._calls = 0  # that this load has not skipped
        self._reports: dict[tuple[object, ...], Any] = {}

    @contextmanager
    def loading(self) -> Iterator[None]:
        self.skipped, self.ran, self._calls = set(), False, 0
        token = _loading.set(self)
        try:
            yield
        finally:
            _loading.reset(token)

    def call(self, measure: Callable[[], Any], agent: object, settings: str) -> Any:
        if settings not in self.read:
            self.skipped.add(settings)
            return _Skipped(lambda: self.read.add(settings))
        self._calls += 1
        if (key := (self._calls, settings, *Snapshot(agent).values)) not in self._reports:
            token, self.ran = _loading.set(None), True
            try:
                self._reports[key] = measure()
            finally:
                _loading.reset(token)
        return deepcopy(self._reports[key])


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
