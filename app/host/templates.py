"""The pages' templates, in which `_()` and `ngettext()` are those of sim/words.py."""

from collections.abc import Callable

import jinja2
from markupsafe import Markup, escape

from app import assets
from sim import words


def _as_html(translate: Callable[..., str]) -> Callable[..., Markup]:
    """The message is text. So is a field, unless it is markup already, such as a link."""

    def translated(*message: object, **fields: object) -> Markup:
        markup = {name: field for name, field in fields.items() if hasattr(field, "__html__")}
        kept = {name: f"\0{name}\0" for name in markup}
        html = escape(translate(*message, **fields | kept))
        for name, field in markup.items():
            html = html.replace(kept[name], escape(field))
        return html

    return translated


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(assets.STATIC / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(
    _=_as_html(words.gettext), ngettext=_as_html(words.ngettext), number=words.number
)
