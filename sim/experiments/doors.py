"""Lab: with few training rooms, always trying the likeliest door is worse than trying any."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.agents.door_policies import POLICIES, returns
from sim.chance import run_seed
from sim.formats.table import Row
from sim.measure.intervals import Estimate, gain, over_runs
from sim.settings import BaseSettings, whole
from sim.world.doors import fitting, posterior, rooms

SIZES = range(1, 9)
NEW_ROOMS = 40  # held-out rooms a run


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(200, 1, 1000, "Runs", "How many times to repeat it all with another rule.")


@dataclass(frozen=True)
class Case:
    """All the runs at one number of training rooms, since a run takes next to no time."""

    seed: int
    n: int
    runs: int


class Point(NamedTuple):
    seen: Mapping[str, Estimate]  # each policy's mean return
    unseen: Mapping[str, Estimate]
    greedy_gain: Estimate  # over the random policy, in new rooms
    rules_left: float


@dataclass(frozen=True)
class Result:
    points: Mapping[int, Point]  # by the number of training rooms

    def rows(self) -> list[Row]:
        return [
            {
                "n": n,
                "policy": policy,
                **point.seen[policy].columns("seen"),
                **point.unseen[policy].columns("unseen"),
                "rules_left": point.rules_left,
            }
            for n, point in self.points.items()
            for policy in POLICIES
        ]


def cases(settings: Settings) -> list[Case]:
    return [Case(settings.seed, n, settings.runs) for n in SIZES]


def measure(case: Case) -> Point:
    seen: dict[str, list[float]] = {policy: [] for policy in POLICIES}
    unseen: dict[str, list[float]] = {policy: [] for policy in POLICIES}
    rules_left = []
    for run in range(case.runs):
        seed = run_seed(case.seed, run)
        training = rooms(seed, "train", case.n)
        fits = fitting(training)
        rules_left.append(fits.sum())
        for scores, tested in ((seen, training), (unseen, rooms(seed, "test", NEW_ROOMS))):
            belief = posterior(fits, tested.signs)
            for policy in POLICIES:
                scores[policy].append(float(returns(policy, belief, tested.doors).mean()))
    return Point(
        _means(seen, case.n),
        _means(unseen, NEW_ROOMS),
        gain(unseen["greedy"], unseen["random"], NEW_ROOMS)._replace(runs=()),
        float(np.mean(rules_left)),
    )


def summarize(settings: Settings, measured: Mapping[Case, Point]) -> Result:
    return Result({case.n: point for case, point in measured.items()})


def _means(scores: Mapping[str, list[float]], trials: int) -> dict[str, Estimate]:
    """Hundreds of runs are too many to keep, or to draw."""
    return {policy: over_runs(each, trials)._replace(runs=()) for policy, each in scores.items()}
