"""`mazegap answers SEED...`: the worksheet's key, one row for each seed."""

import argparse
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from app.host.lesson import read_lesson
from app.host.worksheet import questions
from sim.chance import MAX_SEED
from sim.errors import MazegapError, quoted
from sim.formats.table import Row, Table

MAX_SEEDS = 500  # the most sheets that the teaching page prints at once, too
_RANGE = re.compile(r"([0-9]{1,10})(?:[-–]([0-9]{1,10}))?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "seeds",
        nargs="*",
        metavar="SEED",
        help=f"a seed, or a range such as 101-130; at most {MAX_SEEDS} seeds in all",
    )
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")
    parser.add_argument(
        "--lesson",
        type=Path,
        metavar="FILE",
        help="the key and the speaker's notes of your own lesson; by default, at its own seed",
    )


def run(args: argparse.Namespace) -> None:
    if not args.seeds and not args.lesson:
        raise MazegapError("Give a SEED, or --lesson FILE (see mazegap answers --help).")
    lesson = read_lesson(args.lesson or args.catalogue.folder / "article.md", args.catalogue)
    seeds = read_seeds(args.seeds) if args.seeds else [lesson.seed]
    asked = list(enumerate(questions(args.catalogue, lesson.figures), 1))
    blanks = {
        f"q{number}{letter}": (placed, blank)
        for number, (placed, _, question) in asked
        for letter, blank in question.blanks.items()
    }

    def row(seed: int) -> Row:
        linked = {} if seed == lesson.seed else {"seed": seed}  # a link's seed is every figure's
        return {"seed": seed} | {
            name: blank.answer(placed.name, dict(placed.start) | linked)
            for name, (placed, blank) in blanks.items()
        }

    rows = [row(seed) for seed in tqdm(seeds, unit="seed", leave=False, delay=1, disable=None)]
    table = Table("worksheet", {}, rows)
    if args.format != "table":
        print(table.to_json() if args.format == "json" else table.to_csv().rstrip("\n"))
        return
    print(table, end="\n\n")
    for name, (_, blank) in blanks.items():
        print(f"{name:5}{blank.asks}")
    if written := {f"q{number}": each.look_for for number, (*_, each) in asked if each.look_for}:
        print("\nIn the written answers, look for:")
    for name, answer in written.items():
        print(textwrap.fill(f"{name:5}{answer}", 80, subsequent_indent=" " * 5))
    for line, note in lesson.notes:
        print(f"\nSpeaker's notes, line {line}:\n{textwrap.indent(note, ' ' * 5)}")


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
