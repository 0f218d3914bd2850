"""What a person should look at. A flag proves nothing, and changes no mark."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from app.commands.grading import reading

ALIKE = 0.8  # the share of two students' own code that they must have in common
SLACK = 1.1  # on the number of steps, as an attempt may be under way at the limit
_RUN = 8  # tokens in a fragment
_FEWEST = 30  # fragments of its own that code needs before it can be called a copy
_HOLDERS = 5  # students remembered for each fragment, which keeps the search linear
_OUR_MAZES = re.compile(
    r"\b(generate_mazes|read_maze|TrainingEnv|MazeEnv|mazegap\.Maze)\(|Mazegap-v0"
    r"|generate_mazes as |\bsim\.mazes\b|\bsim import mazes|\bmazegap import .*\bMaze\b"
)
_PEEKS = re.compile(r"\benv\._[a-z]\w*|mazes\.solver|mazes import solver")


def in_code(code: Sequence[ast.stmt]) -> list[str]:
    flags, own = [], _fragments(code)
    share, nearest = max((_likeness(own, each), file) for file, each in _starters().items())
    if starter := reading.starters().get(reading.shape(code)):
        flags.append(f"unchanged starter ({starter.name})")
    elif share >= ALIKE:
        flags.append(f"near copy of a starter ({nearest.name})")
    # A line that only shows some mazes, as a notebook's may, gives the agent nothing.
    shown = re.compile(r"((print|display)\()?[\w.]*generate_mazes\(")
    text = "\n".join(line for line in map(reading.as_text, code) if not shown.match(line))
    if peek := _PEEKS.search(text):
        flags.append(f"solver ({peek[0]})")
    if _OUR_MAZES.search(text):
        flags.append("uses Mazegap's mazes")
    return flags


def in_results(points: Sequence[Mapping[str, Any]], has_learned: bool, max_steps: int) -> list[str]:
    if points and not has_learned:
        return ["never trains"]
    if points and "steps" not in points[0]:
        return ["solver (train is given the solved mazes)"]
    most = max((point.get("most_steps", 0) for point in points), default=0)
    return [f"too many steps ({most:,})"] if most > SLACK * max_steps else []


def fragments(code: Sequence[ast.stmt]) -> set[int]:
    """Of its own code, whatever its names and numbers. Everybody has the starters'."""
    return _fragments(code).difference(*_starters().values())


def near_copies(students: Sequence[set[int]]) -> dict[int, tuple[int, float]]:
    """For each student whose fragments are like another's: which other, and how alike."""
    holders: dict[int, list[int]] = {}
    closest: dict[int, tuple[int, float]] = {}
    for one, own in enumerate(students):
        if len(own) < _FEWEST:
            continue
        votes = Counter(other for fragment in own for other in holders.get(fragment, ()))
        for other, _ in votes.most_common(_HOLDERS):
            share = _likeness(own, students[other])
            for first, second in ((one, other), (other, one)):
                if share >= ALIKE and share > closest.get(first, (0, 0))[1]:
                    closest[first] = second, share
        for fragment in own:
            if len(known := holders.setdefault(fragment, [])) < _HOLDERS:
                known.append(one)
    return closest


def _fragments(code: Sequence[ast.stmt]) -> set[int]:
    kinds = [kind for kind, _ in reading.tokens(code)]
    return {hash(tuple(kinds[at : at + _RUN])) for at in range(len(kinds) - _RUN + 1)}


def _likeness(one: set[int], other: set[int]) -> float:
    return len(one & other) / max(len(one), len(other), 1)


@cache
def _starters() -> dict[Path, set[int]]:
    return {file: _fragments(reading.statements(file)) for file in reading.starters().values()}
