"""The report card: any learner, trained plainly, then put through every shift of the suite."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from sim.agents import Agent
from sim.formats.table import Row
from sim.mazes.layouts import STANDARD, Family
from sim.measure.grades import Grade, Outcomes
from sim.measure.intervals import Estimate, columns, each_over_runs
from sim.measure.scoring import HELD_OUT, SEEN_NUMBERS, control_rates, seen_episodes
from sim.measure.shifts import SHIFTS, Shift, Train, training_mazes
from sim.world.rollout import Rollouts, rollout

type Play = Callable[..., Rollouts]  # called like `rollout`

TRAINING_MAZES = 256


@dataclass(frozen=True)
class Trial:
    """One agent under one shift at one severity, in one run."""

    shift: str
    level: float
    covered: bool  # whether its training met that level
    seen: float  # its success in its own training mazes, undisturbed
    outcomes: Outcomes
    controls: dict[str, float]  # their success in the same mazes, under the same shift
    traces: Sequence[bytes] = ()  # its episodes, if they are kept to be watched


@dataclass(frozen=True)
class Line:
    """The same over all runs."""

    shift: Shift
    level: float
    regime: str
    grade: Grade
    controls: dict[str, Estimate]

    @classmethod
    def of(cls, runs: Sequence[Trial]) -> Self:
        return cls(
            SHIFTS[runs[0].shift],
            runs[0].level,
            "interpolation" if all(run.covered for run in runs) else "extrapolation",
            Grade.of([run.outcomes for run in runs], [run.seen for run in runs]),
            each_over_runs([run.controls for run in runs], HELD_OUT),
        )

    def row(self) -> Row:
        return {
            "shift": self.shift.name,
            "kind": self.shift.kind,
            "level": self.level,
            "regime": self.regime,
            **self.grade.success.columns("success"),
            **self.grade.details(),
            **columns(self.controls),
        }


@dataclass(frozen=True)
class Card:
    lines: Sequence[Line]

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> Self:
        by_shift: dict[str, list[Trial]] = {}
        for trial in trials:
            by_shift.setdefault(trial.shift, []).append(trial)
        return cls([Line.of(runs) for runs in by_shift.values()])

    def rows(self) -> list[Row]:
        return [line.row() for line in self.lines]


def trials(
    train: Train, n: int, seed: int, play: Play = rollout, home: Family = STANDARD
) -> Iterator[Trial]:
    """One run: each shift in turn, at its usual severity. Only the agent goes through `play`.

    It is trained twice: on `home` mazes, and on sparse fields for the density shift.
    """
    agents: dict[Sequence[Family], tuple[Agent, float]] = {}
    for shift in SHIFTS.values():
        level = shift.usual
        families = tuple(home if one == STANDARD else one for one in shift.plain.families)
        if families not in agents:
            agents[families] = trained(train, families, n, seed, play)
        agent, seen = agents[families]
        mazes, world = shift.mazes(level, seed, home), shift.world(level, seed)
        outcomes = Outcomes.of(play(agent, mazes, seed, world=world), world)
        rates = control_rates(mazes, seed, world=world)
        yield Trial(shift.name, level, shift.plain.covers(level, n, seed), seen, outcomes, rates)


def trained(
    train: Train, families: Sequence[Family], n: int, seed: int, play: Play = rollout
) -> tuple[Agent, float]:
    """An agent, and its success in its own training mazes."""
    mazes = training_mazes(families, n, seed)
    agent = train(mazes, seed)
    return agent, play(agent, seen_episodes(mazes, seed), seed, numbers=SEEN_NUMBERS).success
