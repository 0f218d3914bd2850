"""Lab: an agent that may look at a step timer learns to lean on it, until mazes are many."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from types import MappingProxyType

import numpy as np

from sim.agents.committee import side_by_side
from sim.agents.controls import Compass, Untrained
from sim.agents.tree import SENSES, Lessons, Tree, TreeAgent, grow
from sim.chance import run_seed
from sim.experiments import Progress, Row, within
from sim.mazes.generate import cached
from sim.mazes.layouts import Loopy
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, SEEN_EPISODES
from sim.settings import BaseSettings, switch, whole
from sim.world.rollout import Rollouts, rollout

FAMILY = Loopy(size=21)  # in the usual 13×13 the effect is half as large
SIZES = (1, 4, 16, 64, 256)
_BLOCK = 64  # mazes made between two reports of progress


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(1, 1, 256, "Training mazes", "How many mazes it learns from.")
    cover_walls: bool = switch(False, "Cover the walls", "Hide the four wall sensors from it.")
    cover_compass: bool = switch(False, "Cover the compass", "Hide the compass from it.")
    cover_timer: bool = switch(False, "Cover the timer", "Hide the step timer from it.")
    clock: int = whole(0, -10, 10, "Clock error", "Steps by which its timer runs ahead.")
    runs: int = whole(12, 1, 40, "Runs", "How many times to repeat it all with other mazes.")

    def tamper(self, tree: Tree) -> TreeAgent:
        covered = tuple(sense for sense in SENSES if getattr(self, f"cover_{sense}"))
        return TreeAgent(tree, covered, self.clock)


@dataclass(frozen=True)
class Point:
    n: int
    rates: Mapping[str, Estimate]  # seen, SENSE_masked, unseen, untrained, compass
    roots: Mapping[str, float]  # the share of runs whose tree asks about each sense first


@dataclass(frozen=True)
class Result:
    n: int  # the dial's
    sizes: Sequence[int]  # SIZES and the dial's n
    runs: int
    points: Sequence[Point]  # those finished so far, by n; the dial's is finished first
    every_run: Sequence[Rollouts] = ()  # so far: in its training mazes, as the reader set things

    @property
    def current(self) -> Point | None:
        return next((point for point in self.points if point.n == self.n), None)

    @cached_property
    def tampered(self) -> Estimate | None:
        """The dial's seen score over all runs, with the reader's covers and clock."""
        rates = [episodes.success for episodes in self.every_run]
        return over_runs(rates, min(self.n, SEEN_EPISODES)) if len(rates) == self.runs else None

    def rows(self) -> list[Row]:
        return [self._row(point) for point in self.points]

    def _row(self, point: Point) -> Row:
        row: dict[str, float | None] = {"n": point.n}
        for name, estimate in point.rates.items():
            row |= estimate.columns(name)
        row |= {f"{sense}_at_root": share for sense, share in point.roots.items()}
        if self.tampered and point.n == self.n:
            return row | self.tampered.columns("tampered")
        return row | dict.fromkeys(("tampered", "tampered_low", "tampered_high"))


def run(settings: Settings) -> Iterator[Progress[Result]]:
    """First the agents to watch, then the dial's point, then the rest of the chart."""
    n, seeds = settings.n, tuple(run_seed(settings.seed, run) for run in range(settings.runs))
    sizes = sorted({n, *SIZES})
    todo = [size for size in dict.fromkeys((n, *SIZES)) if not _kept(size, seeds)]
    points = [point for size in sizes if size not in todo for point in _kept(size, seeds)]
    result, share = Result(n, sizes, len(seeds), points), 1 / (len(todo) + 1)
    for run, seed in enumerate(seeds):
        done = share * run / len(seeds)
        # With the trees already grown the wait is short, and half a picture would only flicker.
        yield Progress(done, result if n in todo else None)
        yield from (Progress(done) for _ in _prepare(seed, n))
        episodes = rollout(settings.tamper(_tree(seed, n)), _home(seed, n), seed)
        result = replace(result, every_run=(*result.every_run, episodes))
    for index, size in enumerate(todo, start=1):
        yield Progress(index * share, result)
        point = yield from within(_point(size, seeds), index * share, share)
        _kept(size, seeds)[:] = [point]
        result = replace(result, points=sorted([*result.points, point], key=lambda each: each.n))
    yield Progress(1, result)


def _point(n: int, seeds: Sequence[int]) -> Generator[float, None, Point]:
    runs, roots = [], []
    for run, seed in enumerate(seeds):
        yield from (run / len(seeds) for _ in _prepare(seed, n))
        roots.append(_root(seed, n))
        yield run / len(seeds)
        rates = dict(_seen(seed, n))
        yield run / len(seeds)
        runs.append(rates | {"unseen": _unseen(seed, n)} | _controls(seed))
    # A seen score rests on as many different episodes as there are training mazes.
    trials = dict.fromkeys(("unseen", "untrained", "compass"), HELD_OUT)
    estimates = {
        name: over_runs([run[name] for run in runs], trials.get(name, min(n, SEEN_EPISODES)))
        for name in runs[0]
    }
    return Point(n, estimates, {sense: roots.count(sense) / len(roots) for sense in SENSES})


def _prepare(seed: int, n: int) -> Iterator[None]:
    """Make a run's mazes in short steps, so that they are there when asked for."""
    for made in range(0, n, _BLOCK):
        yield
        cached(seed, "train", made + 1, FAMILY)
    yield
    _held_out(seed)
    yield


def _home(seed: int, n: int) -> Mazes:
    """40 episodes spread over the training mazes, each from the start it was trained on."""
    return cached(seed, "train", n, FAMILY).take(np.arange(SEEN_EPISODES) * n // SEEN_EPISODES)


def _held_out(seed: int) -> Mazes:
    return cached(seed, "test", HELD_OUT, FAMILY)


@lru_cache(maxsize=256)
def _kept(n: int, seeds: tuple[int, ...]) -> list[Point]:
    """A place for a finished point. It stays empty if the work is stopped part of the way."""
    return []


@lru_cache(maxsize=64)  # up to 0.3 MB each; the scores below outlast their trees
def _tree(seed: int, n: int) -> Tree:
    return grow(Lessons.along_routes(cached(seed, "train", n, FAMILY)))


@lru_cache(maxsize=4096)
def _root(seed: int, n: int) -> str | None:
    return _tree(seed, n).root_sense


@lru_cache(maxsize=4096)
def _seen(seed: int, n: int) -> MappingProxyType[str, float]:
    tree = _tree(seed, n)
    agents = {f"{sense}_masked": TreeAgent(tree, (sense,)) for sense in SENSES}
    episodes = side_by_side({"seen": TreeAgent(tree), **agents}, _home(seed, n), seed)
    return MappingProxyType({name: run.success for name, run in episodes.items()})


@lru_cache(maxsize=4096)
def _unseen(seed: int, n: int) -> float:
    return rollout(TreeAgent(_tree(seed, n)), _held_out(seed), seed).success


@lru_cache(maxsize=256)
def _controls(seed: int) -> MappingProxyType[str, float]:
    episodes = side_by_side({"untrained": Untrained(), "compass": Compass()}, _held_out(seed), seed)
    return MappingProxyType({name: run.success for name, run in episodes.items()})
