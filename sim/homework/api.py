"""The two public calls that measure a student's agent."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sim.homework import card, gap, student, tryouts
from sim.homework.loading import AgentFile
from sim.homework.progress import progress_bar
from sim.homework.report import Report, card_report, gap_report
from sim.measure.shifts import SHIFTS
from sim.settings import DEFAULT_SEED


def evaluate(
    agent: student.Maker,
    *,
    seed: int = DEFAULT_SEED,
    runs: int = gap.Settings.runs,
    n: int | Iterable[int] = gap.SIZES,
    mazes: str = gap.Settings.mazes,
    test_seed: int | None = None,
) -> Report:
    """The gap experiment for a class of your own, beside the built-in agents and the controls.

    The class needs `act(self, view)`, and either `learn(self, env, seed)`, to learn from reward, or
    `train(self, mazes, seed)`, to learn from the solved mazes. It may have `reset(self)`.
    `act` is given a `View`. It returns a move (0 up, 1 right, 2 down, 3 left), which is made as it
    stands, or four scores, which go through the memory rule like the built-in agents' own.
    A new agent is trained for each run and each number of training mazes in `n`.
    `mazes` is "loopy", "binary-tree" or "turned-tree". The agent is told `seed`, but never
    `test_seed`, which picks the test mazes if it is given, and all the mazes if they are turned.
    """
    name, chosen, sizes = student.name_of(agent), gap.Settings(seed, runs, mazes), gap.read_sizes(n)
    settings = {"agent": name} | chosen.values()
    if test_seed is not None:
        settings["test_seed"] = test_seed = int(gap.TEST_SEED.read("test seed", test_seed))

    def measure() -> Report:
        make, notes = _afresh(agent)
        with _keeping_random(), progress_bar(name, len(sizes) * chosen.runs) as tick:
            own = list(
                gap.curve(make, sizes, chosen.seed, chosen.runs, tick, chosen.mazes, test_seed)
            )
        baselines = gap.baselines(sizes, chosen.seed, chosen.runs, chosen.mazes, test_seed)
        return gap_report(own, baselines, settings, notes)

    return tryouts.measured(measure, agent, (settings, sizes))


def report_card(
    agent: student.Maker,
    *,
    seed: int = DEFAULT_SEED,
    runs: int = card.Settings.runs,
    n: int = card.Settings.n,
    mazes: str = card.Settings.mazes,
) -> Report:
    """The shift test's report card for your class (see `evaluate`), trained on `n` mazes."""
    name, chosen = student.name_of(agent), card.Settings(seed, runs, mazes, n)

    def measure() -> Report:
        make, notes = _afresh(agent)
        with _keeping_random(), progress_bar(name, len(SHIFTS) * chosen.runs) as tick:
            measured = card.measure(make, chosen, tick)
        return card_report(measured, {"agent": name} | chosen.values(), notes)

    return tryouts.measured(measure, agent, (name, chosen))


def _afresh(agent: Any) -> tuple[student.Maker, list[str]]:
    """A file says its own notes as they come. A class's go in the report."""
    if isinstance(agent, AgentFile):
        return agent, []
    return (make := student.AgentClass(agent)), make.notes


@contextmanager
def _keeping_random() -> Iterator[None]:
    luck = random.getstate()
    try:
        yield
    finally:
        random.setstate(luck)
