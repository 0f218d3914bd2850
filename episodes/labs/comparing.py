"""Two agents in the same mazes: the verdict, and the maze that is worth watching."""

from collections import Counter
from collections.abc import Sequence

from sim.formats.rounding import percent, points, signed_points
from sim.measure.intervals import Estimate

type Outcome = tuple[bool, bool]  # whether the baseline solved a maze, and its challenger

LARGE = 0.1  # a difference that a reader will see, whatever its interval


def direction(gain: Estimate) -> int:
    """1 for a clear gain, −1 for a clear loss, else 0. It goes by the interval as it is shown."""
    return (points(gain.low) > 0) - (points(gain.high) < 0)


def verdict(gain: Estimate) -> str:
    """
    >>> verdict(Estimate(0.12, 0.05, 0.19))
    'a gain of 12 points (95% interval +5 to +19)'
    >>> verdict(Estimate(0.02, 0.004, 0.04))
    'no clear change (95% interval 0 to +4 points)'
    >>> verdict(Estimate(0.6, -0.08, 1))
    '+60 points, but too uncertain to trust (95% interval −8 to +100)'
    """
    interval = f"95% interval {signed_points(gain.low)} to {signed_points(gain.high)}"
    if not direction(gain) and abs(gain.value) >= LARGE:
        return f"{signed_points(gain.value)} points, but too uncertain to trust ({interval})"
    if not direction(gain):
        return f"no clear change ({interval} points)"
    size = abs(points(gain.value))
    return (
        f"a {'gain' if gain.value > 0 else 'loss'} of {size} point{'s' * (size != 1)} ({interval})"
    )


def telling(outcomes: Sequence[Outcome], gain: Estimate) -> int:
    """The first maze that shows a clear or large difference, or else the commonest outcome."""
    showing = gain.value < 0, gain.value > 0
    if (direction(gain) or abs(gain.value) >= LARGE) and showing in outcomes:
        return outcomes.index(showing)
    return outcomes.index(Counter(outcomes).most_common(1)[0][0])


def how_typical(outcome: Outcome, outcomes: Sequence[Outcome], names: tuple[str, str]) -> str:
    """
    >>> how_typical((False, True), [(False, True), (True, True)], ("the baseline", "the remedy"))
    'Only the remedy solves it, as in 1 of 2 tests (50%).'
    """
    who = {(True, True): "Both solve", (False, False): "Neither solves"}.get(outcome)
    return f"{who or f'Only {names[outcome[1]]} solves'} it, {as_in(outcome, outcomes)}."


def as_in(outcome: Outcome, outcomes: Sequence[Outcome]) -> str:
    alike = outcomes.count(outcome)
    return f"as in {alike} of {len(outcomes)} tests ({percent(alike / len(outcomes))})"


def runs_so_far(done: int, runs: int) -> str:
    return f" That is after {done} of {runs} runs." if done < runs else ""
