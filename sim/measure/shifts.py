"""The fixed suite: each shift, its severities, and what randomized training does about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sim.agents import Learner
from sim.agents import randomized as training
from sim.mazes.generate import cached
from sim.mazes.layouts import STANDARD, Family, Scattered
from sim.mazes.maze import Mazes
from sim.measure.scoring import HELD_OUT
from sim.world.disturbances import Painted, SensorNoise, Shove, Slip, Swapped
from sim.world.rollout import World


@dataclass(frozen=True)
class Regimen:
    """One way to train, and the severities of a shift that it covers."""

    description: str
    covers: tuple[float, float] | None = (0, 0)  # None: it has met nothing of the kind
    families: tuple[Family, ...] = (STANDARD,)
    learner: Learner = training.plain

    def regime(self, level: float) -> str:
        """Whether a severity lies within what this training met, or beyond it."""
        within = self.covers is not None and self.covers[0] <= level <= self.covers[1]
        return "interpolation" if within else "extrapolation"


ORDINARY = Regimen("ordinary mazes")


@dataclass(frozen=True)
class Shift:
    name: str
    kind: str  # visual, layout, sensor, dynamics or rule
    label: str
    severity: str  # what a level measures
    levels: tuple[float, ...]
    usual: float  # the level on a report card
    disturbance: Callable[[float, int], World] | None  # from a level and a seed; None: new walls
    randomized: Regimen
    plain: Regimen = ORDINARY

    @property
    def can_be_randomized(self) -> bool:
        return self.randomized is not _NOTHING_TO_ADD

    def world(self, level: float, seed: int) -> World:
        return self.disturbance(level, seed) if self.disturbance else World()

    def mazes(self, level: float, seed: int) -> Mazes:
        family = STANDARD if self.disturbance else Scattered(density=level)
        return cached(seed, "test", HELD_OUT, family)


_SHARES = (0, 0.1, 0.25, 0.5, 0.75, 1)
_CHANCES = (0, 0.05, 0.1, 0.15, 0.2, 0.3)
_DENSITIES = (0.05, 0.15, 0.2, 0.25, 0.35, 0.4)
_SPARSE, _DENSE = Scattered(density=0.05), Scattered(density=0.35)
_FOUR_COLOURS = "mazes in four floor colours"
# Being moved about changes where an agent stands, but not the solver's advice there.
_NOTHING_TO_ADD = Regimen("ordinary mazes, as every tile already votes")

_SUITE = (
    Shift(
        "sensor-noise",
        "sensor",
        "Noisy wall sensors",
        "Chance that a sensor is wrong",
        _CHANCES,
        0.15,
        SensorNoise,
        Regimen(
            f"mazes with 0 to {training.MOST_NOISE:.0%} noise",
            (0, training.MOST_NOISE),
            learner=training.with_noise,
        ),
    ),
    Shift(
        "floor-colour",
        "visual",
        "Another floor colour",
        "Share of the floor repainted",
        _SHARES,
        1,
        partial(Painted, colour=1),
        Regimen(f"{_FOUR_COLOURS}, this among them", (0, 1), learner=training.with_colours),
    ),
    Shift(
        "unseen-colour",
        "visual",
        "A colour no training had",
        "Share of the floor repainted",
        _SHARES,
        1,
        partial(Painted, colour=training.TRAINED_COLOURS),
        Regimen(f"{_FOUR_COLOURS}, but not this", learner=training.with_colours),
    ),
    Shift(
        "obstacles",
        "layout",
        "From corridors to an open field",
        "Share of tiles that are obstacles",
        _DENSITIES,
        0.25,
        None,
        Regimen(
            "half ordinary mazes, half fields with 25% obstacles",
            (0.25, 0.25),
            (STANDARD, Scattered(density=0.25)),
        ),
        plain=Regimen(ORDINARY.description, covers=None),
    ),
    Shift(
        "density",
        "layout",
        "From a sparse field to a crowded one",
        "Share of tiles that are obstacles",
        _DENSITIES,
        0.2,
        None,
        Regimen("fields with 5% or 35% obstacles", (0.05, 0.35), (_SPARSE, _DENSE)),
        plain=Regimen("fields with 5% obstacles", (0.05, 0.05), (_SPARSE,)),
    ),
    Shift(
        "slip",
        "dynamics",
        "A slippery floor",
        "Chance of a random move",
        _CHANCES,
        0.15,
        Slip,
        _NOTHING_TO_ADD,
    ),
    Shift(
        "shove",
        "dynamics",
        "One shove",
        "Moves pushed away from the goal",
        (0, 1, 2, 4, 6),
        4,
        Shove,
        _NOTHING_TO_ADD,
    ),
    Shift(
        "swapped-controls",
        "rule",
        "Left and right swapped",
        "Share of tiles where they are swapped",
        _SHARES,
        1,
        Swapped,
        Regimen("mazes of which half have them swapped", (0, 1), learner=training.with_swaps),
    ),
)
SHIFTS = {shift.name: shift for shift in _SUITE}
