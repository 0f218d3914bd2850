"""Markdown files as HTML. A line `<!-- NAME -->` begins a named part; the first part is `intro`."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app import assets, languages
from sim.errors import MazegapError, quoted
from sim.pictures.markup import Content, Html, el

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FIGURE_PARTS = ("after", "good", "bad", "how")
TERMS = assets.STATIC / "terms.md"  # the glossary: a part for each term
STAMP = re.compile(r"<!-- English: \w* -->")  # ends a translation; see app/languages.py
_PART = re.compile(r"^<!-- ([\w-]+) -->$", re.MULTILINE)


def read_prose(file: Path, needed: tuple[str, ...] = ()) -> dict[str, str]:
    """The parts of a file, and `title` from its first line."""
    if not file.exists():
        raise MazegapError(f"{file} is missing; it holds the figure's title and prose.")
    title, _, text = STAMP.sub("", file.read_text("utf-8-sig")).partition("\n")
    pieces = ["intro", *_PART.split(text)]
    parts = dict(zip(pieces[::2], pieces[1::2], strict=True))
    if missing := [f"<!-- {name} -->" for name in needed if name not in parts]:
        raise MazegapError(f"{file} needs a line for each of these parts: {', '.join(missing)}.")
    rendered: dict[str, str] = {name: Html(markdown().render(part)) for name, part in parts.items()}
    return rendered | {"title": Html(markdown().renderInline(title.removeprefix("# ")))}


def term(name: str, words: Content) -> Html:
    """Words that the glossary explains when the reader asks. In Markdown: [words](term:NAME)."""
    return el("a", words, href=f"#term-{name}", class_="term", aria_describedby=f"term-{name}")


@cache
def glossary(language: str) -> Html:
    entries = read_prose(languages.prose_file(TERMS, language))
    listed = (el("div", entries[name], id=f"term-{name}") for name in _terms())
    return el("details", el("summary", entries["title"]), el("div", listed), class_="glossary")


@cache
def _terms() -> list[str]:
    return _PART.findall(TERMS.read_text("utf-8"))


def _link(renderer: Any, tokens: Any, index: int, *rest: Any) -> str:
    kind, _, name = tokens[index].attrs["href"].partition(":")
    if kind != "term":
        return str(renderer.renderToken(tokens, index, *rest))
    if name not in _terms():
        raise MazegapError(f"there is no term {quoted(name)}. The terms are {', '.join(_terms())}.")
    return term(name, None).removesuffix("</a>")


@cache
def markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # here, because Python in the browser reads no prose
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
    parser.add_render_rule("link_open", _link)
    # As in Pandoc, "$5 and $6" is money.
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=typeset,
    )


def typeset(latex: str, options: dict[str, Any]) -> str:
    """MathML, which browsers draw with no script or font of ours."""
    from latex2mathml.converter import convert

    display = "block" if options["display_mode"] else "inline"
    try:
        maths: str = convert(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # its errors have no common base
        raise MazegapError(f"the formula {quoted(latex)} is incomplete.") from None
    if unknown := re.search(r">(\\[a-zA-Z]+)</mi>", maths):
        raise MazegapError(f"the formula has a command that we can't typeset, {unknown[1]}.")
    return re.sub(r"<(?!/?m[a-z]+[ />])", "&lt;", maths)  # it leaves \text{a < b} as it is
