"""Keeps each student's outcome as it comes, so that the same command can go on from there."""

import gzip
import json
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from hashlib import file_digest, sha256
from pathlib import Path

import sim
from app.commands.grading.downloads import Submission
from app.commands.grading.supervisor import Outcome
from app.files import write_whole
from sim.chance import MAX_SEED
from sim.errors import MazegapError

_KEPT = 30 * 86_400  # seconds


def home() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mazegap"
    return Path(os.environ.get("MAZEGAP_CACHE") or default).resolve() / "grading"


def secret_seed(source: Path) -> int:
    """Drawn once for each download's path. It outlives the saved work, for a late appeal."""
    file = home() / f"{_hash(source.resolve())}.seed"
    with _keeping():
        with suppress(FileNotFoundError, ValueError):
            return int(file.read_bytes())
        write_whole(file, str(seed := secrets.randbelow(MAX_SEED + 1)))
    return seed


@contextmanager
def _keeping() -> Iterator[None]:
    try:
        home().mkdir(0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise MazegapError(
            f"Can't keep the work in {home()} ({error.strerror}). Make room, or set MAZEGAP_CACHE "
            "to another folder."
        ) from None


class Journal:
    def __init__(self, source: Path, settings: object) -> None:
        code = (*Path(sim.__path__[0]).rglob("*.py"), *Path(__file__).parent.glob("*.py"))
        ours = [_digest(file) for file in sorted(code)]
        self._folder = home() / _hash(source.resolve(), settings, sys.version, ours)
        with _keeping():
            for old in home().glob("*/"):
                with suppress(OSError):
                    if old.stat().st_mtime < time.time() - _KEPT:
                        shutil.rmtree(old)
            self._folder.mkdir(0o700, exist_ok=True)

    def read(self, key: str) -> Outcome | None:
        with suppress(OSError, ValueError, TypeError):
            return Outcome(**json.loads((self._folder / key).read_bytes()))
        return None

    def replay(self, key: str) -> str:
        """These stay on disk, as a class's would fill the memory."""
        with suppress(OSError, EOFError):
            return gzip.decompress((self._folder / f"{key}.svgz").read_bytes()).decode()
        return ""

    def write(self, key: str, outcome: Outcome, replay: str) -> None:
        with _keeping():
            write_whole(self._folder / f"{key}.svgz", gzip.compress(replay.encode(), 3))
            write_whole(self._folder / key, json.dumps(asdict(outcome)))

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self._folder / key).unlink(missing_ok=True)


def key_of(submission: Submission, missing: object) -> str:
    """It changes with the student's files, and once a library that they need is installed."""
    assert submission.file
    files = [(file.name, _digest(file)) for file in (submission.file, *submission.others)]
    return _hash(submission.prefix, submission.label, files, missing)


def _digest(file: Path) -> str:
    with suppress(OSError), file.open("rb") as opened:
        return file_digest(opened, "sha256").hexdigest()
    return ""


def _hash(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:32]
