"""Runs files side by side, each in a process that is ended if it takes too long or too much."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

import sim
from app.commands.grading import guardian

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
_APART: dict[str, Any] = {  # Ctrl-C, and the closing of the terminal, are for us alone
    "stdin": subprocess.PIPE,
    "stdout": subprocess.DEVNULL,
    "stderr": subprocess.DEVNULL,
    "bufsize": 0,
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
}


@dataclass(frozen=True)
class Task:
    """What is asked of every file."""

    seed: int
    runs: int
    mazes: str
    tests: int | None  # the test seed
    sizes: Sequence[int]
    agent: str | None
    timeout: float  # seconds
    memory: int  # megabytes


@dataclass(frozen=True)
class Outcome:
    points: Sequence[dict[str, Any]]  # for the first sizes, or for all
    status: str = "ok"  # of the other sizes
    message: str = ""
    agent: str = ""  # the class
    notes: Sequence[str] = ()


class Supervisor:
    """Has a scratch folder, and a guardian that clears up even if this process is killed."""

    def __enter__(self) -> Self:
        self.scratch = Path(tempfile.mkdtemp(prefix="mazegap-"))
        command = [sys.executable, "-P", guardian.__file__, str(self.scratch)]
        self._guardian = subprocess.Popen(command, **_APART)
        return self

    def __exit__(self, *_: object) -> None:
        self._guardian.communicate()

    def run(self, files: Mapping[str, Path], task: Task) -> Iterator[tuple[str, Outcome, str]]:
        """Each file's key, outcome and replay, as it ends."""
        cores = getattr(os, "process_cpu_count", os.cpu_count)() or 1
        waiting = deque(files)
        running: dict[str, _Job] = {}
        while waiting or running:
            while waiting and len(running) < cores:
                key = waiting.popleft()
                running[key] = job = _Job(files[key], task, self.scratch / key)
                _send(self._guardian, f"+{job.process.pid}")
                job.start()
            time.sleep(_POLL)
            for key, job in list(running.items()):
                if outcome := job.poll():
                    _send(self._guardian, f"-{running.pop(key).process.pid}")
                    yield key, outcome, job.read("replay")
                    shutil.rmtree(self.scratch / key, ignore_errors=True)


def _send(process: subprocess.Popen[bytes] | psutil.Popen, line: str) -> None:
    assert process.stdin
    with suppress(OSError):  # it may have been killed
        process.stdin.write(f"{line}\n".encode())


class _Job:
    def __init__(self, file: Path, task: Task, folder: Path) -> None:
        self.file, self._task, self._folder = file, task, folder
        (folder / "work").mkdir(parents=True)
        (folder / "task").write_bytes(pickle.dumps(vars(task) | {"file": file.absolute()}))
        self._deadline = time.monotonic() + task.timeout + _GRACE
        home = str(Path(sim.__path__[0]).parent)
        self.process = psutil.Popen(
            [sys.executable, "-P", "-B", "-c", _START, str(folder), home],
            cwd=folder / "work",
            env=os.environ | _ENVIRONMENT | {"TMPDIR": str(folder)},
            **_APART,
        )
        self._family: set[psutil.Process] = {self.process}

    def start(self) -> None:
        _send(self.process, "start")
        self.process.stdin.close()

    def poll(self) -> Outcome | None:
        """How it ended, once it has."""
        ended = self.process.poll() is not None
        too_large = not ended and self._megabytes() > self._task.memory
        overdue = not ended and time.monotonic() > self._deadline
        if not (ended or too_large or overdue):
            return None
        guardian.end(self._family)
        guardian.end_group(self.process.pid)
        self.process.wait()
        found: dict[str, list[Any]] = {"point": [], "message": [], "agent": [], "note": []}
        with suppress(ValueError, LookupError, AttributeError):  # the last line may be cut short
            for line in self.read("results").splitlines():
                ((kind, value),) = json.loads(line).items()
                found[kind].append(value if kind == "point" else printable(value))
        points, status, message = found["point"][: len(self._task.sizes)], "ok", ""
        if len(points) < len(self._task.sizes):
            status, message = "error", " ".join(found["message"])
            if not message:
                status, message = self._cause(self._task.sizes[len(points)], overdue, too_large)
        return Outcome(points, status, printable(message), "".join(found["agent"]), found["note"])

    def _cause(self, n: int, overdue: bool, too_large: bool) -> tuple[str, str]:
        trace = self.read("trace")
        if overdue or trace.startswith("Timeout"):
            message = f"still running after {self._task.timeout:g} s, at n = {n}."
            if re.search(r'loading\.py", line \d+ in _run', trace):
                message += " Its top level runs again for every training: take slow code out of it."
            return "timeout", self._place(trace) + message
        if too_large:
            cause = f"it used more than {self._task.memory} MB of memory"
        elif crash := re.match(r"(?:Fatal Python error|Windows fatal exception): (.*)", trace):
            cause = f"it crashed Python ({crash[1].strip()})"
        else:
            cause = f"its process ended with status {self.process.returncode}"
        return "error", f"{self._place(trace)}{cause}, at n = {n}."

    def _megabytes(self) -> float:
        total = 0
        with suppress(psutil.Error):
            self._family.update(self.process.children(recursive=True))
        for process in self._family:
            with suppress(psutil.Error):  # it may have just ended
                total += process.memory_info().rss
        return total / 1e6

    def read(self, name: str) -> str:
        with suppress(OSError):
            return (self._folder / name).read_text("utf-8", "replace")
        return ""

    def _place(self, trace: str) -> str:
        """The file's innermost line in a trace, where names are written in ASCII."""
        name = re.escape(self.file.name.encode("ascii", "backslashreplace").decode())
        found = re.search(rf'File ".*[/\\]{name}(, cell \d+)?", line (\d+)', trace)
        return (
            f"{self.file.name}{found[1] or ''}, line {found[2]}: "
            if found
            else f"{self.file.name}: "
        )


def printable(text: str) -> str:
    """With escapes for whatever would steer a terminal, or could not be saved."""
    return "".join(x if x.isprintable() or x in "\xa0\u3000" else ascii(x)[1:-1] for x in text)
