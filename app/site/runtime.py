"""Puts Python, its packages and our code into the site."""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app import assets
from app.catalogue import Catalogue
from app.site import archives, fetch, prune
from app.site.archives import Tree
from app.site.files import File, SiteFiles
from app.site.licences import licences

SCRIPTS = (
    "bokeh/server/static/js/bokeh.min.js",
    "bokeh/server/static/js/bokeh-widgets.min.js",
    "panel/dist/panel.min.js",
)


@dataclass(frozen=True)
class Runtime:
    shared: dict[str, Any]  # as static/js/worker.js reads it
    labs: File
    licences: str

    def files(self, with_labs: bool) -> dict[str, Any]:
        return self.shared | {"archives": self.shared["archives"] + [self.labs] * with_labs}


def add_runtime(files: SiteFiles, catalogue: Catalogue, say: Callable[[str], None]) -> Runtime:
    say("Fetching the pinned packages, unless they are cached…")
    pyodide = archives.read_tar(fetch.npm_package(fetch.PYODIDE, fetch.PYODIDE_INTEGRITY))
    packages: Tree = {}
    for wheel in fetch.wheels():
        packages |= archives.read_zip(wheel.read_bytes())

    if archives.can_compile():
        say("Compiling to bytecode…")
    else:
        say(
            "Shipping Python source, which starts about twice as slowly: bytecode needs Python "
            "{}.{} with pyodide-build, and this is {}.{}.".format(*fetch.PYTHON, *sys.version_info)
        )

    def add_archive(name: str, tree: Tree, keep: bool = False) -> File:
        # Compressed here and named .bin, since hosts do not compress types they don't know.
        pack = archives.as_zip if name == "stdlib" else archives.as_tar
        return files.add(f"{name}.bin", archives.gzipped(pack(archives.compiled(tree, keep))))

    stdlib = _kept(archives.read_zip(pyodide["package/python_stdlib.zip"]), prune.keeps_stdlib)
    article, labs = _our_code(catalogue)
    shared = {
        "worker": files.add("worker.js", assets.script("worker.js").encode()),
        "loader": files.add("pyodide.mjs", pyodide["package/pyodide.mjs"]),
        "emscripten": files.add("pyodide.asm.mjs", pyodide["package/pyodide.asm.mjs"]),
        "wasm": files.add("pyodide.asm.wasm", pyodide["package/pyodide.asm.wasm"]),
        "lock": {"info": json.loads(pyodide["package/pyodide-lock.json"])["info"], "packages": {}},
        "stdlib": add_archive("stdlib", stdlib, keep=True),
        "archives": [
            add_archive("packages", _kept(packages, prune.keeps_package), keep=True),
            add_archive("mazegap", article),
        ],
        "scripts": [files.add(path.rsplit("/", 1)[1], packages[path]) for path in SCRIPTS],
    }
    return Runtime(shared, add_archive("labs", labs), licences(packages))


def _kept(tree: Tree, keeps: Callable[[str], bool]) -> Tree:
    return {path: content for path, content in tree.items() if keeps(path)}


def _our_code(catalogue: Catalogue) -> tuple[Tree, Tree]:
    """What every page needs, and what only the labs do."""
    root = assets.STATIC.parent
    tree = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for package in ("sim", "app", catalogue.package)
        for path in (root / package).rglob("*.py")
    }
    tree = _kept(tree, prune.keeps_ours)
    tree["static/js/stage.js"] = (assets.STATIC / "js" / "stage.js").read_bytes()
    lab_experiments = "|".join(name.replace("-", "_") for name in catalogue.labs)
    labs_only = re.compile(rf"{prune.LABS_ONLY}|sim/experiments/({lab_experiments})[/.]")
    labs = _kept(tree, lambda path: bool(labs_only.match(path)))
    return _kept(tree, lambda path: path not in labs), labs
