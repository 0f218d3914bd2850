"""Finished trainings, a line of JSON each, so that a later call need not repeat them."""

import json
from pathlib import Path

from app.levels.playing import Returns
from sim.errors import MazegapError

_HEADER = '{"format": 1, "experiment": "gap"}'


class Journal:
    def __init__(self, path: Path | None) -> None:
        self._path = path and path.absolute()  # train() may change folder
        self.kept: dict[str, Returns] = {}
        if path is None:
            return
        try:
            lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
        except OSError as error:
            raise MazegapError(f"Can't read {path}: {error.strerror}.") from None
        if lines and lines[0] != _HEADER:
            raise MazegapError(f"Can't resume from {path}: gap did not write it.")
        self._append("" if lines else _HEADER)
        for line in lines[1:]:
            try:
                entry = json.loads(line)
                self.kept[entry["key"]] = Returns(*(entry[name] for name in Returns._fields))
            except (ValueError, LookupError, TypeError):
                continue  # cut off by a crash, so that training is done again

    def add(self, key: str, n: int, run: int, returns: Returns) -> None:
        self._append("\n" + json.dumps({"n": n, "run": run, **returns._asdict(), "key": key}))

    def _append(self, text: str) -> None:
        try:
            if self._path:
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(text)
        except OSError as error:
            raise MazegapError(f"Can't write {self._path}: {error.strerror}.") from None
