"""A task in which nothing is out of sight, and an agent still can't know what to do.

Observation  A sign of 16 cells, each with one of four symbols.
Actions      Try one of four doors. A wrong door leaves the room as it was.
Reward       1 for opening the right door, times DISCOUNT for each wrong try before it.
Rule         The same in every room: one cell decides, by a matching of symbols to doors.

The agent is not told the rule. All that it has is some training rooms, with the doors that opened.
"""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from sim import chance
from sim.arrays import Bools, Floats, Ints

CELLS, DOORS = 16, 4
DISCOUNT = 0.8
MATCHINGS: Ints = np.array(list(permutations(range(DOORS))))  # (24, symbols) each symbol's door
RULES = CELLS * len(MATCHINGS)  # rule r reads cell r // 24, with matching r % 24


class Rooms(NamedTuple):
    signs: Ints  # (rooms, cells) symbols
    doors: Ints  # (rooms,) the one that opens


def rooms(seed: int, split: str, count: int) -> Rooms:
    """A seed has one rule, and its first rooms are the same however many are asked for."""
    signs = chance.below(DOORS, seed, "sign", split, np.arange(count)[:, None], np.arange(CELLS))
    cell, matching = divmod(int(chance.below(RULES, seed, "rule")[0]), len(MATCHINGS))
    return Rooms(signs, MATCHINGS[matching, signs[:, cell]])


def predictions(signs: Ints) -> Ints:
    """(rooms, rules): the door that each rule would open."""
    return MATCHINGS.T[signs].reshape(len(signs), RULES)


def fitting(training: Rooms) -> Bools:
    """(rules,) which are right in every training room."""
    fits: Bools = (predictions(training.signs) == training.doors[:, None]).all(axis=0)
    return fits


def posterior(fits: Bools, signs: Ints) -> Floats:
    """(rooms, doors): the chance of each door, which is its share of the rules that fit."""
    votes = predictions(signs)[:, fits, None] == np.arange(DOORS)
    chances: Floats = votes.sum(axis=1) / fits.sum()
    return chances
