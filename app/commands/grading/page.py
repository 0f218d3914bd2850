"""A class's results, or one student's, as one HTML file that needs no script and no other file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from app import assets
from app.commands.grading.downloads import Submission
from app.commands.grading.gradebook import Scale
from app.commands.grading.supervisor import Outcome, Task
from sim.formats.rounding import fraction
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

_FAILURES = {
    "blocked": "walking into walls: over half of the steps went nowhere",
    "guessing": "guessing: it had no preference on over half of the steps",
    "circling": "going round in circles: over half of the steps were onto tiles it had stood on",
    "detour": "a detour: it kept finding new tiles, but ran out of steps",
}


def of_class(graded: Sequence[Graded], task: Task, baselines: Baselines, scale: Scale) -> str:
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
        _overview(graded, task, scale),
        el("div", cards, class_="cards"),
    )


def named(graded: Sequence[Graded]) -> Iterator[tuple[str, Graded]]:
    """A page for each piece of work. A platform's upload takes it by how its name begins.

    Other names are safe on any system, and each different, even where capitals don't count.
    """
    yield from {f"{x[0].prefix}feedback.html": x for x in graded if x[0].prefix}.items()
    taken = Counter[str]()
    for each in (each for each in graded if not each[0].id):
        name = "_".join(re.findall(r"\w+", each[0].student[:60])) or "student"
        taken[name.casefold()] += 1
        yield f"{name}-{n}.html" if (n := taken[name.casefold()]) > 1 else f"{name}.html", each


def of_student(graded: Graded, replay: str, task: Task, baselines: Baselines, scale: Scale) -> str:
    """It has no flags, which may name a classmate, and no test seed."""
    one, outcome = graded
    content: list[Content] = [el("p", "No mark: your agent could not be scored.", class_="mark")]
    if outcome.score is not None:
        content = _mark(outcome, outcome.score, task, baselines, scale)
    content.append(el("article", _result(one, outcome, baselines)))
    if outcome.points:
        content.append(el("p", _method(task)))
    if outcome.points and replay:
        image = as_image(replay, "Your agent's attempts in the test mazes")
        content += [el("h2", "Replay"), image]
    return _page(f"Feedback for {one.team or one.student}", content, kind="feedback")


def _mark(
    outcome: Outcome, score: float, task: Task, baselines: Baselines, scale: Scale
) -> list[Content]:
    attempts, mark = task.runs * HELD_OUT, f"{scale.mark(score):.2f}"
    zero, full, out_of = (
        f"{x:g}" for x in (100 * scale.zero_at, 100 * scale.full_at, scale.out_of)
    )
    share = f"{100 * score:.5g}"
    working = f"{out_of} × ({share} − {zero}) / ({full} − {zero}) = {mark}"
    if not scale.zero_at <= score <= scale.full_at:
        working = f"{score:.1%} is {'below' if score < scale.zero_at else 'above'} that range"
    failing = "It failed in none of them."
    if outcome.failures:
        kind, count = Counter(outcome.failures).most_common(1)[0]
        failing = (
            f"Its commonest way of failing, in {count} of {sum(outcome.failures.values())} failed "
            f"attempts, was {_FAILURES[kind]}."
        )
    curves, controls = baselines.curves, baselines.controls
    rivals = (
        ("Your agent", "", score),
        ("Generalist", "a solver's moves, by its senses", curves["generalist"][-1].unseen.value),
        ("Specialist", "a solver's moves, by position", curves["specialist"][-1].unseen.value),
        ("Compass follower", "nothing", controls["compass"].value),
        ("Random walker", "nothing", controls["untrained"].value),
    )
    header = el("tr", (el("th", x, scope="col") for x in ("Agent", "Solves", "Learns")))
    rows = (
        el("tr", el("th", name, scope="row"), el("td", f"{rate:.1%}"), el("td", learns))
        for name, learns, rate in rivals
    )
    return [
        el("p", f"Mark: {mark} out of {out_of}", class_="mark"),
        el(
            "p",
            f"Trained on {count_mazes(task.sizes[-1])}, it solved {round(score * attempts)} of "
            f"{attempts} mazes that it had not seen, or {score:.1%}. {failing}",
            class_="score",
        ),
        el(
            "p",
            f"Marks rise in a straight line, from none at {zero}% to {out_of} at {full}%: "
            f"{working}. Lateness and written answers are not counted here.",
        ),
        el("h2", "In the same mazes"),
        el("table", header, rows, class_="rivals"),
        el("h2", "Details"),
    ]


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
    lines = " The Generalist's line and the controls' are for unseen mazes." * (len(task.sizes) > 1)
    return (
        f"Scores are from {runs} of {HELD_OUT} {task.mazes} test mazes, with the agent given seed "
        f"{task.seed}. Rates are fractions of 1, with 95% intervals.{lines}"
    )


def _title(one: Submission) -> str:
    return one.student if one.id else one.label


def _overview(graded: Sequence[Graded], task: Task, scale: Scale) -> Html:
    header = ("Student", "Status", *(f"Unseen at {n}" for n in task.sizes), "Mark", "Flags")
    rows = (
        el(
            "tr",
            el("th", el("a", _title(one), href=f"#file-{at}"), scope="row"),
            el("td", outcome.status + ", late" * bool(one.late), class_=outcome.status),
            (el("td", fraction(point["unseen"])) for point in outcome.points),
            [el("td", "–")] * (len(task.sizes) - len(outcome.points)),
            el("td", "–" if outcome.score is None else f"{scale.mark(outcome.score):.2f}"),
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
        content.append(el("h3", drawing.caption))
        content.append(el("div", drawing.svg, class_="chart", style=f"padding:{padding}"))
        rows = [{key: value for key, value in row.items() if "_steps" not in key} for row in points]
        content.append(_scrolling(Table("grade", {}, rows)._repr_html_(), "Scores"))
    return content


def _scrolling(content: Html, label: str) -> Html:
    return el("div", content, class_="wide", tabindex=0, role="group", aria_label=label)


def _estimate(point: Mapping[str, Any], name: str) -> Estimate:
    return Estimate(point[name], point[f"{name}_low"], point[f"{name}_high"])
