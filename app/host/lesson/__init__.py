"""A lesson is one Markdown file: its front matter, its prose, and the figures that stand in it.

docs/lessons.md has the format. Our own article and labs page are two such files.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path

from markdown_it.token import Token

from app import languages
from app.catalogue import Catalogue
from app.host.lesson.dialect import dialect, runs_leftwards
from app.host.lesson.figures import PARTS, Placed, place
from app.host.lesson.front import front_matter
from app.host.lesson.marks import lift_marks
from app.host.lesson.maths import in_dollars, restored
from app.host.lesson.source import Source
from sim.pictures.markup import Html
from sim.settings import BaseSettings
from sim.words import speaking

__all__ = ["Lesson", "Placed", "read_lesson"]

_PICTURE = re.compile(r"""(<img\b[^>]*?\ssrc=)("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)


@dataclass(frozen=True)
class Lesson:
    file: Path
    title: str  # plain text
    heading: Html  # the title, unless the prose begins with a `# heading`
    subtitle: str
    byline: str  # its author and date
    seed: int
    language: str
    logo: str  # an address, or empty
    blocks: tuple[Html | Placed, ...]
    notes: tuple[tuple[int, str], ...]  # the speaker's, each with its line; they go on no page
    pictures: tuple[tuple[str, Path], ...]  # each one's address and file

    @property
    def figures(self) -> tuple[Placed, ...]:
        others = (*PARTS, "workbench")
        return tuple(b for b in self.blocks if isinstance(b, Placed) and b.name not in others)

    @property
    def workbenches(self) -> dict[str, Placed]:
        return {b.id: b for b in self.blocks if isinstance(b, Placed) and b.name == "workbench"}

    def has(self, name: str) -> bool:
        return any(isinstance(block, Placed) and block.name == name for block in self.blocks)


def read_lesson(file: Path, catalogue: Catalogue) -> Lesson:
    source = Source(file)
    front, body = front_matter(source)
    seed = int(front.get("seed", BaseSettings().seed))
    language = front.get("language", languages.ENGLISH)
    body, calls, notes = lift_marks(source, body)
    placed: dict[int, Placed] = {}
    for line, call in calls.items():
        with source.at(line):
            placed[line] = place(call, seed, source, catalogue, tuple(placed.values()))

    heading, blocks = None, list[Html | Placed]()
    with speaking(languages.catalogue(language)):
        rendered = list(_rendered(source, in_dollars(source, body)))
    for line, html in rendered:
        if line in placed:
            blocks.append(placed.pop(line))
        elif heading is None and html.startswith("<h1") and all(map(_is_opening, blocks)):
            heading = html.strip().partition(">")[2].removesuffix("</h1>")
        elif blocks and isinstance(blocks[-1], Html):
            blocks[-1] = Html(blocks[-1] + html)
        else:
            blocks.append(Html(html))
    for line in placed:
        raise source.mistake(
            line, "a figure can't stand inside HTML, code, a callout or a formula."
        )
    if not blocks:
        raise source.mistake(1, "the lesson is empty; `mazegap new FOLDER` writes an example.")
    if calls and "guesses" not in (getattr(block, "id", "") for block in blocks):
        blocks.append(Placed("guesses", "guesses"))
    title = front.get("title") or unescape(re.sub(r"<.*?>", "", heading or "")) or file.stem
    return Lesson(
        file,
        title,
        Html(heading or escape(title)),
        front.get("subtitle", ""),
        " · ".join(filter(None, (front.get("author"), front.get("date")))),
        seed,
        language,
        front.get("logo", ""),
        tuple(blocks),
        tuple(notes),
        tuple(source.pictures.items()),
    )


def _is_opening(block: Html | Placed) -> bool:
    return isinstance(block, Placed) and block.name == "opening"


def _rendered(source: Source, body: str) -> Iterator[tuple[int, str]]:
    """Each outermost block as HTML, with the line on which it begins."""
    parser, lines = dialect(), body.split("\n")
    references: dict[str, object] = {}
    block: list[Token] = []
    depth = 0
    for token in parser.parse(body, references):
        block.append(token)
        if depth := depth + token.nesting:
            continue
        first, stop = next((each.map for each in block if each.map), (0, 0))
        words = (word for each in block for word in each.children or () if word.type == "text")
        if runs_leftwards("".join(word.content for word in words)):
            block[0].attrSet("dir", "rtl")

        def addressed(picture: re.Match[str], span: range = range(first, stop)) -> str:
            address = parser.normalizeLinkText(unescape(picture[2].strip("\"'")))
            with source.at(next((n for n in span if address in lines[n]), span.start) + 1):
                return f'{picture[1]}"{escape(source.picture(address))}"'

        with source.at(first + 1):
            html = restored(parser.renderer.render(block, parser.options, references))
        if html.strip() != "<blockquote></blockquote>":  # which held only notes
            yield first + 1, _PICTURE.sub(addressed, html)
        block = []
