"""Builds HTML and SVG so that text stays text: any string that is not `Html` is escaped."""

import json
from collections.abc import Iterable
from functools import cache
from html import escape


class Html(str):
    """Markup that is ready for the page."""

    __slots__ = ()

    def __html__(self) -> str:  # how templates tell markup from text
        return self


type Content = str | int | Iterable[Content] | None

_VOID = {"input", "br", "img"}


def join(*children: Content) -> Html:
    return Html("".join(map(_text, children)))


def el(tag: str, *children: Content, **attributes: object) -> Html:
    """One element. `class_` is class and `data_in` is data-in; None and False are left out.

    >>> el("p", "1 < 2", class_="note", hidden=False)
    '<p class="note">1 &lt; 2</p>'
    """
    opening = tag
    for name, value in attributes.items():
        if value is not None and value is not False:
            opening += f' {_name(name)}="{_value(value)}"'
    if tag in _VOID:
        return Html(f"<{opening}>")
    return Html(f"<{opening}>{''.join(map(_text, children))}</{tag}>")


def _text(child: Content) -> str:
    if isinstance(child, Html):
        return child
    if isinstance(child, str | int):
        return escape(str(child), quote=False)
    return "" if child is None else "".join(map(_text, child))


@cache
def _name(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def _value(value: object) -> str:
    if isinstance(value, dict | list):
        value = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    elif isinstance(value, float):
        value = f"{value:.4g}"
    text = "" if value is True else str(value)
    return text.replace("&", "&amp;").replace('"', "&quot;").replace("<", "&lt;")
