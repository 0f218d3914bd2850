"""Fills one visitor's Panel session. Visitors share only caches, keyed by settings."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import jinja2
import panel as pn

from app import languages
from app.catalogue import Catalogue
from app.host import page as pages
from app.host import pictures
from app.host.edition import Addresses, Edition
from app.host.lesson import Placed
from app.host.templates import TEMPLATES
from sim.errors import MazegapError
from sim.words import gettext, speaking

SCRIPTS = (  # where the Panel server offers its own JavaScript
    "static/js/bokeh.min.js",
    "static/js/bokeh-widgets.min.js",
    "static/extensions/panel/panel.min.js",
)
LAB_SECONDS = 0.05  # making a page holds up every visitor, so its labs finish once it is open
LESSON = "MAZEGAP_LESSON"  # the variable in which `mazegap serve` names an instructor's lesson

_TOKEN = "SESSION-TOKEN"
_SHELL = jinja2.Template("{{ page | replace(placeholder, doc.token, 1) }}")
_ours = cache(Edition)


def serve(catalogue: Catalogue, default: str = "index", typeface: str = "") -> list[Placed]:
    """Returns the figures of all the pages, whose results are worth having ready."""
    document, offered = pn.state.curdoc, []
    assert document is not None
    try:
        edition, page, notes = _asked_for(catalogue, default)
        html = _html(edition, page, notes, typeface)
    except MazegapError as error:  # the lesson has been edited since the server started
        html = TEMPLATES.get_template("mistake.html").render(mistake=error)
    else:
        offered = list(edition.embeds.values())
        pictures.FILES.update(edition.own.pictures if edition.own else ())
        for placed in edition.figures_on(page):
            figure = catalogue.viewer(placed.name)(language=edition.language)
            figure.in_page(placed.id).server_doc(document, location=False)
    document.template = _SHELL
    document.template_variables.update(page=html, placeholder=_TOKEN)
    return offered


def _served(catalogue: Catalogue) -> Edition:
    """A lesson is read at every visit, so that a reload shows its author's changes."""
    file = os.environ.get(LESSON)
    return Edition.of(catalogue, Path(file)) if file else _ours(catalogue, languages.ENGLISH)


def _asked_for(catalogue: Catalogue, default: str) -> tuple[Edition, str, tuple[str, ...]]:
    edition, notes = _served(catalogue), []

    def chosen(name: str, allowed: Sequence[str]) -> str | None:
        for given in pn.state.session_args.get(name, [])[:1]:
            if (value := given.decode(errors="replace")) in allowed:
                return value
            with speaking(languages.catalogue(edition.language)):
                fields = {"name": name, "choices": ", ".join(allowed)}
                notes.append(gettext("In the link, {name} must be one of {choices}.", **fields))
        return None

    language = chosen("lang", [edition.language] if edition.own else languages.codes())
    if language and not edition.own:
        edition = _ours(catalogue, language)
    embeds = [page.removeprefix("embed/") for page in edition.pages if "/" in page]
    page, embed = chosen("page", edition.whole_pages), chosen("episode", embeds)
    return edition, f"embed/{embed}" if embed else page or default, tuple(notes)


@lru_cache(maxsize=128)
def _html(edition: Edition, page: str, notes: tuple[str, ...], typeface: str) -> str:
    # A reload keeps the reader's figures only while the lesson gives them the same settings.
    build = hashlib.sha256(repr(edition.embeds).encode()).hexdigest()[:16]
    runtime = {"server": {"token": _TOKEN, "scripts": SCRIPTS, "notes": notes, "build": build}}
    addresses = Addresses.on_server(edition, page)
    return pages.render(edition, page, addresses, runtime, LAB_SECONDS, typeface)
