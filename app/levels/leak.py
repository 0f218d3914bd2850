"""Whether a split by seed is really a split."""

import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import batched, chain, islice
from numbers import Integral

from app.levels.origins import described, versions
from app.levels.survey import STEPS, Identify, Maker, Survey, maker_of, name_of
from sim.errors import MazegapError, quoted
from sim.formats.table import Table
from sim.homework.progress import progress_bar
from sim.pictures.markup import Html, el, join

MOST_SEEDS = 1_000_000
_REPEATED = 50  # seeds that are tried again
_PLAYED = 20  # test seeds that are played beside the training seed that starts like them
_HOW = """To be sure, write a function that returns what makes a level, and nothing else:
    def identify(env):
        return env.unwrapped.walls, env.unwrapped.goal  # as your environment names them
Pass it as identify=identify, or save it in a file for --identify FILE.py."""
_RANGE = re.compile(r"\s*(\d{1,20})\s*(?:[-–]\s*(\d{1,20})\s*)?")


@dataclass(frozen=True, repr=False)
class LeakReport(Table):
    verdict: str  # "leaks", "clean" or "can't tell"
    _clean: list[int]
    _remarks: Sequence[str]

    @property
    def clean_seeds(self) -> list[int]:
        """The test seeds whose level no training seed makes."""
        if self.verdict == "can't tell":
            raise MazegapError(self._remarks[0])
        return self._clean

    def __repr__(self) -> str:
        return "\n".join((super().__repr__(), *self._remarks))

    def _repr_html_(self) -> Html:
        remarks = (el("p", remark, style="white-space: pre-wrap") for remark in self._remarks)
        return join(super()._repr_html_(), remarks)


def leak(
    env: str | Maker,
    train: str | Iterable[int] = range(1000),
    test: str | Iterable[int] = range(10_000, 10_500),
    *,
    identify: Identify | None = None,
) -> LeakReport:
    """How many `levels` the training seeds make, and the share of test seeds that repeat one.

    `env` is a Gymnasium id, or a function that makes an environment. A level is known by what
    `identify(env)` returns just after a reset, or by its layout in our mazes and MiniGrid's.
    Elsewhere there are only its first observation and frame, which can't show a split to be clean.
    """
    training, testing = _read_seeds("train", train), _read_seeds("test", test)
    seeds, make = training + testing, maker_of(env)
    hundredths = list(batched(seeds, -(-len(seeds) // 100)))
    with ExitStack() as stack:
        survey = starts = Survey(make, identify)
        stack.enter_context(closing(survey.env))
        if by_layout := survey.known_by == "layout":
            starts = Survey(make, None, by_layout=False)
            stack.enter_context(closing(starts.env))
        tick = stack.enter_context(progress_bar(name_of(env), len(hundredths)))
        for some in hundredths:
            for seed in some:
                survey.level(seed)
                starts.level(seed)
            tick()
        known, same_start = (set(map(each.level, training)) for each in (survey, starts))
        repeats = [seed for seed in testing if survey.level(seed) in known]
        again = _some(seeds, _REPEATED)
        notes = list(starts.warnings)
        if wrong := survey.unrepeatable(again):
            cause = (
                f"A seed does not reproduce its level: {len(wrong)} of the {len(again)} tried "
                f"again made another, such as seed {wrong[0]}. So these figures can't be trusted."
            )
            verdict, sentence = "can't tell", f"{cause} The cause may be noise that has no seed."
        else:
            verdict, sentence = _verdict(survey, repeats, len(testing))
        origin = described(survey.env, env=make, identify=identify) | versions(survey.env)
    if verdict == "can't tell":
        sentence = f"Can't tell whether the split leaks. {sentence}\n{_HOW}"
    for note in [*notes, sentence] if verdict == "can't tell" else notes:
        warnings.warn(note, stacklevel=2)
    row = {
        "train_seeds": len(training),
        "levels": len(same_start),
        "test_seeds": len(testing),
        "leaked": sum(starts.level(seed) in same_start for seed in testing) / len(testing),
        "layouts": len(known) if by_layout else None,
        "same_layout": len(repeats) / len(testing) if by_layout else None,
        "verdict": verdict,
    }
    return LeakReport(
        "leak",
        {"env": name_of(env), "known_by": survey.known_by, "reproducible": not wrong, **origin},
        [row],
        verdict,
        [seed for seed in testing if survey.level(seed) not in known],
        [sentence, survey.method(), *(f"Warning: {note}" for note in notes)],
    )


def _verdict(survey: Survey, repeats: list[int], tested: int) -> tuple[str, str]:
    """And a sentence that says what was compared."""
    share = f"{len(repeats):,} of {tested:,} test seeds"
    if survey.known_by in ("identify", "layout"):
        what = "layout" if survey.known_by == "layout" else "level"
        if repeats:
            return "leaks", f"The split leaks: {share} repeat a training {what}."
        return "clean", f"No test seed repeats a training {what}."
    if not repeats:
        return "can't tell", (
            "No test seed starts like a training seed, but noise in the observation, or another "
            "start in the same world, would look just the same."
        )
    tried = _some(repeats, _PLAYED)
    try:
        unlike = sum(survey.played(seed) != survey.played(survey.level(seed)) for seed in tried)
    except MazegapError as error:
        return "can't tell", f"{share} start like a training seed, but can't be played: {error}"
    if unlike:
        return "can't tell", (
            f"{share} start like a training seed, but {unlike} of the {len(tried)} tried went on "
            "differently under the same actions. That may be chance within one level, or levels "
            "that differ only later."
        )
    return "leaks", (
        f"The split leaks: {share} repeat a training seed's start, and the {len(tried)} tried also "
        f"played alike for up to {STEPS} random steps. The others merely start otherwise."
    )


def _some(seeds: list[int], most: int) -> list[int]:
    return list(dict.fromkeys(seeds[:: -(-len(seeds) // most)]))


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
