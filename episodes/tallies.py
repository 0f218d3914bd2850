"""Counts that keep pace with the animation, and the runs of a hundred."""

from app.ui import parts
from app.ui.controls import Controls
from sim.pictures.markup import Content, Html, el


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
