"""Lab: an agent copies a demonstration at test time, if training was bursty and varied.

It learns the route and not the maze, as starting it somewhere else shows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.agents.attention import Policy
from sim.agents.controls import CONTROLS
from sim.agents.in_context import UPDATES, Demonstrations, InContext, from_elsewhere, train
from sim.arrays import Ints
from sim.chance import run_seed
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, gain, over_runs
from sim.settings import BaseSettings, choice, number, whole
from sim.work import Work
from sim.world.recording import Recording, recordings
from sim.world.rollout import Rollouts, rollout

SIZES = (256, 4)
BURSTINESS = (0.0, 0.25, 0.5, 1.0)
OFFSETS = {"own": 0, "other": 1}  # maze i is handed the demonstration of maze i + offset
STARTS = ("same", "other")  # the demonstration's own, or one off its route
TESTS = 100  # held-out mazes a run
WATCHED = 8  # of the first run's are kept, to be played again
EARLY = 100  # updates after which the first agent is tested, while it is still training

type Rates = Mapping[str, float]


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(256, 2, 1024, "Training mazes", "How many mazes it learns from.")
    burstiness: float = number(
        1.0, 0, 1, "Burstiness", "How often, in training, the demonstration is of the same maze."
    )
    runs: int = whole(3, 1, 20, "Runs", "How many times to repeat it all with other mazes.")
    start: str = choice(
        {"same": "The same start", "other": "Another start"},
        "Start",
        "Whether it starts where its maze's demonstration does, or off that route.",
    )


@dataclass(frozen=True)
class Trained:
    """A case: one training, tested from each start with each kind of demonstration."""

    seed: int
    n: int
    burstiness: float
    watched: bool
    updates: int = UPDATES


@dataclass(frozen=True)
class Controls:
    seed: int


class Attempt(NamedTuple):
    recording: Recording
    attention: Ints  # (moves, demonstration's steps) in percent


class Tested(NamedTuple):
    rates: Rates
    attempts: Sequence[Attempt]

    def alike(self, maze: int) -> tuple[str, int]:
        """How a watched attempt ends, and how many of this run's TESTS end that way, it too."""
        played = self.attempts[maze].recording.replay()
        perfect, solved = (round(TESTS * self.rates[name]) for name in ("perfect", "unseen"))
        if played.perfect[0]:
            return "perfect", perfect
        return ("longer", solved - perfect) if played.solved[0] else ("failed", TESTS - solved)


class Baselines(NamedTuple):
    rates: Rates
    compass_is_perfect: Sequence[bool]  # in each watched maze


@dataclass(frozen=True)
class Result:
    measured: Mapping[Any, Any]  # by case, then by start
    start: str  # that everything below is about
    is_early: bool = False  # its one agent has had only EARLY updates

    def from_start(self, start: str) -> "Result":
        return replace(self, start=start)

    @cached_property
    def points(self) -> Mapping[tuple[int, float], Sequence[Mapping[str, Tested]]]:
        """By n and burstiness, then for each run so far, then by demonstration."""
        points: dict[tuple[int, float], list[Mapping[str, Tested]]] = {}
        for case, tested in self.measured.items():
            if isinstance(case, Trained):
                points.setdefault((case.n, case.burstiness), []).append(tested[self.start])
        return points

    @property
    def baselines(self) -> Sequence[Baselines]:
        """For each run so far."""
        measured = self.measured.items()
        return [each[self.start] for case, each in measured if isinstance(case, Controls)]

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
        return row | {"runs": len(runs), "start": self.start}


def cases(settings: Settings) -> list[Trained | Controls]:
    """An early look, every run of the dials' own point, then the curves run by run."""
    seeds = [run_seed(settings.seed, run) for run in range(settings.runs)]
    chosen = settings.n, settings.burstiness
    curves = [(settings.n, share) for share in BURSTINESS]
    curves += [(n, share) for n in SIZES for share in BURSTINESS if n != settings.n]
    return [
        Controls(settings.seed),
        Trained(settings.seed, *chosen, True, EARLY),
        Trained(settings.seed, *chosen, True),
        *map(Controls, seeds[1:]),
        *(Trained(seed, *chosen, False) for seed in seeds[1:]),
        *(
            Trained(seed, *point, seed == settings.seed)
            for seed in seeds
            for point in curves
            if point != chosen
        ),
    ]


def measure(case: Trained | Controls) -> Work[dict[str, Any]]:
    """For each start, the Baselines, or a training as Tested with each demonstration."""
    if isinstance(case, Controls):
        return {start: _baselines(case.seed, start) for start in STARTS}
    policy = yield from train(
        cached(case.seed, "train", case.n), case.burstiness, case.seed, case.updates
    )
    return {
        start: {kind: _test(policy, case, start, offset) for kind, offset in OFFSETS.items()}
        for start in STARTS
    }


def summarize(settings: Settings, measured: Mapping[Any, Any]) -> Result | None:
    controls, early, first, *_ = cases(settings)
    if controls in measured and first in measured:
        return Result(
            {case: each for case, each in measured.items() if case != early}, settings.start
        )
    if controls in measured and early in measured:
        return Result({case: measured[case] for case in (controls, early)}, settings.start, True)
    return None


def _test(policy: Policy, case: Trained, start: str, offset: int) -> Tested:
    def play(mazes: Mazes) -> tuple[InContext, Rollouts]:
        shown = mazes.take((np.arange(len(mazes)) + offset) % len(mazes))
        agent = InContext(policy, Demonstrations.of(shown))
        return agent, rollout(agent, _placed(mazes, start, case.seed), case.seed)

    _, seen = play(cached(case.seed, "train", min(case.n, TESTS)))
    agent, unseen = play(cached(case.seed, "test", TESTS))
    rates = {"unseen": unseen.success, "perfect": float(unseen.perfect.mean())}
    rates |= {"seen": seen.success, "seen_perfect": float(seen.perfect.mean())}
    kept = unseen.take(slice(WATCHED))
    attempts = [
        Attempt(each, np.rint(100 * agent.attention(kept, each.maze)).astype(np.uint8))
        for each in recordings(kept, case.seed, "test", range(WATCHED))
        if case.watched
    ]
    return Tested(rates, attempts)


def _placed(mazes: Mazes, start: str, seed: int) -> Mazes:
    return mazes if start == "same" else from_elsewhere(mazes, seed)


def _baselines(seed: int, start: str) -> Baselines:
    mazes = _placed(cached(seed, "test", TESTS), start, seed)
    rates: dict[str, float] = {}
    played = {name: rollout(agent, mazes, seed) for name, agent in CONTROLS.items()}
    for name, each in played.items():
        rates |= {name: each.success, f"{name}_perfect": float(each.perfect.mean())}
    return Baselines(rates, played["compass"].perfect[:WATCHED].tolist())
