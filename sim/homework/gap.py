"""The gap experiment for a student's agent, and for the baselines that it stands beside."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from sim.agents.votes import count_votes
from sim.chance import MAX_SEED, run_seed
from sim.errors import MazegapError
from sim.experiments.training_sets import FAMILIES, mazes_setting
from sim.homework import student
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, Scores, control_rates, score
from sim.settings import BaseSettings, Setting, whole
from sim.world.rollout import Rollouts

SIZES = (1, 2, 4, 8, 16, 64)
_SIZE = Setting("whole", 1, "Training mazes", "", 1, 1024)
TEST_SEED = Setting("whole", 0, "", "", 0, MAX_SEED)


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(10, 1, 50, "Runs", "How many times to repeat it all with other mazes.")
    mazes: str = mazes_setting()


def read_sizes(n: int | Iterable[int | str]) -> list[int]:
    given = n if isinstance(n, Iterable) and not isinstance(n, str) else [n]
    sizes = sorted({int(_SIZE.read("n", size)) for size in given})
    if not sizes:
        raise MazegapError("n must hold at least one number of training mazes.")
    return sizes


class Trial(NamedTuple):
    """One training, and its test."""

    scores: Scores
    steps: int | None = None  # taken in training, by an agent that learns from reward


@dataclass(frozen=True)
class Point:
    """One agent at one number of training mazes, over all runs."""

    n: int
    seen: Estimate
    unseen: Estimate
    steps: Sequence[int]  # of each training; empty unless it learns from reward
    attempts: Rollouts  # the first run's, in the test mazes

    @classmethod
    def of(cls, n: int, runs: Sequence[Trial]) -> Self:
        return cls(
            n,
            over_runs([run.scores.seen.success for run in runs], HELD_OUT),
            over_runs([run.scores.unseen.success for run in runs], HELD_OUT),
            [run.steps for run in runs if run.steps is not None],
            runs[0].scores.unseen,
        )

    def row(self) -> dict[str, float]:
        row = {"n": self.n, **self.seen.columns("seen"), **self.unseen.columns("unseen")}
        row["gap"] = self.seen.value - self.unseen.value
        if self.steps:
            row["steps"] = sum(self.steps) // len(self.steps)
            row |= {"fewest_steps": min(self.steps), "most_steps": max(self.steps)}
        return row


@dataclass(frozen=True)
class Baselines:
    curves: dict[str, list[Point]]  # the Generalist's and the Specialist's
    controls: dict[str, Estimate]  # in the held-out mazes


def held_out(seed: int, runs: int, mazes: str = "loopy") -> list[Mazes]:
    """The test mazes of each run."""
    return [cached(each, "test", HELD_OUT, FAMILIES[mazes]) for each in _seeds(seed, runs)]


def curve(
    make: student.Maker,
    sizes: Sequence[int],
    seed: int,
    runs: int,
    tick: Callable[[], object],
    mazes: str = "loopy",
    tests: Sequence[Mazes] | None = None,
) -> Iterator[Point]:
    """A new agent for each size and run, with a `tick` after each. Run 0 has the seed's mazes.

    The agent is told its seed, so `tests` may take the place of that seed's own test mazes.
    """
    runs_tests = list(zip(_seeds(seed, runs), tests or held_out(seed, runs, mazes), strict=True))
    for n in sizes:
        trials = []
        for each, test in runs_tests:
            training = cached(each, "train", n, FAMILIES[mazes])
            with student.running(make):
                agent = student.train(make, training, each)
                agent.has_secret_test = tests is not None
                scores = student.score(agent, training, test, each)
            trials.append(Trial(scores, agent.steps))
            tick()
        yield Point.of(n, trials)


def baselines(
    sizes: Sequence[int],
    seed: int,
    runs: int,
    mazes: str = "loopy",
    tests: Sequence[Mazes] | None = None,
) -> Baselines:
    runs_tests = list(zip(_seeds(seed, runs), tests or held_out(seed, runs, mazes), strict=True))

    def voted(n: int, each: int, test: Mazes, by_position: bool) -> Trial:
        training = cached(each, "train", n, FAMILIES[mazes])
        return Trial(score(count_votes(training, by_position), training, test, each))

    # The Specialist's way is a move for each position. Stretched to many mazes, they vote.
    curves = {
        name: [Point.of(n, [voted(n, *run, by_position) for run in runs_tests]) for n in sizes]
        for name, by_position in (("generalist", False), ("specialist", True))
    }
    rates = [control_rates(test, each) for each, test in runs_tests]
    controls = {name: over_runs([run[name] for run in rates], HELD_OUT) for name in rates[0]}
    return Baselines(curves, controls)


def _seeds(seed: int, runs: int) -> list[int]:
    return [run_seed(seed, run) for run in range(runs)]
