"""Several agents at once: a committee that shares one episode, or rivals that share one batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.agents import Agent, Training
from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.rollout import BUDGET, Rollouts, World, rollout
from sim.world.rules import Rule
from sim.world.senses import SITUATIONS, Senses, compass_readings, situation, walls_around

MEMBERS = 8


@dataclass(frozen=True)
class Committee:
    """Vote tables, of which one is drawn to advise on each step.

    Where they agree it acts like one table. Where they don't, a second visit may go another way.
    """

    votes: Floats  # (members, situations, moves)
    luck: Ints  # (tiles,) random bits for the episodes that start on each

    def preferences(self, senses: Senses) -> Floats:
        # Drawn by start and not by place in the batch, so an episode runs the same in any batch.
        luck = self.luck.take(senses.mazes.starts[senses.episodes], mode="wrap")
        speaker = chance.step_bits(luck, senses.step) % len(self.votes)
        advice: Floats = self.votes[speaker, senses.situation]
        return advice


def train(mazes: Mazes, seed: int) -> Training:
    """Each member counts the votes of a bootstrap sample: as many mazes, drawn with repeats."""
    yield 0.0
    maze, tile, move = np.nonzero(mazes.optimal)
    ballots = situation(walls_around(mazes), compass_readings(mazes))[maze, tile] * 4 + move
    votes = np.zeros((MEMBERS, SITUATIONS, 4), np.float32)
    for member in range(MEMBERS):
        sample = chance.below(len(mazes), seed, "committee", member, np.arange(len(mazes)))
        times_drawn = np.bincount(sample, minlength=len(mazes))
        votes[member] = np.bincount(ballots, times_drawn[maze], SITUATIONS * 4).reshape(-1, 4)
    return Committee(votes, chance.bits(seed, "speaker", np.arange(mazes.rows * mazes.cols)))


def side_by_side(
    agents: Mapping[str, Agent],
    mazes: Mazes,
    seed: int,
    rule: Rule = Rule.MEMORY,
    budget: float = BUDGET,
    world: World | None = None,
) -> dict[str, Rollouts]:
    """What `rollout` gives for each agent, from one batch, which takes far less time."""
    count = len(mazes)
    rivals, numbers = _Rivals(list(agents.values()), count), np.tile(np.arange(count), len(agents))
    batch = rollout(rivals, Mazes.join([mazes] * len(agents)), seed, rule, budget, world, numbers)
    return {name: batch.take(slice(i * count, (i + 1) * count)) for i, name in enumerate(agents)}


@dataclass(frozen=True)
class _Rivals:
    """The first agent plays the first `count` episodes, the second the next, and so on."""

    agents: Sequence[Agent]
    count: int

    def preferences(self, senses: Senses) -> Floats:
        advice = np.array([agent.preferences(senses) for agent in self.agents])
        own: Floats = advice[senses.episodes // self.count, np.arange(len(senses.episodes))]
        return own
