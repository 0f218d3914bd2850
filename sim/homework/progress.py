"""A progress bar on standard error, for a terminal or a notebook."""

import sys
from collections.abc import Iterable, Iterator

_WIDTH = 30


def with_bar[T](steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    """The same `total` steps, drawn as they pass. A log file or a pipe gets no bar."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield from steps
        return

    def draw(done: float) -> int:
        bar = f"{label} [{'#' * round(done * _WIDTH):{_WIDTH}}] {done:4.0%}"
        print(f"\r{bar}", end="", file=sys.stderr, flush=True)
        return len(bar)

    width = draw(0)
    try:
        for count, step in enumerate(steps, 1):
            draw(count / total)
            yield step
    finally:  # wipe it, so that a result or an error starts on a clean line
        print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
