"""A setting is declared once, here; its widget, link parameter and flag all derive from that."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from sim.chance import MAX_SEED
from sim.errors import MazegapError, quoted, refusal
from sim.formats import code
from sim.mazes.maze import Maze
from sim.words import N_

type Value = int | float | str | bool

DEFAULT_SEED = 1
SEPARATOR = "*"  # between the entries of a list; a link need not escape it
_SWITCH_WORDS = {"1": True, "true": True, "on": True, "0": False, "false": False, "off": False}
_MUST_BE = {
    "whole": N_("{name} must be a whole number from {low} to {high}, not {given}."),
    "number": N_("{name} must be a number from {low} to {high}, not {given}."),
    "switch": N_("{name} must be 1 (on) or 0 (off), not {given}."),
    "choice": N_("{name} must be one of {choices}, not {given}."),
    "maze": N_("{name} must be a maze code, not {given}."),
    "list": N_("{name} must be a list of up to {high} entries with * between, not {given}."),
}


@dataclass(frozen=True)
class Setting:
    kind: str  # whole, number, switch, choice, maze or list
    default: Value
    label: str
    help: str
    low: float = 0
    high: float = 0
    options: Mapping[str, str] = field(default_factory=dict)  # value to label; `whole` may too
    drawn: bool = True  # if not, the page shows its value by itself, and no picture depends on it
    tidy: Callable[[str], str] = str  # a list's entry in its one spelling; it raises if it is bad

    @property
    def allowed(self) -> str:
        """In English, for instructors and the command line."""
        return self._must_be.split(" be ")[1].split(", not ")[0].format_map(self._limits)

    @property
    def _must_be(self) -> str:
        return _MUST_BE["choice" if self.options else self.kind]

    @property
    def _limits(self) -> dict[str, str]:
        """As they are typed, in any language."""
        low, high = as_text(self.low), as_text(self.high)
        return {"low": low, "high": high, "choices": ", ".join(self.options)}

    def read(self, name: str, given: object) -> Value:
        """The value meant by `given`, which may be text from a link or a flag."""
        if self.kind == "maze" and isinstance(given, Maze | str):
            return _read_entry(name, given, tidy_maze) if given != "" else ""
        if self.kind == "list" and isinstance(given, Maze | str | list | tuple):
            several = entries(given) if isinstance(given, str) else given
            several = [several] if isinstance(several, Maze) else several
            if len(several) <= self.high:
                return SEPARATOR.join(_read_entry(name, each, self.tidy) for each in several)
        text = str(given.item() if isinstance(given, np.generic) else given).strip().lower()
        if self.kind == "switch" and text in _SWITCH_WORDS:
            return _SWITCH_WORDS[text]
        if self.kind == "choice" and text in self.options:
            return text
        if self.kind in ("whole", "number") and self.low <= (number := _number(text)) <= self.high:
            if self.kind == "number":
                return number
            if number.is_integer() and (not self.options or as_text(number) in self.options):
                return int(number)
        raise refusal(self._must_be, name=name, given=quoted(given), **self._limits)


def as_text(value: Value) -> str:
    """A value as it stands in a link or after a flag."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(int(value) if isinstance(value, bool) else value)


def whole(default: int, low: int, high: int, label: str, help: str) -> Any:
    return declare(Setting("whole", default, label, help, low, high))


def number(default: float, low: float, high: float, label: str, help: str) -> Any:
    return declare(Setting("number", default, label, help, low, high))


def switch(default: bool, label: str, help: str) -> Any:
    return declare(Setting("switch", default, label, help))


def choice(options: Mapping[str, str], label: str, help: str, default: str = "") -> Any:
    """The first option is the default, unless another is named."""
    return declare(Setting("choice", default or next(iter(options)), label, help, options=options))


def own_maze(help: str) -> Any:
    return declare(Setting("maze", "", "Your own maze", help))


def listing(tidy: Callable[[str], str], most: int, label: str, help: str) -> Any:
    """Several mazes, or other entries, as one text."""
    return declare(Setting("list", "", label, help, high=most, tidy=tidy))


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(SEPARATOR) if entry.strip()]


def tidy_maze(text: str) -> str:
    return code.encode(code.decode(text))


def declare(setting: Setting) -> Any:
    return field(default=setting.default, metadata={"setting": setting})


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _read_entry(name: str, given: object, tidy: Callable[[str], str]) -> str:
    try:
        return tidy(code.encode(given) if isinstance(given, Maze) else str(given))
    except MazegapError as error:
        raise refusal("{name} can't be read. {cause}", name=name, cause=error) from None


@dataclass(frozen=True)
class BaseSettings:
    """Subclasses add fields made by the functions above. An instance is always valid."""

    seed: int = whole(DEFAULT_SEED, 0, MAX_SEED, "Seed", "Picks the mazes and every tie-break.")

    def __post_init__(self) -> None:
        for name, setting in self.declared().items():
            object.__setattr__(self, name, setting.read(name, getattr(self, name)))

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {item.name: item.metadata["setting"] for item in fields(cls)}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        for name in given:
            if name not in cls.declared():
                known = ", ".join(cls.declared())
                raise MazegapError(f"There is no setting {quoted(name)}; the settings are {known}.")
        return cls(**given)

    def values(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in self.declared()}
