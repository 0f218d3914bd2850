"""Read a pasted or uploaded maze for the editor, and word what only the reader can settle.

static/js/editor/maze-import.js sends the file again with each answer.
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
from sim.words import N_, gettext, ngettext

# By the option that a doubt names: the editor's switch for it, and how to tell the reader.
_SWITCHES = {"ones": "floor", "ends": "xy"}
_ADVICE = {
    # Translators: {sign} is a sentence without its full stop, such as "The whole border is 0, so…".
    "ones": N_("{sign}; if so, tick “Read 1 as floor” (on the command line, --ones floor)."),
    "ends": N_("{sign}; if so, tick “Read the ends as x, y” (on the command line, --ends xy)."),
    "legend": N_("{sign}; if so, change its meaning here."),
}
_MEANINGS = {"wall": N_("Wall"), "floor": N_("Floor"), "start": N_("Start"), "goal": N_("Goal")}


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
        raise MazegapError(
            gettext("That maze has no room for both a start and a goal. Give it two free tiles.")
        )
    maze = Maze(reading.walls, **known, **dict(zip(unclear, free, strict=False)))
    ask = "both" if len(unclear) == 2 else "".join(unclear) or "none"
    return {"maze": code.encode(maze), "ask": ask}


def _refusal(
    error: MazegapError, doubts: Sequence[Doubt], symbols: Mapping[str, str]
) -> dict[str, Any]:
    message = gettext("Not imported. {cause}", cause=error)
    if symbols:
        message = ngettext(
            "Not imported. {cause} Say what it means.",
            "Not imported. {cause} Say what each means.",
            len(symbols),
            cause=error,
        )
    return {"message": message, **_remedies(doubts, symbols)}


def _remedies(doubts: Sequence[Doubt], unknown: Mapping[str, str]) -> dict[str, Any]:
    warnings, switches = [], []
    questions = {printable(symbol): _question(printable(symbol)) for symbol in unknown}
    for sign, remedy in doubts:
        warnings.append(gettext(_ADVICE[remedy.option], sign=sign))
        switches += [_SWITCHES[remedy.option]] if remedy.option in _SWITCHES else []
        for symbol in remedy.symbols:
            questions[symbol] = _question(symbol, "floor" if remedy.value == "wall" else "wall")
    return {"warning": " ".join(warnings), "questions": questions, "switches": switches}


def _question(symbol: str, assumed: str = "") -> str:
    words = (
        gettext("What is “{symbol}”?", symbol=symbol)
        if symbol
        else gettext("What is an empty cell?")
    )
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
            gettext(_MEANINGS[meaning]),
        )
        for meaning in (MEANINGS if symbol else MEANINGS[:2])
    )
    parts = el("span", words), el("div", radios)
    return str(el("div", parts, class_="choice", role="radiogroup", aria_label=words))
