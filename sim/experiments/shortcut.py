"""Lab: an agent that may look at a step timer learns to lean on it, until mazes are many."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from sim.agents.controls import CONTROLS
from sim.agents.tree import SENSES, Tree, demonstrations, grow
from sim.arrays import Bools
from sim.chance import run_seed
from sim.formats.table import Row
from sim.mazes.generate import cached
from sim.mazes.layouts import Loopy
from sim.mazes.maze import Mazes
from sim.measure.intervals import Estimate, over_runs
from sim.measure.scoring import HELD_OUT, SEEN_EPISODES
from sim.settings import BaseSettings, switch, whole
from sim.world.rivals import side_by_side
from sim.world.rollout import Rollouts, rollout

FAMILY = Loopy(size=21)  # in the usual 13×13 the effect is half as large
SIZES = (1, 4, 16, 64, 256)
HURT = SEEN_EPISODES // 10  # an agent that solves this many fewer episodes counts as hurt


@dataclass(frozen=True)
class Settings(BaseSettings):
    n: int = whole(1, 1, 256, "Training mazes", "How many mazes it learns from.")
    cover_walls: bool = switch(False, "Cover the walls", "Hide the four wall sensors from it.")
    cover_compass: bool = switch(False, "Cover the compass", "Hide the compass from it.")
    cover_timer: bool = switch(False, "Cover the timer", "Hide the step timer from it.")
    clock: int = whole(0, -10, 10, "Timer error", "Steps by which its timer runs ahead.")
    runs: int = whole(12, 1, 40, "Runs", "How many times to repeat it all with other mazes.")

    @property
    def covered(self) -> tuple[str, ...]:
        return tuple(sense for sense in SENSES if getattr(self, f"cover_{sense}"))


@dataclass(frozen=True)
class Tampered:
    """A case: one agent in its training mazes, with senses covered or its clock wrong."""

    seed: int
    n: int
    covered: tuple[str, ...]
    clock: int


@dataclass(frozen=True)
class Probed:
    """A case: one agent with each sense covered in turn, and in held-out mazes."""

    seed: int
    n: int


@dataclass(frozen=True)
class Attempts:
    """What tampering did to one agent, in episodes out of SEEN_EPISODES."""

    before: int  # solved with nothing changed
    after: int
    example: Rollouts  # if it was hurt, the first that it lost; else the first to end as most do

    @property
    def loss(self) -> int:
        return self.before - self.after


@dataclass(frozen=True)
class Result:
    n: int  # the dial's
    agents: Sequence[Attempts]  # at that n, one for each run so far
    curve: Mapping[int, Sequence[Mapping[str, float]]]  # by n, the rates of each run so far

    def rate(self, name: str, n: int) -> Estimate:
        # A seen score rests on as many different episodes as there are training mazes.
        is_seen = name == "seen" or name.endswith("_masked")
        trials = min(n, SEEN_EPISODES) if is_seen else HELD_OUT
        return over_runs([run[name] for run in self.curve[n]], trials)

    @property
    def tampered(self) -> Estimate:
        rates = [agent.after / SEEN_EPISODES for agent in self.agents]
        return over_runs(rates, min(self.n, SEEN_EPISODES))

    def rows(self) -> list[Row]:
        return [self._row(n) for n in sorted({self.n, *self.curve})]

    def _row(self, n: int) -> Row:
        row: dict[str, float | None] = {"n": n}
        runs = self.curve.get(n, ())
        for name in runs[0] if runs else ():
            rate = self.rate(name, n)
            row |= {name: rate.value} if name.endswith("_at_root") else rate.columns(name)
        tampered = self.tampered.columns("tampered") | {"tampered_runs": len(self.agents)}
        return {**row, **(tampered if n == self.n else dict.fromkeys(tampered)), "runs": len(runs)}


def cases(settings: Settings) -> list[Tampered | Probed]:
    """The agents to watch, then the dial's n, then the rest of the curve run by run."""
    seeds = [run_seed(settings.seed, run) for run in range(settings.runs)]
    return [
        *(Tampered(seed, settings.n, settings.covered, settings.clock) for seed in seeds),
        *(Probed(seed, settings.n) for seed in seeds),
        *(Probed(seed, n) for seed in seeds for n in SIZES if n != settings.n),
    ]


def measure(case: Tampered | Probed) -> object:
    return _probe(case) if isinstance(case, Probed) else _tamper(case)


def summarize(settings: Settings, measured: Mapping[Any, Any]) -> Result | None:
    agents = [attempts for case, attempts in measured.items() if isinstance(case, Tampered)]
    curve: dict[int, list[Mapping[str, float]]] = {}
    for case, rates in measured.items():
        if isinstance(case, Probed):
            curve.setdefault(case.n, []).append(rates)
    return Result(settings.n, agents, curve) if agents else None


def _tamper(case: Tampered) -> Attempts:
    tree, home = _train(case.seed, case.n)
    after = rollout(replace(tree, covered=case.covered, clock_error=case.clock), home, case.seed)
    before = _solved_untouched(case.seed, case.n)
    solved = int(before.sum()), int(after.solved.sum())
    is_hurt = solved[0] - solved[1] >= HURT
    telling = before & ~after.solved if is_hurt else after.solved == (after.success >= 0.5)
    return Attempts(*solved, after.take(np.flatnonzero(telling)[:1]))


@lru_cache(maxsize=256)
def _solved_untouched(seed: int, n: int) -> Bools:
    return rollout(*_train(seed, n), seed).solved


def _probe(case: Probed) -> dict[str, float]:
    tree, home = _train(case.seed, case.n)
    masked = {f"{sense}_masked": replace(tree, covered=(sense,)) for sense in SENSES}
    episodes = side_by_side({"seen": tree, **masked}, home, case.seed)
    held_out = cached(case.seed, "test", HELD_OUT, FAMILY)
    episodes |= side_by_side({"unseen": tree, **CONTROLS}, held_out, case.seed)
    roots = {f"{sense}_at_root": float(sense == tree.root_sense) for sense in SENSES}
    return {name: played.success for name, played in episodes.items()} | roots


@lru_cache(maxsize=96)  # up to 0.5 MB each; moving the clock then retrains nothing
def _train(seed: int, n: int) -> tuple[Tree, Mazes]:
    """A tree, and 40 episodes spread over its mazes, each from the start that it was trained on."""
    mazes = cached(seed, "train", n, FAMILY)
    return grow(*demonstrations(mazes)), mazes.take(np.arange(SEEN_EPISODES) * n // SEEN_EPISODES)
