"""The worksheet's answers, each named after its blank in teach.md, which has the wording."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import sim
from sim.experiments import diversity_dial, maze_swap, race
from sim.formats.rounding import rounded
from sim.formats.table import Row
from sim.settings import Value


@dataclass(frozen=True)
class Question:
    """Its answer is one cell of an experiment's table, in the units that the figure shows."""

    asks: str
    experiment: str
    column: str
    times: int = 1  # turns a rate into a count or a percentage
    settings: dict[str, Value] = field(default_factory=dict)
    row: int = -1

    def answer(self, seed: int) -> int:
        value = _rows(self.experiment, seed=seed, **self.settings)[self.row][self.column]
        assert isinstance(value, int | float)
        return rounded(value * self.times, 0)


@lru_cache(maxsize=8)  # neighbouring questions read the same table
def _rows(experiment: str, **settings: Value) -> Sequence[Row]:
    return sim.experiment(experiment, **settings).rows


def _dial(n: int) -> Question:
    asks = f"new mazes solved of {diversity_dial.HELD_OUT}, with the dial at {n}"
    return Question(asks, "diversity-dial", "unseen", diversity_dial.HELD_OUT, {"n": n})


def _race(who: str) -> Question:
    asks = f"races of the first {race.BATCH} that the {who.title()} wins"
    return Question(asks, "race", f"{who}_wins", race.BATCH, {"batch": 1})


QUESTIONS = {
    "q1a": Question("steps that the Specialist takes in Maze A", "home-field", "steps"),
    "q1b": Question("its training score, in percent", "home-field", "seen", 100),
    "q2a": Question(
        f"new mazes of the first {maze_swap.BATCH} that it solves",
        "maze-swap",
        "solved",
        maze_swap.BATCH,
        {"batch": 1},
    ),
    "q3a": _dial(1),
    "q3b": _dial(4),
    "q3c": _dial(16),
    "q3d": _dial(64),
    "q3e": Question("the Compass follower's score, in percent", "diversity-dial", "compass", 100),
    "q4a": Question("percent seen with 1 training maze", "gap-chart", "seen", 100, row=0),
    "q4b": Question("percent unseen with 1 training maze", "gap-chart", "unseen", 100, row=0),
    "q4c": Question("percent seen with 64 training mazes", "gap-chart", "seen", 100),
    "q4d": Question("percent unseen with 64 training mazes", "gap-chart", "unseen", 100),
    "q5a": _race("generalist"),
    "q5b": _race("specialist"),
}

# What to look for in the written answers, which are the same for every seed.
WRITTEN = {
    "q2": "It stored a move for each position and never senses walls. Its training score was "
    "measured in the maze it had memorized.",
    "q3": "The Compass follower learns nothing, so a score near it shows only that the Generalist "
    "has learned to head for the goal.",
    "q4": "Choose by the unseen score. The seen score rewards memorizing, which is easiest with "
    "few mazes.",
    "q5": "Results vary with the mazes drawn, so one run can mislead. Repeat over seeds, and "
    "report a mean with an interval.",
}
