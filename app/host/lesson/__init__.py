"""A lesson is one Markdown file: its front matter, its prose, and the figures that stand in it.

docs/lessons.md has the format. Our own article and labs page are two such files.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from pathlib import Path

from markdown_it.token import Token

from app import languages
from app.catalogue import Catalogue
from app.host.lesson.figures import PARTS, Placed, place
from app.host.lesson.source import Source, no_such
from app.ui.prose import markdown
from sim.errors import MazegapError
from sim.pictures.markup import Html
from sim.settings import BaseSettings

__all__ = ["Lesson", "Placed", "read_lesson"]

KEYS = ("title", "subtitle", "seed", "language", "logo")

_FRONT = re.compile(r"\s*---+[ \t]*\n(.*?)(^(?:---+|\.\.\.)[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)
_MARK = re.compile(  # code comes first, so that what it quotes is left alone
    r"(?P<code>^[ \t]*(?P<fence>```+|~~~+)[^`\n]*\n.*?^[ \t]*(?P=fence)|`[^`\n]+`)"
    r"|(?P<comment><!--.*?(?P<closed>-->|\Z))"
    r"|^[ \t]*:::+(?P<kind>[^\n]*)(?P<notes>.*?)(?P<ended>^[ \t]*:::+[ \t]*$|\Z)"
    r"|(?P<call>(?:^[ \t]*\{\{?[ \t]*<|\{\{[ \t]*<|^[ \t]*\{\{[ \t]*[a-z]{2})[^\n]*)",
    re.DOTALL | re.MULTILINE,
)
_CALL = re.compile(r"\s*\{\{\s*<(.*)>\s*\}\}\s*")
_PICTURE = re.compile(r"""(<img\b[^>]*?\ssrc=)("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)


@dataclass(frozen=True)
class Lesson:
    file: Path
    title: str  # plain text
    heading: Html  # the title, unless the prose begins with a `# heading`
    subtitle: str
    seed: int
    language: str
    logo: str  # a data: address, or empty
    blocks: tuple[Html | Placed, ...]
    notes: tuple[tuple[int, str], ...]  # the speaker's, each with its line; they go on no page

    @property
    def figures(self) -> tuple[Placed, ...]:
        return tuple(b for b in self.blocks if isinstance(b, Placed) and b.name not in PARTS)

    def has(self, name: str) -> bool:
        return any(isinstance(block, Placed) and block.name == name for block in self.blocks)


def read_lesson(file: Path, catalogue: Catalogue) -> Lesson:
    source = Source(file)
    front, body = _front_matter(source)
    seed = int(front.get("seed", BaseSettings().seed))
    body, calls, notes = _lift_marks(source, body)
    placed: dict[int, Placed] = {}
    for line, call in calls.items():
        with source.at(line):
            placed[line] = place(call, seed, source, catalogue, tuple(placed.values()))

    heading, blocks = None, list[Html | Placed]()
    for line, html in _rendered(source, body):
        if line in placed:
            blocks.append(placed.pop(line))
        elif heading is None and html.startswith("<h1>") and all(map(_is_opening, blocks)):
            heading = html.strip().removeprefix("<h1>").removesuffix("</h1>")
        elif blocks and isinstance(blocks[-1], Html):
            blocks[-1] = Html(blocks[-1] + html)
        else:
            blocks.append(Html(html))
    for line in placed:
        raise source.mistake(line, "a figure can't stand inside HTML, code or a formula.")
    if not blocks:
        raise source.mistake(1, "the lesson is empty; `mazegap new FOLDER` writes an example.")
    if calls and "guesses" not in (getattr(block, "id", "") for block in blocks):
        blocks.append(Placed("guesses", "guesses"))
    title = front.get("title") or unescape(re.sub(r"<.*?>", "", heading or "")) or file.stem
    return Lesson(
        file,
        title,
        Html(heading or markdown().utils.escapeHtml(title)),
        front.get("subtitle", ""),
        seed,
        front.get("language", languages.ENGLISH),
        front.get("logo", ""),
        tuple(blocks),
        tuple(notes),
    )


def _is_opening(block: Html | Placed) -> bool:
    return isinstance(block, Placed) and block.name == "opening"


def _front_matter(source: Source) -> tuple[dict[str, str], str]:
    """Every value is text, so a title may hold a colon. The rest keeps its line numbers."""
    if not (match := _FRONT.match(source.text)):
        return {}, source.text
    first = source.text.count("\n", 0, match.start(1)) + 1
    if not match[2]:
        raise source.mistake(first - 1, "the front matter that begins here has no closing ---.")
    front: dict[str, str] = {}
    for line, text in enumerate(match[1].split("\n"), first):
        if not text.strip() or text.lstrip().startswith("#"):
            continue
        key, colon, value = (piece.strip() for piece in text.partition(":"))
        key = key.lower()
        if key not in ("title", "subtitle"):
            value = re.sub(r"\s+#.*", "", value)
        value = re.sub(r"""^(["'])((?:(?!\1).)*)\1$""", r"\2", value)
        with source.at(line):
            if not colon:
                raise MazegapError("each line of the front matter is `name: value`.")
            if key not in KEYS:
                raise no_such("front matter", key, KEYS)
            if key in front:
                raise MazegapError(f"{key} is given twice.")
            if value:
                front[key] = _checked(key, value, source)
    return front, "\n" * match[0].count("\n") + source.text[match.end() :]


def _checked(key: str, value: str, source: Source) -> str:
    if key == "seed":
        return str(BaseSettings.declared()[key].read(key, value))
    if key == "language":
        return languages.checked(value)
    return source.picture(value) if key == "logo" else value


def _lift_marks(source: Source, body: str) -> tuple[str, dict[int, str], list[tuple[int, str]]]:
    """Takes out figures, comments and notes. A figure leaves an empty comment on its line."""
    calls, notes = {}, []

    def lifted(mark: re.Match[str]) -> str:
        line = body.count("\n", 0, mark.start()) + 1
        if mark["code"]:
            return mark[0]
        with source.at(line):
            if mark["call"]:
                call = _CALL.fullmatch(body.split("\n")[line - 1])
                if not call or "}}" in call[1]:
                    raise MazegapError("a figure needs a line to itself, as {{< NAME >}}.")
                calls[line] = call[1]
                return "<!---->"
            if mark["comment"] and not mark["closed"]:
                raise MazegapError("the comment that begins here has no closing -->.")
            if not mark["comment"]:
                if (kind := mark["kind"].strip(" \t{.}:").lower()) != "notes":
                    raise no_such("kind of ::: block", kind, ["notes"])
                if not mark["ended"] or re.search(r"^\s*(\{\{<|:::)", mark["notes"], re.MULTILINE):
                    raise MazegapError("the notes that begin here have no closing :::.")
                notes.append((line, mark["notes"].strip()))
        return "\n" * mark[0].count("\n")

    return _MARK.sub(lifted, body), calls, notes


def _rendered(source: Source, body: str) -> Iterator[tuple[int, str]]:
    """Each outermost block as HTML, with the line on which it begins."""
    parser, lines = markdown(), body.split("\n")
    references: dict[str, object] = {}
    block: list[Token] = []
    for token in parser.parse(body, references):
        block.append(token)
        if token.level or token.nesting > 0:
            continue
        first, stop = block[0].map or (0, 0)

        def inlined(picture: re.Match[str], span: range = range(first, stop)) -> str:
            address = parser.normalizeLinkText(unescape(picture[2].strip("\"'")))
            with source.at(next((n for n in span if address in lines[n]), span.start) + 1):
                return f'{picture[1]}"{parser.utils.escapeHtml(source.picture(address))}"'

        with source.at(first + 1):
            html = parser.renderer.render(block, parser.options, references)
        yield first + 1, _PICTURE.sub(inlined, html)
        block = []
