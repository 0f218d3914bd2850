"""One learner per file. Every trained agent has the one method below."""

from collections.abc import Callable, Generator
from typing import Protocol

from sim.arrays import Floats
from sim.mazes.maze import Mazes
from sim.senses import Senses


class Agent(Protocol):
    def preferences(self, senses: Senses) -> Floats:
        """(running, moves) scores, higher is better. A row of zeros means "I don't know"."""
        ...


# Training yields the fraction done now and then, so that a page stays alive, and returns an agent.
type Training = Generator[float, None, Agent]
type Learner = Callable[[Mazes, int], Training]  # from training mazes and a seed
