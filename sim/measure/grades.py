"""What a report card says about some episodes, beyond whether they were solved."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from sim.arrays import Bools, Ints
from sim.formats.table import Row
from sim.mazes.solver import move_offsets
from sim.measure.intervals import Estimate, over_runs
from sim.world.disturbances import SHOVE_STEP, Shove
from sim.world.rollout import Ending, Rollouts, World

FAILURES = ("blocked", "guessing", "circling", "detour")


@dataclass(frozen=True)
class Outcomes:
    """The episodes of one run, without their routes."""

    failures: list[str | None]  # for each episode, one of FAILURES, or None if it was solved
    stretches: list[float]  # for each solved one, its steps as a multiple of the shortest route
    recoveries: list[int | None]  # for each shoved one, the steps to make up for it, if it did
    wall_hits: int

    @classmethod
    def of(cls, episodes: Rollouts, world: World | None = None) -> Self:
        hits = _blocked(episodes).sum(axis=1) + (episodes.endings == Ending.HIT_WALL)
        stretches = (episodes.steps / episodes.mazes.shortest)[episodes.solved]
        shoved = _recoveries(episodes) if isinstance(world, Shove) else []
        return cls(_failures(episodes, hits), stretches.tolist(), shoved, int(hits.sum()))

    @property
    def solved(self) -> list[bool]:
        return [failure is None for failure in self.failures]


@dataclass(frozen=True)
class Grade:
    """One agent under one shift, over all runs."""

    success: Estimate
    seen: float
    median_steps: float | None
    p90_steps: float | None
    failures: dict[str, float]  # shares of all episodes, which add up to 1 − success
    wall_hits: float  # per episode
    recovered: float | None  # the share of shoved episodes that made up the lost ground
    recovery_steps: float | None  # the median steps that took

    @classmethod
    def of(cls, runs: Sequence[Outcomes], seen: Sequence[float]) -> Self:
        episodes = len(runs[0].failures)
        failures = [failure for run in runs for failure in run.failures]
        stretches = [stretch for run in runs for stretch in run.stretches]
        shoved = [steps for run in runs for steps in run.recoveries]
        recovered = [steps for steps in shoved if steps is not None]
        return cls(
            success=over_runs([len(run.stretches) / episodes for run in runs], episodes),
            seen=sum(seen) / len(seen),
            median_steps=percentile(stretches, 0.5),
            p90_steps=percentile(stretches, 0.9),
            failures={name: failures.count(name) / len(failures) for name in FAILURES},
            wall_hits=sum(run.wall_hits for run in runs) / len(failures),
            recovered=len(recovered) / len(shoved) if shoved else None,
            recovery_steps=percentile(recovered, 0.5),
        )

    def details(self) -> Row:
        """Every column but success."""
        commonest = max(FAILURES, key=self.failures.__getitem__)
        return {
            "seen": self.seen,
            "gap": self.seen - self.success.value,
            "median_steps": self.median_steps,
            "p90_steps": self.p90_steps,
            "main_failure": commonest if self.failures[commonest] else None,
            **self.failures,
            "wall_hits": self.wall_hits,
            "recovered": self.recovered,
            "recovery_steps": self.recovery_steps,
        }


def percentile(values: Sequence[float], share: float) -> float | None:
    """The least value that `share` of the values do not exceed; None if there are none.

    >>> percentile(range(1, 11), 0.9)
    9.0
    """
    return float(sorted(values)[ceil(share * len(values)) - 1]) if values else None


def _failures(episodes: Rollouts, wall_hits: Ints) -> list[str | None]:
    """An unsolved episode counts under the first kind that fits."""
    steps, endings = episodes.steps, episodes.endings
    new_tiles = np.array([len(set(episodes.route(each))) - 1 for each in range(len(steps))])
    fits = {
        None: episodes.solved,
        "blocked": (endings == Ending.HIT_WALL) | (wall_hits > steps / 2),
        "guessing": (endings == Ending.NO_ARROW) | (episodes.known.sum(axis=1) < steps / 2),
        "circling": new_tiles < steps / 2,
        "detour": ~episodes.solved,
    }
    kinds = list(fits)
    return [kinds[first] for first in np.argmax(list(fits.values()), axis=0)]


def _recoveries(episodes: Rollouts) -> list[int | None]:
    """For each episode that a shove moved: the steps until it was as near the goal again."""
    recoveries = []
    moved = move_offsets(episodes.mazes.cols)[episodes.moves] * ~_blocked(episodes)
    for each in np.flatnonzero(episodes.steps > SHOVE_STEP).tolist():
        distance, route = episodes.mazes.distance[each], episodes.route(each)
        before = distance[route[SHOVE_STEP] + moved[each, SHOVE_STEP]]
        is_back = distance[route[SHOVE_STEP + 1 :]] <= before
        if not is_back[0]:
            recoveries.append(int(is_back.argmax()) if is_back.any() else None)
    return recoveries


def _blocked(episodes: Rollouts) -> Bools:
    """(episodes, longest): steps whose move led into a wall. The mazes must have a border."""
    mazes, each = episodes.mazes, np.arange(len(episodes.steps))[:, None]
    targets = episodes.tiles[:, :-1] + move_offsets(mazes.cols)[episodes.moves]
    blocked: Bools = mazes.walls.reshape(len(mazes), -1)[each, targets] & episodes.taken
    return blocked
