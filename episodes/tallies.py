"""What maze swap and the race share: a hundred runs at once."""

from app.ui import parts
from app.ui.controls import Controls
from sim.pictures.markup import Content
from sim.words import gettext


def span_of_hundred(batch: int) -> dict[str, int]:
    """
    >>> span_of_hundred(2)
    {'first': 101, 'last': 200}
    """
    return {"first": 100 * batch - 99, "last": 100 * batch}


def hundreds(controls: Controls, batch: int, label: str, guess: bool = True) -> Content:
    """Worksheets ask about the first hundred, so every other one leads back to it."""
    another = controls.button(gettext("Another hundred"), "batch", next_="batch")
    back = controls.button(gettext("The first hundred"), "batch", sets={"batch": 1})
    return (
        controls.guess() if guess else None,
        controls.answer(label, "batch"),
        parts.answered(parts.row(another, back if batch > 1 else None)),
    )
