"""The one runner. It owns the order of cases, progress, and the cache of what has been measured."""

import math
import pickle
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Hashable, Sequence
from itertools import takewhile
from typing import Any

from sim.experiments import Experiment
from sim.settings import BaseSettings
from sim.work import Work, as_work


class Cache:
    """Measurements by case, up to `limit` bytes; the least recently used go first.

    They are kept pickled, so that no reader can change another's.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.built: dict[str, bytes] = {}  # measured in advance, and kept for good
        self._size = 0
        self._lock = threading.Lock()  # a server's visitors are served on several threads
        self._entries: OrderedDict[str, bytes] = OrderedDict()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key) or self.built.get(key)

    def put(self, key: str, pickled: bytes) -> None:
        with self._lock:
            self._size += len(pickled) - len(self._entries.pop(key, b""))
            self._entries[key] = pickled
            while self._size > self.limit:
                self._size -= len(self._entries.popitem(last=False)[1])


CACHE = Cache(limit=40_000_000)


def key_of(experiment: Experiment, case: Hashable) -> str:
    return f"{experiment.__name__} {case!r}"


class Job:
    """One experiment at one choice of settings. To cancel it, stop calling `advance`."""

    # Hands some of a job's cases to other cores, which put their measurements into the cache.
    # It returns the keys of all that are away. app/cores.py has one.
    share: Callable[["Job"], Sequence[str]] | None = None

    def __init__(self, experiment: Experiment, settings: BaseSettings, cache: Cache = CACHE):
        self.experiment, self.settings, self._cache = experiment, settings, cache
        self.cases = {case: key_of(experiment, case) for case in experiment.cases(settings)}
        self.measured: dict[Hashable, Any] = {}
        self._begun: dict[Hashable, tuple[Generator[float, None, Any], float]] = {}
        self._turns = list(self.cases)
        self.is_shared = False
        self._early: set[Hashable] = set()  # those that may be measured out of turn
        self._seconds = self._done_here = 0.0  # the time worked, and the cases done in it

    @property
    def finished(self) -> bool:
        return len(self.measured) == len(self.cases)

    @property
    def progress(self) -> float:
        return (len(self.measured) + sum(done for _, done in self._begun.values())) / len(
            self.cases
        )

    @property
    def is_built(self) -> bool:
        return all(key in self._cache.built for key in self.cases.values())

    @property
    def seconds_left(self) -> float:
        """At the pace so far; 0 until there has been enough work to tell."""
        if self._seconds < 0.25:
            return 0
        return self._seconds / max(self._done_here, 0.01) * (1 - self.progress) * len(self.cases)

    @property
    def untouched(self) -> list[Hashable]:
        """The cases that another core could take, which those that go on from others are not."""
        begun = self.measured.keys() | self._begun.keys()
        return [case for case in self.cases if not (case in begun or hasattr(case, "after"))]

    def advance(self, seconds: float = math.inf, first: Sequence[Hashable] = ()) -> None:
        """Work for about `seconds`, on the cases in `first` before the others."""
        deadline = time.perf_counter() + seconds
        for case, key in self.cases.items():  # asking for all keeps the cache from dropping any
            if (kept := self._cache.get(key)) and case not in self.measured:
                self.measured[case] = pickle.loads(kept)
                self._begun.pop(case, None)
        self._turns = [*(case for case in first if case in self.cases), *self.cases]
        for case in self._own_order():
            while case not in self.measured:
                self._work_on(case)
                if time.perf_counter() > deadline:
                    return

    def result(self) -> Any:
        """What the cases measured so far add up to, or None if there is nothing to show yet."""
        # Sharing only makes it come sooner: a case that is measured early waits for its turn.
        self._early.difference_update(takewhile(self.measured.__contains__, self._turns))
        shown = (case for case in self.cases if case in self.measured and case not in self._early)
        return self.experiment.summarize(self.settings, {c: self.measured[c] for c in shown})

    def _own_order(self) -> list[Hashable]:
        """The cases that other cores have are left for last."""
        keys = self.share(self) if self.share and not self.finished else ()
        away = {key: place for place, key in enumerate(keys)}
        if not self.is_shared and not away.keys().isdisjoint(self.cases.values()):
            self.is_shared, self._early = True, self.cases.keys() - self.measured.keys()
        return sorted(self._turns, key=lambda case: away.get(self.cases[case], -1))

    def _work_on(self, case: Hashable) -> None:
        """Measure a case, or take a long training one step further."""
        started = time.perf_counter()
        work, before = self._begun.pop(case, None) or (self._measuring(case), 0)
        try:
            self._begun[case] = work, (done := next(work))
        except StopIteration as end:
            self.measured[case], done = end.value, 1
        self._seconds += time.perf_counter() - started
        self._done_here += done - before

    def _measuring(self, case: Hashable | None) -> Work[Any]:
        """First the cases that this one comes `after`, from the last that the cache holds."""
        chain, kept = [], None
        while case is not None and not (
            kept := self._cache.get(key := key_of(self.experiment, case))
        ):
            chain.append((case, key))
            case = getattr(case, "after", None)
        latest = [pickle.loads(kept)] if kept else []
        for place, (case, key) in enumerate(reversed(chain)):
            work = as_work(self.experiment.measure(case, *latest))
            try:
                while True:
                    yield (place + next(work)) / len(chain)
            except StopIteration as end:
                latest = [end.value]
            self._cache.put(key, pickle.dumps(latest[0]))
        return latest[0]


def run(experiment: Experiment, settings: BaseSettings) -> Any:
    """An experiment's finished result."""
    job = Job(experiment, settings)
    job.advance()
    return job.result()
