"""`mazegap generate`: mazes as `#.SG` text, with a blank line between."""

import argparse

from sim.mazes.generate import MAX_COUNT, SPLITS, generate
from sim.mazes.layouts import KINDS
from sim.settings import DEFAULT_SEED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED)
    parser.add_argument("--split", choices=SPLITS, default="train")
    parser.add_argument("--count", type=int, default=1, help=f"from 1 (the default) to {MAX_COUNT}")
    parser.add_argument("--mazes", choices=KINDS, default="loopy", help="loopy by default")


def run(args: argparse.Namespace) -> None:
    print("\n\n".join(map(str, generate(args.seed, args.split, args.count, args.mazes))))
