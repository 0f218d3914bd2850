"""Lab: with the training budget fixed, which remedies help in new mazes, and which do nothing."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from sim.agents import Learner, committee, regularizers, remedies, votes, world_model
from sim.agents.controls import Compass, Untrained
from sim.chance import run_seed
from sim.experiments.training_sets import FAMILIES
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.layouts import STANDARD, Family
from sim.mazes.maze import Maze, Mazes
from sim.measure.intervals import Estimate, columns, gain, over_runs
from sim.measure.scoring import HELD_OUT
from sim.settings import BaseSettings, choice, whole
from sim.work import Work, as_work
from sim.world.recording import Recording, recordings
from sim.world.rivals import side_by_side
from sim.world.rollout import BUDGET
from sim.world.rules import Rule

SIZES = {"votes": (1, 2, 4, 8, 16, 64), "wide": (1, 4, 16)}
BUDGETS = {Rule.MEMORY: BUDGET, Rule.NO_MEMORY: 7}  # 7 is about 100 steps
POOL = 128  # real mazes that choosing by regret picks from
IMAGINED = 256
EXAMPLES = 8
# One maze leaves nothing to spread over, choose among or sample from, so these are their baselines.
NEED_SEVERAL_MAZES = ("more-mazes", "regret", "committee", "committee-no-memory")


@dataclass(frozen=True)
class Settings(BaseSettings):
    runs: int = whole(6, 1, 40, "Runs", "How many times to repeat it all with other mazes.")
    learner: str = choice(
        {"votes": "Vote table", "wide": "Wide view"}, "Learner", "Each has its own remedies."
    )
    dreams: str = choice(
        {"chance": "By chance", "regret": "By regret"},
        "Choose imagined mazes",
        "Take them as they come, or the half where a vote table does worst.",
    )
    mazes: str = choice(
        {"loopy": "With loops", "binary-tree": "Binary tree"},
        "Kind of maze",
        "How the real mazes are made. In binary trees, only imagined mazes are tried.",
    )


def _real(seed: int, n: int, family: Family = STANDARD) -> Mazes:
    return cached(seed, "train", n, family)


@lru_cache(maxsize=1)  # each smaller set begins the largest
def _most_regretted(seed: int) -> Mazes:
    return remedies.by_regret(_real(seed, POOL), SIZES["votes"][-1], seed)


def _imagined(seed: int, n: int, family: Family, count: int = IMAGINED) -> Mazes:
    return world_model.fit(_real(seed, n, family)).imagine(count, seed)


MAZES: dict[str, Callable[[int, int, Family], Mazes]] = {  # what to train on, from a seed and n
    "real": _real,
    "one": lambda seed, n, family: _real(seed, 1, family),
    "unturned": lambda seed, n, _: remedies.turnable(seed, n),
    "turned": lambda seed, n, _: remedies.symmetries(remedies.turnable(seed, n)),
    "regret": lambda seed, n, _: _most_regretted(seed).first(n),
    "new goals": lambda seed, n, family: world_model.with_new_goals(
        _real(seed, n, family), IMAGINED, seed
    ),
    "lattice": lambda seed, n, family: world_model.lattice(family.size).imagine(IMAGINED, seed),
    "imagined by chance": _imagined,
    "imagined by regret": lambda seed, n, family: remedies.by_regret(
        _imagined(seed, n, family, 2 * IMAGINED), IMAGINED, seed
    ),
}
ANY_SIZE = ("one", "lattice")  # these are the same whatever n is
LEARNERS: dict[str, Learner] = {
    "untrained": lambda mazes, seed: Untrained(),
    "compass": lambda mazes, seed: Compass(),
    "votes": votes.train,
    "routes": remedies.along_routes,
    "noisy routes": partial(remedies.along_routes, noise=remedies.ACTION_NOISE),
    "committee": committee.train,
    **regularizers.LEARNERS,
}


class Recipe(NamedTuple):
    learner: str  # in LEARNERS
    mazes: str = "real"  # in MAZES
    rule: Rule = Rule.MEMORY


def comparisons(settings: Settings) -> dict[str, dict[str, Recipe]]:
    """For each remedy, its agents by column: `unseen` has the remedy, and `baseline` has not."""
    plain = Recipe(settings.learner)
    pairs = {
        "more-mazes": (Recipe("routes"), Recipe("routes", "one")),
        "action-noise": (Recipe("noisy routes"), Recipe("routes")),
        "symmetry": (Recipe("votes", "turned"), Recipe("votes", "unturned")),
        "regret": (Recipe("votes", "regret"), plain),
        "committee": (Recipe("committee"), plain),
        "committee-no-memory": (
            Recipe("committee", rule=Rule.NO_MEMORY),
            Recipe("votes", rule=Rule.NO_MEMORY),
        ),
    }
    if settings.learner == "wide":
        pairs = {name: (Recipe(name), plain) for name in regularizers.LEARNERS if name != "wide"}
    if FAMILIES[settings.mazes] != STANDARD:
        pairs = {}
    pairs["imagined"] = Recipe(settings.learner, f"imagined by {settings.dreams}"), plain
    agents = {
        name: {"unseen": remedy, "baseline": baseline}
        | {control: Recipe(control, "one", remedy.rule) for control in ("untrained", "compass")}
        for name, (remedy, baseline) in pairs.items()
    }
    agents["imagined"]["new_goals"] = Recipe(settings.learner, "new goals")
    agents["imagined"]["lattice"] = Recipe(settings.learner, "lattice")
    return agents


@dataclass(frozen=True)
class Case:
    seed: int
    recipe: Recipe
    family: str  # in FAMILIES
    sizes: tuple[int, ...]  # one agent for each
    recorded: bool  # only the first run is kept to be watched


class Score(NamedTuple):
    unseen: float
    episodes: Sequence[Recording] = ()
    examples: Sequence[Maze] = ()  # of what it trained on, unless those were the real mazes


@dataclass(frozen=True)
class Point:
    remedy: str
    n: int
    runs: Mapping[str, Sequence[Score]]  # by column; the runs that all of them have finished

    @cached_property
    def rates(self) -> dict[str, Estimate]:
        rates = {column: over_runs(self._by_run(column), HELD_OUT) for column in self.runs}
        return rates | {"gain": self.gain_over("baseline")}

    @property
    def cannot_differ(self) -> bool:
        """Whether the remedy is the very same agent as its baseline, so that nothing is tested."""
        return self.n == 1 and self.remedy in NEED_SEVERAL_MAZES

    def gain_over(self, column: str) -> Estimate:
        return gain(self._by_run("unseen"), self._by_run(column), HELD_OUT)

    def _by_run(self, column: str) -> list[float]:
        return [run.unseen for run in self.runs[column]]

    def row(self) -> Row:
        runs = len(self.runs["unseen"])
        return {"remedy": self.remedy, "n": self.n, **columns(self.rates), "runs": runs}


@dataclass(frozen=True)
class Result:
    points: Mapping[tuple[str, int], Point]  # by remedy and n

    def rows(self) -> list[Row]:
        return [point.row() for point in self.points.values()]


@lru_cache(maxsize=256)
def runs_of(settings: Settings, recipe: Recipe, n: int) -> Sequence[Case]:
    """Vote tables train so quickly that those of every size are tested together."""
    sizes = (
        (1,) if recipe.mazes in ANY_SIZE else (n,) if settings.learner == "wide" else SIZES["votes"]
    )
    return [
        Case(run_seed(settings.seed, run), recipe, settings.mazes, sizes, run == 0)
        for run in range(settings.runs)
    ]


def run_by_run(settings: Settings, recipes: Collection[Recipe], sizes: Iterable[int]) -> list[Case]:
    by_agent = [runs_of(settings, recipe, n) for n in sizes for recipe in recipes]
    return [case for run in zip(*by_agent, strict=True) for case in run]


def cases(settings: Settings) -> list[Case]:
    recipes = [recipe for each in comparisons(settings).values() for recipe in each.values()]
    return run_by_run(settings, recipes, SIZES[settings.learner])


def measure(case: Case) -> Work[dict[int, Score]]:
    (learner, source, rule), seed, family = case.recipe, case.seed, FAMILIES[case.family]
    training, agents, scores = {n: MAZES[source](seed, n, family) for n in case.sizes}, {}, {}
    for n, mazes in training.items():
        agents[n] = yield from as_work(LEARNERS[learner](mazes, seed))
    held_out = cached(seed, "test", HELD_OUT, family)
    is_made = source.startswith(("turned", "imagined", "lattice", "new goals"))
    for n, played in side_by_side(agents, held_out, seed, rule, BUDGETS[rule]).items():
        scores[n] = Score(played.success)
        if case.recorded:
            examples = training[n].take(np.arange(EXAMPLES) * len(training[n]) // EXAMPLES)
            episodes = recordings(played, seed, "test", range(HELD_OUT), family)
            scores[n] = Score(played.success, episodes, list(examples) if is_made else [])
    return scores


def summarize(settings: Settings, measured: Mapping[Case, Mapping[int, Score]]) -> Result:
    def so_far(recipe: Recipe, n: int) -> list[Score]:
        done = takewhile(measured.__contains__, runs_of(settings, recipe, n))
        return [measured[case][1 if recipe.mazes in ANY_SIZE else n] for case in done]

    points = {}
    for remedy, recipes in comparisons(settings).items():
        for n in SIZES[settings.learner]:
            runs = {name: so_far(recipe, n) for name, recipe in recipes.items()}
            if done := min(map(len, runs.values())):
                points[remedy, n] = Point(remedy, n, {name: runs[name][:done] for name in runs})
    return Result(points)
