"""The Markdown of lessons: that of our figures, with what lecturers' own tools add to it."""

import re
from functools import cache
from unicodedata import bidirectional, east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin

from app.host.lesson.marks import heading_of
from app.host.lesson.maths import maths_plugin
from app.ui import prose
from sim.words import N_, gettext

_TITLES = {
    "note": N_("Note"),
    "tip": N_("Tip"),
    "important": N_("Important"),
    "warning": N_("Warning"),
    "caution": N_("Caution"),
}


@cache
def dialect() -> MarkdownIt:
    parser = prose.markdown.__wrapped__().enable("strikethrough").use(maths_plugin)
    parser.options["alerts"] = True
    parser.use(footnote_plugin).use(attrs_plugin, after=["image"], allowed=["width", "height"])
    parser.use(container_plugin, "markdown-alert", validate=lambda heading, _: bool(heading))
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.core.ruler.after("block", "quarto", _quarto)
    return parser


def _quarto(state: StateCore) -> None:
    """Quarto's callouts become GitHub's, and its {attributes} are read or passed over."""
    tokens = state.tokens
    for at in reversed(range(len(tokens))):
        token, after = tokens[at], tokens[at + 1 : at + 4]
        if token.type == "heading_open":
            after[0].content = re.sub(r"\s+\{(?:[#.][\w-]+[^{}]*|-)\}$", "", after[0].content)
        elif token.type == "inline":
            token.content = re.sub(r"(\)\{[^{}]*width=)(\d+%)", r'\1"\2"', token.content)
        elif token.type == "alert_open":
            after[1].content = gettext(_TITLES[token.info.lower()])
        elif token.type == "container_markdown-alert_open":
            kind, title = heading_of(token.info)
            if not title and after[0].type == "heading_open":
                title = after[1].content
                del tokens[at + 1 : at + 4]
            token.attrSet("class", f"markdown-alert-{kind}")
            tokens[at + 1 : at + 1] = [
                Token("alert_title_open", "p", 1, {"class": "markdown-alert-title"}, block=True),
                Token("inline", "", 0, content=title or gettext(_TITLES[kind])),
                Token("alert_title_close", "p", -1, block=True),
            ]


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Chinese and Japanese have no spaces, which CommonMark wants between stars and punctuation."""
    start, count = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if state.src[start] == "*" and {"W", "F"} & set(map(east_asian_width, before + after)):
        for stars in state.delimiters[count:]:
            stars.open, stars.close = not after.isspace(), not before.isspace()
    return True


def runs_leftwards(text: str) -> bool:
    """By most of its letters, since a sentence in Arabic may well begin with PPO."""
    kinds = [bidirectional(letter) for letter in text]
    return kinds.count("AL") + kinds.count("R") > kinds.count("L")
