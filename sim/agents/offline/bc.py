"""Behavioural cloning: do what the player did most often here. It never looks at the reward.

preference(s, a) = N(s, a)
"""

from sim.agents.offline.log import Log
from sim.agents.votes import VoteTable


def fit(log: Log, transitions: int | None = None) -> VoteTable:
    """From the whole log, or from its first `transitions`."""
    return VoteTable(log.counts(slice(transitions)), log.by_position)
