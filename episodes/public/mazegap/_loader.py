"""Finds our packages beside this one, even where the user has a sim.py or an app.py.

Their module keeps its name. Ours is then loaded as `mazegap._app`, say, and so are the packages
that import it, each with an `import` statement that knows the private names.
"""

import builtins
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

_ROOT = next(folder for folder in Path(__file__).resolve().parents if (folder / "sim").is_dir())
_PRIVATE = "mazegap._"
_PACKAGES = ("sim", "app", "episodes")  # each may import those before it
_renamed: set[str] = set()


def has(module: str) -> bool:
    *folders, last = module.split(".")
    return PathFinder.find_spec(last, [str(_ROOT.joinpath(*folders))]) is not None


def load(module: str) -> ModuleType:
    return import_module(_real_name(module))


def _real_name(module: str) -> str:
    return _PRIVATE + module if module.partition(".")[0] in _renamed else module


def _is_ours(package: str) -> bool:
    """Whether a plain `import` gives our package. This runs no file of the user's."""
    spec = sys.modules[package].__spec__ if package in sys.modules else find_spec(package)
    return bool(spec and spec.origin and Path(spec.origin).resolve().parent == _ROOT / package)


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
) -> ModuleType:
    if level or (real := _real_name(name)) == name:
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(real, globals, locals, fromlist)
    return module if fromlist else load(name.partition(".")[0])


class _Renaming(SourceFileLoader):
    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> ModuleSpec | None:
        parts = name.removeprefix(_PRIVATE).split(".")
        if not name.startswith(_PRIVATE) or parts[0] not in _PACKAGES:
            return None
        stem = _ROOT.joinpath(*parts)
        for file in filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))):
            return spec_from_file_location(name, file, loader=cls(name, str(file)))
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        super().exec_module(module)


sys.meta_path.insert(0, _Renaming)
for _package in filter(has, _PACKAGES):
    if _renamed or not _is_ours(_package):
        _renamed.add(_package)
    load(_package)  # now, since `panel serve` changes sys.path for each script
