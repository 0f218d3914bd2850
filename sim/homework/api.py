"""The two public calls that measure a student's agent."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from sim.agents import Training, votes
from sim.errors import MazegapError
from sim.experiments import finish, gap_chart, shift_test
from sim.homework import student
from sim.homework.blame import AgentError
from sim.homework.progress import with_bar
from sim.homework.report import Report, card_report, gap_report
from sim.mazes.maze import Mazes
from sim.measure import card
from sim.measure.shifts import SHIFTS
from sim.settings import DEFAULT_SEED, Setting

_SIZE = Setting("whole", 1, "Training mazes", "", 1, gap_chart.NETWORK_SIZES[-1])


def evaluate(
    agent: student.Maker,
    *,
    seed: int = DEFAULT_SEED,
    runs: int = gap_chart.Settings.runs,
    n: int | Iterable[int] = gap_chart.SIZES,
) -> Report:
    """The gap experiment for a class of your own, beside the built-in agents and the controls.

    The class needs `train(self, mazes, seed)` and `act(self, view)`, and may have `reset(self)`.
    `act` is given a `View`. It returns a move (0 up, 1 right, 2 down, 3 left), which is made as it
    stands, or four scores, which go through the memory rule like the built-in agents' own.
    A new agent is trained for each run and each number of training mazes in `n`.
    """
    name, chosen, sizes = student.name_of(agent), gap_chart.Settings(seed, runs=runs), _sizes(n)
    measure = partial(gap_chart.measure, sizes=sizes, seed=chosen.seed, runs=chosen.runs)
    with _random_restored():
        own = finish(with_bar(measure(partial(student.train, agent), scorer=student.score), name))
    results = {
        "yours": own,
        "generalist": finish(with_bar(measure(votes.train), "Generalist")),
        "specialist": finish(with_bar(measure(_by_position), "Specialist")),
    }
    return gap_report(results, {"agent": name, "seed": chosen.seed, "runs": chosen.runs})


def report_card(
    agent: student.Maker,
    *,
    seed: int = DEFAULT_SEED,
    runs: int = shift_test.Settings.runs,
    n: int = shift_test.Settings.n,
) -> Report:
    """The shift test's report card for your class (see `evaluate`), trained on `n` mazes."""
    name, chosen = student.name_of(agent), shift_test.Settings(seed, n=n, runs=runs)
    learner = partial(student.train, agent)
    steps = card.report_card(learner, chosen.seed, chosen.runs, chosen.n, student.play)
    so_far = card.Card(())
    try:
        with _random_restored():
            for step in with_bar(steps, name):
                so_far = step.result or so_far
    except AgentError as error:
        shift = list(SHIFTS)[len(so_far.lines)]
        raise AgentError(f"{str(error)[:-1]} (at the {shift} shift).") from error.__cause__
    return card_report(so_far, {"agent": name} | chosen.values())


def _by_position(mazes: Mazes, seed: int) -> Training:
    """The Specialist's way, a move for each position, stretched to many mazes: they vote."""
    yield 0.0
    return votes.count_votes(mazes, by_position=True)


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
