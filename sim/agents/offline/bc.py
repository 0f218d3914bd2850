"""Behavioural cloning: do what the player did most often here. It never looks at the reward.

preference(s, a) = N(s, a)
"""

from sim.agents.offline.log import Log
from sim.agents.votes import PreferenceTable


def fit(log: Log, transitions: int | None = None) -> PreferenceTable:
    """From the whole log, or from its first `transitions`."""
    return PreferenceTable(log.counts(slice(transitions)), log.by_position)
