"""Plain Q-learning on a log: a move is worth its reward plus the best value of where it led.

It can piece a good route together from bad ones. But it takes two places that look alike for the
same place, and trusts a move made once as much as one made a thousand times.
"""

from sim.agents.offline import Fitting
from sim.agents.offline.log import DISCOUNT, Log
from sim.agents.offline.replay import Replay

SETTING = "discount"
CANDIDATES = (DISCOUNT, 0.8, 0.5)


def fit(log: Log, discount: float) -> Fitting:
    replay = Replay(log)
    q = yield from replay.sweep(lambda q: replay.targets(q.max(axis=0), discount))
    return replay.agent(q)
