"""What the four value learners share: a log boiled down so that a sweep over all of it is quick."""

from collections.abc import Callable, Generator

import numpy as np

from sim.agents.offline.log import DISCOUNT, Log
from sim.agents.votes import VoteTable
from sim.arrays import Floats

SWEEPS = 150  # 0.95 to this power is below 0.0005
_SWEEPS_PER_YIELD = 50


class Replay:
    """Equal transitions are merged, and only the states in the log are kept.

    Tables are (moves, states), because numpy compares across rows far faster than along them.
    """

    def __init__(self, log: Log) -> None:
        self._log = log
        occurs = np.zeros(log.size, bool)
        occurs[log.states] = occurs[log.next_states] = True
        self._states = np.flatnonzero(occurs)
        count, renumbered = len(self._states), occurs.cumsum() - 1

        counts = log.counts()[self._states].T.astype(float, order="C")
        self.habit: Floats = counts / np.maximum(counts.sum(axis=0), 1)  # the player's policy

        # One number for each (move, state, next state), so that sorting brings equals together.
        pairs = log.moves.astype(np.intp) * count + renumbered[log.states]
        onward = np.sort((pairs * count + renumbered[log.next_states])[~log.arrived])
        firsts = np.flatnonzero(np.diff(onward, prepend=-1))
        self._pairs, self._next_states = np.divmod(onward[firsts], count)
        self._chances = np.diff(firsts, append=len(onward)) / counts.ravel()[self._pairs]
        arrivals = np.bincount(pairs[log.arrived], minlength=4 * count).reshape(4, count)
        self._rewards = arrivals / np.maximum(counts, 1)

    def targets(self, values: Floats, discount: float = DISCOUNT) -> Floats:
        """The mean reward plus discounted next value of each move; 0 for a move never made."""
        onward = self._chances * values.take(self._next_states)
        expected = np.bincount(self._pairs, onward, self.habit.size).reshape(self.habit.shape)
        targets: Floats = self._rewards + discount * expected
        return targets

    def sweep(self, update: Callable[[Floats], Floats]) -> Generator[float, None, Floats]:
        """Q, after updating all of it SWEEPS times from zero."""
        q: Floats = np.zeros(self.habit.shape)
        for sweep in range(SWEEPS):
            if sweep % _SWEEPS_PER_YIELD == 0:
                yield sweep / SWEEPS
            q = update(q)
        return q

    def agent(self, preferences: Floats) -> VoteTable:
        """An agent that has no preference wherever the log shows no move."""
        table = np.zeros((self._log.size, 4), np.float32)
        table[self._states] = (preferences * self.habit.any(axis=0)).T
        return VoteTable(table, self._log.by_position)
