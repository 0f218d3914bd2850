"""A class's results, or one student's, as one HTML file that needs no script and no other file."""

from collections.abc import Mapping, Sequence
from typing import Any

from app import assets
from app.commands.grading.downloads import Submission
from app.commands.grading.supervisor import Outcome, Task
from sim.formats.rounding import fraction, percent
from sim.formats.table import Table
from sim.homework.gap import Baselines
from sim.homework.replay import as_image
from sim.homework.report import one_chart
from sim.homework.student import count_mazes
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import css_variables

type Graded = tuple[Submission, Outcome]


def of_class(graded: Sequence[Graded], task: Task, baselines: Baselines) -> str:
    finished = sum(outcome.status == "ok" for _, outcome in graded)
    summary = f"{finished} of {len(graded)} ran to the end, with {task.timeout:g} s each."
    cards = (
        el(
            "article",
            el("h2", _title(one)),
            (el("p", el("b", "Flag: "), flag, class_="note") for flag in one.flags),
            _result(one, outcome, baselines),
            id=f"file-{at}",
        )
        for at, (one, outcome) in enumerate(graded)
    )
    return _page(
        "Grades",
        el("p", f"{summary} {_method(task)}"),
        _overview(graded, task),
        el("div", cards, class_="cards"),
    )


def of_student(graded: Graded, replay: str, task: Task, baselines: Baselines) -> str:
    """It has no flags, which may name a classmate, and no test seed."""
    one, outcome = graded
    content: list[Content] = []
    if outcome.status == "ok":
        point = outcome.points[-1]
        content.append(
            el(
                "p",
                f"Trained on {count_mazes(point['n'])}, your agent solves "
                f"{percent(point['unseen'])} of the mazes that it has not seen.",
                class_="score",
            )
        )
    content.append(el("article", _result(one, outcome, baselines)))
    if outcome.points:
        content.append(el("p", _method(task)))
    if outcome.points and replay:
        image = as_image(replay, "Your agent's attempts in the test mazes")
        content += [el("h2", "Replay"), image]
    return _page(f"Feedback for {one.student}", content, kind="feedback")


def _page(title: str, *content: Content, kind: str | None = None) -> str:
    styles = f":root{{{css_variables(dark=False)}}}{assets.styles('grades')}"
    head = el(
        "head",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        el("title", f"Mazegap: {title}"),
        el("style", Html(styles)),
    )
    body = el("body", el("main", el("h1", title), content, class_=kind))
    return "<!doctype html>\n" + el("html", head, body, lang="en")


def _method(task: Task) -> str:
    runs = "1 run" if task.runs == 1 else f"{task.runs} runs"
    return (
        f"Scores are from {runs} of {HELD_OUT} {task.mazes} test mazes, after training with seed "
        f"{task.seed}. Rates are fractions of 1; bands and brackets are 95% intervals. The "
        "Generalist's line and the controls' are for unseen mazes."
    )


def _title(one: Submission) -> str:
    return one.student if one.id else one.label


def _overview(graded: Sequence[Graded], task: Task) -> Html:
    header = ("Student", "Status", *(f"Unseen at {n}" for n in task.sizes), "Flags")
    rows = (
        el(
            "tr",
            el("th", el("a", _title(one), href=f"#file-{at}"), scope="row"),
            el("td", outcome.status + ", late" * bool(one.late), class_=outcome.status),
            (el("td", fraction(point["unseen"])) for point in outcome.points),
            [el("td", "–")] * (len(task.sizes) - len(outcome.points)),
            el("td", "; ".join(one.flags)),
        )
        for at, (one, outcome) in enumerate(graded)
    )
    table = el("table", el("tr", (el("th", name, scope="col") for name in header)), rows)
    return _scrolling(table, "All students")


def _result(one: Submission, outcome: Outcome, baselines: Baselines) -> list[Html]:
    content = []
    if outcome.agent:
        content.append(el("p", "Agent: ", el("code", outcome.agent), " in ", el("code", one.label)))
    if outcome.message:
        content.append(el("p", outcome.message, class_="failure"))
    content += [el("p", note, class_="note") for note in outcome.notes]
    if points := outcome.points:
        seen, unseen = ([_estimate(point, key) for point in points] for key in ("seen", "unseen"))
        drawing = one_chart(seen, unseen, baselines).draw()
        padding = " ".join(f"{margin:.3g}em" for margin in drawing.margins)
        rows = [{key: value for key, value in row.items() if "_steps" not in key} for row in points]
        content.append(el("h3", drawing.caption))
        content.append(el("div", drawing.svg, class_="chart", style=f"padding:{padding}"))
        content.append(_scrolling(Table("grade", {}, rows)._repr_html_(), "Scores"))
    return content


def _scrolling(content: Html, label: str) -> Html:
    return el("div", content, class_="wide", tabindex=0, role="group", aria_label=label)


def _estimate(point: Mapping[str, Any], name: str) -> Estimate:
    return Estimate(point[name], point[f"{name}_low"], point[f"{name}_high"])
