"""From an agent's preferences to its move."""

from enum import Enum, auto
from itertools import permutations

import numpy as np

from sim import chance
from sim.arrays import Floats, Ints
from sim.world.senses import Senses


class Rule(Enum):
    """How an agent's preferences become a move. A seeded draw breaks any tie that is left."""

    MEMORY = auto()  # of the open moves, the least visited, and of those the most preferred
    NO_MEMORY = auto()  # of the open moves, the most preferred
    FREE = auto()  # the most preferred, even into a wall, which wastes the step
    BARE = auto()  # the most preferred; a wall, or having no preference, ends the episode


_VETO = np.float32(1e30)  # outweighs any preference
_WALL_VISITS = np.uint16(2**15)  # so that a wall is never the least visited

# (moves, 24): each of the 24 orders gives every move a rank from 1 to 4. An entry is
# rank * 4 + move, so that the largest entry also tells which move it belongs to.
_RANKED: Ints = np.array(
    [
        [4 * (rank + 1) + move for move, rank in enumerate(order)]
        for order in permutations(range(4))
    ],
    np.int8,
).T.copy()
_MOVE_OF_ENTRY: Ints = np.arange(20) % 4


def tie_breaks(luck: Ints, steps: range) -> Ints:
    """(steps, episodes): which order of the moves settles a tie at each step."""
    bits = chance.step_bits(luck, np.array(steps)[:, None])
    return bits - bits // 24 * 24  # the remainder; numpy's % is several times slower


def choose(preferences: Floats, senses: Senses, rule: Rule, tie_break: Ints) -> Ints:
    """(running,) moves."""
    # Arrays here are (moves, running): numpy compares across rows far faster than along them.
    liking = preferences.T.copy()
    if rule is Rule.MEMORY:
        visits = senses.visits.T + ~senses.open.T * _WALL_VISITS
        liking = liking - (visits > np.minimum.reduce(visits)) * _VETO
    elif rule is Rule.NO_MEMORY:
        liking = liking - ~senses.open.T * _VETO
    favourites = _RANKED.take(tie_break, axis=1) * (liking == np.maximum.reduce(liking))
    largest: Ints = np.maximum.reduce(favourites)
    return _MOVE_OF_ENTRY.take(largest)
