"""Which of our own code goes to which page."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from app import assets
from app.catalogue import Catalogue
from app.site.archives import Tree
from sim import experiments

ROOT = assets.STATIC.parent

# Never sent with a figure. The workbench has sim/homework.
HOST_ONLY = ("app/commands/", "app/host/", "app/levels/", "app/site/", "sim/homework/")


def sources(*folders: str) -> Tree:
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def one_name() -> Tree:
    """The `mazegap` package, which is beside `sim` once installed."""
    folder = next(filter(Path.is_dir, (ROOT / "episodes/public/mazegap", ROOT / "mazegap")))
    return {f"mazegap/{path.name}": path.read_bytes() for path in folder.glob("[!.]*.*")}


def for_figures(catalogue: Catalogue) -> tuple[Tree, Tree]:
    """What the article imports, and what the labs need besides."""
    tree = sources("sim", "app", catalogue.package)
    tree = {path: tree[path] for path in tree if not path.startswith(HOST_ONLY)}
    labs = [name.replace("-", "_") for name in catalogue.labs]
    episodes = [name.replace("-", "_") for name in catalogue.names if name not in catalogue.labs]
    roots = ["app.browser", *(f"{catalogue.package}.{name}" for name in episodes)]
    roots += [_experiment(name) for name in experiments.NAMES if name not in catalogue.labs]
    article = reached(tree, roots)
    lab_roots = [f"{catalogue.package}.labs.{name}" for name in labs] + list(map(_experiment, labs))
    rest = {path: text for path, text in reached(tree, lab_roots).items() if path not in article}
    return article, rest


def _experiment(name: str) -> str:
    return f"sim.experiments.{name.replace('-', '_')}"


def reached(tree: Tree, modules: Iterable[str]) -> Tree:
    """These modules, their packages, and all in the tree that they import."""
    found: Tree = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        stem = module.replace(".", "/")
        for path in {f"{stem}.py", f"{stem}/__init__.py"} & tree.keys() - found.keys():
            found[path] = tree[path]
            waiting += [module.rpartition(".")[0], *_imported_by(tree[path])]
    return found


@cache
def _imported_by(source: bytes) -> tuple[str, ...]:
    return tuple(_imports(ast.parse(source)))


def _imports(node: ast.AST) -> Iterator[str]:
    """What may be imported when the code runs, in functions too."""
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case ast.Import(names=names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module=str(module), names=names):
            yield from (module, *(f"{module}.{alias.name}" for alias in names))
        case ast.Call(func=ast.Attribute(attr="load"), args=[ast.Constant(value=str(name))]):
            yield _experiment(name)
    for child in ast.iter_child_nodes(node):
        yield from _imports(child)
