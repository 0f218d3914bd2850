"""Mean returns as the usual report: a table that also has a chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

import numpy as np

from app.levels.playing import CLEARLY, Returns
from sim.formats.table import Row, Table
from sim.homework.report import Report
from sim.measure.intervals import Estimate, mean_return
from sim.pictures.chart import LineChart, Series, round_range
from sim.pictures.markup import Html, el, join
from sim.pictures.slide import slide
from sim.settings import Value
from sim.words import number

_RETURNS = ("seen", "unseen", "gap", "new_seeds")
_RATES = ("seen_success", "unseen_success", "new_seeds_success")
_NOT_LEARNED = (
    "No training clearly beat random actions, so nothing shows what one that learns would earn, "
    "and its returns have no intervals."
)


@dataclass(frozen=True, repr=False)
class GapReport(Report):
    _remarks: Sequence[str] = ()
    interrupted: bool = False
    runs: Sequence[Row] = ()  # a row for each training

    def __repr__(self) -> str:
        runs = repr(Table("gap", {}, self.runs))
        return "\n".join((super().__repr__(), "", runs, "", *self._remarks))

    def _repr_html_(self) -> Html:
        runs = el("details", el("summary", "Every run"), Table("gap", {}, self.runs)._repr_html_())
        return join(super()._repr_html_(), runs, (el("p", remark) for remark in self._remarks))


def gap_report(
    trials: Mapping[int, Mapping[int, Returns]],
    random: Sequence[Sequence[float]],
    settings: Mapping[str, Value],
    notes: Sequence[str],
    remarks: Sequence[str],
    interrupted: bool,
) -> GapReport:
    """`trials` are by n and then by run. `random` has the return of each episode of each run."""
    every = [each for found in trials.values() for each in found.values()]
    rates = _RATES if any(_RATES[0] in each.scores for each in every) else ()
    ends = _ends(every, random)
    if not ends and len(random) > 1:
        remarks = [*remarks, _NOT_LEARNED]
    columns = ["n", *_with_bounds(*_RETURNS, "random"), "runs", *_with_bounds(*rates)]
    rows: list[Row] = []
    runs: list[Row] = []
    points, by_chance = {}, dict(enumerate(map(fmean, random)))
    for n, found in trials.items():
        row: dict[str, float | None] = dict.fromkeys(columns) | {"n": n, "runs": len(found)}
        scores = {
            name: {run: each.scores.get(name, 0.0) for run, each in found.items()}
            for name in (*_RETURNS, *rates)
        }
        point = {
            name: _rate([*each.values()])
            if name in rates
            else interval([*each.values()], ends.get(name))
            for name, each in scores.items()
            if each
        }
        scores["random"], point["random"] = by_chance, mean_return([*by_chance.values()])
        for name, estimate in point.items():
            row |= estimate.columns(name) if _has_interval(estimate) else {name: estimate.value}
        row |= {f"{name}_run{run}": scores[name].get(run) for name in scores for run in by_chance}
        rows.append(row)
        runs += [
            {"n": n, "run": run} | {name: scores[name][run] for name in scores} for run in found
        ]
        if found:
            points[n] = point
    svg = _slide(points, settings)
    return GapReport("gap", settings, rows, columns, svg, notes, (), remarks, interrupted, runs)


def _with_bounds(*names: str) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


def _ends(
    trials: Sequence[Returns], random: Sequence[Sequence[float]]
) -> dict[str, tuple[float, float]]:
    """The least and the most that another run might score. Unknown, if none has learned."""
    luck = np.mean(random) + CLEARLY * np.std(random) / sqrt(len(random[0]))
    if not any(each.scores[name] > luck + 1e-9 for each in trials for name in ("seen", "unseen")):
        return {}
    lowest = min(np.min(random), *(each.lowest for each in trials))
    highest = max(np.max(random), *(each.highest for each in trials))
    # A training that fails has no gap, and one that only memorizes has the widest.
    return dict.fromkeys(_RETURNS, (lowest, highest)) | {"gap": (0, highest - lowest)}


def interval(runs: Sequence[float], ends: tuple[float, float] | None) -> Estimate:
    """Student's t, widened for an outcome that no run happened to have, such as failing to learn.

    Each bound adds a run at that end of what is possible, and weighs the runs at random. For runs
    that have only two outcomes, that is Clopper and Pearson's interval. With no `ends`, or one
    run, there is no interval, and the bounds are the mean.

    >>> [round(bound, 2) for bound in interval([1, 1, 1, 1, 1], (0, 1))[:3]]
    [1.0, 0.48, 1.0]
    """
    student = mean_return(runs)
    if ends is None or len(runs) == 1:
        return student._replace(low=student.value, high=student.value)
    weights = np.random.default_rng(0).dirichlet(np.ones(len(runs) + 1), 10_000)
    low = np.quantile(weights @ [min(ends[0], *runs), *runs], 0.025)
    high = np.quantile(weights @ [max(ends[1], *runs), *runs], 0.975)
    return student._replace(
        low=min(student.low, float(round(low, 9))), high=max(student.high, float(round(high, 9)))
    )


def _rate(runs: Sequence[float]) -> Estimate:
    found = interval(runs, (0, 1))
    return found._replace(low=max(found.low, 0.0), high=min(found.high, 1.0))


def _has_interval(estimate: Estimate) -> bool:
    return estimate.high - estimate.low > 1e-9


def _slide(points: Mapping[int, Mapping[str, Estimate]], settings: Mapping[str, Value]) -> str:
    def line(name: str) -> list[Estimate]:
        return [point[name] for point in points.values()]

    series = [
        Series("Seen", line("seen"), "seen"),
        Series("Unseen", line("unseen"), "unseen", "dashed"),
        Series("New seeds", line("new_seeds"), "third", "dash-dot"),
        Series("Random", line("random"), dash="dotted", dots=False),
    ]
    drawn = [each for name in ("seen", "unseen", "new_seeds", "random") for each in line(name)]
    bottom, top = round_range([run for each in drawn for run in each.runs])
    chart = LineChart(
        "Mean return",
        "Training levels",
        list(points),
        series,
        bottom=bottom,
        top=top,
        y_text=_short,
        whiskers=True,
    )
    n, last = max(points.items())
    seen, unseen, fresh = (_short(last[name].value) for name in ("seen", "unseen", "new_seeds"))
    sentence = (
        f"Trained on {n:,} {'level' if n == 1 else 'levels'}, it earns {seen} there and {unseen} "
        f"on truly new levels. A test on new seeds alone would report {fresh}."
    )
    fewest, most = (each(len(one.runs) for one in line("seen")) for each in (min, max))
    runs = f"{most} runs" if fewest == most else f"{fewest} to {most} runs"
    bars = "Bars are 95% intervals" if any(map(_has_interval, line("seen"))) else "No intervals"
    spread = f"{runs}, each a ring. {bars}" if most > 1 else "1 run, so no intervals"
    credit = f"Mazegap, seed {settings['seed']}: {settings['episodes']} episodes a score; {spread}."
    return slide(f"{settings['env']}: the gap", sentence, [chart.draw()], credit=credit)


def _short(value: float) -> str:
    return number(round(value) if abs(value) >= 100 else float(f"{value:.3g}"))
