"""The shift test's report card for a student's agent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sim.chance import run_seed
from sim.homework import student
from sim.homework.blame import AgentError
from sim.measure import card
from sim.measure.shifts import SHIFTS
from sim.settings import BaseSettings, whole


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(card.TRAINING_MAZES, 1, 512, "Training mazes", "How many it learns from.")
    runs: int = whole(5, 1, 20, "Runs", "How many times to repeat it all with other mazes.")


def measure(make: student.Maker, settings: Settings, tick: Callable[[], object]) -> card.Card:
    """There is a `tick` after each shift of each run."""
    trials = []
    train = partial(student.train, make)
    try:
        with student.running(make):
            for run in range(settings.runs):
                seed = run_seed(settings.seed, run)
                for trial in card.trials(train, settings.n, seed, student.play):
                    trials.append(trial)
                    tick()
    except AgentError as error:
        shift = list(SHIFTS)[len(trials) % len(SHIFTS)]
        raise AgentError(f"{str(error)[:-1]} (at the {shift} shift).") from error.__cause__
    return card.Card.of(trials)
