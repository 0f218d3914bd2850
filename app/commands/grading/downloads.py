"""From a platform's download, or a plain folder, to one submission for each student."""

import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from app.commands.grading import archives, placing, reading
from sim.errors import MazegapError
from sim.homework.loading import SUFFIXES
from sim.homework.workspace import entries_of, is_clutter, named

_NAMING = {
    "Canvas": re.compile(
        r"(?:(?P<name>\S*?)_)??(?P<late>LATE_)?(?P<id>anon_[^\W_]+|(?<=_)[1-9]\d*)_"
        r"(?:(?P<upload>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
    ),
    "Moodle": re.compile(  # the default team has no id
        r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)"
    ),
}
# agent-1.py, agent (1).py, and Canvas's agent-UUID.py
_COPY = re.compile(r"(?:-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|-\d+| ?\(\d+\))+(?=\.\w+$)")


@dataclass
class Submission:
    student: str
    id: str | None = None
    late: bool | None = None
    label: str = ""  # the agent's file, as the rows name it
    file: Path | None = None
    others: Sequence[Path] = ()  # what the agent may depend on
    home: Path = Path()  # holds them all
    prefix: str = ""  # how the platform begins the names of its files
    team: str = ""
    is_listed: bool = False  # whether `id` is that of its row in the gradebook
    status: str = "error"  # if it has no file
    problem: str = ""
    flags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Download:
    platform: str | None
    submissions: list[Submission]
    left_out: list[str]
    helpers: Sequence[str] = ()  # in a plain folder


def read(source: Path, scratch: Path, private: Sequence[Path] = ()) -> Download:
    """`source` is left as it is. Whatever is unpacked or renamed goes to `scratch`.

    `private` files and folders are the instructor's, even if they lie among the students'.
    """
    allowance, folder = archives.for_class(), source
    if source.is_file() and source.suffix.lower() == ".zip":
        (folder := scratch / "download").mkdir()
        archives.unpack(source, folder, allowance)
    elif not source.is_dir():
        raise MazegapError(
            f"{source} is not a folder or a .zip; for one file, use mazegap evaluate."
        )
    files = [x for x in _files(folder) if not any(map(x.resolve().is_relative_to, private))]
    inner, paths = folder, [file.relative_to(folder).parts for file in files]
    while not (platform := _platform(paths)):
        tops = {path[0] for path in paths if len(path) > 1 or _is_work(path[0])}
        if len(tops) != 1 or not (inner := inner / (top := tops.pop())).is_dir():
            return _plain(folder, files, source)
        paths = [path[1:] for path in paths if path[0] == top]  # a folder that wraps it all
    uploads: dict[str, list[tuple[re.Match[str], tuple[str, ...]]]] = {}
    left_out = []
    for path in paths:
        if match := _match(platform, path[0]):
            whose = match["id"] if platform == "Canvas" else _prefix(platform, match)
            uploads.setdefault(whose, []).append((match, path))
        else:
            left_out.append("/".join(path))
    submissions = []
    for number, own in enumerate(uploads.values()):
        first = own[0][0]
        late = any(match["late"] for match, _ in own) if platform == "Canvas" else None
        submissions.append(
            one := Submission(first["name"] or first["id"], first["id"] or "0", late)
        )
        one.prefix = _prefix(platform, first)
        names = [Path(*path[1:] or [match["file"] or "file"]) for match, path in own]
        originals = [inner.joinpath(*path) for _, path in own]
        try:
            one.home = home = scratch / "students" / str(number) / "submission"
            aliases = _gather(originals, names, home)
            archives.unpack_nested(_files(home), archives.for_student(allowance))
            one.others = _files(home)
            one.file = placing.agent_file([x for x in one.others if x not in aliases], home)
            one.label = one.file.relative_to(home).as_posix()
        except MazegapError as error:
            one.problem = str(error)
        except OSError as error:
            if error.errno in archives.NO_ROOM:
                raise
            one.problem = f"Can't copy {Path(error.filename or '').name}: {error.strerror}."
        allowance.take(source.name, 0, 0)  # the class's limit is no one student's fault
    return Download(platform, submissions, left_out)


def _files(folder: Path) -> list[Path]:
    files: list[Path] = []
    for parent, folders, names in folder.walk():
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__")) and not (parent / name / "pyvenv.cfg").exists()
        ]
        files += [parent / name for name in names if not is_clutter(name)]
    return sorted(files)


