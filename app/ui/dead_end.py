"""Wide view beside the Compass follower, in a maze where they part ways at a dead end."""

from collections.abc import Sequence

from app.ui import parts
from sim.agents.wide import REACH
from sim.mazes.solver import MOVE_NAMES
from sim.measure.dead_ends import Example, in_dead_end
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.window import window


def boards(example: Example) -> tuple[Drawing, Drawing]:
    wide, compass, dead_end = example.agent, example.rival, None
    if example.fork is not None:
        end = compass.route(0)[int(in_dead_end(compass)[0].argmax())]
        row, col = divmod(end, compass.mazes.cols)
        dead_end = mark("added", col, row, opacity=0.55)
    row, col = wide.mazes[0].goal  # which it can always place, so the mist doesn't hide it
    in_mist = window(wide, 0, "wide", REACH), mark("goal", col, row), dead_end
    return (
        parts.watch(wide, 0, "wide", "Wide view", in_mist),
        parts.watch(compass, 0, "compass", "Compass follower", dead_end),
    )


def watch(examples: Sequence[Example], n: int, close: Content) -> Html:
    """The first run's example. `n` is the number of mazes that Wide view trained on."""
    frames = _commentary(examples[0])
    return el(
        "div",
        *(parts.maze_panel(drawing) for drawing in boards(examples[0])),
        parts.aside(frames=frames),
        parts.player(len(frames) - 1, rate=2),
        parts.row(close),
        el("p", _how_chosen(examples, n), class_="aside result"),
        class_="dead-end",
    )


def _commentary(example: Example) -> list[str]:
    wide, compass, fork = example.agent, example.rival, example.fork
    side, last = 2 * REACH + 1, int(max(wide.steps[0], compass.steps[0]))
    frames = [f"Wide view sees the {side}×{side} tiles inside its window."] * last
    if fork is not None:
        turns, enters = (MOVE_NAMES[episodes.moves[0, fork]] for episodes in (wide, compass))
        parting = (
            f"At step {fork + 1} the marked dead end is inside the window. Wide view goes {turns}; "
            f"the Compass follower goes {enters}, and has to turn back."
        )
        frames[fork:] = [parting] * (last - fork)
    ending = f"Wide view {parts.outcome(wide)}. The Compass follower {parts.outcome(compass)}."
    return [*frames, ending]


def _how_chosen(examples: Sequence[Example], n: int) -> str:
    effect = (
        "Wide view takes a perfect route while the Compass follower turns off it into a dead end "
        "that is in sight"
    )
    chosen = f"We chose this maze: it is the first in which {effect}."
    if examples[0].fork is None:
        chosen = f"We looked for a maze in which {effect}. This run has none, so here is its first."
    return (
        f"{chosen} That happens in {sum(each.forks for each in examples)} of the "
        f"{HELD_OUT * len(examples)} held-out mazes of {parts.count(len(examples), 'run')}. "
        f"In all, the Compass follower meets a dead end in "
        f"{sum(each.rival_dead_ends for each in examples)} of those, and Wide view, trained on "
        f"{n} mazes, in {sum(each.agent_dead_ends for each in examples)}."
    )
