"""Puts an agent back as it was: its own fields, and what its class, globals and defaults hold.

A copy would not do, since a copy of an agent shares its class and its module with the original.
So each list, dict, array and variable that the agent can reach is refilled where it stands.
"""

import pickle
import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import is_
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from sim.errors import MazegapError

# We look inside these libraries' objects, which can hold a table, but not a logger or a widget.
_OPEN = {"argparse", "array", "builtins", "collections", "functools", "types"}
_OPEN |= {"numpy", "scipy", "sklearn", "stable_baselines3", "torch"}
_OURS = ("sim", "mazegap")
_LINKS = ("func", "args", "keywords", "__func__", "fget", "default_factory", "bit_generator")
_UNSET = object()

type _Leads = Iterator[tuple[str, Any]]  # things to look into, each with its variable's name


class _Place(NamedTuple):
    name: str  # of the variable that leads to it
    is_unchanged: Callable[[], object]
    refill: Callable[[], object] | None


class Snapshot:
    """If `strict`, a change inside any other library's object is refused, not passed over."""

    def __init__(self, agent: object, strict: bool = False) -> None:
        self.values: list[object] = []  # equal for two agents that hold the same numbers and text
        self._places: list[_Place] = []
        self._home = getattr(getattr(agent, "func", agent), "__module__", None)
        self._strict = strict
        waiting, met = deque[tuple[str, Any]]([("an argument", agent)]), {}
        while waiting:
            name, thing = waiting.popleft()
            if isinstance(thing, int | float | str | bytes | np.generic | None):
                self.values.append(thing)
            elif id(thing) not in met:
                met[id(thing)] = thing
                if not isinstance(thing, type | ModuleType | FunctionType):
                    waiting += self._in_object(name, thing)
                elif self._is_own(thing):
                    is_function = isinstance(thing, FunctionType)
                    waiting += self._in_function(thing) if is_function else self._in_names(thing)

    def has_changed(self) -> bool:
        return not all(place.is_unchanged() for place in self._places)

    def restore(self) -> list[str]:
        """Gives the names of what had changed."""
        changed = [place for place in self._places if not place.is_unchanged()]
        for place in sorted(changed, key=lambda place: not place.refill):
            if not place.refill:
                raise MazegapError(
                    f"Training changed {place.name}, which all trainings share and which can't be "
                    "put back. Make it inside learn() or train(), and keep it in self."
                )
            place.refill()
        return list(dict.fromkeys(place.name for place in changed))

    def _is_own(self, code: Any) -> bool:
        module = (code.__name__ if isinstance(code, ModuleType) else code.__module__) or ""
        top, file = module.partition(".")[0], getattr(sys.modules.get(module), "__file__", "")
        is_library = top in sys.stdlib_module_names or top in _OURS
        return not (is_library or ("-packages" in (file or "") and module != self._home))

    def _in_function(self, function: Any) -> _Leads:
        for name in sorted(_names_in(function.__code__)):
            yield self._variable(name, function.__globals__, name)
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            yield self._variable(name, cell, "cell_contents")
        yield (
            f"a default of {function.__name__}()",
            (function.__defaults__, function.__kwdefaults__),
        )
        yield function.__name__, vars(function)

    def _in_names(self, owner: Any) -> _Leads:
        """Of a class or a module."""

        def fields() -> set[str]:
            return {name for name in vars(owner) if not name.startswith("__")}

        def drop_new_fields() -> None:
            for name in fields() - before:
                delattr(owner, name)

        before = fields()
        self._places.append(_Place(owner.__name__, lambda: fields() <= before, drop_new_fields))
        for name, value in vars(owner).items():
            if name in before or isinstance(value, FunctionType):
                yield self._variable(f"{owner.__name__}.{name}", owner, name)
        yield owner.__name__, vars(owner).get("__bases__", getattr(owner, "__mro__", ()))

    def _in_object(self, name: str, thing: Any) -> _Leads:
        kind = type(thing)
        library = None if self._is_own(kind) else kind.__module__.partition(".")[0]
        if library in ("numpy", "pandas", "random") and _is_sealed(thing):
            state = pickle.dumps(thing.__getstate__())
            self._keep(
                name,
                lambda: pickle.dumps(thing.__getstate__()) == state,
                lambda: thing.__setstate__(pickle.loads(state)),
            )
        elif library is None or library in _OPEN:
            yield from ((name, part) for part in (*self._contents(name, thing), kind))
            yield name, getattr(thing, "__dict__", None) if kind.__dictoffset__ else None
            if library:
                yield from ((name, getattr(thing, link)) for link in _LINKS if hasattr(kind, link))
            for base in filter(self._is_own, kind.__mro__):
                for slot, member in vars(base).items():
                    if isinstance(member, MemberDescriptorType):
                        yield self._variable(name, thing, slot)
        elif self._strict and library not in _OURS and (before := _pickled(thing)):
            self._keep(name, lambda: _pickled(thing) == before, None)

    def _contents(self, name: str, thing: Any) -> list[Any]:
        """Keeps what a container holds, and gives it."""
        if isinstance(thing, np.ndarray):
            numbers = thing.copy()
            self._keep(
                name,
                lambda: thing.tobytes() == numbers.tobytes(),
                lambda: np.copyto(thing, numbers),
            )
            return list(thing.flat) if thing.dtype == object else [hash(thing.tobytes())]
        if any(base.__name__ == "Tensor" for base in type(thing).__mro__):  # PyTorch's
            weights = thing.data.clone()
            self._keep(name, lambda: thing.data.equal(weights), lambda: thing.data.copy_(weights))
            return []
        if not isinstance(thing, dict | list | set | deque | array | bytearray):
            return list(thing) if isinstance(thing, tuple | frozenset) else []

        def parts() -> list[Any]:
            return [*thing, *thing.values()] if isinstance(thing, dict) else list(thing)

        def is_unchanged() -> bool:
            if isinstance(thing, array):
                return parts() == before
            return len(now := parts()) == len(before) and all(map(is_, now, before))

        def refill() -> None:
            thing.clear()
            if isinstance(thing, dict):
                for key, value in zip(before, before[len(before) // 2 :], strict=False):
                    thing[key] = value
            else:
                (thing.update if isinstance(thing, set) else thing.extend)(before)

        before = parts()
        self._keep(name, is_unchanged, refill)
        return before

    def _variable(self, name: str, owner: Any, key: str) -> tuple[str, Any]:
        """Keeps which value one global or attribute has, or that it has none."""
        is_scope = isinstance(owner, type | ModuleType)

        def read() -> object:
            if is_scope or isinstance(owner, dict):
                return (vars(owner) if is_scope else owner).get(key, _UNSET)
            with suppress(AttributeError, ValueError):  # an empty slot or cell
                return getattr(owner, key)
            return _UNSET

        def refill() -> None:
            if before is _UNSET:
                (dict.pop if isinstance(owner, dict) else delattr)(owner, key)
            else:
                (dict.__setitem__ if isinstance(owner, dict) else setattr)(owner, key, before)

        before = read()
        self._keep(name, lambda: read() is before, refill)
        return name, before

    def _keep(
        self, name: str, is_unchanged: Callable[[], object], refill: Callable[[], object] | None
    ) -> None:
        self._places.append(_Place(name, is_unchanged, refill))


def _is_sealed(thing: object) -> bool:
    """A random generator or a data frame: its state is to be had only by asking for it."""
    is_plain = isinstance(thing, np.ndarray | np.dtype) or hasattr(type(thing), "bit_generator")
    return hasattr(type(thing), "__setstate__") and not is_plain and bool(_pickled(thing))


def _pickled(thing: object) -> bytes:
    with suppress(Exception):  # each library refuses in its own way
        return pickle.dumps(thing)
    return b""


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(one) for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*inner)
