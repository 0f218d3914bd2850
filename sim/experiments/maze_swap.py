"""Episode 2: the Specialist keeps its arrows, start and goal. Only the walls change."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sim import chance
from sim.agents.specialist import Specialist
from sim.arrays import Ints
from sim.experiments.home_field import maze_a, trained_at_home
from sim.formats import code
from sim.formats.table import Row
from sim.mazes.generate import generate
from sim.mazes.maze import Mazes
from sim.measure.intervals import wilson
from sim.measure.scoring import control_rates
from sim.settings import BaseSettings, choice, own_maze, whole
from sim.world.rollout import Ending, Rollouts, rollout
from sim.world.rules import Rule

BATCH = 100
_BLOCK = 128  # held-out layouts looked at together


@dataclass(frozen=True)
class Settings(BaseSettings):
    walls: str = choice(
        {"new": "New maze", "one-wall": "One wall added", "home": "Home"},
        "Walls",
        "Where the Specialist is tested.",
    )
    draw: int = whole(1, 1, 500, "New maze", "Which new maze; the tally covers all up to it.")
    wall: int = whole(0, 0, 9999, "Added wall", "Which of the possible places gets the wall.")
    batch: int = whole(0, 0, 10, "Hundred", "Which hundred new mazes to run at once; 0 for none.")
    maze: str = own_maze("Test in this maze instead.")


@dataclass(frozen=True)
class Case:
    """The Specialist in `count` mazes of one kind, from number `first` on."""

    seed: int
    walls: str  # new, one-wall, home, or a maze code
    first: int = 0
    count: int = 1
    watched: bool = True  # whether to keep its routes


@dataclass(frozen=True)
class Trials:
    endings: Ints
    controls: dict[str, float]
    attempts: Rollouts | None

    def count(self, ending: Ending) -> int:
        return int((self.endings == ending).sum())

    def row(self, name: str) -> Row:
        total = len(self.endings)
        solved = wilson(self.count(Ending.SOLVED), total).columns("solved")
        failed = {end.name.lower(): self.count(end) / total for end in list(Ending)[1:]}
        return {"test": name, "mazes": total, **solved, **failed, **self.controls}


@dataclass(frozen=True)
class Result:
    agent: Specialist
    tests: dict[str, Trials]  # home, shown, tally and perhaps hundred
    own_maze: bool  # then the tally and the hundred, which are of other mazes, have no row

    def rows(self) -> list[Row]:
        names = ["home", "shown"] if self.own_maze else self.tests
        return [self.tests[name].row(name) for name in names]


def _tests(settings: Settings) -> dict[str, Case]:
    seed, walls = settings.seed, settings.maze or settings.walls
    number = {"new": settings.draw - 1, "one-wall": settings.wall}.get(walls, 0)
    tests = {
        "home": Case(seed, "home"),
        "shown": Case(seed, walls, number),
        "tally": Case(seed, "new", 0, settings.draw, watched=False),
    }
    if settings.batch:
        tests["hundred"] = Case(seed, "new", (settings.batch - 1) * BATCH, BATCH)
    return tests


def cases(settings: Settings) -> list[Case]:
    return list(_tests(settings).values())


def measure(case: Case) -> Trials:
    seed, numbers = case.seed, np.arange(case.count)
    if case.walls == "new":
        numbers += case.first
        mazes = _new_mazes(seed, case.first + case.count).take(numbers)
    elif case.walls == "one-wall" and (options := _with_a_way_round(seed)):
        mazes = options.take(numbers + case.first % len(options))
    elif case.walls in ("home", "one-wall"):
        mazes = Mazes.of([maze_a(seed)])
    else:
        mazes = Mazes.of([code.decode(case.walls)])
    attempts = rollout(trained_at_home(seed), mazes, seed, Rule.BARE, numbers=numbers)
    controls = control_rates(mazes, seed, numbers=numbers)
    return Trials(attempts.endings, controls, attempts if case.watched else None)


def summarize(settings: Settings, measured: dict[Case, Trials]) -> Result | None:
    if len(measured) < len(set(cases(settings))):
        return None
    tests = {name: measured[case] for name, case in _tests(settings).items()}
    return Result(trained_at_home(settings.seed), tests, bool(settings.maze))


def with_one_wall(seed: int) -> Mazes:
    """Maze A with a wall on the Specialist's route, in each place from the start to the goal."""
    home = Mazes.of([maze_a(seed)])
    route = rollout(trained_at_home(seed), home, seed, Rule.BARE).route(0)[1:-1]
    copies = home.take(np.zeros(len(route), int))
    copies.walls.reshape(len(route), -1)[np.arange(len(route)), route] = True
    return Mazes.solve(copies.walls, copies.starts, copies.goals)


def _with_a_way_round(seed: int) -> Mazes:
    blocked = with_one_wall(seed)
    blocked = blocked.take(chance.shuffled(len(blocked), seed, "added wall"))
    return blocked.take(blocked.shortest > 0)


def _new_mazes(seed: int, count: int) -> Mazes:
    blocks: list[Mazes] = []
    while sum(map(len, blocks)) < count:
        blocks.append(_swapped_block(seed, len(blocks)))
    return Mazes.join(blocks)


@lru_cache(maxsize=64)
def _swapped_block(seed: int, index: int) -> Mazes:
    """Held-out layouts with Maze A's start and goal, leaving out those with a wall on either."""
    home = Mazes.of([maze_a(seed)])
    walls = generate(seed, "test", _BLOCK, first=index * _BLOCK).walls
    on_ends = walls.reshape(_BLOCK, -1)[:, [home.starts[0], home.goals[0]]]
    walls = walls[~on_ends.any(axis=1)]
    return Mazes.solve(walls, home.starts.repeat(len(walls)), home.goals.repeat(len(walls)))
