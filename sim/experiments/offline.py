"""The offline lab: learning from a fixed log, beside learning by trial and error.

Every bar and every mark on a chart is one Point: a learner, its data, and how many mazes and
transitions it had. "Seen" here starts each training maze from the start it was played from.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sim.agents import Agent
from sim.agents.offline import bc, bcq, cql, iql, q, rcbc
from sim.agents.offline.log import Log, record
from sim.agents.reinforce import Reinforce
from sim.chance import run_seed
from sim.experiments import Progress, Row, within
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, SEEN_EPISODES, SEEN_NUMBERS, Scores, control_rates
from sim.settings import BaseSettings, choice, switch, whole
from sim.world.rollout import Rollouts, rollout
from sim.world.rules import Rule

LEARNERS = {
    "bc": "Cloning",
    "q": "Plain Q-learning",
    "bcq": "BCQ",
    "cql": "CQL",
    "iql": "IQL",
    "rcbc": "Return-conditioned cloning",
    "reinforce": "REINFORCE (online)",
}
ONLINE = "online"  # the data of the learner that gathers its own
DIVERSITIES = (1, 4, 16, 64, 256)
SIZES = (4000, 40_000)
CHECKPOINTS = (1000, 4000, 10_000, 20_000, 40_000, 80_000, 160_000)

_OFFLINE = {"bc": bc, "q": q, "bcq": bcq, "cql": cql, "iql": iql, "rcbc": rcbc}
_STEP_SIZES = (1.0, 0.3)  # REINFORCE's candidates

type _Saved = dict[int, tuple[Agent, int]]  # by steps: the agent, and the episodes it had begun


@dataclass(frozen=True)
class Settings(BaseSettings):
    data: str = choice(
        {"expert": "Expert", "mixed": "Mixed", "random": "Random"},
        "Data",
        "Who played while the log was recorded.",
    )
    n: int = whole(40, 1, 256, "Training mazes", "How many mazes the log is spread over.")
    transitions: int = whole(10_000, 1000, 40_000, "Transitions", "How many moves the log holds.")
    senses: str = choice(
        {"local": "Walls and compass", "position": "Position only"},
        "Senses",
        "What counts as the same situation.",
    )
    memory: bool = switch(True, "Memory rule", "Prefer the neighbour it has visited least.")
    runs: int = whole(5, 1, 20, "Runs", "How many times to repeat it all with other mazes.")


class Case(NamedTuple):
    learner: str
    data: str
    n: int
    transitions: int


@dataclass(frozen=True)
class Point:
    case: Case
    setting: str | None  # the name of what was chosen on the validation mazes, if anything
    chosen: float | None
    mazes_played: float  # below n when the transitions run out before the mazes do
    seen: Estimate
    unseen: Estimate
    to_watch: Sequence[Scores]  # for each run, its share of 40 episodes; one run may be unlucky

    def episode(self, where: str, number: int) -> tuple[Rollouts, int]:
        """One of those, "seen" or "unseen": its batch and its place there. The runs take turns."""
        place, run = divmod(number, len(self.to_watch))
        return getattr(self.to_watch[run], where), place

    def columns(self) -> Row:
        return {
            **self.case._asdict(),
            **self.seen.columns("seen"),
            **self.unseen.columns("unseen"),
            "setting": self.setting,
            "chosen": self.chosen,
            "mazes_played": self.mazes_played,
        }


@dataclass(frozen=True)
class Result:
    """Each part holds the points finished so far."""

    controls: Mapping[str, Estimate]  # untrained and compass, on the unseen mazes
    bars: Sequence[Point] = ()  # every learner, at the chosen settings
    diversity: Sequence[Point] = ()  # cloning an expert, at each of DIVERSITIES and SIZES
    checkpoints: Sequence[Point] = ()  # at each of CHECKPOINTS: cloning an expert, then REINFORCE
    wanted: list[Case] = field(default_factory=list)  # a page may list the cases to compute next

    def point(self, case: Case) -> Point | None:
        points = (*self.bars, *self.diversity, *self.checkpoints)
        return next((point for point in points if point.case == case), None)

    def rows(self) -> list[Row]:
        controls = {
            column: value
            for name, estimate in self.controls.items()
            for column, value in estimate.columns(name).items()
        }
        points = {point.case: point for point in (*self.bars, *self.diversity, *self.checkpoints)}
        return [{**point.columns(), **controls} for point in points.values()]


def bar_case(settings: Settings, learner: str) -> Case:
    data = settings.data if learner in _OFFLINE else ONLINE
    return Case(learner, data, settings.n, settings.transitions)


def rivals(n: int, steps: int) -> tuple[Case, Case]:
    """Imitation, then trial and error, at one checkpoint."""
    return Case("bc", "expert", n, steps), Case("reinforce", ONLINE, n, steps)


def run(settings: Settings) -> Iterator[Progress[Result]]:
    conditions, rates = Conditions.of(settings), []
    for seed in conditions.seeds:
        yield Progress(0)
        rates.append(_controls(seed, conditions.rule))
    controls = {name: over_runs([one[name] for one in rates], HELD_OUT) for name in rates[0]}

    parts = (
        [bar_case(settings, learner) for learner in LEARNERS],
        [Case("bc", "expert", mazes, size) for mazes in DIVERSITIES for size in SIZES],
        [case for steps in CHECKPOINTS for case in rivals(settings.n, steps)],
    )
    cases = list(dict.fromkeys(case for part in parts for case in part))
    points = {case: point for case in cases for point in _kept(conditions, case)}
    wanted: list[Case] = []
    bench = Bench(conditions, settings.transitions)
    while True:
        done = len(points) / len(cases)
        bars, diversity, checkpoints = ([points[c] for c in part if c in points] for part in parts)
        yield Progress(done, Result(controls, bars, diversity, checkpoints, wanted))
        if done == 1:
            return
        case = next(case for case in (*wanted, *cases) if case not in points)
        part = next(part for part in parts if case in part)
        bench.log_length = max(other.transitions for other in part)
        points[case] = yield from bench.measure(case, done, 1 / len(cases))
        _kept(conditions, case)[:] = [points[case]]


class Conditions(NamedTuple):
    """What all the points of one result have in common."""

    seeds: tuple[int, ...]  # one for each run
    by_position: bool
    rule: Rule

    @classmethod
    def of(cls, settings: Settings) -> "Conditions":
        return cls(
            tuple(run_seed(settings.seed, run) for run in range(settings.runs)),
            settings.senses == "position",
            Rule.MEMORY if settings.memory else Rule.NO_MEMORY,
        )


class _Trained(NamedTuple):
    agent: Agent
    played: Mazes  # the training mazes that its data came from


class Bench:
    """Measures cases, carrying logs and online training over from one to the next."""

    def __init__(self, conditions: Conditions, *stops: int) -> None:
        """`stops` are steps, besides CHECKPOINTS, at which the online learner will be wanted."""
        self.conditions = conditions
        self._stops = {*CHECKPOINTS, *stops}
        self.log_length = 0  # record at least this much, if a longer log will be wanted soon
        self._source = ("", 0)  # the data and the number of mazes of the logs in hand
        self._logs: dict[int, Log] = {}  # by seed
        self._learners: dict[tuple[int, int, float], tuple[Reinforce, _Saved]] = {}

    def measure(
        self, case: Case, start: float = 0, share: float = 1
    ) -> Generator[Progress[Any], None, Point]:
        """Train with each candidate setting, and test the one that validates best over the runs."""
        seeds, _, rule = self.conditions
        setting, candidates = "step size", _STEP_SIZES
        if case.data != ONLINE:
            setting, candidates = _OFFLINE[case.learner].SETTING, _OFFLINE[case.learner].CANDIDATES

        train = self._online if case.data == ONLINE else self._offline
        trained: dict[float, list[_Trained]] = {value: [] for value in candidates}
        validated = dict.fromkeys(candidates, 0)
        for index, seed in enumerate(seeds):
            done = start + share * index / len(seeds)
            for value in candidates:
                one = yield from within(train(case, value, seed), done, 0)
                trained[value].append(one)
                if len(candidates) > 1:
                    yield Progress(done)
                    validation = cached(seed, "validation", HELD_OUT)
                    validated[value] += int(rollout(one.agent, validation, seed, rule).solved.sum())
        chosen = max(candidates, key=validated.__getitem__)  # a tie goes to the usual value

        scores = []
        for seed, one in zip(seeds, trained[chosen], strict=True):
            yield Progress(done)
            scores.append(_score(one, seed, rule))
        return Point(
            case,
            setting,
            chosen if setting else None,
            sum(len(one.played) for one in trained[chosen]) / len(seeds),
            over_runs([one.seen.success for one in scores], min(case.n, SEEN_EPISODES)),
            over_runs([one.unseen.success for one in scores], HELD_OUT),
            [_share(one, run, len(seeds)) for run, one in enumerate(scores)],
        )

    def _offline(self, case: Case, value: float, seed: int) -> Generator[float, None, _Trained]:
        yield 0
        mazes, source = cached(seed, "train", case.n), (case.data, case.n)
        if source != self._source:
            self._source, self._logs = source, {}
        if seed not in self._logs or len(self._logs[seed].moves) < case.transitions:
            length = max(self.log_length, case.transitions)
            by_position = self.conditions.by_position
            self._logs[seed] = yield from record(mazes, case.data, length, seed, by_position)
        log = self._logs[seed].first(case.transitions)
        agent = yield from _OFFLINE[case.learner].fit(log, value)
        return _Trained(agent, mazes.first(int(log.episodes[-1]) + 1))

    def _online(self, case: Case, value: float, seed: int) -> Generator[float, None, _Trained]:
        yield 0
        _, by_position, rule = self.conditions
        mazes, key = cached(seed, "train", case.n), (seed, case.n, value)
        if key not in self._learners:
            learner = Reinforce(
                mazes, seed, value, random_starts=False, by_position=by_position, rule=rule
            )
            self._learners[key] = learner, {}
        learner, saved = self._learners[key]
        # Training can't go back, so it saves each checkpoint that it passes.
        for steps in sorted({*self._stops, case.transitions}):
            if steps <= case.transitions and steps not in saved:
                saved[steps] = yield from learner.train_to(steps)
        agent, episodes = saved[case.transitions]
        return _Trained(agent, mazes.first(episodes))


def _score(trained: _Trained, seed: int, rule: Rule) -> Scores:
    spread = np.arange(SEEN_EPISODES) * len(trained.played) // SEEN_EPISODES
    both = Mazes.join([trained.played.take(spread), cached(seed, "test", HELD_OUT)])
    numbers = np.concatenate([SEEN_NUMBERS, np.arange(HELD_OUT)])
    episodes = rollout(trained.agent, both, seed, rule, numbers=numbers)
    return Scores(episodes.take(slice(SEEN_EPISODES)), episodes.take(slice(SEEN_EPISODES, None)))


def _share(scores: Scores, run: int, runs: int) -> Scores:
    """A copy of every `runs`-th episode."""
    mine = np.arange(run, HELD_OUT, runs)
    share = Scores(scores.seen.take(mine), scores.unseen.take(mine))
    for episodes in (share.seen, share.unseen):
        for array in (*vars(episodes).values(), *vars(episodes.mazes).values()):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False  # they are kept, and shared between visitors
    return share


@lru_cache(maxsize=96)  # three whole results, about 15 MB
def _kept(conditions: Conditions, case: Case) -> list[Point]:
    """A place for a finished point. It stays empty if the work is stopped part of the way."""
    return []


@lru_cache(maxsize=128)
def _controls(seed: int, rule: Rule) -> dict[str, float]:
    return control_rates(cached(seed, "test", HELD_OUT), seed, rule)
