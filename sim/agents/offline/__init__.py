"""Learners that never act while they learn: all they have is a fixed log.

Each has `fit(log, setting)`, which yields the fraction done and returns a table of preferences.
Its `CANDIDATES` are the values of its one setting that are worth trying, the usual one first.
"""

from collections.abc import Generator

from sim.agents.votes import VoteTable

type Fitting = Generator[float, None, VoteTable]
