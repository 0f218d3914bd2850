"""For the teacher's and the students' pages: links that fit the host, and names for controls."""

import re
from collections.abc import Mapping
from html import unescape
from typing import Any

from app.ui.figure import Figure
from app.ui.frame import hideable
from sim.pictures.markup import Html, join

_PAGES = ("EPISODES", "PLAYGROUND", "LABS", "WORKBENCH", "SLIDES")
_LINK = re.compile(rf'<a href="({"|".join(_PAGES)})(?:\?([^"#]*))?(#[\w-]+)?">')
_FRAME = {
    "next": "“Next”",
    "reset": "“Start over”",
    "explore": "“Explore the chart”",
    "player": "the play bar",
    "guess": "“Your guess”",
    "inside": "the look inside the agent",
    "how": "“How this works”",
    "share": "“Share” and “Full screen”",
}


def linked(prose: str, addresses: Mapping[str, str]) -> Html:
    """The prose names a page in capitals, since its address depends on the host."""

    def link(match: re.Match[str]) -> str:
        address = addresses[match[1].lower().replace("episodes", "index")].replace("&", "&amp;")
        if match[2]:
            address += ("&amp;" if "?" in address else "?") + match[2]
        return f'<a data-carries href="{address}{match[3] or ""}">'

    return Html(_LINK.sub(link, prose))


def control_labels(figure: Figure[Any, Any]) -> dict[str, str]:
    """For each name that a link may hide, what a reader would miss, in any of the steps."""
    scenes = [figure.scene(step=step.name) for step in figure.STEPS if figure.can_draw(step)]
    markup = join([(scene.controls, scene.more) for scene in scenes])

    def label(name: str) -> str:
        mark = f'data-control="{name}"'
        buttons = re.findall(rf"<button[^>]* {mark}[^>]*>(?:<span[^>]*>)?([^<]+)", markup)
        is_field = name in figure.declared and re.search(rf"<(div|label)[^>]* {mark}", markup)
        gone = [f"“{figure.declared[name].label}”"] if is_field else []
        if steps := [f"the step “{step.title}”" for step in figure.STEPS if step.control == name]:
            return " and ".join(gone + steps)
        gone = gone or [f"“{unescape(words)}”" for words in dict.fromkeys(buttons)]
        if len(gone) > 2:
            return f"{gone[0]} and the like"
        gone = gone or [f"the button of “{s.title}”" for s in figure.STEPS if s.asks == name]
        setting = figure.declared.get(name)
        return " and ".join(gone) or f"“{setting.label if setting else name}”"

    return {name: _FRAME.get(name) or label(name) for name in hideable(figure)}
