"""Families of wall layouts. Each turns (mazes,) random keys into (mazes, rows, cols) walls."""

from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.arrays import Bools, Ints
from sim.errors import MazegapError, quoted


@dataclass(frozen=True)
class Loopy:
    """A random spanning tree of rooms (Kruskal), with some of the remaining walls removed."""

    size: int = 13
    loops: float = 0.3

    def walls(self, keys: Ints) -> Bools:
        door_tiles, room_a, room_b = doors(self.size)
        count, numbers = len(keys), np.arange(len(door_tiles))
        # A door's number fills the low bits of its rank, so no two tie and any sort agrees.
        rank = chance.bits(keys[:, None], "order", numbers) >> 12 << 12 | numbers.astype(np.uint32)
        order = (np.sort(rank, axis=1).T & 0xFFF).astype(np.intp, order="C")  # (doors, mazes)
        is_open = chance.uniform(keys[:, None], "loop", numbers) < self.loops  # (mazes, doors)

        # Rooms that are already connected share a region. A door between two regions is opened.
        rooms = (self.size // 2) ** 2
        region = np.arange(rooms, dtype=np.min_scalar_type(rooms))[:, None].repeat(count, axis=1)
        mazes, joins = np.arange(count), []
        for a, b in zip(room_a[order] * count + mazes, room_b[order] * count + mazes, strict=True):
            region_a, region_b = region.take(a), region.take(b)  # region is (rooms, mazes)
            joins.append(region_a != region_b)
            region += (region == region_b) * (region_a - region_b)  # renames b's rooms to a
        is_open[mazes, order] |= np.array(joins)
        return _carve(self.size, door_tiles, is_open)


@dataclass(frozen=True)
class BinaryTree:
    """Every room opens either up or right, so all these mazes share one diagonal grain."""

    size: int = 13
    turns: int = 0  # quarter turns of the whole pattern, anticlockwise

    def walls(self, keys: Ints) -> Bools:
        side = self.size // 2
        goes_up = chance.uniform(keys[:, None], "up", np.arange(side * side)) < 0.5
        goes_up = goes_up.reshape(len(keys), side, side)
        goes_up[:, :, -1] = True
        goes_up[:, 0, :] = False
        rightward, upward = ~goes_up[:, :, :-1], goes_up[:, 1:, :]
        is_open = np.hstack([way.reshape(len(keys), -1) for way in (rightward, upward)])
        walls = _carve(self.size, doors(self.size)[0], is_open)
        return np.rot90(walls, self.turns, axes=(1, 2)).copy()


@dataclass(frozen=True)
class Scattered:
    """An open field inside a border, where each tile is an obstacle by chance."""

    size: int = 13
    density: float = 0.25

    def walls(self, keys: Ints) -> Bools:
        inner = self.size - 2
        obstacles = chance.uniform(keys[:, None], "obstacle", np.arange(inner**2)) < self.density
        walls = np.ones((len(keys), self.size, self.size), bool)
        walls[:, 1:-1, 1:-1] = obstacles.reshape(len(keys), inner, inner)
        return walls


type Family = Loopy | BinaryTree | Scattered

STANDARD = Loopy()
KINDS = {"loopy": "With loops", "binary-tree": "Binary tree", "turned-tree": "Turned tree"}


def family_of(kind: str, seed: int) -> Family:
    """All the turned trees of one seed, in every split, are turned the same way."""
    if kind not in KINDS:
        raise MazegapError(f"mazes must be one of {', '.join(KINDS)}, not {quoted(kind)}.")
    if kind == "turned-tree":
        return BinaryTree(turns=int(chance.below(4, seed, "turn")[0]))
    return STANDARD if kind == "loopy" else BinaryTree()


def doors(size: int) -> tuple[Ints, Ints, Ints]:
    """For each place between two rooms: its tile and the two rooms. Left-right ones come first."""
    side = size // 2
    rooms = np.arange(side * side).reshape(side, side)
    room_a = np.concatenate([rooms[:, :-1].ravel(), rooms[:-1].ravel()])
    room_b = np.concatenate([rooms[:, 1:].ravel(), rooms[1:].ravel()])
    room_tiles = np.arange(size * size).reshape(size, size)[1::2, 1::2].ravel()
    return (room_tiles[room_a] + room_tiles[room_b]) // 2, room_a, room_b


def _carve(size: int, door_tiles: Ints, is_open: Bools) -> Bools:
    walls = np.ones((len(is_open), size, size), bool)
    walls[:, 1::2, 1::2] = False
    walls.reshape(len(is_open), -1)[:, door_tiles] = ~is_open
    return walls
