"""Read a maze from a file as people really have it, and say how it was read.

    bytes -> text (decoding) -> rows of symbols (npy, lists, line_art, printouts or plain)
          -> walls and ends (symbols) -> Reading (result)

Nothing is evaluated or unpickled, and what could be read in two ways is refused.
"""

import os
import re

from sim.errors import MazegapError, quoted
from sim.formats.reading import line_art, lists, npy, plain, printouts
from sim.formats.reading.decoding import MAX_BYTES, check_length, load, to_text
from sim.formats.reading.result import ImportedMaze, Reading, UnclearEndsError
from sim.formats.reading.symbols import Ones, interpret
from sim.mazes.maze import Position

__all__ = ["MAX_BYTES", "ImportedMaze", "Reading", "UnclearEndsError", "read", "read_maze"]

FILE_NAME = re.compile(r"[^\n]{0,300}\w\.(txt|csv|tsv|json|npy|lay|map|maze|py)", re.IGNORECASE)


def read(data: str | bytes, *, ones: Ones = "wall") -> Reading:
    """The walls in a file's contents, and every start and goal that it marks.

    >>> reading = read("S#.\\n..S")
    >>> reading.problem
    'The maze has 2 starts, at (0, 0) and (1, 2), and no goal.'
    >>> reading.maze(start=(0, 0), goal=(0, 2)).shortest
    4
    """
    if ones not in ("wall", "floor"):
        raise MazegapError(f"ones must be 'wall' or 'floor', not {quoted(ones)}.")
    if not isinstance(data, str | bytes):
        raise MazegapError(f"A maze is read from text, bytes or a path, not {quoted(data)}.")
    check_length(data)
    if isinstance(data, bytes) and data.startswith(npy.MAGIC):
        return interpret(npy.parse(data), ones)
    text = to_text(data)
    grid = (
        lists.parse(text)
        or printouts.moving_ai(text)
        or printouts.minigrid(text)
        or line_art.parse(text)
        or plain.parse(text)
    )
    return interpret(grid, ones)


def read_maze(
    source: str | bytes | os.PathLike[str],
    *,
    start: Position | None = None,
    goal: Position | None = None,
    ones: Ones = "wall",
) -> ImportedMaze:
    """Read one maze from text, from bytes, or from the file at a `pathlib.Path`.

    `start` and `goal` are (row, column) from zero and replace the ends that the file marks.
    `ones` says what 1 means in a grid of digits. Refused input raises MazegapError.

    >>> maze = read_maze("S,1,G\\n0,0,0")
    >>> maze.shortest
    4
    >>> maze.how
    'Read as comma-separated cells: 1 is wall, 0 is floor, S is the start and G is the goal.'
    """
    if isinstance(source, os.PathLike):
        source = load(source)
    elif isinstance(source, str) and FILE_NAME.fullmatch(source):
        raise MazegapError(
            f"{quoted(source)} looks like a file name, but a string is read as the maze itself, "
            "so pass a pathlib.Path."
        )
    return read(source, ones=ones).maze(start, goal)
