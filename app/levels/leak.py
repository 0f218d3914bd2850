"""Whether a split by seed is really a split."""

import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from numbers import Integral

from app.levels.survey import Identify, Maker, Survey, maker_of, name_of
from sim.errors import MazegapError, quoted
from sim.formats.table import Table
from sim.homework.progress import progress_bar
from sim.pictures.markup import Html, el, join

MOST_SEEDS = 1_000_000
_REPEATED = 50  # seeds that are tried again
_RANGE = re.compile(r"\s*(\d{1,20})\s*(?:[-–]\s*(\d{1,20})\s*)?")


@dataclass(frozen=True, repr=False)
class LeakReport(Table):
    clean_seeds: list[int]  # the test seeds whose level no training seed makes
    _remarks: Sequence[str]

    def __repr__(self) -> str:
        return "\n".join((super().__repr__(), *self._remarks))

    def _repr_html_(self) -> Html:
        return join(super()._repr_html_(), (el("p", remark) for remark in self._remarks))


def leak(
    env: str | Maker,
    train: str | Iterable[int] = range(1000),
    test: str | Iterable[int] = range(10_000, 10_500),
    *,
    identify: Identify | None = None,
) -> LeakReport:
    """How many `levels` the training seeds make, and the share of test seeds that repeat one.

    `env` is a Gymnasium id, or a function that makes an environment. A level is known by its first
    observation and rendered frame, or by what `identify(env)` returns just after a reset.
    """
    training, testing = _read_seeds("train", train), _read_seeds("test", test)
    seeds = training + testing
    survey = Survey(maker_of(env), identify)
    hundredths = range(0, len(seeds), size := -(-len(seeds) // 100))
    with closing(survey.env), progress_bar(name_of(env), len(hundredths)) as tick:
        for start in hundredths:
            for seed in seeds[start : start + size]:
                survey.level(seed)
            tick()
        repeated = list(dict.fromkeys(seeds[:: -(-len(seeds) // _REPEATED)]))
        wrong = survey.unrepeatable(repeated)
    notes = list(survey.warnings)
    if wrong:
        notes.append(
            f"A seed does not reproduce its level: {len(wrong)} of the {len(repeated)} tried again "
            f"made another, such as seed {wrong[0]}. So these figures can't be trusted."
        )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    known = set(map(survey.level, training))
    clean = [seed for seed in testing if survey.level(seed) not in known]
    repeats = len(testing) - len(clean)
    row = {"train_seeds": len(training), "levels": len(known), "test_seeds": len(testing)}
    verdict = (
        f"The split leaks: {repeats:,} of {len(testing):,} test seeds repeat a training level."
        if repeats
        else "No test seed repeats a training level."
    )
    return LeakReport(
        "leak",
        {"env": name_of(env), "known_by": survey.known_by, "reproducible": not wrong},
        [row | {"leaked": repeats / len(testing)}],
        clean,
        [verdict, survey.method(), *(f"Warning: {note}" for note in notes)],
    )


def _read_seeds(name: str, given: object) -> list[int]:
    """
    >>> _read_seeds("train", "0-2, 7, 1")
    [0, 1, 2, 7]
    """
    refusal = MazegapError(
        f"{name} must be seeds, such as 0-999 or range(1000), from 1 to {MOST_SEEDS:,} of them, "
        f"not {quoted(given)}."
    )
    if isinstance(given, str):
        parts = [_RANGE.fullmatch(part) for part in given.split(",")]
        ranges = [range(int(part[1]), int(part[2] or part[1]) + 1) for part in parts if part]
        if not all(parts) or not all(ranges):
            raise refusal
        given = chain(*ranges)
    seeds = list(islice(given, MOST_SEEDS + 1)) if isinstance(given, Iterable) else []
    if not 0 < len(seeds) <= MOST_SEEDS:
        raise refusal
    if not all(isinstance(seed, Integral) and int(seed) >= 0 for seed in seeds):
        raise refusal
    return list(dict.fromkeys(map(int, seeds)))
