"""Long work is a generator that yields how far it has come, so that a page can stay alive."""

from collections.abc import Callable, Generator
from typing import Any, cast

type Work[T] = Generator[float, None, T]  # yields the fraction done, and returns its result


def complete[T](work: Generator[Any, None, T]) -> T:
    """Do it all now."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return cast(T, end.value)


def translated[T, Y](work: Work[T], report: Callable[[float], Y]) -> Generator[Y, None, T]:
    """The same work, yielding `report(fraction done)`."""
    while True:
        try:
            yield report(next(work))
        except StopIteration as end:
            return cast(T, end.value)


def part[T](work: Work[T], start: float, share: float) -> Work[T]:
    """Report the progress of `work` as a `share` of a larger job's, from `start`."""
    return translated(work, lambda done: start + share * done)
