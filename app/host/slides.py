"""A lesson as slides. Its prose is cut here, so that a slide has one address on every screen."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import unescape
from typing import Any
from unicodedata import east_asian_width

from app.host.lesson import Lesson, Placed
from app.ui import guesses
from sim.pictures.markup import Html

# What fits under a heading at 4:3; static/js/page/slides.js shrinks any excess.
LINES, LETTERS = 12, 56

_TAG = re.compile(r"<(/?)(?!(?:br|hr|img|input|source|wbr|col)\b)\w+[^>]*?(/?)>|<hr\b[^>]*>")


@dataclass(frozen=True)
class Slide:
    id: str
    kind: str  # words, figure, takeaway, or the name of a part
    placed: Placed | None = None
    heading: Html | None = None
    html: Html | None = None


def deck(
    lesson: Lesson,
    prose_of: Callable[[Placed], Mapping[str, str]],
    figures: Sequence[Mapping[str, Any]],
) -> list[Slide]:
    """`figures` are as app/host/page.py describes them.

    One that has a page of its own follows the last link to it. The room's guesses wait for the last
    figure that takes one.
    """
    slides = list(_in_order(lesson, prose_of))
    for id in (each["id"] for each in figures if all(each["id"] != s.id for s in slides)):
        links = (n for n, each in enumerate(slides) if f'href="{id.upper()}' in (each.html or ""))
        slides.insert(max(links, default=len(slides)) + 1, Slide(id, "figure", Placed(id, id)))
    guessed = [each["id"] for each in figures if {"guess", guesses.NAME} & set(each["settings"])]
    waits = [n for n, each in enumerate(slides) if each.placed and each.placed.id in guessed]
    at = next((n for n, each in enumerate(slides) if each.kind == "guesses"), len(slides))
    if waits and at < waits[-1]:
        slides.insert(waits[-1], slides.pop(at))
    return slides


def _in_order(lesson: Lesson, prose_of: Callable[[Placed], Mapping[str, str]]) -> Iterator[Slide]:
    """What follows the title. Of our prose, a figure has its introduction and its two cases."""
    for index, block in enumerate(lesson.blocks, 1):
        if isinstance(block, Html):
            for number, (heading, html) in enumerate(pages_of(block), 1):
                yield Slide(f"words-{index}--{number}", "words", None, heading, html)
        elif block.name == "cases":
            yield from (Slide(f"cases--{number}", "cases", block) for number in (1, 2, 3))
        elif block not in lesson.figures:
            if block.name != "opening":  # which is on the title's slide
                yield Slide(block.id, block.name, block)
        elif not block.prose:
            yield Slide(block.id, "figure", block)
        else:
            prose = prose_of(block)
            introduction = pages_of(f"<h2>{prose['title']}</h2>{prose['intro']}")
            for number, (heading, html) in enumerate(introduction, 1):
                yield Slide(f"{block.id}--{number}", "words", block, heading, html)
            yield Slide(block.id, "figure", block)
            yield Slide(f"{block.id}--end", "takeaway", block)


def pages_of(html: str) -> list[tuple[Html, Html]]:
    """A heading or a rule begins a slide. Prose that does not fit goes on under the same heading.

    >>> pages_of("<h2>A</h2><p>b</p><hr /><p>c</p><h3>D</h3>")
    [('A', '<p>b</p>'), ('A', '<p>c</p>'), ('D', '')]
    """
    pages: list[tuple[str, list[str]]] = []
    heading, room = "", 0.0
    for block in _blocks(html):
        if match := re.fullmatch(r"<h[1-3]\b[^>]*>(.*)</h[1-3]>", block, re.DOTALL):
            heading, room = match[1], LINES
            pages.append((heading, []))
        elif block.startswith("<hr"):
            room = 0
        else:
            if _lines(block) > room and room < LINES:
                pages.append((heading, []))
                room = LINES
            pages[-1][1].append(block)
            room -= _lines(block)
    return [(Html(heading), Html("".join(blocks))) for heading, blocks in pages]


def _blocks(html: str) -> Iterator[str]:
    """The outermost elements, with each item of a list as a list of its own."""
    for block in _outermost(html):
        listed = re.fullmatch(r'<([ou]l)(?: start="(\d+)")?( dir="rtl"|)>(.*)</\1>', block, re.S)
        if listed:
            for number, item in enumerate(_outermost(listed[4]), int(listed[2] or 1)):
                start = f' start="{number}"' if listed[1] == "ol" else ""
                yield f"<{listed[1]}{start}{listed[3]}>{item}</{listed[1]}>"
        else:
            yield block


def _outermost(html: str) -> Iterator[str]:
    depth = start = 0
    for tag in _TAG.finditer(html):
        depth += -1 if tag[1] else tag[2] == ""
        if depth == 0:
            yield html[start : tag.end()].strip()
            start = tag.end()
    if rest := html[start:].strip():
        yield rest


def _lines(block: str) -> float:
    """Roughly how tall it is, with the gap below it."""
    text = unescape(re.sub(r"<[^>]*>", "", block))
    width = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
    rows = block.count("\n") if block.startswith("<pre") else 1.3 * block.count("<tr")
    extra = 6 * ("<img" in block) + 1.5 * block.count('display="block"')
    return max(math.ceil(width / LETTERS), rows) + extra + 0.4
