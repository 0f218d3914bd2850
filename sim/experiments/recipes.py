"""All that decides how one of the Playground's agents is trained, and the mazes that it meets."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.agents.sensors import Wiring
from sim.errors import quoted, refusal
from sim.experiments.training_sets import FAMILIES, mazes_setting
from sim.formats import code
from sim.mazes import solver
from sim.mazes.generate import cached, with_random_starts
from sim.mazes.maze import Maze, Mazes
from sim.settings import (
    BaseSettings,
    Setting,
    as_text,
    declare,
    entries,
    listing,
    number,
    switch,
    whole,
)
from sim.world.grid import Grid

MOST_STEPS = 3_000_000
LARGEST = 25  # tiles along a side of the reader's own mazes
CORNER = (1, 11)  # the top right room of a standard maze
_VIEWS = {str(side): f"{side}×{side}" for side in (3, 5, 7)}


def playable(text: str) -> str:
    maze = code.decode(text)
    if max(maze.walls.shape) > LARGEST:
        raise refusal("The Playground takes mazes of up to {most}×{most} tiles.", most=LARGEST)
    if not maze.shortest:
        raise refusal("The maze has no route from its start to its goal.")
    return code.encode(maze)


class Recipe(NamedTuple):
    seed: int
    n: int
    view: int
    hidden: int
    goal: bool
    footprints: bool
    position: bool
    mazes: str
    corner: float
    own: str
    learning_rate: float
    entropy: float

    @property
    def wiring(self) -> Wiring:
        return Wiring(self.view, self.goal, self.footprints, self.position)


@dataclass(frozen=True)
class Training(BaseSettings):
    n: int = whole(4, 1, 1024, "Training mazes", "How many mazes it practises in.")
    steps: int = whole(300_000, 1000, MOST_STEPS, "Steps", "How many moves it makes in training.")
    view: int = declare(
        Setting("whole", 5, "View", "The square of tiles that it sees.", 3, 7, _VIEWS)
    )
    hidden: int = whole(64, 1, 128, "Hidden units", "The size of its network.")
    goal: bool = switch(True, "Goal", "It senses where the goal is.")
    footprints: bool = switch(True, "Footprints", "It senses where it has just been.")
    position: bool = switch(False, "Position", "It senses its own row and column.")
    mazes: str = mazes_setting()
    corner: float = number(
        0, 0, 1, "Goal in the corner", "The share of training mazes whose goal is at the top right."
    )
    own: str = listing(
        playable, 8, "Your training mazes", "Maze codes, for the first of the n mazes."
    )
    learning_rate: float = number(0.01, 0.0001, 0.1, "Learning rate", "Adam’s first step size.")
    entropy: float = number(0.1, 0, 1, "Entropy bonus", "The reward for keeping its odds even.")

    @property
    def recipe(self) -> Recipe:
        return Recipe(*(getattr(self, name) for name in Recipe._fields))

    @property
    def spelt(self) -> str:
        """As `read_training` reads it. Of the defaults, only the seed is named."""
        values = {name: getattr(self, name) for name in Training.declared()}
        named = (k for k, v in values.items() if k == "seed" or v != getattr(Training, k))
        return ",".join(f"{k}:{as_text(values[k]).replace('*', '+')}" for k in named)


def read_training(text: str, seed: int) -> Training:
    """From the settings that are not the defaults.

    >>> read_training("view:3,n:16", seed=7).spelt
    'seed:7,n:16,view:3'
    """
    pairs = [pair.partition(":") for pair in text.split(",")]
    if not all(colon for _, colon, _ in pairs):
        raise refusal("A run is written like n:16,view:3, not {given}.", given=quoted(text))
    return Training.of({"seed": seed} | {k: value.replace("+", "*") for k, _, value in pairs})


def training_grid(recipe: Recipe) -> Grid:
    return _training_grid(recipe.seed, recipe.n, recipe.mazes, recipe.corner, recipe.own)


@lru_cache(maxsize=8)
def _training_grid(seed: int, n: int, kind: str, corner: float, own: str) -> Grid:
    """The reader's own mazes come first, and then those whose goal is moved to the corner."""
    batches = [Mazes.of([code.decode(each)]) for each in entries(own)]
    if count := max(n - len(batches), 0):
        drawn, moved = cached(seed, "train", count, FAMILIES[kind]), in_corner(corner, count)
        if moved:
            batches.append(with_random_starts(to_corner(drawn.first(moved)), seed, "corner start"))
        batches.append(drawn.take(slice(moved, None)))
    return Grid(of_one_size(batches))


def in_corner(share: float, count: int) -> int:
    return int(share * count + 0.5)


def held_out(recipe: Recipe, split: str, count: int) -> Mazes:
    """Their goals are anywhere. One with the walls of a maze of the reader's own is passed over."""
    own = [code.decode(each).walls for each in entries(recipe.own)]
    mazes = cached(recipe.seed, split, count + len(own), FAMILIES[recipe.mazes])
    for walls in (walls for walls in own if walls.shape == mazes.walls.shape[1:]):
        mazes = mazes.take((mazes.walls != walls).any(axis=(1, 2)))
    return mazes.first(count)


def training_maze(recipe: Recipe, index: int) -> Maze:
    """At its own size."""
    own, mazes = entries(recipe.own), training_grid(recipe).mazes
    if (index := index % len(mazes)) < len(own):
        return code.decode(own[index])
    maze, side = mazes[index], FAMILIES[recipe.mazes].size
    return Maze(maze.walls[:side, :side], maze.start, maze.goal)


def to_corner(mazes: Mazes) -> Mazes:
    goals = np.full(len(mazes), CORNER[0] * mazes.cols + CORNER[1])
    return Mazes.solve(mazes.walls, mazes.starts, goals)


def of_one_size(batches: list[Mazes]) -> Mazes:
    """Smaller mazes get more wall below and to the right, which is what lay outside them anyway."""
    rows, cols = max(each.rows for each in batches), max(each.cols for each in batches)

    def enlarged(mazes: Mazes) -> Mazes:
        walls = np.ones((len(mazes), rows, cols), bool)
        distance = np.full(walls.shape, solver.UNREACHABLE, mazes.distance.dtype)
        walls[:, : mazes.rows, : mazes.cols] = mazes.walls
        distance[:, : mazes.rows, : mazes.cols] = mazes.distance.reshape(mazes.walls.shape)
        starts, goals = (
            t // mazes.cols * cols + t % mazes.cols for t in (mazes.starts, mazes.goals)
        )
        return Mazes(walls, starts, goals, distance.reshape(len(mazes), rows * cols))

    return Mazes.join([enlarged(each) for each in batches])
