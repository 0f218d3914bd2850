"""The shift test's report card: every shift at a glance, and one of them in detail."""

from collections.abc import Mapping

from app.ui import parts
from episodes.labs import shared
from episodes.labs.shift_words import FAILURES, title
from sim.experiments.shift_test import Result
from sim.formats.rounding import points, signed_points
from sim.measure.card import Line
from sim.measure.grades import Grade
from sim.pictures.chart import BarChart, Drawing, Series
from sim.pictures.markup import Html
from sim.words import gettext, number


def scores(
    result: Result, tests: Mapping[str, float], chosen: str, runs: int
) -> tuple[Drawing, str]:
    """A pair of bars for each shift at its level, and a sentence that sums them up."""
    lines = (
        (result.line(*test, name) for test in tests.items()) for name in ("plain", "randomized")
    )
    plain, randomized = ([line.grade.success for line in shared.so_far(each)] for each in lines)
    chart = BarChart(
        gettext("Solved: plain (top bar) and randomized"),
        [title(*test) for test in tests.items()],
        [
            Series(gettext("Plain"), plain, "generalist", "dashed"),
            Series(gettext("Randomized"), randomized, "third"),
        ],
        cursor=list(tests).index(chosen),
    ).draw()
    if len(plain) < len(tests):
        return chart, gettext(shared.WORKING)
    gains = [points(new.value, old.value) for old, new in zip(plain, randomized, strict=True)]
    summary = gettext(
        "Randomization adds 10 points or more in {some} of {n} shifts.",
        some=sum(gain >= 10 for gain in gains),
        n=len(tests),
    )
    return chart, shared.after_runs(summary, min(len(each.runs) for each in plain), runs)


def main_failure(line: Line) -> str:
    name, share = max(line.grade.failures.items(), key=lambda failure: failure[1])
    return gettext(FAILURES[name], test=title(line.shift.name, line.level)) if share else ""


def grades(grade: Grade) -> Html:
    gap = signed_points(grade.success.value, grade.seen)
    steps = number(grade.median_steps, 1) if grade.median_steps else "–"
    last = parts.stat(number(grade.wall_hits, 1), gettext("wall hits per attempt"))
    if grade.recovery_steps is not None:
        last = parts.stat(number(grade.recovery_steps), gettext("recovery, in steps"))
    return parts.stats(
        parts.stat(gap, gettext("against training, in points")),
        parts.stat(steps, gettext("times the shortest route")),
        last,
    )
