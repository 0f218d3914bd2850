"""`mazegap answers SEED...`: the worksheet's key, one row for each seed."""

import argparse
import re
import textwrap
from collections.abc import Sequence
from importlib import import_module

from tqdm import tqdm

from sim.chance import MAX_SEED
from sim.errors import MazegapError, quoted
from sim.formats.table import Table

MAX_SEEDS = 500  # the most sheets that the teaching page prints at once, too
_RANGE = re.compile(r"([0-9]{1,10})(?:[-–]([0-9]{1,10}))?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "seeds",
        nargs="+",
        metavar="SEED",
        help=f"a seed, or a range such as 101-130; at most {MAX_SEEDS} seeds in all",
    )
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")


def run(args: argparse.Namespace) -> None:
    seeds = read_seeds(args.seeds)
    worksheet = import_module(f"{args.catalogue.package}.worksheet")
    questions = worksheet.QUESTIONS
    rows = [
        {"seed": seed} | {blank: question.answer(seed) for blank, question in questions.items()}
        for seed in tqdm(seeds, unit="seed", leave=False, delay=1, disable=None)
    ]
    table = Table("worksheet", {}, rows)
    if args.format == "table":
        print(table, end="\n\n")
        for blank, question in questions.items():
            print(f"{blank:5}{question.asks}")
        print("\nIn the written answers, look for:")
        for number, answer in worksheet.WRITTEN.items():
            print(textwrap.fill(f"{number:5}{answer}", 80, subsequent_indent=" " * 5))
    else:
        print(table.to_json() if args.format == "json" else table.to_csv().rstrip("\n"))


def read_seeds(words: Sequence[str]) -> list[int]:
    """In the order given, each once. Commas separate as spaces do."""
    seeds: dict[int, None] = {}
    for word in " ".join(words).replace(",", " ").split() or [""]:
        match = _RANGE.fullmatch(word)
        if not match or max(int(end) for end in match.groups("0")) > MAX_SEED:
            raise MazegapError(
                f"A seed must be a whole number from 0 to {MAX_SEED}, or a range such as 101-130, "
                f"not {quoted(word)}."
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if last < first:
            raise MazegapError(f"The range {word} runs backwards; write {last}-{first}.")
        seeds |= dict.fromkeys(range(first, last + 1)[: MAX_SEEDS + 1])
        if len(seeds) > MAX_SEEDS:
            raise MazegapError(f"That is more than {MAX_SEEDS} seeds, the most in one key.")
    return list(seeds)
