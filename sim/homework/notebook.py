"""The code in a Jupyter notebook, as plain Python."""

import ast
import json
import re
from pathlib import Path

from sim.errors import MazegapError

_IPYTHON_LINE = re.compile(r"(\s*)(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?+\s*$|pip )")
_TIMED = re.compile(r"^(\s*)%time\s+")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time\b|capture\b)")


def cells(path: Path, content: bytes) -> dict[str, ast.Module]:
    """Each code cell, under the name that messages give it. All cells count, from 1."""
    try:
        sources = {
            f"{path}, cell {number}": "".join(cell["source"])
            for number, cell in enumerate(json.loads(content)["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError):
        raise MazegapError(
            f"{path.name} is not a Jupyter notebook, or is damaged; save it again as .ipynb."
        ) from None
    return {
        name: _parsed(source, name)
        for name, source in sources.items()
        if not _OTHER_LANGUAGE.match(source)
    }


def _parsed(source: str, name: str) -> ast.Module:
    """Without IPython's own lines. Python finds them, as a line of Python may start with % too."""
    lines = source.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _IPYTHON_LINE.match(lines[at])):
                raise
            timed, count = _TIMED.subn(r"\1", lines[at])
            lines[at] = timed if count else f"{magic[1]}pass"
