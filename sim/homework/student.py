"""Fits a student's plain class to the learners and the rollout that the experiments use."""

import inspect
import operator
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim import chance
from sim.arrays import Floats, Ints
from sim.errors import MazegapError, quoted
from sim.homework.blame import AgentError, blamed, defined_at
from sim.homework.view import view_of
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVE_NAMES, MOVES
from sim.measure.scoring import SEEN_EPISODES, SEEN_NUMBERS, Scores, seen_episodes
from sim.world.rollout import BUDGET, Rollouts, World, rollout
from sim.world.rules import Rule
from sim.world.senses import Senses

type Maker = Callable[[], Any]  # a student's class, or a function that makes their agent

_METHODS = {"train": ("mazes", "seed"), "act": ("view",), "reset": ()}


@dataclass
class Student(World):
    """A trained agent, in the middle of one episode.

    It stands between the rollout and the real world too, so that a move the agent names can take
    the place of the one that the rule chose.
    """

    agent: Any
    n: int  # how many mazes it trained on
    world: World
    maze: str = ""  # which it is in, for messages
    named_move: int | None = None

    def begin(self, world: World, seed: int, number: int) -> None:
        self.world = world
        if number >= SEEN_NUMBERS[0]:
            maze = f"training maze {(number - SEEN_NUMBERS[0]) * self.n // SEEN_EPISODES}"
        else:
            maze = f"test maze {number}"
        self.maze = f"{maze} of seed {seed}, after training on {_count(self.n)}"
        random.seed(int(chance.bits(seed, "student's episode", number)[0]))
        if reset := getattr(self.agent, "reset", None):
            _call(f"in reset(), before {self.maze}", reset)

    def preferences(self, senses: Senses) -> Floats:
        view = view_of(senses)
        during = f"on step {view.step} at {view.position} in {self.maze}"
        answer = _call(during, self.agent.act, view)
        self.named_move = _as_move(answer)
        if self.named_move is not None:
            return np.eye(len(MOVES))[[self.named_move]]
        if (scores := _as_scores(answer)) is not None:
            # Only their order matters, and ranks are safe however large the scores are.
            ranks = 1 + (scores[:, None] > scores).sum(axis=1)
            return np.array([ranks * scores.any()], np.float32)
        shown = " ".join(quoted(answer, 60).split())
        raise AgentError(
            f"{defined_at(self.agent.act)}act() returned {shown} {during}; it must return a move "
            f"(0 to 3, or {', '.join(map(repr, MOVE_NAMES))}) or four numbers that score the moves."
        )

    def sense(self, senses: Senses) -> Senses:
        return self.world.sense(senses)

    def act(self, senses: Senses, moves: Ints) -> Ints:
        chosen = moves if self.named_move is None else np.array([self.named_move])
        return self.world.act(senses, chosen)

    def land(self, senses: Senses, tiles: Ints) -> Ints:
        return self.world.land(senses, tiles)


def name_of(make: Maker) -> str:
    """What to call the agent. Refuses anything that cannot make new ones."""
    if not isinstance(make, type) and hasattr(make, "act"):
        name = type(make).__name__
        raise MazegapError(f"Pass the class {name}, not {name}(): each training needs a new agent.")
    if not callable(make):
        raise MazegapError(f"The agent must be a class with train() and act(), not {quoted(make)}.")
    make = getattr(make, "func", make)  # see through functools.partial
    return make.__name__ if isinstance(make, type) else "Your agent"


def train(make: Maker, mazes: Mazes, seed: int) -> Student:
    """Make a new agent and train it."""
    random.seed(seed)
    agent = _call("while making the agent", make)
    _check_methods(agent)
    _call(f"while training on {_count(len(mazes))} of seed {seed}", agent.train, list(mazes), seed)
    return Student(agent, len(mazes), World())


def play(
    student: Any,
    mazes: Mazes,
    seed: int,
    rule: Rule = Rule.MEMORY,
    budget: float = BUDGET,
    world: World | None = None,
    numbers: Ints | None = None,
) -> Rollouts:
    """`rollout` for a Student: one episode after another, so that it may remember things."""
    numbers = np.arange(len(mazes)) if numbers is None else numbers
    episodes = []
    for index, number in enumerate(numbers.tolist()):
        student.begin(world or World(), seed, number)
        one = slice(index, index + 1)
        episodes.append(
            rollout(student, mazes.take(one), seed, rule, budget, student, numbers[one])
        )
    return Rollouts(
        mazes,
        np.concatenate([episode.endings for episode in episodes]),
        np.concatenate([episode.steps for episode in episodes]),
        _padded([episode.tiles[0] for episode in episodes]),
        _padded([episode.moves[0] for episode in episodes]),
        _padded([episode.preferences[0] for episode in episodes]),
    )


def score(student: Any, training: Mazes, held_out: Mazes, seed: int) -> Scores:
    """`sim.measure.scoring.score` for a Student: the same episodes, with the same luck."""
    seen = play(student, seen_episodes(training, seed), seed, numbers=SEEN_NUMBERS)
    return Scores(seen, play(student, held_out, seed))


def _call(during: str, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except BaseException as error:  # sys.exit() too
        raise blamed(error, during, function) from error


def _check_methods(agent: object) -> None:
    for name, parameters in _METHODS.items():
        method: Any = getattr(agent, name, None)
        if method is None and name == "reset":
            continue
        try:
            inspect.signature(method).bind(*parameters)
        except TypeError:
            wanted = f"{name}({', '.join(('self', *parameters))})"
            owner = type(agent).__name__
            raise AgentError(f"{defined_at(method)}{owner} needs a method {wanted}.") from None
        except ValueError:
            pass  # a compiled function, which does not say what it takes


def _as_move(answer: Any) -> int | None:
    if isinstance(answer, str):
        return MOVE_NAMES.index(answer) if answer in MOVE_NAMES else None
    try:
        move = operator.index(answer)
    except TypeError:
        return None
    return move if 0 <= move < len(MOVES) and not isinstance(answer, bool) else None


def _as_scores(answer: Any) -> Floats | None:
    try:
        scores = np.asarray(answer)
    except Exception:  # ragged lists, and other libraries' arrays, refuse in their own ways
        return None
    if scores.shape != (len(MOVES),) or scores.dtype.kind not in "biuf" or np.isnan(scores).any():
        return None
    return scores.astype(float)


def _padded(records: Sequence[Any]) -> Any:
    """Arrays of (steps, ...) as one of (episodes, longest, ...), with zeros after each."""
    longest = max(records, key=len)
    padded = np.zeros((len(records), *longest.shape), longest.dtype)
    for row, record in zip(padded, records, strict=True):
        row[: len(record)] = record
    return padded


def _count(mazes: int) -> str:
    return "1 maze" if mazes == 1 else f"{mazes} mazes"
