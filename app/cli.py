"""Hands the command line to one module of `app.commands`, and turns refusals into one sentence."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from app.catalogue import Catalogue
from sim.errors import MazegapError
from sim.formats.table import VERSION

COMMANDS = {
    "serve": "serve the explainer with Panel",
    "build": "build the static site",
    "experiment": "print the numbers behind a figure",
    "examples": "copy the example agents, apps and notebook into a folder",
    "generate": "print the mazes that a seed trains or tests on",
    "solve": "read a maze file and find its shortest route",
    "evaluate": "measure the gap of an agent of your own",
    "leak": "check whether a Gymnasium environment's test seeds repeat its training levels",
    "gap": "measure the gap of your own training in a Gymnasium environment",
    "grade": "grade a class's agents, from the download to the gradebook",
    "solution": "print the assignment's marking notes and solution",
    "new": "begin a lesson of your own",
    "translate": "list what a translation lacks",
    "answers": "print the worksheet's answer key for some seeds",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise MazegapError(f"{message} (see {self.prog} --help).")


def main(catalogue: Catalogue, arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected on Windows, they would take a code page that has no █, and change \n.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    parser = _Parser(prog="mazegap", description="Overfitting to the simulator, in mazes.")
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in arguments[:1]:  # only the chosen command is imported
            module = import_module(f"app.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run, catalogue=catalogue)
    try:
        args, unknown = parser.parse_known_args(arguments)
        if unknown:
            chosen = f"{args.command} {getattr(args, 'experiment', '')}".strip()
            raise MazegapError(
                f"unrecognized arguments: {' '.join(unknown)} (see mazegap {chosen} --help)."
            )
        args.run(args)
        sys.stdout.flush()
    except MazegapError as error:
        print(f"mazegap: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:  # as with `| head`; also keeps Python's own last flush quiet
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:  # a full disk, say
        place = f"{error.filename}: " if error.filename else ""
        print(f"mazegap: {place}{error.strerror or error}.", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
