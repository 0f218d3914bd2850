"""How REINFORCE gathers its episodes quickly. None of this is the algorithm: see reinforce.py.

It gives what many turns of the plain loop in sim/world/episode.py would, with each move drawn from
the policy. But episodes run side by side, and the draws come from a table.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim import chance
from sim.agents.exact import powers
from sim.arrays import Bools, Floats, Ints
from sim.mazes.generate import random_starts as draw_starts
from sim.mazes.maze import Mazes
from sim.world.grid import Grid
from sim.world.rollout import BUDGET
from sim.world.rules import Rule, allowed_moves, choose, over_moves, tie_breaks

DISCOUNT = 0.95

# A batch costs nearly the same time whatever its size, but early lessons are worth acting on at
# once. So each batch is a fixed share of all the episodes so far, within these bounds.
SMALLEST_BATCH, LARGEST_BATCH, BATCH_SHARE = 32, 512, 0.2

# The best of logits plus Gumbel noise is a draw from their softmax. Here are 4,096 quantiles of it.
_GUMBEL: Floats = -np.log(-np.log((np.arange(4096) + 0.5) / 4096)).astype(np.float32)
_AHEAD = 8  # steps whose noise is drawn at once


class Experience(NamedTuple):
    """The steps of a batch of episodes."""

    episodes: Ints  # (steps,) counted from the first episode of training
    states: Ints  # (steps,) situations, or tiles
    allowed: Bools  # (steps, moves) what the rule let it choose from
    moves: Ints  # (steps,)
    returns: Floats  # (steps,) the discounted reward that followed

    def take(self, steps: Ints) -> "Experience":
        return Experience._make(column.take(steps, axis=0) for column in self)

    def within(self, steps: int) -> "Experience":
        """No more than that many steps, those of the first episodes."""
        if len(self.moves) < steps:
            return self
        return self.take(np.argsort(self.episodes, kind="stable")[:steps])

    @property
    def next_episode(self) -> int:
        return int(self.episodes.max()) + 1


@dataclass(frozen=True)
class Practice:
    """Training episodes: `rollout`, cut down to what an update needs."""

    mazes: Mazes  # taken in turn
    states: Ints  # (mazes, tiles)
    seed: int
    random_starts: bool = True
    rule: Rule = Rule.MEMORY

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

        grid = Grid(mazes.take(maze))  # a maze for each episode, so that each has its own visits
        here, state = grid.reset(each, starts), self.states[maze].ravel()
        visits = np.zeros(count * area, np.int16)
        noise = np.zeros((_AHEAD, count, 4), np.float32)
        log: list[tuple[Any, ...]] = []
        while here.size:
            running, step = here // area, len(log)
            visits[here] += 1
            nearby = visits.take(grid.neighbours(here))
            allowed, states = allowed_moves(self.rule, grid.open_moves(here), nearby), state[here]

            if step % _AHEAD == 0:
                ahead = np.arange(step, step + _AHEAD)[:, None, None]
                noise[:, running] = _GUMBEL.take(chance.step_bits(luck[running], ahead) >> 20)
            noisy = logits.take(states, axis=0) + noise[step % _AHEAD].take(running, axis=0)
            noisy = np.where(allowed, noisy, -np.inf)
            moves: Ints = noisy.argmax(axis=1)
            if np.count_nonzero(noisy == over_moves(np.maximum, noisy)) > len(moves):  # a tie
                moves = choose(noisy, allowed, tie_breaks(seed, running, step + 1)[step])

            here, rewards, terminated = grid.step(here, moves)
            log.append((running, states, allowed, moves, rewards))
            here = here[~terminated & (budgets[running] > step + 1)]

        episodes, states, allowed, moves, rewards = map(np.concatenate, zip(*log, strict=True))
        steps = np.arange(len(log)).repeat([len(running) for running, *_ in log])
        steps_left = np.bincount(episodes)[episodes] - 1 - steps
        returns = np.bincount(episodes, rewards)[episodes] * powers(DISCOUNT, len(log))[steps_left]
        return Experience(first + episodes, states, allowed, moves, returns)
