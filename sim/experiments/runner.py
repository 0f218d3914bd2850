"""The one runner. It owns the order of cases, progress, and the cache of what has been measured."""

import math
import pickle
import threading
import time
from collections import OrderedDict
from collections.abc import Generator, Hashable, Sequence
from typing import Any

from sim.experiments import Experiment
from sim.settings import BaseSettings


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

    def __init__(self, experiment: Experiment, settings: BaseSettings, cache: Cache = CACHE):
        self.experiment, self.settings, self._cache = experiment, settings, cache
        self.cases = {case: key_of(experiment, case) for case in experiment.cases(settings)}
        self.measured: dict[Hashable, Any] = {}
        self._begun: dict[Hashable, tuple[Generator[float, None, Any], float]] = {}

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

    def advance(self, seconds: float = math.inf, first: Sequence[Hashable] = ()) -> None:
        """Work for about `seconds`, on the cases in `first` before the others."""
        deadline = time.perf_counter() + seconds
        for case, key in self.cases.items():
            if case not in self.measured and (kept := self._cache.get(key)):
                self.measured[case] = pickle.loads(kept)
        for case in (*(case for case in first if case in self.cases), *self.cases):
            while case not in self.measured:
                self._work_on(case)
                if time.perf_counter() > deadline:
                    return

    def result(self) -> Any:
        """What the cases measured so far add up to, or None if there is nothing to show yet."""
        measured = {case: self.measured[case] for case in self.cases if case in self.measured}
        return self.experiment.summarize(self.settings, measured)

    def _work_on(self, case: Hashable) -> None:
        """Measure a case, or take a long training one step further."""
        work = self._begun.pop(case)[0] if case in self._begun else self.experiment.measure(case)
        if isinstance(work, Generator):
            try:
                self._begun[case] = work, next(work)
                return
            except StopIteration as end:
                work = end.value
        self.measured[case] = work
        self._cache.put(self.cases[case], pickle.dumps(work))


def run(experiment: Experiment, settings: BaseSettings) -> Any:
    """An experiment's finished result."""
    job = Job(experiment, settings)
    job.advance()
    return job.result()
