"""The bracket structure of JSON or pasted code, found without evaluating any of it."""

import json
import re
from dataclasses import dataclass, field

from sim.errors import refusal
from sim.formats.reading.decoding import place
from sim.mazes.maze import MAX_SIDE

MAX_DEPTH = 16
MAX_TOKENS = 8 * MAX_SIDE * MAX_SIDE  # the largest grid, and as much again several times over
CLOSERS = {"[": "]", "(": ")", "{": "}"}
TOKEN = re.compile(
    r"""
    (?P<comment> (?:\#|//) [^\n]* )
    | [bru]? (?P<string> "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' )
    | (?P<mark> [][(){}:=] )
    | (?P<word> ["'][^\n]* | [^][(){}:=,;\s\#]+ )  # a quote that never closes takes its line
    """,
    re.VERBOSE,
)


@dataclass
class Node:
    """A word, a string, or a pair of brackets with what is between them."""

    kind: str  # "word", "string" or the opening bracket
    offset: int  # in the text
    end: int
    text: str = ""
    name: str = ""  # what stands before its : or =, in lower case
    items: list["Node"] = field(default_factory=list)

    @property
    def is_group(self) -> bool:
        return self.kind in CLOSERS


def parse_brackets(text: str) -> Node:
    """The whole text as one group. Commas are optional, since NumPy prints none."""
    open_groups = [Node("{", 0, len(text))]
    name = ""
    for count, token in enumerate(TOKEN.finditer(text)):
        if count > MAX_TOKENS:
            raise refusal(
                "The input has too many values for a maze of at most {side}×{side} tiles, so give "
                "one maze of that size alone.",
                side=MAX_SIDE,
            )
        group, kind, value = open_groups[-1], token.lastgroup, token[0]
        if kind == "comment":
            continue
        if value in (":", "="):
            if group.kind != "[" and group.items and not group.items[-1].is_group:
                name = group.items.pop().text.lower()
            continue
        if value in CLOSERS.values():
            if len(open_groups) > 1 and value == CLOSERS[group.kind]:
                open_groups.pop().end = token.end()
            elif len(open_groups) > 1 or value != ")":  # a title may begin with "1)"
                raise refusal(
                    "The {bracket} at {place} closes nothing, so remove it or add its opening "
                    "bracket.",
                    bracket=value,
                    place=place(text, token.start()),
                )
            name = ""
            continue
        if kind == "string":
            node = Node(kind, token.start(kind), token.end(), _unquote(token[kind]), name)
        else:
            node = Node(value if kind == "mark" else "word", *token.span(), value, name)
        before = group.items[-1] if group.items else None
        if value == "(" and before and before.kind == "word" and before.end == node.offset:
            node.name = group.items.pop().name  # maze = np.array(...) names the brackets
        group.items.append(node)
        name = ""
        if node.is_group:
            open_groups.append(node)
            if len(open_groups) > MAX_DEPTH + 1:
                raise refusal(
                    "The brackets are nested more than {depth} deep, so give only the list of "
                    "rows.",
                    depth=MAX_DEPTH,
                )
    if len(open_groups) > 1:
        group = open_groups[-1]
        raise refusal(
            "The {bracket} at {place} is never closed, so add its closing bracket.",
            bracket=group.kind,
            place=place(text, group.offset),
        )
    return open_groups[0]


def _unquote(string: str) -> str:
    inside = string[1:-1]
    if "\\" not in inside:
        return inside
    try:
        return str(json.loads(f'"{inside}"', strict=False))
    except ValueError:
        return inside