def _is_work(name: str) -> bool:
    return name.lower().endswith((*SUFFIXES, ".zip"))


def _match(platform: str, name: str) -> re.Match[str] | None:
    match = _NAMING[platform].fullmatch(unicodedata.normalize("NFC", name))
    return match if match and match["file"] not in (".", "..") else None


def _prefix(platform: str, match: re.Match[str]) -> str:
    if platform == "Canvas":
        return match.string[: match.start("file")]
    return match.string[: match.end("id" if match["id"] else "name")] + "_assignsubmission_file_"


def _platform(paths: Sequence[tuple[str, ...]]) -> str | None:
    """The one that named most of the work."""
    tops, work = {path[0] for path in paths}, {path[0] for path in paths if _is_work(path[-1])}
    for platform in ("Moodle", "Canvas"):
        matches = {top: match for top in tops if (match := _match(platform, top))}
        is_most = matches and len(matches) >= len(work - matches.keys())
        if is_most and (platform == "Moodle" or _name_people(list(matches.values()))):
            return platform
    return None


def _name_people(matches: Sequence[re.Match[str]]) -> bool:
    """hw_1_2_ada.py and hw_1_2_bob.py look like Canvas's names, but are not one student's."""
    people = {(match["id"], match["name"] or match["id"]) for match in matches}
    if len(people) == 1:
        return len({match["upload"] for match in matches}) == len(matches)
    return len(dict(people)) == len(people) and len({name for _, name in people}) > 1


def _gather(originals: Sequence[Path], names: Sequence[Path], home: Path) -> set[Path]:
    """Under the names that their code knows them by, where that is free.

    Data may really be called q-1.npy, so it gets both names. Those second copies are returned.
    """
    restored = [name.with_name(_restored(name.name)) for name in names]
    wanted, aliases = Counter(restored), set()
    for original, name, plain in zip(originals, names, restored, strict=True):
        copy = _copy(original, home / (plain if wanted[plain] == 1 else name))
        if copy.name != name.name and not _is_work(plain.name):
            aliases.add(_copy(original, home / name))
    return aliases


def _restored(name: str) -> str:
    if _COPY.match(name):
        return name
    return _COPY.sub("", re.sub(r"(?i)\.(py|ipynb)\.(txt|json)$", r".\1", _COPY.sub("", name)))


def _copy(original: Path, copy: Path) -> Path:
    copy.parent.mkdir(parents=True, exist_ok=True)
    while copy.exists():
        copy = copy.with_stem(f"{copy.stem}-again")
    return shutil.copyfile(original, copy)


def _plain(folder: Path, files: Sequence[Path], source: Path) -> Download:
    """Every file of code is a submission, unless it only helps another."""
    entries = cache(entries_of)
    code = {x: named(x, entries(x.parent)) for x in files if x.suffix.lower() in SUFFIXES}
    if not code:
        raise MazegapError(
            f"{source} has no .py or .ipynb file, and is no download from Canvas or Moodle; "
            "unpack any archives in it first."
        )
    agents = {file for file, others in code.items() if placing.is_whole(file, others)}
    helpers = {other for file in agents for other in code[file] if other in code} - agents
    students, present = code.keys() - helpers, set(files)
    sharing = Counter(parent for file in students for parent in file.parents)
    submissions, used = [], set()
    for file in sorted(students):
        label, near = file.relative_to(folder).as_posix(), set(code[file])
        if file.parent != folder:
            near.update(named(file, entries(file.parent.parent), False))
            near.update(_files(file.parent) if sharing[file.parent] == 1 else ())
        imported = reading.with_helpers(file, code[file]).keys() - {file}
        others = sorted(x for x in near & present if x in imported or x not in students)
        one = Submission(label.removesuffix(file.suffix), None, None, label, file, others, folder)
        one.flags = [
            f"imports {other.name}, which is graded too"
            for other in sorted(imported & agents)
            if not reading.is_installed(other.stem)
        ]
        submissions.append(one)
        used.update(others)

    def labels(some: Iterable[Path]) -> list[str]:
        return sorted(file.relative_to(folder).as_posix() for file in some)

    return Download(None, submissions, labels(present - used - code.keys()), labels(helpers))
