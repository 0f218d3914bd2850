"""Several agents in the same mazes, with the same luck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sim.agents import Agent
from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.rollout import BUDGET, Rollouts, World, rollout
from sim.world.rules import Rule
from sim.world.senses import Senses


def side_by_side[Name](
    agents: Mapping[Name, Agent],
    mazes: Mazes,
    seed: int,
    rule: Rule = Rule.MEMORY,
    budget: float = BUDGET,
    world: World | None = None,
    numbers: Ints | None = None,
) -> dict[Name, Rollouts]:
    """What `rollout` gives for each agent, from one batch, which takes far less time."""
    count = len(mazes)
    rivals = _Rivals(list(agents.values()), count)
    numbers = np.tile(np.arange(count) if numbers is None else numbers, len(agents))
    batch = rollout(rivals, Mazes.join([mazes] * len(agents)), seed, rule, budget, world, numbers)
    return {name: batch.take(slice(i * count, (i + 1) * count)) for i, name in enumerate(agents)}


@dataclass(frozen=True)
class _Rivals:
    """The first agent plays the first `count` episodes, the second the next, and so on."""

    agents: Sequence[Agent]
    count: int

    def preferences(self, senses: Senses) -> Floats:
        advice = np.concatenate([agent.preferences(senses) for agent in self.agents])
        player, running = senses.episodes // self.count, len(senses.episodes)
        return advice.take(player * running + np.arange(running), axis=0)
