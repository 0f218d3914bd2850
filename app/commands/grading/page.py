"""A class's results as one HTML file, which needs no script and no other file."""

from collections.abc import Mapping
from typing import Any

from app import assets
from app.commands.grading.supervisor import Outcome, Task
from app.ui import parts
from sim.formats.rounding import fraction
from sim.formats.table import Table
from sim.homework.gap import Baselines
from sim.homework.report import one_chart
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.pictures.markup import Html, el
from sim.pictures.palette import css_variables


def render(outcomes: Mapping[str, Outcome], task: Task, baselines: Baselines) -> str:
    finished = sum(outcome.status == "ok" for outcome in outcomes.values())
    summary = (
        f"{finished} of {parts.count(len(outcomes), 'file')} ran to the end. Seed {task.seed}, "
        f"{parts.count(task.runs, 'run')} of {HELD_OUT} test mazes, and {task.timeout:g} s a file. "
        "Rates are fractions of 1; bands and brackets are 95% intervals. The Generalist's line and "
        "the controls' are for unseen mazes."
    )
    numbered = list(enumerate(outcomes.items()))
    styles = (
        f":root{{{css_variables(dark=False)}}}{assets.styles('base', 'page', 'figure', 'grades')}"
    )
    head = el(
        "head",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        el("title", "Mazegap: grades"),
        el("style", Html(styles)),
    )
    main = el(
        "main",
        el("h1", "Grades"),
        el("p", summary),
        _overview(outcomes, task),
        el("div", (_card(at, *file, baselines) for at, file in numbered), class_="cards"),
    )
    return "<!doctype html>\n" + el("html", head, el("body", main), lang="en")


def _overview(outcomes: Mapping[str, Outcome], task: Task) -> Html:
    header = ("File", "Status", *(f"Unseen at {n}" for n in task.sizes))
    rows = (
        el(
            "tr",
            el("th", el("a", name, href=f"#file-{at}"), scope="row"),
            el("td", outcome.status, class_=outcome.status),
            (el("td", fraction(point["unseen"])) for point in outcome.points),
            [el("td", "–")] * (len(task.sizes) - len(outcome.points)),
        )
        for at, (name, outcome) in enumerate(outcomes.items())
    )
    table = el("table", el("tr", (el("th", name, scope="col") for name in header)), rows)
    return el("div", table, class_="wide", tabindex=0, role="group", aria_label="All files")


def _card(at: int, name: str, outcome: Outcome, baselines: Baselines) -> Html:
    content = [el("p", outcome.message, class_="failure")] if outcome.message else []
    if points := outcome.points:
        seen, unseen = ([_estimate(point, key) for point in points] for key in ("seen", "unseen"))
        chart = one_chart(seen, unseen, baselines)
        rows = [{key: value for key, value in row.items() if "_steps" not in key} for row in points]
        content.append(parts.chart_panel(chart.draw(), 16))
        content.append(el("div", Table("grade", {}, rows)._repr_html_(), class_="wide"))
    return el("article", el("h2", name), content, id=f"file-{at}", class_="figure")


def _estimate(point: Mapping[str, Any], name: str) -> Estimate:
    return Estimate(point[name], point[f"{name}_low"], point[f"{name}_high"])
