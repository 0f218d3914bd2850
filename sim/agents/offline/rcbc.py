"""Return-conditioned cloning: do what the player did here when things went on to go well.

This is the idea behind the Decision Transformer (Chen et al. 2021), as a table. Asked for a return
of at least `target`, it counts only the moves that were followed by that much. In a state where the
log never got so much, it asks for the most that the log did get.

    preference(s, a) = the times that the log has a in s, with return ≥ min(target, best in s)
"""

import numpy as np

from sim.agents.offline.log import Log
from sim.agents.votes import PreferenceTable

CANDIDATES = (0.1, 0.4, 0.7)  # the goal within 45, 18 or 7 moves


def fit(log: Log, target: float) -> PreferenceTable:
    best = np.zeros(log.size, log.returns.dtype)
    np.maximum.at(best, log.states, log.returns)
    asked = np.minimum(best, target)
    return PreferenceTable(log.counts(log.returns >= asked[log.states]), log.by_position)
