"""The one way in which work goes to other processes, but for students' code."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.connection import wait
from typing import Any


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def pool(jobs: int) -> Iterator[Executor]:
    """Workers that end at once with the block, or with this process, even if that is killed."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the workers, who have a core each
    context = get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, context, _live_while_open, (theirs,))
    # If a server exits while one of its threads is in here, it would first wait for the work.
    threading._register_atexit(ours.close)  # type: ignore[attr-defined]
    with theirs, executor, ours:
        yield executor


def _live_while_open(pipe: Any) -> None:
    def watch() -> None:
        wait([pipe])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to hear
    threading.Thread(target=watch, daemon=True).start()
