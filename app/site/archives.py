"""Reading, compiling and writing archives, all as dictionaries from path to content."""

import gzip
import hashlib
import importlib.util
import io
import sys
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from app.site import fetch

type Tree = dict[str, bytes]

_COMPILING = {
    "PYTHONOPTIMIZE": "2",  # no docstrings
    "PYTHONNODEBUGRANGES": "1",  # line numbers, but no columns
    "SOURCE_DATE_EPOCH": "1000000000",  # no time of day
}


def can_compile() -> bool:
    """Bytecode only runs on the Python version that made it."""
    is_pyodides = sys.version_info[:2] == fetch.PYTHON and sys.implementation.name == "cpython"
    return is_pyodides and importlib.util.find_spec("pyodide_build") is not None


def read_zip(content: bytes, keeps: Callable[[str], object] = bool) -> Tree:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and keeps(name)]
        return {name: archive.read(name) for name in names}


def read_tar(path: Path) -> Tree:
    with tarfile.open(path) as archive:
        return {item.name: file.read() for item in archive if (file := archive.extractfile(item))}


def as_zip(tree: Tree) -> bytes:
    """Uncompressed, since one gzip over the whole does better; undated, to be repeatable."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(tree):
            archive.writestr(zipfile.ZipInfo(name), tree[name])
    return content.getvalue()


def as_tar(tree: Tree) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name in sorted(tree):
            assert len(name) <= 100, f"python.js reads only short names, unlike {name}"
            item = tarfile.TarInfo(name)
            item.size = len(tree[name])
            archive.addfile(item, io.BytesIO(tree[name]))
    return content.getvalue()


def gzipped(content: bytes, level: int = 9) -> bytes:
    return cached(content, f"gzip {level}", lambda: gzip.compress(content, level, mtime=0))


def packed(tree: Tree, pack: Callable[[Tree], bytes] = as_tar, draft: bool = False) -> bytes:
    """The tree as one gzipped archive, with bytecode in place of source if it can be compiled.

    A draft does not wait for that.
    """
    source = as_zip(tree)
    recipe = f"{pack.__name__} {sys.version} {_COMPILING}"
    if draft:
        return kept(source, recipe) or gzip.compress(pack(tree), 1, mtime=0)
    if not can_compile():
        return gzipped(pack(tree))
    return cached(source, recipe, lambda: gzip.compress(pack(_compiled(source)), 9, mtime=0))


def _compiled(source: bytes) -> Tree:
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "code.zip")
        archive.write_bytes(source)
        # As a program, because our build.py shadows the `build` package that it imports.
        command = [sys.executable, "-m", "pyodide_cli", "py-compile", "--silent", str(archive)]
        fetch.run_tool(command, "compile with pyodide-build", PYTHONPATH="", **_COMPILING)
        return read_zip(archive.read_bytes())


def cached(source: bytes, recipe: str, make: Callable[[], bytes]) -> bytes:
    """The gzip that `make` makes of `source`. It is kept until it has gone unused for a month."""
    if content := kept(source, recipe):
        return content
    file = _file(source, recipe)
    file.write_bytes(content := make())
    for other in file.parent.glob("*.made.gz"):
        with suppress(OSError):
            if other.stat().st_mtime < time.time() - 30 * 24 * 3600:
                other.unlink()
    return content


def kept(source: bytes, recipe: str) -> bytes | None:
    """The same, only if it has been made already."""
    file = _file(source, recipe)
    with suppress(OSError, EOFError, zlib.error):
        if gzip.decompress(content := file.read_bytes()):  # which checks its checksum
            with suppress(OSError):  # it may be another user's
                file.touch()
            return content
    return None


def _file(source: bytes, recipe: str) -> Path:
    digest = hashlib.sha256(source + recipe.encode()).hexdigest()
    return fetch.cache_folder() / f"{digest[:32]}.made.gz"
