"""Lab: an agent learns from a demonstration at test time, if training was bursty and varied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim.agents.attention import Policy
from sim.agents.controls import Compass, Untrained
from sim.agents.in_context import Demonstrations, InContext, train
from sim.arrays import Ints
from sim.chance import run_seed
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, gain, over_runs
from sim.settings import BaseSettings, number, whole
from sim.work import Work
from sim.world.recording import Recording, recordings
from sim.world.rollout import Rollouts, rollout

SIZES = (256, 4)
BURSTINESS = (0.0, 0.25, 0.5, 1.0)
OFFSETS = {"own": 0, "other": 1}  # maze i is handed the demonstration of maze i + offset
TESTS = 100  # held-out mazes a run
WATCHED = 8  # of the first run's are kept, to be played again

type Rates = Mapping[str, float]


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(256, 2, 1024, "Training mazes", "How many mazes it learns from.")
    burstiness: float = number(
        1.0, 0, 1, "Burstiness", "How often, in training, the demonstration is of the same maze."
    )
    runs: int = whole(3, 1, 20, "Runs", "How many times to repeat it all with other mazes.")


@dataclass(frozen=True)
class Trained:
    """A case: one training, tested with each kind of demonstration."""

    seed: int
    n: int
    burstiness: float
    watched: bool


@dataclass(frozen=True)
class Controls:
    seed: int


class Attempt(NamedTuple):
    recording: Recording
    attention: Ints  # (moves, demonstration's steps) in percent


class Tested(NamedTuple):
    rates: Rates
    attempts: Sequence[Attempt]


class Baselines(NamedTuple):
    rates: Rates
    compass_is_perfect: Sequence[bool]  # in each watched maze


@dataclass(frozen=True)
class Result:
    points: Mapping[tuple[int, float], Sequence[Mapping[str, Tested]]]  # by n and burstiness
    baselines: Sequence[Baselines]  # both hold one entry for each run so far

    def rate(self, name: str, n: int, burstiness: float, demonstration: str) -> Estimate:
        rates = [run[demonstration].rates[name] for run in self.points[n, burstiness]]
        return over_runs(rates, min(n, TESTS) if name.startswith("seen") else TESTS)

    def baseline(self, name: str) -> Estimate:
        return over_runs([run.rates[name] for run in self.baselines], TESTS)

    def reliance(self, n: int, burstiness: float) -> Estimate:
        """How much more often it is perfect with its own maze's demonstration than another's."""
        own, other = (self.rate("perfect", n, burstiness, kind).runs for kind in OFFSETS)
        return gain(own, other, TESTS)

    def rows(self) -> list[Row]:
        return [self._row(*point, kind) for point in sorted(self.points) for kind in OFFSETS]

    def _row(self, n: int, burstiness: float, demonstration: str) -> Row:
        runs = self.points[n, burstiness]
        row: dict[str, Any] = {"n": n, "burstiness": burstiness, "demonstration": demonstration}
        for name in runs[0][demonstration].rates:
            row |= self.rate(name, n, burstiness, demonstration).columns(name)
        for name in self.baselines[0].rates:
            row |= self.baseline(name).columns(name)
        return row | {"runs": len(runs)}


def cases(settings: Settings) -> list[Trained | Controls]:
    """Every run of the dials' own point, then the curves run by run."""
    seeds = [run_seed(settings.seed, run) for run in range(settings.runs)]
    chosen = settings.n, settings.burstiness
    curves = [(n, share) for n in SIZES for share in BURSTINESS if (n, share) != chosen]
    return [
        *map(Controls, seeds),
        *(Trained(seed, *chosen, seed == settings.seed) for seed in seeds),
        *(Trained(seed, *point, seed == settings.seed) for seed in seeds for point in curves),
    ]


def measure(case: Trained | Controls) -> Baselines | Work[dict[str, Tested]]:
    return _baselines(case.seed) if isinstance(case, Controls) else _train_and_test(case)


def summarize(settings: Settings, measured: Mapping[Any, Any]) -> Result | None:
    points: dict[tuple[int, float], list[Mapping[str, Tested]]] = {}
    for case, tested in measured.items():
        if isinstance(case, Trained):
            points.setdefault((case.n, case.burstiness), []).append(tested)
    baselines = [each for case, each in measured.items() if isinstance(case, Controls)]
    on_screen = (
        Controls(settings.seed),
        Trained(settings.seed, settings.n, settings.burstiness, True),
    )
    return Result(points, baselines) if all(case in measured for case in on_screen) else None


def _train_and_test(case: Trained) -> Work[dict[str, Tested]]:
    training = cached(case.seed, "train", case.n)
    policy = yield from train(training, case.burstiness, case.seed)
    tested = {}
    for kind, offset in OFFSETS.items():
        _, seen = _play(policy, training.first(min(case.n, TESTS)), offset, case.seed)
        agent, unseen = _play(policy, cached(case.seed, "test", TESTS), offset, case.seed)
        rates = {"unseen": unseen.success, "perfect": float(unseen.perfect.mean())}
        rates |= {"seen": seen.success, "seen_perfect": float(seen.perfect.mean())}
        kept = unseen.take(slice(WATCHED))
        attempts = [
            Attempt(each, np.rint(100 * agent.attention(kept, each.maze)).astype(np.uint8))
            for each in recordings(kept, case.seed, "test", range(WATCHED))
            if case.watched
        ]
        tested[kind] = Tested(rates, attempts)
    return tested


def _play(policy: Policy, mazes: Mazes, offset: int, seed: int) -> tuple[InContext, Rollouts]:
    shown = mazes.take((np.arange(len(mazes)) + offset) % len(mazes))
    agent = InContext(policy, Demonstrations.of(shown))
    return agent, rollout(agent, mazes, seed)


def _baselines(seed: int) -> Baselines:
    mazes = cached(seed, "test", TESTS)
    rates: dict[str, float] = {}
    played = {
        "untrained": rollout(Untrained(), mazes, seed),
        "compass": rollout(Compass(), mazes, seed),
    }
    for name, each in played.items():
        rates |= {name: each.success, f"{name}_perfect": float(each.perfect.mean())}
    return Baselines(rates, played["compass"].perfect[:WATCHED].tolist())
