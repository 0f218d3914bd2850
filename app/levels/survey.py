"""Which level a seed makes."""

from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import closing
from copy import deepcopy
from enum import Enum
from functools import partial
from hashlib import sha256

import gymnasium
import numpy as np

from app.levels.chance import Chance, stream
from app.levels.layers import Env, frozen, layout
from sim.errors import MazegapError, quoted
from sim.homework.blame import blamed

type Maker = Callable[[], Env]
type Identify = Callable[[Env], object]

STEPS = 200  # for which two seeds that start alike are played
_UNSURE = (
    "Noise, or another start in the same world, makes one level count as two; levels that only "
    "start alike count as one. An identify(env) can tell them apart."
)
_METHODS = {
    "identify": "Levels are told apart by your identify(env).",
    "layout": "A level is known by its layout, wherever the agent starts.",
    "observation and frame": f"A level is known by its first observation and frame. {_UNSURE}",
    "observation": f"There is no frame, so a level is known by its first observation. {_UNSURE}",
}


def maker_of(env: str | Maker) -> Maker:
    """An id becomes its registered spec, which works in a process that never registered it."""
    if isinstance(env, str):
        with closing(made(partial(gymnasium.make, env))) as first:
            assert first.unwrapped.spec is not None
            return partial(gymnasium.make, gymnasium.spec(first.unwrapped.spec.id))
    if not callable(env):
        raise MazegapError(
            f"env must be a Gymnasium id, or a function that makes a new environment each time, "
            f"not {quoted(env)}."
        )
    return env


def made(make: Maker) -> Env:
    try:
        env = make()
    except gymnasium.error.NameNotFound as error:
        raise MazegapError(
            f"{error} If a package registers it, write PACKAGE:ID, as in "
            "minigrid:MiniGrid-LavaGapS7-v0."
        ) from None
    except Exception as error:
        raise blamed(error, "while making the environment") from error
    if not isinstance(env, gymnasium.Env):
        raise MazegapError(f"env must make a gymnasium.Env, not {quoted(env)}.")
    return env


def name_of(thing: object) -> str:
    if isinstance(thing, partial):
        return name_of(thing.func)
    return thing if isinstance(thing, str) else getattr(thing, "__name__", type(thing).__name__)


class Survey:
    """Names each seed's level by the first seed that it saw make that level.

    It goes by `identify`, or else by the layout if that is known and wanted, or else by the start.
    Frames are slow, so they are drawn only for seeds whose first observations are equal.
    """

    def __init__(self, make: Maker, identify: Identify | None, by_layout: bool = True) -> None:
        if identify is not None and not callable(identify):
            raise MazegapError(f"identify must be a function of env, not {quoted(identify)}.")
        self._make, self._identify = make, identify
        self._levels: dict[int, int] = {}
        self._by_start: dict[bytes, int] = {}
        self._by_frame: dict[bytes, dict[bytes, int]] = {}
        self._mode: str | None = None
        self.warnings: list[str] = []
        self.env = frozen(made(make))
        self.known_by = "identify"
        if identify is None:
            self._start(self.env, 0)
            if by_layout and layout(self.env) is not None:
                self._identify, self.known_by = layout, "layout"
            else:
                self._choose_mode()
                self.known_by = "observation and frame" if self._mode else "observation"

    def level(self, seed: int) -> int:
        if seed not in self._levels:
            start = self._start(self.env, seed)
            first = self._by_start.setdefault(start, seed)
            if first != seed and self._mode:
                frame = self._frame(self.env)
                if start not in self._by_frame:
                    self._by_frame[start] = {self.look(first)[1]: first}
                first = self._by_frame[start].setdefault(frame, seed)
            self._levels[seed] = first
        return self._levels[seed]

    def look(self, seed: int, env: Env | None = None) -> tuple[bytes, bytes]:
        return self._start(env or self.env, seed), self._frame(env or self.env)

    def unrepeatable(self, seeds: Iterable[int]) -> list[int]:
        """Those that make another level in a new environment, in another order, or once again."""
        looks = [(seed, self.look(seed)) for seed in seeds]
        with closing(frozen(made(self._make))) as other:
            again = [*reversed(looks), *looks[:1]]
            return sorted({seed for seed, look in again if self.look(seed, other) != look})

    def reads_chance(self, seed: int) -> bool:
        """Whether identify(env) goes by the generators, so that their draws are the level."""
        if self.known_by != "identify" or self._identify is None:
            return False
        marks, world = self._start(self.env, seed), self.env.unwrapped
        Chance(stream(seed, "probe")).reset(self.env, seed)
        world.np_random = world.np_random  # which forgets np_random_seed
        return fingerprint(self._identify(self.env)) != marks

    def method(self) -> str:
        return _METHODS[self.known_by]

    def played(self, seed: int) -> list[bytes]:
        """Its observations and rewards under random actions, the same for every seed."""
        actions = deepcopy(self.env.action_space)
        actions.seed(0)
        steps: list[bytes] = []
        try:
            for _ in range(10):  # episodes, if they are short
                self.env.reset(seed=seed)
                while len(steps) < STEPS:
                    observation, reward, *ends, _ = self.env.step(actions.sample())
                    steps.append(fingerprint((observation, float(reward), ends)))
                    if any(ends):
                        break
        except Exception as error:
            raise blamed(error, f"while playing seed {seed} at random") from error
        return steps

    def _start(self, env: Env, seed: int) -> bytes:
        try:
            observation, _ = env.reset(seed=seed)
            marks = self._identify(env) if self._identify else [observation]
        except Exception as error:
            raise blamed(error, f"while looking at the level of seed {seed}") from error
        if marks is None:
            raise MazegapError("identify(env) must return what tells levels apart, not None.")
        return fingerprint(marks)

    def _frame(self, env: Env) -> bytes:
        if not self._mode:
            return b""
        try:
            env.unwrapped.render_mode = self._mode
            frame: object = env.render()
        except Exception as error:
            raise blamed(error, "while rendering") from error
        return b"" if frame is None else fingerprint(frame)

    def _choose_mode(self) -> None:
        offered = [*(self.env.metadata.get("render_modes") or ()), self.env.render_mode]
        self._mode = next((mode for mode in ("rgb_array", "ansi") if mode in offered), None)
        try:
            self._mode = self._mode if self._frame(self.env) else None
        except MazegapError as error:  # such as no pygame, or no screen
            self._mode = None
            self.warnings.append(f"No frame is used: {error}")


def fingerprint(value: object) -> bytes:
    """A hash of contents, since a repr abridges large arrays and a pickle records identity.

    >>> fingerprint({"at": (1, 2), "keys": {3, 4}}) == fingerprint({"keys": {4, 3}, "at": [1, 2]})
    True
    """
    if isinstance(value, np.ndarray) and value.dtype != object:
        content = f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, np.ndarray | np.generic):
        return fingerprint(value.tolist())
    elif value is None or isinstance(value, str | bytes | bytearray | int | float | Enum):
        content = repr(value).encode()
    elif isinstance(value, Mapping):
        content = b"{" + b"".join(sorted(map(fingerprint, value.items())))
    elif isinstance(value, Set):
        content = b"{" + b"".join(sorted(map(fingerprint, value)))
    elif isinstance(value, tuple | list):
        content = b"[" + b"".join(map(fingerprint, value))
    else:
        raise MazegapError(
            f"A level can't be known by a value of type {type(value).__name__}; let identify(env) "
            "return numbers, text or arrays, or tuples, sets or dicts of them."
        )
    return sha256(content).digest()
