"""The sets of symbols that mazes are written in, and which set fits a file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

BLANK = " "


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

    @cached_property
    def tiles(self) -> frozenset[str]:
        return frozenset([*self.walls, *self.floors])

    @cached_property
    def alphabet(self) -> frozenset[str]:
        return self.tiles | {BLANK, *self.starts, *self.goals, *self.trails, *self.extras}


HASHES = Dialect("#", "._·", trails="+X*")
DIGITS = Dialect("1", "0", starts="SRA2", goals="GEFB3")
DIALECTS = (
    HASHES,
    DIGITS,
    Dialect("H", "F", "S", "G", name="FrozenLake", remark="holes are walls and nothing slips"),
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
    tiles: int  # walls and floors
    known_less_unknown: int


def best_dialect(rows: Iterable[Iterable[str]]) -> tuple[Fit, Dialect]:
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
        return Fit(in_whole_rows, has_walls, tiles, 2 * known - total.total())

    dialect = max(DIALECTS, key=fit)
    return fit(dialect), dialect
