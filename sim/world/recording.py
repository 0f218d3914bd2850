"""Episodes kept as nothing but their moves, which is enough to play them again."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.arrays import Floats
from sim.mazes.generate import generate
from sim.world.rollout import BUDGET, Rollouts, rollout
from sim.world.rules import Rule
from sim.world.senses import Senses


class Recording(NamedTuple):
    seed: int
    split: str
    maze: int  # its number in that seed's split
    moves: bytes
    solved: bool

    def replay(self, budget: float = BUDGET) -> Rollouts:
        maze = generate(self.seed, self.split, 1, first=self.maze)
        return rollout(_Script(self.moves), maze, self.seed, Rule.FREE, budget)


def recordings(played: Rollouts, seed: int, split: str, mazes: Iterable[int]) -> list[Recording]:
    moves = played.moves.astype(np.uint8)
    return [
        Recording(seed, split, int(maze), row[:steps].tobytes(), bool(solved))
        for maze, row, steps, solved in zip(mazes, moves, played.steps, played.solved, strict=True)
    ]


@dataclass(frozen=True)
class _Script:
    moves: bytes

    def preferences(self, senses: Senses) -> Floats:
        return np.eye(4)[[self.moves[senses.step]]]
