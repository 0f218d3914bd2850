"""`mazegap build` and `python build.py`."""

import argparse
import signal
from functools import partial
from pathlib import Path

from sim.errors import MazegapError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("site"), help="the folder; site by default"
    )
    parser.add_argument("--lesson", type=Path, metavar="FILE", help="build your own lesson instead")
    parser.add_argument(
        "--lang",
        action="append",
        metavar="CODE",
        help="build only English and this language; may be repeated; by default, all are built",
    )
    parser.add_argument(
        "--serve",
        nargs="?",
        type=int,
        default=False,
        metavar="PORT",
        help="serve it on this machine too, starting before it is finished",
    )


def run(args: argparse.Namespace) -> None:
    if args.lesson and args.lang:
        raise MazegapError(f"A lesson has one language: set `language:` in {args.lesson}.")
    from app.site import build, preview  # here, so that --help is quick

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up, as after Ctrl+C
    try:
        make = build if args.serve is False else partial(preview.serve_and_build, port=args.serve)
        make(args.catalogue, args.out, partial(print, flush=True), args.lesson, args.lang)
    except OSError as error:
        raise MazegapError(f"Could not build the site: {error}.") from None
