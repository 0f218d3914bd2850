"""Episode 5: races in mazes that no runner has seen.

The Specialist meets the Generalist. The Compass follower, which learns nothing, then meets the
Generalist, and in the final the Wide view.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sim.agents import Agent, wide
from sim.agents.controls import CONTROLS
from sim.agents.votes import count_votes
from sim.arrays import Floats, Ints
from sim.experiments.home_field import trained_at_home
from sim.formats import code
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure.intervals import wilson
from sim.measure.scoring import SEEN_NUMBERS, seen_episodes
from sim.settings import BaseSettings, own_maze, switch, whole
from sim.work import Work
from sim.world.rollout import Rollouts, rollout
from sim.world.rules import Rule

TRAINING_MAZES = {"specialist": 1, "generalist": 40, "third": 1, "wide": 1024}
BATCH = 100
FIRST_ROUND = "generalist", "specialist"
TWIST = "generalist", "compass"
FINAL = "wide", "compass"


@dataclass(frozen=True)
class Settings(BaseSettings):
    draw: int = whole(1, 1, 500, "Race", "Which race; the scoreboard covers all up to it.")
    batch: int = whole(0, 0, 10, "Hundred", "Which hundred races to run at once; 0 for none.")
    bare: bool = switch(False, "Bare Specialist", "Take away the Specialist's memory rule.")
    third: bool = switch(False, "Third runner", "Add a Generalist trained in only one maze.")
    maze: str = own_maze("Race in this maze instead.")
    final: bool = switch(False, "Final", "Race the Wide view against the Compass follower.")


@dataclass(frozen=True)
class Heat:
    """Races in `count` held-out mazes from number `first` on, or in one maze given by its code."""

    seed: int
    bare: bool
    third: bool
    first: int
    count: int
    maze: str = ""


@dataclass(frozen=True)
class WideTraining:
    seed: int


@dataclass(frozen=True)
class Runner:
    agent: Agent
    seen: float | None = None  # its training score; a control has none
    rule: Rule = Rule.MEMORY


@dataclass(frozen=True)
class Lane:
    """One runner's part in a heat."""

    seen: float | None
    times: Floats  # (races,) steps to the goal; infinite where it failed
    attempt: Rollouts | None  # kept for a single race, to watch

    @property
    def success(self) -> float:
        return float(np.isfinite(self.times).mean())


type Races = dict[str, Lane]


def outcomes(races: Races, pair: tuple[str, str]) -> Ints:
    """For each race: 0 if the first of the pair wins, 1 the second, 2 a tie, 3 if both fail."""
    first, second = (races[who].times for who in pair)
    return np.select([first < second, second < first, np.isfinite(first)], [0, 1, 2], default=3)


def scoreboard(races: Races, pair: tuple[str, str]) -> list[int]:
    return [int((outcomes(races, pair) == outcome).sum()) for outcome in range(4)]


@dataclass(frozen=True)
class Result:
    tests: dict[str, Races]  # shown and tally; perhaps hundred, or else for the final, first
    own_maze: bool  # then the tally and the hundred, which are of other mazes, have no row

    def rows(self) -> list[Row]:
        names = ["shown"] if self.own_maze else self.tests
        return [_row(name, self.tests[name]) for name in names if name != "first"]


def _row(name: str, races: Races) -> Row:
    total = len(races["generalist"].times)
    row: dict[str, str | float] = {"test": name, "races": total}
    rounds = {FIRST_ROUND: "", FINAL: "final_"} if "wide" in races else {FIRST_ROUND: ""}
    for pair, prefix in rounds.items():
        columns = f"{pair[0]}_wins", f"{pair[1]}_wins", f"{prefix}tie", f"{prefix}neither"
        for column, count in zip(columns, scoreboard(races, pair), strict=True):
            row |= wilson(count, total).columns(column)
    for who, lane in races.items():
        if lane.seen is None:
            row[who] = lane.success
        else:
            row |= {f"{who}_seen": lane.seen, f"{who}_unseen": lane.success}
    return row


def _heats(settings: Settings) -> dict[str, Heat]:
    field, draw = (settings.seed, settings.bare, settings.third), settings.draw
    heats = {
        "shown": Heat(*field, 0, 1, settings.maze) if settings.maze else Heat(*field, draw - 1, 1),
        "tally": Heat(*field, 0, draw),
    }
    if settings.batch:
        heats["hundred"] = Heat(*field, (settings.batch - 1) * BATCH, BATCH)
    elif settings.final and not settings.maze:  # one race proves little
        heats["first"] = Heat(*field, 0, BATCH)
    return heats


def cases(settings: Settings) -> list[Heat | WideTraining]:
    return [*_heats(settings).values(), *[WideTraining(settings.seed)] * settings.final]


def measure(case: Heat | WideTraining) -> Races | Work[Runner]:
    if isinstance(case, WideTraining):
        return _train_wide(case.seed)
    runners = _runners(case.seed, case.bare, case.third)
    return {who: _race(runner, case) for who, runner in runners.items()}


def summarize(settings: Settings, measured: dict[Heat | WideTraining, Any]) -> Result | None:
    """The Wide view runs its lanes here, so that one long training serves every heat. Until it
    is trained, there are only the others' lanes."""
    if not measured.keys() >= {*_heats(settings).values()}:
        return None
    finalist = measured.get(WideTraining(settings.seed))
    return Result(
        {
            name: measured[heat] | ({"wide": _race(finalist, heat)} if finalist else {})
            for name, heat in _heats(settings).items()
        },
        bool(settings.maze),
    )


def _race(runner: Runner, heat: Heat) -> Lane:
    numbers = heat.first + np.arange(heat.count)
    if heat.maze:
        mazes = Mazes.of([code.decode(heat.maze)])
    else:
        mazes = cached(heat.seed, "test", heat.first + heat.count).take(numbers)
    attempts = rollout(runner.agent, mazes, heat.seed, runner.rule, numbers=numbers)
    times = np.where(attempts.solved, attempts.steps, np.inf)
    return Lane(runner.seen, times, attempts if heat.count == 1 else None)


def _entered(who: str, agent: Agent, seed: int, rule: Rule = Rule.MEMORY) -> Runner:
    starts = seen_episodes(cached(seed, "train", TRAINING_MAZES[who]), seed)
    return Runner(agent, rollout(agent, starts, seed, rule, numbers=SEEN_NUMBERS).success, rule)


def _train_wide(seed: int) -> Work[Runner]:
    agent = yield from wide.train(cached(seed, "train", TRAINING_MAZES["wide"]), seed)
    return _entered("wide", agent, seed)


@lru_cache(maxsize=32)
def _runners(seed: int, bare: bool, third: bool) -> dict[str, Runner]:
    rule = Rule.BARE if bare else Rule.MEMORY
    runners = {"specialist": _entered("specialist", trained_at_home(seed), seed, rule)}
    for who in ("generalist", "third") if third else ("generalist",):
        runners[who] = _entered(who, count_votes(cached(seed, "train", TRAINING_MAZES[who])), seed)
    return runners | {who: Runner(control) for who, control in CONTROLS.items()}
