"""The small shapes drawn on a maze and in its legend. Each fits a unit square centred on 0, 0."""

from sim.pictures.markup import Html, el, join
from sim.pictures.palette import colour

_STAR = "M0-.46.13-.15.45-.13.2.09.28.41 0 .24-.28.41-.2.09-.45-.13-.13-.15z"


def _solid(path: str, name: str) -> Html:
    return el("path", d=path, fill=colour(name), stroke=colour("floor"), stroke_width=0.05)


def _line(path: str, name: str, width: float) -> Html:
    return el("path", d=path, fill="none", stroke=colour(name), stroke_width=width)


def _disc(radius: float, fill: str | None, edge: str, width: float) -> Html:
    paint = colour(fill) if fill else "none"
    return el("circle", r=radius, fill=paint, stroke=colour(edge), stroke_width=width)


def _badge(symbol: str, fill: str, ink: str) -> Html:
    return join(_disc(0.42, fill, ink, 0.07), _line(symbol, ink, 0.12))


_QUESTION = "M-.13-.1c0-.2.27-.2.27-.01C.14 0 0-.02 0 .07M0 .24v.01"
_ARROW = "M-.3 0h.6m-.2-.2.2.2-.2.2"
_CROSS = "M-.16-.16.16.16M.16-.16-.16.16"

MARKS = {
    "start": _disc(0.3, None, "ink", 0.08),
    "goal": el("path", d=_STAR, fill=colour("goal"), stroke=colour("goal-edge"), stroke_width=0.05),
    # Runners differ in shape as well as colour.
    "specialist": _solid(
        "M-.2-.29h.4q.09 0 .09.09v.4q0 .09-.09.09h-.4q-.09 0-.09-.09v-.4q0-.09.09-.09z",
        "specialist",
    ),
    "generalist": _disc(0.32, "generalist", "floor", 0.05),
    "third": _solid("M0-.38.38.3h-.76z", "third"),
    "wide": _solid("M-.19-.33h.38L.38 0 .19.33h-.38L-.38 0z", "wide"),
    "compass": _solid("M0-.4.34 0 0 .4-.34 0z", "compass"),
    "reader": _solid("M-.2-.38h.4v.18h.18v.4H.2v.18h-.4V.2h-.18v-.4h.18z", "reader"),
    "muted": _solid("M0-.36.35-.1.22.31h-.44L-.35-.1z", "muted"),
    "arrow": _line("M-.1-.2.12 0-.1.2", "arrow", 0.09),
    "best": _line(_ARROW, "generalist", 0.12),
    "misled": join(
        el("path", d="M-.5-.5h1v1h-1z", fill=colour("unseen"), opacity=0.32),
        _line(_ARROW, "unseen", 0.12),
    ),
    "unknown": el("g", _line(_QUESTION, "muted", 0.08), transform="scale(1.4)"),
    "solved": _badge("M-.19.02-.05.16.2-.14", "generalist", "card"),
    "failed": _badge(_CROSS, "card", "ink"),
    "lost": _badge(_QUESTION, "card", "ink"),
    "tie": _badge("M-.17-.1h.34M-.17.1h.34", "card", "ink"),
    "guess": el("g", _badge(_QUESTION, "ink", "card"), transform="scale(.75)"),
    "overruled": _solid("M0-.27.27 0 0 .27-.27 0z", "unseen"),
    "wall": el("path", d="M-.4-.4h.8v.8h-.8z", fill=colour("wall")),
    "added": el("path", d="M-.42-.42h.84v.84h-.84z", fill=colour("unseen")),
    "value": el("path", d="M-.4-.4h.8v.8h-.8z", fill=colour("value")),
    "rose": el("path", d="M-.4-.4h.8v.8h-.8z", fill=colour("rose")),
}


def mark(name: str, x: float, y: float, scale: float = 1, **attributes: object) -> Html:
    transform = f"translate({x:g} {y:g})" + (f"scale({scale:g})" if scale != 1 else "")
    return el("g", MARKS[name], transform=transform, **attributes)


def icon(name: str) -> Html:
    """A mark on its own, beside words that say what it means. The page must hold `icon_sheet`."""
    return el("svg", el("use", href=f"#mark-{name}"), class_="icon", aria_hidden="true")


def icon_sheet() -> Html:
    symbols = (
        el("symbol", shape, id=f"mark-{name}", viewBox="-.5 -.5 1 1")
        for name, shape in MARKS.items()
    )
    return el("svg", symbols, hidden=True)
