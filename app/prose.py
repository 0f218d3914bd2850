"""Markdown files as HTML. A line `<!-- NAME -->` begins a named part; the first part is `intro`."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from sim.pictures.markup import Html

_MARKDOWN = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])


def read_prose(file: Path) -> dict[str, str]:
    """The parts of a file, and `title` from its first line."""
    title, text = file.read_text("utf-8").split("\n", 1)
    pieces = ["intro", *re.split(r"^<!-- ([\w-]+) -->$", text, flags=re.MULTILINE)]
    parts = zip(pieces[::2], pieces[1::2], strict=True)
    rendered: dict[str, str] = {name: Html(_MARKDOWN.render(part)) for name, part in parts}
    return rendered | {"title": Html(_MARKDOWN.renderInline(title.removeprefix("# ")))}
