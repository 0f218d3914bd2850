"""A level's seed fixes its world. What happens by chance after the reset is fresh every time."""

import random
import zlib
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter
from types import ModuleType
from typing import Any

import gymnasium
import numpy as np

from app.gym import MazegapEnv
from app.levels.layers import Env

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


def stream(seed: int, use: str) -> np.random.Generator:
    """Unrelated to that of another use, and to whatever else is given this seed."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[zlib.crc32(use.encode())]))


class Chance:
    """Resets one environment to a level, and then seeds its generators anew from `source`."""

    def __init__(self, source: np.random.Generator | None) -> None:
        self.source = source  # None leaves them as the level's seed set them
        self._paths: list[str] | None = None
        self._is_global = False

    def reset(
        self, env: Env, level: int | None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if self.source is None:
            return env.reset(seed=level, options=options)
        if isinstance(env.unwrapped, MazegapEnv):
            env.unwrapped.starts = self.source
        before = _global_states() if self._paths is None else None
        first = env.reset(seed=level, options=options)
        if self._paths is None:
            self._paths, self._is_global = list(_paths(env, set())), before != _global_states()
        generators: list[Any] = [random, np.random] if self._is_global else []
        for path in self._paths:
            with suppress(AttributeError):  # this level has no such part
                generators.append(attrgetter(path)(env))
        for each in generators:  # in place, since other parts may hold the same one
            seed = int(self.source.integers(2**32))
            if isinstance(each, np.random.Generator):
                each.bit_generator.state = type(each.bit_generator)(seed).state
            elif each is not None:
                each.seed(seed)
        return first


def _paths(owner: object, met: set[int], depth: int = 3) -> Iterator[str]:
    """Where it keeps generators, such as "env._np_random" or "env.game.random"."""
    for name, value in getattr(owner, "__dict__", {}).items():
        if id(value) in met or isinstance(value, gymnasium.Space | ModuleType | type):
            continue
        if isinstance(value, _GENERATORS):
            yield name
        elif depth and hasattr(value, "__dict__"):
            met.add(id(value))
            below = depth if isinstance(value, gymnasium.Env) else depth - 1
            yield from (f"{name}.{path}" for path in _paths(value, met, below))


def _global_states() -> object:
    numpys: Any = np.random.get_state()
    return random.getstate(), numpys[1].tobytes(), numpys[2]
