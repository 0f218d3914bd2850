"""Reading, compiling and writing archives, all as dictionaries from path to content."""

import gzip
import hashlib
import importlib.util
import io
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from app.site import fetch

type Tree = dict[str, bytes]


def can_compile() -> bool:
    """Bytecode only runs on the Python version that made it."""
    is_pyodides = sys.version_info[:2] == fetch.PYTHON and sys.implementation.name == "cpython"
    return is_pyodides and importlib.util.find_spec("pyodide_build") is not None


def read_zip(content: bytes) -> Tree:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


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
            assert len(name) <= 100, f"worker.js reads only short names, unlike {name}"
            item = tarfile.TarInfo(name)
            item.size = len(tree[name])
            archive.addfile(item, io.BytesIO(tree[name]))
    return content.getvalue()


def gzipped(content: bytes) -> bytes:
    return gzip.compress(content, 9, mtime=0)


def compiled(tree: Tree, keep: bool = True) -> Tree:
    """The tree with bytecode, less docstrings, in place of source. `keep` caches the result."""
    if not can_compile():
        return tree
    source = as_zip(tree)
    key = hashlib.sha256(source + sys.version.encode()).hexdigest()[:24]
    cached = fetch.cache_folder() / f"bytecode-{key}.zip"
    if cached.exists():
        try:
            return read_zip(cached.read_bytes())
        except zipfile.BadZipFile:
            cached.unlink()
    with tempfile.TemporaryDirectory(dir=fetch.cache_folder()) as scratch:
        archive = Path(scratch, "code.zip")
        archive.write_bytes(source)
        # As a program, because our build.py shadows the `build` package that it imports.
        fetch.run_tool(
            [sys.executable, "-m", "pyodide_cli", "py-compile", "--silent", archive],
            "compile with pyodide-build",
            PYTHONOPTIMIZE="2",
            SOURCE_DATE_EPOCH="1000000000",  # keeps the time of day out of the bytecode
        )
        result = read_zip(archive.read_bytes())
        if keep:
            archive.replace(cached)
    return result
