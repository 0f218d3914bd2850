"""The licences of everything that the site sends to a browser, as one text."""

import re
import sys
import sysconfig
from pathlib import Path

from app.site import fetch
from app.site.archives import Tree

_LICENCE_FILE = re.compile(r"[^/]*\.dist-info/(licenses/.*|(LICEN[CS]E|COPYING|NOTICE)[^/]*)$")


def is_licence(path: str) -> bool:
    return bool(_LICENCE_FILE.match(path))


def licences(packages: Tree) -> str:
    pyodide = (
        "Pyodide is distributed unmodified under the Mozilla Public License 2.0:\n"
        "https://mozilla.org/MPL/2.0/\n"
        "Its source, with the notices of the libraries compiled into it (among them Emscripten,\n"
        "under the MIT licence), is at https://github.com/pyodide/pyodide"
    )
    python = (
        "Python is distributed under the Python Software Foundation License, version 2:\n"
        "https://docs.python.org/3/license.html\n"
        "Changes: unused modules are left out, and the rest may be compiled to bytecode.\n\n"
    )
    texts = {fetch.PYODIDE: pyodide, "Python": python + _pythons_own_text()}
    texts |= {
        path: content.decode(errors="replace")
        for path, content in packages.items()
        if is_licence(path)
    }
    return "".join(
        f"{'=' * 79}\n{name}\n{'=' * 79}\n{text.strip()}\n\n" for name, text in texts.items()
    )


def _pythons_own_text() -> str:
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    files = [file for place in places if (file := Path(place, "LICENSE.txt")).is_file()]
    return files[0].read_text("utf-8") if files else ""
