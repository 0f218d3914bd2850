"""The shift test's report card for a student's agent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sim.homework import gap, student
from sim.homework.blame import AgentError
from sim.mazes.layouts import family_of
from sim.measure import card
from sim.measure.shifts import SHIFTS
from sim.settings import whole


@dataclass(frozen=True)
class Settings(gap.Settings):
    n: int = whole(card.TRAINING_MAZES, 1, 512, "Training mazes", "How many it learns from.")
    runs: int = whole(5, 1, 20, "Runs", "How many times to repeat it all with other mazes.")


def measure(make: student.Maker, settings: Settings, tick: Callable[[], object]) -> card.Card:
    """There is a `tick` after each shift of each run."""
    trials = []
    train = partial(student.train, make)
    try:
        with student.running(make):
            for seed in gap.run_seeds(settings.seed, settings.runs, settings.mazes):
                home = family_of(settings.mazes, seed)
                for trial in card.trials(train, settings.n, seed, student.play, home):
                    trials.append(trial)
                    tick()
    except AgentError as error:
        shift = list(SHIFTS)[len(trials) % len(SHIFTS)]
        raise AgentError(f"{str(error)[:-1]} (at the {shift} shift).") from error.__cause__
    return card.Card.of(trials)
