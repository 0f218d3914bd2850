"""One learner per file. Every trained agent has the one method below."""

from collections.abc import Callable
from typing import Protocol

from sim.arrays import Floats
from sim.mazes.maze import Mazes
from sim.work import Work
from sim.world.senses import Senses


class Agent(Protocol):
    def preferences(self, senses: Senses) -> Floats:
        """(running, moves) scores, higher is better. A row of zeros means "I don't know"."""
        ...


# From training mazes and a seed. A quick learner returns its agent; a slow one is a generator of
# the fraction done. `sim.work.complete` and `as_work` take either.
type Learner = Callable[[Mazes, int], Agent | Work[Agent]]
