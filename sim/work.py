"""Long work is a generator that yields how far it has come, so that a page can stay alive."""

from collections.abc import Generator
from typing import Any

type Work[T] = Generator[float, None, T]  # yields the fraction done, and returns its result


def as_work[T](result: Work[T] | T) -> Work[T]:
    """For `agent = yield from as_work(learner(...))`, whether the learner is quick or slow."""
    if isinstance(result, Generator):
        return (yield from result)
    return result


def complete(result: object) -> Any:
    """Do it all now, if there is anything left to do."""
    work = as_work(result)
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value
