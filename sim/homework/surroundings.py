"""What a student's code finds around it: the same in the workbench, `evaluate` and `grade`."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import MazegapError
from sim.homework.neighbours import Neighbours
from sim.homework.workspace import Workspace

_entered: list["Surroundings"] = []


class Surroundings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._neighbours = Neighbours(workspace)
        self._path: list[str] = []
        # Files outside the workspace, which are not ours to put back.
        self._written_now: set[Path] = set()
        self._written_earlier: set[Path] = set()

    @contextmanager
    def entered(self) -> Iterator[None]:
        if self in _entered:
            yield
            return
        _watch_files()
        self._workspace.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as undo:
            undo.callback(self._neighbours.forget)
            undo.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
            # Its folder is last, so that libraries still get the modules that they mean.
            self._path = [*map(os.path.abspath, sys.path), str(self._workspace.folder)]
            _replace(undo, sys, path=list(self._path), argv=[], dont_write_bytecode=True)
            undo.enter_context(chdir(self._workspace.folder))
            if sys.platform != "emscripten":
                _fork_or_refuse(undo)
            _entered.append(self)
            undo.callback(_entered.pop)
            yield

    def reset(self) -> None:
        """As it was before any of the student's code ran."""
        self._neighbours.forget()
        os.chdir(self._workspace.root)
        self._workspace.reset()
        os.chdir(self._workspace.folder)
        sys.path, sys.argv = list(self._path), [str(self._workspace.file)]
        self._neighbours.put_first()
        self._written_earlier |= self._written_now
        self._written_now.clear()

    def opens(self, name: str, flags: int) -> None:
        file = Path(name).absolute()
        if file.is_relative_to(self._workspace.root) or "__pycache__" in file.parts:
            return
        if flags & os.O_TRUNC:
            self._written_earlier.discard(file)
        if not flags & os.O_WRONLY and file in self._written_earlier and file.is_file():
            cause = "an earlier training wrote it, and each starts afresh; keep it beside the agent"
            raise FileNotFoundError(errno.ENOENT, cause, name)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written_now.add(file)


@cache
def _watch_files() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _entered and event == "open" and not isinstance(arguments[0], int):
            _entered[-1].opens(os.fsdecode(arguments[0]), arguments[2])
        elif _entered and event == "os.rename":
            _entered[-1].opens(os.fsdecode(arguments[1]), os.O_WRONLY | os.O_TRUNC)

    sys.addaudithook(hook)


def _fork_or_refuse(undo: ExitStack) -> None:
    """A process that is not forked cannot find the student's functions, and its pool would hang."""
    import multiprocessing
    from multiprocessing.process import BaseProcess

    start, choose = BaseProcess.start, multiprocessing.set_start_method

    def checked_start(process: BaseProcess) -> None:
        method = getattr(process, "_start_method", None) or multiprocessing.get_start_method()
        if method in ("spawn", "forkserver"):
            raise MazegapError(
                "multiprocessing works here only by fork, on Linux; use a plain loop instead."
            )
        start(process)

    undo.callback(choose, multiprocessing.get_start_method(allow_none=True), force=True)
    choose("fork" if sys.platform == "linux" else "spawn", force=True)
    _replace(undo, multiprocessing, set_start_method=lambda *_, **__: None)
    _replace(undo, BaseProcess, start=checked_start)


def _replace(undo: ExitStack, owner: object, **values: object) -> None:
    for name, value in values.items():
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)
