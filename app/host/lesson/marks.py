"""Takes out what is not prose: comments, notes and the figures' lines. No line changes its number.

This comes before Markdown, which would publish notes where it sees no block, as inside HTML.
"""

import re
from contextlib import suppress

from mdit_py_plugins.attrs.parse import ParseError, parse

from app.host.lesson.source import Source, no_such
from sim.errors import MazegapError

CALLOUTS = ("note", "tip", "important", "warning", "caution")
LAYOUTS = ("columns", "column", "incremental", "nonincremental", "fragment")  # shown as plain prose
CODE = r"(?P<code>^[ \t>]*(?P<fence>```+|~~~+)[^`\n]*\n.*?^[ \t>]*(?P=fence)|`[^`\n]+`)"

_COMMENT = re.compile(
    rf'{CODE}|<!--.*?(?P<closed>-->|\Z)|<aside class="notes">(?P<aside>.*?)</aside>',
    re.DOTALL | re.MULTILINE,
)
_CALL = re.compile(r"\s*\{\{\s*<(.*)>\s*\}\}\s*")
_LIKE_A_CALL = re.compile(r"^\s*\{\{?\s*<|\{\{\s*[<%]|^\s*\{\{\s*[a-z]{2}")
_DEEPEST = 9  # blocks in blocks


type Notes = list[tuple[int, str]]  # each with its line


def lift_marks(source: Source, body: str) -> tuple[str, dict[int, str], Notes]:
    """The prose, the figures by their lines, where each leaves an empty comment, and the notes."""

    def uncommented(found: re.Match[str]) -> str:
        if found["aside"] is not None or found["closed"] == "":
            line = body.count("\n", 0, found.start()) + 1
            if found["closed"] == "":
                raise source.mistake(line, "the comment that begins here has no closing -->.")
            notes.append((line, found["aside"].strip()))  # as reveal.js has them
        return found["code"] or "\n" * found[0].count("\n")

    calls, notes = dict[int, str](), list[tuple[int, str]]()
    body = _COMMENT.sub(uncommented, body)
    lines = body.split("\n")
    outside_code = _COMMENT.sub(lambda code: "`" + "\n" * code[0].count("\n"), body).split("\n")
    blocks: list[tuple[int, str]] = []  # those that are open: each one's line and kind
    for line, text in enumerate(outside_code, 1):
        in_notes = any(kind == "notes" for _, kind in blocks)
        margin, colons, rest = text.partition(":::")
        if colons and not margin.strip(" \t>-*+.)0123456789"):
            if len(blocks) > _DEEPEST:
                break
            if rest.strip(": \t"):
                with source.at(line):
                    blocks.append((line, "" if in_notes else heading_of(rest)[0]))
            elif not blocks:
                raise source.mistake(line, "this ::: closes no block.")
            else:
                _close(blocks.pop(), line, len(blocks), lines, notes)
        elif in_notes:
            if _CALL.fullmatch(text):
                break
        elif colons and rest.strip(":{. \t").lower().startswith("notes"):
            raise source.mistake(line, "::: notes needs a line to itself, as does its closing :::.")
        elif _LIKE_A_CALL.search(text):
            call = _CALL.fullmatch(lines[line - 1])
            if not call or "}}" in call[1]:
                raise source.mistake(line, "a figure needs a line to itself, as {{< NAME >}}.")
            calls[line], lines[line - 1] = call[1], "<!---->"
    for line, _ in blocks:
        raise source.mistake(line, "the ::: block that begins here has no closing :::.")
    return "\n".join(lines), calls, sorted(notes)


def _close(block: tuple[int, str], last: int, depth: int, lines: list[str], notes: Notes) -> None:
    first, kind = block
    quoting = lines[first - 1][: lines[first - 1].partition(":::")[0].rfind(">") + 1]
    if kind == "notes":
        said = (line.removeprefix(quoting and f"{quoting} ") for line in lines[first : last - 1])
        notes.append((first, "\n".join(said).strip()))
        lines[first - 1 : last] = [quoting] * (last - first + 1)
    elif kind in LAYOUTS:
        lines[first - 1] = lines[last - 1] = quoting
    elif kind:  # Markdown's library needs more colons round an outer block, and Pandoc does not
        for n in (first - 1, last - 1):
            margin, _, rest = lines[n].partition(":::")
            lines[n] = margin + ":" * (3 + _DEEPEST - depth) + rest.strip(": \t")


def heading_of(text: str) -> tuple[str, str]:
    """The kind and the title of a block, from what follows its colons.

    >>> heading_of('{.callout-tip title="Try it"}'), heading_of("warning Hot")
    (('tip', 'Try it'), ('warning', 'Hot'))
    """
    text = text.strip(": \t")
    word, _, title = text.partition(" ")
    names = [word.strip("{.}") or title.strip(" {.}")]
    with suppress(ParseError):
        attributes = parse(text)[1]
        names, title = attributes.get("class", "").split() or names, attributes.get("title", "")
    names = [name.lower() for name in names]
    if "notes" in names:
        if title:
            raise MazegapError("::: notes needs a line to itself, as does its closing :::.")
        return "notes", ""
    if "note" in names:
        raise MazegapError(
            "write ::: notes for what only you may read, or ::: callout-note for a box on the page."
        )
    for name in names:
        if (kind := name.removeprefix("callout-")) in (*CALLOUTS, *LAYOUTS):
            return kind, title
    raise no_such("kind of ::: block", names[0], ["notes", *(f"callout-{k}" for k in CALLOUTS)])
