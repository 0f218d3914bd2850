"""What the workbench shows of a student's agent."""

from collections.abc import Sequence
from dataclasses import replace

from app.ui import parts
from sim.formats.rounding import percent, points
from sim.homework import gap, report
from sim.mazes.solver import MOVE_NAMES
from sim.measure.card import Card
from sim.pictures.chart import LineChart, Series
from sim.pictures.markup import Html, el, join
from sim.world.rollout import Rollouts

_HEIGHT = 19  # of the chart, in em


def blank_curve() -> Html:
    chart = LineChart("Mazes solved", "Training mazes", gap.SIZES, [Series("Random walker", [])])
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
            parts.outcome_thumbnail(attempts, number, "third"),
            type="button",
            aria_label=f"Test maze {number}: {'solved' if solved else 'not solved'}",
            data_maze=number,
        )
        for number, solved in enumerate(attempts.solved.tolist())
    )
    words = f"The first run's agent solves {attempts.solved.sum()} of these {len(attempts.steps)}."
    return join(
        parts.heading(f"{words} Pick one to replay it.", "unseen"),
        el(
            "div",
            buttons,
            class_="gallery held-out",
            role="toolbar",
            aria_label="Held-out mazes",
            data_wall="maze",
        ),
    )


def replays(attempts: Rollouts) -> list[Html]:
    """One for each maze of the wall."""
    known, overruled, drawn = attempts.known.tolist(), attempts.overruled.tolist(), []
    for number, moves in enumerate(attempts.moves.tolist()):
        route, lines = attempts.route(number), []
        for step in range(len(route) - 1):
            reason = ""
            if route[step] == route[step + 1]:
                reason = ", into a wall"
            elif not known[number][step]:
                reason = ". All four scores are 0, so the memory rule and luck choose"
            elif overruled[number][step]:
                reason = ". A better-scored way has more visits, so the memory rule passes it over"
            at = divmod(route[step], attempts.mazes.cols)
            lines.append(f"Step {step}, at {at}: it goes {MOVE_NAMES[moves[step]]}{reason}.")
        shortest = attempts.mazes.shortest[number]
        lines.append(f"It {parts.outcome(attempts, number)}. A shortest route takes {shortest}.")
        board = parts.maze_panel(parts.watch(attempts, number, "third", f"Test maze {number}"))
        drawn.append(join(board, parts.player(len(route) - 1, rate=4), parts.aside(frames=lines)))
    return drawn


def report_card(card: Card) -> Html:
    """The shifts go by their short names, which fit a phone and are those of the table."""
    names = {line.shift.name: line.shift.label for line in card.lines}
    chart = replace(report.card_chart(card), categories=list(names))
    meanings = "; ".join(f"{name}: {label.lower()}" for name, label in names.items())
    return join(
        parts.chart_panel(chart.draw(), 24),
        parts.aside(report.CARD_KEY),
        parts.aside(f"The shifts are {meanings}."),
    )


def _stats(point: gap.Point) -> Html:
    row = point.row()
    return parts.stats(
        parts.stat(percent(point.seen.value), f"seen, at {point.n}", "seen"),
        parts.stat(percent(point.unseen.value), "unseen", "unseen"),
        parts.stat(f"{points(row['gap'])}".replace("-", "−"), "point gap"),
        parts.stat(f"{row['steps']:,}", "training steps", "muted") if point.steps else None,
    )
