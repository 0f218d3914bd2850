"""Runs a student's file and finds the agent in it, for the workbench, `evaluate` and `grade`."""

import ast
import inspect
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sim.errors import MazegapError, quoted
from sim.homework.blame import AgentError, blamed
from sim.homework.notebook import Notebook, Run
from sim.homework.surroundings import Surroundings
from sim.homework.tryouts import StartAgain, Tryouts
from sim.homework.workspace import Workspace
from sim.words import gettext

SUFFIXES = (".py", ".ipynb")
SLOW = 0.5  # seconds to load
_MODULE = "mazegap_agent"  # not the file's own name, which might be sim or app
_GUARD = 'if __name__ == "__main__"'


class AgentFile:
    """A file with an agent in it: the class called `name`, or else Agent, or else the last.

    Each `load` runs it again in a fresh copy of its folder, so nothing outlives a training.
    `notes` gathers whatever was skipped or dropped, and `tell` hears each as it comes.
    """

    def __init__(
        self, path: Path, name: str | None = None, tell: Callable[[str], object] = lambda _: None
    ) -> None:
        if path.suffix.lower() not in SUFFIXES:
            raise MazegapError(
                f"The agent must be in a .py file or a .ipynb notebook, not {quoted(path.name)}."
            )
        try:
            content = path.read_bytes()
        except OSError as error:
            raise MazegapError(f"Can't read {path}: {error.strerror}.") from None
        self.path, self._asked, self._tell = path.parent.resolve() / path.name, name, tell
        self.notes: list[str] = []
        self._topics: set[str] = set()
        self._workspace = Workspace(self.path)
        self._surroundings, self._tryouts = Surroundings(self._workspace), Tryouts()
        self._written_by_loading: set[Path] = set()
        self._code: Notebook | CodeType = (
            Notebook(self.path, self._workspace.file)
            if path.suffix.lower() == ".ipynb"
            else self._compiled(content)
        )
        for file in sorted(self._workspace.borrowed)[:1]:
            words = gettext("{file} is not beside the agent: hand it in too.", file=file.name)
            self.note(words)
        with self.running():
            self.name: str = self._run().__name__

    def note(self, words: str, topic: str = "") -> None:
        """Each thing is said once."""
        if (topic or words) not in self._topics:
            self._topics.add(topic or words)
            self.notes.append(words)
            self._tell(words)

    @contextmanager
    def running(self) -> Iterator[None]:
        """The agent's code is to be called within this."""
        with self._surroundings.entered():
            yield
            for file in sorted(self._workspace.written() - self._written_by_loading)[:1]:
                words = gettext(
                    "It wrote {file}, which was not kept: each training starts from the files as "
                    "they were handed in.",
                    file=file.name,
                )
                self.note(words, "written")

    def load(self) -> type:
        """A new copy of the class. What the file prints as it loads has been seen already."""
        with self.running(), redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
            agent = self._run()
        if self._seconds > SLOW and not self._tryouts.ran:
            words = gettext(
                "{file} takes {seconds} s to load, and is loaded again for every training. Take "
                "slow code out of its top level.",
                file=self.path.name,
                seconds=round(self._seconds, 1),
            )
            self.note(words, "slow")
        return agent

    def _compiled(self, content: bytes) -> CodeType:
        try:
            tree = ast.parse(content, self._workspace.file)
            code = compile(tree, self._workspace.file, "exec", dont_inherit=True)
        except SyntaxError as error:
            error.filename = str(self.path)  # a null byte's has none
            raise blamed(error, f"while loading {self.path.name}") from error
        for statement in tree.body:
            if isinstance(statement, ast.If) and "'__main__'" in ast.unparse(statement.test):
                self.note(gettext("The block under {line} was not run.", line=_GUARD))
        return code

    def _run(self) -> type:
        while True:
            self._surroundings.reset()
            module = ModuleType("__main__" if isinstance(self._code, Notebook) else _MODULE)
            module.__file__ = str(self._workspace.file)
            sys.modules[_MODULE] = sys.modules["__main__"] = module  # pickle looks there
            started = time.monotonic()
            try:
                with self._tryouts.loading():
                    code = self._code
                    run = code.run(vars(module)) if isinstance(code, Notebook) else Run()
                    if isinstance(code, CodeType):
                        exec(code, vars(module))
            except StartAgain:
                continue
            except BaseException as error:  # sys.exit() too
                if not self._tryouts.skipped & self._tryouts.read:
                    raise blamed(error, f"while loading {self.path.name}") from error
            if not self._tryouts.skipped & self._tryouts.read:  # `except:` swallows StartAgain
                break
        self._seconds = time.monotonic() - started
        self._written_by_loading = self._workspace.written()
        agent = self._choose(vars(module), run)
        self._note_skips(run)
        return agent

    def _note_skips(self, run: Run) -> None:
        for failure in run.failures:
            self.note(gettext("A cell failed, and the rest ran: {error}", error=failure))
        if run.skipped:
            lines = ", ".join(dict.fromkeys(run.skipped))
            self.note(gettext("These notebook commands were skipped: {lines}.", lines=lines))
        if self._tryouts.skipped:
            self.note(gettext("An evaluation was skipped, as nothing reads its numbers."))

    def _choose(self, names: dict[str, Any], run: Run) -> type:
        file, wanted = self.path.name, self._asked or "Agent"
        agents = {key: one for key, one in names.items() if _is_agent(one)}
        own = {key: one for key, one in agents.items() if one.__module__ == names["__name__"]}
        key = wanted if wanted in agents else [wanted, *(own or agents)][-1]
        base = names.get(wanted)
        heirs = [name for name, one in agents.items() if any(base is x for x in one.__mro__[1:])]
        if heirs and wanted not in own and not (self._asked and wanted in agents):
            key = heirs[-1]  # a base class that it imports is no rival to the one that it defines
        # A failed cell must not leave an older class, or an older setting, to be scored.
        stale = self._code.needed_by(key) & names.keys() if isinstance(self._code, Notebook) else ()
        for name in (wanted, *(() if key == wanted else sorted(run.agents)), *sorted(stale)):
            if failure := run.lost.get(name):
                message = f"{failure} The agent needs {name}, which that left unset."
                raise AgentError(message) from failure.__cause__
        if not agents:
            raise MazegapError(
                f"{file} has no agent: a class with act(self, view), and with either "
                "learn(self, env, seed) or train(self, mazes, seed)."
                + "".join(f" {failure}" for failure in run.failures[:1])
            )
        if key != wanted != "Agent":
            raise MazegapError(f"{file} has no agent {quoted(wanted)}; try {', '.join(agents)}.")
        if key != wanted and not heirs and (hasattr(base, "learn") or hasattr(base, "train")):
            raise MazegapError(f"In {file}, {wanted} needs a method act(self, view).")
        if not self._asked and len({*own.values(), agents[key]}) > 1:
            self.note(gettext("It has several agents, and {name} is the one scored.", name=key))
        agent: type = agents[key]
        return agent


def _is_agent(value: object) -> bool:
    is_class = isinstance(value, type) and not inspect.isabstract(value)
    return is_class and callable(getattr(value, "act", None))
