"""The gap experiment for a student's agent, and for the baselines that it stands beside."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sim.agents.votes import count_votes
from sim.chance import run_seed
from sim.homework import student
from sim.mazes.generate import cached
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, Scores, control_rates, score

SIZES = (1, 2, 4, 8, 16, 64)
RUNS = 10


@dataclass(frozen=True)
class Point:
    """One agent at one number of training mazes, over all runs."""

    n: int
    seen: Estimate
    unseen: Estimate

    @classmethod
    def of(cls, n: int, runs: Sequence[Scores]) -> "Point":
        seen = over_runs([run.seen.success for run in runs], HELD_OUT)
        return cls(n, seen, over_runs([run.unseen.success for run in runs], HELD_OUT))


@dataclass(frozen=True)
class Baselines:
    curves: dict[str, list[Point]]  # the Generalist's and the Specialist's
    controls: dict[str, Estimate]  # in the held-out mazes


def trials(make: student.Maker, n: int, seed: int, runs: int) -> Iterator[Scores]:
    """A new agent for each run, trained on `n` mazes. The first run uses the seed's own mazes."""
    for each in _seeds(seed, runs):
        training, held_out = cached(each, "train", n), cached(each, "test", HELD_OUT)
        yield student.score(student.train(make, training, each), training, held_out, each)


def baselines(sizes: Sequence[int], seed: int, runs: int) -> Baselines:
    seeds = _seeds(seed, runs)

    def voted(n: int, each: int, by_position: bool) -> Scores:
        training = cached(each, "train", n)
        agent = count_votes(training, by_position)
        return score(agent, training, cached(each, "test", HELD_OUT), each)

    # The Specialist's way is a move for each position. Stretched to many mazes, they vote.
    curves = {
        name: [Point.of(n, [voted(n, each, by_position) for each in seeds]) for n in sizes]
        for name, by_position in (("generalist", False), ("specialist", True))
    }
    rates = [control_rates(cached(each, "test", HELD_OUT), each) for each in seeds]
    controls = {name: over_runs([run[name] for run in rates], HELD_OUT) for name in rates[0]}
    return Baselines(curves, controls)


def _seeds(seed: int, runs: int) -> list[int]:
    return [run_seed(seed, run) for run in range(runs)]
