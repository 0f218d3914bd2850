"""Fits the teaching page's prose to the figures that a catalogue has."""

import re
from collections.abc import Mapping, Sequence

from sim.pictures.markup import Html

_LINK = re.compile(r'<a href="(EPISODES|LABS|WORKBENCH)(?:#([\w-]+))?">(.*?)</a>')


def linked(prose: str, addresses: Mapping[str, str], figures: Sequence[str]) -> Html:
    """teach.md links to EPISODES, LABS and WORKBENCH, whose addresses depend on the host.

    A link to a page that is not in `addresses`, or to a missing figure, becomes plain words.
    """

    def link(match: re.Match[str]) -> str:
        page, figure, words = match.groups()
        if page not in addresses or (figure and figure not in figures):
            return f"{words} (not on this site)"
        return (
            f'<a data-carries href="{addresses[page]}{f"#{figure}" if figure else ""}">{words}</a>'
        )

    return Html(_LINK.sub(link, prose))
