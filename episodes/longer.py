"""The gap chart's step `longer`: a learner's two scores as it trains, and its routes."""

from collections.abc import Sequence
from dataclasses import replace

from app.ui import guesses, parts
from app.ui.controls import Controls
from app.ui.readout import Readout
from app.ui.scene import Film, Scene
from sim.experiments.longer import CHECKPOINTS, MAZES, Checkpoint
from sim.formats.rounding import percent
from sim.pictures.board import board, trail_path
from sim.pictures.chart import LineChart, Series
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el
from sim.pictures.palette import colour
from sim.words import gettext, ngettext


def scene(checkpoints: Sequence[Checkpoint], runs: int, controls: Controls) -> Scene:
    """While it is being computed the curves grow by themselves, and then a film grows them."""
    is_whole = len(checkpoints) == len(CHECKPOINTS)
    seen, unseen, compass = (
        [each.rates[name] for each in checkpoints] for name in ("seen", "unseen", "compass")
    )
    chart = LineChart(
        ngettext(
            "Share of mazes solved, over {n} run", "Share of mazes solved, over {n} runs", runs
        ),
        gettext("Moves made in training"),
        CHECKPOINTS,
        [
            Series(gettext("Seen"), seen, "seen", is_answer=True),
            Series(gettext("Unseen"), unseen, "unseen", "dashed", is_answer=True),
        ],
        log=False,
        ticks=range(0, CHECKPOINTS[-1] + 1, 100_000),
        gap="",
        frames=range(len(CHECKPOINTS)) if is_whole else None,
    )
    guess, drawing = guesses.sketch(chart, unseen), chart.draw()
    shown = checkpoints if is_whole else checkpoints[-1:]
    groups = (
        (gettext("Its training mazes"), "seen", range(MAZES)),
        (gettext("Held-out mazes"), "unseen", range(MAZES, 2 * MAZES)),
    )
    attempts = (
        el(
            "div",
            parts.heading(title, tone),
            el("div", (_routes(shown, i, tone) for i in episodes)),
        )
        for title, tone, episodes in groups
    )
    said = [_scores(each) for each in checkpoints]
    drawn = Scene(
        question=gettext("Keep just four mazes. Will training longer close the gap?"),
        picture=(
            el("div", attempts, class_="attempts result", aria_hidden="true"),
            controls.chart_panel(drawing, over=guess.field),
        ),
        invitation=gettext("Sketch how its unseen score will grow."),
        answer=said[-1],
        controls=controls.answer(gettext("Train it"), "longer"),
        more=parts.answered(
            parts.aside(
                gettext("The Compass follower solves {share}.", share=percent(compass[0].value))
            )
        ),
        film=Film(len(said) - 1, list(enumerate(said[:-1])), rate=2.2) if is_whole else None,
        slide=[drawing],
        table=Readout.of(
            replace(chart, series=[*chart.series, Series(gettext("Compass follower"), compass)])
        ),
    )
    return guess.answered_in(drawn)


def _scores(checkpoint: Checkpoint) -> str:
    seen, unseen = (percent(checkpoint.rates[name].value) for name in ("seen", "unseen"))
    return gettext(
        "After {moves} moves it scores {seen} seen and {unseen} unseen.",
        moves=checkpoint.steps,
        seen=seen,
        unseen=unseen,
    )


def _routes(checkpoints: Sequence[Checkpoint], episode: int, tone: str) -> Html:
    """One maze, with the route taken and a tick if it was solved, in each frame."""
    attempts = [each.attempts for each in checkpoints]
    mazes = attempts[0].mazes
    paths = [trail_path(each.route(episode), mazes.cols) for each in attempts]
    ticks = ["inline" if each.solved[episode] else "none" for each in attempts]
    style = {"fill": "none", "stroke": colour(tone), "stroke_width": 0.55}
    route = el("path", d=paths[-1], data_frames={"d": paths}, **style)
    tick = mark("solved", 10.2, 1.8, 4, display=ticks[-1], data_frames={"display": ticks})
    goal = mark("goal", *mazes[episode].goal[::-1], 2)
    return board(mazes[episode], el("g", route, tick, class_="attempt"), goal, label=None, ends=())
