"""Conservative Q-learning (Kumar et al. 2020): be pessimistic about what the log seldom shows.

In each state it minimizes half the squared error of the logged moves, plus `penalty` times the gap
between a soft maximum of all four values and the mean value of the logged moves.

    loss(s) = ½ Σ β(a | s) (Q(s, a) − target)² + penalty × (soft max Q(s, ·) − Σ β(a | s) Q(s, a))

Here β is the player's policy, and the target is plain Q-learning's.
"""

import numpy as np

from sim.agents.exact import exp
from sim.agents.offline.log import Log
from sim.agents.offline.model import SWEEPS, Model
from sim.agents.votes import PreferenceTable

CANDIDATES = (0.1, 0.01, 1.0)
TEMPERATURE = 0.1  # of the soft maximum


def fit(log: Log, penalty: float) -> PreferenceTable:
    model = Model(log)
    # The loss never curves more sharply than this, so a step divided by it cannot overshoot.
    curvature = model.behaviour + penalty / (2 * TEMPERATURE)
    q = np.zeros_like(model.behaviour)
    for _ in range(SWEEPS):
        best = q.max(axis=0)
        odds = exp((q - best) / TEMPERATURE)
        pessimism = odds / odds.sum(axis=0) - model.behaviour
        gradient = model.behaviour * (q - model.targets(best)) + penalty * pessimism
        q = q - model.acted * gradient / curvature
    return model.policy(q)
