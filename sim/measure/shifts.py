"""The fixed suite: each shift, its severities, and what randomized training does about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sim.agents import Agent, randomized
from sim.mazes.generate import cached
from sim.mazes.layouts import STANDARD, Family, Scattered
from sim.mazes.maze import Mazes
from sim.measure.scoring import HELD_OUT
from sim.words import N_
from sim.world.disturbances import Painted, SensorNoise, Shove, Slip, Swapped
from sim.world.rollout import World

type Train = Callable[[Mazes, int], Agent]  # from training mazes and a seed


@dataclass(frozen=True)
class Regimen:
    """One way to train. Its mazes take turns through `families`, and through a shift's `levels`."""

    levels: tuple[float | None, ...] = (0,)  # None: a maze of another kind altogether
    families: tuple[Family, ...] = (STANDARD,)
    train: Train = randomized.plain

    def covers(self, level: float, n: int, seed: int) -> bool:
        """Whether `level` is within the range that `n` training mazes met: interpolation."""
        met = [each for each in self.levels[:n] if each is not None]
        if self.train is randomized.with_noise:  # drawn by chance; to the nearest 5%, like the test
            met = [round(20 * each) / 20 for each in randomized.noise_levels(n, seed).tolist()]
        return bool(met) and min(met) <= level <= max(met)


@dataclass(frozen=True)
class Shift:
    name: str
    kind: str  # visual, layout, sensor, dynamics or rule
    label: str
    levels: tuple[float, ...]
    usual: float  # the level on a report card
    disturbance: Callable[[float, int], World] | None  # from a level and a seed; None: new walls
    randomized: Regimen = Regimen()
    plain: Regimen = Regimen()

    @property
    def regimens(self) -> dict[str, Regimen]:
        return {"plain": self.plain, "randomized": self.randomized}

    def world(self, level: float, seed: int) -> World:
        return self.disturbance(level, seed) if self.disturbance else World()

    def mazes(self, level: float, seed: int, home: Family = STANDARD) -> Mazes:
        family = home if self.disturbance else Scattered(density=level)
        return cached(seed, "test", HELD_OUT, family)


def training_mazes(families: Sequence[Family], n: int, seed: int) -> Mazes:
    """`n` mazes, shared evenly among the families."""
    turns = [len(range(first, n, len(families))) for first in range(len(families))]
    shares = zip(families, turns, strict=True)
    return Mazes.join([cached(seed, "train", count, family) for family, count in shares if count])


_SHARES = (0, 0.1, 0.25, 0.5, 0.75, 1)  # of the floor
_CHANCES = (0, 0.05, 0.1, 0.15, 0.2, 0.3)  # on each step
_DENSITIES = (0.05, 0.15, 0.2, 0.25, 0.35, 0.4)  # the share of tiles that are obstacles
_SPARSE, _MIDDLING, _DENSE = (Scattered(density=density) for density in (0.05, 0.25, 0.35))

_SAND, _ROSE = (partial(Painted, colour=colour) for colour in (1, randomized.TRAINED_COLOURS))

_NOISY = Regimen(train=randomized.with_noise)
_WITH_SAND = Regimen((0, 1), train=randomized.with_colours)
_WITHOUT_ROSE = Regimen(train=randomized.with_colours)
_SWAPS = Regimen((0, 1), train=randomized.with_swaps)
# A layout shift has a plain training of its own too: (randomized, plain).
_FIELDS = Regimen((None, 0.25), (STANDARD, _MIDDLING)), Regimen((None,))
_CROWDS = Regimen((0.05, 0.35), (_SPARSE, _DENSE)), Regimen((0.05,), (_SPARSE,))

_SUITE = (
    Shift("sensor-noise", "sensor", N_("Noisy wall sensors"), _CHANCES, 0.15, SensorNoise, _NOISY),
    Shift("floor-colour", "visual", N_("Another floor colour"), _SHARES, 1, _SAND, _WITH_SAND),
    Shift(
        "unseen-colour", "visual", N_("A colour no training had"), _SHARES, 1, _ROSE, _WITHOUT_ROSE
    ),
    Shift(
        "obstacles",
        "layout",
        N_("From corridors to an open field"),
        _DENSITIES,
        0.25,
        None,
        *_FIELDS,
    ),
    Shift(
        "density",
        "layout",
        N_("From a sparse field to a crowded one"),
        _DENSITIES,
        0.2,
        None,
        *_CROWDS,
    ),
    # These two have nothing to randomize: they move the agent, and every tile already votes.
    Shift("slip", "dynamics", N_("A slippery floor"), _CHANCES, 0.15, Slip),
    Shift("shove", "dynamics", N_("One shove"), (0, 1, 2, 4, 6), 4, Shove),
    Shift("swapped-controls", "rule", N_("Left and right swapped"), _SHARES, 1, Swapped, _SWAPS),
)
SHIFTS = {shift.name: shift for shift in _SUITE}
