"""Notices what an agent keeps outside its instance, where the next training would find it.

A file is loaded afresh for each training. A class that is handed to us cannot be.
"""

import inspect
import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, ModuleType

import numpy as np

_DEPTH = 6  # of containers within containers


def shared_state(make: object) -> dict[str, int]:
    """A fingerprint of each class attribute, global and default that `make` can reach."""
    found: dict[str, int] = {}
    waiting, done = [make], set()
    while waiting:
        owner = waiting.pop()
        if id(owner) not in done:
            done.add(id(owner))
            for name, value in _held_by(owner):
                if isinstance(value, type | FunctionType | partial):
                    waiting.append(value)
                else:
                    found[name] = _fingerprint(value, _DEPTH, set())
    return found


def warning(before: dict[str, int], after: dict[str, int]) -> str:
    """What to tell the student; empty if nothing changed."""
    changed = [name for name in after if before.get(name) != after[name]]
    if not changed:
        return ""
    return (
        f"{', '.join(changed)} changed during the experiment, and all trainings share "
        f"{'it' if len(changed) == 1 else 'them'}. If the agent keeps there what it learns, each "
        "training starts with what the earlier ones learned, and these numbers are wrong. "
        "Make the table inside learn() or train(), as self.table = {}."
    )


def _held_by(owner: object) -> Iterator[tuple[str, object]]:
    if isinstance(owner, partial):
        yield from owner.keywords.items()
        yield from ((f"argument {at}", one) for at, one in enumerate((owner.func, *owner.args)))
    elif isinstance(owner, type) and not _is_library(owner):
        yield from (("", base) for base in owner.__bases__)
        for name, value in vars(owner).items():
            if not name.startswith("__") or isinstance(value, FunctionType):
                yield f"{owner.__name__}.{name}", getattr(value, "__func__", value)
    elif isinstance(owner, FunctionType) and not _is_library(owner):
        for name in sorted(_names_in(owner.__code__) & owner.__globals__.keys()):
            yield name, owner.__globals__[name]
        for name, cell in zip(owner.__code__.co_freevars, owner.__closure__ or (), strict=True):
            try:
                yield name, cell.cell_contents
            except ValueError:  # not assigned yet
                continue
        for name, parameter in inspect.signature(owner).parameters.items():
            yield f"the default of {name} in {owner.__name__}()", parameter.default


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(one) for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*inner)


def _is_library(thing: object) -> bool:
    name = getattr(thing, "__name__" if isinstance(thing, ModuleType) else "__module__", "") or ""
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return (
        name.partition(".")[0] in {*sys.stdlib_module_names, "sim", "mazegap"}
        or "-packages" in file
    )


def _fingerprint(value: object, depth: int, within: set[int]) -> int:
    if isinstance(value, int | float | str | bytes | np.generic):
        return hash(repr(value))
    if isinstance(value, np.ndarray):
        return hash(value.tobytes())
    if not depth or id(value) in within:
        return 0
    if isinstance(value, dict):
        parts = [part for pair in value.items() for part in pair]
    elif isinstance(value, list | tuple | set | deque):
        parts = list(value)
    elif not _is_library(value if isinstance(value, ModuleType) else type(value)):
        fields = getattr(value, "__dict__", {})
        parts = [part for name, part in fields.items() if not name.startswith("__")]
    else:
        return 0
    return hash(tuple(_fingerprint(part, depth - 1, within | {id(value)}) for part in parts))
