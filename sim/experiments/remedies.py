"""Lab: with the training budget fixed, which remedies help in new mazes, and which do nothing.

Every remedy is measured at every n, so choosing among them costs nothing.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from sim.agents import Agent, Training, remedies
from sim.agents.committee import side_by_side
from sim.agents.controls import Compass, Untrained
from sim.chance import run_seed
from sim.experiments import Progress, Row, within
from sim.mazes.generate import cached
from sim.measure.intervals import Estimate, bootstrap, over_runs
from sim.measure.scoring import HELD_OUT
from sim.settings import BaseSettings, whole
from sim.world.rollout import BUDGET, Rollouts
from sim.world.rules import Rule

SIZES = (1, 2, 4, 8, 16, 64)
LOOSE_BUDGET = 7  # about 100 steps, for agents without the memory rule


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(6, 1, 40, "Runs", "How many times to repeat it all with other mazes.")


@dataclass(frozen=True)
class Remedy:
    label: str
    baseline_label: str
    held_fixed: str  # what the remedy and its baseline get equally
    agent: str  # in TRAININGS
    baseline: str
    rule: Rule = Rule.MEMORY


TRAININGS: dict[str, Callable[[int, int], Training]] = {
    "routes": remedies.along_routes,
    "one maze": lambda seed, n: remedies.along_routes(seed, 1),
    "noisy routes": partial(remedies.along_routes, noise=remedies.ACTION_NOISE),
    "unturned": remedies.unturned,
    "turned": remedies.turned,
    "every tile": remedies.every_tile,
    "regret": remedies.by_regret,
    "committee": remedies.by_committee,
}
_STEPS = f"{remedies.LABELLED_STEPS:,} steps labelled by the solver"
_MAZES = "the same n mazes, with every tile labelled"
REMEDIES = {
    "more-mazes": Remedy("More mazes", "One maze", _STEPS, "routes", "one maze"),
    "action-noise": Remedy(
        "Action noise", "No noise", f"the same n mazes and {_STEPS}", "noisy routes", "routes"
    ),
    "symmetry": Remedy("Rotations and mirrors", "As drawn", _MAZES, "turned", "unturned"),
    "regret": Remedy(
        "Chosen by regret",
        "Chosen by chance",
        "n mazes to learn from, with every tile labelled",
        "regret",
        "every tile",
    ),
    "committee": Remedy("A committee", "One table", _MAZES, "committee", "every tile"),
    "committee-no-memory": Remedy(
        "A committee, no memory rule",
        "One table, no memory rule",
        _MAZES,
        "committee",
        "every tile",
        Rule.NO_MEMORY,
    ),
}
_BUDGETS = {Rule.MEMORY: BUDGET, Rule.NO_MEMORY: LOOSE_BUDGET}
_CONTROLS: dict[str, Agent] = {"untrained": Untrained(), "compass": Compass()}


@dataclass(frozen=True)
class Point:
    remedy: str
    n: int
    rates: dict[str, Estimate]  # unseen, baseline, gain, untrained, compass
    with_remedy: Rollouts  # in the first run's held-out mazes
    baseline: Rollouts  # in the same mazes, with the same luck

    def row(self) -> Row:
        row: dict[str, str | float] = {"remedy": self.remedy, "n": self.n}
        for name, estimate in self.rates.items():
            row |= estimate.columns(name)
        return row


@dataclass(frozen=True)
class Result:
    points: Sequence[Point]  # those finished so far; all remedies finish each n together
    wanted: list[int] = field(default_factory=list)  # a page may list the n to compute next

    def curve(self, remedy: str) -> list[Point]:
        return [point for point in self.points if point.remedy == remedy]

    def point(self, remedy: str, n: int) -> Point | None:
        return next((point for point in self.curve(remedy) if point.n == n), None)

    def rows(self) -> list[Row]:
        return [point.row() for remedy in REMEDIES for point in self.curve(remedy)]


type Played = dict[Rule, dict[str, Rollouts]]  # one run: by rule, then by agent


def run(settings: Settings) -> Iterator[Progress[Result]]:
    seeds = [run_seed(settings.seed, run) for run in range(settings.runs)]
    share = 1 / (len(SIZES) * len(seeds))
    result, finished = Result(()), list[int]()
    yield Progress(0, result)
    while todo := [n for n in (*result.wanted, *SIZES) if n not in finished]:
        n, points = todo[0], list(result.points)
        runs: list[Played] = []
        for seed in seeds:
            done = (len(finished) * len(seeds) + len(runs)) * share
            runs.append((yield from within(_play(seed, n), done, share)))
        for name in REMEDIES:
            yield Progress(done + share * 0.9)
            points.append(_point(name, n, runs))
        finished.append(n)
        result = Result(sorted(points, key=lambda point: point.n), result.wanted)
        yield Progress(len(finished) / len(SIZES), result)


def _play(seed: int, n: int) -> Generator[float, None, Played]:
    agents = dict(_CONTROLS)
    for index, (name, training) in enumerate(TRAININGS.items()):
        agents[name] = yield from _at(index / len(TRAININGS) / 2, training(seed, n))
    played: Played = {}
    for rule, budget in _BUDGETS.items():
        yield 0.5 + len(played) / 4
        pairs = [(each.agent, each.baseline) for each in REMEDIES.values() if each.rule is rule]
        players = {name: agents[name] for names in (*pairs, _CONTROLS) for name in names}
        played[rule] = side_by_side(players, cached(seed, "test", HELD_OUT), seed, rule, budget)
    return played


def _at(done: float, training: Training) -> Training:
    """A training too short to be worth a progress of its own."""
    while True:
        try:
            next(training)
        except StopIteration as end:
            agent: Agent = end.value
            return agent
        yield done


def _point(name: str, n: int, played: Sequence[Played]) -> Point:
    remedy = REMEDIES[name]
    runs = [run[remedy.rule] for run in played]
    agents = {"unseen": remedy.agent, "baseline": remedy.baseline} | {c: c for c in _CONTROLS}
    rates = {
        column: over_runs([run[agent].success for run in runs], HELD_OUT)
        for column, agent in agents.items()
    }
    gain = bootstrap([run[remedy.agent].success - run[remedy.baseline].success for run in runs])
    if len(runs) < 5:  # too few to resample: allow whatever the two intervals allow
        unseen, baseline = rates["unseen"], rates["baseline"]
        gain = Estimate(gain.value, unseen.low - baseline.high, unseen.high - baseline.low)
    return Point(name, n, rates | {"gain": gain}, runs[0][remedy.agent], runs[0][remedy.baseline])
