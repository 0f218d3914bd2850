"""Training sets that vary the walls, the goal or both, to find out which variety matters.

Every set begins with Maze A, and a smaller set is the beginning of a larger one.
"""

from typing import Any

import numpy as np

from sim import chance
from sim.mazes.generate import cached, with_random_starts
from sim.mazes.layouts import STANDARD, BinaryTree, Family
from sim.mazes.maze import Mazes
from sim.settings import choice

FAMILIES: dict[str, Family] = {"loopy": STANDARD, "binary-tree": BinaryTree()}


def vary_setting() -> Any:
    options = {"both": "Both", "walls": "Walls only", "goals": "Goals only"}
    return choice(options, "Vary", "What differs between training mazes: walls, goals or both.")


def mazes_setting() -> Any:
    options = {"loopy": "With loops", "binary-tree": "Binary tree"}
    return choice(options, "Kind of maze", "How training and held-out mazes are made.")


def training_set(seed: int, n: int, vary: str = "both", family: Family = STANDARD) -> Mazes:
    maze_a = cached(seed, "train", 1, family)
    if vary == "both" or n == 1:
        return cached(seed, "train", n, family)
    if vary == "walls":  # all have Maze A's goal, and that tile is opened where it was wall
        walls = cached(seed, "train", n, family).walls[1:].copy()
        walls[:, *maze_a[0].goal] = False
        goals = maze_a.goals.repeat(n - 1)
    else:  # all have Maze A's walls, and any free tile may be drawn as the goal
        walls = maze_a.walls.repeat(n - 1, axis=0)
        free = np.flatnonzero(~maze_a.walls)
        goals = free[chance.below(len(free), seed, "other goal", np.arange(n - 1))]
    others = with_random_starts(Mazes.solve(walls, goals, goals), seed, "other start")
    return Mazes.join([maze_a, others])
