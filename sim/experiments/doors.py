"""Lab: with few training rooms, always trying the likeliest door is worse than trying any."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim.agents.door_policies import POLICIES, returns, tries
from sim.arrays import Bools, Floats, Ints
from sim.chance import run_seed
from sim.formats.table import Row
from sim.measure.intervals import Estimate, gain, over_runs
from sim.settings import BaseSettings, whole
from sim.world.doors import CELLS, Rooms, fitting, posterior, predictions, rooms

SIZES = range(1, 9)
NEW_ROOMS = 40  # held-out rooms a run
FEW = 3  # training rooms, with which the lab opens


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(200, 1, 1000, "Runs", "How many times to repeat it all with another rule.")


@dataclass(frozen=True)
class Case:
    """All the runs at one number of training rooms, since a run takes next to no time."""

    seed: int
    n: int
    runs: int


@dataclass(frozen=True)
class FirstRun:
    """A case: the rooms that are shown, and what follows from them."""

    seed: int


class Beliefs(NamedTuple):
    seed: int
    training: Rooms
    lasted: Ints  # (rules,) the training rooms that each gets right before its first mistake
    new: Rooms  # from the first that fools greedy after FEW training rooms, if any does
    posteriors: Floats  # (sizes, new rooms, doors)


class Shown:
    """The first run after `n` training rooms, in its new room `number`, counting from 1."""

    def __init__(self, beliefs: Beliefs, n: int, number: int) -> None:
        self.seed, self.training, self.lasted, new, posteriors = beliefs
        self.doors: list[int] = new.doors.tolist()  # that open, in each new room
        self.n, self.number = n, number
        self.fits: Bools = self.lasted >= n  # (rules,)
        self.lit = self.fits.reshape(CELLS, -1).any(axis=1)  # (cells,) some such rule reads it
        self.fooled = int(_fooled(posteriors[SIZES.index(n)], new).sum())  # of all new rooms
        self.sign, self.door = new.signs[number - 1], int(new.doors[number - 1])
        self.belief = posteriors[SIZES.index(n), number - 1]  # (doors,)
        self.votes: list[int] = np.rint(self.belief * self.fits.sum()).astype(int).tolist()
        self.opens = predictions(self.sign[None])[0]  # (rules,) the door that each picks here

    def tries(self, policy: str, limit: int) -> list[int]:
        return tries(policy, self.belief, self.door, limit, self.seed, "try", self.number)


class Point(NamedTuple):
    seen: Mapping[str, Estimate]  # each policy's mean return
    unseen: Mapping[str, Estimate]
    greedy_gain: Estimate  # over the random policy, in new rooms
    rules_left: float


@dataclass(frozen=True)
class Result:
    points: Mapping[int, Point]  # by the number of training rooms
    beliefs: Beliefs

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


def cases(settings: Settings) -> list[FirstRun | Case]:
    return [FirstRun(settings.seed), *(Case(settings.seed, n, settings.runs) for n in SIZES)]


def measure(case: FirstRun | Case) -> Beliefs | Point:
    return _beliefs(case.seed) if isinstance(case, FirstRun) else _point(case)


def summarize(settings: Settings, measured: Mapping[Any, Any]) -> Result | None:
    points = {case.n: point for case, point in measured.items() if isinstance(case, Case)}
    beliefs = measured.get(FirstRun(settings.seed))
    return Result(points, beliefs) if beliefs else None


def _beliefs(seed: int) -> Beliefs:
    training, new = rooms(seed, "train", SIZES[-1]), rooms(seed, "test", NEW_ROOMS)
    is_right = predictions(training.signs) == training.doors[:, None]
    lasted = is_right.cumprod(axis=0).sum(axis=0)
    posteriors = np.stack([posterior(lasted >= n, new.signs) for n in SIZES])
    first = _fooled(posteriors[SIZES.index(FEW)], new).argmax()
    order = (first + np.arange(NEW_ROOMS)) % NEW_ROOMS
    new = Rooms(new.signs[order], new.doors[order])
    return Beliefs(seed, training, lasted, new, posteriors[:, order])


def _fooled(belief: Floats, tested: Rooms) -> Bools:
    """(rooms,) where the likeliest door is not the one that opens."""
    fooled: Bools = belief.argmax(axis=1) != tested.doors
    return fooled


def _point(case: Case) -> Point:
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


def _means(scores: Mapping[str, list[float]], trials: int) -> dict[str, Estimate]:
    """Hundreds of runs are too many to keep, or to draw."""
    return {policy: over_runs(each, trials)._replace(runs=()) for policy, each in scores.items()}
