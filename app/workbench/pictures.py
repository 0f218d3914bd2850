"""What the workbench shows of a student's agent."""

from collections.abc import Sequence
from dataclasses import replace

from app.ui import parts
from sim.formats.rounding import percent, points
from sim.homework import gap, report
from sim.measure.card import Card
from sim.pictures.chart import LineChart, Series
from sim.pictures.markup import Html, el, join
from sim.words import N_, gettext, number
from sim.world.rollout import Rollouts

_HEIGHT = 19  # of the chart, in em
_MOVES = (
    N_("Step {step}, at {at}: it goes up."),
    N_("Step {step}, at {at}: it goes right."),
    N_("Step {step}, at {at}: it goes down."),
    N_("Step {step}, at {at}: it goes left."),
)


def blank_curve() -> Html:
    lines = [Series(gettext("Random walker"), [])]
    chart = LineChart(gettext("Mazes solved"), gettext("Training mazes"), gap.SIZES, lines)
    return parts.chart_panel(chart.draw(), _HEIGHT)


def curve(own: Sequence[gap.Point], baselines: gap.Baselines) -> Html:
    """The points so far, and the latest in figures."""
    chart = report.one_chart([at.seen for at in own], [at.unseen for at in own], baselines)
    return join(parts.chart_panel(chart.draw(), _HEIGHT), _stats(own[-1]) if own else None)


def wall(attempts: Rollouts) -> Html:
    """Test mazes are counted from 0, as in an error's message."""
    buttons = (
        el(
            "button",
            parts.outcome_thumbnail(attempts, maze, "third"),
            type="button",
            aria_label=gettext("Test maze {maze}: solved", maze=maze)
            if solved
            else gettext("Test maze {maze}: not solved", maze=maze),
            data_maze=maze,
        )
        for maze, solved in enumerate(attempts.solved.tolist())
    )
    words = gettext(
        "The first run's agent solves {solved} of these {n}. Pick one to replay it.",
        solved=int(attempts.solved.sum()),
        n=len(attempts.steps),
    )
    return join(
        parts.heading(words, "unseen"),
        el(
            "div",
            buttons,
            class_="gallery",
            role="toolbar",
            aria_label=gettext("Held-out mazes"),
            data_wall="maze",
        ),
    )


def replays(attempts: Rollouts) -> list[Html]:
    """One for each maze of the wall."""
    known, overruled, drawn = attempts.known.tolist(), attempts.overruled.tolist(), []
    for maze, moves in enumerate(attempts.moves.tolist()):
        route, lines = attempts.route(maze), []
        for step in range(len(route) - 1):
            reason = ""
            if route[step] == route[step + 1]:
                reason = N_("A wall is in the way.")
            elif not known[maze][step]:
                reason = N_("All four scores are 0, so the memory rule and luck choose.")
            elif overruled[maze][step]:
                reason = N_(
                    "A better-scored way has more visits, so the memory rule passes it over."
                )
            at = divmod(route[step], attempts.mazes.cols)
            move = gettext(_MOVES[moves[step]], step=step, at=at)
            lines.append(" ".join([move, gettext(reason)]).strip())
        shortest = gettext("A shortest route takes {n}.", n=int(attempts.mazes.shortest[maze]))
        lines.append(" ".join([parts.ending(attempts, maze), shortest]))
        caption = gettext("Test maze {maze}", maze=maze)
        board = parts.mazes(parts.watch(attempts, maze, "third", caption))
        drawn.append(join(board, parts.player(), parts.commentary(lines)))
    return drawn


def report_card(card: Card) -> Html:
    """The shifts go by their short names, which fit a phone and are those of the table."""
    names = {line.shift.name: gettext(line.shift.label) for line in card.lines}
    chart = replace(report.card_chart(card), categories=list(names))
    meanings = (el("li", el("b", name), " ", label) for name, label in names.items())
    return join(
        parts.chart_panel(chart.draw(), 24),
        parts.aside(gettext(report.CARD_KEY)),
        el("ul", meanings, class_="aside shifts"),
    )


def _stats(point: gap.Point) -> Html:
    row = point.row()
    steps = parts.stat(number(row.get("steps", 0)), gettext("training steps"), "muted")
    return parts.stats(
        parts.stat(percent(point.seen.value), gettext("seen, at {n}", n=point.n), "seen"),
        parts.stat(percent(point.unseen.value), gettext("unseen"), "unseen"),
        parts.stat(number(points(row["gap"])), gettext("point gap")),
        steps if point.steps else None,
    )
