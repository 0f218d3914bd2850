"""The two public calls that measure a student's agent."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from sim.chance import run_seed
from sim.errors import MazegapError
from sim.experiments import gap_chart, shift_test
from sim.homework import gap, student
from sim.homework.blame import AgentError
from sim.homework.progress import with_bar
from sim.homework.report import Report, card_report, gap_report
from sim.measure import card
from sim.measure.shifts import SHIFTS
from sim.settings import DEFAULT_SEED, Setting, Value

_SIZE = Setting("whole", 1, "Training mazes", "", 1, 1024)


def evaluate(
    agent: student.Maker,
    *,
    seed: int = DEFAULT_SEED,
    runs: int = gap.RUNS,
    n: int | Iterable[int] = gap.SIZES,
) -> Report:
    """The gap experiment for a class of your own, beside the built-in agents and the controls.

    The class needs `train(self, mazes, seed)` and `act(self, view)`, and may have `reset(self)`.
    `act` is given a `View`. It returns a move (0 up, 1 right, 2 down, 3 left), which is made as it
    stands, or four scores, which go through the memory rule like the built-in agents' own.
    A new agent is trained for each run and each number of training mazes in `n`.
    """
    name, chosen, sizes = student.name_of(agent), gap_chart.Settings(seed, runs=runs), _sizes(n)
    seed, runs = chosen.seed, chosen.runs
    trials = (trial for size in sizes for trial in gap.trials(agent, size, seed, runs))
    with _random_restored():
        done = list(with_bar(trials, len(sizes) * runs, name))
    own = [gap.Point.of(size, done[at * runs :][:runs]) for at, size in enumerate(sizes)]
    settings: dict[str, Value] = {"agent": name, "seed": seed, "runs": runs}
    return gap_report(own, gap.baselines(sizes, seed, runs), settings)


def report_card(
    agent: student.Maker,
    *,
    seed: int = DEFAULT_SEED,
    runs: int = shift_test.Settings.runs,
    n: int = shift_test.Settings.n,
) -> Report:
    """The shift test's report card for your class (see `evaluate`), trained on `n` mazes."""
    name, chosen = student.name_of(agent), shift_test.Settings(seed, n=n, runs=runs)
    trials: list[card.Trial] = []
    seeds = [run_seed(chosen.seed, run) for run in range(chosen.runs)]
    train = partial(student.train, agent)
    steps = (each for seed in seeds for each in card.trials(train, chosen.n, seed, student.play))
    try:
        with _random_restored():
            trials.extend(with_bar(steps, len(seeds) * len(SHIFTS), name))
    except AgentError as error:
        shift = list(SHIFTS)[len(trials) % len(SHIFTS)]
        raise AgentError(f"{str(error)[:-1]} (at the {shift} shift).") from error.__cause__
    return card_report(card.Card.of(trials), {"agent": name} | chosen.values())


def _sizes(n: int | Iterable[int]) -> list[int]:
    given = n if isinstance(n, Iterable) and not isinstance(n, str) else [n]
    sizes = sorted({int(_SIZE.read("n", size)) for size in given})
    if not sizes:
        raise MazegapError("n must hold at least one number of training mazes.")
    return sizes


@contextmanager
def _random_restored() -> Iterator[None]:
    """The agent finds `random` seeded; the caller gets it back as it was."""
    state = random.getstate()
    try:
        yield
    finally:
        random.setstate(state)
