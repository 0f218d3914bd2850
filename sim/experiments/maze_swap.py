"""Episode 2: the Specialist keeps its arrows, start and goal. Only the walls change."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sim import chance
from sim.agents.specialist import Specialist
from sim.experiments import Progress, Row, within
from sim.experiments.home_field import maze_a, trained_at_home
from sim.formats import code
from sim.mazes.generate import generate
from sim.mazes.maze import Mazes, Position
from sim.measure.intervals import wilson
from sim.measure.scoring import measuring_controls
from sim.settings import BaseSettings, choice, own_maze, whole
from sim.work import Work, complete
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
class Trials:
    """The Specialist's episodes in some mazes, and what the controls solve there."""

    episodes: Rollouts
    controls: dict[str, float]

    def count(self, ending: Ending) -> int:
        return int((self.episodes.endings == ending).sum())

    def row(self, name: str) -> Row:
        total = len(self.episodes.endings)
        return {
            "test": name,
            "mazes": total,
            **wilson(self.count(Ending.SOLVED), total).columns("solved"),
            **{
                ending.name.lower(): self.count(ending) / total
                for ending in Ending
                if ending != Ending.SOLVED
            },
            **self.controls,
        }


@dataclass(frozen=True)
class Result:
    agent: Specialist
    home: Trials
    shown: Trials
    added_wall: Position | None
    tally: Trials
    hundred: Trials | None

    def rows(self) -> list[Row]:
        tests = {
            "home": self.home,
            "shown": self.shown,
            "tally": self.tally,
            "hundred": self.hundred,
        }
        return [trials.row(name) for name, trials in tests.items() if trials]


def run(settings: Settings) -> Iterator[Progress[Result]]:
    seed = settings.seed
    agent = trained_at_home(seed)

    def testing(mazes: Mazes, first: int = 0) -> Work[Trials]:
        numbers = first + np.arange(len(mazes))
        episodes = rollout(agent, mazes, seed, Rule.BARE, numbers=numbers)
        return Trials(episodes, (yield from measuring_controls(mazes, seed, numbers=numbers)))

    def test(mazes: Mazes, first: int = 0) -> Trials:
        return complete(testing(mazes, first))

    home = test(Mazes.of([maze_a(seed)]))
    new = yield from _new_mazes(seed, max(settings.draw, settings.batch * BATCH))
    shown, added_wall = home, None
    if settings.maze:
        shown = yield from within(testing(Mazes.of([code.decode(settings.maze)])), 0.8, 0)
    elif settings.walls == "new":
        shown = test(new.take(slice(settings.draw - 1, settings.draw)), settings.draw - 1)
    elif settings.walls == "one-wall" and (options := _with_one_wall(home.episodes, seed)):
        shown = test(options.take(np.array([settings.wall % len(options)])))
        row, col = np.argwhere(shown.episodes.mazes.walls[0] & ~maze_a(seed).walls)[0].tolist()
        added_wall = row, col
    yield Progress(0.9)
    hundred = None
    if settings.batch:
        first = (settings.batch - 1) * BATCH
        hundred = test(new.take(slice(first, first + BATCH)), first)
    yield Progress(
        1, Result(agent, home, shown, added_wall, test(new.first(settings.draw)), hundred)
    )


def _new_mazes(seed: int, count: int) -> Generator[Progress[Result], None, Mazes]:
    blocks: list[Mazes] = []
    while (found := sum(map(len, blocks))) < count:
        yield Progress(0.8 * found / count)
        blocks.append(_swapped_block(seed, len(blocks)))
    return Mazes.join(blocks).first(count)


@lru_cache(maxsize=64)
def _swapped_block(seed: int, index: int) -> Mazes:
    """Held-out layouts with Maze A's start and goal, leaving out those with a wall on either."""
    home = Mazes.of([maze_a(seed)])
    walls = generate(seed, "test", _BLOCK, first=index * _BLOCK).walls
    on_ends = walls.reshape(_BLOCK, -1)[:, [home.starts[0], home.goals[0]]]
    walls = walls[~on_ends.any(axis=1)]
    return Mazes.solve(walls, home.starts.repeat(len(walls)), home.goals.repeat(len(walls)))


def _with_one_wall(home: Rollouts, seed: int) -> Mazes:
    """Maze A with a wall on the agent's route, in each place that leaves a way round."""
    route = np.array(home.route(0)[1:-1])
    route = route[chance.shuffled(len(route), seed, "added wall")]
    copies = home.mazes.take(np.zeros(len(route), int))
    copies.walls.reshape(len(route), -1)[np.arange(len(route)), route] = True
    blocked = Mazes.solve(copies.walls, copies.starts, copies.goals)
    return blocked.take(blocked.shortest > 0)
