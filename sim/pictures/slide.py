"""Drawings on a sheet of their own, with a title: an SVG file for a slide or a notebook."""

import math
import textwrap
from collections.abc import Sequence

from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el, join
from sim.pictures.palette import colour, in_light_colours

WIDTH, HEIGHT = 960, 540
_EM, _PAD = 14, 32


def slide(
    title: str,
    sentence: str,
    drawings: Sequence[Drawing],
    legend: Sequence[tuple[str, str]] = (),
    credit: str = "",
) -> str:
    """`legend` pairs the name of a mark with what it means."""
    lines = textwrap.wrap(sentence, 100)
    top, bottom = 66 + 22 * len(lines), HEIGHT - (62 if legend else 36)
    rows = math.ceil(math.sqrt(len(drawings) / 3.5)) or 1
    columns = math.ceil(len(drawings) / rows) or 1
    width, height = (WIDTH - 2 * _PAD) / columns, (bottom - top) / rows
    panels = [
        _panel(
            drawing, _PAD + index % columns * width, top + index // columns * height, width, height
        )
        for index, drawing in enumerate(drawings)
    ]
    sheet = el(
        "svg",
        el("rect", width="100%", height="100%", fill=colour("card")),
        el("text", title, x=_PAD, y=42, font_size=26, font_weight=700),
        (el("text", line, x=_PAD, y=70 + 22 * row, font_size=17) for row, line in enumerate(lines)),
        panels,
        _legend(legend),
        el("text", credit, x=_PAD, y=HEIGHT - 14, font_size=11, fill=colour("muted")),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        width=WIDTH,
        height=HEIGHT,
        fill=colour("ink"),
        font_family="system-ui, sans-serif",
        font_size=_EM,
    )
    return in_light_colours(sheet)


def _panel(drawing: Drawing, x: float, y: float, width: float, height: float) -> Html:
    top, right, bottom, left = (margin * _EM + 4 for margin in drawing.margins)
    caption = None
    if drawing.caption:
        style = {"font_weight": 600, "text_anchor": "middle"}
        caption = el("text", drawing.caption, x=x + width / 2, y=y + _EM, **style)
        top += 1.5 * _EM
    size = {"width": width - left - right, "height": height - top - bottom}
    return join(caption, el("svg", drawing.svg, x=x + left, y=y + top, overflow="visible", **size))


def _legend(entries: Sequence[tuple[str, str]]) -> Html:
    parts, x = [], float(_PAD)
    for name, meaning in entries:
        words = el("text", meaning, x=x + 20, y=HEIGHT - 38, font_size=12)
        parts += [mark(name, x + 8, HEIGHT - 42, 16), words]
        x += 40 + 5.8 * len(meaning)
    return join(parts)
