"""Implicit Q-learning (Kostrikov et al. 2021): never ask about a move that is not in the log.

A state is worth an upper expectile of its logged moves: their mean at 0.5, and nearly their best
close to 1. The agent clones the player, giving more weight to moves that beat that value.

    V(s) ← expectile of Q(s, a) over the log's moves
    Q(s, a) ← mean of  r + γ V(s′)
    preference(s, a) ∝ N(s, a) exp(BETA × (Q(s, a) − V(s)))
"""

import numpy as np

from sim.agents.exact import exp
from sim.agents.offline.log import Log
from sim.agents.offline.model import SWEEPS, Model
from sim.agents.votes import PreferenceTable

CANDIDATES = (0.8, 0.6, 0.95)
BETA = 10  # how strongly an advantage raises a move's weight


def fit(log: Log, expectile: float) -> PreferenceTable:
    model = Model(log)
    q, values = np.zeros_like(model.behaviour), np.zeros(len(model.acted))
    for _ in range(SWEEPS):
        # An expectile is a weighted mean in which whatever lies above it counts for more.
        weights = model.behaviour * np.where(q > values, expectile, 1 - expectile)
        values = (weights * q).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-12)
        q = model.targets(values)
    advantages = q - values
    return model.policy(model.behaviour * exp(BETA * (advantages - advantages.max(axis=0))))
