"""The files under static/, which lies beside this package in a checkout and once installed."""

import re
from pathlib import Path

STATIC = Path(__file__).parent.parent / "static"

_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"\./([\w-]+\.js)";\n', re.MULTILINE)


def script(entry: str) -> str:
    """A module of static/js and all that it imports, as one script.

    Pages carry their script inline, since the Panel server has no route for it. The modules end up
    in one scope, so their top-level names must differ.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = (STATIC / "js" / name).read_text("utf-8")
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    add(entry)
    return f'(() => {{\n"use strict";\n{_lean("".join(sources.values()))}}})();'


def styles(*names: str) -> str:
    source = _lean("".join((STATIC / "css" / f"{name}.css").read_text("utf-8") for name in names))
    return re.sub(r" ?([{};]) ?|([:,]) ", r"\1\2", source)


def _lean(source: str) -> str:
    """Without indentation, blank lines and comments that have lines to themselves."""
    return re.sub(r"^\s*(//.*\n|/\*[\s\S]*?\*/\n)?", "", source, flags=re.MULTILINE)
