"""From an agent's preferences to its move."""

from enum import Enum, auto
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim import chance
from sim.arrays import Bools, Floats, Ints

_ORDERS: Ints = np.array(list(permutations((1, 2, 3, 4))), np.int8)  # (24, moves) ranks
OFTEN = 30_000  # more visits than any tile gets


class Rule(Enum):
    """How an agent's preferences become a move. A seeded draw breaks any tie that is left."""

    MEMORY = auto()  # of the open moves, the least visited, and of those the most preferred
    NO_MEMORY = auto()  # of the open moves, the most preferred
    FREE = auto()  # the most preferred, even into a wall, which wastes the step
    BARE = auto()  # the most preferred; a wall, or having no preference, ends the episode


def over_moves(combine: np.ufunc, table: NDArray[Any]) -> NDArray[Any]:
    """Each row's maximum, minimum or sum, as a column. numpy is far quicker down long columns."""
    combined: NDArray[Any] = combine.reduce(table.T.copy(), axis=0)
    return combined[:, None]


def allowed_moves(rule: Rule, is_open: Bools, visits: Ints) -> Bools:
    """What the rule lets an agent choose among. All three arrays are (episodes, moves)."""
    if rule is Rule.MEMORY:
        visits = np.where(is_open, visits, OFTEN)
        least_visited: Bools = visits == over_moves(np.minimum, visits)
        return least_visited
    return is_open if rule is Rule.NO_MEMORY else np.ones_like(is_open)


def choose(preferences: Floats, allowed: Bools, tie_break: Ints) -> Ints:
    """(episodes,) the most preferred of the allowed moves."""
    preferences = np.where(allowed, preferences, -np.inf)
    best = preferences == over_moves(np.maximum, preferences)
    moves: Ints = (best * _ORDERS.take(tie_break, axis=0)).argmax(axis=1)
    return moves


def tie_breaks(seed: int, numbers: Ints, steps: int) -> Ints:
    """(steps, episodes): which order of the moves settles a tie."""
    luck = chance.bits(seed, "tie-break", numbers)
    return chance.step_bits(luck, np.arange(steps)[:, None]) % len(_ORDERS)


def tie_ranks(seed: int, number: int, step: int) -> Ints:
    """(moves,) the same for one step of one episode: of moves that tie, the highest here wins."""
    ranks: Ints = _ORDERS[tie_breaks(seed, np.array([number]), step + 1)[step, 0]]
    return ranks
