"""Markdown files as HTML. A line `<!-- NAME -->` begins a named part; the first part is `intro`."""

import re
from pathlib import Path

from sim.errors import MazegapError
from sim.pictures.markup import Html

FIGURE_PARTS = ("after", "good", "bad", "how")


def read_prose(file: Path, needed: tuple[str, ...] = ()) -> dict[str, str]:
    """The parts of a file, and `title` from its first line."""
    from markdown_it import MarkdownIt  # here, because Python in the browser reads no prose

    if not file.exists():
        raise MazegapError(f"{file} is missing; it holds the figure's title and prose.")
    markdown = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
    title, _, text = file.read_text("utf-8").partition("\n")
    pieces = ["intro", *re.split(r"^<!-- ([\w-]+) -->$", text, flags=re.MULTILINE)]
    parts = dict(zip(pieces[::2], pieces[1::2], strict=True))
    if missing := [f"<!-- {name} -->" for name in needed if name not in parts]:
        raise MazegapError(f"{file} needs a line for each of these parts: {', '.join(missing)}.")
    rendered: dict[str, str] = {name: Html(markdown.render(part)) for name, part in parts.items()}
    return rendered | {"title": Html(markdown.renderInline(title.removeprefix("# ")))}
