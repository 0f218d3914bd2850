"""`mazegap grade`: `evaluate` for every student in a platform's download, or file in a folder."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from app.commands.evaluate import add_maze_arguments, destination, save
from app.commands.experiment import FORMATS
from app.commands.grading import downloads, flags, page, reading
from app.commands.grading.downloads import Download, Submission
from app.commands.grading.gradebook import Column, Gradebook, Scale
from app.commands.grading.journal import Journal, key_of
from app.commands.grading.page import Graded
from app.commands.grading.supervisor import Outcome, Supervisor, Task, printable
from sim.errors import MazegapError
from sim.formats.table import Row, Table
from sim.homework import gap
from sim.homework.progress import progress_bar
from sim.settings import DEFAULT_SEED, Setting

_TIMEOUT = Setting("number", 600, "", "", 0.1, 86_400)
_MEMORY = Setting("whole", 2000, "", "", 100, 1_000_000)
_STEPS = Setting("whole", 60_000, "", "", 1, 10**12)
_SCORE = Setting("number", 0, "", "", 0, 1)
_SCORES = (
    *("seen", "seen_low", "seen_high", "unseen", "unseen_low", "unseen_high"),
    *("gap", "steps"),
)
_PRINTED = ("n", "status", "seen", "unseen", "gap", "steps", "generalist", "compass", "agent")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "This is no sandbox. Every file runs with your rights, and can read, change or send "
        "whatever you can. Use a container or a spare account for code that you don't trust. "
        "The formats follow Canvas's and Moodle's source, and were not tried in a live one."
    )
    add = parser.add_argument
    add("folder", type=Path, help="Canvas's or Moodle's download, zipped or not, or a plain folder")
    add("--gradebook", type=Path, metavar="EXPORT.csv", help="the platform's list of the class")
    add("--marks", type=Path, metavar="OUT.csv", help="save that with the marks filled in")
    add("--column", help="which column of the gradebook, if several could take marks")
    add("--zero-at", metavar="SCORE", default=0, help="the score that earns nothing; 0 by default")
    add("--full-at", metavar="SCORE", default=1, help="the score for full marks; 1 by default")
    add("--feedback", type=Path, metavar="FOLDER", help="save a page for each student there")
    add("--max-steps", default=_STEPS.default, help="flag longer trainings; 60000 by default")
    add("--timeout", metavar="SECONDS", default=_TIMEOUT.default, help="for a file; 600 by default")
    add("--memory", metavar="MB", default=_MEMORY.default, help="for a file; 2000 by default")
    add("--agent", metavar="CLASS", help="which class; by default Agent, or the last")
    add("--seed", default=DEFAULT_SEED, help="picks the mazes and every tie-break")
    add_maze_arguments(parser)
    add("--runs", default=gap.Settings.runs, help="repeats with other mazes; 10 by default")
    add("--n", help="numbers of training mazes; 1,2,4,8,16,64 by default")
    add("--fresh", action="store_true", help="grade again those who were graded earlier")
    add("--format", choices=FORMATS, default="table", help="of what is printed")
    add("--csv", type=Path, metavar="FILE.csv", help="also save the table there")
    add("--html", type=Path, metavar="FILE.html", help="save a report with the curves there")


def run(args: argparse.Namespace) -> None:
    csv, html = destination(args.csv, ".csv"), destination(args.html, ".html")
    marks, book, scale = destination(args.marks, ".csv"), _gradebook(args), _scale(args)
    column = book.column(args.column) if book and marks else None
    max_steps = int(_STEPS.read("max-steps", args.max_steps))
    chosen = gap.Settings(args.seed, args.runs, args.mazes)
    settings, tests = chosen.values(), None
    if args.test_seed is not None:
        settings["test_seed"] = tests = int(gap.TEST_SEED.read("test seed", args.test_seed))
    sizes = gap.read_sizes(gap.SIZES if args.n is None else args.n.split(","))
    settings["timeout"] = timeout = float(_TIMEOUT.read("timeout", args.timeout))
    settings["memory"] = memory = int(_MEMORY.read("memory", args.memory))
    task = Task(chosen.seed, chosen.runs, chosen.mazes, tests, sizes, args.agent, timeout, memory)

    with Supervisor() as supervisor:
        download = downloads.read(args.folder, supervisor.scratch)
        students = _roll(download, book)
        _make_folder(args.feedback)
        _say("This is no sandbox: every file runs with your rights.")
        if settings.get("test_seed", chosen.seed) == chosen.seed:
            _say(
                "Agents are told the seed of these test mazes. For marks, add a secret --test-seed."
            )
        keys = _read_code(students)
        journal = Journal(args.folder, (settings, sizes, args.agent))
        journal.forget(keys.values() if args.fresh else ())
        files = {key: file for at, key in keys.items() if (file := students[at].file)}
        outcomes = _run_all(files, task, supervisor, journal)
    graded = [
        (one, outcomes[keys[at]] if at in keys else Outcome([], one.status, one.problem))
        for at, one in enumerate(students)
    ]
    for one, outcome in graded:
        one.flags += flags.in_results(outcome.points, max_steps)
    baselines = gap.baselines(sizes, task.seed, task.runs, task.mazes, tests)
    table = Table("grade", settings, list(_rows(graded, task, baselines)))
    try:
        text = _summary(table, graded) if args.format == "table" else FORMATS[args.format](table)
        print(text.rstrip("\n"))
    finally:  # even if the reader of a pipe has gone
        save(csv, table.to_csv())
        if html:
            save(html, page.of_class(graded, task, baselines))
        for at, name in enumerate(_page_names(students) if args.feedback else ()):
            replay = journal.replay(keys[at]) if at in keys else ""
            save(args.feedback / name, page.of_student(graded[at], replay, task, baselines))
        if book and column and marks:
            _save_marks(marks, book, column, scale, graded, sizes[-1])
    # The cause may have been the machine's, so another run tries these again.
    journal.forget(key for key, outcome in outcomes.items() if outcome.status != "ok")


def _gradebook(args: argparse.Namespace) -> Gradebook | None:
    files = [file.resolve() for file in (args.gradebook, args.marks, args.csv) if file]
    if len(set(files)) < len(files):
        raise MazegapError("--gradebook, --marks and --csv must each name a different file.")
    if args.marks and not args.gradebook:
        raise MazegapError("--marks fills in the platform's own CSV; name that with --gradebook.")
    return Gradebook(args.gradebook) if args.gradebook else None


def _scale(args: argparse.Namespace) -> Scale:
    ends = _SCORE.read("zero-at", args.zero_at), _SCORE.read("full-at", args.full_at)
    if (scale := Scale(*map(float, ends))).zero_at >= scale.full_at:
        raise MazegapError("--full-at must be a higher score than --zero-at.")
    return scale


def _make_folder(folder: Path | None) -> None:
    if folder:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise MazegapError(f"Can't make the folder {folder}: {error.strerror}.") from None
        destination(folder / "feedback.html", ".html")


def _roll(download: Download, book: Gradebook | None) -> list[Submission]:
    """Everyone in the gradebook, in its order, and then any others who handed something in."""
    students = download.submissions
    if book:
        if book.platform != download.platform:
            raise MazegapError(
                f"The gradebook is {book.platform}'s, but the files are not named as in a download "
                f"from {book.platform}, so they can't be matched to students."
            )
        handed_in = {one.id: one for one in students}
        if not handed_in.keys() & book.students.keys():
            raise MazegapError(
                "Nobody in the download is in the gradebook; is it this assignment's?"
            )
        students = []
        for number in book.students:
            nothing = Submission("", number, status="missing", problem="Nothing was handed in.")
            students.append(one := handed_in.pop(number, nothing))
            name = book.name(number)
            if book.platform == "Moodle" and one is not nothing:
                one.late = book.late(number)
                # A group's download has the group's number, which may also be some student's.
                if name and not {*re.findall(r"\w+", name)} & {*re.findall(r"\w+", one.student)}:
                    one.flags.append(f"the download names {printable(one.student)}")
            one.student = name or one.student or f"Participant {number}"
        for one in handed_in.values():
            one.flags.append("not in the gradebook")
            students.append(one)
    for one in students:
        one.student, one.label, one.problem = map(printable, (one.student, one.label, one.problem))
    if download.left_out:
        why = "no student's" if download.platform else "neither .py nor .ipynb"
        _say(f"Left out, as {why}: {printable(', '.join(download.left_out))}.")
    return students


def _read_code(students: Sequence[Submission]) -> dict[int, str]:
    """Flags them, and lists missing libraries. Gives the journal's key of each who has an agent."""
    keys, fragments = {}, []
    needed: dict[str, list[str]] = {}
    for at, one in enumerate(students):
        code = reading.with_helpers(one.file, one.others) if one.file else []
        one.flags += flags.in_code(code)
        fragments.append(flags.fragments(code))
        if one.file:
            missing = reading.missing_libraries(one.file, one.others, code)
            keys[at] = key_of(one, missing)
            for library in missing:
                needed.setdefault(library, []).append(one.student)
    for at, (other, share) in flags.near_copies(fragments).items():
        students[at].flags.append(f"near copy of {students[other].student} ({share:.0%})")
    for library, users in sorted(needed.items()):
        who = "; ".join(users[:3]) + (f" and {len(users) - 3} more" if users[3:] else "")
        _say(f"Not installed: {library}, imported by {who}.")
    if needed:
        _say("To install any, press Ctrl-C. The same command then goes on from there.")
    return keys


