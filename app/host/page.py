"""Whole pages as HTML, with every figure already drawn. The site and the server share them."""

import math
import re
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from app import assets, languages
from app.catalogue import Catalogue
from app.host import homework, slides, teach, worksheet
from app.host.edition import SLIDES, Addresses, Edition
from app.host.lesson import Lesson, Placed
from app.host.templates import TEMPLATES
from app.ui.frame import frame
from app.ui.prose import FIGURE_PARTS, glossary
from app.ui.steps import hidden_outside
from sim.experiments import runner
from sim.pictures.marks import icon_sheet
from sim.pictures.palette import css_variables
from sim.words import gettext, speaking

# A sentence of our prose that speaks of another figure, or of the labs.
_NEEDS = re.compile(r'<span data-needs="([\w -]+)">(.*?)</span>', re.DOTALL)


def render(
    edition: Edition,
    page: str,
    addresses: Addresses,
    runtime: dict[str, Any],
    lab_seconds: float = math.inf,
    typeface: str = "",
    card: str = "",
) -> str:
    """`runtime` tells the page's script how to reach Python. `typeface` and `card` are
    addresses: of the headings' font, and of the picture that a shared link shows.

    A lab gets about `lab_seconds` to compute its picture; the page has Python finish the rest.
    """
    kind = "slides" if page in SLIDES else page.partition("/")[0]
    template = "lesson" if page in edition.lessons else kind
    if page in edition.workbenches:
        template = "workbench"
    if page in edition.catalogue.paged:
        template = "alone"
    home = edition.home_of(page)
    lesson = edition.lessons[home]
    config = {"kind": kind, "seed": lesson.seed, "language": edition.language}
    describe = partial(described, edition, lab_seconds=lab_seconds)
    with speaking(languages.catalogue(edition.language)):
        html = TEMPLATES.get_template(f"{template}.html").render(
            kind=kind,
            home=home,
            edition=edition,
            lesson=lesson,
            prose=template in ("teach", "workbench") and edition.prose(f"{template}.md"),
            figures=[describe(placed) for placed in edition.figures_on(page)],
            outline=partial(_outline, edition),
            describe=describe,
            listed=[describe(placed) for placed in edition.embeds.values() if kind == "teach"],
            opening=partial(_opening, edition.catalogue, lesson),
            deck=partial(slides.deck, lesson, lambda placed: prose_of(edition, placed)),
            sheet=partial(worksheet.sheet, edition),
            homework=homework,
            bench=edition.workbenches.get(page),
            linked=teach.linked,
            addresses=addresses.pages,
            language=languages.tag(edition.language),
            translations=[_translation(*each) for each in addresses.translations.items()],
            messages=languages.for_scripts(edition.language),
            config=config | {"addresses": addresses.pages, **runtime},
            palette={"light": css_variables(dark=False), "dark": css_variables(dark=True)},
            typeface=typeface,
            card=card,
            glossary=glossary(edition.language),
            icons=icon_sheet(),
            script=assets.script,
            styles=assets.styles,
            own_styles=assets.own_styles,
            hidden_outside=hidden_outside,
        )
    return of_its_own_figures(html if edition.own else teach.linked(html, addresses.pages), edition)


def of_its_own_figures(html: str, edition: Edition) -> str:
    present = {*edition.whole_pages, *(placed.name for placed in edition.embeds.values())}
    kept = _NEEDS.sub(lambda span: span[2] if set(span[1].split()) <= present else "", html)
    return re.sub(r"<p>\s*</p>\n", "", kept)


def _translation(code: str, address: str) -> dict[str, str]:
    with speaking(languages.catalogue(code)):
        # Translators: the name of YOUR language, in itself.
        name = gettext("English")
        # Translators: name YOUR language. It is offered to those whose browser prefers it.
        offer = gettext("Read this in English")
        words = {"name": name, "offer": offer, "decline": gettext("No, thanks")}
    return {"code": code, "tag": languages.tag(code), "address": address, **words}


def _opening(catalogue: Catalogue, lesson: Lesson) -> Any:
    return import_module(f"{catalogue.package}.opening").draw(lesson.seed)


def prose_of(edition: Edition, placed: Placed) -> dict[str, str]:
    parts = edition.prose(edition.catalogue.viewer(placed.name).prose_file, FIGURE_PARTS)
    return {name: type(part)(of_its_own_figures(part, edition)) for name, part in parts.items()}


def _outline(edition: Edition, placed: Placed) -> dict[str, Any]:
    """Only our own lessons number their figures."""
    catalogue, name = edition.catalogue, placed.name
    is_lab = name in catalogue.labs
    numbered = () if edition.own else catalogue.labs if is_lab else catalogue.episodes
    n = numbered.index(name) + 1 if name in numbered else 0
    kicker = gettext("Lab {n}", n=n) if is_lab else gettext("Episode {n}", n=n)
    prose = prose_of(edition, placed)
    return {
        "id": placed.id,
        "name": name,
        "is_lab": is_lab,
        "is_advanced": name in catalogue.advanced,
        "number": n or "",
        "kicker": kicker if n else "",
        "title": prose["title"],
        "prose": prose,
        "with_prose": placed.prose,
    }


def described(edition: Edition, placed: Placed, lab_seconds: float = math.inf) -> dict[str, Any]:
    """What a page needs of a figure, at the settings that its lesson gives it."""
    catalogue, name = edition.catalogue, placed.name
    seconds = lab_seconds if name in catalogue.labs else math.inf
    figure, picture = _drawn(catalogue, name, placed.start, edition.language, seconds)
    scenes = _scenes(figure, placed.start, len(runner.CACHE.built))
    given: dict[str, Any] = {"id": placed.id, "start": dict(placed.start), "hide": placed.hide}
    return _outline(edition, placed) | {
        "prose_stage": figure.PROSE_STAGE,
        "frame": partial(frame, figure, picture, **given, outline=scenes),
        "settings": figure.declared,
        "defaults": figure.values,
        "steps": figure.route.as_json()["steps"],
        "control_labels": partial(teach.control_labels, figure),
    }


@lru_cache(maxsize=128)
def _scenes(figure: Any, start: tuple[tuple[str, str], ...], built: int) -> Any:
    """Made again when more results are `built`, as a server's are while it runs."""
    return figure.outline(dict(start), figure.language)


@lru_cache(maxsize=128)
def _drawn(
    catalogue: Catalogue,
    name: str,
    start: tuple[tuple[str, str], ...],
    language: str,
    seconds: float,
) -> tuple[Any, Any]:
    figure = catalogue.viewer(name)(**{"stage": 0, **dict(start)}, language=language)
    figure.work(seconds)
    while figure.outcome is None:
        figure.work(0)
    return figure, figure.picture()
