"""Mean returns as the usual report: a table that also has a chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

from app.levels.playing import Returns
from sim.errors import MazegapError
from sim.formats.table import Row
from sim.homework.report import Report
from sim.measure.intervals import Estimate, mean_return
from sim.pictures.chart import LineChart, Series, round_range
from sim.pictures.markup import Html, el, join
from sim.pictures.slide import slide
from sim.settings import Value
from sim.words import number

_MEASURES = ("seen", "unseen", "gap", "new_seeds", "random")
_COLUMNS = ("n", *(name + end for name in _MEASURES for end in ("", "_low", "_high")), "runs")


@dataclass(frozen=True, repr=False)
class GapReport(Report):
    _remarks: Sequence[str] = ()
    interrupted: bool = False

    def replay(self, maze: int | None = None, *, n: int | None = None) -> NoReturn:
        raise MazegapError("Only the report of evaluate() has a replay.")

    def __repr__(self) -> str:
        return "\n".join((super().__repr__(), *self._remarks))

    def _repr_html_(self) -> Html:
        return join(super()._repr_html_(), (el("p", remark) for remark in self._remarks))


def gap_report(
    trials: Mapping[int, Sequence[Returns]],
    random: Sequence[float],
    settings: Mapping[str, Value],
    notes: Sequence[str],
    remarks: Sequence[str],
    interrupted: bool,
) -> GapReport:
    points = {n: _estimates(runs, random) for n, runs in trials.items()}
    rows: list[Row] = []
    for n, point in points.items():
        row: dict[str, float | None] = dict.fromkeys(_COLUMNS) | {"n": n, "runs": len(trials[n])}
        for name, estimate in point.items():  # one run can't show how much runs differ
            row |= estimate.columns(name) if len(estimate.runs) > 1 else {name: estimate.value}
        rows.append(row)
    svg = _slide({n: point for n, point in points.items() if trials[n]}, settings)
    return GapReport(
        "gap", settings, rows, _COLUMNS, svg, notes, _remarks=remarks, interrupted=interrupted
    )


def _estimates(runs: Sequence[Returns], random: Sequence[float]) -> dict[str, Estimate]:
    values = {
        "seen": [run.seen for run in runs],
        "unseen": [run.unseen for run in runs],
        "gap": [run.seen - run.unseen for run in runs],
        "new_seeds": [run.new_seeds for run in runs],
        "random": random,
    }
    return {name: mean_return(each) for name, each in values.items() if each}


def _slide(points: Mapping[int, Mapping[str, Estimate]], settings: Mapping[str, Value]) -> str:
    def line(name: str) -> list[Estimate]:
        return [point[name] for point in points.values()]

    series = [
        Series("Seen", line("seen"), "seen"),
        Series("Unseen", line("unseen"), "unseen", "dashed"),
        Series("New seeds", line("new_seeds"), "third", "dash-dot"),
        Series("Random", line("random"), dash="dotted", dots=False),
    ]
    drawn = [point[name] for point in points.values() for name in point if name != "gap"]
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
    spread = f"{runs}, with 95% intervals" if most > 1 else "1 run, so no intervals"
    credit = f"Mazegap, seed {settings['seed']}: {settings['episodes']} episodes a score; {spread}."
    return slide(f"{settings['env']}: the gap", sentence, [chart.draw()], credit=credit)


def _short(value: float) -> str:
    return number(round(value) if abs(value) >= 100 else float(f"{value:.3g}"))
