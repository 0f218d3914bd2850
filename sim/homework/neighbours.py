"""Lets a student import a helper of their own that has an installed module's name.

A classmate's random.py must not replace Python's. So a neighbour takes the installed module's
place only if the student's code asks it for something that it defines, and only while that runs.
"""

import ast
import re
import sys
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader, module_from_spec
from pathlib import Path
from types import ModuleType

from sim.homework.names import names_in
from sim.homework.workspace import Workspace, entries_of, named, text_of


class Neighbours:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._root = workspace, str(workspace.root)
        self._before = set(sys.modules)
        self._hidden: dict[str, ModuleType] = {}

    def put_first(self) -> None:
        """Each runs when it is first imported. What it lacks comes from the installed module."""
        for name in self._clashes:
            import_module("mazegap")  # while it can still find our own sim and app
            self._hidden[name] = installed = import_module(name)
            spec = PathFinder.find_spec(name, [str(self._workspace.folder)])
            if spec:
                spec.loader = spec.loader and LazyLoader(spec.loader)
                module = sys.modules[name] = module_from_spec(spec)
                folders = [
                    *(spec.submodule_search_locations or ()),
                    *getattr(installed, "__path__", ()),
                ]
                vars(module).update(__getattr__=partial(getattr, installed), __path__=folders)
                if isinstance(spec.loader, LazyLoader):
                    spec.loader.exec_module(module)

    def forget(self) -> None:
        """The student's modules, so that they are run afresh."""
        while self._hidden:
            sys.modules.update([self._hidden.popitem()])
        for name in sorted(set(sys.modules) - self._before, reverse=True):
            if self._is_own(getattr(sys.modules[name], "__dict__", {}).get("__spec__")):
                del sys.modules[name]
        for path in [path for path in sys.path_importer_cache if self._holds(path)]:
            del sys.path_importer_cache[path]

    @cached_property
    def _clashes(self) -> list[str]:
        file, folder = self._workspace.file, self._workspace.folder
        code = {one: text_of(one) for one in named(file, entries_of(folder)) if one.suffix == ".py"}
        code[file] = text_of(file)
        elsewhere = [path for path in sys.path if not self._holds(path)]
        return [
            one.stem
            for one in sorted(folder.iterdir())
            if one != file
            and one.stem.isidentifier()
            and (one.stem in sys.modules or PathFinder.find_spec(one.stem, elsewhere))
            and _is_asked_for(one, "\n".join(text for its, text in code.items() if its != one))
        ]

    def _holds(self, path: str) -> bool:
        return str(Path(self._workspace.folder, path)).startswith(self._root)

    def _is_own(self, spec: ModuleSpec | None) -> bool:
        if spec is None:
            return False
        if spec.origin:  # a compiled module cannot be loaded twice
            return spec.origin.endswith(".py") and self._holds(spec.origin)
        return any(map(self._holds, spec.submodule_search_locations or ()))


def _is_asked_for(module: Path, code: str) -> bool:
    name, defined = module.stem, {one.stem for one in module.glob("*.py")}
    source = module / "__init__.py" if module.is_dir() else module.with_suffix(".py")
    with suppress(OSError, SyntaxError):
        for statement in ast.parse(source.read_bytes()).body:
            if not isinstance(statement, ast.Import) and getattr(statement, "module", 0) != name:
                defined |= names_in(statement).binds
    called = "|".join((name, *re.findall(rf"\b{name} +as +(\w+)", code)))
    listed = " ".join(re.findall(rf"\bfrom +{name} +import +(\([^)]*|.*)", code))
    asked = {*re.findall(rf"\b(?:{called})\.(\w+)", code), *re.findall(r"\w+|\*", listed)}
    return bool(asked & defined or (defined and "*" in asked | defined))
