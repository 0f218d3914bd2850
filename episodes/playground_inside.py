"""The Playground's look inside: what the agent senses on one tile, its odds, and what mattered."""

from collections.abc import Sequence

import numpy as np

from app.ui import parts
from episodes.training import WHO, tiles, tracked
from sim.agents.sensors import Wiring
from sim.formats.rounding import percent
from sim.mazes.maze import Maze
from sim.mazes.solver import MOVES
from sim.measure.inside import Look
from sim.pictures.board import tile_path
from sim.pictures.characters import character
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import colour
from sim.pictures.plan import tile_layer
from sim.words import N_, gettext

SENSES = {
    "walls": N_("Walls"),
    "goal": N_("Goal"),
    "footprints": N_("Footprints"),
    "position": N_("Position"),
}
_MOVES = (("↑", N_("up")), ("→", N_("right")), ("↓", N_("down")), ("←", N_("left")))
_MATTERS = (2, 6, 15, 35)  # percent, from which a tile's dot is drawn larger
_DOTS = [
    ({str(level): "h0"}, {"stroke": colour("rose"), "stroke_width": 0.1 + 0.17 * level})
    for level in range(1, len(_MATTERS) + 1)
]


def panel(maze: Maze, tile: int, wiring: Wiring, looks: Sequence[Look]) -> Html:
    """`looks` has one for each frame of the film, or just one."""
    odds = (
        _bar(el("span", arrow, role="img", aria_label=gettext(name)), [e.odds[at] for e in looks])
        for at, (arrow, name) in enumerate(_MOVES)
    )
    senses = (_bar(gettext(SENSES[name]), [e.senses[name] for e in looks]) for name in wiring.sizes)
    how = gettext("How much of its odds would move elsewhere if this were covered.")
    return join(
        el("div", parts.heading(gettext("What it senses")), _view(maze, tile, wiring, looks)),
        el("div", parts.heading(gettext("Its odds")), el("div", odds, class_="bars")),
        el(
            "div",
            parts.heading(gettext("What mattered")),
            el("div", senses, class_="bars"),
            class_="mattered",
            title=how,
        ),
    )


def ring(maze: Maze, tile: int, view: int) -> Html:
    """Marks the tile on its board, with the edge of the view from there."""
    row, col = divmod(tile, maze.walls.shape[1])
    squares = (f"M{col - side / 2} {row - side / 2}h{side}v{side}h-{side}z" for side in (1, view))
    return el("path", d="".join(squares), fill="none", stroke=colour("rose"), stroke_width=0.16)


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
