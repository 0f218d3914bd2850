"""An agent that is handed one demonstration and may learn from it, with no change of weights.

It is trained to imitate the solver, with a demonstration in its context. *Burstiness* is the share
of training examples whose demonstration is from the example's own maze (Raparthy et al. 2023).
Theirs are other attempts at the same level. Ours is the very route to take, so copying will do.

    loss = −log π(the solver's move | senses, demonstration)
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from sim import chance
from sim.agents.attention import Inputs, Policy, attend, imitate
from sim.agents.layers import BATCH
from sim.agents.tree import solver_routes
from sim.arrays import Bools, Floats, Ints
from sim.mazes.generate import MIN_ROUTE, pick
from sim.mazes.maze import Mazes
from sim.work import Work
from sim.world.rollout import Rollouts
from sim.world.senses import COMPASS_READINGS, OPEN_MOVES, Senses, compass_readings, walls_around

LENGTH = 24  # the most steps that a demonstration holds
UPDATES = 700


def features(mazes: Mazes, tile: Ints, around: Ints, compass: Ints) -> Floats:
    """(..., features) of a step: its row and column, the walls around it, the compass, and a 1."""
    parts = (
        np.eye(mazes.rows)[tile // mazes.cols],
        np.eye(mazes.cols)[tile % mazes.cols],
        around[..., None] >> np.arange(8) & 1,
        np.eye(COMPASS_READINGS)[compass],
        np.ones((*tile.shape, 1)),
    )
    return np.concatenate(parts, axis=-1)


class Demonstrations(NamedTuple):
    """The first steps of the solver's route through each maze."""

    steps: Floats  # (mazes, steps, features) what it sensed
    moves: Floats  # (mazes, steps, moves) 1 for the move that it made
    open: Bools  # (mazes, steps, moves)
    present: Bools  # (mazes, steps) False once it has reached the goal

    @classmethod
    def of(cls, mazes: Mazes) -> "Demonstrations":
        maze, tile = np.arange(len(mazes))[:, None], solver_routes(mazes)[:, :-1][:, :LENGTH]
        around = walls_around(mazes)[maze, tile]
        return cls(
            features(mazes, tile, around, compass_readings(mazes)[maze, tile]),
            np.eye(4)[mazes.optimal[maze, tile].argmax(axis=-1)],
            OPEN_MOVES[around],
            tile != mazes.goals[:, None],
        )

    def read_by(self, queries: Floats, which: Ints) -> Inputs:
        """Each query with one demonstration: its steps are the keys, and its moves the values."""
        return Inputs(queries, self.steps[which], self.moves[which], self.present[which])


def from_elsewhere(mazes: Mazes, seed: int) -> Mazes:
    """Each from a start off the solver's route: MIN_ROUTE or more moves away, or the farthest."""
    each, distance = np.arange(len(mazes)), mazes.distance.copy()
    distance[each[:, None], solver_routes(mazes)] = 0
    far_enough = np.minimum(distance.max(axis=1, keepdims=True), MIN_ROUTE)
    starts = pick(distance >= far_enough, chance.uniform(seed, "elsewhere", each))
    return replace(mazes, starts=starts)


def train(mazes: Mazes, burstiness: float, seed: int, stop: int = UPDATES) -> Work[Policy]:
    """An earlier `stop` gives the policy as it is part of the way through the same training."""
    shown = Demonstrations.of(mazes)
    count = shown.steps.shape[-1]
    policy = Policy.initial(count, count, 4, seed)
    return imitate(policy, islice(_batches(shown, burstiness, seed), stop), UPDATES)


def examples(present: Bools, burstiness: float, seed: int) -> tuple[Ints, Ints, Ints]:
    """(updates, batch) each: a maze, a step of its route, and whose demonstration comes with it."""
    count, numbers = len(present), np.arange(UPDATES * BATCH).reshape(UPDATES, BATCH)
    maze = chance.below(count, seed, "example", numbers)
    step = chance.below(present.sum(axis=1)[maze], seed, "step", numbers)
    other = (maze + 1 + chance.below(count - 1, seed, "other", numbers)) % count
    return maze, step, np.where(chance.uniform(seed, "burst", numbers) < burstiness, maze, other)


def _batches(
    shown: Demonstrations, burstiness: float, seed: int
) -> Iterator[tuple[Inputs, Bools, Floats]]:
    for maze, step, context in zip(*examples(shown.present, burstiness, seed), strict=True):
        inputs = shown.read_by(shown.steps[maze, step], context)
        yield inputs, shown.open[maze, step], shown.moves[maze, step]


@dataclass(frozen=True, eq=False)
class InContext:
    """A trained policy, with one demonstration for each episode."""

    policy: Policy
    shown: Demonstrations

    def preferences(self, senses: Senses) -> Floats:
        queries = features(senses.mazes, senses.tiles, senses.around, senses.compass)
        return self.policy.logits(self.shown.read_by(queries, senses.episodes))

    def attention(self, played: Rollouts, episode: int) -> Floats:
        """(moves, demonstration's steps): how it shared out its attention before each move."""
        mazes, tiles = played.mazes, played.tiles[episode, : played.steps[episode]]
        senses = walls_around(mazes)[episode, tiles], compass_readings(mazes)[episode, tiles]
        inputs = self.shown.read_by(features(mazes, tiles, *senses), np.full(len(tiles), episode))
        return attend(self.policy.head, inputs).attention[:, self.shown.present[episode]]
