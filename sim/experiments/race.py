"""Episode 5: the Specialist against the Generalist, in mazes that neither has seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sim.agents import Agent
from sim.agents.votes import count_votes
from sim.arrays import Ints
from sim.experiments import Progress, Row, within
from sim.experiments.home_field import trained_at_home
from sim.formats import code
from sim.mazes.generate import cached, gathering
from sim.mazes.maze import Mazes
from sim.measure.intervals import wilson
from sim.measure.scoring import SEEN_NUMBERS, measuring_controls, seen_episodes
from sim.settings import BaseSettings, own_maze, switch, whole
from sim.work import Work, complete
from sim.world.rollout import Rollouts, playing, rollout
from sim.world.rules import Rule

GENERALIST_MAZES = 40
BATCH = 100
OUTCOMES = ("generalist", "specialist", "tie", "neither")


@dataclass(frozen=True)
class Settings(BaseSettings):
    draw: int = whole(1, 1, 500, "Race", "Which race; the scoreboard covers all up to it.")
    batch: int = whole(0, 0, 10, "Hundred", "Which hundred races to run at once; 0 for none.")
    bare: bool = switch(False, "Bare Specialist", "Take away the Specialist's memory rule.")
    third: bool = switch(False, "Third runner", "Add a Generalist trained in only one maze.")
    maze: str = own_maze("Race in this maze instead.")


@dataclass(frozen=True)
class Runner:
    agent: Agent
    rule: Rule
    seen: float  # its training score


@dataclass(frozen=True)
class Races:
    episodes: dict[str, Rollouts]  # specialist, generalist and perhaps third
    controls: dict[str, float]

    @property
    def outcomes(self) -> Ints:
        """For each race an index into OUTCOMES. The fewer steps to the goal win."""
        generalist, specialist = (
            np.where(self.episodes[who].solved, self.episodes[who].steps, np.inf)
            for who in OUTCOMES[:2]
        )
        cases = [generalist < specialist, specialist < generalist, np.isfinite(generalist)]
        return np.select(cases, [0, 1, 2], default=3)

    def scoreboard(self) -> dict[str, int]:
        return dict(zip(OUTCOMES, np.bincount(self.outcomes, minlength=4).tolist(), strict=True))


@dataclass(frozen=True)
class Result:
    runners: dict[str, Runner]
    shown: Races
    tally: Races
    hundred: Races | None

    def rows(self) -> list[Row]:
        groups = {"shown": self.shown, "tally": self.tally, "hundred": self.hundred}
        return [self._row(name, races) for name, races in groups.items() if races]

    def _row(self, name: str, races: Races) -> Row:
        total = len(races.outcomes)
        row: dict[str, str | float] = {"test": name, "races": total}
        for outcome, count in races.scoreboard().items():
            column = f"{outcome}_wins" if outcome in self.runners else outcome
            row |= wilson(count, total).columns(column)
        for who, runner in self.runners.items():
            row |= {f"{who}_seen": runner.seen, f"{who}_unseen": races.episodes[who].success}
        return row | races.controls


def run(settings: Settings) -> Iterator[Progress[Result]]:
    seed, draw = settings.seed, settings.draw
    runners = _runners(seed, settings.bare, settings.third)

    def race(mazes: Mazes, first: int = 0) -> Work[Races]:
        numbers, episodes = first + np.arange(len(mazes)), {}
        for who, each in runners.items():
            episodes[who] = yield from playing(each.agent, mazes, seed, each.rule, numbers=numbers)
        return Races(episodes, (yield from measuring_controls(mazes, seed, numbers=numbers)))

    needed = max(draw, settings.batch * BATCH)
    held_out = yield from within(gathering(seed, "test", needed), 0, 0.5)
    if settings.maze:
        shown = yield from within(race(Mazes.of([code.decode(settings.maze)])), 0.6, 0)
    else:
        shown = complete(race(held_out.take(slice(draw - 1, draw)), draw - 1))
    hundred = None
    if settings.batch:
        yield Progress(0.8)
        first = (settings.batch - 1) * BATCH
        hundred = complete(race(held_out.take(slice(first, first + BATCH)), first))
    yield Progress(1, Result(runners, shown, complete(race(held_out.first(draw))), hundred))


@lru_cache(maxsize=32)
def _runners(seed: int, bare: bool, third: bool) -> dict[str, Runner]:
    def runner(agent: Agent, training: Mazes, rule: Rule = Rule.MEMORY) -> Runner:
        seen = rollout(agent, seen_episodes(training, seed), seed, rule, numbers=SEEN_NUMBERS)
        return Runner(agent, rule, seen.success)

    many = cached(seed, "train", GENERALIST_MAZES)
    one = many.first(1)
    runners = {
        "specialist": runner(trained_at_home(seed), one, Rule.BARE if bare else Rule.MEMORY),
        "generalist": runner(count_votes(many), many),
    }
    if third:
        runners["third"] = runner(count_votes(one), one)
    return runners
