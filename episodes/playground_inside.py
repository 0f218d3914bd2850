"""The Playground's look inside: what the agent senses on one tile, its odds, and what mattered."""

from collections.abc import Sequence

import numpy as np

from app.ui import parts
from episodes.playground_controls import Settings
from episodes.playground_words import best
from episodes.training import WHO, frames, tiles, tracked
from sim.agents.sensors import Wiring
from sim.experiments.playground import EXAM, VALIDATION, Result
from sim.formats.rounding import percent
from sim.mazes.maze import Maze, Mazes
from sim.mazes.solver import MOVES
from sim.measure.inside import Look, look
from sim.pictures.board import tile_path
from sim.pictures.characters import character
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import COLOURS, colour
from sim.pictures.plan import tile_layer
from sim.words import N_, gettext

SENSES = {
    "walls": N_("Walls"),
    "goal": N_("Goal"),
    "footprints": N_("Footprints"),
    "position": N_("Position"),
}
_MOVES = (("↑", N_("up")), ("→", N_("right")), ("↓", N_("down")), ("←", N_("left")))
_ROSE = COLOURS["rose"][0]  # in either theme, since it must show on walls and on floor
_MATTERS = (6, 11, 18, 30)  # percent, from which a tile's dot is drawn larger
_DOTS = [
    ({str(level): "h0"}, {"stroke": _ROSE, "stroke_width": 0.1 + 0.14 * level})
    for level in range(1, len(_MATTERS) + 1)
]


def of_tile(settings: Settings, result: Result) -> tuple[Html, list[Content]]:
    """The panel, and a mark for each board. Until a tile is picked, it is the new maze's start."""
    side, rings = int(settings.side == "new"), list[Content]([None, None])
    maze, tile, wiring = result.mazes[side], settings.tile, settings.recipe.wiring
    if not (0 <= tile < maze.walls.size and maze.distance.flat[tile] > 0):
        looks = [result.sights[at].start for at in frames(result)]
        shown = _close_up(result.mazes[1], result.sights[0].new.route[0], wiring, looks)
        return _panel(gettext("At the start. Tap any tile."), shown, is_asked=False), rings
    row, col = divmod(tile, maze.walls.shape[1])
    squares = (f"M{col - n / 2} {row - n / 2}h{n}v{n}h-{n}z" for n in (1, wiring.view))
    rings[side] = el("path", d="".join(squares), fill="none", stroke=_ROSE, stroke_width=0.16)
    if not (result.agent and result.index < len(result.sights)):
        return _panel(gettext("Training to this point…"), None), rings
    sight = result.sights[result.index]
    route = (sight.new if side else sight.training).route
    shown = _close_up(maze, tile, wiring, [look(result.agent, Mazes.of([maze]), 0, tile, route)])
    return _panel(gettext("At row {row}, column {column}", row=row, column=col), shown), rings


def exam(result: Result, score: float) -> Html:
    """In the same place: the final exam, beside the best that was seen while tuning."""
    tuned = gettext("your best, in {count} validation mazes", count=VALIDATION)
    tested = gettext("this agent, in {count} test mazes", count=EXAM)
    marks = (
        el(
            "div",
            parts.stat(percent(rate), meaning, tone),
            el("i", style=f"--share:{100 * rate:g}"),
        )
        for rate, meaning, tone in ((best(result)[0], tuned, "muted"), (score, tested, "unseen"))
    )
    return _panel(gettext("Final exam"), el("div", marks, class_="exam"), control=None)


def _panel(
    title: str, shown: Content, is_asked: bool = True, control: str | None = "inside"
) -> Html:
    close = el("button", gettext("Close"), type="button", class_="plain", data_closes=True)
    top = el("p", el("span", title, aria_live="polite"), close if is_asked else None)
    kind = "inside result asked" if is_asked else "inside result"
    return el("div", top, shown, class_=kind, data_control=control)


def _close_up(maze: Maze, tile: int, wiring: Wiring, looks: Sequence[Look]) -> Html:
    """`looks` has one for each frame of the film, or just one."""
    odds = (
        _bar(el("span", arrow, role="img", aria_label=gettext(name)), [e.odds[at] for e in looks])
        for at, (arrow, name) in enumerate(_MOVES)
    )
    senses = (_bar(gettext(SENSES[name]), [e.senses[name] for e in looks]) for name in wiring.sizes)
    mattered = parts.heading(gettext("What mattered")), el("div", senses, class_="bars")
    return join(
        el("div", parts.heading(gettext("What it senses")), _view(maze, tile, wiring, looks)),
        el("div", parts.heading(gettext("Its odds")), el("div", odds, class_="bars")),
        el("div", mattered, class_="mattered"),
    )


def _view(maze: Maze, tile: int, wiring: Wiring, looks: Sequence[Look]) -> Html:
    (row, col), side = divmod(tile, maze.walls.shape[1]), wiring.view
    reach = side // 2
    walls = np.pad(maze.walls, reach, constant_values=True)[row : row + side, col : col + side]
    mattered = np.frombuffer(b"".join(each.walls for each in looks), np.uint8)
    letters = ord("0") + np.searchsorted(_MATTERS, mattered, side="right")
    places = [f"{x} {y}" for y in range(side) for x in range(side)]
    marks: list[Content] = []
    if wiring.goal:  # where it is, or on the rim in its direction
        down, right = maze.goal[0] - row, maze.goal[1] - col
        far = max(abs(down), abs(right))
        scale = 1 if far <= reach else (reach + 0.62) / far
        marks.append(mark("goal", reach + right * scale, reach + down * scale, side / 6))
    for (down, right), count in zip(MOVES, looks[-1].footprints, strict=True):
        if count and wiring.footprints:
            prints = "".join(
                f"M{reach + right + x} {reach + down + 0.3}h0" for x in (0, -0.25, 0.25)[:count]
            )
            marks.append(el("path", d=prints, stroke=colour(WHO), stroke_width=0.2))
    square = {"x": -0.5, "y": -0.5, "width": side, "height": side}
    return el(
        "svg",
        el("rect", fill=colour("floor"), **square),
        tile_layer(tile_path(walls), "wall"),
        el("rect", fill="none", stroke=colour("edge"), stroke_width=0.04, **square),
        tiles(places, letters.astype(np.uint8).tobytes(), _DOTS),
        marks,
        el("g", character(WHO, scale=0.8), transform=f"translate({reach} {reach})"),
        viewBox=f"-.5 -.5 {side} {side}",
        overflow="visible",
        stroke_linecap="round",
        class_="senses",
        role="img",
        aria_label=gettext("The tiles around it. A larger dot marks one that mattered more."),
    )


def _bar(label: Content, shares: Sequence[int]) -> Html:
    words = {share: percent(share / 100) for share in set(shares)}
    return join(
        el("span", label),
        tracked("i", {"style": [f"--share:{share}" for share in shares]}),
        tracked("b", {"text": [words[share] for share in shares]}),
    )
