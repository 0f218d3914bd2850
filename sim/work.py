"""Long work is a generator that yields how far it has come, so that a page can stay alive."""

from collections.abc import Generator
from typing import Any, overload

type Work[T] = Generator[float, None, T]  # yields the fraction done, and returns its result


@overload
def as_work[T](result: Work[T]) -> Work[T]: ...
@overload
def as_work[T](result: Work[T] | T) -> Work[T]: ...
def as_work(result: Any) -> Work[Any]:
    """For `agent = yield from as_work(learner(...))`, whether the learner is quick or slow."""
    if isinstance(result, Generator):
        return (yield from result)
    return result


@overload
def complete[T](result: Generator[Any, None, T]) -> T: ...
@overload
def complete[T](result: Work[T] | T) -> T: ...
def complete(result: Any) -> Any:
    """Do it all now, if there is anything left to do."""
    work = as_work(result)
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value
