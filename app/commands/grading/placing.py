"""Finds the agent among a student's files, and refuses where a mark could be for the wrong code."""

import ast
import codecs
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from app.commands.grading.reading import (
    LARGEST,
    imported_names,
    imports,
    missing_libraries,
    module_name,
    shape,
    starters,
    statements,
    with_helpers,
)
from sim.errors import MazegapError
from sim.homework import notebook
from sim.homework.loading import SUFFIXES
from sim.homework.names import names_in
from sim.homework.workspace import text_of

type _Code = Mapping[Path, Sequence[ast.stmt]]

_ACTS = re.compile(r"\bdef\s+act\b")
_ARCHIVE = re.compile(r"(?i).*\.(tar(\.\w+)?|tgz|rar|7z)")


def is_whole(file: Path, others: Sequence[Path]) -> bool:
    """Whether, with its helpers, it seems to have all that an agent needs."""
    text = "\n".join(map(text_of, with_helpers(file, others)))
    return bool(_ACTS.search(text) and re.search(r"\bdef\s+(learn|train)\b", text))


def agent_file(files: Sequence[Path], home: Path) -> Path:
    """Which of one student's files is to be run. Any code that may be meant instead is a doubt."""
    code = {file: statements(file) for file in files if file.suffix.lower() in SUFFIXES}
    if not code:
        names = ", ".join(file.name for file in files[:5]) + ", …" * (len(files) > 5)
        raise MazegapError(f"No .py or .ipynb file was handed in, only: {names or 'hidden files'}.")
    texts = {file: text_of(file) for file in code}
    used = {file: imported_names(code[file]) for file in code}
    acting = {file.stem for file in code if _ACTS.search(texts[file])}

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
    keep([file for file in left if file.suffix != ".py" or module_name(file) not in helpers])
    if not any(re.match(r"(?i)agent\W.*\d", file.name) for file in left):  # agent-1.py may be newer
        keep([file for file in left if file.stem.lower() == "agent"])
    if len({shape(code[file]) for file in left}) > 1 and acting:
        names = ", ".join(file.relative_to(home).as_posix() for file in left)
        raise MazegapError(f"Several files have an agent ({names}); keep one, or call it agent.py.")
    reached = with_helpers(left[0], files)
    for file in files:
        if file != left[0] and (cause := _doubt(file, reached, code)):
            raise MazegapError(f"{file.relative_to(home).as_posix()} {cause}, so nothing was run.")
    return left[0]


def _doubt(file: Path, reached: _Code, handed_in: _Code) -> str:
    """Why a mark might be wrong if this file were passed over. `reached` is the agent's code."""
    agent, *_ = reached
    if cause := _unreadable(file):
        return cause
    if file in reached or any(file.name in text_of(each) for each in reached):
        return ""
    if _ARCHIVE.fullmatch(file.name):
        return "is not a .zip, and no other archive is unpacked"
    own = handed_in[file] if file in handed_in else statements(file)
    is_starter = shape(reached[agent]) in starters()
    is_new = shape(own) not in (shape([]), *starters(), *map(shape, reached.values()))
    if is_new and (name := _stands_for(file, own, reached)):
        return f"may be the {name} that {agent.name} means to import, under another name"
    if file not in handed_in:
        has_agent = file.stat().st_size < LARGEST and _ACTS.search(text_of(file).replace("\0", ""))
        is_copy = own and shape(own) in map(shape, handed_in.values())
        is_doubt = has_agent and (own or is_starter) and not is_copy
        return "has an agent, but is no .py or .ipynb file" if is_doubt else ""
    if is_starter and file.stem != "__init__" and not _ACTS.search(text_of(file)):
        return f"has no act(), and {agent.name} is an unchanged starter that doesn't use it"
    return ""


def _stands_for(file: Path, own: Sequence[ast.stmt], reached: _Code) -> str:
    """The module that the agent imports, if this file has nearly its name, as utils-final.py has,
    or defines all that is asked of one that is missing. An import that fails may be caught."""
    agent, *helpers = reached
    code = [statement for part in reached.values() for statement in part]
    missing = missing_libraries(agent, helpers, code)
    rivals = map(module_name, helpers) if file.suffix.lower() == ".py" else ()
    definitions = (x for x in own if not isinstance(x, ast.Import | ast.ImportFrom))
    defined = {name for statement in definitions for name in names_in(statement).binds}
    text = "\n".join((*imports(code), *map(text_of, reached)))
    for name in (*missing, *rivals):
        asked = set(re.findall(rf"\b{re.escape(name)}\.(?!py\b)(\w+)", text))
        is_namesake = re.split(r"\W", file.stem)[0].casefold() == name.casefold()
        if is_namesake or (name in missing and asked and asked <= defined):
            return name
    return ""


def _unreadable(file: Path) -> str:
    try:
        if file.suffix.lower() == ".ipynb":
            notebook.sources(file)
        elif file.suffix.lower() == ".py":
            content = file.read_bytes()
            if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                return "is saved as UTF-16, which Python can't read"
            with warnings.catch_warnings(action="ignore"):
                ast.parse(content if len(content) < LARGEST else "")
    except MazegapError:
        return "is not a Jupyter notebook, or is damaged"
    except SyntaxError as error:
        return f"can't be read as Python (line {error.lineno or 1}: {error.msg})"
    except (ValueError, RecursionError, MemoryError):
        return "can't be read as Python"
    return ""
