"""Shortest routes, for a whole batch of mazes at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Bools, Ints

UNREACHABLE = -1

MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # (rows down, columns right)
MOVE_NAMES = ("up", "right", "down", "left")


def move_offsets(cols: int) -> Ints:
    """What each move adds to a tile number, where tiles are numbered row by row."""
    return np.array([down * cols + right for down, right in MOVES])


def fenced(grids: NDArray[Any], outside: int, width: int = 1) -> NDArray[Any]:
    """(mazes, rows, cols) grids with a ring of `outside` round each, so edges need no care."""
    count, rows, cols = grids.shape
    larger = np.full((count, rows + 2 * width, cols + 2 * width), outside, grids.dtype)
    larger[:, width:-width, width:-width] = grids
    return larger


def neighbours(
    grids: NDArray[Any], outside: int, directions: Sequence[tuple[int, int]] = MOVES
) -> list[NDArray[Any]]:
    """For each direction, (mazes, rows, cols) grids of what lies that way from each tile."""
    _, rows, cols = grids.shape
    larger = fenced(grids, outside)
    return [larger[:, 1 + down :, 1 + right :][:, :rows, :cols] for down, right in directions]


def distances(walls: Bools, goals: Ints) -> Ints:
    """Moves from every tile to the goal, or UNREACHABLE: breadth-first search from each goal.

    walls is (mazes, rows, cols), goals is (mazes,) tile numbers, the result (mazes, tiles).

    >>> distances(np.array([[[0, 0, 1, 0]]], bool), np.array([0])).tolist()
    [[0, 1, -1, -1]]
    """
    count, rows, cols = walls.shape
    # All mazes lie end to end in one flat array; the fences keep their searches apart.
    unvisited = fenced(~walls, outside=False).ravel()
    distance = np.full(unvisited.size, UNREACHABLE, np.int16)
    goal_rows, goal_cols = np.divmod(goals, cols)
    frontier = (np.arange(count) * (rows + 2) + goal_rows + 1) * (cols + 2) + goal_cols + 1
    unvisited[frontier] = False
    offsets = move_offsets(cols + 2).tolist()
    moves = 0
    while frontier.size:
        distance[frontier] = moves
        found = []
        for offset in offsets:
            reached = frontier + offset
            reached = reached[unvisited[reached]]
            unvisited[reached] = False
            found.append(reached)
        frontier = np.concatenate(found)
        moves += 1
    return distance.reshape(count, rows + 2, cols + 2)[:, 1:-1, 1:-1].reshape(count, rows * cols)


def optimal_moves(distance: Ints) -> Bools:
    """Which moves lead one step nearer the goal: (mazes, rows, cols) to (mazes, tiles, moves)."""
    count, rows, cols = distance.shape
    nearer = np.where(distance > 0, distance - 1, -2)  # no tile is nearer than the goal, or a wall
    optimal = [beside == nearer for beside in neighbours(distance, outside=UNREACHABLE)]
    return np.stack(optimal, axis=-1).reshape(count, rows * cols, len(MOVES))
