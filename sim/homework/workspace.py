"""A copy of a student's file and of what lies beside it, put back as it was for every training."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from sim.errors import MazegapError
from sim.homework.notebook import sources

# A larger folder may be a whole class's, or Downloads. Of that we take only what the code names.
WHOLE = (100, 20e6)  # files and bytes
NAMED = (5000, 1e9)  # in each file or folder that it names
_MAZEGAP = Path(__file__).resolve().parents[2]
_OURS = {_MAZEGAP / package for package in ("sim", "app", "episodes", "mazegap")}
_LONG_AGO = 10**18  # in nanoseconds: the copies' time, so that any write shows
_IMPORTED = re.compile(r"\b(?:import|from|run) +([\w., ]+)")
_QUOTED = re.compile(r"""(?<=["'/\\])[\w*?][^"'/\\{%\n]*[{%]?""")
_PATTERN = re.compile(r"(?=.*[^\W\d])(.*[{%_-]$|.*\*)")
_CLIMBS = re.compile(r"""["']\.\.|parent\.parent|parents\[|dirname\(.*dirname""")


class Workspace:
    def __init__(self, file: Path) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="mazegap-")).resolve()
        weakref.finalize(self, shutil.rmtree, self.root, ignore_errors=True)
        self.folder = self.root / (file.parent.name or "files")
        self.file = self.folder / file.name
        beside = _files_within([file.parent], *WHOLE) or named(file, entries_of(file.parent))
        found = {self.folder / one.relative_to(file.parent): one for one in (file, *beside)}
        if _CLIMBS.search(text := text_of(file)):
            above = file.parent.parent
            found |= {self.root / x.relative_to(above): x for x in named(file, entries_of(above))}
        # A path may also count from where the command was typed.
        here = Path.cwd()
        others = {
            self.folder / x.relative_to(here): x for x in named(file, entries_of(here), False)
        }
        self.borrowed = [copy for copy in others.keys() - found.keys() if copy.name in text]
        self._originals = others | found
        self._folders = {folder for copy in self._originals for folder in copy.parents}

    def written(self) -> set[Path]:
        """The files that are new or changed."""
        return {
            file
            for parent, _, names in self.root.walk()
            for file in map(parent.joinpath, names)
            if file not in self._originals or file.lstat().st_mtime_ns != _LONG_AGO
        }

    def reset(self) -> None:
        try:
            for file in (written := self.written()):
                try:
                    file.unlink()
                except PermissionError:  # Windows keeps a file that is still open, as a log is
                    file.write_bytes(b"")
            for folder, _, _ in self.root.walk(top_down=False):
                if folder not in self._folders:
                    shutil.rmtree(folder, ignore_errors=True)
            for copy, original in self._originals.items():
                if copy in written or not copy.exists():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(original, copy)
                    os.utime(copy, ns=(_LONG_AGO, _LONG_AGO))
        except OSError as error:
            raise MazegapError(
                f"Can't make a fresh copy of {Path(error.filename or self.file).name} for the next "
                f"training ({error.strerror})."
            ) from None


def entries_of(folder: Path) -> dict[str, Path]:
    with suppress(OSError):
        return {entry.name: entry for entry in folder.iterdir()}
    return {}


def named(file: Path, entries: Mapping[str, Path], modules: bool = True) -> list[Path]:
    """The files among a folder's `entries` that `file` names, and that those name in turn."""
    found: list[Path] = []
    waiting, met = [file], {file}
    while waiting:
        text = text_of(waiting.pop())
        imported = re.findall(r"\w+", " ".join(_IMPORTED.findall(text))) if modules else []
        quoted = set(_QUOTED.findall(text))
        names = {*quoted, *imported, *(f"{name}.py" for name in imported)}
        # "q_{n}.npy", "q_" + str(n) and "*.npy" each stand for several.
        for start in filter(_PATTERN.match, quoted):
            names |= {name for name in entries if fnmatchcase(name, f"{start.rstrip('{%')}*")}
        for entry in sorted({entries[name] for name in names if name in entries} - met):
            met.add(entry)
            files = _files_within([entry], *NAMED)
            found += files
            waiting += [one for one in files if one.suffix == ".py"]
    return found


def text_of(file: Path) -> str:
    """Its code, good enough to search."""
    with suppress(OSError, MazegapError):
        if file.suffix.lower() == ".ipynb":
            return "\n".join(sources(file).values())
        return file.read_text("utf-8", "replace")
    return ""


def is_clutter(name: str) -> bool:
    """What tools leave among a student's files."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "site-packages")


def _files_within(entries: Iterable[Path], most: int, largest: float) -> list[Path]:
    """All the files in them, or none if they are too many or too large."""
    files, size = [], 0
    for count, entry in enumerate(_walk(entries)):
        if os.path.isfile(entry) and os.access(entry, os.R_OK):  # noqa: PTH113
            files.append(entry)
            size += entry.stat().st_size
        if count > most or size > largest:
            return []
    return files


def _walk(entries: Iterable[Path]) -> Iterator[Path]:
    for entry in entries:
        with suppress(OSError):
            if entry not in _OURS and not (entry / "pyvenv.cfg").exists():
                yield entry
                yield from _walk(one for one in entry.iterdir() if not is_clutter(one.name))
