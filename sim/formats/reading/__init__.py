"""Read a maze from a file as people really have it, and say how it was read.

    bytes -> text (decoding) -> rows of symbols (arrays, lists, line_art, printouts or plain)
          -> walls and ends (symbols) -> Reading (result)

Nothing is evaluated or unpickled. What could be read in two ways is asked about (questions).
"""

import os
import re
import warnings
from collections.abc import Mapping

import numpy as np

from sim.errors import MazegapError, quoted
from sim.formats.reading import arrays, line_art, lists, plain, printouts, strings
from sim.formats.reading.decoding import MAX_BYTES, check_length, load, to_text
from sim.formats.reading.dialects import Legend
from sim.formats.reading.grid import Ends, Grid, checked_legend
from sim.formats.reading.questions import UnclearError, as_argument
from sim.formats.reading.result import ImportedMaze, Reading
from sim.formats.reading.symbols import Ones, interpret
from sim.mazes.maze import Position
from sim.words import gettext

__all__ = ["MAX_BYTES", "ImportedMaze", "Reading", "UnclearError", "read", "read_maze"]

FILE_NAME = re.compile(r"[^\n]{0,300}\w\.(txt|csv|tsv|json|npy|lay|map|maze|py)", re.IGNORECASE)


def read(
    data: str | bytes | arrays.Rows,
    *,
    ones: Ones | None = None,
    legend: Mapping[str, str] | None = None,
    ends: Ends = "rowcol",
) -> Reading:
    """The walls in a file's contents, and every start and goal that it marks.

    >>> reading = read("S#.\\n..S")
    >>> reading.problem
    'The maze has 2 starts, at (0, 0) and (1, 2). The maze has no goal.'
    >>> reading.maze(start=(0, 0), goal=(0, 2)).shortest
    4
    """
    if ones not in (None, "wall", "floor"):
        raise MazegapError(f"ones must be 'wall' or 'floor', not {quoted(ones)}.")
    if ends not in ("rowcol", "xy"):
        raise MazegapError(f"ends must be 'rowcol' or 'xy', not {quoted(ends)}.")
    return interpret(_grid(data, checked_legend({} if legend is None else legend)), ones, ends)


def read_maze(
    source: str | bytes | os.PathLike[str] | arrays.Rows,
    *,
    start: Position | None = None,
    goal: Position | None = None,
    ones: Ones | None = None,
    legend: Mapping[str, str] | None = None,
    ends: Ends = "rowcol",
) -> ImportedMaze:
    """Read one maze from text, bytes, a list of rows, an array, or the file at a `pathlib.Path`.

    `start` and `goal` are (row, column) from zero and replace the ends that the file marks.
    `ones` says what 1 means in a grid of digits: "wall", as is assumed, or "floor".
    `legend` says which symbols are "wall", "floor", "start" or "goal".
    `ends="xy"` reads the positions that the file states as [x, y], not [row, column].
    Refused input raises MazegapError, and a reading that may well be wrong gives a warning.

    >>> maze = read_maze("S,1,G\\n0,0,0")
    >>> maze.shortest
    4
    >>> maze.how
    'Read as comma-separated cells: 1 is wall, 0 is floor, S is the start and G is the goal.'
    >>> read_maze(["S#T", "..."], legend={"T": "goal"}) == maze
    True
    """
    if isinstance(source, os.PathLike):
        source = load(source)
    elif isinstance(source, str) and FILE_NAME.fullmatch(source):
        raise MazegapError(
            f"{quoted(source)} looks like a file name, but a string is read as the maze itself, "
            "so pass a pathlib.Path."
        )
    try:
        reading = read(source, ones=ones, legend=legend, ends=ends)
        maze = reading.maze(start, goal)
    except UnclearError as error:
        raise MazegapError(error.advice(as_argument)) from None
    for doubt in reading.doubts(start, goal):
        warnings.warn(doubt.advice(as_argument), stacklevel=2)
    return maze


def _grid(data: object, legend: Legend) -> Grid:
    if isinstance(data, list | tuple):
        return arrays.parse(data, legend)
    if not isinstance(data, str | bytes):
        if hasattr(data, "__array__"):
            return arrays.parse(np.asarray(data), legend)
        raise MazegapError(
            f"A maze is read from rows, an array, text, bytes or a path, not {quoted(data)}."
        )
    check_length(data)
    if isinstance(data, bytes) and data.startswith(arrays.MAGIC):
        return arrays.parse(arrays.load(data), legend)
    text = to_text(data)
    drawing = strings.find(text)
    if not drawing or lists.has_maze(drawing.code, legend, must_be_named=drawing.is_named):
        return _parse(text, legend)
    grid = _parse(drawing.text, legend)
    lists.add_missing_ends(grid, drawing.code)
    grid.notes.append(
        gettext("The maze is the string on line {line}; any code was not run.", line=drawing.line)
    )
    return grid


def _parse(text: str, legend: Legend) -> Grid:
    return (
        lists.parse(text, legend)
        or printouts.moving_ai(text, legend)
        or printouts.minigrid(text, legend)
        or line_art.parse(text, legend)
        or plain.parse(text, legend)
    )
