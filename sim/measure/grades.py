"""What a report card says about some episodes, beyond whether they were solved."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from sim.arrays import Bools, Floats, Ints
from sim.experiments import Row
from sim.mazes.solver import move_offsets
from sim.measure.intervals import Estimate, over_runs
from sim.world.disturbances import SHOVE_STEP
from sim.world.rollout import Ending, Rollouts

# An unsolved episode counts under the first of these that fits.
FAILURES = {
    "blocked": "Ended on a wall, or spent most steps pushing at one",
    "guessing": "Had no preference on most steps, or stopped for lack of one",
    "circling": "Spent most steps on tiles it had already visited",
    "detour": "Ran out of steps on a long way round",
}
NO_FAILURE = -1
NEVER = -1


def wall_hits(episodes: Rollouts) -> Ints:
    """(episodes,) moves that met a wall."""
    hits: Ints = _blocked(episodes).sum(axis=1) + (episodes.endings == Ending.HIT_WALL)
    return hits


def failures(episodes: Rollouts) -> Ints:
    """(episodes,) how each failed, as an index into FAILURES, or NO_FAILURE."""
    steps, endings, tiles = episodes.steps, episodes.endings, episodes.tiles
    visited = np.zeros(episodes.mazes.distance.shape, bool)
    reached = np.where(episodes.taken, tiles[:, 1:], tiles[:, :1])
    visited[np.arange(len(steps))[:, None], np.hstack([tiles[:, :1], reached])] = True
    new_tiles = visited.sum(axis=1) - 1
    fits = [
        (endings == Ending.HIT_WALL) | (2 * wall_hits(episodes) > steps),
        (endings == Ending.NO_ARROW) | (2 * episodes.known.sum(axis=1) < steps),
        2 * new_tiles < steps,
        np.ones(len(steps), bool),
    ]
    return np.where(episodes.solved, NO_FAILURE, np.argmax(fits, axis=0))


def recoveries(episodes: Rollouts) -> Ints:
    """For each episode that a shove moved: steps until it was as near the goal again, or NEVER."""
    episodes = episodes.take(episodes.steps > SHOVE_STEP)
    if not len(episodes.steps):
        return np.zeros(0, np.intp)
    each, distance = np.arange(len(episodes.steps)), episodes.mazes.distance
    move = move_offsets(episodes.mazes.cols)[episodes.moves[:, SHOVE_STEP]]
    shoved_from = episodes.tiles[:, SHOVE_STEP] + move * ~_blocked(episodes)[:, SHOVE_STEP]
    after = distance[each[:, None], episodes.tiles[:, SHOVE_STEP + 1 :]]
    back = (after <= distance[each, shoved_from][:, None]) & episodes.taken[:, SHOVE_STEP:]
    steps: Ints = np.where(back.any(axis=1), back.argmax(axis=1), NEVER)[~back[:, 0]]
    return steps


def percentile(values: Floats | Ints, share: float) -> float | None:
    """The least value that `share` of the values do not exceed; None if there are none.

    >>> percentile(np.arange(1, 11), 0.9)
    9.0
    """
    return float(np.sort(values)[ceil(share * len(values)) - 1]) if len(values) else None


@dataclass(frozen=True)
class Grade:
    """One agent under one shift, over all runs."""

    success: Estimate
    seen: float  # its success in its own training mazes, undisturbed
    median_steps: float | None  # in solved episodes, as a multiple of the shortest route
    p90_steps: float | None
    failures: dict[str, float]  # shares of all episodes, which add up to 1 − success
    wall_hits: float  # per episode
    recovered: float | None  # the share of shoved episodes that made up the lost ground
    recovery_steps: float | None  # the median steps that took

    @classmethod
    def of(cls, runs: Sequence[Rollouts], seen: Sequence[float], shoved: bool = False) -> Self:
        stretch = np.concatenate([(run.steps / run.mazes.shortest)[run.solved] for run in runs])
        failed = np.concatenate([failures(run) for run in runs])
        back = np.concatenate([recoveries(run) for run in runs]) if shoved else np.zeros(0)
        return cls(
            success=over_runs([run.success for run in runs], len(runs[0].steps)),
            seen=sum(seen) / len(seen),
            median_steps=percentile(stretch, 0.5),
            p90_steps=percentile(stretch, 0.9),
            failures={name: float((failed == index).mean()) for index, name in enumerate(FAILURES)},
            wall_hits=float(np.concatenate([wall_hits(run) for run in runs]).mean()),
            recovered=float((back != NEVER).mean()) if back.size else None,
            recovery_steps=percentile(back[back != NEVER], 0.5),
        )

    @property
    def gap(self) -> float:
        return self.seen - self.success.value

    @property
    def main_failure(self) -> str | None:
        name = max(self.failures, key=self.failures.__getitem__)
        return name if self.failures[name] else None

    def details(self) -> Row:
        """Every column but success."""
        return {
            "seen": self.seen,
            "gap": self.gap,
            "median_steps": self.median_steps,
            "p90_steps": self.p90_steps,
            "main_failure": self.main_failure,
            **self.failures,
            "wall_hits": self.wall_hits,
            "recovered": self.recovered,
            "recovery_steps": self.recovery_steps,
        }


def _blocked(episodes: Rollouts) -> Bools:
    """(episodes, longest): steps whose move led into a wall. The mazes must have a border."""
    mazes = episodes.mazes
    targets = episodes.tiles[:, :-1] + move_offsets(mazes.cols)[episodes.moves]
    first_tiles = np.arange(len(mazes))[:, None] * mazes.distance.shape[1]
    blocked: Bools = mazes.walls.take(first_tiles + targets, mode="clip") & episodes.taken
    return blocked
