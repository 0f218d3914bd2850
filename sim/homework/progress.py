"""A progress bar on standard error, for a terminal or a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

_WIDTH = 30


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[], object]]:
    """Gives a function to call after each of `total` steps. A log file or a pipe gets no bar."""
    if not (sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel")):
        yield lambda: None
        return
    steps = count()

    def draw() -> int:
        done = next(steps) / total
        bar = f"{label} [{'#' * round(done * _WIDTH):{_WIDTH}}] {done:4.0%}"
        print(f"\r{bar}", end="", file=sys.stderr, flush=True)
        return len(bar)

    width = draw()
    try:
        yield draw
    finally:  # wipe it, so that a result or an error starts on a clean line
        print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
