"""95% intervals: Wilson's for one success rate, Student's t over runs for several."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    runs: tuple[float, ...] = ()  # the values that it is the mean of

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def columns(estimates: Mapping[str, Estimate]) -> dict[str, float]:
    return {key: cell for name in estimates for key, cell in estimates[name].columns(name).items()}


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


def over_runs(rates: Sequence[float], trials: int) -> Estimate:
    """A mean success rate, from one rate per run of `trials` episodes each.

    Runs that happen to agree would give an interval of no width, so it is never narrower than
    Wilson's on all episodes pooled. That is all there is for one run, which cannot show how much
    runs differ.
    """
    return _student(rates, at_least=_pooled(rates, trials), lowest=0.0)


def each_over_runs(runs: Sequence[Mapping[str, float]], trials: int) -> dict[str, Estimate]:
    return {name: over_runs([run[name] for run in runs], trials) for name in runs[0]}


def gain(after: Sequence[float], before: Sequence[float], trials: int) -> Estimate:
    """The mean of `after` minus `before`: two rates per run, on the same `trials` episodes.

    A gain is shown if `low` is above 0, and a loss if `high` is below 0.
    """
    differences = [one - other for one, other in zip(after, before, strict=True)]
    if len(differences) > 1:
        # Their spread tells the rest, so the floor counts only the episodes that must have changed.
        after = [max(difference, 0) for difference in differences]
        before = [max(-difference, 0) for difference in differences]
    floor = _difference(_pooled(after, trials), _pooled(before, trials))
    return _student(differences, at_least=floor, lowest=-1.0)


def mean_return(returns: Sequence[float]) -> Estimate:
    """A mean over runs of something that is not a rate, and so has no bounds.

    >>> [round(bound, 1) for bound in mean_return([-10, -20, -30])[:3]]
    [-20.0, -44.8, 4.8]
    """
    runs = np.asarray(returns, float)
    mean, margin = float(runs.mean()), 0.0
    if len(runs) > 1:
        margin = t_quantile(len(runs) - 1) * float(runs.std(ddof=1)) / sqrt(len(runs))
    return Estimate(mean, mean - margin, mean + margin, tuple(runs.tolist()))


def t_quantile(freedom: int) -> float:
    """What stands in for 1.96 when the spread is itself estimated: a table, then Fisher's series.

    >>> [round(t_quantile(freedom), 2) for freedom in (1, 4, 9, 49)]
    [12.71, 2.78, 2.26, 2.01]
    """
    if freedom <= 3:
        return (12.7062, 4.3027, 3.1824)[freedom - 1]
    return _Z + (2.3723 + (2.8225 + (2.5558 + 1.5895 / freedom) / freedom) / freedom) / freedom


def _student(values: Sequence[float], at_least: Estimate, lowest: float) -> Estimate:
    mean = mean_return(values)
    low, high = min(mean.low, at_least.low), max(mean.high, at_least.high)
    return mean._replace(low=max(low, lowest), high=min(high, 1.0))


def _pooled(rates: Sequence[float], trials: int) -> Estimate:
    return wilson(sum(rates) * trials, trials * len(rates))


def _difference(a: Estimate, b: Estimate) -> Estimate:
    """Newcombe's (1998) interval for a difference of two rates: their margins add as squares."""
    below = sqrt((a.value - a.low) ** 2 + (b.high - b.value) ** 2)
    above = sqrt((a.high - a.value) ** 2 + (b.value - b.low) ** 2)
    return Estimate(a.value - b.value, a.value - b.value - below, a.value - b.value + above)
