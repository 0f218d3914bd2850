"""`mazegap solve FILE`: read a maze file and give the length of its shortest route."""

import argparse
import json
import re
import sys
from pathlib import Path

from sim.errors import MazegapError, quoted
from sim.formats import code
from sim.formats.reading import MAX_BYTES, ImportedMaze, UnclearEndsError, read
from sim.formats.reading.decoding import load
from sim.mazes.maze import Position

POSITION = re.compile(r"[(\[ ]*(-?[0-9]{1,9}) *[, ] *(-?[0-9]{1,9})[)\] ]*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a maze file, or - for standard input")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="what to print (default: text)"
    )
    for end in ("start", "goal"):
        parser.add_argument(
            f"--{end}",
            metavar="ROW,COLUMN",
            help=f"the {end}, counted from 0,0 at the top left, in place of the file's",
        )
    parser.add_argument(
        "--ones",
        choices=("wall", "floor"),
        default="wall",
        help="what 1 means in a grid of digits (default: wall)",
    )


def run(args: argparse.Namespace) -> None:
    start, goal = _position("--start", args.start), _position("--goal", args.goal)
    reading = read(_contents(args.file), ones=args.ones)
    other = "floor" if args.ones == "wall" else "wall"
    other_reading = f"--ones {other} reads 1 as {other}"
    try:
        maze = reading.maze(start, goal)
    except UnclearEndsError as error:
        flags = " and ".join(f"--{end} ROW,COLUMN" for end in error.ends)
        hint = f" ({other_reading})" if reading.ones_matter and reading.misplaced else ""
        raise MazegapError(f"{str(error).removesuffix('.')}, so give {flags}{hint}.") from None
    if args.format == "json":
        print(json.dumps(_facts(maze)))
        return
    print(_report(maze))
    if reading.ones_matter:
        print(f"If that is the wrong way round, {other_reading}.")


def _position(flag: str, text: str | None) -> Position | None:
    if text is None:
        return None
    found = POSITION.fullmatch(text)
    if not found:
        raise MazegapError(f"{flag} takes ROW,COLUMN counted from zero, not {quoted(text)}.")
    return int(found[1]), int(found[2])


def _contents(file: str) -> bytes:
    if file != "-":
        return load(Path(file))
    if sys.stdin is None:
        raise MazegapError("Cannot read standard input: it is closed.")
    try:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    except OSError as error:
        raise MazegapError(f"Cannot read standard input: {error.strerror}.") from None


def _facts(maze: ImportedMaze) -> dict[str, object]:
    rows, cols = maze.walls.shape
    return {
        "code": code.encode(maze),
        "rows": rows,
        "cols": cols,
        "start": maze.start,
        "goal": maze.goal,
        "shortest": maze.shortest,
        "read_as": maze.how,
    }


def _report(maze: ImportedMaze) -> str:
    rows, cols = maze.walls.shape
    if maze.shortest is None:
        answer = "There is no route from the start to the goal."
    else:
        answer = f"The shortest route takes {maze.shortest} move{'s' * (maze.shortest != 1)}."
    size = f"{rows} by {cols} tiles, start {maze.start}, goal {maze.goal} as (row, column)."
    return f"{maze}\n\n{answer}\n{size}\n{maze.how}"
