"""Runs an experiment with helper processes on the other cores, and shows how far it has come."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from tqdm import tqdm

from app import cores
from sim.experiments import runner

SLICE = 0.02  # seconds between two looks at the helpers
WORTH = 1.0  # seconds of work left, for which it pays to start Python again

_ROOT = Path(cores.__file__).parent.parent
_HELPER = (
    "import sys; sys.path.insert(0, sys.argv[1]); from app.cores import measure\n"
    "for task in sys.stdin: print(measure(task), flush=True)"
)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def finish(job: runner.Job, jobs: int) -> None:
    started: dict[int, subprocess.Popen[bytes]] = {}
    answers = SimpleQueue[tuple[int, str]]()

    def listen(helper: int) -> None:
        lines = started[helper].stdout
        assert lines
        with lines:
            for line in lines:
                answers.put((helper, line.decode() if line.endswith(b"\n") else ""))
        answers.put((helper, ""))

    def send(helper: int, task: str) -> None:
        try:
            if helper not in started:
                started[helper] = _start()
                threading.Thread(target=listen, args=[helper], daemon=True).start()
            if tasks := started[helper].stdin:
                tasks.write(f"{task}\n".encode())
                tasks.flush()
        except OSError:
            answers.put((helper, ""))

    helpers = cores.Helpers(jobs - 1, send, WORTH)
    job.share = helpers.share
    style = "{percentage:3.0f}% |{bar:30}| {remaining} left"
    try:
        with tqdm(total=1, bar_format=style, delay=1, leave=False, disable=None) as bar:
            while not job.finished:
                while not answers.empty():
                    helpers.receive(*answers.get())
                job.advance(SLICE)
                bar.update(min(1, job.progress) - bar.n)
    finally:
        for process in started.values():
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin
                process.stdin.close()


def _start() -> subprocess.Popen[bytes]:
    """If a case fails there, it fails here too, so a helper's own traceback is not shown."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _HELPER, _ROOT],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
