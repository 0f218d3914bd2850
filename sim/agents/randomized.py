"""The shift test's agent, trained plainly or with domain randomization.

It is the Generalist with one more sense, the colour of the floor. Each randomized training varies
one thing from maze to maze, and uses as many mazes as the plain one.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.agents import Training
from sim.arrays import Bools, Floats, Ints
from sim.mazes.generate import cached
from sim.mazes.layouts import Family
from sim.mazes.maze import Mazes
from sim.world.disturbances import COLOURS, SWAPPED_MOVES, sensor_errors
from sim.world.senses import SITUATIONS, Senses, compass_readings, situation, walls_around

MOST_NOISE = 0.2
TRAINED_COLOURS = len(COLOURS) - 1  # the last colour is kept for the test
_BLOCK = 64  # mazes made between two reports of progress


@dataclass(frozen=True)
class ColourVotes:
    votes: Floats  # (colours × situations, moves)

    def preferences(self, senses: Senses) -> Floats:
        colour = getattr(senses, "colour", 0)
        return self.votes.take(colour * SITUATIONS + senses.situation, axis=0)


def draw(families: Sequence[Family], n: int, seed: int) -> Generator[float, None, Mazes]:
    """`n` training mazes, shared evenly among the families."""
    parts = []
    for index, family in enumerate(families[:n]):
        count = len(range(index, n, len(families)))
        for made in range(0, count, _BLOCK):
            cached(seed, "train", made + 1, family)
            yield (index + made / count) / len(families)
        parts.append(cached(seed, "train", count, family))
    return Mazes.join(parts)


def plain(mazes: Mazes, seed: int) -> Training:
    yield 0.0
    return ColourVotes(_count(_situations(mazes), mazes.optimal))


def with_colours(mazes: Mazes, seed: int) -> Training:
    """The mazes take turns through every floor colour but the last."""
    yield 0.0
    colours = np.arange(len(mazes))[:, None] % TRAINED_COLOURS
    return ColourVotes(_count(colours * SITUATIONS + _situations(mazes), mazes.optimal))


def with_noise(mazes: Mazes, seed: int) -> Training:
    """Each maze has its own sensor noise, from none to MOST_NOISE; each tile is read once."""
    yield 0.0
    levels = MOST_NOISE * chance.uniform(seed, "training noise", np.arange(len(mazes)))
    maze, tile = np.nonzero(mazes.distance > 0)
    errors = sensor_errors(levels[maze], chance.bits(seed, "training errors", maze, tile))
    sensed = _situations(mazes)[maze, tile] ^ errors  # the walls are a situation's low eight bits
    return ColourVotes(_count(sensed, mazes.optimal[maze, tile]))


def with_swaps(mazes: Mazes, seed: int) -> Training:
    """Left and right are swapped in every other maze, and the solver's advice with them."""
    yield 0.0
    optimal = mazes.optimal
    optimal[1::2] = optimal[1::2][..., SWAPPED_MOVES]
    return ColourVotes(_count(_situations(mazes), optimal))


def _situations(mazes: Mazes) -> Ints:
    return situation(walls_around(mazes), compass_readings(mazes))


def _count(sensed: Ints, optimal: Bools) -> Floats:
    """Votes from what was sensed in some places, and the (..., moves) that are optimal there."""
    place, move = np.nonzero(optimal.reshape(-1, 4))
    votes = np.bincount(sensed.ravel()[place] * 4 + move, minlength=len(COLOURS) * SITUATIONS * 4)
    return votes.reshape(-1, 4).astype(np.float32)
