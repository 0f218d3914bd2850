"""Shortest routes, for a whole batch of mazes at once."""

import numpy as np

from sim.arrays import Bools, Ints

UNREACHABLE = -1

MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # (rows down, columns right)
MOVE_NAMES = ("up", "right", "down", "left")


def move_offsets(cols: int) -> Ints:
    """What each move adds to a tile number, where tiles are numbered row by row."""
    return np.array([down * cols + right for down, right in MOVES])


def fenced(grids: Bools | Ints, outside: int, width: int = 1) -> Bools | Ints:
    """(mazes, rows, cols) grids with a ring of `outside` round each, so edges need no care."""
    count, rows, cols = grids.shape
    larger = np.full((count, rows + 2 * width, cols + 2 * width), outside, grids.dtype)
    larger[:, width:-width, width:-width] = grids
    return larger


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
            neighbours = frontier + offset
            neighbours = neighbours.compress(unvisited.take(neighbours))
            unvisited[neighbours] = False
            found.append(neighbours)
        frontier = np.concatenate(found)
        moves += 1
    return distance.reshape(count, rows + 2, cols + 2)[:, 1:-1, 1:-1].reshape(count, rows * cols)


def optimal_moves(distance: Ints) -> Bools:
    """Which moves lead one step nearer the goal: (mazes, rows, cols) to (mazes, tiles, moves)."""
    count, rows, cols = distance.shape
    padded = fenced(distance, outside=UNREACHABLE)
    nearer = [
        padded[:, 1 + down : 1 + down + rows, 1 + right : 1 + right + cols] == distance - 1
        for down, right in MOVES
    ]
    optimal: Bools = np.stack(nearer, axis=-1) & (distance > 0)[..., None]
    return optimal.reshape(count, rows * cols, len(MOVES))
