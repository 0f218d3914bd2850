"""The global names that a statement of Python uses, as far as its text shows."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

_SCOPES = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


class Names(NamedTuple):
    reads: set[str]
    binds: set[str]
    fills: set[str]  # it changes what is in them


def names_in(statement: ast.stmt) -> Names:
    """
    >>> names_in(ast.parse("best[n] = total = score(n)").body[0])[1:]
    ({'total'}, {'best'})
    """
    reads, binds, fills = names = Names(set(), set(), set())
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()):
                reads.add(name)
            case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                binds.add(name)
            case ast.alias(name, alias):
                binds.add(alias or name.partition(".")[0])
            case (
                ast.Subscript(owner, _, ast.Store())
                | ast.Attribute(owner, _, ast.Store())
                | ast.AugAssign(owner)
                | ast.Call(ast.Attribute(owner, "append" | "extend" | "update" | "add"))
                | ast.Call(ast.Name("setattr"), [owner, *_])
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                fills.add(getattr(owner, "id", ""))
    if isinstance(statement, _SCOPES):
        return Names(reads - binds, {statement.name}, set())
    return names


def needed_by(name: str, statements: Iterable[Names]) -> set[str]:
    """That name, those that went into it, and so on."""
    sources: dict[str, set[str]] = {}
    for reads, binds, fills in statements:
        for target in binds | fills:
            sources.setdefault(target, set()).update(reads)
    needed, waiting = set(), {name}
    while waiting:
        needed |= waiting
        waiting = set().union(*(sources.get(one, ()) for one in waiting)) - needed
    return needed
