"""Learners that never act while they learn: all they have is a fixed log.

Each has `fit(log, ...)`, which returns its policy. Where that takes a setting, `CANDIDATES` are
the values of it that are worth trying, the usual one first.

In their equations, move a in state s earns reward r and leads to state s′; γ is the discount, and
N(s, a) is how often the log has that move.
"""
