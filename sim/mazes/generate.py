"""Seeded mazes, split so that a held-out layout can never occur in training.

A hash of its walls gives every layout to one split, and a draw from the wrong split is redrawn.
So maze i depends only on (seed, split, family, i), and smaller training sets nest in larger ones.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim import chance
from sim.arrays import Bools, Floats, Ints
from sim.errors import MazegapError, quoted
from sim.mazes import solver
from sim.mazes.layouts import STANDARD, Family, family_of
from sim.mazes.maze import Mazes

SPLITS = ("train", "validation", "test")
MIN_ROUTE = 12
MAX_COUNT = 100_000

_SPLIT_OF_EIGHTH = np.array([0, 0, 0, 0, 0, 0, 1, 2])  # indexes SPLITS
_CHUNK = 2048  # mazes made at once, which bounds the working memory
_MAX_ATTEMPTS = 4096


def split_of(walls: Bools) -> Ints:
    """The index in SPLITS of each of the (mazes, rows, cols) layouts."""
    tiles = walls.reshape(len(walls), -1)
    weights = chance.bits("split", np.arange(tiles.shape[1]))
    fingerprint = (tiles * weights).sum(axis=1, dtype=np.uint32)
    return _SPLIT_OF_EIGHTH[chance.bits(fingerprint) % 8]


def generate(
    seed: int, split: str, count: int, family: Family | str = STANDARD, first: int = 0
) -> Mazes:
    """Mazes `first` to `first + count - 1` of a seed's split, from a family or one of the KINDS."""
    if split not in SPLITS:
        raise MazegapError(f"split must be one of {', '.join(SPLITS)}, not {quoted(split)}.")
    for name, value, low, high in (
        ("seed", seed, 0, chance.MAX_SEED),
        ("count", count, 1, MAX_COUNT),
    ):
        if not isinstance(value, int | np.integer) or not low <= value <= high:
            raise MazegapError(
                f"{name} must be a whole number from {low} to {high}, not {quoted(value)}."
            )
    family = family_of(family, seed) if isinstance(family, str) else family
    numbers = np.arange(first, first + count)
    chunks = [numbers[start : start + _CHUNK] for start in range(0, count, _CHUNK)]
    return Mazes.join([_draw(seed, split, chunk, family) for chunk in chunks])


def cached(seed: int, split: str, count: int, family: Family | str = STANDARD) -> Mazes:
    """Like `generate`, but from blocks that are kept, for controls that ask again and again."""
    family = family_of(family, seed) if isinstance(family, str) else family
    blocks = [_block(seed, split, family, 0)]
    while (found := sum(map(len, blocks))) < count:
        blocks.append(_block(seed, split, family, found))
    return Mazes.join(blocks).first(count)


@lru_cache(maxsize=160)  # at most 65 MB of standard mazes: the whole dial for a class of 40
def _block(seed: int, split: str, family: Family, first: int) -> Mazes:
    # Mazes are cheaper by the hundred, so later blocks are larger.
    return generate(seed, split, min(max(3 * first, 64), 768), family, first)


def with_random_starts(mazes: Mazes, *keys: chance.Key) -> Mazes:
    """The same mazes, each from a new start."""
    return replace(mazes, starts=random_starts(mazes, np.arange(len(mazes)), *keys))


def random_starts(mazes: Mazes, which: Ints, *keys: chance.Key) -> Ints:
    """A start in each maze that `which` lists: MIN_ROUTE or more moves away, or the farthest."""
    far_enough = np.minimum(mazes.distance.max(axis=1, keepdims=True), MIN_ROUTE)
    return pick(mazes.distance >= far_enough, chance.uniform(*keys, np.arange(len(which))), which)


def _draw(seed: int, split: str, numbers: Ints, family: Family) -> Mazes:
    """For each maze number, its first attempt that is in the split and has a long enough route."""
    found: list[Mazes] = []
    found_numbers = []
    attempt = 0
    while numbers.size:
        if attempt > _MAX_ATTEMPTS:
            raise MazegapError(f"{family} has next to no routes of {MIN_ROUTE} moves.")
        # A numpy call costs about the same for 1 maze as for 200, so the last few try many at once.
        at_once = int(np.clip(512 // numbers.size, 1, 4 if split == "train" else 16))
        attempts = attempt + np.arange(at_once)
        keys = chance.bits(seed, split, numbers[:, None], attempts).ravel()
        walls = family.walls(keys)
        in_split = split_of(walls) == SPLITS.index(split)
        owners = np.repeat(numbers, at_once)[in_split]
        candidates = _place_ends(walls[in_split], keys[in_split])
        usable = np.flatnonzero(candidates.shortest >= MIN_ROUTE)
        earliest = usable[np.diff(owners[usable], prepend=-1) != 0]
        found.append(candidates.take(earliest))
        found_numbers.append(owners[earliest])
        numbers = np.delete(numbers, np.searchsorted(numbers, owners[earliest]))
        attempt += at_once
    return Mazes.join(found).take(np.argsort(np.concatenate(found_numbers)))


def _place_ends(walls: Bools, keys: Ints) -> Mazes:
    count, rows, cols = walls.shape
    goals = pick(~walls.reshape(count, rows * cols), chance.uniform(keys, "goal"))
    distance = solver.distances(walls, goals)
    starts = pick(distance >= MIN_ROUTE, chance.uniform(keys, "start"))
    return Mazes(walls, starts, goals, distance)


def pick(allowed: Bools, luck: Floats, which: Ints | slice = slice(None)) -> Ints:
    """An allowed tile of each of `which` rows of (mazes, tiles), each as likely as the next.

    A row with none gets any tile.
    """
    counts = np.count_nonzero(allowed, axis=1)
    before = np.cumsum(counts) - counts
    chosen = before[which] + (luck * counts[which]).astype(np.intp)
    tiles: Ints = np.append(np.flatnonzero(allowed), 0)[chosen] % allowed.shape[1]
    return tiles
