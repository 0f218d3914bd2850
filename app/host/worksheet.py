"""A lesson's worksheet has the questions of its own figures, numbered in its order."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from app.catalogue import Catalogue
from app.host.edition import Edition
from app.host.lesson import Placed
from sim.pictures.markup import Html


def questions(catalogue: Catalogue, figures: Sequence[Placed]) -> list[tuple[Placed, str, Any]]:
    """Each figure that has a question, that question's name, and its answers.

    Where the lesson has made a figure's own question unanswerable, it gets the one called `any`.
    """
    known = import_module(f"{catalogue.package}.worksheet").QUESTIONS
    asked = []
    for placed in (each for each in figures if each.name in known):
        question = known[placed.name]
        fits = not set(question.needs) & set(placed.hide)
        if question.blanks and dict(placed.start).keys() - {"seed"}:
            viewer = catalogue.viewer(placed.name)
            opened = viewer(**{"stage": 0, **dict(placed.start)})
            fits &= (opened.step, opened.stage) == (viewer.STEPS[0].name, 0)
        name = placed.name if fits else "any"
        asked.append((placed, name, known[name]))
    return asked


def sheet(edition: Edition) -> dict[str, Any]:
    """In worksheet.md, each figure has a part, where {a} stands for a blank's name: 3a."""
    prose = edition.prose("worksheet.md")
    asked = questions(edition.catalogue, edition.lessons["index"].figures)
    return {
        "title": edition.own.title if edition.own else prose["title"],
        "intro": prose["intro"],
        "questions": [
            (placed, Html(re.sub(r"\{([a-z])\}", rf"{number}\1", prose[name])))
            for number, (placed, name, _) in enumerate(asked, 1)
        ],
    }
