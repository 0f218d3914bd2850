"""Batch-constrained Q-learning, in its discrete form (Fujimoto et al. 2019).

Q-learning among familiar moves only: those that the player made at least `threshold` times as often
as its favourite. At 0 this is plain Q-learning, and at 1 it is close to cloning.
"""

from sim.agents.offline import Fitting
from sim.agents.offline.log import Log
from sim.agents.offline.replay import Replay

SETTING = "threshold"
CANDIDATES = (0.3, 0.6, 0.9)


def fit(log: Log, threshold: float) -> Fitting:
    replay = Replay(log)
    familiar = replay.habit >= threshold * replay.habit.max(axis=0)
    q = yield from replay.sweep(lambda q: replay.targets((q * familiar).max(axis=0)))
    # Values lie between 0 and 1, so adding 1 puts every familiar move ahead of the rest.
    return replay.agent(q + familiar)
