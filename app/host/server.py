"""Fills one visitor's Panel session. Visitors share only caches, keyed by settings."""

from functools import cache

import jinja2
import panel as pn

from app.catalogue import Catalogue
from app.host import page as pages

SCRIPTS = (  # where the Panel server offers its own JavaScript
    "static/js/bokeh.min.js",
    "static/js/bokeh-widgets.min.js",
    "static/extensions/panel/panel.min.js",
)
LAB_SECONDS = 0.05  # making a page holds up every visitor, so its labs finish once it is open

_TOKEN = "SESSION-TOKEN"
_SHELL = jinja2.Template("{{ page | replace(placeholder, doc.token, 1) }}")


def serve(catalogue: Catalogue, default: str = "index") -> None:
    page, notes = default, []
    for parameter, allowed in (
        ("page", pages.whole_pages(catalogue)),
        ("episode", catalogue.names),
    ):
        for given in pn.state.session_args.get(parameter, [])[:1]:
            if (name := given.decode(errors="replace")) in allowed or name == "workbench":
                page = name
            else:
                notes.append(f"In the link, {parameter} must be one of {', '.join(allowed)}.")
    document = pn.state.curdoc
    assert document is not None
    for name in pages.figures_on(catalogue, page):
        catalogue.figure(name).in_page().server_doc(document, location=False)
    document.template = _SHELL
    document.template_variables.update(
        page=_html(catalogue, page, tuple(notes)), placeholder=_TOKEN
    )


@cache
def _html(catalogue: Catalogue, page: str, notes: tuple[str, ...]) -> str:
    runtime = {"server": {"token": _TOKEN, "scripts": SCRIPTS, "notes": notes}}
    return pages.render(catalogue, page, pages.ON_SERVER, runtime, LAB_SECONDS)
