"""`mazegap solve FILE`: read a maze file and give the length of its shortest route."""

import argparse
import json
import re
import shlex
import sys
from pathlib import Path

from sim.errors import MazegapError, quoted
from sim.formats import code
from sim.formats.reading import MAX_BYTES, ImportedMaze, Reading, UnclearError, read
from sim.formats.reading.decoding import load
from sim.formats.reading.grid import printable
from sim.formats.reading.questions import Remedy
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
        help="what 1 means in a grid of digits (default: wall)",
    )
    parser.add_argument(
        "--legend",
        action="append",
        default=[],
        metavar="SYMBOL=wall|floor|start|goal",
        help="what a symbol means; repeat it for each, and write --legend=-=floor for a dash",
    )
    parser.add_argument(
        "--ends",
        choices=("rowcol", "xy"),
        default="rowcol",
        help="whether the file states its ends as [row, column] (the default) or [x, y]",
    )


def run(args: argparse.Namespace) -> None:
    maze, reading = _read(args)
    if args.format == "json":
        print(json.dumps(_facts(maze)))
        return
    print(_report(maze))
    if reading.ones_matter:
        other = "wall" if args.ones == "floor" else "floor"
        print(f"If that is the wrong way round, --ones {other} reads 1 as {other}.")


def _read(args: argparse.Namespace) -> tuple[ImportedMaze, Reading]:
    """A refusal names the flag that lifts it, and a doubt goes to standard error."""
    start, goal = _position("--start", args.start), _position("--goal", args.goal)
    legend = _legend(args.legend)
    try:
        reading = read(_contents(args.file), ones=args.ones, legend=legend, ends=args.ends)
        maze = reading.maze(start, goal)
    except UnclearError as error:
        raise MazegapError(error.advice(_as_flag)) from None
    for doubt in reading.doubts(start, goal):
        print(f"mazegap: warning: {doubt.advice(_as_flag)}", file=sys.stderr)
    return maze, reading


def _as_flag(remedy: Remedy) -> str:
    option, value, symbols = remedy
    if option == "legend":
        return " ".join(_legend_flag(symbol, value or "MEANING") for symbol in symbols)
    return f"--{option} {value or 'ROW,COLUMN'}"


def _legend_flag(symbol: str, meaning: str) -> str:
    entry = shlex.quote(f"{printable(symbol)}={meaning}")
    if set(symbol).isdisjoint("\"'$`\\!"):
        entry = entry.replace("'", '"')  # which Windows takes too
    return f"--legend{'=' if symbol.startswith('-') else ' '}{entry}"


def _legend(entries: list[str]) -> dict[str, str]:
    legend: dict[str, str] = {}
    for entry in entries:
        symbol, equals, meaning = entry.rpartition("=")
        if not equals:
            raise MazegapError(f"--legend takes SYMBOL=wall|floor|start|goal, not {quoted(entry)}.")
        meaning = meaning.strip().lower()
        if legend.setdefault(symbol, meaning) != meaning:
            raise MazegapError(f"--legend gives {quoted(symbol)} two meanings.")
    return legend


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
    return sys.stdin.buffer.read(MAX_BYTES + 1)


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
