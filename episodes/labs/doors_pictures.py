"""The Doors lab's pictures: a sign, a room, the rules that fit, and a policy's attempt."""

from collections.abc import Sequence

import numpy as np

from sim.arrays import Bools, Ints
from sim.experiments.doors import Shown
from sim.pictures.characters import character
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import COLOURS, colour
from sim.words import N_, gettext
from sim.world.doors import CELLS, MATCHINGS, RULES

LETTERS = "ABCD"
FRAMES_A_TRY = 3  # to the door, a knock, and back
_SYMBOLS = (N_("circle"), N_("triangle"), N_("square"), N_("cross"))
_TONES = ("seen", "unseen", "generalist", "reader")
_SHAPES = (  # from a cell's centre
    "m-.24 0a.24.24 0 1 0 .48 0a.24.24 0 1 0-.48 0",
    "m0-.27.28.5h-.56z",
    "m-.21-.21h.42v.42h-.42z",
    "m-.08-.28h.16v.2h.2v.16h-.2v.2h-.16v-.2h-.2v-.16h.2z",
)
_CELL = "m-.37-.37h.74v.74h-.74z"
_CENTRED = {"text_anchor": "middle", "font_weight": 700}


def sign(symbols: Ints, lit: Bools) -> Html:
    """Once the step is answered, the cells that are not `lit` fade."""
    return _svg("-.5 -.5 4 4", _in_words(symbols), _sign(symbols, lit))


def room(symbols: Ints, lit: Bools, opened: int | None) -> Html:
    """A sign above four doors."""
    doors = (_door(door, 3.75, door == opened) for door in range(4))
    label = _in_words(symbols)
    if opened is not None:
        label += " " + gettext("Door {door} opened.", door=LETTERS[opened])
    return _svg("-.5 -.5 4 5.6", label, _sign(symbols, lit), doors)


def rule_card(rule: int) -> Html:
    """The cell that a rule reads, and the door that it gives each symbol."""
    cell, matching = divmod(rule, len(MATCHINGS))
    grid = join(_cells(np.ones(CELLS, bool), "rule"), _cells(np.arange(CELLS) == cell, "ink"))
    pairs = (
        el(
            "g",
            _symbol(symbol, np.arange(CELLS) == 0),
            el("text", f"→{LETTERS[door]}", x=0.55, y=0.27, font_size=0.75, font_weight=700),
            transform=f"translate({2.4 + 2.35 * symbol:g} 0)",
        )
        for symbol, door in enumerate(MATCHINGS[matching])
    )
    small = el("g", grid, transform="translate(0 -.6)scale(.4)")
    return _svg("-.2 -.8 11.8 1.6", _rule_in_words(rule), small, pairs)


def rules(shown: Shown) -> Html:
    """A dot for every rule, in a box for the cell that it reads.

    Those that the same room refutes are one group, which doors.css lets fall together.
    """
    lasted, n, opens = shown.lasted, shown.n, shown.opens
    cell, matching = np.divmod(np.arange(RULES), len(MATCHINGS))
    x, y = cell % 4 * 7 + matching % 6, cell // 4 * 5 + matching // 6
    fits = np.flatnonzero(lasted >= n)

    def dots(which: Ints, name: str, width: float, **attributes: object) -> Html:
        path = "".join(f"M{x[rule]} {y[rule]}h0" for rule in which)
        return el("path", d=path, stroke=colour(name), stroke_width=width, **attributes)

    boxes = (
        el(
            "rect",
            x=box % 4 * 7 - 0.8,
            y=box // 4 * 5 - 0.8,
            width=6.6,
            height=4.6,
            rx=0.6,
            fill=colour("goal" if box in cell[fits] else "edge"),
            opacity=0.3 if box in cell[fits] else 0.09,
        )
        for box in range(CELLS)
    )
    groups = (
        dots(
            np.flatnonzero(lasted == rooms),
            "ink",
            0.98,
            class_="rules fallen" if rooms < n else "rules",
            opacity=0 if rooms < n else 1,
            style=f"--rooms:{min(rooms, 3)}",
        )
        for rooms in range(int(lasted.max()) + 1)
    )
    letters = (
        el("text", LETTERS[opens[r]], x=x[r], y=y[r] + 0.3, data_tip=_rule_in_words(int(r)))
        for r in fits
    )
    return _svg(
        "-.8 -.8 27.6 19.6",
        gettext("Rules that still fit: {some} of {n}.", some=len(fits), n=RULES),
        boxes,
        dots(np.arange(RULES), "edge", 0.22, opacity=0.5),
        groups,
        el("g", letters, fill=colour("card"), font_size=0.84, **_CENTRED),
    )


