"""A lesson's worksheet has the questions of its own figures, numbered in its order."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from app.catalogue import Catalogue
from app.host.edition import Edition
from app.host.lesson import Placed
from sim.pictures.markup import Html


def questions(catalogue: Catalogue, figures: Sequence[Placed]) -> list[tuple[Placed, Any]]:
    """A question is left out where the lesson hides a control that it needs."""
    known = import_module(f"{catalogue.package}.worksheet").QUESTIONS
    asked = [(placed, known[placed.name]) for placed in figures if placed.name in known]
    return [(placed, each) for placed, each in asked if not set(each.needs) & set(placed.hide)]


def sheet(edition: Edition) -> dict[str, Any]:
    """In worksheet.md, each figure has a part, where {a} stands for a blank's name: 3a."""
    prose = edition.prose("worksheet.md")
    asked = questions(edition.catalogue, edition.lessons["index"].figures)
    return {
        "title": edition.own.title if edition.own else prose["title"],
        "intro": prose["intro"],
        "questions": [
            (placed, Html(re.sub(r"\{([a-z])\}", rf"{number}\1", prose[placed.name])))
            for number, (placed, _) in enumerate(asked, 1)
        ],
    }
