"""Where a result came from: its environment, files and versions, and all that its code reads."""

import dis
import inspect
import platform
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import gymnasium
import numpy as np

from app.levels.layers import Env, layers

_LIBRARIES = ("gymnasium", "numpy", "stable_baselines3", "sb3_contrib", "torch", "jax")
_INSTALLED = (
    *(sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()),
    *(str(Path(__file__).parents[2] / package) for package in ("app", "sim")),
)


def described(env: Env, /, **functions: object) -> dict[str, str]:
    """The environment as it was made, and the file of each function that has one."""
    spec, wrappers = env.unwrapped.spec, layers(env, gymnasium.Wrapper)
    found = {
        "env_id": spec.id if spec else type(env.unwrapped).__name__,
        "env_arguments": repr(spec.kwargs if spec else {}),
        "env_wrappers": ", ".join(type(each).__name__ for each in wrappers),
    }
    for name, function in functions.items():
        while isinstance(function, partial):
            function = function.func
        if path := _users_file(_file_of(function)):
            found |= {f"{name}_file": path.name, f"{name}_sha256": _hash_of(path)}
    return found


def versions(env: Env) -> dict[str, str]:
    """Of Python, of the packages of `env`, and of the usual libraries that have been imported."""
    packages = [*_LIBRARIES, *(type(each).__module__.partition(".")[0] for each in layers(env))]
    found = {"python": platform.python_version()} | {name: _version(name) for name in packages}
    return {f"{name}_version": version for name, version in found.items() if version}


def digest(*roots: object) -> str:
    """A hash of these, and of all the values, functions and classes that the user's code in them
    names. A library counts by its name and version."""
    whole, waiting = sha256(), list(roots)
    met: dict[int, tuple[int, object]] = {}  # it holds each, so that no id is used again
    while waiting:
        value = waiting.pop()
        if value is None or type(value) in (str, bytes, int, float, bool):
            whole.update(f"{value!r},".encode())
        elif id(value) in met:
            whole.update(f"@{met[id(value)][0]}".encode())
        else:
            if not isinstance(value, tuple | frozenset):  # which Python shares as it likes
                met[id(value)] = len(met), value
            parts = list(_parts(value))
            whole.update(f"{type(value).__name__}({len(parts)}".encode())
            waiting += parts
    return whole.hexdigest()


def _parts(value: Any) -> Iterator[object]:
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield from (str(value.dtype), value.shape, sha256(value.tobytes()).digest())
    elif type(value) in (tuple, list):
        yield from value
    elif isinstance(value, set | frozenset):
        yield from sorted(value, key=repr)
    elif type(value) is dict:
        yield from value.items()
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_consts, value.co_names)
    elif isinstance(value, FunctionType | type | ModuleType):
        yield from _definition(value)
    else:
        with suppress(Exception):  # a lock or an open file holds no setting
            yield inspect.getattr_static(value, "__wrapped__", None) and value.__wrapped__
            yield value.fget if isinstance(value, property) else type(value)
            recipe = value.__reduce_ex__(4)
            for part in [recipe] if isinstance(recipe, str) else recipe:
                yield list(part) if isinstance(part, Iterator) else part


def _definition(value: Any) -> Iterator[object]:
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    yield from (value.__name__, _version(home.partition(".")[0]))
    if isinstance(value, FunctionType):
        yield from (value.__defaults__, value.__kwdefaults__)
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # it is empty
                yield cell.cell_contents
    file = _file_of(value)
    if home != "__main__":  # whose file also holds the call, or is that of a profiler or debugger
        if _is_installed(file) if file else home in sys.modules:
            return
        if path := _users_file(file):
            yield _hash_of(path)
    if isinstance(value, FunctionType):
        yield value.__code__
        for each in _instructions(value.__code__):
            if each.opname == "IMPORT_NAME":  # which may be relative to its own package
                yield _imported(each.argval), _imported(value.__globals__.get("__package__") or "")
            elif each.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield value.__globals__.get(each.argval)
    else:
        yield getattr(value, "__bases__", None)
        members: Mapping[str, object] = vars(value)
        yield {name: each for name, each in members.items() if name[:2] != "__" or callable(each)}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _imported(name: str) -> list[str]:
    """The user's files of this name, which a function may import only when it is called."""
    with suppress(ImportError, ValueError):
        if (spec := find_spec(name.partition(".")[0])) and (path := _users_file(spec.origin)):
            files = sorted(path.parent.rglob("*.py")) if path.stem == "__init__" else [path]
            return list(map(_hash_of, files))
    return []


def _file_of(value: Any) -> str | None:
    with suppress(TypeError, OSError):
        return inspect.getfile(value)
    return None


@cache
def _is_installed(file: str) -> bool:
    return file.startswith("<frozen") or any(map(Path(file).is_relative_to, _INSTALLED))


def _users_file(file: str | None) -> Path | None:
    return Path(file) if file and not _is_installed(file) and Path(file).is_file() else None


def _hash_of(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _version(package: str) -> str:
    return str(getattr(sys.modules.get(package), "__dict__", {}).get("__version__", ""))
