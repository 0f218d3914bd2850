"""Tabular REINFORCE (Williams 1992): the Generalist's senses, but no solver to copy.

It keeps a logit for each move in each situation, and its policy is their softmax. After a batch of
episodes, a move whose return beat the baseline, the usual return in its situation, is made more
likely, and one that fell short less.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim import chance
from sim.agents.exact import powers, softmax
from sim.agents.votes import VoteTable, tally
from sim.arrays import Bools, Floats, Ints
from sim.mazes.generate import random_starts as draw_starts
from sim.mazes.maze import Mazes
from sim.mazes.solver import move_offsets
from sim.world.rollout import BUDGET
from sim.world.rules import OFTEN, Rule, choose, over_moves, tie_breaks
from sim.world.senses import SITUATIONS, situations

STEPS = 160_000
DISCOUNT = 0.95
STEP_SIZE = 0.5
SETTING, CANDIDATES = "step size", (1.0, 0.3)  # for the offline lab to choose between
DAMPING = 0.1  # keeps the first faint gradient of a situation from making a full-sized step
INERTIA = 4  # in an update, the old baseline weighs as much as this many new returns

# A batch costs nearly the same time whatever its size, but early lessons are worth acting on at
# once. So each batch is a fixed share of all the episodes so far, within these bounds.
SMALLEST_BATCH, LARGEST_BATCH, BATCH_SHARE = 32, 512, 0.2

# The best of logits plus Gumbel noise is a draw from their softmax. Here are 4,096 quantiles of it.
_GUMBEL: Floats = -np.log(-np.log((np.arange(4096) + 0.5) / 4096)).astype(np.float32)
_AHEAD = 8  # steps whose noise is drawn at once


class Tables(NamedTuple):
    logits: Floats  # (states, moves)
    baseline: Floats  # (states,)
    squared_gradients: Floats  # (states, 1) summed over all updates


class Experience(NamedTuple):
    """The steps of a batch of episodes."""

    episodes: Ints  # (steps,) counted from the first episode of training
    states: Ints  # (steps,) situations, or tiles
    allowed: Bools  # (steps, moves) what the rule let it choose from
    moves: Ints  # (steps,)
    returns: Floats  # (steps,) the discounted reward that followed

    def take(self, steps: Ints) -> "Experience":
        return Experience._make(column.take(steps, axis=0) for column in self)


def train(mazes: Mazes, seed: int) -> VoteTable:
    agent, _ = next(checkpoints(mazes, seed, [STEPS]))
    return agent


def checkpoints(
    mazes: Mazes,
    seed: int,
    stops: Iterable[int],
    step_size: float = STEP_SIZE,
    random_starts: bool = True,
    by_position: bool = False,
    rule: Rule = Rule.MEMORY,
) -> Iterator[tuple[VoteTable, int]]:
    """The agent, and the episodes it has begun, after each of a rising series of step counts."""
    size = mazes.rows * mazes.cols if by_position else SITUATIONS
    tables = Tables(np.zeros((size, 4), np.float32), np.zeros(size), np.zeros((size, 1)))
    states = np.indices(mazes.distance.shape)[1] if by_position else situations(mazes)
    practice = Practice(mazes, states, seed, random_starts, rule)
    steps, batch = 0, practice.play(tables.logits, first=0)
    for stop in stops:
        while steps + len(batch.moves) < stop:
            tables, steps = update(tables, batch, step_size), steps + len(batch.moves)
            batch = practice.play(tables.logits, first=int(batch.episodes.max()) + 1)
        # A checkpoint learns from a batch's first episodes. Training goes on as if nobody looked.
        part = batch.take(np.argsort(batch.episodes, kind="stable")[: stop - steps])
        logits = update(tables, part, step_size).logits
        yield VoteTable(logits, by_position), int(part.episodes[-1]) + 1


def update(tables: Tables, batch: Experience, step_size: float) -> Tables:
    states, size = batch.states, len(tables.logits)
    advantages = batch.returns - tables.baseline[states]
    free = np.flatnonzero(over_moves(np.add, batch.allowed) > 1)  # a forced move has no gradient
    choices = batch.take(free)
    gradient = policy_gradient(
        tables.logits, choices.states, choices.allowed, choices.moves, advantages[free]
    )
    # AdaGrad: a situation that has had many large updates takes smaller ones from then on.
    squared = tables.squared_gradients + over_moves(np.add, gradient * gradient)
    logits = tables.logits + gradient * (step_size / (np.sqrt(squared) + DAMPING))
    surprise = np.bincount(states, advantages, size) / (np.bincount(states, None, size) + INERTIA)
    return Tables(logits.astype(np.float32), tables.baseline + surprise, squared)


def policy_gradient(
    logits: Floats, states: Ints, allowed: Bools, moves: Ints, advantages: Floats
) -> Floats:
    """(states, moves): the gradient of the sum of advantage × log probability of the move made."""
    made = np.eye(4, dtype=bool).take(moves, axis=0)
    policy = softmax(logits.take(states, axis=0), allowed)
    return tally(states, (made - policy) * advantages[:, None], len(logits))


@dataclass(frozen=True)
class Practice:
    """Training episodes: `rollout`, cut down to what an update needs. Mazes must have a border."""

    mazes: Mazes  # taken in turn
    states: Ints  # (mazes, tiles)
    seed: int
    random_starts: bool
    rule: Rule

    def play(self, logits: Floats, first: int) -> Experience:
        """The batch that begins with episode number `first`, with moves drawn from the policy."""
        mazes, seed, area = self.mazes, self.seed, self.states.shape[1]
        count = min(max(int(first * BATCH_SHARE), SMALLEST_BATCH), LARGEST_BATCH)
        each = np.arange(count)
        maze = (first + each) % len(mazes)
        starts = mazes.starts[maze]
        if self.random_starts:
            starts = draw_starts(mazes, maze, seed, "reinforce start", first)
        budgets = BUDGET * mazes.distance[maze, starts]
        luck = chance.bits(seed, "reinforce", first + each[:, None], np.arange(4))

        # Each episode has a row in these (episodes, tiles) tables. `here` is its place in them.
        here, goals = each * area + starts, each * area + mazes.goals[maze]
        state = self.states[maze].ravel()
        visits = (mazes.walls * np.int16(OFTEN))[maze].ravel()  # so a wall is never least visited
        deadline = np.broadcast_to(budgets[:, None], (count, area)).flatten()
        deadline[goals] = 0  # the step by which an episode on that tile is over
        noise = np.zeros((_AHEAD, count, 4), np.float32)
        offsets = move_offsets(mazes.cols)
        log: list[tuple[Any, ...]] = []
        while here.size:
            running, step = here // area, len(log)
            if self.rule is Rule.MEMORY:
                visits[here] += 1
            nearby = visits[offsets[:, None] + here]
            allowed, states = (nearby == nearby.min(axis=0)).T, state[here]

            if step % _AHEAD == 0:
                ahead = np.arange(step, step + _AHEAD)[:, None, None]
                noise[:, running] = _GUMBEL.take(chance.step_bits(luck[running], ahead) >> 20)
            noisy = logits.take(states, axis=0) + noise[step % _AHEAD].take(running, axis=0)
            noisy = np.where(allowed, noisy, -np.inf)
            moves: Ints = noisy.argmax(axis=1)
            if np.count_nonzero(noisy == over_moves(np.maximum, noisy)) > len(moves):  # a tie
                moves = choose(noisy, allowed, tie_breaks(seed, running, step + 1)[step])

            here = here + offsets[moves]
            log.append((running, states, allowed, moves, here))
            here = here[deadline[here] > step + 1]

        episodes, states, allowed, moves, reached = map(np.concatenate, zip(*log, strict=True))
        steps = np.arange(len(log)).repeat([len(running) for running, *_ in log])
        steps_left = np.bincount(episodes)[episodes] - 1 - steps
        rewards = np.bincount(episodes, reached == goals[episodes])
        returns = rewards[episodes] * powers(DISCOUNT, len(log))[steps_left]
        return Experience(first + episodes, states, allowed, moves, returns)
