"""Tabular REINFORCE (Williams 1992): the Generalist's senses, but no solver to copy.

It keeps a logit θ for each move in each situation, and its policy π is their softmax. A move `a`
whose return G beat the baseline b, the usual return in its situation `s`, is made more likely, and
one that fell short less:

    θ(s) ← θ(s) + α Σ (G − b(s)) ∇ log π(a | s)        over the steps of a batch of episodes
    b(s) ← b(s) + Σ (G − b(s)) / (steps in s + INERTIA)

The tricks that make playing quick are kept apart, in practice.py.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sim.agents.exact import softmax
from sim.agents.practice import Experience, Practice
from sim.agents.votes import PreferenceTable, tally
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.rules import Rule, over_moves
from sim.world.senses import SITUATIONS, situations

STEPS = 160_000
STEP_SIZE = 0.5
CANDIDATES = (1.0, 0.3)  # step sizes for the offline lab to choose between
DAMPING = 0.1  # keeps the first faint gradient of a situation from making a full-sized step
INERTIA = 4  # in an update, the old baseline weighs as much as this many new returns


class Tables(NamedTuple):
    logits: Floats  # (states, moves)
    baseline: Floats  # (states,)
    squared_gradients: Floats  # (states, 1) summed over all updates

    @classmethod
    def empty(cls, states: int) -> "Tables":
        return cls(np.zeros((states, 4), np.float32), np.zeros(states), np.zeros((states, 1)))


def train(mazes: Mazes, seed: int, steps: int = STEPS) -> PreferenceTable:
    """Play a batch of episodes by the policy, learn from it, and repeat."""
    practice = Practice(mazes, situations(mazes), seed)
    tables, episode = Tables.empty(SITUATIONS), 0
    while steps > 0:
        batch = practice.play(tables.logits, first=episode).within(steps)
        tables = update(tables, batch, STEP_SIZE)
        steps, episode = steps - len(batch.moves), batch.next_episode
    return PreferenceTable(tables.logits)


def update(tables: Tables, batch: Experience, step_size: float) -> Tables:
    """The two equations above."""
    states, size = batch.states, len(tables.logits)
    advantages = batch.returns - tables.baseline[states]
    gradient = policy_gradient(tables.logits, states, batch.allowed, batch.moves, advantages)
    alpha, squared = adagrad(step_size, gradient, tables.squared_gradients)
    logits = tables.logits + alpha * gradient
    surprise = np.bincount(states, advantages, size) / (np.bincount(states, None, size) + INERTIA)
    return Tables(logits.astype(np.float32), tables.baseline + surprise, squared)


def policy_gradient(
    logits: Floats, states: Ints, allowed: Bools, moves: Ints, advantages: Floats
) -> Floats:
    """(states, moves): Σ advantage × ∇ log π. For a softmax, ∇ log π is the move made, minus π."""
    free = np.flatnonzero(over_moves(np.add, allowed) > 1)  # a forced move has no gradient
    made = np.eye(4, dtype=bool).take(moves[free], axis=0)
    policy = softmax(logits.take(states[free], axis=0), allowed.take(free, axis=0))
    return tally(states[free], (made - policy) * advantages[free, None], len(logits))


def adagrad(step_size: float, gradient: Floats, squared: Floats) -> tuple[Floats, Floats]:
    """Each situation's α, which shrinks as its `squared` gradients add up; and that new sum."""
    squared = squared + over_moves(np.add, gradient * gradient)
    return step_size / (np.sqrt(squared) + DAMPING), squared


def checkpoints(
    mazes: Mazes,
    seed: int,
    stops: Iterable[int],
    step_size: float = STEP_SIZE,
    random_starts: bool = True,
    by_position: bool = False,
    rule: Rule = Rule.MEMORY,
) -> Iterator[tuple[PreferenceTable, int]]:
    """`train` for the offline lab: the agent, and the episodes begun, at each rising step count."""
    size = mazes.rows * mazes.cols if by_position else SITUATIONS
    tables = Tables.empty(size)
    states = np.indices(mazes.distance.shape)[1] if by_position else situations(mazes)
    practice = Practice(mazes, states, seed, random_starts, rule)
    steps, batch = 0, practice.play(tables.logits, first=0)
    for stop in stops:
        while steps + len(batch.moves) < stop:
            tables, steps = update(tables, batch, step_size), steps + len(batch.moves)
            batch = practice.play(tables.logits, first=batch.next_episode)
        # A checkpoint learns from a batch's first episodes. Training goes on as if nobody looked.
        part = batch.within(stop - steps)
        logits = update(tables, part, step_size).logits
        yield PreferenceTable(logits, by_position), part.next_episode
