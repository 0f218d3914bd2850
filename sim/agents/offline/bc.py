"""Behavioural cloning: do what the player did most often here. It never looks at the reward."""

from sim.agents.offline.log import Log
from sim.agents.votes import VoteTable


def fit(log: Log) -> VoteTable:
    return VoteTable(log.counts(), log.by_position)
