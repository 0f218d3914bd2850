"""The agents as characters: each is its mark, made larger, with a face for each mood."""

from functools import cache

from sim.pictures.marks import MARKS
from sim.pictures.markup import Html, el
from sim.pictures.palette import COLOURS, colour

# How much larger than its mark, and then how far down and how large its face is.
_BUILD = {"third": (2.1, 0.2, 0.8), "compass": (2.1, 0, 0.8), "reader": (1.9, 0, 0.85)}
_USUAL = (1.9, 0, 1.0)
_EYES = "M-.19-.08h0M.19-.08h0"


def _stroke(path: str, width: float, paint: str = colour("floor")) -> Html:
    return el("path", d=path, fill="none", stroke=paint, stroke_width=width)


_FACES = {
    # The page moves the last of these, the pupils, toward where it is going.
    "look": (
        _stroke("M-.09.23q.09.06.18 0", 0.06),
        _stroke(_EYES, 0.33, "#fff"),
        _stroke(_EYES, 0.17, COLOURS["ink"][0]),
    ),
    "wince": (
        _stroke("M-.3-.22l.18.12-.18.12M.3-.22l-.18.12.18.12M-.16.25l.1-.07.12.07.1-.07", 0.08),
    ),
    "cheer": (
        _stroke("M-.31-.07q.11-.22.22 0M.09-.07q.11-.22.22 0", 0.08),
        el("path", d="M-.2.08h.4a.2.22 0 0 1-.4 0", fill=colour("floor")),
    ),
}


@cache
def character(who: str, mood: str = "look", scale: float = 1) -> Html:
    """About one tile across. It has every face, so that the page can change the one on show."""
    size, lower, face_size = _BUILD.get(who, _USUAL)
    faces = (
        el("g", shapes, data_face=name, display=None if name == mood else "none")
        for name, shapes in _FACES.items()
    )
    return el(
        "g",
        el("g", MARKS[who], transform=f"scale({size * scale:.3g})"),
        el("g", faces, transform=f"translate(0 {lower * scale:.2g})scale({face_size * scale:.2g})"),
        class_="character",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
