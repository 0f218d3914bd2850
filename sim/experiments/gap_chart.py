"""Episode 4: seen and unseen scores against the number of training mazes, over several runs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module

from sim.agents import Agent, Learner
from sim.chance import run_seed
from sim.experiments import Progress, Row, within
from sim.mazes.generate import cached, gathering
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, Scores, control_rates, score
from sim.settings import BaseSettings, choice, whole

SIZES = (1, 2, 4, 8, 16, 64)
NETWORK_SIZES = (*SIZES, 256, 1024)


@dataclass(frozen=True)
class Settings(BaseSettings):
    learner: str = choice(
        {"votes": "Generalist", "reinforce": "REINFORCE", "network": "Network"},
        "Learner",
        "How each agent learns from its training mazes.",
    )
    runs: int = whole(10, 1, 50, "Runs", "How many times to repeat it all with other mazes.")


@dataclass(frozen=True)
class Point:
    n: int
    rates: dict[str, Estimate]  # seen, unseen, recognized, untrained, compass


@dataclass(frozen=True)
class Result:
    sizes: Sequence[int]
    points: Sequence[Point]  # those finished so far

    def rows(self) -> list[Row]:
        return [
            {"n": point.n}
            | {
                column: value
                for name, estimate in point.rates.items()
                for column, value in estimate.columns(name).items()
            }
            for point in self.points
        ]


def run(settings: Settings) -> Iterator[Progress[Result]]:
    learner: Learner = import_module(f"sim.agents.{settings.learner}").train
    sizes = NETWORK_SIZES if settings.learner == "network" else SIZES
    return measure(learner, sizes, settings.seed, settings.runs)


def measure(
    learner: Learner,
    sizes: Sequence[int],
    seed: int,
    runs: int,
    scorer: Callable[[Agent, Mazes, Mazes, int], Scores] = score,
) -> Iterator[Progress[Result]]:
    """Train a new agent for every size and run. The first run uses the seed's own mazes."""
    seeds = [run_seed(seed, run) for run in range(runs)]
    share = 1 / (len(sizes) * runs)
    held_out: dict[int, Mazes] = {}
    controls: dict[int, dict[str, float]] = {}
    points: list[Point] = []
    yield Progress(0, Result(sizes, ()))
    for n in sizes:
        measured: list[dict[str, float]] = []
        for each in seeds:
            done = (len(points) * runs + len(measured)) * share
            if each not in held_out:
                held_out[each] = cached(each, "test", HELD_OUT)
                controls[each] = control_rates(held_out[each], each)
                yield Progress(done)
            training = yield from within(gathering(each, "train", n), done, 0)
            agent = yield from within(learner(training, each), done, share)
            measured.append(scorer(agent, training, held_out[each], each).rates() | controls[each])
        rates = {name: over_runs([one[name] for one in measured], HELD_OUT) for name in measured[0]}
        points.append(Point(n, rates))
        yield Progress(len(points) / len(sizes), Result(sizes, tuple(points)))
