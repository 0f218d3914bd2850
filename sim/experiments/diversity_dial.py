"""Episode 3: the same learner, trained on more and more mazes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sim.agents.votes import VoteTable, count_votes
from sim.arrays import Ints
from sim.experiments import Progress, Row
from sim.mazes.generate import cached
from sim.mazes.layouts import STANDARD, BinaryTree, Family
from sim.mazes.maze import Mazes
from sim.measure.intervals import wilson
from sim.measure.scoring import SEEN_EPISODES, Scores, control_rates, score
from sim.settings import BaseSettings, choice, number, switch, whole
from sim.world.rollout import BUDGET
from sim.world.rules import Rule

HELD_OUT = 30
FAMILIES: dict[str, Family] = {"loopy": STANDARD, "binary-tree": BinaryTree()}
_BLOCK = 64  # mazes whose votes are counted together and kept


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
    mazes: str = choice(
        {"loopy": "With loops", "binary-tree": "Binary tree"},
        "Kind of maze",
        "How training and held-out mazes are made.",
    )


@dataclass(frozen=True)
class Result:
    training: Mazes
    scores: Scores
    controls: dict[str, float]

    def rows(self) -> list[Row]:
        seen, unseen = self.scores.seen, self.scores.unseen
        return [
            {
                "n": len(self.training),
                **wilson(int(seen.solved.sum()), SEEN_EPISODES).columns("seen"),
                **wilson(int(unseen.solved.sum()), HELD_OUT).columns("unseen"),
                "recognized": unseen.recognized,
                **self.controls,
            }
        ]


def run(settings: Settings) -> Iterator[Progress[Result]]:
    seed, family, n = settings.seed, FAMILIES[settings.mazes], settings.n
    rule = Rule.MEMORY if settings.memory else Rule.NO_MEMORY
    by_position = settings.senses == "position"
    # Training sets nest and votes add up, so a turn of the dial counts at most one new block.
    votes = _votes(seed, family, by_position, 0, min(n, _BLOCK)).astype(np.float32)
    for first in range(_BLOCK, n, _BLOCK):
        yield Progress(first / n)
        votes += _votes(seed, family, by_position, first, min(n, first + _BLOCK))
    training, held_out = cached(seed, "train", n, family), cached(seed, "test", HELD_OUT, family)
    scores = score(VoteTable(votes, by_position), training, held_out, seed, rule, settings.budget)
    yield Progress(1, Result(training, scores, _controls(seed, family, rule, settings.budget)))


@lru_cache(maxsize=768)  # 37 kB each
def _votes(seed: int, family: Family, by_position: bool, first: int, stop: int) -> Ints:
    mazes = cached(seed, "train", stop, family).take(slice(first, stop))
    return count_votes(mazes, by_position).votes.astype(np.uint16)


@lru_cache(maxsize=128)
def _controls(seed: int, family: Family, rule: Rule, budget: float) -> dict[str, float]:
    return control_rates(cached(seed, "test", HELD_OUT, family), seed, rule, budget)
