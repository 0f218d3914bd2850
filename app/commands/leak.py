"""`mazegap leak ENV`: whether a split by seed is really a split."""

import argparse
import warnings

from app.commands import environments
from app.commands.experiment import FORMATS
from sim.errors import MazegapError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    environments.add_arguments(parser)
    parser.add_argument("--train", default="0-999", help="seeds; 0-999 by default")
    parser.add_argument("--test", default="10000-10499", help="seeds; 10000-10499 by default")
    parser.add_argument(
        "--clean", action="store_true", help="print only the test seeds that repeat no level"
    )


def run(args: argparse.Namespace) -> None:
    with environments.running(args) as users:
        if args.clean:
            warnings.filterwarnings("ignore", "Can't tell")
        from app.levels.leak import leak

        report = leak(users.env(), args.train, args.test, identify=users.identify())
    if args.clean and not report.clean_seeds:  # which says so, if it can't tell
        raise MazegapError("No test seed is clean: each repeats a training level.")
    text = "\n".join(map(str, report.clean_seeds)) if args.clean else FORMATS[args.format](report)
    print(text.rstrip("\n"))
