"""Runs a student's file, as Python would import it, and finds the agent in it."""

import sys
from pathlib import Path
from types import ModuleType

from sim.errors import MazegapError, quoted
from sim.homework.blame import blamed

_MODULE = "mazegap_agent"  # not the file's own name, which might be sim or app


def load_agent(path: Path, name: str | None = None) -> type:
    """The class called `name`, or else the file's only class with an act() method."""
    module = _run(path)
    agents = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and callable(getattr(value, "act", None))
    }
    if not agents:
        raise MazegapError(
            f"{path.name} has no agent: a class with train(self, mazes, seed) and act(self, view)."
        )
    if name is not None:
        if name not in agents:
            raise MazegapError(f"{path.name} has no agent {quoted(name)}; try {', '.join(agents)}.")
        return agents[name]
    # A base class that it imports is no rival to the one that it defines.
    agents = {key: value for key, value in agents.items() if value.__module__ == _MODULE} or agents
    if len(set(agents.values())) > 1:
        raise MazegapError(
            f"{path.name} has several agents ({', '.join(agents)}); choose one with --agent."
        )
    return next(iter(agents.values()))


def _run(path: Path) -> ModuleType:
    if path.suffix.lower() != ".py":
        raise MazegapError(f"The agent must be in a .py file, not {quoted(path.name)}.")
    try:
        source = path.read_bytes()
    except OSError as error:
        raise MazegapError(f"Can't read {path}: {error.strerror}.") from None
    path = path.resolve()
    module = sys.modules[_MODULE] = ModuleType(_MODULE)  # dataclasses and pickle look for it there
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))  # for its neighbours; Mazegap is imported already
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException as error:  # sys.exit() too
        raise blamed(error, f"while loading {path.name}") from error
    return module
