"""Fits a student's plain class to the learners and the rollout that the experiments use."""

import inspect
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim import chance
from sim.arrays import Floats, Ints
from sim.errors import MazegapError, quoted
from sim.homework.blame import AgentError, blamed, defined_at
from sim.homework.env import TrainingEnv, as_move
from sim.homework.loading import AgentFile
from sim.homework.slips import train_is_a_helper
from sim.homework.snapshot import Snapshot
from sim.homework.view import View, view_of
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVE_NAMES, MOVES
from sim.measure.scoring import SEEN_EPISODES, SEEN_NUMBERS, Scores, seen_episodes
from sim.words import gettext
from sim.world.rollout import BUDGET, Rollouts, World, rollout
from sim.world.rules import Rule
from sim.world.senses import Senses

type Maker = Callable[[], Any] | AgentClass | AgentFile

_PARAMETERS = {"train": ("mazes", "seed"), "learn": ("env", "seed"), "act": ("view",), "reset": ()}


class AgentClass:
    """A class, or a function that makes an agent. It can't be run afresh as a file is, so whatever
    its instances share is put back after each training."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.notes: list[str] = []
        self._make, self._untrained = make, Snapshot(make, strict=True)

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            yield
        finally:
            self.load()

    def load(self) -> Callable[[], Any]:
        if names := ", ".join(self._untrained.restore()):
            self.notes[:] = [f"Each training had its own copy of {names}, which was not kept."]
        return self._make


@dataclass
class Student(World):
    """A trained agent, in the middle of one episode.

    It stands between the rollout and the real world too, so that a move the agent names can take
    the place of the one that the rule chose.
    """

    agent: Any
    n: int  # how many mazes it trained on
    world: World
    steps: int | None = None  # how many it took in training, if it learned from reward
    has_secret_test: bool = False  # if so, its test mazes are not those of its seed
    maze: str = ""  # which it is in, for messages
    named_move: int | None = None
    learned: bool = True  # False if its training took no step, or changed nothing
    trained: Snapshot | None = None  # every episode starts from this

    def begin(self, world: World, seed: int, number: int) -> None:
        self.world = world
        if number >= SEEN_NUMBERS[0]:
            maze = f"training maze {(number - SEEN_NUMBERS[0]) * self.n // SEEN_EPISODES}"
        else:
            maze = f"test maze {number}"
        is_secret = self.has_secret_test and number < SEEN_NUMBERS[0]
        maze += " of the test seed" if is_secret else f" of seed {seed}"
        self.maze = f"{maze}, after training on {count_mazes(self.n)}"
        if self.trained:
            self.trained.restore()
        random.seed(int(chance.bits(seed, "student's episode", number)[0]))
        if reset := getattr(self.agent, "reset", None):
            _call(f"in reset(), before {self.maze}", reset)

    def preferences(self, senses: Senses) -> Floats:
        return self.answer(view_of(senses))

    def answer(self, view: View) -> Floats:
        during = f"on step {view.step} at {view.position} in {self.maze}"
        answer = _call(during, self.agent.act, view)
        self.named_move = as_move(answer)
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
    if isinstance(make, AgentFile):
        return make.name
    if not isinstance(make, type) and hasattr(make, "act"):
        name = type(make).__name__
        raise MazegapError(f"Pass the class {name}, not {name}(): each training needs a new agent.")
    if not callable(make):
        raise MazegapError(f"The agent must be a class with an act() method, not {quoted(make)}.")
    make = getattr(make, "func", make)  # see through functools.partial
    return make.__name__ if isinstance(make, type) else "Your agent"


def running(make: Maker) -> AbstractContextManager[None]:
    """What training and testing must be within."""
    return nullcontext() if callable(make) else make.running()


def train(make: Maker, mazes: Mazes, seed: int) -> Student:
    """Make a new agent and train it."""
    random.seed(seed)
    factory = make if callable(make) else make.load()
    random.seed(seed)
    agent = _call("while making the agent", factory)
    way = _method(agent, *(["learn"] if train_is_a_helper(agent) else ["train", "learn"]))
    if isinstance(make, AgentFile) and hasattr(agent, "train") and hasattr(agent, "learn"):
        words = gettext(
            "It has both learn() and train(), and only {method}() is called. If the other is a "
            "helper, give it another name.",
            method=way,
        )
        make.note(words)
    _method(agent, "act")
    if getattr(agent, "reset", None) is not None:
        _method(agent, "reset")
    training = f"while training on {count_mazes(len(mazes))} of seed {seed}"
    untrained, steps = Snapshot(agent), None
    if way == "learn":
        steps = _learn(agent, mazes, seed, training)
    else:
        _call(training, agent.train, list(mazes), seed)
    learned = steps != 0 and untrained.has_changed()
    return Student(agent, len(mazes), World(), steps, learned=learned, trained=Snapshot(agent))


def play(
    student: Any,
    mazes: Mazes,
    seed: int,
    rule: Rule = Rule.MEMORY,
    budget: float = BUDGET,
    world: World | None = None,
    numbers: Ints | None = None,
) -> Rollouts:
    """`rollout` for a Student: one episode after another, each from the agent as it was trained."""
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


def _learn(agent: Any, mazes: Mazes, seed: int, training: str) -> int:
    env = TrainingEnv(mazes, seed)
    try:
        agent.learn(env, seed)
    except BaseException as error:
        raise blamed(error, env.whereabouts() + training, agent.learn) from error
    return env.steps


def _call(during: str, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except BaseException as error:  # sys.exit() too
        raise blamed(error, during, function) from error


def _method(agent: object, *names: str) -> str:
    """The first of these methods that the agent has, with the right parameters."""
    methods: dict[str, Any] = {name: getattr(agent, name, None) for name in names}
    for name, method in methods.items():
        try:
            inspect.signature(method).bind(*_PARAMETERS[name])
        except TypeError:
            continue
        except ValueError:
            pass  # a compiled function, which does not say what it takes
        return name
    wanted = " or ".join(f"{name}({', '.join(('self', *_PARAMETERS[name]))})" for name in names)
    place = "".join(map(defined_at, list(filter(None, methods.values()))[:1]))
    raise AgentError(f"{place}{type(agent).__name__} needs a method {wanted}.")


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


def count_mazes(mazes: int) -> str:
    return "1 maze" if mazes == 1 else f"{mazes} mazes"
