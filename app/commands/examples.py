"""`mazegap examples`: copies the example agents, apps and notebook out of the package."""

import argparse
from pathlib import Path

from app.assets import EXAMPLES
from app.files import write_whole
from sim.errors import MazegapError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path("examples"), help="examples by default"
    )


def run(args: argparse.Namespace) -> None:
    try:
        for source in sorted(EXAMPLES.rglob("*")):
            if source.is_dir() or "__pycache__" in source.parts:
                continue
            copy = args.folder / source.relative_to(EXAMPLES)
            if copy.exists() and copy.read_bytes() != source.read_bytes():
                print(f"{copy} (yours, which differs, was kept)")
            else:
                copy.parent.mkdir(parents=True, exist_ok=True)
                write_whole(copy, source.read_bytes())
                print(copy)
    except OSError as error:
        raise MazegapError(f"Could not copy the examples to {args.folder}: {error}.") from None
