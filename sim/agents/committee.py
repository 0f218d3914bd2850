"""Several agents at once: a committee that shares one episode, or rivals that share one batch."""

from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.agents import Training
from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.rivals import side_by_side as side_by_side  # TEMPORARY: until its callers move
from sim.world.senses import SITUATIONS, Senses, compass_readings, situation, walls_around

MEMBERS = 8


@dataclass(frozen=True)
class Committee:
    """Vote tables, of which one is drawn to advise on each step.

    Where they agree it acts like one table. Where they don't, a second visit may go another way.
    """

    votes: Floats  # (members, situations, moves)
    luck: Ints  # (tiles,) random bits for the episodes that start on each

    def preferences(self, senses: Senses) -> Floats:
        # Drawn by start and not by place in the batch, so an episode runs the same in any batch.
        luck = self.luck.take(senses.mazes.starts[senses.episodes], mode="wrap")
        speaker = chance.step_bits(luck, senses.step) % len(self.votes)
        advice: Floats = self.votes[speaker, senses.situation]
        return advice


def train(mazes: Mazes, seed: int) -> Training:
    """Each member counts the votes of a bootstrap sample: as many mazes, drawn with repeats."""
    yield 0.0
    maze, tile, move = np.nonzero(mazes.optimal)
    ballots = situation(walls_around(mazes), compass_readings(mazes))[maze, tile] * 4 + move
    votes = np.zeros((MEMBERS, SITUATIONS, 4), np.float32)
    for member in range(MEMBERS):
        sample = chance.below(len(mazes), seed, "committee", member, np.arange(len(mazes)))
        times_drawn = np.bincount(sample, minlength=len(mazes))
        votes[member] = np.bincount(ballots, times_drawn[maze], SITUATIONS * 4).reshape(-1, 4)
    return Committee(votes, chance.bits(seed, "speaker", np.arange(mazes.rows * mazes.cols)))
