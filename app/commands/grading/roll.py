"""Matches the download to the gradebook. A match that is in doubt is no match."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from app.commands.grading.downloads import Download, Submission
from app.commands.grading.gradebook import Gradebook
from sim.errors import MazegapError

_CLEANED = re.compile(r"""&?amp;|[\s_&<>"`|':\\/]""")  # what Moodle drops from a folder's name


def call(download: Download, book: Gradebook) -> list[Submission]:
    """Everyone in the gradebook, in its order, and then any work that is nobody's there."""
    if book.platform != download.platform:
        raise MazegapError(
            f"The gradebook is {book.platform}'s, but the files are not named as in a download "
            f"from {book.platform}, so they can't be matched to students."
        )
    works = download.submissions
    is_blind = len(works) > 1 == len({one.student for one in works})
    own = [one for one in works if _is_own(one, book, is_blind)]
    teams = _teams(book, works, len(own)) if book.platform == "Moodle" else {}
    found: dict[str | None, list[Submission]] = {}
    for one in works:
        found.setdefault(_folded(one.student) if teams else one.id, []).append(one)
    students, matched, sure = [], set(), {one.prefix for one in (works if teams else own)}
    for number in book.students:
        match found.get(_folded(teams[number]) if teams else number, []):
            case []:
                whose = f" by a group called {teams[number]}" if teams else ""
                one = Submission("", status="missing", problem=f"Nothing was handed in{whose}.")
            case [work] if work.prefix in sure:
                one = replace(work, team=teams.get(number, ""), flags=book.flags(number))
                one.late = book.late(number) if book.platform == "Moodle" else work.late
                matched.add(work.prefix)
            case doubtful:
                names = " or ".join(f"{work.student} ({work.id})" for work in doubtful)
                one = Submission("", problem=f"No mark, as the work of {names} may not be theirs.")
        one.student = book.name(number) or f"Participant {number}"
        students.append(replace(one, id=number, is_listed=True))
    if all(one.status == "missing" for one in students):
        raise MazegapError("Nobody in the download is in the gradebook; is it this assignment's?")
    rest = (one for one in works if one.prefix not in matched)
    return students + [replace(one, flags=["not in the gradebook"]) for one in rest]


def _is_own(work: Submission, book: Gradebook, is_blind: bool) -> bool:
    """Moodle's number may be a team's, so the name must agree too, or be "Participant"."""
    if work.id not in book.students or book.platform == "Canvas":
        return work.id in book.students
    if is_blind or _folded(work.student + work.id) == _folded(book.students[work.id][0]):
        return True
    listed, named = _words(book.name(work.id)), _words(work.student)
    # Excel's plain CSV has a ? for each letter that Windows-1252 lacks.
    return bool(listed) and all(any(fnmatchcase(x, word) for x in named) for word in listed)


def _teams(book: Gradebook, works: Sequence[Submission], personal: int) -> dict[str, str]:
    """Each participant's group, if the folders are teams'. In any language, its column is the one
    that has their names."""

    def named(column: dict[str, str]) -> int:
        groups = set(map(_folded, column.values()))
        return sum(_folded(work.student) in groups for work in works)

    best = max(book.details(), key=named, default={})
    return best if named(best) >= max(personal, 1) else {}


def _folded(name: str) -> str:
    return _CLEANED.sub("", unicodedata.normalize("NFC", name)).casefold()


def _words(name: str) -> list[str]:
    return re.findall(r"[\w?]+", " ".join(map(_folded, name.replace("_", " ").split())))
