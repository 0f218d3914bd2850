"""`mazegap build` and `python build.py`."""

import argparse
from functools import partial
from pathlib import Path

from sim.errors import MazegapError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("site"), help="the folder; site by default"
    )


def run(args: argparse.Namespace) -> None:
    from app.site import build  # here, so that --help is quick

    try:
        build(args.catalogue, args.out, partial(print, flush=True))
    except OSError as error:
        raise MazegapError(f"Could not build the site: {error}.") from None
