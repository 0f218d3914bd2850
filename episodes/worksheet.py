"""The worksheet's answers, for each figure that has a question in worksheet.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from sim import api, experiments
from sim.experiments import diversity_dial, maze_swap, race
from sim.formats.rounding import rounded
from sim.formats.table import Row
from sim.settings import Value


@dataclass(frozen=True)
class Blank:
    """Its answer is one cell of an experiment's table, in the units that the figure shows."""

    asks: str
    column: str
    times: int = 1  # turns a rate into a count or a percentage
    settings: dict[str, Value] = field(default_factory=dict)
    row: int = -1

    def answer(self, experiment: str, start: Mapping[str, Value]) -> int:
        """`start` has the seed, and whatever else a lesson sets."""
        declared = experiments.load(experiment).Settings.declared()
        settings = {name: value for name, value in start.items() if name in declared}
        value = _rows(experiment, **settings | self.settings)[self.row][self.column]
        assert isinstance(value, int | float)
        return rounded(value * self.times, 0)


@dataclass(frozen=True)
class Question:
    blanks: dict[str, Blank] = field(default_factory=dict)
    look_for: str = ""  # in the written answer, which is the same for every seed
    needs: tuple[str, ...] = ()  # the controls without which it can't be answered


@lru_cache(maxsize=8)  # neighbouring blanks read the same table
def _rows(experiment: str, **settings: Value) -> Sequence[Row]:
    return api.experiment(experiment, **settings).rows


def _dial(n: int) -> Blank:
    asks = f"new mazes solved of {diversity_dial.HELD_OUT}, with the dial at {n}"
    return Blank(asks, "unseen", diversity_dial.HELD_OUT, {"n": n})


def _race(who: str) -> Blank:
    asks = f"races of the first {race.BATCH} that the {who.title()} wins"
    return Blank(asks, f"{who}_wins", race.BATCH, {"batch": 1, "maze": ""})


_SWAPPED = f"new mazes of the first {maze_swap.BATCH} that it solves"

QUESTIONS = {
    "home-field": Question(
        {
            "a": Blank("steps that the Specialist takes in Maze A", "steps"),
            "b": Blank("its training score, in percent", "seen", 100),
        },
        needs=("train", "run"),
    ),
    "maze-swap": Question(
        {"a": Blank(_SWAPPED, "solved", maze_swap.BATCH, {"batch": 1, "maze": ""})},
        "It stored a move for each position and never senses walls. Its training score was "
        "measured in the maze it had memorized.",
        needs=("start", "batch", "next"),
    ),
    "diversity-dial": Question(
        {"a": _dial(1), "b": _dial(4), "c": _dial(16), "d": _dial(64)}
        | {"e": Blank("the Compass follower's score, in percent", "compass", 100)},
        "More mazes hold more of the situations that it will meet, and outvote each other's "
        "quirks. The Compass follower learns nothing, so a score near it shows only that the "
        "Generalist has learned to head for the goal.",
        needs=("n",),
    ),
    "gap-chart": Question(
        {
            "a": Blank("percent seen with 1 training maze", "seen", 100, row=0),
            "b": Blank("percent unseen with 1 training maze", "unseen", 100, row=0),
            "c": Blank("percent seen with 64 training mazes", "seen", 100),
            "d": Blank("percent unseen with 64 training mazes", "unseen", 100),
        },
        "Choose by the unseen score. The seen score rewards memorizing, which is easiest with "
        "few mazes. Trained longer in the same few, its unseen score stalls: it needs variety.",
        needs=("answer",),
    ),
    "race": Question(
        {"a": _race("generalist"), "b": _race("specialist")},
        "Results vary with the mazes drawn, so one run can mislead. Repeat over seeds, and "
        "report a mean with an interval.",
        needs=("start", "batch", "next"),
    ),
    "any": Question(look_for="A guess, the result in numbers, and a reason for any difference."),
    "shortcut": Question(
        look_for="With one maze it leans on the timer, which tells it how far along its one route "
        "it is. The training score can't show that; covering or changing one sense at a time does."
    ),
    "shift-test": Question(
        look_for="A change named, with the score before and after it. Training with a change "
        "guards against that change, and promises nothing about others."
    ),
    "offline": Question(
        look_for="The learner can't try anything out, so it knows only the situations in its log. "
        "A log from more mazes covers more of them than a longer log from the same ones."
    ),
    "remedies": Question(
        look_for="A change whose interval includes zero is not shown to help. The baseline has "
        "the same budget, and both are scored in held-out mazes."
    ),
    "doors": Question(
        look_for="A policy with no memory repeats its best guess, even when that has just failed. "
        "Remembering what failed lets it try the others."
    ),
    "context": Question(
        look_for="It learns to use its context only if, in training, the context often held a "
        "route through the same maze, and there were too many mazes to memorize. Even then it "
        "only copies the route: from another start it is no better than the Compass follower."
    ),
}
