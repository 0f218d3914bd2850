"""What only the user can settle, and how to tell them which option settles it.

The command, `read_maze` and the page spell an option differently, so a cause and its remedy are
kept apart until one of them puts the two into a sentence.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from sim.errors import MazegapError

MOST_SYMBOLS = 8  # asked about at once
LONGEST_SYMBOL = 20  # characters; a longer cell is no tile


class Remedy(NamedTuple):
    option: str  # "ones", "ends", "legend", "start" or "goal"
    value: str = ""  # empty if the user must choose it
    symbols: tuple[str, ...] = ()  # for the legend


type Spelling = Callable[[Remedy], str]


class Doubt(NamedTuple):
    """A sign that the file was meant another way."""

    sign: str  # a sentence without its full stop
    remedy: Remedy

    def advice(self, spell: Spelling) -> str:
        return f"{self.sign}; if so, give {spell(self.remedy)}."


class UnclearError(MazegapError):
    """A refusal that an option can lift."""

    def __init__(
        self,
        cause: str,
        *,
        symbols: Mapping[str, str] | None = None,
        ends: Sequence[str] = (),
        doubts: Sequence[Doubt] = (),
    ) -> None:
        super().__init__(cause)
        # Each unknown symbol as it is written, and where it first stands.
        self.symbols = {s: at for s, at in (symbols or {}).items() if len(s) <= LONGEST_SYMBOL}
        self.ends = tuple(ends)  # "start", "goal" or both, if they must be chosen
        self.doubts = tuple(doubts)

    def advice(self, spell: Spelling) -> str:
        needed = [Remedy(end) for end in self.ends]
        if self.symbols:
            needed.append(Remedy("legend", symbols=tuple(self.symbols)))
        words = str(self).removesuffix(".")
        if needed:
            words += f", so give {' and '.join(map(spell, needed))}"
        if self.symbols:
            words += ", where MEANING is wall, floor, start or goal"
        return " ".join([f"{words}.", *(doubt.advice(spell) for doubt in self.doubts)])


def as_argument(remedy: Remedy) -> str:
    """
    >>> as_argument(Remedy("legend", "wall", ("O",))), as_argument(Remedy("goal"))
    ("legend={'O': 'wall'}", 'goal=(row, column)')
    """
    option, value, symbols = remedy
    if option == "legend":
        entries = (f"{symbol!r}: {repr(value) if value else 'MEANING'}" for symbol in symbols)
        return f"legend={{{', '.join(entries)}}}"
    return f"{option}={repr(value) if value else '(row, column)'}"
