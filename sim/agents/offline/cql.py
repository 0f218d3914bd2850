"""Conservative Q-learning (Kumar et al. 2020): be pessimistic about what the log seldom shows.

In each state it minimizes half the squared error of the logged moves, plus `penalty` times the gap
between a soft maximum of all four values and the mean value of the logged moves.
"""

import numpy as np

from sim.agents.offline import Fitting
from sim.agents.offline.log import Log
from sim.agents.offline.replay import Replay
from sim.arrays import Floats

SETTING = "penalty"
CANDIDATES = (0.1, 0.01, 1.0)
TEMPERATURE = 0.1  # of the soft maximum


def fit(log: Log, penalty: float) -> Fitting:
    replay = Replay(log)
    habit = replay.habit
    # The loss never curves more sharply than this, so a step divided by it cannot overshoot.
    curvature = habit + penalty / (2 * TEMPERATURE)
    acted = habit.any(axis=0)

    def update(q: Floats) -> Floats:
        best = q.max(axis=0)
        odds = np.exp((q - best) / TEMPERATURE)
        pessimism = odds / odds.sum(axis=0) - habit
        gradient = habit * (q - replay.targets(best)) + penalty * pessimism
        updated: Floats = q - acted * gradient / curvature
        return updated

    return replay.agent((yield from replay.sweep(update)))
