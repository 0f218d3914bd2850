"""The sets of symbols that mazes are written in, and which set fits a file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from sim.words import N_

BLANK = " "
MEANINGS = ("wall", "floor", "start", "goal")
type Legend = Mapping[str, str]  # the meanings that the user gave to symbols


@dataclass(frozen=True)
class Dialect:
    """Symbols are in upper case. Of several letters for an end, the first that occurs counts."""

    walls: Sequence[str]
    floors: Sequence[str]
    starts: Sequence[str] = "SA"
    goals: Sequence[str] = "GEBF"
    trails: Sequence[str] = ""  # floor, if they draw a route from the start to the goal
    extras: Sequence[str] = ""  # floor with something on it that Mazegap has no use for
    name: str = ""
    remark: str = ""
    is_digits: bool = False
    legend: Legend = field(default_factory=dict)

    def with_legend(self, legend: Legend) -> Self:
        """This dialect, but for the symbols that the user has explained."""

        def amended(symbols: Sequence[str], meaning: str = "") -> tuple[str, ...]:
            given = [each for each in legend if legend[each] == meaning and each != BLANK]
            return (*(each for each in symbols if each not in legend), *given)

        return replace(
            self,
            walls=amended(self.walls, "wall"),
            floors=amended(self.floors, "floor"),
            starts=amended(self.starts, "start"),
            goals=amended(self.goals, "goal"),
            trails=amended(self.trails),
            extras=amended(self.extras),
            legend=legend,
        )

    @cached_property
    def tiles(self) -> frozenset[str]:
        return frozenset([*self.walls, *self.floors])

    @cached_property
    def alphabet(self) -> frozenset[str]:
        return self.tiles | {BLANK, *self.starts, *self.goals, *self.trails, *self.extras}


HASHES = Dialect("#", "._·", trails="+X*")
DIGITS = Dialect("1", "0", starts="SRA2", goals="GEFB3", is_digits=True)
DIALECTS = (
    HASHES,
    DIGITS,
    Dialect("H", "F", "S", "G", name="FrozenLake", remark=N_("Holes are walls and nothing slips.")),
    Dialect("%", "", "P", ".", extras="GO1234", name="Pacman"),
    Dialect("%", "."),
    Dialect("W", "-._"),
    Dialect("X", "._O"),
    Dialect("*", "."),
    Dialect("@", "."),
    Dialect("█▓■⬛", ".·░□⬜", trails="+X*"),
)


class Fit(NamedTuple):
    """How well a dialect explains a file, in symbols. Earlier fields count first."""

    in_whole_rows: int  # in rows that have no unknown symbol
    has_walls: bool
    has_ends: bool  # one start and one goal, among walls
    tiles: int  # walls and floors
    known_less_unknown: int


def best_dialect(rows: Iterable[Iterable[str]], legend: Legend) -> tuple[Fit, Dialect]:
    """The dialect that explains most of the file. Symbols clash, so no one symbol decides."""
    counts = [Counter(row) for row in rows]
    for count in counts:
        del count[BLANK]
    total: Counter[str] = Counter()
    for count in counts:
        total.update(count)

    def fit(dialect: Dialect) -> Fit:
        in_whole_rows = sum(row.total() for row in counts if row.keys() <= dialect.alphabet)
        known = sum(total[each] for each in dialect.alphabet)
        tiles = sum(total[each] for each in dialect.tiles)
        has_walls = any(total[each] for each in dialect.walls)
        ends = [sum(total[each] for each in end) for end in (dialect.starts, dialect.goals)]
        has_ends = has_walls and ends == [1, 1]
        return Fit(in_whole_rows, has_walls, has_ends, tiles, 2 * known - total.total())

    dialect = max((each.with_legend(legend) for each in DIALECTS), key=fit)
    return fit(dialect), dialect
