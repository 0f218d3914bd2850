"""Finds every message that a student can read.

Babel's own readers of Python and JavaScript lose a message that is a field of another.
"""

import ast
import re
from collections.abc import Iterator

from babel.messages import Catalog
from jinja2.ext import extract_from_ast

from app import assets
from app.catalogue import Catalogue
from app.host.templates import TEMPLATES
from sim.homework import gap

type Found = Iterator[tuple[int, str | tuple[str, ...]]]  # a line, and a message or its two forms

_FORMS = {"_": 1, "gettext": 1, "N_": 1, "refusal": 1, "ngettext": 2}
_STRING = r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_CALL = re.compile(rf"\b(?:gettext|N_)\(\s*{_STRING}|\bngettext\(\s*{_STRING},\s*{_STRING}")
_NOTE = re.compile(r"(?:#|//) Translators: (.*?)(?: #\})?$")


def extracted(catalogue: Catalogue) -> Catalog:
    """From Python, scripts and templates, and the words with which settings are declared."""
    readers = {".py": _in_python, ".js": _in_script, ".html": _in_template}
    root, found = assets.STATIC.parent, Catalog()
    for folder in (catalogue.folder, root / "app", root / "sim", assets.STATIC):
        for file in sorted(file for file in folder.rglob("*") if file.suffix in readers):
            source = file.read_text("utf-8")
            lines, place = source.split("\n"), (file.relative_to(folder.parent).as_posix(), 0)
            for line, message in sorted(readers[file.suffix](source), key=lambda each: each[0]):
                notes = _NOTE.findall(lines[line - 2])
                found.add(message, locations=[place], auto_comments=notes)
    declared = [catalogue.viewer(name).declared for name in catalogue.names]
    for settings in (*declared, gap.Settings.declared()):
        for setting in settings.values():
            for words in filter(None, (setting.label, setting.help, *setting.options.values())):
                found.add(words, locations=[("settings", 0)])
    for each in found:
        each.flags.clear()  # Babel takes "100% of" for a %-format
    return found


def _in_python(source: str) -> Found:
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if name == "ngettext":
            forms = tuple(text for each in call.args[:2] for text in _literals(each))
            yield from [(call.lineno, forms)] * (len(forms) == 2)
        elif name in _FORMS and call.args:
            yield from ((call.lineno, text) for text in _literals(call.args[0]))


def _literals(node: ast.expr) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value
    return [ast.literal_eval(node)] if is_text else []


def _in_script(source: str) -> Found:
    for call in _CALL.finditer(source):
        forms = tuple(map(ast.literal_eval, filter(None, call.groups())))
        yield source.count("\n", 0, call.start()) + 1, forms if len(forms) == 2 else forms[0]


def _in_template(source: str) -> Found:
    for line, name, given in extract_from_ast(TEMPLATES.parse(source), list(_FORMS)):
        forms = tuple(filter(None, (given if isinstance(given, tuple) else [given])))
        if len(forms) >= _FORMS[name]:
            yield line, forms[:2] if name == "ngettext" else forms[0]
