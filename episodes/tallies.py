"""What maze swap and the race share: a start line, counts that keep pace, and hundreds."""

from collections.abc import Callable

from app.ui import parts
from app.ui.controls import Controls
from sim.pictures.board import board, describe, runner
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, Html, el
from sim.world.rollout import Rollouts

STARTED, ANSWERED = 1, 2  # the stages: one maze has been run, and a hundred have


def stage_after(batch: int) -> int:
    """Where a button leads. A hundred that came with a link has been seen all the same."""
    return ANSWERED if batch else STARTED


def start_line(start: Html, onward: Callable[..., Html], waits: bool) -> Content:
    """`start` is the obvious button while the figure waits, and `onward` from then on."""
    stage = STARTED if waits else 0  # the same elements either way, so the focus stays put
    return parts.before_stage(stage, start, onward()), parts.from_stage(stage, onward(primary=True))


def guess(controls: Controls, question: str, batch: int) -> Html:
    return controls.guess(question, locked_from=0 if batch else ANSWERED)


def lane(attempt: Rollouts, who: str, caption: str, *under: Content) -> Drawing:
    """A runner in its maze, described without telling a screen reader how it will end."""
    maze = attempt.mazes[0]
    return Drawing(board(maze, under, runner(attempt, 0, who), label=describe(maze)), caption)


def from_frame(frame: int, *content: Content) -> Html:
    """Keeps its place, but can't be read until the animation has come this far."""
    return el("div", content, data_frames={"style": ["visibility:hidden"] * frame + [""]})


def changing(frame: int, before: str, after: str) -> Html:
    """Words that change when the animation has come this far."""
    return el("span", after, data_frames={"text": [before] * frame + [after]})


def numbered(noun: str, first: int, last: int) -> str:
    """
    >>> numbered("race", 1, 1), numbered("race", 1, 7)
    ('race 1', 'races 1 to 7')
    """
    return f"{noun} {first}" if first == last else f"{noun}s {first} to {last}"


def which_hundred(noun: str, batch: int) -> str:
    """
    >>> which_hundred("race", 2)
    'Another hundred (races 101 to 200)'
    """
    which = "The first" if batch == 1 else "Another"
    return f"{which} hundred ({numbered(noun, 100 * batch - 99, 100 * batch)})"


def hundred_box(controls: Controls, batch: int, *content: Content) -> Html:
    """Worksheets ask about the first hundred, so every other one leads back to it."""
    back = controls.button("Back to the first hundred", "batch", sets={"batch": 1})
    return parts.inset((content, parts.row(back) if batch > 1 else None), "batch")
