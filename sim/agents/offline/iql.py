"""Implicit Q-learning (Kostrikov et al. 2021): never ask about a move that is not in the log.

A state is worth an upper expectile of its logged moves: their mean at 0.5, and nearly their best
close to 1. The agent clones the player, giving more weight to moves that beat that value.
"""

import numpy as np

from sim.agents.offline import Fitting
from sim.agents.offline.log import Log
from sim.agents.offline.replay import Replay
from sim.arrays import Floats

SETTING = "expectile"
CANDIDATES = (0.8, 0.6, 0.95)
SHARPNESS = 10  # how strongly an advantage raises a move's weight


def fit(log: Log, expectile: float) -> Fitting:
    replay = Replay(log)
    values = np.zeros(replay.habit.shape[1])

    def update(q: Floats) -> Floats:
        # An expectile is a weighted mean in which whatever lies above it counts for more.
        weights = replay.habit * np.where(q > values, expectile, 1 - expectile)
        values[:] = (weights * q).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-12)
        return replay.targets(values)

    q = yield from replay.sweep(update)
    return replay.agent(replay.habit * np.exp(SHARPNESS * (q - values)))
