"""The two public calls that measure a student's agent."""

import random
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sim.homework import card, gap, leftovers, student, tryouts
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
        with _watching(agent) as notes, progress_bar(name, len(sizes) * chosen.runs) as tick:
            own = list(
                gap.curve(agent, sizes, chosen.seed, chosen.runs, tick, chosen.mazes, test_seed)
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
        with _watching(agent) as notes, progress_bar(name, len(SHIFTS) * chosen.runs) as tick:
            measured = card.measure(agent, chosen, tick)
        return card_report(measured, {"agent": name} | chosen.values(), notes)

    return tryouts.measured(measure, agent, (name, chosen))


@contextmanager
def _watching(agent: student.Maker) -> Iterator[list[str]]:
    """Gives `random` back as it was, and afterwards notes any state that the trainings shared."""
    luck, shared = random.getstate(), leftovers.shared_state(agent)
    notes: list[str] = []
    try:
        yield notes
    finally:
        random.setstate(luck)
    if warning := leftovers.warning(shared, leftovers.shared_state(agent)):
        notes.append(warning)
        warnings.warn(warning, stacklevel=6)  # at the line that called evaluate
