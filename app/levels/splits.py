"""Seeds for training and testing, chosen by the levels that they make."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice

from app.levels.playing import Split
from app.levels.survey import Survey
from sim.chance import bits
from sim.errors import MazegapError

PATIENCE = 1000  # seeds in a row with no new level, after which there are taken to be no more
_HALF = 2**30  # training takes seeds from below this, and tests from above; all fit an int32


def splits(survey: Survey, sizes: Sequence[int], seed: int, episodes: int) -> dict[int, Split]:
    """One run's split for each n. A larger n trains on the levels of a smaller one, and more."""
    start = int(bits(seed, "levels").item()) % (_HALF // 2)
    levels = list(islice(_different(survey, start), sizes[-1] + 1))
    if wrong := survey.unrepeatable(levels[:4]):
        raise MazegapError(
            f"Seed {wrong[0]} does not make the same level twice, so training can't be kept to "
            "n levels. Draw levels from the environment's np_random, or give an identify(env) "
            "that leaves out what varies."
        )
    if len(levels) <= sizes[-1]:
        found = "1 level" if len(levels) == 1 else f"{len(levels)} different levels"
        advice = (
            f"n can be at most {len(levels) - 1}" if len(levels) > 1 else "no gap can be measured"
        )
        raise MazegapError(
            f"The environment has too few levels for n={sizes[-1]}: its seeds make only {found} "
            f"(the next {PATIENCE:,} made no other), and one must be held out, so {advice}. "
            + survey.method()
        )
    fresh = range(_HALF + start, _HALF + start + max(PATIENCE, 10 * episodes))
    chosen = {}
    for n in sizes:
        training = levels[:n]
        known = set(map(survey.level, training))
        clean = list(islice((each for each in fresh if survey.level(each) not in known), episodes))
        unseen = list(islice(cycle(clean or levels[n : n + 1]), episodes))
        seen = training * -(-episodes // n) if n < episodes else training[:episodes]
        chosen[n] = Split(seed, training, seen, unseen, list(fresh[:episodes]))
    return chosen


def _different(survey: Survey, start: int) -> Iterator[int]:
    """The first seed of each level."""
    levels, last = set(), start
    for seed in count(start):
        if (level := survey.level(seed)) not in levels:
            levels.add(level)
            last = seed
            yield seed
        elif seed - last >= PATIENCE:
            return
