"""The offline lab: learning from a fixed log, beside learning by trial and error.

Every bar and every mark on a chart is one Point: a learner, its data, and how many mazes and
transitions it had. "Seen" here starts each training maze from the start it was played from.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from sim.agents import Agent, reinforce
from sim.agents.offline import bc, bcq, cql, iql, q, rcbc, sequence
from sim.agents.offline.log import Log, record
from sim.chance import run_seed
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, columns, each_over_runs, over_runs
from sim.measure.scoring import HELD_OUT, SEEN_EPISODES, SEEN_NUMBERS, control_rates
from sim.settings import BaseSettings, choice, switch, whole
from sim.words import N_
from sim.work import Work
from sim.world.recording import Recording, recordings
from sim.world.rivals import side_by_side
from sim.world.rules import Rule

LEARNERS = {
    "bc": "Cloning",
    "q": "Q-learning",
    "bcq": "BCQ",
    "cql": "CQL",
    "iql": "IQL",
    "rcbc": "By return",
    "reinforce": "Online",
    "bct": "BCT",
    "dt": "DT",
}
SEQUENCE_MODELS = ("bct", "dt")  # slow, and so trained only when asked for
ONLINE = "online"  # the data of the learner that gathers its own
DIVERSITIES = (1, 4, 16, 64, 256)
SIZES = (4000, 40_000)
CHECKPOINTS = (1000, 4000, 10_000, 20_000, 40_000, 80_000, 160_000)

_TUNED = {"q": q, "bcq": bcq, "cql": cql, "iql": iql, "rcbc": rcbc, "reinforce": reinforce}
_SETTINGS = {  # what each one's CANDIDATES are values of
    "q": N_("discount"),
    "bcq": N_("threshold"),
    "cql": N_("penalty"),
    "iql": N_("expectile"),
    "rcbc": N_("target return"),
    "reinforce": N_("step size"),
}


@dataclass(frozen=True)
class Settings(BaseSettings):
    data: str = choice(
        {"expert": "Expert", "mixed": "Mixed", "random": "Random"},
        "Player",
        "Who played while the log was recorded.",
    )
    n: int = whole(40, 1, 256, "Training mazes", "How many mazes the player takes in turn.")
    transitions: int = whole(10_000, 1000, 40_000, "Log length", "How many moves the log holds.")
    senses: str = choice(
        {"local": "Walls and compass", "position": "Position only"},
        "Senses",
        "What counts as the same situation.",
    )
    memory: bool = switch(True, "Memory rule", "Prefer the neighbour it has visited least.")
    runs: int = whole(5, 1, 20, "Runs", "How many times to repeat it all with other mazes.")
    learner: str = choice(LEARNERS, "Learner", "Which to watch. Choosing bct or dt adds its row.")


class Training(NamedTuple):
    """What names a row."""

    learner: str
    data: str
    n: int
    transitions: int


@dataclass(frozen=True)
class Case:
    """One run of one learner, tested after each of the numbers of transitions in `stops`."""

    seed: int
    learner: str
    data: str
    n: int
    stops: tuple[int, ...]
    by_position: bool
    rule: Rule
    recorded: bool  # its episodes are kept, to be watched


@dataclass(frozen=True)
class Controls:
    seed: int
    rule: Rule


type Candidate = tuple[int, float | None]  # transitions, and a value of the learner's setting
type Trained = dict[int, dict[Candidate, Agent]]  # by how many mazes were played in


class Score(NamedTuple):
    validation: int  # mazes solved
    seen: float
    unseen: float
    mazes_played: int  # below n when the transitions run out before the mazes do
    episodes: Mapping[str, Sequence[Recording]]  # "seen" and "unseen", if recorded


@dataclass(frozen=True)
class Point:
    training: Training
    chosen: float | None  # the value of its setting that did best on the validation mazes
    runs: Sequence[Score]  # those measured so far, with that value

    @property
    def setting(self) -> str | None:
        return _SETTINGS.get(self.training.learner)

    @property
    def seen(self) -> Estimate:
        return over_runs([run.seen for run in self.runs], min(self.training.n, SEEN_EPISODES))

    @property
    def unseen(self) -> Estimate:
        return over_runs([run.unseen for run in self.runs], HELD_OUT)

    @property
    def mazes_played(self) -> float:
        """How many mazes its transitions reached, as a mean over runs. It can be far below `n`."""
        return sum(run.mazes_played for run in self.runs) / len(self.runs)

    def columns(self) -> Row:
        return {
            **self.training._asdict(),
            **columns({"seen": self.seen, "unseen": self.unseen}),
            "setting": self.setting,
            "chosen": self.chosen,
            "mazes_played": self.mazes_played,
            "runs": len(self.runs),
        }


@dataclass(frozen=True)
class Result:
    points: Mapping[Training, Point]
    controls: Mapping[str, Estimate]  # untrained and compass, on the unseen mazes

    def rows(self) -> list[Row]:
        return [{**point.columns(), **columns(self.controls)} for point in self.points.values()]


def bars(settings: Settings) -> dict[str, Training]:
    """Every learner, at the chosen settings."""
    return {
        name: Training(name, data, settings.n, settings.transitions)
        for name in LEARNERS
        if name not in SEQUENCE_MODELS or name == settings.learner
        for data in [ONLINE if name == "reinforce" else settings.data]
    }


def rivals(n: int, steps: int) -> tuple[Training, Training]:
    """Cloning an expert, whatever the `data` setting, then trial and error, at one checkpoint."""
    return Training("bc", "expert", n, steps), Training("reinforce", ONLINE, n, steps)


def trainings(settings: Settings) -> list[Training]:
    diversity = [Training("bc", "expert", n, size) for n in DIVERSITIES for size in SIZES]
    checkpoints = [rival for steps in CHECKPOINTS for rival in rivals(settings.n, steps)]
    return [*bars(settings).values(), *diversity, *checkpoints]


@lru_cache(maxsize=256)
def runs_of(settings: Settings, training: Training | None) -> Sequence[Case | Controls]:
    """One case for each run of a training or, for None, of the two controls."""
    seeds = [run_seed(settings.seed, run) for run in range(settings.runs)]
    rule = Rule.MEMORY if settings.memory else Rule.NO_MEMORY
    if training is None:
        return [Controls(seed, rule) for seed in seeds]
    learner, data, n, transitions = training
    is_bar = training in bars(settings).values()
    stops = (transitions,) if is_bar else CHECKPOINTS if n == settings.n else SIZES
    rest = settings.senses == "position", rule, is_bar and learner in ("bc", settings.learner)
    return [Case(seed, learner, data, n, stops, *rest) for seed in seeds]


def run_by_run(settings: Settings, wanted: Iterable[Training | None]) -> list[Case | Controls]:
    by_training = [runs_of(settings, training) for training in wanted]
    return [case for run in zip(*by_training, strict=True) for case in run]


def cases(settings: Settings) -> list[Case | Controls]:
    return run_by_run(settings, [None, *trainings(settings)])


def measure(case: Case | Controls) -> Work[Any]:
    """The Score at each stop, for each candidate value of the learner's setting."""
    if isinstance(case, Controls):
        return control_rates(cached(case.seed, "test", HELD_OUT), case.seed, rule=case.rule)
    trained = yield from (_online if case.data == ONLINE else _offline)(case)
    return dict(each for played in trained for each in _test(case, trained[played], played))


