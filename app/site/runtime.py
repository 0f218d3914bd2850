"""Puts Python, its packages and our code into the site."""

import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from app import assets
from app.catalogue import Catalogue
from app.site import archives, fetch, ours, prune
from app.site.archives import Tree
from app.site.files import File, SiteFiles
from app.site.licences import is_licence, licences

SCRIPTS = (
    "bokeh/server/static/js/bokeh.min.js",
    "bokeh/server/static/js/bokeh-widgets.min.js",  # panel.min.js does not load without it
    "panel/dist/panel.min.js",
)


@dataclass(frozen=True)
class Runtime:
    python: dict[str, Any]  # Python with numpy, as static/js/runtime/python.js takes it
    figures: dict[str, Any]  # what the figures need besides
    labs: File
    licences: str
    stdlib: Tree  # before pruning
    packages: Tree  # likewise

    def files(self, with_labs: bool) -> dict[str, Any]:
        needed = self.python["archives"] + self.figures["archives"] + [self.labs] * with_labs
        helpers = [file["url"] for file in needed if file != self.figures["archives"][0]]
        return self.python | self.figures | {"archives": needed, "withoutPanel": helpers}


def add_archives(files: SiteFiles, trees: dict[str, Tree], on_demand: bool = False) -> list[File]:
    """Each is code for site-packages, or with "stdlib" in its name, a standard library."""

    def packed(name: str) -> bytes:
        pack = archives.as_zip if "stdlib" in name else archives.as_tar
        return archives.packed(trees[name], pack, files.draft)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        contents = zip(trees, pool.map(packed, trees), strict=True)
        return [files.add(f"{name}.bin", content, on_demand) for name, content in contents]


def add_runtime(files: SiteFiles, catalogue: Catalogue, say: Callable[[str], None]) -> Runtime:
    say("Fetching the pinned packages, unless they are cached…")
    pyodide = archives.read_tar(fetch.npm_package(fetch.PYODIDE, fetch.PYODIDE_INTEGRITY))
    stdlib = archives.read_zip(pyodide["package/python_stdlib.zip"])
    wheels: Tree = {}
    for wheel in fetch.wheels():
        wheels |= archives.read_zip(wheel.read_bytes(), _is_read)
    packages = _kept(wheels, prune.can_run)

    if archives.can_compile():
        say("Compiling to bytecode…")
    else:
        say(
            "Shipping Python source, which starts about twice as slowly: bytecode needs Python "
            "{}.{} with pyodide-build, and this is {}.{}.".format(*fetch.PYTHON, *sys.version_info)
        )

    pruned = prune.packages(packages)
    numpy = _kept(pruned, lambda path: path.startswith("numpy/"))
    article, labs = ours.for_figures(catalogue)
    article["static/js/figure/stage.js"] = (assets.STATIC / "js" / "figure/stage.js").read_bytes()
    others = _kept(pruned, lambda path: path not in numpy)
    trees = {"packages": others, "stdlib": prune.stdlib(stdlib), "numpy": numpy}
    trees |= {"mazegap": article, "labs": labs}
    added = dict(zip(trees, add_archives(files, trees), strict=True))
    python = {
        "loader": files.add("pyodide.mjs", pyodide["package/pyodide.mjs"]),
        "emscripten": files.add("pyodide.asm.mjs", pyodide["package/pyodide.asm.mjs"]),
        "wasm": files.add("pyodide.asm.wasm", pyodide["package/pyodide.asm.wasm"]),
        "lock": {"info": json.loads(pyodide["package/pyodide-lock.json"])["info"], "packages": {}},
        "stdlib": added["stdlib"],
        "archives": [added["numpy"]],
    }
    figures = {
        "worker": files.add("worker.js", assets.script("runtime/worker.js").encode()),
        "archives": [added["packages"], added["mazegap"]],
        "scripts": [files.add(path.rsplit("/", 1)[1], wheels[path]) for path in SCRIPTS],
    }
    return Runtime(python, figures, added["labs"], licences(wheels), stdlib, packages)


def add_students_python(files: SiteFiles, runtime: Runtime, extra: Tree) -> dict[str, Any]:
    """Python for a student's own code: nothing pruned, all of sim and `extra`, and no Panel."""
    sent = prune.packages(runtime.packages)
    rest_of_numpy = {
        path: content
        for path, content in runtime.packages.items()
        if path.startswith("numpy/") and sent.get(path) != content
    }
    trees = {"numpy-rest": rest_of_numpy, "homework": ours.sources("sim") | ours.one_name() | extra}
    stdlib, *added = add_archives(files, {"whole-stdlib": runtime.stdlib} | trees, on_demand=True)
    return runtime.python | {
        "stdlib": stdlib,
        "archives": runtime.python["archives"] + added,
    }


def _is_read(path: str) -> bool:
    return prune.can_run(path) or is_licence(path) or path in SCRIPTS


def _kept(tree: Tree, keeps: Callable[[str], bool]) -> Tree:
    return {path: content for path, content in tree.items() if keeps(path)}
