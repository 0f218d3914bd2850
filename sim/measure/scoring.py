"""How every experiment scores an agent: in mazes it has seen, and in mazes it has not."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.agents import Agent
from sim.agents.controls import CONTROLS
from sim.arrays import Ints
from sim.mazes.generate import with_random_starts
from sim.mazes.maze import Mazes
from sim.world.rivals import side_by_side
from sim.world.rollout import BUDGET, Rollouts, rollout
from sim.world.rules import Rule

SEEN_EPISODES = 40
HELD_OUT = 40
SEEN_NUMBERS: Ints = 1_000_000 + np.arange(SEEN_EPISODES)  # so their luck is not the test's


@dataclass(frozen=True)
class Scores:
    seen: Rollouts
    unseen: Rollouts

    def rates(self) -> dict[str, float]:
        return {
            "seen": self.seen.success,
            "unseen": self.unseen.success,
            "recognized": self.unseen.recognized,
        }


def seen_episodes(training: Mazes, seed: int) -> Mazes:
    """40 episodes from random starts, spread evenly over the training mazes."""
    spread = np.arange(SEEN_EPISODES) * len(training) // SEEN_EPISODES
    return with_random_starts(training.take(spread), seed, "seen")


def score(
    agent: Agent,
    training: Mazes,
    held_out: Mazes,
    seed: int,
    rule: Rule = Rule.MEMORY,
    budget: float = BUDGET,
) -> Scores:
    both = Mazes.join([seen_episodes(training, seed), held_out])  # one batch takes half the time
    numbers = np.concatenate([SEEN_NUMBERS, np.arange(len(held_out))])
    episodes = rollout(agent, both, seed, rule, budget, numbers=numbers)
    return Scores(episodes.take(slice(SEEN_EPISODES)), episodes.take(slice(SEEN_EPISODES, None)))


def control_rates(mazes: Mazes, seed: int, **conditions: Any) -> dict[str, float]:
    """What the two agents that learn nothing solve, given the same `conditions` of `rollout`."""
    played = side_by_side(CONTROLS, mazes, seed, **conditions)
    return {name: episodes.success for name, episodes in played.items()}
