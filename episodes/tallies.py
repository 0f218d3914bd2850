"""What the episodes share: a hundred runs at once, and the baselines' rows of a table."""

from collections.abc import Mapping

from app.ui import parts
from app.ui.controls import Controls
from sim.pictures.markup import Content
from sim.words import gettext, ngettext


def span_of_hundred(batch: int) -> dict[str, int]:
    """
    >>> span_of_hundred(2)
    {'first': 101, 'last': 200}
    """
    return {"first": 100 * batch - 99, "last": 100 * batch}


def hundreds(controls: Controls, batch: int, label: str, asks: str = "batch") -> Content:
    """Worksheets ask about the first hundred, so every other one leads back to it."""
    another = controls.button(gettext("Another hundred"), "batch", next_="batch")
    back = controls.button(gettext("The first hundred"), "batch", sets={"batch": 1})
    return (
        controls.guess() if asks == "batch" else None,
        controls.answer(label, asks),
        parts.answered(parts.row(another, back if batch > 1 else None)),
    )


def baselines[T](scores: Mapping[str, T]) -> list[tuple[str, T]]:
    names = {"untrained": gettext("Random walker"), "compass": gettext("Compass follower")}
    return [(name, scores[who]) for who, name in names.items()]


def runs_done(done: int, runs: int) -> str | None:
    """Stands in for the answer, since nothing is concluded from an unfinished average."""
    words = ngettext("{done} of {n} run done.", "{done} of {n} runs done.", runs, done=done)
    return words if done < runs else None
