"""Runs a Jupyter notebook's cells in order, and goes on past one that fails."""

import __future__

import ast
import inspect
import json
import re
from contextvars import copy_context
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any

from sim.errors import MazegapError
from sim.homework import magics
from sim.homework.blame import AgentError, blamed
from sim.homework.names import Names, names_in, needed_by
from sim.homework.tryouts import StartAgain

_CLASS = re.compile(r"^\s*class\s+(\w+)\s*(?:[:(]|$)", re.MULTILINE)


def sources(file: Path) -> dict[int, str]:
    """The code cells by number. All cells count, from 1."""
    try:
        return {
            number: "".join(cell["source"])
            for number, cell in enumerate(json.loads(file.read_bytes())["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, RecursionError):
        raise MazegapError(
            f"{file.name} is not a Jupyter notebook, or is damaged; save it again as .ipynb."
        ) from None


@dataclass
class Run:
    """What went wrong in one run of a notebook."""

    failures: list[AgentError] = field(default_factory=list)  # the first of each cell
    lost: dict[str, AgentError] = field(default_factory=dict)  # names that a failure left unset
    agents: set[str] = field(default_factory=set)  # those that were to be classes with act()
    skipped: list[str] = field(default_factory=list)  # IPython's commands


class Notebook:
    def __init__(self, file: Path, copy: Path) -> None:
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._cells: list[tuple[str, list[tuple[ast.stmt, Names, CodeType]] | SyntaxError]] = []
        for number, source in sources(file).items():
            name = f"{copy}, cell {number}"
            try:
                body = magics.parsed(source, name).body
                self._cells.append((source, [self._compiled(each, name) for each in body]))
            except SyntaxError as error:
                error.filename = name
                self._cells.append((source, error.with_traceback(None)))

    def run(self, namespace: dict[str, Any]) -> Run:
        """An error ends its cell, as in IPython.

        But a library or file that is missing here was there for the student, so then it costs only
        the statements that need it.
        """
        run, modules = Run(), dict[str, AgentError]()
        magics.provide(namespace, run.skipped)
        for source, statements in self._cells:
            if isinstance(statements, SyntaxError):
                run.failures.append(failure := _failure(statements))
                _lose_classes(run, source, failure)
                continue
            failures = []
            for at, (statement, names, code) in enumerate(statements):
                try:
                    if inspect.iscoroutine(waiting := eval(code, namespace)):
                        _finish(waiting)
                except StartAgain:
                    raise
                except BaseException as error:  # sys.exit() too
                    unset = error.name if isinstance(error, NameError) else None
                    earlier = (modules | run.lost).get(unset or "")
                    failures.append(failure := earlier or _failure(error))
                    if not (earlier or isinstance(error, ImportError | OSError)):
                        rest = "\n".join(ast.unparse(each[0]) for each in statements[at:])
                        _lose_classes(run, rest, failure)
                        break
                    _lose_classes(run, ast.unparse(statement), failure)
                    unset_names = dict.fromkeys(names.binds | names.fills, failure)
                    (modules if isinstance(statement, ast.Import) else run.lost).update(unset_names)
                else:
                    for name in names.binds - names.reads - names.fills:
                        run.lost.pop(name, None)
            run.failures += failures[:1]
        return run

    def needed_by(self, name: str) -> set[str]:
        cells = (cell for _, cell in self._cells if isinstance(cell, list))
        return needed_by(name, (names for cell in cells for _, names, _ in cell))

    def _compiled(self, statement: ast.stmt, name: str) -> tuple[ast.stmt, Names, CodeType]:
        code = compile(ast.Module([statement], []), name, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        return statement, names_in(statement), code


def _finish(waiting: Any) -> None:
    """A cell's `await`, on a thread of its own, since the caller's may have a loop running."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        pool.submit(copy_context().run, asyncio.run, waiting).result()


def _failure(error: BaseException) -> AgentError:
    failure = blamed(error, "while loading")
    failure.__cause__ = error
    return failure


def _lose_classes(run: Run, source: str, failure: AgentError) -> None:
    names = _CLASS.findall(source)
    run.lost |= dict.fromkeys(names, failure)
    run.agents.update(names if re.search(r"def\s+(act|learn|train)\b", source) else ())
