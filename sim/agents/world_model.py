"""A world model: it learns how walls are laid out from a few mazes, and imagines more.

It draws a maze tile by tile, in reading order. The chance of a wall is counted from the real mazes,
given six neighbours that are already drawn, and whether the tile's row and column are odd.

    chance of a wall = (walls in that context + the parity's share of walls) / (tiles in it + 1)
"""

from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.arrays import Bools, Floats, Ints
from sim.errors import MazegapError
from sim.mazes import solver
from sim.mazes.generate import MIN_ROUTE, SPLITS, split_of
from sim.mazes.maze import Mazes

EARLIER = np.array([(0, -1), (0, -2), (-1, -1), (-1, 0), (-1, 1), (-2, 0)])  # (down, right)
PATTERNS = 2 ** len(EARLIER)
_BATCHES = 64  # of layouts, before it gives up on finding usable ones


@dataclass(frozen=True)
class WorldModel:
    wall_chance: Floats  # (parities, patterns)
    size: int

    def layouts(self, numbers: Ints, seed: int) -> Bools:
        """(numbers, rows, cols) walls, inside a border."""
        walls = np.ones((len(numbers), self.size, self.size), bool)
        luck = chance.uniform(seed, "imagine", numbers[:, None], np.arange(self.size**2))
        for row, col in _inner(self.size):
            wall_chance = self.wall_chance[_parity(row, col), _pattern(walls, row, col)]
            walls[:, row, col] = luck[:, row * self.size + col] < wall_chance
        return walls

    def imagine(self, count: int, seed: int) -> Mazes:
        """Mazes with a random goal and start. Any with a short route or a held-out layout go."""
        found: list[Mazes] = []
        for numbers in np.arange(_BATCHES * 2 * count).reshape(_BATCHES, -1):
            walls = self.layouts(numbers, seed)
            goals = _any_of(~walls.reshape(len(walls), -1), seed, "imagined goal", numbers)
            distance = solver.distances(walls, goals)
            starts = _any_of(distance >= MIN_ROUTE, seed, "imagined start", numbers)
            mazes = Mazes(walls, starts, goals, distance)
            for_training = split_of(walls) == SPLITS.index("train")
            found.append(mazes.take(for_training & (mazes.shortest >= MIN_ROUTE)))
            if sum(map(len, found)) >= count:
                return Mazes.join(found).first(count)
        raise MazegapError(f"This world model imagines next to no routes of {MIN_ROUTE} moves.")


def fit(real: Mazes) -> WorldModel:
    """One imaginary count, at the parity's usual rate, stands in for a pattern it never saw."""
    tiles, walls = np.zeros((2, 4, PATTERNS))
    for row, col in _inner(real.rows):
        patterns = _pattern(real.walls, row, col)
        tiles[_parity(row, col)] += np.bincount(patterns, None, PATTERNS)
        walls[_parity(row, col)] += np.bincount(patterns, real.walls[:, row, col], PATTERNS)
    usual = walls.sum(axis=1, keepdims=True) / tiles.sum(axis=1, keepdims=True)
    return WorldModel((walls + usual) / (tiles + 1), real.rows)


def lattice(size: int) -> WorldModel:
    """A control, fitted to nothing: pillars and rooms in their places, and a coin for each door."""
    pillar, door, room = 1, 0.5, 0
    return WorldModel(np.array([[pillar], [door], [door], [room]]).repeat(PATTERNS, axis=1), size)


def with_new_goals(real: Mazes, count: int, seed: int) -> Mazes:
    """Another control: as many new goals as imagined mazes have, but only the real walls."""
    numbers = np.arange(count)
    mazes = real.take(numbers % len(real))
    goals = _any_of(~mazes.walls.reshape(count, -1), seed, "imagined goal", numbers)
    distance = solver.distances(mazes.walls, goals)
    return Mazes(mazes.walls, distance.argmax(axis=1), goals, distance)


def _inner(size: int) -> list[tuple[int, int]]:
    return [(row, col) for row in range(1, size - 1) for col in range(1, size - 1)]


def _parity(row: int, col: int) -> int:
    return 2 * (row % 2) + col % 2


def _pattern(walls: Bools, row: int, col: int) -> Ints:
    """(mazes,) the six neighbours as one number. Index -1 wraps round to the border, a wall."""
    neighbours = walls[:, row + EARLIER[:, 0], col + EARLIER[:, 1]]
    return neighbours @ 2 ** np.arange(len(EARLIER))


def _any_of(allowed: Bools, seed: int, name: str, numbers: Ints) -> Ints:
    """One allowed tile for each row of (mazes, tiles), each as likely as the next."""
    luck = chance.uniform(seed, name, numbers[:, None], np.arange(allowed.shape[1]))
    return np.where(allowed, luck, -1).argmax(axis=1)
