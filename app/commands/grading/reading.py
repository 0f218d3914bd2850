"""What can be told from a student's code without running it."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from app import assets
from sim.homework import magics, notebook
from sim.homework.workspace import text_of

LARGEST = 2e6  # bytes; a larger file is a table of numbers, and its tree would fill the memory
_DEFINITIONS = (ast.ClassDef, ast.FunctionDef)


def statements(file: Path) -> list[ast.stmt]:
    """Its top-level statements, but for any cell that is not Python."""
    found: list[ast.stmt] = []
    unreadable = suppress(SyntaxError, OSError, ValueError, RecursionError, MemoryError)
    with warnings.catch_warnings(action="ignore"), unreadable:
        if file.suffix.lower() != ".ipynb":
            return ast.parse(file.read_bytes()).body if file.stat().st_size < LARGEST else []
        for source in notebook.sources(file).values():
            with unreadable:
                found += magics.parsed(re.sub(r"^\s*%%writefile.*", "", source), "").body
    return found


def as_text(statement: ast.stmt) -> str:
    with suppress(RecursionError, ValueError):  # a sum of thousands of terms, or a vast number
        return ast.unparse(statement)
    return ""


def imports(code: Sequence[ast.stmt]) -> Iterator[str]:
    for node in (node for statement in code for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def with_helpers(file: Path, others: Sequence[Path]) -> dict[Path, list[ast.stmt]]:
    """Its statements, and those of the student's own modules that it leads to."""
    waiting, code = [file], {}
    unread = {other for other in others if other.suffix == ".py" and other != file}
    while waiting:
        each = waiting.pop()
        code[each] = statements(each)
        names = imported_names(code[each])
        waiting += (reached := sorted(one for one in unread if module_name(one) in names))
        unread -= set(reached)
    return code


def imported_names(code: Sequence[ast.stmt]) -> set[str]:
    return {part for name in imports(code) for part in name.split(".")}


def missing_libraries(file: Path, others: Sequence[Path], code: Sequence[ast.stmt]) -> list[str]:
    own = {name for other in (file, *others) for name in (other.stem, other.parent.name)}
    own |= set(re.findall(r"%%writefile.*?(\w+)\.py", text_of(file)))
    wanted = {name.partition(".")[0] for name in imports(code) if "google.colab" not in name}
    return sorted(name for name in wanted - own - {"__main__"} if not is_installed(name))


def tokens(code: Sequence[ast.stmt]) -> list[tuple[str, object]]:
    """Its definitions and settings, as kinds of node, each with its name or value."""
    nodes = [node for one in code if _shapes_agent(one) for node in _in_order(one)]
    own = {node.name for node in nodes if isinstance(node, _DEFINITIONS)}
    own |= {x.attr for x in nodes if isinstance(x, ast.Attribute) and isinstance(x.ctx, ast.Store)}
    found: list[tuple[str, object]] = []
    for node in nodes:
        match node:
            case ast.Attribute(_, name) if name not in own:
                found.append((f".{name}", None))
            case ast.Name(name) | ast.arg(name) | ast.Attribute(_, name):
                found.append(("name", name))
            case ast.Constant(value):
                found.append(("constant", value))
            case _:
                found.append((type(node).__name__, None))
    return found


def shape(code: Sequence[ast.stmt]) -> int:
    """The same for code that differs only in its names, comments, layout and try-outs."""
    numbers: dict[object, int] = {}
    return hash(
        tuple(
            (kind, numbers.setdefault(detail, len(numbers)) if kind == "name" else detail)
            for kind, detail in tokens(code)
        )
    )


@cache
def starters() -> dict[int, Path]:
    """The examples that have an agent, by shape."""
    files = (file for file in sorted(assets.EXAMPLES.glob("*.*")) if "def act(" in text_of(file))
    return {shape(statements(file)): file for file in files}


def _shapes_agent(statement: ast.stmt) -> bool:
    text = as_text(statement) if isinstance(statement, ast.Assign | ast.Expr) else ""
    if isinstance(statement, ast.Assign):
        return not re.search(r"evaluate\(|report_card\(|://|^\w+ = [A-Z]\w*$", text)
    return isinstance(statement, _DEFINITIONS) or text.startswith("setattr(")


def _in_order(statement: ast.stmt) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        node = waiting.pop()
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (is_docstring or isinstance(node, ast.expr_context)):
            yield node
            waiting += reversed(list(ast.iter_child_nodes(node)))


def module_name(file: Path) -> str:
    return file.parent.name if file.stem == "__init__" else file.stem


@cache
def is_installed(name: str) -> bool:
    return name in sys.modules or find_spec(name) is not None
