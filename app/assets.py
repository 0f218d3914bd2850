"""The files under static/, which lies beside this package in a checkout and once installed."""

import hashlib
import posixpath
import re
from pathlib import Path

STATIC = Path(__file__).parent.parent / "static"
_INSTALLED = STATIC / "examples"  # where a wheel has docs/examples
EXAMPLES = _INSTALLED if _INSTALLED.is_dir() else STATIC.parent / "docs" / "examples"

_IMPORT = re.compile(r'^import (?:(\{[^}]*\}) from )?"(\.[\w./-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|function|async function) (\w+))", re.MULTILINE)


def address(name: str, content: bytes) -> str:
    """Of a file on a site. It changes with the content, so builds can never mix."""
    stem, suffix = posixpath.splitext(name)
    return f"assets/{stem}.{hashlib.sha256(content).hexdigest()[:12]}{suffix}"


def script(entry: str, folder: Path = STATIC / "js") -> str:
    """A module of static/js and all that it imports, as one expression that gives its exports.

    Pages carry their script inline, since the Panel server has no route for it. Each module keeps
    a scope of its own. One that reads `WIDGETS` gets the exports of every module in widgets/.
    """
    modules: dict[str, str] = {}
    exported: dict[str, dict[str, str]] = {}  # outside its module, each has a variable of its own

    def add(name: str, importers: tuple[str, ...] = ()) -> dict[str, str]:
        if name in importers:
            raise ValueError(f"These scripts import each other: {', '.join(importers)}.")
        if name not in modules:
            modules[name] = scoped(name, (*importers, name))
        return exported[name]

    def whole(name: str, importers: tuple[str, ...] = ()) -> str:
        return "{" + ", ".join(map(": ".join, add(name, importers).items())) + "}"

    def scoped(name: str, importers: tuple[str, ...]) -> str:
        def imported(match: re.Match[str]) -> str:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
            theirs, wanted = (
                add(path, importers),
                re.findall(r"(\w+)(?: as (\w+))?", match[1] or ""),
            )
            return "".join(f"const {alias or each} = {theirs[each]};\n" for each, alias in wanted)

        source = _IMPORT.sub(imported, (folder / name).read_text("utf-8"))
        exports = [export for _, export in _EXPORT.findall(source)]
        source = _EXPORT.sub(r"\1", source)
        if other := re.search(r"^(import|export) .*", source, re.MULTILINE):
            raise ValueError(f"{name} can't be joined, because of: {other[0]}")
        if "/* global WIDGETS */" in source:
            files = sorted(folder.glob("widgets/*.js"))
            widgets = ", ".join(whole(f"widgets/{file.name}", importers) for file in files)
            source = f"const WIDGETS = [{widgets}];\n{source}"
        exported[name] = {each: f"{each}${len(exported)}" for each in exports}
        outside, inside = ", ".join(exported[name].values()), ", ".join(exports)
        return f"const [{outside}] = (() => {{\n{source}return [{inside}];\n}})();\n"

    exports = whole(entry)
    body = _lean("".join(modules.values()))
    return f'(() => {{\n"use strict";\n{body}return {exports};\n}})();'


def styles(*names: str) -> str:
    source = _lean("".join((STATIC / "css" / f"{name}.css").read_text("utf-8") for name in names))
    return re.sub(r"\s?([{};>])\s?|([:,])\s|\b0(?=\.\d)", r"\1\2", source).replace(";}", "}")


def own_styles(*figures: str) -> str:
    """What these figures have in static/css/figures, if anything."""
    names = (f"figures/{figure}" for figure in figures)
    return styles(*(name for name in names if (STATIC / "css" / f"{name}.css").exists()))


def _lean(source: str) -> str:
    """Without indentation, blank lines and comments that have lines to themselves."""
    return re.sub(r"^\s*(//.*\n|/\*[\s\S]*?\*/\n)?", "", source, flags=re.MULTILINE)
