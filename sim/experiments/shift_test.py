"""Lab: a well-trained agent meets a fixed suite of shifts, with and without randomized training.

Every shift, severity and training is computed once, so choosing among them costs nothing.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field

from sim.agents import Learner
from sim.agents.committee import side_by_side
from sim.chance import run_seed
from sim.experiments import Progress, Row, within
from sim.mazes.layouts import Family
from sim.measure.card import CONTROLS, TRAINING_MAZES, Line, Trained, control_estimates, train
from sim.measure.grades import Grade
from sim.measure.shifts import SHIFTS, Shift
from sim.settings import BaseSettings, whole
from sim.work import part
from sim.world.rollout import Rollouts, World


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(TRAINING_MAZES, 1, 512, "Training mazes", "How many each agent learns from.")
    runs: int = whole(5, 1, 20, "Runs", "How many times to repeat it all with other mazes.")


@dataclass(frozen=True)
class Point:
    """One shift at one severity."""

    plain: Line
    randomized: Line
    world: World  # of the first run: it can say which sensors erred, or which tiles differ

    def row(self) -> Row:
        line = self.randomized
        return {
            **self.plain.row(),
            "randomized_regime": line.shift.randomized.regime(line.level),
            **line.grade.success.columns("randomized"),
            **{f"randomized_{column}": value for column, value in line.grade.details().items()},
        }


@dataclass(frozen=True)
class Result:
    points: Sequence[Point]  # those finished so far, in the suite's order
    # A page may list (shift, level) pairs here, and they are computed next.
    wanted: list[tuple[str, float]] = field(default_factory=list)

    def curve(self, shift: str) -> list[Point]:
        return [point for point in self.points if point.plain.shift.name == shift]

    def point(self, shift: str, level: float) -> Point | None:
        return next((point for point in self.curve(shift) if point.plain.level == level), None)

    def rows(self) -> list[Row]:
        return [point.row() for point in self.points]


type _Trainings = dict[tuple[Learner, Sequence[Family]], Trained]


def run(settings: Settings) -> Iterator[Progress[Result]]:
    seeds = [run_seed(settings.seed, run) for run in range(settings.runs)]
    suite = [(name, level) for name, shift in SHIFTS.items() for level in shift.levels]
    trainings: _Trainings = {}
    points: dict[tuple[str, float], Point] = {}
    result, share = Result(()), 1 / len(suite)
    yield Progress(0, result)
    while todo := [pair for pair in (*result.wanted, *suite) if pair not in points]:
        name, level = todo[0]
        work = _point(SHIFTS[name], level, settings.n, seeds, trainings)
        points[name, level] = yield from within(work, len(points) / len(suite), share)
        result = Result([points[pair] for pair in suite if pair in points], result.wanted)
        yield Progress(len(points) / len(suite), result)


def _point(
    shift: Shift, level: float, n: int, seeds: Sequence[int], trainings: _Trainings
) -> Generator[float, None, Point]:
    """Adds to `trainings` whichever of its two are not there yet."""
    trained: dict[str, Trained] = {}
    for name, regimen in (("plain", shift.plain), ("randomized", shift.randomized)):
        key = (regimen.learner, regimen.families)
        if key not in trainings:
            trainings[key] = yield from part(train(*key, n, seeds), 0, 0)
        trained[name] = trainings[key]
    runs: list[dict[str, Rollouts]] = []
    for run, seed in enumerate(seeds):
        yield run / len(seeds)
        agents = {name: each.agents[run] for name, each in trained.items()} | CONTROLS
        mazes, world = shift.mazes(level, seed), shift.world(level, seed)
        runs.append(side_by_side(agents, mazes, seed, world=world))
    controls, lines = control_estimates(runs), {}
    for name, each in trained.items():
        grade = Grade.of([run[name] for run in runs], each.seen, shift.name == "shove")
        lines[name] = Line(shift, level, grade, controls, runs[0][name])
    return Point(lines["plain"], lines["randomized"], shift.world(level, seeds[0]))
