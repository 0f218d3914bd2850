"""Unpacks a zip, once its list of contents is known to be within the limits."""

import errno
import lzma
import re
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from sim.errors import MazegapError, quoted
from sim.homework.workspace import is_clutter

DEEPEST_FOLDER = 20
DEEPEST_ZIP = 2  # a student's zip, and zips in that
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # never the fault of a student
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError)


@dataclass
class Allowance:
    """What may be unpacked, and how much has been."""

    whose: str
    most_files: int
    most_megabytes: int
    within: "Allowance | None" = None
    files: int = 0
    size: int = 0

    def take(self, archive: str, files: int, size: int) -> None:
        self.files, self.size = self.files + files, self.size + size
        if self.files > self.most_files or self.size > self.most_megabytes * 1e6:
            raise MazegapError(
                f"{archive} is too large: {self.whose} may unpack to {self.most_files:,} files "
                f"and {self.most_megabytes:,} MB."
            )
        if self.within:
            self.within.take(archive, files, size)


def for_class() -> Allowance:
    return Allowance("a whole class's zips", 50_000, 4000)


def for_student(whole_class: Allowance) -> Allowance:
    return Allowance("a student's zips", 2000, 200, whole_class)


def unpack(archive: Path, folder: Path, allowance: Allowance) -> list[Path]:
    """Into `folder`, or into a new one within it if a file there would be replaced.

    A link becomes a plain file, and no entry gives more bytes than it declares.
    """
    try:
        with zipfile.ZipFile(archive) as opened:
            paths = {entry: _parts(entry, archive.name) for entry in opened.infolist()}
            wanted = {
                entry: parts
                for entry, parts in paths.items()
                if parts and entry.filename[-1] not in "/\\" and not any(map(is_clutter, parts))
            }
            allowance.take(archive.name, len(wanted), sum(entry.file_size for entry in wanted))
            if any(folder.joinpath(*parts).exists() for parts in wanted.values()):
                folder = folder / f"{archive.name} unpacked"
            files = []
            for entry, parts in wanted.items():
                files.append(file := folder.joinpath(*parts))
                file.parent.mkdir(parents=True, exist_ok=True)
                with opened.open(entry) as packed, file.open("wb") as out:
                    shutil.copyfileobj(packed, out)
            return files
    except MazegapError:
        raise
    except RuntimeError:  # NotImplementedError too
        cause = "it has a password, or an unusual compression"
    except _DAMAGE as error:
        if getattr(error, "errno", None) in NO_ROOM:
            raise
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a zip"
    raise MazegapError(f"Can't unpack {archive.name}: {cause}.")


def unpack_nested(files: list[Path], allowance: Allowance, depth: int = 1) -> None:
    """Each zip among them, beside itself. The zip stays, since some libraries save models so."""
    for archive in (file for file in files if file.suffix.lower() == ".zip"):
        if depth > DEEPEST_ZIP:
            raise MazegapError(f"{archive.name} is a zip within {DEEPEST_ZIP} others: too deep.")
        unpack_nested(unpack(archive, archive.parent, allowance), allowance, depth + 1)


def _parts(entry: zipfile.ZipInfo, archive: str) -> list[str]:
    name = entry.filename.replace("\\", "/")
    if not entry.flag_bits & 0x800:  # macOS and others write UTF-8 without saying so
        name = name.encode("cp437", "replace").decode("utf-8", "backslashreplace").replace("\\", "")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or any(re.match(r"\.\.[. ]*$|[A-Za-z]:", part) for part in parts):
        raise MazegapError(f"{archive} has a path that leaves its folder: {quoted(name, 80)}.")
    if len(parts) > DEEPEST_FOLDER:
        raise MazegapError(f"{archive} has folders more than {DEEPEST_FOLDER} deep.")
    return parts
