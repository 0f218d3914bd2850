"""`mazegap grade`: `evaluate` for every student in a platform's download, or file in a folder."""

import argparse
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from app.commands.evaluate import add_agent_arguments, deliver, destination
from app.commands.experiment import FORMATS
from app.commands.grading import confinement, downloads, flags, journal, page, reading, roll
from app.commands.grading.downloads import Download, Submission
from app.commands.grading.gradebook import Column, Gradebook, Scale
from app.commands.grading.page import Graded
from app.commands.grading.supervisor import Outcome, Supervisor, Task, printable
from sim.errors import MazegapError
from sim.formats.table import Row, Table
from sim.homework import gap
from sim.homework.progress import progress_bar
from sim.settings import Setting

_TIMEOUT = Setting("number", 600, "", "", 0.1, 86_400)
_MEMORY = Setting("whole", 2000, "", "", 100, 1_000_000)
_STEPS = Setting("whole", 60_000, "", "", 1, 10**12)
_SCORE = Setting("number", 0, "", "", 0, 1)
_SCORES = (
    *("seen", "seen_low", "seen_high", "unseen", "unseen_low", "unseen_high"),
    *("gap", "steps"),
)
_PRINTED = (
    "n",
    "status",
    "seen",
    "unseen",
    "gap",
    "mark",
    "steps",
    "generalist",
    "compass",
    "agent",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Without --test-seed, a secret one is drawn and kept for this download. "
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
    add_agent_arguments(parser)
    add("--runs", default=gap.Settings.runs, help="repeats with other mazes; 10 by default")
    add("--n", help="numbers of training mazes; 1,2,4,8,16,64 by default")
    add("--fresh", action="store_true", help="grade again those who were graded earlier")
    add("--trust", action="store_true", help="run the students' code unconfined, with your rights")
    add("--html", type=Path, metavar="FILE.html", help="save a report with the curves there")


def run(args: argparse.Namespace) -> None:
    csv, html = destination(args.csv, ".csv"), destination(args.html, ".html")
    marks, book = destination(args.marks, ".csv"), _gradebook(args)
    column = _column(args, book)
    scale = _scale(args, column)
    max_steps = int(_STEPS.read("max-steps", args.max_steps))
    chosen = gap.Settings(args.seed, args.runs, args.mazes)
    sizes = gap.read_sizes(gap.SIZES if args.n is None else args.n.split(","))
    timeout = float(_TIMEOUT.read("timeout", args.timeout))
    memory = int(_MEMORY.read("memory", args.memory))
    given = None if args.test_seed is None else int(gap.TEST_SEED.read("test seed", args.test_seed))
    private = [x.resolve() for x in (args.gradebook, marks, csv, html) if x] + [journal.home()]

    with Supervisor() as supervisor:
        download = downloads.read(args.folder, supervisor.scratch, private)
        private += [x.resolve() for x in (args.folder, args.feedback, supervisor.scratch) if x]
        readable = None if args.trust else confinement.readable(private)
        students = _roll(download, book)
        if args.feedback:
            args.feedback.mkdir(parents=True, exist_ok=True)
            destination(args.feedback / "feedback.html", ".html")
        secret = _test_seed(args.folder, given, chosen.seed)
        settings = chosen.values() | {"test_seed": secret, "timeout": timeout, "memory": memory}
        limits = (timeout, memory, readable)
        task = Task(chosen.seed, chosen.runs, chosen.mazes, secret, sizes, args.agent, *limits)
        keys = _read_code(students)
        saved = journal.Journal(args.folder, (settings, sizes, args.agent, args.trust))
        saved.forget(keys.values() if args.fresh else ())
        works = {keys[one.file]: one for one in students if one.file}
        outcomes = _run_all(works, task, supervisor, saved)
    # The cause may have been the machine's, so another run tries these again.
    saved.forget(key for key, outcome in outcomes.items() if outcome.status != "ok")
    graded = [
        (one, outcomes[keys[one.file]] if one.file else Outcome([], one.status, one.problem))
        for one in students
    ]
    for one, outcome in graded:
        one.flags += flags.in_results(outcome.points, outcome.has_learned, max_steps)
    baselines = gap.baselines(sizes, task.seed, task.runs, task.mazes, secret)
    table = Table("grade", settings | vars(scale), list(_rows(graded, task, baselines, scale)))

    def feedback(work: Graded) -> str:
        replay = saved.replay(keys[file]) if (file := work[0].file) else ""
        return page.of_student(work, replay, task, baselines, scale)

    files: dict[Path | None, Callable[[], str]] = {}
    if book and column:
        files[marks] = partial(_marks, book, column, scale, graded, sizes[-1])
    files |= {csv: table.to_csv, html: partial(page.of_class, graded, task, baselines, scale)}
    if args.feedback:
        files |= {args.feedback / name: partial(feedback, x) for name, x in page.named(graded)}
    text = _summary(table, graded) if args.format == "table" else FORMATS[args.format](table)
    try:
        deliver(text, files.items())
    except MazegapError as error:
        raise MazegapError(f"{error} The same command saves it without a new run.") from None


def _gradebook(args: argparse.Namespace) -> Gradebook | None:
    files = [file.resolve() for file in (args.gradebook, args.marks, args.csv) if file]
    if len(set(files)) < len(files):
        raise MazegapError("--gradebook, --marks and --csv must each name a different file.")
    if args.marks and not args.gradebook:
        raise MazegapError("--marks fills in the platform's own CSV; name that with --gradebook.")
    return Gradebook(args.gradebook) if args.gradebook else None


def _column(args: argparse.Namespace, book: Gradebook | None) -> Column | None:
    """Without --marks, a gradebook may be only a list of the class."""
    with suppress(*() if args.marks or args.column else [MazegapError]):
        return book.column(args.column) if book else None
    return None


def _scale(args: argparse.Namespace, column: Column | None) -> Scale:
    ends = _SCORE.read("zero-at", args.zero_at), _SCORE.read("full-at", args.full_at)
    if (scale := Scale(*map(float, ends))).zero_at >= scale.full_at:
        raise MazegapError("--full-at must be a higher score than --zero-at.")
    return replace(scale, out_of=column.points) if column else scale


def _test_seed(source: Path, given: int | None, told: int) -> int:
    if given == told:
        _say("Agents are told the seed of these test mazes. For marks, leave out --test-seed.")
    if given is None:
        given = journal.secret_seed(source)
        _say(f"The secret test seed is {given}. It is kept, so a rerun gives the same marks.")
    return given


def _roll(download: Download, book: Gradebook | None) -> list[Submission]:
    students = roll.call(download, book) if book else download.submissions
    for one in students:
        one.student, one.label, one.problem = map(printable, (one.student, one.label, one.problem))
    if download.left_out:
        why = "no student's" if download.platform else "neither .py nor .ipynb"
        _say(f"Left out, as {why}: {printable(', '.join(download.left_out))}.")
    if download.helpers:
        _say(f"Not graded, as they help another file: {printable(', '.join(download.helpers))}.")
    return students


def _read_code(students: Sequence[Submission]) -> dict[Path, str]:
    """Flags them, and lists missing libraries. Gives the journal's key for each agent's file."""
    owners: dict[Path, list[Submission]] = {}  # a team's members have the same file
    for one in students:
        if one.file:
            owners.setdefault(one.file, []).append(one)
    keys, fragments, found, names = {}, [], [], []
    needed: dict[str, list[str]] = {}
    for file, (one, *_) in owners.items():
        parts = reading.with_helpers(file, one.others)
        code = [statement for part in parts.values() for statement in part]
        own = [
            x for path, part in parts.items() if path == file or path not in owners for x in part
        ]
        names.append(printable(one.team) or one.student)
        found.append(flags.in_code(code))
        fragments.append(flags.fragments(own))
        missing = reading.missing_libraries(file, one.others, code)
        keys[file] = journal.key_of(one, missing)
        for library in missing:
            needed.setdefault(library, []).append(names[-1])
    for at, (other, share) in flags.near_copies(fragments).items():
        found[at].append(f"near copy of {names[other]} ({share:.0%})")
    for members, each in zip(owners.values(), found, strict=True):
        for one in members:
            one.flags = [printable(flag) for flag in (*one.flags, *each)]
    for library, users in sorted(needed.items()):
        who = "; ".join(users[:3]) + (f" and {len(users) - 3} more" if users[3:] else "")
        _say(f"Not installed: {library}, imported by {who}.")
    if needed:
        _say("To install any, press Ctrl-C. The same command then goes on from there.")
    return keys


def _run_all(
    files: Mapping[str, Submission], task: Task, supervisor: Supervisor, saved: journal.Journal
) -> dict[str, Outcome]:
    outcomes = {key: outcome for key in files if (outcome := saved.read(key))}
    if outcomes:
        _say(f"{len(outcomes)} of {len(files)} were graded earlier; --fresh would do them again.")
    waiting = {key: file for key, file in files.items() if key not in outcomes}
    try:
        with progress_bar("Grading", len(waiting) or 1) as tick:
            for key, outcome, replay in supervisor.run(waiting, task):
                saved.write(key, outcome, replay)
                outcomes[key] = outcome
                tick()
    except KeyboardInterrupt:
        _say(f"Stopped, with {len(outcomes)} of {len(files)} saved. The same command goes on.")
        raise
    return outcomes


def _rows(
    graded: Sequence[Graded], task: Task, baselines: gap.Baselines, scale: Scale
) -> Iterator[Row]:
    for one, outcome in graded:
        mark = None if outcome.score is None else scale.mark(outcome.score)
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
                "mark": mark if n == task.sizes[-1] else None,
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


def _marks(book: Gradebook, column: Column, scale: Scale, graded: Sequence[Graded], n: int) -> str:
    """The file to import, with a word on what is in it."""
    listed = {str(one.id): (one.student, each.score) for one, each in graded if one.is_listed}
    marks = {key: scale.mark(score) for key, (_, score) in listed.items() if score is not None}
    text, kept = book.filled(column, marks)
    _say(
        f"{len(marks.keys() - kept)} of {len(book.students)} students are marked "
        f"under {printable(column.title)}, by their unseen score at n = {n}: in a straight line "
        f"from 0 at {scale.zero_at:g} to {column.points:g} at {scale.full_at:g}."
    )
    lists: dict[str, list[str]] = {}
    for number, (name, _) in listed.items():
        if number in kept:
            cause = "Excused or without a score, these keep what the gradebook had"
        else:
            cause = book.skipped(number, column) if number in marks else ""
        lists.setdefault(cause, []).append(name)
    for cause in filter(None, lists):
        _say(f"{cause}: {'; '.join(lists[cause])}.")
    if book.platform == "Moodle":
        _say(
            "Moodle also skips any row that was graded after this worksheet was downloaded, so "
            "download it again before a second import."
        )
    return text


def _say(words: str) -> None:
    with suppress(OSError):  # a pipe whose reader has gone must not cost the marks
        print(words, file=sys.stderr)
