"""What a lesson's line `{{< NAME setting=value … >}}` asks for."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from app.catalogue import Catalogue
from app.files import text_of
from app.host import homework
from app.host.lesson.source import Source, no_such
from app.ui.frame import hideable
from sim.errors import MazegapError, quoted
from sim.formats import code
from sim.formats.reading import UnclearError, read
from sim.formats.reading.decoding import load
from sim.formats.reading.questions import Remedy
from sim.settings import DEFAULT_SEED, Setting, as_text

PARTS = ("opening", "questions", "cases", "guesses")  # each stands as a figure does, but once
READING = ("start", "goal", "ones", "ends", "legend")  # how to read a maze's file

_PROSE = Setting("switch", True, "Prose", "Whether our prose stands round the figure.")
_PAIR = re.compile(r"""([^\s=]+)(?:\s*=\s*(?:["“]([^"”]*)["”]|'([^']*)'|(\S*)))?|\S""")


@dataclass(frozen=True)
class Placed:
    name: str
    id: str  # the name, or NAME-2 where it stands a second time
    start: tuple[tuple[str, str], ...] = ()  # the settings that differ, as a link spells them
    hide: tuple[str, ...] = ()
    prose: bool = True
    starter: tuple[str, str] = ("", "")  # a workbench's: the file's name, and its text unless ours


def place(
    call: str, seed: int, source: Source, catalogue: Catalogue, before: Sequence[Placed]
) -> Placed:
    name, rest = [*call.split(maxsplit=1), "", ""][:2]
    if name not in (known := (*catalogue.names, *PARTS, "workbench")):
        raise no_such("figure", name, known)
    times = 1 + sum(each.name == name for each in before)
    if name in PARTS:
        if rest or times > 1:
            raise MazegapError(f"{name} takes no settings, and can stand only once.")
        return Placed(name, name)
    given, id = _pairs(rest), name if times == 1 else f"{name}-{times}"
    if name == "workbench":
        starter = _starter(given.pop("starter", "go_right"), source)
        for key, text in given.items():
            if key not in homework.MENUS:
                raise no_such("workbench setting", key, [*homework.MENUS, "starter"])
            if text not in homework.MENUS[key]:
                raise MazegapError(
                    f"{key} can be {', '.join(homework.MENUS[key])}, not {quoted(text)}."
                )
        return Placed(name, id, tuple(sorted(given.items())), starter=starter)
    prose = bool(_PROSE.read("prose", given.pop("prose", "1")))
    hide = _hidden(name, given.pop("hide"), catalogue) if "hide" in given else ()
    start = {"seed": str(seed)} if seed != DEFAULT_SEED else {}
    if given:
        start |= _settings(name, given, source, catalogue)
    return Placed(name, id, tuple(sorted(start.items())), hide, prose)


def _pairs(text: str) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in _PAIR.finditer(text):
        key, value = pair[1], next((each for each in pair.groups()[1:] if each is not None), None)
        if value is None:
            raise MazegapError(
                f'{quoted(pair[0])} needs a value: write name=value, or name="two words".'
            )
        if key in given:
            raise MazegapError(f"{key} is given twice.")
        given[key] = value
    return given


def _starter(name: str, source: Source) -> tuple[str, str]:
    if f"{name}.py" in homework.STARTERS:
        return f"{name}.py", ""
    file = source.beside(name, "starter file")
    if file.suffix != ".py" or not 0 < file.stat().st_size <= homework.LARGEST_FILE * 1000:
        raise MazegapError(
            f"{name} must be a .py file with up to {homework.LARGEST_FILE} kB of code."
        )
    return name.replace("\\", "/"), re.sub(r"\r\n?", "\n", text_of(file.read_bytes(), name))


def _hidden(name: str, text: str, catalogue: Catalogue) -> tuple[str, ...]:
    controls, hide = hideable(catalogue.viewer(name)), tuple(text.replace(",", " ").split())
    for control in hide:
        if control not in controls:
            raise no_such("control to hide", control, controls)
    return hide


def _settings(
    name: str, given: dict[str, str], source: Source, catalogue: Catalogue
) -> dict[str, str]:
    viewer = catalogue.viewer(name)
    maze = given.get("maze") if "maze" in viewer.declared else None
    if maze and not re.fullmatch(r"\d+(\.\d+){4}\.[\w-]*", maze):  # which is a code
        how = {key: given.pop(key) for key in READING if key in given}
        given["maze"] = _read_maze(maze, how, source)
    values = {}
    for key, text in given.items():
        if (setting := viewer.declared.get(key)) is None:
            raise no_such(f"{name} setting", key, [*viewer.declared, "hide", "prose"])
        if setting.kind == "choice" and text.lower() not in setting.options:
            raise no_such(key, text, setting.options)
        values[key] = as_text(setting.read(key, text))
    used = viewer(**values).values
    for key, text in values.items():
        if used[key] != text:
            raise MazegapError(f"{key} has no result at {text}. Did you mean {key}={used[key]}?")
    return values


def _read_maze(name: str, how: dict[str, str], source: Source) -> str:
    start, goal = (_position(end, how.pop(end, "")) for end in ("start", "goal"))
    legend = dict(entry.rpartition("=")[::2] for entry in how.pop("legend", "").split())
    options: dict[str, Any] = {"legend": legend, **how}
    content = load(source.beside(name, "maze file"))
    try:
        reading = read(content, **options)
        maze = reading.maze(start, goal)
    except MazegapError as error:
        cause = error.advice(_spelt) if isinstance(error, UnclearError) else error
        raise MazegapError(f"{name}: {cause}") from None
    for doubt in reading.doubts(start, goal):
        print(f"mazegap: warning: {name}: {doubt.advice(_spelt)}", file=sys.stderr)
    return code.encode(maze)


def _position(end: str, text: str) -> tuple[int, int] | None:
    if not (match := re.fullmatch(r"(\d{1,4}), ?(\d{1,4})|", text)):
        raise MazegapError(f"{end} must be ROW,COLUMN, not {quoted(text)}.")
    return (int(match[1]), int(match[2])) if text else None


def _spelt(remedy: Remedy) -> str:
    option, value, symbols = remedy
    if option == "legend":
        return f'legend="{" ".join(f"{each}={value or 'MEANING'}" for each in symbols)}"'
    return f"{option}={value or 'ROW,COLUMN'}"
