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
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil

import sim
from app.commands.grading import confinement, guardian
from app.commands.grading.archives import NO_ROOM
from app.commands.grading.downloads import Submission
from sim.errors import MazegapError

_POLL = 0.05  # seconds
_SPARE = 10**6  # bytes; with less room than this, a result may be the full disk's doing
_LONGEST = 10**8  # bytes that are read of a file that a job wrote
_GRACE = 30  # seconds to start Python, beyond which a file has switched off its own timer
# The child finds Mazegap where this process did, whatever the folder it runs in.
_START = (
    "import runpy, sys; sys.path.insert(0, sys.argv.pop()); "
    "runpy.run_module('app.commands.grading.' + sys.argv.pop(), run_name='__main__')"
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
    test_seed: int  # for the referee alone
    sizes: Sequence[int]
    agent: str | None
    timeout: float  # seconds
    memory: int  # megabytes
    readable: Sequence[Path] | None  # besides its own files; None if it is not confined


@dataclass(frozen=True)
class Outcome:
    points: Sequence[dict[str, Any]]  # for the first sizes, or for all
    status: str = "ok"  # of the other sizes
    message: str = ""
    agent: str = ""  # the class
    notes: Sequence[str] = ()
    has_learned: bool = True
    failures: Mapping[str, int] = field(default_factory=dict)  # test attempts, at the last size

    @property
    def score(self) -> float | None:
        """What is marked."""
        return self.points[-1]["unseen"] if self.status == "ok" else None


class Supervisor:
    """Has a scratch folder, and a guardian that clears up even if this process is killed."""

    def __enter__(self) -> Self:
        self.scratch = Path(tempfile.mkdtemp(prefix="mazegap-"))
        command = [sys.executable, "-P", guardian.__file__, str(self.scratch)]
        self._guardian = subprocess.Popen(command, **_APART)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._guardian.communicate()
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            raise MazegapError(
                f"The temporary folder {self.scratch.parent} is full ({error.strerror}). Make "
                "room, or set TMPDIR to another folder; the same command then goes on from there."
            ) from None

    def run(
        self, files: Mapping[str, Submission], task: Task
    ) -> Iterator[tuple[str, Outcome, str]]:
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
                    (self.scratch / key / "spare").write_bytes(bytes(_SPARE))
                    yield key, outcome, job.read("replay")
                    shutil.rmtree(self.scratch / key, ignore_errors=True)


def _send(process: subprocess.Popen[bytes], line: str) -> None:
    assert process.stdin
    with suppress(OSError):  # it may have been killed
        process.stdin.write(f"{line}\n".encode())


class _Job:
    """The student's process and its referee. Each one's output is the other's input."""

    def __init__(self, work: Submission, task: Task, folder: Path) -> None:
        assert work.file
        self.file, self._task, self._folder = work.file, task, folder
        (folder / "work").mkdir(parents=True)
        for file in {work.file, *work.others}:
            copy = folder / "files" / "submission" / file.relative_to(work.home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with suppress(PermissionError, FileNotFoundError):  # its row will say so
                shutil.copyfile(file, copy)
        copy = folder / "files" / "submission" / work.file.relative_to(work.home)
        (folder / "task").write_bytes(pickle.dumps(vars(task) | {"file": copy}))
        self._deadline = time.monotonic() + task.timeout + _GRACE
        is_trusted = task.readable is None
        inherited = os.environ if is_trusted else confinement.environment(folder / "work")
        self.process = self._launch("child", inherited, stdout=subprocess.PIPE)
        self._family: set[psutil.Process] = {self.process}

    def start(self) -> None:
        with self.process.stdout as replies, self.process.stdin as requests:
            self._referee = self._launch("referee", os.environ, stdin=replies, stdout=requests)

    def _launch(self, module: str, inherited: Mapping[str, str], **pipes: Any) -> psutil.Popen:
        home, work = Path(sim.__path__[0]).parent, self._folder / "work"
        return psutil.Popen(
            [sys.executable, "-P", "-B", "-c", _START, str(self._folder), module, str(home)],
            cwd=work if module == "child" else self._folder,
            env={**inherited, **_ENVIRONMENT, "TMPDIR": str(work)},
            **_APART | pipes,
        )

    def poll(self) -> Outcome | None:
        """How it ended, once it has."""
        ended = self.process.poll() is not None
        too_large = not ended and self._megabytes() > self._task.memory
        overdue = not ended and time.monotonic() > self._deadline
        if not (ended or too_large or overdue):
            return None
        guardian.end_group(self.process.pid)
        guardian.end(self._family)
        self.process.wait()
        if psutil.wait_procs([self._referee], _GRACE)[1]:  # something of the student's holds on
            self._referee.kill()
        if (number := self._referee.wait()) in NO_ROOM:
            raise OSError(number, os.strerror(number))
        found: defaultdict[str, list[Any]] = defaultdict(list)
        with suppress(ValueError):  # the last line may be cut short
            for line in self.read("results").splitlines():
                for kind, value in json.loads(line).items():
                    found[kind].append(printable(value) if isinstance(value, str) else value)
        if found["unconfined"]:
            raise confinement.refusal(found["unconfined"][0])
        points, status, message = found["point"], "ok", ""
        if len(points) < len(self._task.sizes):
            status, message = "error", " ".join(found["message"])
            if not message:
                status, message = self._cause(self._task.sizes[len(points)], overdue, too_large)
        name, failures = "".join(found["agent"]), found["failures"][-1] if points else {}
        learned = any(found["learned"])
        return Outcome(points, status, printable(message), name, found["note"], learned, failures)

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
        with suppress(OSError), (self._folder / name).open("rb") as file:
            return file.read(_LONGEST).decode("utf-8", "replace")
        return ""

    def _place(self, trace: str) -> str:
        """The file's innermost line in a trace, where names are written in ASCII."""
        name = re.escape(self.file.name.encode("ascii", "backslashreplace").decode())
        found = re.search(rf'File ".*[/\\]{name}(, cell \d+)?", line (\d+)', trace)
        return self.file.name + (f"{found[1] or ''}, line {found[2]}: " if found else ": ")


def printable(text: str) -> str:
    """With escapes for whatever would steer a terminal, or could not be saved."""
    return "".join(x if x.isprintable() or x in "\xa0\u3000" else ascii(x)[1:-1] for x in text)
