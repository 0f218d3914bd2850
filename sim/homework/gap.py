"""The gap experiment for a student's agent, and for the baselines that it stands beside."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

from sim.agents.votes import count_votes
from sim.chance import MAX_SEED, run_seed
from sim.errors import MazegapError
from sim.homework import student
from sim.mazes.generate import cached
from sim.mazes.layouts import KINDS, family_of
from sim.mazes.maze import Mazes
from sim.measure.grades import Outcomes
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, Scores, control_rates, score
from sim.settings import BaseSettings, Setting, choice, whole
from sim.world.rollout import Rollouts

SIZES = (1, 2, 4, 8, 16, 64)
TEST_SEED = Setting("whole", 0, "", "", 0, MAX_SEED)


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(10, 1, 50, "Runs", "How many times to repeat it all with other mazes.")
    mazes: str = choice(KINDS, "Kind of maze", "How training and held-out mazes are made.")


def read_sizes(n: int | Iterable[int | str], most: int = 1024) -> list[int]:
    given = n if isinstance(n, Iterable) and not isinstance(n, str) else [n]
    if sizes := sorted({int(Setting("whole", 1, "", "", 1, most).read("n", x)) for x in given}):
        return sizes
    raise MazegapError("n must hold at least one number.")


class Trial(NamedTuple):
    """One training, and its test."""

    scores: Scores
    steps: int | None = None  # taken in training, by an agent that learns from reward
    learned: bool = True


@dataclass(frozen=True)
class Point:
    """One agent at one number of training mazes, over all runs."""

    n: int
    seen: Estimate
    unseen: Estimate
    steps: Sequence[int]  # of each training; empty unless it learns from reward
    attempts: Rollouts  # the first run's, in the test mazes
    learned: bool  # in any run
    failures: Counter[str]  # in the test mazes of all runs

    @classmethod
    def of(cls, n: int, runs: Sequence[Trial]) -> Self:
        return cls(
            n,
            over_runs([run.scores.seen.success for run in runs], HELD_OUT),
            over_runs([run.scores.unseen.success for run in runs], HELD_OUT),
            [run.steps for run in runs if run.steps is not None],
            runs[0].scores.unseen,
            any(run.learned for run in runs),
            Counter(how for run in runs for how in Outcomes.of(run.scores.unseen).failures if how),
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


class Run(NamedTuple):
    seed: int  # which the agent is told
    training: Mazes
    test: Mazes


def run_seeds(seed: int, runs: int, mazes: str) -> list[int]:
    """Run 0 has the seed itself. Turned trees go through all four turns in every four runs, so a
    rule that suits one turn gains nothing by luck."""
    seeds, is_turned = list[int](), mazes == "turned-tree"
    candidates = (run_seed(seed, run) for run in count())
    while len(seeds) < runs:
        met = [family_of(mazes, one) for one in seeds[len(seeds) // 4 * 4 :] if is_turned]
        seeds.append(next(each for each in candidates if family_of(mazes, each) not in met))
    return seeds


def draw(n: int, seed: int, runs: int, mazes: str, test_seed: int | None = None) -> list[Run]:
    """An agent can make the mazes of the seed that it is told, so a `test_seed` picks the test
    mazes instead. It picks the training mazes too if they are turned, since they show the turn."""
    told = run_seeds(seed, runs, mazes)
    tests = told if test_seed is None else run_seeds(test_seed, runs, mazes)
    trainings = tests if mazes == "turned-tree" else told
    return [
        Run(each, cached(training, "train", n, mazes), cached(test, "test", HELD_OUT, mazes))
        for each, training, test in zip(told, trainings, tests, strict=True)
    ]


def curve(
    make: student.Maker,
    sizes: Sequence[int],
    seed: int,
    runs: int,
    tick: Callable[[], object],
    mazes: str = "loopy",
    test_seed: int | None = None,
    train: Callable[[student.Maker, Mazes, int], student.Student] = student.train,
) -> Iterator[Point]:
    """A new agent for each size and run, with a `tick` after each."""
    for n in sizes:
        trials = []
        for each, training, test in draw(n, seed, runs, mazes, test_seed):
            with student.running(make):
                agent = train(make, training, each)
                agent.has_secret_test = test_seed is not None
                scores = student.score(agent, training, test, each)
            trials.append(Trial(scores, agent.steps, agent.learned))
            tick()
        yield Point.of(n, trials)


def baselines(
    sizes: Sequence[int], seed: int, runs: int, mazes: str = "loopy", test_seed: int | None = None
) -> Baselines:
    drawn = {n: draw(n, seed, runs, mazes, test_seed) for n in sizes}

    def voted(run: Run, by_position: bool) -> Trial:
        agent = count_votes(run.training, by_position)
        return Trial(score(agent, run.training, run.test, run.seed))

    # The Specialist's way is a move for each position. Stretched to many mazes, they vote.
    curves = {
        name: [Point.of(n, [voted(run, by_position) for run in drawn[n]]) for n in sizes]
        for name, by_position in (("generalist", False), ("specialist", True))
    }
    rates = [control_rates(run.test, run.seed) for run in drawn[sizes[0]]]
    controls = {name: over_runs([run[name] for run in rates], HELD_OUT) for name in rates[0]}
    return Baselines(curves, controls)
