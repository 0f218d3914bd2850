"""A lesson's front matter: YAML, in which what other tools keep there is passed over."""

import json
import textwrap
from contextlib import suppress
from difflib import get_close_matches

import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from app import languages
from app.host.lesson.source import Source, no_such
from sim.errors import MazegapError
from sim.settings import BaseSettings

WORDS = ("title", "subtitle", "author", "date")
KEYS = (*WORDS, "seed", "language", "logo")


def front_matter(source: Source) -> tuple[dict[str, str], str]:
    """Our keys' values, and the rest of the file, which keeps its line numbers."""
    lines = source.text.split("\n")
    first = next((n for n, line in enumerate(lines) if line.strip()), 0)
    if not lines[first].strip().startswith("---") or lines[first].strip("- \t"):
        return {}, source.text
    parser = MarkdownIt("zero").use(front_matter_plugin)
    token = parser.parse("\n".join(["---", *lines[first + 1 :]]))[0]
    if token.type != "front_matter" or not token.map:
        raise source.mistake(first + 1, "the front matter that begins here has no closing ---.")
    front: dict[str, str] = {}
    for key, value in _entries("\n" * (first + 1) + _as_yaml(token.content), source):
        name = str(key.value).lower()
        name = "author" if name == "authors" else name
        with source.at(key.start_mark.line + 1):
            if name in front:
                raise MazegapError(f"{name} is given twice.")
            if name in KEYS and (text := _text(value)):
                front[name] = _checked(name, text, source)
            elif name not in KEYS and get_close_matches(name, KEYS, 1, 0.75):
                raise no_such("front matter", name, KEYS)
    stop = first + token.map[1]
    return front, "\n" * stop + "\n".join(lines[stop:])


def _as_yaml(text: str) -> str:
    """One line of ours means what it says, though YAML would stop at a colon or a # in it."""
    lines = textwrap.dedent(text).split("\n")
    entries = [[piece.strip() for piece in line.partition(":")] for line in lines]
    is_flat = all(key.lower() in KEYS or key[:1] in "#" for key, _, _ in entries)
    for n, (key, colon, value) in enumerate(entries):
        is_nested = any(line.startswith(" ") and line.strip() for line in lines[n : n + 2])
        if colon and key.lower() in KEYS and (is_flat or not is_nested):
            lines[n] = f"{key}: {_quoted(key.lower(), value) if key.lower() in WORDS else value}"
            if key.lower() == "logo":
                lines[n] = lines[n].replace("\\", "/")
    return "\n".join(lines)


def _quoted(key: str, value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] in "\"'" and value.count(value[0]) == 2:
        return json.dumps(value[1:-1], ensure_ascii=False)  # a backslash in it is no escape
    with suppress(yaml.YAMLError):
        node = yaml.compose(value, yaml.BaseLoader)
        if getattr(node, "style", None) in ('"', "'") or (key == "author" and value[:1] == "["):
            return value
    return json.dumps(value, ensure_ascii=False)


def _entries(text: str, source: Source) -> list[tuple[yaml.Node, yaml.Node]]:
    advice = "each line of the front matter is `name: value`, as in YAML."
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise source.mistake(mark.line + 1 if mark else 1, advice) from None
    if root and not isinstance(root, yaml.MappingNode):
        raise source.mistake(root.start_mark.line + 1, advice)
    return list(root.value) if root else []


def _text(node: yaml.Node) -> str:
    """Of a list of authors, or of one with an affiliation, the names."""
    names = []
    for each in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        if isinstance(each, yaml.MappingNode):
            each = next((value for key, value in each.value if key.value == "name"), each)
        parts = [part for _, part in each.value] if isinstance(each, yaml.MappingNode) else [each]
        names.append(" ".join(part.value.strip() for part in parts if isinstance(part.value, str)))
    return ", ".join(names)


def _checked(key: str, value: str, source: Source) -> str:
    if key == "seed":
        return str(BaseSettings.declared()[key].read(key, value))
    if key == "language":
        return languages.checked(value)
    if key == "date" and value.startswith(("today", "now", "last-modified", "`", "\\today")):
        return ""  # for another tool to fill in
    return source.picture(value) if key == "logo" else value
