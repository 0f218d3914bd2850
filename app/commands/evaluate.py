"""`mazegap evaluate FILE`: the gap experiment, or the report card, for an agent of your own."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import numpy as np

from app.commands.experiment import FORMATS
from app.files import write_whole
from sim.errors import MazegapError
from sim.homework.api import evaluate, report_card
from sim.homework.gap import SIZES
from sim.homework.loading import AgentFile
from sim.mazes.layouts import KINDS
from sim.settings import DEFAULT_SEED, BaseSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        help="a .py or .ipynb file, which is run, with a class that has act(self, view) and either "
        "learn(self, env, seed) or train(self, mazes, seed)",
    )
    add_agent_arguments(parser)
    parser.add_argument("--card", action="store_true", help="give the shift test's report card")
    parser.add_argument("--runs", help="repeats with other mazes; 10 by default, or 5 with --card")
    parser.add_argument(
        "--n", help="numbers of training mazes; 1,2,4,8,16,64 by default, or one (256) with --card"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="save the chart there")
    parser.add_argument(
        "--replay", type=Path, metavar="FILE.svg", help="save a replay of the test mazes there"
    )


def add_agent_arguments(parser: argparse.ArgumentParser) -> None:
    """Those that `grade` has too."""
    parser.add_argument(
        "--agent", metavar="CLASS", help="which class; by default Agent, or the last"
    )
    parser.add_argument("--seed", default=DEFAULT_SEED, help="picks the mazes and every tie-break")
    parser.add_argument(
        "--mazes", choices=KINDS, default="loopy", help="the kind of maze; loopy by default"
    )
    parser.add_argument(
        "--test-seed", help="picks the test mazes instead of --seed, which the agent is told"
    )
    parser.add_argument("--format", choices=FORMATS, default="table", help="of what is printed")
    parser.add_argument("--csv", type=Path, metavar="FILE.csv", help="also save the table there")


def run(args: argparse.Namespace) -> None:
    csv, chart = destination(args.csv, ".csv"), destination(args.chart, ".svg")
    replay = destination(args.replay, ".svg")
    if args.card and (replay or args.test_seed is not None):
        lacks, flag = ("replay", "--replay") if replay else ("test seed", "--test-seed")
        raise MazegapError(f"A report card has no {lacks}; leave out --card or {flag}.")
    names = ("seed", "runs", "n", "mazes")
    settings = {name: value for name in names if (value := vars(args)[name]) is not None}
    if not args.card:
        settings["test_seed"] = args.test_seed
        settings["n"] = SIZES if args.n is None else args.n.split(",")
    np.random.seed(BaseSettings(args.seed).seed)  # for an agent that draws from numpy's own
    os.environ.setdefault("MPLBACKEND", "Agg")  # or plt.show() would wait, at every training
    try:
        with printing_to_stderr():
            agent = AgentFile(args.file, args.agent, _tell)
            report = (report_card if args.card else evaluate)(agent, **settings)
    except KeyboardInterrupt as stop:
        for where in getattr(stop, "__notes__", ()):
            print(f"mazegap: {where}", file=sys.stderr)
        raise
    files = {csv: report.to_csv, chart: report.to_svg, replay: lambda: report.replay().to_svg()}
    deliver(FORMATS[args.format](report), files.items())


def _tell(note: str) -> None:
    wipe = "\r\x1b[K" if sys.stderr.isatty() else ""  # the progress bar
    print(f"{wipe}Note: {note}", file=sys.stderr)


def destination(path: Path | None, suffix: str) -> Path | None:
    """Checked before the long run, and absolute in case the agent changes folder."""
    if path is None:
        return None
    if path.suffix.lower() != suffix:
        raise MazegapError(f"Can't write {path}: its name must end in {suffix}.")
    if not path.parent.is_dir():
        raise MazegapError(f"Can't write {path}: there is no folder {path.parent}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise MazegapError(f"Can't write {path}: it is a folder, or is read-only.")
    return path.absolute()


def deliver(text: str, files: Iterable[tuple[Path | None, Callable[[], str]]]) -> None:
    """Prints the result, and saves the files that were asked for. One that fails costs no other."""
    try:
        print(text.rstrip("\n"))
    finally:  # even if the reader of a pipe has gone
        failures = []
        for path, content in files:
            try:
                if path:
                    write_whole(path, content())
            except OSError as error:
                failures.append(f"Can't write {path}: {error.strerror}.")
        if failures:
            more = f" Nor {len(failures) - 3} more." * (len(failures) > 3)
            raise MazegapError(" ".join(failures[:3]) + more)


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Keeps standard output for the result, even from programs that the agent starts."""
    sys.stdout.flush()
    real_stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(real_stdout, 1)
        os.close(real_stdout)
