"""Behavioural cloning: do what the player did most often here. It never looks at the reward."""

from sim.agents.offline import Fitting
from sim.agents.offline.log import Log
from sim.agents.votes import VoteTable

SETTING = None
CANDIDATES = (0.0,)  # a count has nothing to tune


def fit(log: Log, _setting: float = 0.0) -> Fitting:
    yield 0.0
    return VoteTable(log.counts(), log.by_position)
