"""Read a pasted or uploaded maze for the editor, and word what only the reader can settle.

static/js/maze-import.js sends the file again with each answer.
"""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.errors import MazegapError
from sim.formats import code
from sim.formats.reading import Reading, UnclearError, read
from sim.formats.reading.dialects import MEANINGS
from sim.formats.reading.grid import printable
from sim.formats.reading.questions import Doubt
from sim.mazes.maze import Maze
from sim.pictures.markup import el

# The option that a doubt names: the editor's switch for it, and how to tell the reader.
_SWITCHES = {
    "ones": ("floor", "tick “Read 1 as floor” (on the command line, --ones floor)"),
    "ends": ("xy", "tick “Read the ends as x, y” (on the command line, --ends xy)"),
}


def answer(request: Mapping[str, Any]) -> dict[str, Any]:
    """The maze's settings and how it was read, or why it was refused; and what to ask."""
    try:
        reading = read(
            request["text"] if "text" in request else base64.b64decode(request["file"]),
            ones="floor" if request.get("floor") else None,
            legend=dict(request.get("legend", ())),
            ends="xy" if request.get("xy") else "rowcol",
        )
    except UnclearError as error:
        return _refusal(error, error.doubts, error.symbols)
    except MazegapError as error:
        return _refusal(error, (), {})
    doubts = reading.doubts()
    try:
        values = _settings(reading)
    except MazegapError as error:
        reply = _refusal(error, doubts, {})
    else:
        message = " ".join(filter(None, (reading.how, reading.problem)))
        reply = {"values": values, "message": message, **_remedies(doubts, {})}
    reply["switches"] += ["floor"] * reading.ones_matter
    return reply


def _settings(reading: Reading) -> dict[str, str]:
    """An end that is unclear gets a stand-in, until the reader places it."""
    ends = {"start": reading.starts, "goal": reading.goals}
    unclear = [end for end, found in ends.items() if len(found) != 1]
    known = {end: found[0] for end, found in ends.items() if end not in unclear}
    free = [
        (r, c) for r, c in np.argwhere(~reading.walls)[:3].tolist() if (r, c) not in known.values()
    ]
    if len(free) < len(unclear):
        raise MazegapError("That maze has no room for both a start and a goal.")
    maze = Maze(reading.walls, **known, **dict(zip(unclear, free, strict=False)))
    ask = "both" if len(unclear) == 2 else "".join(unclear) or "none"
    return {"maze": code.encode(maze), "ask": ask}


def _refusal(
    error: MazegapError, doubts: Sequence[Doubt], symbols: Mapping[str, str]
) -> dict[str, Any]:
    ask = f" Say what {'each' if len(symbols) > 1 else 'it'} means." if symbols else ""
    return {"message": f"Not imported. {error}{ask}", **_remedies(doubts, symbols)}


def _remedies(doubts: Sequence[Doubt], unknown: Mapping[str, str]) -> dict[str, Any]:
    warnings, switches = [], []
    questions = {printable(symbol): _question(printable(symbol)) for symbol in unknown}
    for sign, remedy in doubts:
        switch, advice = _SWITCHES.get(remedy.option, ("", "change its meaning here"))
        warnings.append(f"{sign}; if so, {advice}.")
        switches += [switch] if switch else []
        for symbol in remedy.symbols:
            questions[symbol] = _question(symbol, "floor" if remedy.value == "wall" else "wall")
    return {"warning": " ".join(warnings), "questions": questions, "switches": switches}


def _question(symbol: str, assumed: str = "") -> str:
    words = f"What is “{symbol}”?" if symbol else "What is an empty cell?"
    radios = (
        el(
            "label",
            el(
                "input",
                type="radio",
                value=meaning,
                checked=meaning == assumed,
                data_edit="meaning",
                data_symbol=symbol,
            ),
            meaning.capitalize(),
        )
        for meaning in (MEANINGS if symbol else MEANINGS[:2])
    )
    parts = el("span", words), el("div", radios)
    return str(el("div", parts, class_="choice", role="radiogroup", aria_label=words))
