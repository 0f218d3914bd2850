"""Keeps each student's outcome as it comes, so that the same command can go on from there."""

import gzip
import json
import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from hashlib import file_digest, sha256
from pathlib import Path

import sim
from app.commands.grading.downloads import Submission
from app.commands.grading.supervisor import Outcome
from sim.errors import MazegapError

_KEPT = 30 * 86_400  # seconds


class Journal:
    def __init__(self, source: Path, settings: object) -> None:
        default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mazegap"
        home = Path(os.environ.get("MAZEGAP_CACHE") or default).absolute() / "grading"
        ours = [_digest(file) for file in sorted(Path(sim.__path__[0]).rglob("*.py"))]
        self._folder = home / _hash(source.resolve(), settings, sys.version, ours)
        try:
            for old in home.glob("*"):
                with suppress(OSError):
                    if old.stat().st_mtime < time.time() - _KEPT:
                        shutil.rmtree(old)
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise MazegapError(
                f"Can't keep the work in {home} ({error.strerror}); set MAZEGAP_CACHE to a folder."
            ) from None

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
        (self._folder / f"{key}.svgz").write_bytes(gzip.compress(replay.encode(), 3))
        (self._folder / key).write_text(json.dumps(asdict(outcome)))  # cut short, it is no JSON

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self._folder / key).unlink(missing_ok=True)


def key_of(submission: Submission, missing: object) -> str:
    """It changes with the student's files, and once a library that they need is installed."""
    assert submission.file
    files = [(file.name, _digest(file)) for file in (submission.file, *submission.others)]
    return _hash(submission.id, submission.label, files, missing)


def _digest(file: Path) -> str:
    with suppress(OSError), file.open("rb") as opened:
        return file_digest(opened, "sha256").hexdigest()
    return ""


def _hash(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:32]
