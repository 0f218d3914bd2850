"""The Generalist: it imitates a solver by counting votes.

Every free tile of every training maze votes for each of its optimal moves, under what an agent
would sense on that tile. Training is that one count.

    votes(s, a) ← votes(s, a) + 1,  for each tile with situation s and each optimal move a there
"""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.senses import SITUATIONS, Senses, situations


@dataclass(frozen=True)
class PreferenceTable:
    votes: Floats  # (situations or tiles, moves)
    by_position: bool = False  # its only sense is the tile it stands on

    def preferences(self, senses: Senses) -> Floats:
        return self.votes.take(senses.tiles if self.by_position else senses.situation, axis=0)


def tally(states: Ints, ballots: Bools | Floats, size: int = SITUATIONS) -> Floats:
    """(size, moves): the sum of the (..., moves) ballots that were cast in each of (...) states.

    >>> tally(np.array([1, 1]), np.array([[1, 0, 0, 0], [1, 0, 1, 0]]), size=2).tolist()
    [[0.0, 0.0, 0.0, 0.0], [2.0, 0.0, 1.0, 0.0]]
    """
    by_move = ballots.reshape(-1, 4).T
    return np.stack([np.bincount(states.ravel(), cast, size) for cast in by_move], axis=1)


def count_votes(mazes: Mazes, by_position: bool = False) -> PreferenceTable:
    if by_position:
        return PreferenceTable(mazes.optimal.sum(axis=0, dtype=float), by_position)
    return PreferenceTable(tally(situations(mazes), mazes.optimal))


def train(mazes: Mazes, seed: int) -> PreferenceTable:
    """`count_votes` as a Learner. It uses no chance."""
    return count_votes(mazes)
