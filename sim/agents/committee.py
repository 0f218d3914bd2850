"""A committee of vote tables, each from its own sample of the training mazes."""

from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.agents.votes import tally
from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.senses import Senses, situations

MEMBERS = 8


@dataclass(frozen=True)
class Committee:
    """One member is drawn to advise on each step.

    Where they agree it acts like one table. Where they don't, a second visit may go another way.
    """

    votes: Floats  # (members, situations, moves)
    luck: Ints  # (tiles,) random bits for the episodes that start on each

    def preferences(self, senses: Senses) -> Floats:
        # Drawn by start and not by place in the batch, so an episode runs the same in any batch.
        luck = self.luck.take(senses.mazes.starts[senses.episodes], mode="wrap")
        speaker = chance.step_bits(luck, senses.step) % len(self.votes)
        return self.votes[speaker, senses.situation]


def train(mazes: Mazes, seed: int) -> Committee:
    """Each member counts the votes of a bootstrap sample: as many mazes, drawn with repeats."""
    sensed, optimal, votes = situations(mazes), mazes.optimal, []
    for member in range(MEMBERS):
        sample = chance.below(len(mazes), seed, "committee", member, np.arange(len(mazes)))
        votes.append(tally(sensed[sample], optimal[sample]))
    luck = chance.bits(seed, "speaker", np.arange(mazes.rows * mazes.cols))
    return Committee(np.stack(votes), luck)