def _offline(case: Case) -> Work[Trained]:
    log = _log(case.seed, case.n, case.data, case.stops[-1], case.by_position)
    trained: Trained = defaultdict(dict)
    for steps in case.stops:  # only cloning has more than one
        agents = trained[min(int(log.episodes[steps - 1]) + 1, case.n)]
        if case.learner in SEQUENCE_MODELS:
            agents[steps, None] = yield from sequence.fit(log, case.seed, case.learner == "dt")
        elif module := _TUNED.get(case.learner):
            agents |= {(steps, value): module.fit(log, value) for value in module.CANDIDATES}
        else:
            agents[steps, None] = bc.fit(log, steps)
    return trained


@lru_cache(maxsize=8)  # six learners read each log
def _log(seed: int, n: int, data: str, transitions: int, by_position: bool) -> Log:
    return record(cached(seed, "train", n), data, transitions, seed, by_position)


def _online(case: Case) -> Work[Trained]:
    task = cached(case.seed, "train", case.n), case.seed, case.stops
    trained: Trained = defaultdict(dict)
    for done, step_size in enumerate(reinforce.CANDIDATES):
        saved = reinforce.checkpoints(
            *task, step_size, random_starts=False, by_position=case.by_position, rule=case.rule
        )
        for steps, (agent, episodes) in zip(case.stops, saved, strict=True):
            trained[min(episodes, case.n)][steps, step_size] = agent
            yield (done + steps / case.stops[-1]) / len(reinforce.CANDIDATES)
    return trained


def _test(case: Case, agents: Mapping[Candidate, Agent], played: int) -> Iterator[Any]:
    spread, each = np.arange(SEEN_EPISODES) * played // SEEN_EPISODES, np.arange(HELD_OUT)
    new = [cached(case.seed, split, HELD_OUT) for split in ("test", "validation")]
    mazes = Mazes.join([cached(case.seed, "train", played).take(spread), *new])
    numbers = np.concatenate([SEEN_NUMBERS, each, each])
    for name, batch in side_by_side(agents, mazes, case.seed, case.rule, numbers=numbers).items():
        seen, unseen, validation = map(batch.take, np.split(np.arange(len(mazes)), 3))
        kept = {}
        if case.recorded:
            kept["seen"] = recordings(seen, case.seed, "train", spread)
            kept["unseen"] = recordings(unseen, case.seed, "test", each)
        yield name, Score(int(validation.solved.sum()), seen.success, unseen.success, played, kept)


def summarize(settings: Settings, measured: Mapping[Any, Any]) -> Result:
    """Of a learner's candidates, the best on validation; a tie goes to the first, the usual one."""

    def so_far(training: Training | None) -> list[Any]:
        return list(takewhile(bool, map(measured.get, runs_of(settings, training))))

    points = {}
    for training in trainings(settings):
        if runs := so_far(training):
            values = getattr(_TUNED.get(training.learner), "CANDIDATES", [None])
            tried = [(training.transitions, value) for value in values]
            best = max(tried, key=lambda each: sum(run[each].validation for run in runs))
            points[training] = Point(training, best[1], [run[best] for run in runs])
    rates = so_far(None)
    return Result(points, each_over_runs(rates, HELD_OUT) if rates else {})
