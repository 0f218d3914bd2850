"""Runs files side by side, each in a process that is ended if it takes too long or too much."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

import sim

_POLL = 0.05  # seconds
_GRACE = 30  # seconds to start Python, beyond which a file has switched off its own timer
# The child finds Mazegap where this process did, whatever the folder it runs in.
_START = (
    "import runpy, sys; sys.path.insert(0, sys.argv.pop()); "
    "runpy.run_module('app.commands.grading.child', run_name='__main__')"
)
_ENVIRONMENT = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "MPLBACKEND": "Agg",  # so that plt.show() opens no window and waits for nobody
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Task:
    """What is asked of every file."""

    seed: int
    runs: int
    sizes: Sequence[int]
    agent: str | None
    timeout: float  # seconds
    memory: int  # megabytes


@dataclass(frozen=True)
class Outcome:
    points: Sequence[dict[str, Any]]  # for the first sizes, or for all
    status: str = "ok"  # of the other sizes
    message: str = ""


def run_all(files: Sequence[Path], task: Task, tick: Callable[[], object]) -> dict[Path, Outcome]:
    """There is a `tick` as each file ends."""
    cores = getattr(os, "process_cpu_count", os.cpu_count)() or 1
    waiting, outcomes = deque(files), {}
    running: list[_Job] = []
    with tempfile.TemporaryDirectory(prefix="mazegap-", ignore_cleanup_errors=True) as scratch:
        try:
            while waiting or running:
                while waiting and len(running) < cores:
                    running.append(_Job(waiting.popleft(), task, Path(scratch, str(len(waiting)))))
                time.sleep(_POLL)
                for job in list(running):
                    if outcome := job.poll():
                        outcomes[job.file] = outcome
                        running.remove(job)
                        tick()
        finally:
            for job in running:
                job.end()
    return outcomes


class _Job:
    def __init__(self, file: Path, task: Task, folder: Path) -> None:
        self.file, self._task, self._folder = file, task, folder
        (folder / "work").mkdir(parents=True)
        (folder / "task").write_text(json.dumps(asdict(task) | {"file": str(file.resolve())}))
        for name in ("results", "trace"):
            (folder / name).touch()
        self._deadline = time.monotonic() + task.timeout + _GRACE
        self._process = psutil.Popen(
            [
                sys.executable,
                "-P",
                "-B",
                "-c",
                _START,
                str(folder),
                str(Path(sim.__path__[0]).parent),
            ],
            cwd=folder / "work",
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for us alone
        )
        self._family: set[psutil.Process] = {self._process}

    def poll(self) -> Outcome | None:
        """How it ended, once it has."""
        ended = self._process.poll() is not None
        too_large = not ended and self._megabytes() > self._task.memory
        overdue = not ended and time.monotonic() > self._deadline
        if not (ended or too_large or overdue):
            return None
        self.end()
        points, message = self._results()
        trace = self._read("trace")
        if len(points) == len(self._task.sizes):
            return Outcome(points)
        if message:
            return Outcome(points, "error", message)
        place, at = self._place(trace), f"at n = {self._task.sizes[len(points)]}"
        if overdue or trace.startswith("Timeout"):
            seconds = f"{self._task.timeout:g} s"
            return Outcome(points, "timeout", f"{place}still running after {seconds}, {at}.")
        if too_large:
            cause = f"it used more than {self._task.memory} MB of memory"
        elif crash := re.match(r"(?:Fatal Python error|Windows fatal exception): (.*)", trace):
            cause = f"it crashed Python ({crash[1].strip()})"
        else:
            cause = f"its process ended with status {self._process.returncode}"
        return Outcome(points, "error", f"{place}{cause}, {at}.")

    def end(self) -> None:
        """With any programs that it started."""
        self._megabytes()
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()

    def _megabytes(self) -> float:
        total = 0
        with suppress(psutil.Error):
            self._family.update(self._process.children(recursive=True))
        for process in self._family:
            with suppress(psutil.Error):  # it may have just ended
                total += process.memory_info().rss
        return total / 1e6

    def _results(self) -> tuple[list[dict[str, Any]], str]:
        records = []
        with suppress(ValueError):  # the last line may be cut short
            for line in self._read("results").splitlines():
                records.append(json.loads(line))
        points = [record for record in records if "message" not in record]
        return points[: len(self._task.sizes)], "".join(r.get("message", "") for r in records)

    def _read(self, name: str) -> str:
        with suppress(OSError):
            return (self._folder / name).read_text("ascii", "replace")
        return ""

    def _place(self, trace: str) -> str:
        """The file's innermost line in a trace, where names are written in ASCII."""
        name = re.escape(self.file.resolve().name.encode("ascii", "backslashreplace").decode())
        found = re.search(rf'File ".*[/\\]{name}(, cell \d+)?", line (\d+)', trace)
        return (
            f"{self.file.name}{found[1] or ''}, line {found[2]}: "
            if found
            else f"{self.file.name}: "
        )
