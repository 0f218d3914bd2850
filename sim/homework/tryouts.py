"""Leaves out the lines with which a student tried their own agent out.

Their file is run afresh for every training, so a bare `sim.evaluate(Mine)` would be too.
"""

import ast
from collections.abc import Sequence

_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.Import, ast.ImportFrom)


def drop_tryouts(cells: Sequence[ast.Module], any_use: bool) -> None:
    """Removes the statements that evaluate an agent, and those that need what they gave.

    With `any_use`, as for a notebook, making an agent or passing its class counts as well.
    """
    agents: set[str] = set()
    results: set[str] = set()  # names that a removed statement would have set
    for cell in cells:
        kept = []
        for statement in cell.body:
            reads, writes = _names(statement)
            calls = {ast.unparse(x.func) for x in ast.walk(statement) if isinstance(x, ast.Call)}
            uses_agent = _passes(statement, agents) and not writes & agents
            is_tryout = bool(
                reads & results
                or calls & {"sim.evaluate", "sim.report_card"}
                or calls & {"mazegap.evaluate", "mazegap.report_card"}
                or (uses_agent and (calls if any_use else calls & {"evaluate", "report_card"}))
            )
            if isinstance(statement, ast.ClassDef):
                if "act" in writes or reads & agents:
                    agents.add(statement.name)
                results.discard(statement.name)
            elif isinstance(statement, ast.FunctionDef):  # it stays, but calls to it may go
                (results.add if is_tryout else results.discard)(statement.name)
            elif uses_agent and not is_tryout and not calls:  # as in Agent = Mine
                agents |= writes
            else:
                results = results | writes if is_tryout else results - writes
            if isinstance(statement, _DEFINITIONS) or not is_tryout:
                kept.append(statement)
        cell.body = kept


def _names(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The names that it takes from outside, and those that it sets or fills."""
    reads: set[str] = set()
    binds: set[str] = set()
    fills: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()):
                reads.add(name)
            case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name):
                binds.add(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                fills.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))):
                fills.add(name)
    return reads - binds, binds | fills


def _passes(statement: ast.stmt, agents: set[str]) -> bool:
    """Whether it does more with an agent's class than read or set an attribute."""
    nodes = list(ast.walk(statement))
    owners = [node.value for node in nodes if isinstance(node, ast.Attribute)]
    return any(
        isinstance(node, ast.Name) and node.id in agents and node not in owners for node in nodes
    )