def attempt(shown: Shown, tried: Sequence[int], who: str) -> Html:
    """Four doors under their votes. An agent walks to each that it tries, and back if locked."""
    home, is_out = "1.5,2.15", tried[-1] == shown.door
    route = [home, *(place for each in tried for place in (f"{each},1.6", f"{each},1.6", home))]
    opening = None
    if is_out:
        route[-2:] = f"{shown.door},1.3", f"{shown.door},1"
        opening = el("g", _door(shown.door, 0, True), data_in=len(route) - FRAMES_A_TRY)
    knocks = []
    for each in sorted(set(tried) - {shown.door}):
        counts = [tried[: (at + 2) // FRAMES_A_TRY].count(each) for at in range(len(route))]
        texts = [f"×{count}" if count else "" for count in counts]
        knocks.append(el("text", texts[-1], x=each, y=1.14, data_frames={"text": texts}))
    votes = (el("text", n, x=door, y=-0.08) for door, n in enumerate(shown.votes))
    mood, points = "cheer" if is_out else "wince", " ".join(route)
    trail = el("polyline", points=points, fill="none", stroke=colour(who), stroke_width=0.03)
    body = el("g", character(who, mood), transform="scale(.6)")
    walker = trail, el("g", body, transform=f"translate({route[-1]})")
    return _svg(
        "-.5 -.4 4 2.9",
        gettext("The votes for each door: {votes}.", votes=", ".join(map(str, shown.votes))),
        (_door(each, 0, False) for each in range(4)),
        opening,
        el("g", knocks, votes, font_size=0.4, **_CENTRED),
        el("g", walker, data_route=points, data_begin=0, data_ends=mood),
    )


def _svg(box: str, label: str, *content: Content) -> Html:
    style = {"stroke_linecap": "round", "stroke_linejoin": "round", "fill": colour("ink")}
    return el(
        "svg", content, viewBox=box, class_="room-picture", role="img", aria_label=label, **style
    )


def _path(where: Bools, shape: str) -> str:
    return "".join(f"M{cell % 4} {cell // 4}{shape}" for cell in np.flatnonzero(where))


def _cells(where: Bools, name: str, width: float = 0.18, **attributes: object) -> Html:
    paint = {"fill": colour(name), "stroke": colour(name), "stroke_width": width}
    return el("path", d=_path(where, _CELL), **paint, **attributes)


def _symbol(symbol: int, where: Bools) -> Html:
    shapes = el("path", d=_path(where, _SHAPES[symbol]), fill=colour("card"))
    return join(_cells(where, _TONES[symbol]), shapes)


def _sign(symbols: Ints, lit: Bools) -> Html:
    veil = _cells(~lit, "card", 0.24, opacity=0.75, class_="veil")
    return join((_symbol(symbol, symbols == symbol) for symbol in range(4)), veil)


def _door(door: int, top: float, is_open: bool) -> Html:
    arch = el(
        "path",
        d=f"M{door - 0.42:g} {top + 1.3:g}v-.88a.42.42 0 0 1 .84 0v.88z",
        fill=colour("goal" if is_open else "rule"),
        stroke=colour("goal-edge" if is_open else "edge"),
        stroke_width=0.04,
    )
    ink = COLOURS["ink"][0] if is_open else colour("muted")  # gold is light in both themes
    letter = el("text", LETTERS[door], x=door, y=top + 0.66, font_size=0.63, fill=ink, **_CENTRED)
    path = f"M{door - 0.18:g} {top + 0.97:g}l.13.14.24-.28"
    tick = el("path", d=path, fill="none", stroke=ink, stroke_width=0.1)
    return join(arch, letter, tick if is_open else None)


def _in_words(symbols: Ints) -> str:
    rows = (", ".join(gettext(_SYMBOLS[each]) for each in row) for row in symbols.reshape(4, 4))
    return gettext("A sign, row by row: {symbols}.", symbols="; ".join(rows))


def _rule_in_words(rule: int) -> str:
    cell, matching = divmod(rule, len(MATCHINGS))
    a, b, c, d = (LETTERS[door] for door in MATCHINGS[matching])
    return gettext(
        "Read row {row}, column {column}: circle {a}, triangle {b}, square {c}, cross {d}.",
        **{"row": cell // 4 + 1, "column": cell % 4 + 1, "a": a, "b": b, "c": c, "d": d},
    )