def _run_all(
    files: Mapping[str, Path], task: Task, supervisor: Supervisor, journal: Journal
) -> dict[str, Outcome]:
    outcomes = {key: outcome for key in files if (outcome := journal.read(key))}
    if outcomes:
        _say(f"{len(outcomes)} of {len(files)} were graded earlier; --fresh would do them again.")
    waiting = {key: file for key, file in files.items() if key not in outcomes}
    try:
        with progress_bar("Grading", len(waiting) or 1) as tick:
            for key, outcome, replay in supervisor.run(waiting, task):
                journal.write(key, outcome, replay)
                outcomes[key] = outcome
                tick()
    except KeyboardInterrupt:
        _say(f"Stopped, with {len(outcomes)} of {len(files)} saved. The same command goes on.")
        raise
    return outcomes


def _rows(graded: Sequence[Graded], task: Task, baselines: gap.Baselines) -> Iterator[Row]:
    for one, outcome in graded:
        for at, n in enumerate(task.sizes):
            point = outcome.points[at] if at < len(outcome.points) else {}
            yield {
                "file": one.label,
                "n": n,
                "status": "ok" if point else outcome.status,
                "message": " ".join(outcome.notes if point else (outcome.message, *outcome.notes)),
                **{column: point.get(column) for column in _SCORES},
                **{agent: curve[at].unseen.value for agent, curve in baselines.curves.items()},
                **{control: rate.value for control, rate in baselines.controls.items()},
                "student": one.student,
                "id": one.id,
                "late": one.late,
                "agent": outcome.agent or None,
                "flags": "; ".join(one.flags),
            }


