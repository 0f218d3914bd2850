"""The shift test's agent, trained plainly or with domain randomization.

It is the Generalist with one more sense, the colour of the floor. Each randomized training varies
one thing from maze to maze, and uses as many mazes as the plain one.
"""

from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.agents.votes import tally
from sim.arrays import Floats
from sim.mazes.maze import Mazes
from sim.world.disturbances import COLOURS, SWAPPED_MOVES, sensor_errors
from sim.world.senses import SITUATIONS, Senses, situations

MOST_NOISE = 0.2
TRAINED_COLOURS = len(COLOURS) - 1  # the last colour is kept for the test
_STATES = len(COLOURS) * SITUATIONS


@dataclass(frozen=True)
class ColourVotes:
    votes: Floats  # (colours × situations, moves)

    def preferences(self, senses: Senses) -> Floats:
        colour = getattr(senses, "colour", 0)  # only a painted world has one
        return self.votes.take(colour * SITUATIONS + senses.situation, axis=0)


def plain(mazes: Mazes, seed: int) -> ColourVotes:
    return ColourVotes(tally(situations(mazes), mazes.optimal, _STATES))


def with_colours(mazes: Mazes, seed: int) -> ColourVotes:
    """The mazes take turns through every floor colour but the last."""
    colours = np.arange(len(mazes))[:, None] % TRAINED_COLOURS
    return ColourVotes(tally(colours * SITUATIONS + situations(mazes), mazes.optimal, _STATES))


def noise_levels(count: int, seed: int) -> Floats:
    return MOST_NOISE * chance.uniform(seed, "training noise", np.arange(count))


def with_noise(mazes: Mazes, seed: int) -> ColourVotes:
    """Each maze has its own level of sensor noise, and each of its tiles is read once."""
    maze, tile = np.nonzero(mazes.distance > 0)
    luck = chance.bits(seed, "training errors", maze, tile)
    errors = sensor_errors(noise_levels(len(mazes), seed)[maze], luck)
    sensed = situations(mazes)[maze, tile] ^ errors  # the walls are a situation's low eight bits
    return ColourVotes(tally(sensed, mazes.optimal[maze, tile], _STATES))


def with_swaps(mazes: Mazes, seed: int) -> ColourVotes:
    """Left and right are swapped in every other maze, and the solver's advice with them."""
    optimal = mazes.optimal
    optimal[1::2] = optimal[1::2][..., SWAPPED_MOVES]
    return ColourVotes(tally(situations(mazes), optimal, _STATES))
