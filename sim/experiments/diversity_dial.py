"""Episode 3: the same learner, trained on more and more mazes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from sim.agents.votes import count_votes
from sim.arrays import Floats
from sim.chance import run_seed
from sim.experiments.training_sets import FAMILIES, mazes_setting, training_set, vary_setting
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, columns, each_over_runs, wilson
from sim.measure.scoring import SEEN_EPISODES, control_rates, score
from sim.measure.voters import Voters, find_voters
from sim.settings import BaseSettings, choice, number, switch, whole
from sim.world.rollout import BUDGET, Rollouts
from sim.world.rules import Rule
from sim.world.senses import situations

HELD_OUT = 30
ENOUGH = 24  # of those: four in five
STOPS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
VARIETIES = ("walls", "goals", "both")
TRAINING_SHOWN = 8


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(1, 1, STOPS[-1], "Training mazes", "How many mazes it learns from.")
    budget: float = number(
        BUDGET, 1, 12, "Step budget", "Steps allowed, as a multiple of the shortest route."
    )
    memory: bool = switch(True, "Memory rule", "Prefer the neighbour it has visited least.")
    senses: str = choice(
        {"local": "Walls and compass", "position": "Position only"},
        "Senses",
        "What counts as the same situation.",
    )
    mazes: str = mazes_setting()
    vary: str = vary_setting()
    why: bool = switch(False, "Show why", "Trace the votes in one held-out maze to their source.")
    runs: int = whole(0, 0, 50, "Runs", "Average each kind of variety over these; 0 for none.")


@dataclass(frozen=True)
class Case:
    """`wanted` is one of the keys of `_MEASURES`."""

    wanted: str
    settings: Settings


@dataclass(frozen=True)
class Result:
    n: int
    first_mazes: Mazes  # of the training set
    votes_in_a: Floats  # (tiles, moves) what the vote table says on each tile of Maze A
    votes_in_new: Floats  # and on each tile of the first held-out maze
    seen: float
    unseen: Rollouts
    controls: dict[str, float]
    enough: int | None = None  # the first of the STOPS at which it solves ENOUGH, if any does
    voters: Voters | None = None
    averages: Mapping[str, Estimate] = field(default_factory=dict)  # of each variety, and baseline
    examples: Mapping[str, Mazes] = field(default_factory=dict)  # each variety's first mazes

    @property
    def scores(self) -> tuple[Estimate, Estimate]:
        """Seen and unseen."""
        seen = wilson(round(self.seen * SEEN_EPISODES), SEEN_EPISODES)
        return seen, wilson(int(self.unseen.solved.sum()), HELD_OUT)

    def rows(self) -> list[Row]:
        rates = columns(dict(zip(("seen", "unseen"), self.scores, strict=True)))
        row = {"n": self.n, **rates, "recognized": self.unseen.recognized, **self.controls}
        return [row | columns({f"mean_{vary}": mean for vary, mean in self.averages.items()})]


def cases(settings: Settings) -> list[Case]:
    plain = replace(settings, why=False, runs=0)
    wanted = [Case("agent", plain), Case("enough", replace(plain, n=1))]
    if settings.why:
        wanted.append(Case("voters", replace(plain, n=STOPS[-1], budget=BUDGET, memory=True)))
    seeds = (run_seed(settings.seed, run) for run in range(settings.runs))
    return [*wanted, *(Case("varieties", replace(plain, seed=seed, vary="both")) for seed in seeds)]


def measure(case: Case) -> Any:
    return _MEASURES[case.wanted](case.settings)


def summarize(settings: Settings, measured: Mapping[Case, Any]) -> Result | None:
    found = {case.wanted: value for case, value in measured.items()}
    if "agent" not in found or (settings.why and "voters" not in found):
        return None
    runs = [value for case, value in measured.items() if case.wanted == "varieties"]
    varieties = VARIETIES if settings.runs else ()
    result: Result = found["agent"]
    return replace(
        result,
        enough=found.get("enough"),
        voters=found.get("voters"),
        averages=each_over_runs(runs, HELD_OUT) if runs else {},
        examples={v: _training(replace(settings, vary=v, n=min(settings.n, 4))) for v in varieties},
    )


def train_and_test(settings: Settings) -> Result:
    seed, rule = settings.seed, Rule.MEMORY if settings.memory else Rule.NO_MEMORY
    training = _training(settings)
    agent = count_votes(training, by_position=settings.senses == "position")
    held_out, controls = _test(seed, settings.mazes, rule, settings.budget)
    scores = score(agent, training, held_out, seed, rule, settings.budget)
    in_a, in_new = (
        agent.votes if agent.by_position else agent.votes[situations(mazes.first(1))[0]]
        for mazes in (training, held_out)
    )
    shown = training.first(TRAINING_SHOWN)
    return Result(settings.n, shown, in_a, in_new, scores.seen.success, scores.unseen, controls)


def _enough(settings: Settings) -> int | None:
    results = (train_and_test(replace(settings, n=n)) for n in STOPS)
    return next((each.n for each in results if each.unseen.solved.sum() >= ENOUGH), None)


def _voters(settings: Settings) -> Voters:
    new = cached(settings.seed, "test", 1, FAMILIES[settings.mazes])
    return find_voters(_training(settings), new, by_position=settings.senses == "position")


def _varieties(settings: Settings) -> dict[str, float]:
    results = {vary: train_and_test(replace(settings, vary=vary)) for vary in VARIETIES}
    return {vary: each.unseen.success for vary, each in results.items()} | results["both"].controls


_MEASURES = {"agent": train_and_test, "enough": _enough, "voters": _voters, "varieties": _varieties}


def _training(settings: Settings) -> Mazes:
    return training_set(settings.seed, settings.n, settings.vary, FAMILIES[settings.mazes])


@lru_cache(maxsize=64)
def _test(seed: int, mazes: str, rule: Rule, budget: float) -> tuple[Mazes, dict[str, float]]:
    """The held-out mazes and the baselines' scores in them, which no turn of the dial changes."""
    held_out = cached(seed, "test", HELD_OUT, FAMILIES[mazes])
    return held_out, control_rates(held_out, seed, rule=rule, budget=budget)
