"""Episode 4: seen and unseen scores against the number of training mazes, over several runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any

from sim.agents import Learner, network, reinforce, votes, wide
from sim.agents.controls import CONTROLS
from sim.chance import run_seed
from sim.experiments import longer
from sim.experiments.training_sets import FAMILIES, mazes_setting, training_set, vary_setting
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.measure import dead_ends
from sim.measure.intervals import Estimate, columns, each_over_runs
from sim.measure.scoring import HELD_OUT, score
from sim.settings import BaseSettings, choice, switch, whole
from sim.work import Work, as_work
from sim.world.rivals import side_by_side
from sim.world.rollout import Rollouts

SIZES = (1, 2, 4, 8, 16, 64)
LEARNERS: dict[str, tuple[Learner, tuple[int, ...]]] = {
    "votes": (votes.train, SIZES),
    "reinforce": (reinforce.train, SIZES),
    "network": (network.train, (*SIZES, 256, 1024)),
    "wide": (wide.train, (*SIZES, 256, 1024)),
}


@dataclass(frozen=True)
class Settings(BaseSettings):
    learner: str = choice(
        {
            "votes": "Generalist",
            "reinforce": "REINFORCE",
            "network": "Network",
            "wide": "Wide view",
        },
        "Learner",
        "How each agent learns from its training mazes.",
    )
    runs: int = whole(10, 1, 50, "Runs", "How many times to repeat it all with other mazes.")
    vary: str = vary_setting()
    mazes: str = mazes_setting()
    longer: bool = switch(False, "Train longer", "Follow an actor-critic in four mazes instead.")


@dataclass(frozen=True)
class Case:
    """One agent, trained on `n` mazes."""

    learner: str
    vary: str
    mazes: str
    seed: int  # of its run; the first run uses the page's own
    n: int


@dataclass(frozen=True)
class Measurement:
    rates: dict[str, float]
    example: dead_ends.Example | None  # of the best-trained Wide view against the compass


@dataclass(frozen=True)
class Point:
    n: int
    runs: int  # measured so far
    rates: dict[str, Estimate]


@dataclass(frozen=True)
class Result:
    sizes: Sequence[int]
    points: Sequence[Point]  # for the first sizes, as far as they are measured
    examples: Sequence[dead_ends.Example]  # one for each run of Wide view so far
    checkpoints: Sequence[longer.Checkpoint] = ()  # in place of all those, if it trains longer
    compass: float = 0  # what it solves in the first run, which is known before any training

    def rows(self) -> list[Row]:
        if self.checkpoints:
            return [{"steps": each.steps, **columns(each.rates)} for each in self.checkpoints]
        return [{"n": point.n, **columns(point.rates), "runs": point.runs} for point in self.points]


def cases(settings: Settings) -> Sequence[Any]:
    if settings.longer:
        return longer.cases(settings.seed, settings.runs, settings.mazes)
    return [
        Case(settings.learner, settings.vary, settings.mazes, run_seed(settings.seed, run), n)
        for run in range(settings.runs)
        for n in LEARNERS[settings.learner][1]
    ]


def measure(case: Any, *earlier: Any) -> Any:
    return _train_and_test(case) if isinstance(case, Case) else longer.measure(case, *earlier)


def _train_and_test(case: Case) -> Work[Measurement]:
    train, sizes = LEARNERS[case.learner]
    training = training_set(case.seed, case.n, case.vary, FAMILIES[case.mazes])
    agent = yield from as_work(train(training, case.seed))
    walker, compass = _baselines(case.seed, case.mazes).values()
    scores = score(agent, training, compass.mazes, case.seed)
    rates = scores.rates() | {
        "untrained": walker.success,
        "compass": compass.success,
        "perfect": float(scores.unseen.perfect.mean()),
        "compass_perfect": float(compass.perfect.mean()),
        "seen_perfect": float(scores.seen.perfect.mean()),
        "untrained_perfect": float(walker.perfect.mean()),
    }
    if (case.learner, case.n) == ("wide", sizes[-1]):
        return Measurement(rates, dead_ends.example(scores.unseen, compass, wide.REACH))
    return Measurement(rates, None)


def summarize(settings: Settings, measured: Mapping[Case, Measurement]) -> Result | None:
    if settings.longer:
        checkpoints = longer.summarize(measured)
        return Result((), (), (), checkpoints) if checkpoints else None
    sizes = LEARNERS[settings.learner][1]
    by_size = {n: [one.rates for case, one in measured.items() if case.n == n] for n in sizes}
    begun = takewhile(by_size.get, sizes)
    points = [Point(n, len(by_size[n]), each_over_runs(by_size[n], HELD_OUT)) for n in begun]
    examples = [one.example for one in measured.values() if one.example]
    compass = _baselines(settings.seed, settings.mazes)["compass"].success
    return Result(sizes, points, examples, compass=compass)


@lru_cache(maxsize=16)
def _baselines(seed: int, mazes: str) -> dict[str, Rollouts]:
    return side_by_side(CONTROLS, cached(seed, "test", HELD_OUT, FAMILIES[mazes]), seed)
