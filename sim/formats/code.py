"""A maze as one short word that is safe in a link: `1.ROWS.COLS.START.GOAL.WALLS`.

The 1 is the format's version. START and GOAL are tile numbers, counted row by row. WALLS is one
bit a tile, most significant first, in URL-safe base64 without padding.
"""

import base64
import re

import numpy as np

from sim.errors import refusal
from sim.mazes.maze import Maze, check_size

_CODE = re.compile(r"1\.([0-9]{1,4})\.([0-9]{1,4})\.([0-9]{1,6})\.([0-9]{1,6})\.([A-Za-z0-9_-]+)")


def encode(maze: Maze) -> str:
    """
    >>> encode(Maze(np.array([[0, 1, 0], [0, 0, 0]], bool), (0, 0), (0, 2)))
    '1.2.3.0.2.QA'
    """
    rows, cols = maze.walls.shape
    start, goal = (row * cols + col for row, col in (maze.start, maze.goal))
    walls = base64.urlsafe_b64encode(np.packbits(maze.walls).tobytes()).decode().rstrip("=")
    return f"1.{rows}.{cols}.{start}.{goal}.{walls}"


def decode(code: str) -> Maze:
    match = _CODE.fullmatch(code)
    if not match:
        raise refusal("That is not a maze code, which looks like 1.2.3.0.2.QA.")
    rows, cols, start, goal = map(int, match.groups()[:4])
    check_size(rows, cols)
    byte_count = -(-rows * cols // 8)
    if len(match[5]) != -(-byte_count * 4 // 3):
        raise refusal(
            "The maze code is cut off, or too long for {rows}×{cols} tiles.", rows=rows, cols=cols
        )
    packed = np.frombuffer(base64.urlsafe_b64decode(match[5] + "=="), np.uint8)
    walls = np.unpackbits(packed, count=rows * cols).reshape(rows, cols).astype(bool)
    return Maze(walls, divmod(start, cols), divmod(goal, cols))
