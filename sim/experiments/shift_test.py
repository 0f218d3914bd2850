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
from sim.world.recording import retrace, traces
from sim.world.rivals import side_by_side
from sim.world.rollout import Rollouts, World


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
    recorded: bool  # only the first run is kept to be watched


_train_once = lru_cache(maxsize=16)(card.trained)  # the levels of a shift share their agents

type Trials = Mapping[str, Trial]  # of the "plain" and of the "randomized" agent


@dataclass(frozen=True)
class Result:
    seed: int
    runs: Mapping[tuple[str, float], Sequence[Trials]]  # those so far, by shift and level

    def line(self, shift: str, level: float, training: str) -> Line | None:
        runs = self.runs.get((shift, level))
        return Line.of([run[training] for run in runs]) if runs else None

    def replay(self, shift: str, level: float, training: str, maze: int) -> tuple[Rollouts, World]:
        """The first run's episode in one of its held-out mazes, and the world that disturbed it."""
        trace = self.runs[shift, level][0][training].traces[maze]
        mazes, world = SHIFTS[shift].mazes(level, self.seed), SHIFTS[shift].world(level, self.seed)
        return retrace(trace, mazes.take(slice(maze, maze + 1)), world), world

    def rows(self) -> list[Row]:
        return [_row(runs) for runs in self.runs.values()]


def case_of(settings: Settings, run: int, shift: str, level: float) -> Case:
    return Case(run_seed(settings.seed, run), settings.n, shift, level, run == 0)


def cases(settings: Settings) -> list[Case]:
    return [
        case_of(settings, run, name, level)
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
        kept = traces(episodes[name]) if case.recorded else ()
        trials[name] = Trial(case.shift, level, covered, seen[name], outcomes, controls, kept)
    return trials


def summarize(settings: Settings, measured: Mapping[Case, Trials]) -> Result:
    runs: dict[tuple[str, float], list[Trials]] = {}
    for case, trials in measured.items():
        runs.setdefault((case.shift, case.level), []).append(trials)
    return Result(settings.seed, runs)


def _row(runs: Sequence[Trials]) -> Row:
    plain, randomized = (Line.of([run[name] for run in runs]) for name in ("plain", "randomized"))
    return {
        **plain.row(),
        "randomized_regime": randomized.regime,
        **randomized.grade.success.columns("randomized"),
        **{f"randomized_{column}": value for column, value in randomized.grade.details().items()},
        "runs": len(runs),
    }
