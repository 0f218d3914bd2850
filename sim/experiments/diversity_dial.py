"""Episode 3: the same learner, trained on more and more mazes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from sim.agents.votes import count_votes
from sim.arrays import Floats
from sim.experiments.training_sets import FAMILIES, mazes_setting, training_set, vary_setting
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import columns, wilson
from sim.measure.scoring import SEEN_EPISODES, control_rates, score
from sim.settings import BaseSettings, choice, number, switch, whole
from sim.world.rollout import BUDGET, Rollouts
from sim.world.rules import Rule
from sim.world.senses import situations

HELD_OUT = 30
TRAINING_SHOWN = 8


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(1, 1, 1024, "Training mazes", "How many mazes it learns from.")
    budget: float = number(
        BUDGET, 1, 12, "Step budget", "Steps allowed, as a multiple of the shortest route."
    )
    memory: bool = switch(True, "Memory rule", "Prefer the neighbour it has visited least.")
    senses: str = choice(
        {"local": "Walls and compass", "position": "Position only"},
        "Senses",
        "What counts as the same situation.",
    )
    mazes: str = mazes_setting()
    vary: str = vary_setting()


@dataclass(frozen=True)
class Result:
    n: int
    first_mazes: Mazes  # of the training set
    votes_in_a: Floats  # (tiles, moves) what the vote table says on each tile of Maze A
    seen: float
    unseen: Rollouts
    controls: dict[str, float]

    def rows(self) -> list[Row]:
        seen = wilson(round(self.seen * SEEN_EPISODES), SEEN_EPISODES)
        rates = columns({"seen": seen, "unseen": wilson(int(self.unseen.solved.sum()), HELD_OUT)})
        return [{"n": self.n, **rates, "recognized": self.unseen.recognized, **self.controls}]


def cases(settings: Settings) -> list[Settings]:
    return [settings]


def measure(case: Settings) -> Result:
    family, rule = FAMILIES[case.mazes], Rule.MEMORY if case.memory else Rule.NO_MEMORY
    training = training_set(case.seed, case.n, case.vary, family)
    agent = count_votes(training, by_position=case.senses == "position")
    held_out, controls = _test(case.seed, case.mazes, rule, case.budget)
    scores = score(agent, training, held_out, case.seed, rule, case.budget)
    votes_in_a = agent.votes if agent.by_position else agent.votes[situations(training.first(1))[0]]
    shown = training.first(TRAINING_SHOWN)
    return Result(case.n, shown, votes_in_a, scores.seen.success, scores.unseen, controls)


def summarize(settings: Settings, measured: Mapping[Settings, Result]) -> Result | None:
    return measured.get(settings)


@lru_cache(maxsize=64)
def _test(seed: int, mazes: str, rule: Rule, budget: float) -> tuple[Mazes, dict[str, float]]:
    """The held-out mazes and the baselines' scores in them, which no turn of the dial changes."""
    held_out = cached(seed, "test", HELD_OUT, FAMILIES[mazes])
    return held_out, control_rates(held_out, seed, rule=rule, budget=budget)
