"""The Generalist: it imitates a solver by counting votes.

Every free tile of every training maze votes for each of its optimal moves, under what an agent
would sense on that tile. Training is that one count.
"""

from dataclasses import dataclass

import numpy as np

from sim.agents import Training
from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.world import senses as sensing
from sim.world.senses import SITUATIONS, Senses


@dataclass(frozen=True)
class VoteTable:
    votes: Floats  # (situations or tiles, moves)
    by_position: bool = False  # its only sense is the tile it stands on

    def preferences(self, senses: Senses) -> Floats:
        return self.votes.take(senses.tiles if self.by_position else senses.situation, axis=0)


def count_votes(mazes: Mazes, by_position: bool = False) -> VoteTable:
    maze, tile, move = np.nonzero(mazes.optimal)
    sensed: Ints
    if by_position:
        sensed, size = tile, mazes.rows * mazes.cols
    else:
        situations = sensing.situation(sensing.walls_around(mazes), sensing.compass_readings(mazes))
        sensed, size = situations[maze, tile], SITUATIONS
    votes = np.bincount(sensed * 4 + move, minlength=size * 4).reshape(size, 4)
    return VoteTable(votes.astype(np.float32), by_position)


def train(mazes: Mazes, seed: int) -> Training:
    """`count_votes` as a Learner. It uses no chance."""
    yield 0.0
    return count_votes(mazes)