def _summary(table: Table, graded: Sequence[Graded]) -> str:
    """The main columns, and each student's messages and flags once, below them."""
    who = "student" if graded[0][0].id else "file"
    rows = [{column: row[column] for column in (who, *_PRINTED)} for row in table.rows]
    parts = [repr(replace(table, rows=rows))]
    for one, outcome in graded:
        lines = [outcome.message, *outcome.notes, *(f"Flag: {flag}" for flag in one.flags)]
        if any(lines):
            parts.append("\n  ".join(filter(None, (one.student if one.id else one.label, *lines))))
    return "\n\n".join(parts)


def _page_names(students: Sequence[Submission]) -> Iterator[str]:
    """Safe on any system, and each different, even where capitals don't count."""
    taken = Counter[str]()
    for one in students:
        name = "_".join(re.findall(r"\w+", f"{one.student[:60]} {one.id or ''}")) or "student"
        taken[name.casefold()] += 1
        yield f"{name}-{count}.html" if (count := taken[name.casefold()]) > 1 else f"{name}.html"


def _save_marks(
    file: Path, book: Gradebook, column: Column, scale: Scale, graded: Sequence[Graded], n: int
) -> None:
    scores = {one.id: each.points[-1]["unseen"] for one, each in graded if each.status == "ok"}
    shares = {number: scale.share(scores[number]) for number in book.students if number in scores}
    text, kept = book.filled(column, shares)
    save(file, text)
    _say(
        f"{file.name}: {len(shares.keys() - kept)} of {len(book.students)} students are marked "
        f"under {printable(column.title)}, by their unseen score at n = {n}: in a straight line "
        f"from 0 at {scale.zero_at:g} to {column.points:g} at {scale.full_at:g}."
    )
    if kept:
        names = "; ".join(one.student for one, _ in graded if one.id in kept)
        _say(f"Excused or without a score, these keep what the gradebook had: {names}.")


def _say(words: str) -> None:
    print(words, file=sys.stderr)
