"""Long work is a generator that yields how far it has come, so that a page can stay alive."""

from collections.abc import Generator
from typing import Any, cast

type Work[T] = Generator[float, None, T]  # yields the fraction done, and returns its result


def complete[T](work: Generator[Any, None, T]) -> T:
    """Do it all now."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return cast(T, end.value)
