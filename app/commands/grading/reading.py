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
from sim.errors import MazegapError
from sim.homework import magics, notebook
from sim.homework.loading import SUFFIXES
from sim.homework.workspace import text_of

_LARGEST = 2e6  # bytes; a larger file is a table of numbers, and its tree would fill the memory
_DEFINITIONS = (ast.ClassDef, ast.FunctionDef)


def statements(file: Path) -> list[ast.stmt]:
    """Its top-level statements, but for any cell that is not Python."""
    found: list[ast.stmt] = []
    unreadable = suppress(SyntaxError, OSError, ValueError, RecursionError, MemoryError)
    with warnings.catch_warnings(action="ignore"), unreadable:
        if file.suffix.lower() != ".ipynb":
            return ast.parse(file.read_bytes()).body if file.stat().st_size < _LARGEST else []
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


def with_helpers(file: Path, others: Sequence[Path]) -> list[ast.stmt]:
    """Its statements, and those of the student's own modules that it leads to."""
    waiting, code = [file], []
    unread = {other for other in others if other.suffix == ".py" and other != file}
    while waiting:
        code += (own := statements(waiting.pop()))
        names = {part for name in imports(own) for part in name.split(".")}
        waiting += (reached := sorted(one for one in unread if _module_name(one) in names))
        unread -= set(reached)
    return code


def missing_libraries(file: Path, others: Sequence[Path], code: Sequence[ast.stmt]) -> list[str]:
    own = {name for other in (file, *others) for name in (other.stem, other.parent.name)}
    own |= set(re.findall(r"%%writefile.*?(\w+)\.py", text_of(file)))
    wanted = {name.partition(".")[0] for name in imports(code) if "google.colab" not in name}
    return sorted(name for name in wanted - own - {"__main__"} if not _is_installed(name))


def agent_file(files: Sequence[Path], home: Path) -> Path:
    """Which of one student's files is to be run."""
    code = {file: statements(file) for file in files if file.suffix.lower() in SUFFIXES}
    if not code:
        names = ", ".join(file.name for file in files[:5]) + ", …" * (len(files) > 5)
        raise MazegapError(f"No .py or .ipynb file was handed in, only: {names or 'hidden files'}.")
    texts = {file: text_of(file) for file in code}
    used = {file: {x for name in imports(code[file]) for x in name.split(".")} for file in code}
    acting = {file.stem for file in code if re.search(r"\bdef\s+act\b", texts[file])}

    def shapes_agent(file: Path) -> bool:
        """It defines one, or builds on one that it imports."""
        builds = re.search(r"(?m)^(class \w+\(\w|Agent(\.\w+)? *=|setattr\()", texts[file])
        return file.stem in acting or bool(builds and used[file] & acting)

    left = list(code)

    def keep(wanted: Sequence[Path]) -> None:
        left[:] = wanted or left

    keep([file for file in left if shapes_agent(file)])
    keep([file for file in left if shape(code[file]) not in starters()])
    keep([file for file in left if re.search(r"(?m)^(class .*|from .*)?\bAgent\b", texts[file])])
    helpers = {name for file in left for name in used[file] - {file.stem}}
    keep([file for file in left if file.suffix != ".py" or _module_name(file) not in helpers])
    if not any(re.match(r"(?i)agent\W.*\d", file.name) for file in left):  # agent-1.py may be newer
        keep([file for file in left if file.stem.lower() == "agent"])
    if len({shape(code[file]) for file in left}) > 1 and acting:
        names = ", ".join(file.relative_to(home).as_posix() for file in left)
        raise MazegapError(f"Several files have an agent ({names}); keep one, or call it agent.py.")
    return left[0]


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


def _module_name(file: Path) -> str:
    return file.parent.name if file.stem == "__init__" else file.stem


@cache
def _is_installed(name: str) -> bool:
    return name in sys.modules or find_spec(name) is not None
