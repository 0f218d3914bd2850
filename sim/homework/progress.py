"""A progress bar on standard error, for a terminal or a notebook."""

import sys
from collections.abc import Iterable, Iterator

from sim.experiments import Progress

_WIDTH = 30


def with_bar[R](steps: Iterable[Progress[R]], label: str) -> Iterator[Progress[R]]:
    """The same steps, drawn as they pass. A log file or a pipe gets no bar."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield from steps
        return
    shown = ""
    try:
        for step in steps:
            bar = f"{label} [{'#' * round(step.done * _WIDTH):{_WIDTH}}] {step.done:4.0%}"
            if bar != shown:
                shown = bar
                print(f"\r{bar}", end="", file=sys.stderr, flush=True)
            yield step
    finally:  # wipe it, so that a result or an error starts on a clean line
        print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
