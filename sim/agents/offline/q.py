"""Plain Q-learning on a log: a move is worth its reward plus the best value of where it led.

It can piece a good route together from bad ones. But it takes two places that look alike for the
same place, and trusts a move made once as much as one made a thousand times.

    Q(s, a) ← mean of  r + γ max Q(s′, ·)  over the log's transitions from s by a
"""

import numpy as np

from sim.agents.offline.log import DISCOUNT, Log
from sim.agents.offline.model import SWEEPS, Model
from sim.agents.votes import PreferenceTable

CANDIDATES = (DISCOUNT, 0.8, 0.5)


def fit(log: Log, discount: float) -> PreferenceTable:
    model = Model(log)
    q = np.zeros_like(model.behaviour)
    for _ in range(SWEEPS):
        q = model.targets(q.max(axis=0), discount)
    return model.policy(q)
