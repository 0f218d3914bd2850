"""Lets a student import a helper of their own that has an installed module's name.

Their statistics.py must not replace the one that a library imports, and nor must a classmate's
random.py replace Python's. So it is theirs only where they ask for something that it defines.
"""

import ast
import builtins
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from sim.homework.names import names_in
from sim.homework.workspace import Workspace, text_of


class Importer:
    """Takes the place of `__import__`."""

    def __init__(self, workspace: Workspace) -> None:
        self._folder, self._root = workspace.folder, str(workspace.root)
        self._import, self._before = builtins.__import__, set(sys.modules)
        self._chosen: dict[tuple[object, ...], str] = {}

    def __call__(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        asker = str((globals or {}).get("__file__"))
        if not level and asker.startswith(self._root):
            if (key := (name, asker, *(fromlist or ()))) not in self._chosen:
                self._chosen[key] = self._choose(name, Path(asker), fromlist)
            name = self._chosen[key]
        return self._import(name, globals, locals, fromlist or (), level)

    def forget(self) -> None:
        """The student's modules, so that they are run afresh."""
        self._chosen.clear()
        for name in sorted(set(sys.modules) - self._before, reverse=True):
            if self._is_own(getattr(sys.modules[name], "__dict__", {}).get("__spec__")):
                del sys.modules[name]
        for path in [path for path in sys.path_importer_cache if self._holds(path)]:
            del sys.path_importer_cache[path]

    def _holds(self, path: str) -> bool:
        return str(Path(self._folder, path)).startswith(self._root)

    def _is_own(self, spec: ModuleSpec | None) -> bool:
        if spec is None:
            return False
        if spec.origin:  # a compiled module cannot be loaded twice
            return spec.origin.endswith(".py") and self._holds(spec.origin)
        return any(map(self._holds, spec.submodule_search_locations or ()))

    def _choose(self, name: str, asker: Path, fromlist: Sequence[str] | None) -> str:
        top, _, rest = name.partition(".")
        file, package = self._folder / f"{top}.py", self._folder / top
        inner = [one.stem for one in package.iterdir()] if package.is_dir() else []
        if not file.is_file():
            file = package / "__init__.py"
        if file == asker or not (inner or file.is_file()) or not self._is_taken(top):
            return name
        if rest:
            wanted, defined = {rest.partition(".")[0]}, set(inner)
        else:
            wanted, defined = set(fromlist or _asked_of(top, asker)), {*inner, *_defined(file, top)}
        if not (wanted & defined or (defined and "*" in wanted | defined and not rest)):
            return name
        if (alias := f"mazegap_own_{top}") not in sys.modules:
            _load(alias, top, file, package)
        return alias + name.removeprefix(top)

    def _is_taken(self, top: str) -> bool:
        try:
            spec = find_spec(top)
        except ValueError:  # it is loaded, and has no spec
            return True
        return spec is not None and not self._is_own(spec)


def _asked_of(module: str, asker: Path) -> list[str]:
    text = text_of(asker)
    called = "|".join((module, *re.findall(rf"\b{module} +as +(\w+)", text)))
    return re.findall(rf"(?:{called})\.(\w+)", text)


def _defined(file: Path, itself: str) -> set[str]:
    names: set[str] = set()
    with suppress(OSError, SyntaxError):
        for statement in ast.parse(file.read_bytes()).body:
            if not isinstance(statement, ast.Import) and getattr(statement, "module", 0) != itself:
                names |= names_in(statement).binds
    return names


def _load(alias: str, top: str, file: Path, package: Path) -> None:
    """What it lacks comes from the installed module."""
    spec = spec_from_file_location(alias, file) if file.is_file() else None
    if spec is None:
        spec = ModuleSpec(alias, None, is_package=True)
        spec.submodule_search_locations = [str(package)]
    module = sys.modules[alias] = module_from_spec(spec)

    def installed(name: str) -> object:
        if name.startswith("__") or (package / f"{name}.py").exists():
            raise AttributeError(name)
        return getattr(import_module(top), name)

    vars(module)["__getattr__"] = installed
    try:
        if spec.loader:
            spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[alias]
        raise
