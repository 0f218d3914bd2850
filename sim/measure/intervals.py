"""95% intervals: Wilson's for one success rate, a bootstrap over runs for several."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from sim import chance

_Z = 1.959964
_RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    runs: tuple[float, ...] = ()  # the values that it is the mean of

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def wilson(successes: float, trials: int) -> Estimate:
    """
    >>> [round(bound, 3) for bound in wilson(15, 30)[:3]]
    [0.5, 0.332, 0.668]
    """
    rate = successes / trials
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    spread = _Z * sqrt(trials * rate * (1 - rate) + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(
        rate, max(0.0, min(rate, centre - spread)), min(1.0, max(rate, centre + spread))
    )


def bootstrap(values: Sequence[float]) -> Estimate:
    """The mean of one value per run, with the middle 95% of the means of resampled runs."""
    runs = np.asarray(values, float)
    picks = chance.below(len(runs), "bootstrap", np.arange(_RESAMPLES * len(runs)))
    means = np.sort(runs[picks].reshape(_RESAMPLES, -1).mean(axis=1))
    tail = _RESAMPLES // 40
    return Estimate(float(runs.mean()), float(means[tail]), float(means[-1 - tail]))


def over_runs(rates: Sequence[float], trials: int) -> Estimate:
    """A mean success rate, from one rate per run of `trials` episodes each.

    A bootstrap of a few runs is too narrow, and has no width at all if the runs agree. So then,
    and below five runs, the interval is widened to at least Wilson's on all episodes pooled.
    """
    resampled = bootstrap(rates)
    if len(rates) >= 5 and min(rates) < max(rates):
        return resampled
    pooled = wilson(sum(rates) * trials, trials * len(rates))
    return Estimate(
        resampled.value, min(resampled.low, pooled.low), max(resampled.high, pooled.high)
    )
