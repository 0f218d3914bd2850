"""The licences of everything that the site sends to a browser, as one text."""

import re
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from app.site import fetch
from app.site.archives import Tree
from app.site.ours import ROOT
from sim.experiments import procgen_returns

_LICENCE_FILE = re.compile(r"[^/]*\.dist-info/(licenses/.*|(LICEN[CS]E|COPYING|NOTICE)[^/]*)$")

_GITHUB = "https://github.com"
_EMSCRIPTEN = f"{_GITHUB}/emscripten-core/emscripten/blob/main"
_PYTHON = "https://docs.python.org/3.14/license.html"
_MPL = ("Mozilla Public License 2.0", "https://mozilla.org/MPL/2.0/")

# Each with its licence, and where the text of that is. Check it when Pyodide is updated.
INSIDE_PYODIDE = {
    "Emscripten": ("MIT or University of Illinois/NCSA", f"{_EMSCRIPTEN}/LICENSE"),
    "musl": ("MIT", f"{_EMSCRIPTEN}/system/lib/libc/musl/COPYRIGHT"),
    "libc++, libc++abi, libunwind and compiler-rt": (
        "Apache 2.0 with LLVM exceptions",
        "https://llvm.org/LICENSE.txt",
    ),
    "dlmalloc": ("public domain", f"{_EMSCRIPTEN}/system/lib/dlmalloc.c"),
    "MiniLZ4": ("MIT", f"{_EMSCRIPTEN}/third_party/mini-lz4.js"),
    f"hiwire, whose source is at {_GITHUB}/pyodide/hiwire": _MPL,
    "libffi": ("MIT", f"{_GITHUB}/libffi/libffi/blob/master/LICENSE"),
    "libmpdec": ("BSD 2-clause", f"{_PYTHON}#libmpdec"),
    "Expat": ("MIT", f"{_PYTHON}#expat"),
    "mimalloc": ("MIT", f"{_PYTHON}#mimalloc"),
    "HACL*": ("MIT", f"{_GITHUB}/python/cpython/blob/3.14/Modules/_hacl/Hacl_Hash_MD5.h"),
    "zlib": ("zlib licence", "https://zlib.net/zlib_license.html"),
    "bzip2": ("bzip2 licence", f"{_GITHUB}/emscripten-ports/bzip2/blob/1.0.6/LICENSE"),
    "liblzma": ("public domain", f"{_GITHUB}/tukaani-project/xz/blob/v5.2.2/COPYING"),
    "zstd": ("BSD 3-clause", f"{_GITHUB}/facebook/zstd/blob/dev/LICENSE"),
    "SQLite": ("public domain", "https://www.sqlite.org/copyright.html"),
    "error-stack-parser": ("MIT", f"{_GITHUB}/stacktracejs/error-stack-parser/blob/master/LICENSE"),
    "stackframe": ("MIT", f"{_GITHUB}/stacktracejs/stackframe/blob/master/LICENSE"),
}


def is_licence(path: str) -> bool:
    return bool(_LICENCE_FILE.match(path))


def licences(packages: Tree) -> str:
    ours = next(ROOT.glob("mazegap-*.dist-info/licenses/LICENSE"), ROOT / "LICENSE")
    pyodide = (
        "Pyodide is distributed unmodified under the {}:\n{}\n".format(*_MPL)
        + f"Its source is at {_GITHUB}/pyodide/pyodide\n\nThese libraries are compiled into it:\n\n"
        + "".join(f"{name}: {kind}\n    {text}\n" for name, (kind, text) in INSIDE_PYODIDE.items())
    )
    python = (
        "Python is distributed under the Python Software Foundation License, version 2. That, and\n"
        f"the notices of the other code within Python, are at {_PYTHON}\n"
        "Changes, to it and to the packages below: unused modules are left out or replaced by\n"
        "stand-ins, Bokeh skips making its help texts, and\n"
        "the rest may be compiled to bytecode.\n\n"
    )
    texts = {
        "Mazegap": ours.read_text("utf-8"),
        "Procgen's returns, reduced from github.com/openai/train-procgen": procgen_returns.LICENCE,
        fetch.PYODIDE: pyodide,
        "Python": python + _pythons_own_text(),
    }
    texts |= {
        path: packages[path].decode(errors="replace") for path in filter(is_licence, packages)
    }
    return sections(texts)


def sections(texts: Mapping[str, str]) -> str:
    return "".join(
        f"{'=' * 79}\n{name}\n{'=' * 79}\n{text.strip()}\n\n" for name, text in texts.items()
    )


def _pythons_own_text() -> str:
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    files = [file for place in places if (file := Path(place, "LICENSE.txt")).is_file()]
    return files[0].read_text("utf-8") if files else ""
