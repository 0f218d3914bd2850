"""Fits the links in the teacher's and the students' pages to the host."""

import re
from collections.abc import Mapping

from sim.pictures.markup import Html

_PAGES = {"EPISODES": "index", "LABS": "labs", "WORKBENCH": "workbench", "SLIDES": "slides"}
_LINK = re.compile(rf'<a href="({"|".join(_PAGES)})(?:\?([^"#]*))?(#[\w-]+)?">')


def linked(prose: str, addresses: Mapping[str, str]) -> Html:
    """The prose names a page in capitals, since its address depends on the host."""

    def link(match: re.Match[str]) -> str:
        address = addresses[_PAGES[match[1]]].replace("&", "&amp;")
        if match[2]:
            address += ("&amp;" if "?" in address else "?") + match[2]
        return f'<a data-carries href="{address}{match[3] or ""}">'

    return Html(_LINK.sub(link, prose))
