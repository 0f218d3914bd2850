"""What the four value learners share: the world as the log shows it."""

import numpy as np

from sim.agents.offline.log import DISCOUNT, Log
from sim.agents.votes import PreferenceTable
from sim.arrays import Floats

SWEEPS = 150  # updates of the whole Q table; 0.95 to this power is below 0.0005


class Model:
    """Tables are (moves, states), over only the states that are in the log."""

    def __init__(self, log: Log) -> None:
        occurs = np.bincount(np.append(log.states, log.next_states), minlength=log.size) > 0
        count, renumbered = int(occurs.sum()), occurs.cumsum() - 1
        self._log, self._occurs = log, occurs

        counts = log.counts()[occurs].T.copy()
        self.behaviour: Floats = counts / np.maximum(counts.sum(axis=0), 1)  # the player's policy
        self.acted = counts.any(axis=0)

        pairs = log.moves * count + renumbered[log.states]  # one number for a move in a state
        arrivals = np.bincount(pairs[log.arrived], minlength=4 * count).reshape(4, count)
        self._rewards = arrivals / np.maximum(counts, 1)

        # Sorting brings equal transitions together, so that each is kept once, with its chance.
        onward = np.sort((pairs * count + renumbered[log.next_states])[~log.arrived])
        firsts = np.flatnonzero(np.diff(onward, prepend=-1))
        self._pairs, self._next_states = np.divmod(onward[firsts], count)
        self._chances = np.diff(firsts, append=len(onward)) / counts.ravel()[self._pairs]

    def targets(self, values: Floats, discount: float = DISCOUNT) -> Floats:
        """The mean reward plus discounted next value of each move; 0 for a move never made."""
        onward = self._chances * values[self._next_states]
        expected = np.bincount(self._pairs, onward, self._rewards.size).reshape(4, -1)
        return self._rewards + discount * expected

    def policy(self, preferences: Floats) -> PreferenceTable:
        """An agent that has no preference wherever the log shows no move."""
        table = np.zeros((self._log.size, 4), np.float32)  # so rounding errors break no ties
        table[self._occurs] = (preferences * self.acted).T
        return PreferenceTable(table, self._log.by_position)
