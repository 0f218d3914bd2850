"""Batch-constrained Q-learning, in its discrete form (Fujimoto et al. 2019).

Q-learning among familiar moves only: those that the player made at least `threshold` times as often
as its favourite. At 0 this is plain Q-learning, and at 1 it is close to cloning.

    Q(s, a) ← mean of  r + γ max Q(s′, a′),  over a′ with N(s′, a′) ≥ threshold × max N(s′, ·)
"""

import numpy as np

from sim.agents.offline.log import Log
from sim.agents.offline.model import SWEEPS, Model
from sim.agents.votes import PreferenceTable

CANDIDATES = (0.3, 0.6, 0.9)


def fit(log: Log, threshold: float) -> PreferenceTable:
    model = Model(log)
    familiar = model.behaviour >= threshold * model.behaviour.max(axis=0)
    q = np.zeros_like(model.behaviour)
    for _ in range(SWEEPS):
        q = model.targets((q * familiar).max(axis=0))
    # Values lie between 0 and 1, so adding 1 puts every familiar move ahead of the rest.
    return model.policy(q + familiar)
