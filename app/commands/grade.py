"""`mazegap grade FOLDER`: `evaluate` for every .py and .ipynb file in a folder."""

import argparse
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from app.commands.evaluate import destination, save
from app.commands.experiment import FORMATS
from app.commands.grading import page, supervisor
from app.commands.grading.supervisor import Outcome, Task
from sim.errors import MazegapError
from sim.formats.table import Row, Table
from sim.homework import gap
from sim.homework.loading import SUFFIXES
from sim.homework.progress import progress_bar
from sim.settings import DEFAULT_SEED, Setting

_TIMEOUT = Setting("number", 600, "", "", 0.1, 86_400)
_MEMORY = Setting("whole", 2000, "", "", 100, 1_000_000)
_SCORES = (
    *("seen", "seen_low", "seen_high", "unseen", "unseen_low", "unseen_high"),
    *("gap", "steps"),
)
_PRINTED = ("file", "n", "status", "seen", "unseen", "gap", "steps", "generalist", "compass")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "This is no sandbox. Every file runs with your rights, and can read, change or send "
        "whatever you can. Use a container or a spare account for code that you don't trust."
    )
    add = parser.add_argument
    add("folder", type=Path, help="its .py and .ipynb files are run, in subfolders too")
    add("--timeout", metavar="SECONDS", default=_TIMEOUT.default, help="for a file; 600 by default")
    add("--memory", metavar="MB", default=_MEMORY.default, help="for a file; 2000 by default")
    add("--agent", metavar="CLASS", help="which class, if files have several")
    add("--seed", default=DEFAULT_SEED, help="picks the mazes and every tie-break")
    add("--runs", default=gap.Settings.runs, help="repeats with other mazes; 10 by default")
    add("--n", help="numbers of training mazes; 1,2,4,8,16,64 by default")
    add("--format", choices=FORMATS, default="table", help="of what is printed")
    add("--csv", type=Path, metavar="FILE.csv", help="also save the table there")
    add("--html", type=Path, metavar="FILE.html", help="save a report with the curves there")


def run(args: argparse.Namespace) -> None:
    csv, html = destination(args.csv, ".csv"), destination(args.html, ".html")
    chosen = gap.Settings(args.seed, args.runs)
    task = Task(
        chosen.seed,
        chosen.runs,
        gap.read_sizes(gap.SIZES if args.n is None else args.n.split(",")),
        args.agent,
        float(_TIMEOUT.read("timeout", args.timeout)),
        int(_MEMORY.read("memory", args.memory)),
    )
    files = _submissions(args.folder)
    print("This is no sandbox: every file runs with your rights.", file=sys.stderr)
    with progress_bar("Grading", len(files)) as tick:
        found = supervisor.run_all(files, task, tick)
    outcomes = {
        _name(file, args.folder): replace(found[file], message=_printable(found[file].message))
        for file in files
    }
    baselines = gap.baselines(task.sizes, task.seed, task.runs)
    settings = chosen.values() | {"timeout": task.timeout, "memory": task.memory}
    table = Table("grade", settings, list(_rows(outcomes, task, baselines)))
    try:
        print((_summary if args.format == "table" else FORMATS[args.format])(table).rstrip("\n"))
    finally:  # even if the reader of a pipe has gone
        save(csv, table.to_csv())
        if html:
            save(html, page.render(outcomes, task, baselines))


def _submissions(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise MazegapError(f"{folder} is not a folder; for one file, use mazegap evaluate.")
    files: list[Path] = []
    for parent, folders, names in folder.walk():
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__")) and not (parent / name / "pyvenv.cfg").exists()
        ]
        files += [parent / name for name in names if not name.startswith(".")]
    others = sorted(_name(file, folder) for file in files if file.suffix.lower() not in SUFFIXES)
    if len(others) == len(files):
        raise MazegapError(f"{folder} has no .py or .ipynb file; unpack any archives first.")
    if others:
        print(f"Left out, as neither .py nor .ipynb: {', '.join(others)}.", file=sys.stderr)
    return sorted(file for file in files if file.suffix.lower() in SUFFIXES)


def _rows(outcomes: Mapping[str, Outcome], task: Task, baselines: gap.Baselines) -> Iterator[Row]:
    for name, outcome in outcomes.items():
        for at, n in enumerate(task.sizes):
            point = outcome.points[at] if at < len(outcome.points) else {}
            yield {
                "file": name,
                "n": n,
                "status": "ok" if point else outcome.status,
                "message": "" if point else outcome.message,
                **{column: point.get(column) for column in _SCORES},
                **{agent: curve[at].unseen.value for agent, curve in baselines.curves.items()},
                **{control: rate.value for control, rate in baselines.controls.items()},
            }


def _summary(table: Table) -> str:
    """The main columns, and each message once, below them."""
    rows = [{column: row[column] for column in _PRINTED} for row in table.rows]
    messages = {row["file"]: row["message"] for row in table.rows if row["message"]}
    notes = (f"{file}\n  {message}" for file, message in messages.items())
    return "\n\n".join((repr(replace(table, rows=rows)), *notes))


def _name(file: Path, folder: Path) -> str:
    return _printable(file.relative_to(folder).as_posix())


def _printable(text: str) -> str:
    """With escapes for whatever would steer a terminal, or could not be saved."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
