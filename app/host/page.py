"""Whole pages as HTML, with every figure already drawn. The site and the server share them."""

import math
import re
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from app import assets
from app.catalogue import Catalogue
from app.host import homework, teach
from app.host.templates import TEMPLATES
from app.ui.frame import frame
from app.ui.prose import FIGURE_PARTS, read_prose
from app.ui.stages import hidden_outside
from sim.pictures.marks import icon_sheet
from sim.pictures.markup import Html
from sim.pictures.palette import css_variables
from sim.settings import DEFAULT_SEED

PAGES = ("index", "labs", "teach", "workbench")  # every other page is an embed
WORKBENCH = ("workbench", "embed/workbench")

_SOURCES = {  # the template and the prose of each kind of page
    "index": ("article.html", "article.md"),
    "labs": ("article.html", "labs/labs.md"),
    "teach": ("teach.html", "teach.md"),
    "workbench": ("workbench.html", "workbench.md"),
    "embed": ("embed.html", None),
}


@dataclass(frozen=True)
class Addresses:
    """Where the pages are, as seen from one of them."""

    index: str
    labs: str
    teach: str
    workbench: str
    embed: str  # with NAME in place of the figure's name
    licences: str | None = None

    @classmethod
    def on_site(cls, page: str) -> "Addresses":
        up = "" if page in PAGES else "../"
        files = (*map(path_of, PAGES), "embed/NAME.html", "licenses.txt")
        return cls(*(up + file for file in files))


ON_SERVER = Addresses(
    "?page=index", "?page=labs", "?page=teach", "?page=workbench", "?episode=NAME"
)


def whole_pages(catalogue: Catalogue) -> tuple[str, ...]:
    return tuple(page for page in PAGES if page != "labs" or catalogue.labs)


def on_site(catalogue: Catalogue) -> tuple[str, ...]:
    return (*whole_pages(catalogue), *catalogue.names, "embed/workbench")


def path_of(page: str) -> str:
    return f"{page}.html" if page in (*PAGES, *WORKBENCH) else f"embed/{page}.html"


def figures_on(catalogue: Catalogue, page: str) -> tuple[str, ...]:
    figures = {"index": catalogue.episodes + catalogue.extras, "labs": catalogue.labs}
    return figures.get(page, (page,) if page in catalogue.names else ())


def render(
    catalogue: Catalogue,
    page: str,
    addresses: Addresses,
    runtime: dict[str, Any],
    lab_seconds: float = math.inf,
) -> str:
    """`runtime` tells the page's script how to reach Python.

    A lab gets about `lab_seconds` to compute its picture; the page has Python finish the rest.
    """
    names = figures_on(catalogue, page)
    kind = page if page in PAGES else "embed"
    template, prose_file = _SOURCES["workbench" if page in WORKBENCH else kind]
    return TEMPLATES.get_template(template).render(
        kind=kind,
        pages=whole_pages(catalogue),
        prose=prose_file and read_prose(catalogue.folder / prose_file),
        homework=homework,
        linked=partial(teach.linked, figures=catalogue.names),
        figures=[first_picture(catalogue, name, lab_seconds) for name in names],
        outline=[_outline(catalogue, name) for name in catalogue.names],
        describe=lambda name: first_picture(catalogue, name, lab_seconds),
        opening=_opening(catalogue) if kind == "index" else None,
        addresses=addresses,
        config={"kind": kind, "seed": DEFAULT_SEED, "addresses": vars(addresses), **runtime},
        palette={"light": css_variables(dark=False), "dark": css_variables(dark=True)},
        icons=icon_sheet(),
        script=assets.script,
        styles=assets.styles,
        own_styles=assets.own_styles,
        hidden_outside=hidden_outside,
    )


def _opening(catalogue: Catalogue) -> Html | None:
    """What the article opens with, if its package has a module for that."""
    name = f"{catalogue.package}.opening"
    return import_module(name).draw() if find_spec(name) else None


def _outline(catalogue: Catalogue, name: str) -> dict[str, Any]:
    is_lab = name in catalogue.labs
    return {
        "name": name,
        "page": "labs" if is_lab else "index",
        "label": "Lab" if is_lab else "Episode",
        "number": (catalogue.labs if is_lab else catalogue.names).index(name) + 1,
        "title": read_prose(catalogue.prose_file(name))["title"],
    }


@cache
def first_picture(catalogue: Catalogue, name: str, lab_seconds: float) -> dict[str, Any]:
    """What a page needs of a figure at its default settings."""
    prose = read_prose(catalogue.prose_file(name), FIGURE_PARTS)
    figure = catalogue.figure(name)
    figure.work(lab_seconds if name in catalogue.labs else math.inf)
    while figure.outcome is None:
        figure.work(0)
    picture = figure.picture()
    named = re.findall(r'data-control="([\w-]+)"', picture["body"] + picture["options"])
    controls = list(dict.fromkeys([*named, "player", "how", "share"]))
    return _outline(catalogue, name) | {
        "prose": prose,
        "prose_stage": figure.PROSE_STAGE,
        "frame": partial(frame, figure, picture, controls=controls),
        "regions": picture,
        "settings": figure.declared,
        "state": {"defaults": figure.values, "controls": controls},
    }
