"""A maze drawn in a string of pasted Python code, found without running any of it."""

import re
from itertools import islice
from typing import NamedTuple

from sim.formats.reading.decoding import line_number
from sim.formats.reading.grid import GRID_NAMES, several_mazes

MOST_STRINGS = 200
MOST_SYMBOLS = 10  # a maze is drawn with few, and prose is written with many
STRING = re.compile(
    r"""(?P<long> "{3} | '{3} ) (?: \\\n )? (?P<lines> .*? ) (?P=long) (?! ["'] )
    | = \ ? (?P<short> ["'] ) (?P<escaped> [^"'\n=]++ ) (?P=short) \ *+ $""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# What stands before a string that is a value. A docstring has nothing there.
GIVEN_TO = re.compile(r"(?:(\w*) *(?:: *str *)?=[\s\w.(]*|\(\s*[ru]?)\Z")


class Drawing(NamedTuple):
    text: str  # on the same lines as in the file
    line: int
    is_named: bool  # whether its name says that it is the maze
    code: str  # the file without it


def find(text: str) -> Drawing | None:
    drawings = []
    for found in islice(STRING.finditer(text), MOST_STRINGS):
        part = "lines" if found["long"] else "escaped"
        body = found[part] if found["long"] else found[part].replace("\\n", "\n")
        quote = found.start("long" if found["long"] else "short")
        given = GIVEN_TO.search(text[max(0, quote - 80) : quote])
        if given and _is_drawing(body):
            line = line_number(text, found.start(part))
            code = text
            if found["long"]:
                gap = "\n" * found[0].count("\n")
                code = f"{text[: found.start()]}0{gap}{text[found.end() :]}"
            is_named = (given[1] or "").lower() in GRID_NAMES
            drawings.append(Drawing("\n" * (line - 1) + body, line, is_named, code))
    drawings = [each for each in drawings if each.is_named] or drawings
    if len(drawings) > 1:
        raise several_mazes(drawings[1].line)
    return drawings[0] if drawings else None


def _is_drawing(body: str) -> bool:
    symbols = set("".join(body.split()))
    is_words = all(each.isalpha() for each in symbols) and len(symbols) > 5
    return "\n" in body.strip() and 1 < len(symbols) <= MOST_SYMBOLS and not is_words
