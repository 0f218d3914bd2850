"""Finished trainings, a line of JSON each, so that a later call need not repeat them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from app.files import text_of, write_whole
from app.levels.playing import Returns
from sim.errors import MazegapError

type Case = tuple[int, int]  # n, and the run

_HEADER = '{"format": 1, "experiment": "gap"}'


class Journal:
    """`keys` has a hash of all that each training depends on. Lines with other keys are kept."""

    def __init__(self, path: Path, keys: Mapping[Case, str]) -> None:
        self._path, self._keys = path.absolute(), keys  # train() may change folder
        self.kept: dict[Case, Returns] = {}
        stale: set[Case] = set()
        unsound: set[Case] = set()
        for line in (lines := self._lines())[1:]:
            with suppress(ValueError, LookupError, TypeError):  # a broken line is done again
                entry = json.loads(line)
                if keys[case := (entry["n"], entry["run"])] == entry["key"]:
                    self.kept[case] = Returns(*(entry[name] for name in Returns._fields))
                else:
                    (stale if "scores" in entry else unsound).add(case)
        self._write(lines)
        unsound -= stale | self.kept.keys()
        stale -= self.kept.keys()
        sentences = {
            "were read from {}.": self.kept,
            "are done again: those in {} had other code, values or settings.": stale,
            "are done again: those in {} are from a Mazegap in which chance repeated with the "
            "level, so their scores may be wrong.": unsound,
        }
        self.remarks = [
            f"{len(cases)} of {len(keys)} trainings {sentence.format(path)}"
            for sentence, cases in sentences.items()
            if cases
        ]

    def add(self, case: Case, returns: Returns) -> None:
        entry = {"n": case[0], "run": case[1], **returns._asdict(), "key": self._keys[case]}
        self._write([*self._lines(), json.dumps(entry)])

    def _lines(self) -> list[str]:
        try:
            content = self._path.read_bytes() if self._path.exists() else b""
        except OSError as error:
            raise MazegapError(f"Can't read {self._path}: {error.strerror}.") from None
        lines = text_of(content, self._path).splitlines() or [_HEADER]
        if lines[0] != _HEADER:
            raise MazegapError(f"Can't resume from {self._path}: gap did not write it.")
        return lines

    def _write(self, lines: list[str]) -> None:
        try:
            write_whole(self._path, "\n".join(lines) + "\n")
        except OSError as error:
            raise MazegapError(f"Can't write {self._path}: {error.strerror}.") from None
