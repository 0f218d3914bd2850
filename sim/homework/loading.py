"""Runs a student's file, as Python would import it, and finds the agent in it."""

import ast
import io
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from sim.errors import MazegapError, quoted
from sim.homework import notebook
from sim.homework.blame import blamed
from sim.homework.tryouts import drop_tryouts

SUFFIXES = (".py", ".ipynb")
_MODULE = "mazegap_agent"  # not the file's own name, which might be sim or app


class AgentFile:
    """A file with an agent in it: the class called `name`, or else the only one with act().

    Each `load` runs the file again, so nothing kept in a class or a module outlives a training.
    """

    def __init__(self, path: Path, name: str | None = None) -> None:
        if path.suffix.lower() not in SUFFIXES:
            raise MazegapError(
                f"The agent must be in a .py file or a .ipynb notebook, not {quoted(path.name)}."
            )
        try:
            content = path.read_bytes()
        except OSError as error:
            raise MazegapError(f"Can't read {path}: {error.strerror}.") from None
        self.path, self._is_notebook = path.resolve(), path.suffix.lower() == ".ipynb"
        try:
            if self._is_notebook:
                cells = notebook.cells(self.path, content)
            else:
                cells = {str(self.path): ast.parse(content, self.path)}
            drop_tryouts(list(cells.values()), any_use=self._is_notebook)
            self._code = [
                compile(tree, at, "exec", dont_inherit=True) for at, tree in cells.items()
            ]
        except SyntaxError as error:
            error.filename = error.filename or str(self.path)  # a null byte's has none
            raise blamed(error, f"while loading {path.name}") from error
        if str(self.path.parent) not in sys.path:
            sys.path.insert(0, str(self.path.parent))  # for its neighbours
        self._imported_before = set(sys.modules)  # Mazegap among them
        self.notes: list[str] = []
        module = self._run()
        self._key = self._choose(module, name)
        self.name: str = getattr(module, self._key).__name__

    def load(self) -> type:
        """A new copy of the class. What the file prints as it loads has been seen already."""
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
            agent: type = getattr(self._run(), self._key)
        return agent

    def _run(self) -> ModuleType:
        for name in set(sys.modules) - self._imported_before:
            if self._is_neighbour(name):
                del sys.modules[name]
        module = sys.modules[_MODULE] = ModuleType(_MODULE)  # dataclasses and pickle look there
        module.__file__ = str(self.path)
        if self._is_notebook:
            vars(module)["display"] = print
        try:
            for code in self._code:
                exec(code, vars(module))
        except BaseException as error:  # sys.exit() too
            raise blamed(error, f"while loading {self.path.name}") from error
        return module

    def _is_neighbour(self, name: str) -> bool:
        """Whether a module is the student's own, and not, say, from a .venv in their folder."""
        top = name.partition(".")[0]
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
        own = file.startswith(str(self.path.with_name(top))) and file.endswith(".py")
        return own and top not in self._imported_before

    def _choose(self, module: ModuleType, name: str | None) -> str:
        file = self.path.name
        agents = {
            key: value
            for key, value in vars(module).items()
            if isinstance(value, type) and callable(getattr(value, "act", None))
        }
        if not agents:
            raise MazegapError(
                f"{file} has no agent: a class with act(self, view), and with either "
                "learn(self, env, seed) or train(self, mazes, seed)."
            )
        if name not in (None, "Agent") or name in agents:
            if name not in agents:
                raise MazegapError(f"{file} has no agent {quoted(name)}; try {', '.join(agents)}.")
            return str(name)
        # A base class that it imports is no rival to the one that it defines.
        agents = {key: one for key, one in agents.items() if one.__module__ == _MODULE} or agents
        return "Agent" if "Agent" in agents else list(agents)[-1]
