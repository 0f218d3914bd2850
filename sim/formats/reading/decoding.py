"""From a file or its bytes to plain text, within the limits."""

import json
import os
import re
from pathlib import Path

from sim.errors import MazegapError, quoted, refusal
from sim.mazes.maze import MAX_SIDE
from sim.words import N_, gettext

MAX_BYTES = 1_000_000
MAX_LINES = 5_000

NOT_TEXT = {
    b"PK\x03\x04": N_("a workbook or archive (.xlsx, .ods, .npz, .zip)"),
    b"\xd0\xcf\x11\xe0": N_("an Office document"),
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"), N_("a picture")),
    b"%PDF": N_("a PDF"),
    b"{\\rtf": N_("rich text"),
}
# What word processors and web pages put in place of blanks and quotes, and what they hide.
LOOKALIKES = str.maketrans("\xa0\u2007\u202f\u3000“”‘’", "    \"\"''", "\ufeff\u200b\ufe0f\x1a")
# A byte that is not UTF-8 is a symbol like any other. Windows writes ours as these.
LOOKALIKES |= str.maketrans("\udcb7\udcd7\udc96\udc97\udca0\udc93\udc94\udc91\udc92", "·×–— \"\"''")
LINE_END = re.compile("\r\r\n|\r\n|[\r\x0c\x85\u2028\u2029]")
CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
TERMINAL_COLOUR = re.compile("\x1b\\[[0-9;]{0,20}m")


def load(path: os.PathLike[str]) -> bytes:
    """A file's bytes, up to one past the limit, so that an endless file ends too."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        name = quoted(os.fspath(path), limit=200)
        raise MazegapError(
            f"Cannot read {name}: {cause.lower()}, "
            "so check the path and that it is a file you may read."
        ) from None


def check_length(data: str | bytes) -> None:
    if isinstance(data, str):
        data = data[: MAX_BYTES + 1].encode(errors="replace")
    if len(data) > MAX_BYTES:
        raise refusal(
            "The input is too large: the limit for a maze file is 1 MB, so save one maze alone, as "
            "text."
        )


def to_text(data: str | bytes) -> str:
    """Text with plain blanks and quotes, and with every line ending in one newline."""
    text = data if isinstance(data, str) else _decode(data)
    text = LINE_END.sub("\n", TERMINAL_COLOUR.sub("", text).translate(LOOKALIKES)).rstrip("\n")
    if not text.strip():
        raise refusal("The input is empty, so give a maze, with one row on each line.")
    if found := CONTROL.search(text):
        raise refusal(
            "The input is not text: it has the control character {symbol} at {place}, so save the "
            "maze as UTF-8 text.",
            symbol=quoted(found[0]),
            place=place(text, found.start()),
        )
    return text


def split_lines(text: str) -> list[str]:
    if (count := text.count("\n") + 1) > MAX_LINES:
        raise refusal(
            "The input has {count} lines, too many for one maze of at most {side}×{side} tiles, so "
            "keep only one maze's lines.",
            count=count,
            side=MAX_SIDE,
        )
    return text.split("\n")


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def place(text: str, offset: int) -> str:
    return line_and_column(line_number(text, offset), offset - text.rfind("\n", 0, offset))


def line_and_column(line: int, column: int) -> str:
    """Where a character is, as an editor counts: from one."""
    # Translators: this is the {place} of the messages about a maze file.
    return gettext("line {line}, column {column}", line=line, column=column)


def _decode(data: bytes) -> str:
    for signature, kind in NOT_TEXT.items():
        if data.startswith(signature):
            raise refusal(
                "The file is {kind}, so save the maze as plain text, CSV or .npy.",
                kind=gettext(kind),
            )
    try:
        return data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError:
        raise refusal(
            "The file is not text, or it is cut short, so save the maze again as UTF-8 text."
        ) from None
