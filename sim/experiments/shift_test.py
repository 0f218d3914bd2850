"""Lab: a well-trained agent meets a fixed suite of shifts, with and without randomized training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sim.agents.controls import CONTROLS
from sim.chance import run_seed
from sim.formats.table import Row
from sim.measure import card
from sim.measure.card import Line, Trial
from sim.measure.grades import Outcomes
from sim.measure.shifts import SHIFTS
from sim.settings import BaseSettings, whole
from sim.world.rivals import side_by_side


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(card.TRAINING_MAZES, 1, 512, "Training mazes", "How many it learns from.")
    runs: int = whole(5, 1, 20, "Runs", "How many times to repeat it all with other mazes.")


@dataclass(frozen=True)
class Case:
    seed: int  # the run's
    n: int
    shift: str
    level: float


_train_once = lru_cache(maxsize=16)(card.trained)  # the levels of a shift share their agents

type Trials = Mapping[str, Trial]  # of the "plain" and of the "randomized" agent


@dataclass(frozen=True)
class Result:
    runs: Mapping[tuple[str, float], Sequence[Trials]]  # those so far, by shift and level

    def line(self, shift: str, level: float, training: str) -> Line | None:
        runs = self.runs.get((shift, level))
        return Line.of([run[training] for run in runs]) if runs else None

    def rows(self) -> list[Row]:
        return [_row(runs) for runs in self.runs.values()]


def cases(settings: Settings) -> list[Case]:
    return [
        Case(run_seed(settings.seed, run), settings.n, name, level)
        for run in range(settings.runs)
        for name, shift in SHIFTS.items()
        for level in shift.levels
    ]


def measure(case: Case) -> Trials:
    """Both agents and both controls meet the same mazes and the same disturbances."""
    shift, level, n, seed = SHIFTS[case.shift], case.level, case.n, case.seed
    agents, seen = dict(CONTROLS), {}
    for name, regimen in shift.regimens.items():
        agents[name], seen[name] = _train_once(regimen.train, regimen.families, n, seed)
    world = shift.world(level, seed)
    episodes = side_by_side(agents, shift.mazes(level, seed), seed, world=world)
    controls = {name: episodes[name].success for name in CONTROLS}
    trials = {}
    for name, regimen in shift.regimens.items():
        covered, outcomes = regimen.covers(level, n, seed), Outcomes.of(episodes[name], world)
        trials[name] = Trial(case.shift, level, covered, seen[name], outcomes, controls)
    return trials


def summarize(settings: Settings, measured: Mapping[Case, Trials]) -> Result:
    runs: dict[tuple[str, float], list[Trials]] = {}
    for case, trials in measured.items():
        runs.setdefault((case.shift, case.level), []).append(trials)
    return Result(runs)


def _row(runs: Sequence[Trials]) -> Row:
    plain, randomized = (Line.of([run[name] for run in runs]) for name in ("plain", "randomized"))
    return {
        **plain.row(),
        "randomized_regime": randomized.regime,
        **randomized.grade.success.columns("randomized"),
        **{f"randomized_{column}": value for column, value in randomized.grade.details().items()},
        "runs": len(runs),
    }
