"""The small shapes drawn on a maze and in its legend. Each fits a unit square centred on 0, 0."""

from sim.pictures.markup import Html, el, join
from sim.pictures.palette import colour

_STAR = "M0-.46.13-.15.45-.13.2.09.28.41 0 .24-.28.41-.2.09-.45-.13-.13-.15z"


def _solid(path: str, name: str) -> Html:
    return el("path", d=path, fill=colour(name), stroke=colour("floor"), stroke_width=0.08)


def _line(path: str, name: str, width: float) -> Html:
    return el("path", d=path, fill="none", stroke=colour(name), stroke_width=width)


def _circle(radius: float) -> str:
    half = f"a{radius} {radius} 0 1 0"
    return f"M{-radius} 0{half} {2 * radius} 0{half}{-2 * radius} 0"


def _badge(symbol: str, fill: str, ink: str) -> Html:
    disc = el("circle", r=0.42, fill=colour(fill), stroke=colour(ink), stroke_width=0.07)
    return join(disc, _line(symbol, ink, 0.12))


_CROSS = "M-.16-.16.16.16M.16-.16-.16.16"

MARKS = {
    "start": _line(_circle(0.3), "ink", 0.08),
    "goal": el("path", d=_STAR, fill=colour("goal"), stroke=colour("goal-edge"), stroke_width=0.05),
    # Runners differ in shape as well as colour.
    "specialist": _solid("M-.29-.29h.58v.58h-.58z", "specialist"),
    "generalist": _solid(_circle(0.33), "generalist"),
    "third": _solid("M0-.38.38.3h-.76z", "third"),
    "arrow": _line("M-.1-.2.12 0-.1.2", "arrow", 0.09),
    "solved": _badge("M-.19.02-.05.16.2-.14", "generalist", "card"),
    "failed": _badge(_CROSS, "card", "ink"),
    "lost": _badge("M-.13-.1c0-.2.27-.2.27-.01C.14 0 0-.02 0 .07M0 .24v.01", "card", "ink"),
    "tie": _badge("M-.17-.1h.34M-.17.1h.34", "card", "ink"),
    "guess": el("circle", r=0.17, fill=colour("floor"), stroke=colour("ink"), stroke_width=0.07),
    "overruled": _solid("M0-.27.27 0 0 .27-.27 0z", "unseen"),
    "wall": el("path", d="M-.4-.4h.8v.8h-.8z", fill=colour("wall")),
    "added": el("path", d="M-.42-.42h.84v.84h-.84z", fill=colour("unseen")),
    "value": el("path", d="M-.4-.4h.8v.8h-.8z", fill=colour("value")),
}


def mark(name: str, x: float, y: float, scale: float = 1, **attributes: object) -> Html:
    transform = f"translate({x:g} {y:g})" + (f"scale({scale:g})" if scale != 1 else "")
    return el("g", MARKS[name], transform=transform, **attributes)


def icon(name: str) -> Html:
    """A mark on its own, beside words that say what it means."""
    return el("svg", MARKS[name], viewBox="-.5 -.5 1 1", class_="icon", aria_hidden="true")
