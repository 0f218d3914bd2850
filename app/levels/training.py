"""The environment that train() is given, and the record that it and its copies keep."""

import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, SupportsFloat

import gymnasium
from gymnasium.utils import RecordConstructorArgs
from gymnasium.wrappers import NormalizeReward

from app.gym import MazegapEnv
from app.levels.chance import Chance, stream
from app.levels.layers import Env, layers
from sim.errors import MazegapError

type Step = tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]

_LAST = 50  # episodes that show what training had reached


@dataclass
class Record:
    """Copies may be in other processes, so each process lists its episodes in a file."""

    folder: str
    made: int = 0
    busiest: "OnlyLevels | None" = None  # of the copies in this process

    def was_stepped(self) -> bool:
        return any(Path(self.folder).iterdir())

    def last_episodes(self) -> list[tuple[float, int]]:
        """Each one's return, and the step at which train() left it, or 0 if it ended."""
        lines: list[str] = []
        for path in sorted(Path(self.folder).iterdir()):
            with path.open() as file:
                lines += (line for line in deque(file, _LAST) if line.endswith("\n"))
        return [(float(total), int(left)) for total, left in map(str.split, lines)]


_RECORDS: dict[str, Record] = {}


@contextmanager
def recording() -> Iterator[Record]:
    with TemporaryDirectory(prefix="mazegap-", ignore_cleanup_errors=True) as folder:
        try:
            yield _RECORDS.setdefault(folder, Record(folder))
        finally:
            del _RECORDS[folder]


class _Tally(gymnasium.Wrapper[Any, Any, Any, Any]):
    total = 0.0

    @property
    def spec(self) -> Any:  # type: ignore[override]
        return self.env.spec  # Scored adds its own

    def step(self, action: Any) -> Step:
        outcome = self.env.step(action)
        self.total += float(outcome[1])
        return outcome


class Scored(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Plays the level of the seed given to reset(), and adds up the episode's rewards.

    They are counted beneath any NormalizeReward, whose scale drifts from episode to episode.
    """

    def __init__(self, env: Env, chance: Chance) -> None:
        super().__init__(env)
        above = [self, *layers(env, NormalizeReward)][-1]
        above.env = self.tally = _Tally(above.env)
        self.chance = chance
        self.action_space = deepcopy(env.action_space)  # reset() may seed the environment's own

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self.tally.total = 0.0
        return self.chance.reset(self.env, seed, options)


class OnlyLevels(Scored, RecordConstructorArgs):
    """Each episode is one of `levels`, at random. A seed given to reset() seeds that draw and the
    episodes' chance. A copy has the same levels, and chance of its own."""

    def __init__(
        self, env: Env, levels: Sequence[int], max_steps: int, seed: int, fixed: bool, folder: str
    ) -> None:
        RecordConstructorArgs.__init__(
            self, levels=levels, max_steps=max_steps, seed=seed, fixed=fixed, folder=folder
        )
        super().__init__(env, Chance(None))
        self._levels, self._limit, self._fixed, self._folder = levels, max_steps, fixed, folder
        self._steps = self._age = self._copies = 0
        self.met = Counter[int]()  # episodes begun in each level
        record = _RECORDS.get(folder) or Record(folder)
        record.made += 1
        self._seed, self._name = seed, str(record.made)
        self._part()

    def __getstate__(self) -> dict[str, Any]:
        self._copies += 1
        return vars(self) | {"_name": f"{self._name}.{self._copies}"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._part()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if options and "maze" in options and isinstance(self.unwrapped, MazegapEnv):
            raise MazegapError("gap picks the training mazes, so reset() can't be given one.")
        if self._steps:
            self._note(f"{self.tally.total} {self._steps}\n")
        if seed is not None:
            self._draw_from(seed, "")
        self._steps = 0
        level = self._levels[int(self._draws.integers(len(self._levels)))]
        self.met[level] += 1
        return super().reset(seed=level, options=options)

    def step(self, action: Any) -> Step:
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._steps += 1
        self._age += 1
        truncated = truncated or self._steps >= self._limit
        if terminated or truncated:
            self._note(f"{self.tally.total} 0\n")
            self._steps = 0
        elif self._age == 1:
            self._note("")
        return observation, reward, terminated, truncated, info

    def _part(self) -> None:
        self._draw_from(self._seed, self._name)
        self.action_space.seed(int(stream(self._seed, f"actions {self._name}").integers(2**32)))

    def _draw_from(self, seed: int, name: str) -> None:
        self._draws = stream(seed, f"levels {name}")
        self.chance.source = None if self._fixed else stream(seed, f"chance {name}")

    def _note(self, line: str) -> None:
        record = _RECORDS.get(self._folder)
        if record and (record.busiest is None or record.busiest._age < self._age):
            record.busiest = self
        path = Path(self._folder, str(os.getpid()))
        with suppress(FileNotFoundError), path.open("ab", 0) as file:  # it may outlive its trial
            file.write(line.encode())
