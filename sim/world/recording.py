"""Episodes kept as nothing but their moves, which is enough to play them again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sim.arrays import Floats, Ints
from sim.mazes.generate import generate
from sim.mazes.layouts import STANDARD, Family
from sim.mazes.maze import Mazes
from sim.world.rollout import BUDGET, Rollouts, World, rollout
from sim.world.rules import Rule
from sim.world.senses import Senses

_GUESSED = 4  # added to a move that was a guess


class Recording(NamedTuple):
    seed: int
    split: str
    maze: int  # its number in that seed's split
    moves: bytes
    solved: bool
    start: int
    family: Family

    def replay(self, budget: float = BUDGET) -> Rollouts:
        maze = generate(self.seed, self.split, 1, self.family, first=self.maze)
        return retrace(self.moves, replace(maze, starts=np.array([self.start])), World(), budget)


def recordings(
    played: Rollouts, seed: int, split: str, mazes: Iterable[int], family: Family = STANDARD
) -> list[Recording]:
    each = zip(mazes, _rows(played, played.moves), played.solved, played.mazes.starts, strict=True)
    return [
        Recording(seed, split, int(maze), moves, bool(solved), int(start), family)
        for maze, moves, solved, start in each
    ]


def traces(played: Rollouts) -> list[bytes]:
    """For each episode a byte a step, which also says whether the move was a guess."""
    return _rows(played, played.moves + _GUESSED * ~played.known)


def retrace(trace: bytes, maze: Mazes, world: World, budget: float = BUDGET) -> Rollouts:
    """One episode again, with no agent. Of its preferences, only whether it had any is left."""
    script = _Script(trace, world)
    return rollout(script, maze, 0, Rule.FREE, budget, script)


def _rows(played: Rollouts, table: Ints) -> list[bytes]:
    rows = zip(table.astype(np.uint8), played.steps, strict=True)
    return [row[:steps].tobytes() for row, steps in rows]


@dataclass(frozen=True)
class _Script(World):
    """Agent and world in one, since the moves were kept as they happened, slips and all."""

    trace: bytes
    world: World

    def preferences(self, senses: Senses) -> Floats:
        return np.eye(2 * _GUESSED, 4)[[self.trace[senses.step]]]

    def act(self, senses: Senses, moves: Ints) -> Ints:
        return np.array([self.trace[senses.step] % _GUESSED])

    def land(self, senses: Senses, tiles: Ints) -> Ints:
        return self.world.land(senses, tiles)
