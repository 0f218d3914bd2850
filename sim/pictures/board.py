"""What is drawn on a maze's plan: arrows, shades, trails and runners.

A picture always shows its last frame. The page's player animates it from these attributes:
`data-in` (shown from that frame on), `data-frames` (attributes' values, or the text, in each
frame) and `data-route` (a runner's tiles, one a frame from `data-begin`).
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sim.arrays import Bools, Floats, Ints
from sim.mazes.solver import MOVES
from sim.pictures.characters import character
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el, join
from sim.pictures.palette import colour
from sim.pictures.plan import board as board
from sim.pictures.plan import describe as describe
from sim.pictures.plan import maze_picture as maze_picture
from sim.pictures.plan import tile_layer
from sim.pictures.plan import tile_path as tile_path
from sim.world.rollout import Ending, Rollouts

SHADES = 8
CHEVRONS = (  # from a tile's centre, for each move
    "m-.18.1.18-.2.18.2",
    "m-.1-.18.2.18-.2.18",
    "m-.18-.1.18.2.18-.2",
    "m.1-.18-.2.18.2.18",
)


def arrow_path(arrows: Ints, where: Bools) -> str:
    """Path data for the (rows, cols) arrows, on the tiles in `where`."""
    shown = where & (arrows >= 0)
    tiles = zip(np.argwhere(shown).tolist(), arrows[shown].tolist(), strict=True)
    return "".join(f"M{col} {row}{CHEVRONS[move]}" for (row, col), move in tiles)


def arrow_layer(path: str, **attributes: object) -> Html:
    return el("path", d=path, fill="none", stroke=colour("arrow"), stroke_width=0.07, **attributes)


def shade_layer(path: str, strength: float, **attributes: object) -> Html:
    return tile_layer(path, "value", opacity=round(float(strength), 2), **attributes)


def shade_levels(nearness: Floats) -> Ints:
    """Numbers from 0 to 1 as shades from 1 to SHADES; NaN is 0, unshaded."""
    return np.where(np.isnan(nearness), 0, 1 + nearness * (SHADES - 1)).round().astype(int)


def trail_path(route: Sequence[int], cols: int) -> str:
    """A jump, such as a shove, leaves a gap."""
    steps = {1: "h1", -1: "h-1", cols: "v1", -cols: "v-1"}
    return f"M{route[0] % cols} {route[0] // cols}" + "".join(
        [steps.get(b - a) or f"M{b % cols} {b // cols}" for a, b in pairwise(route)]
    )


def trail(route: Sequence[int], cols: int, who: str, width: float) -> Html:
    """A route that is not animated."""
    path = trail_path(route, cols)
    return el("path", d=path, fill="none", stroke=colour(who), stroke_width=width)


def runner(episodes: Rollouts, episode: int, who: str, begin: int = 0, shift: float = 0) -> Html:
    """An agent and its trail, then a mark where and why it stopped. `who` names its character.

    Runners that share a maze each `shift` a little along the diagonal, so that all can be seen.
    """
    cols, ending = episodes.mazes.cols, episodes.endings[episode]
    places = [(tile % cols, tile // cols) for tile in episodes.route(episode)]
    points = " ".join(f"{x},{y}" for x, y in places)
    x, y = places[-1]
    last_frame, stop = begin + max(len(places) - 1, 1), None
    if ending == Ending.HIT_WALL:
        down, right = MOVES[episodes.moves[episode, episodes.steps[episode]]]
        stop = mark("failed", x + right * 0.9, y + down * 0.9, 0.7, data_in=last_frame)
    elif ending != Ending.NO_ROUTE:
        name = {Ending.SOLVED: "solved", Ending.NO_ARROW: "lost"}.get(ending, "failed")
        beside = x + (0.75 if x < cols - 2 else -0.75), y + (-0.65 if y > 1 else 0.65)
        stop = mark(name, *beside, 0.7, data_in=last_frame)
    line = el(
        "polyline", points=points, fill="none", stroke=colour(who), stroke_width=0.22, opacity=0.7
    )
    mood = "cheer" if ending == Ending.SOLVED else "wince"
    body = el("g", character(who, mood, 0.82 if shift else 1), transform=f"translate({x} {y})")
    moving = el("g", line, body, data_route=points, data_begin=begin, data_ends=mood)
    return (
        el("g", moving, stop, transform=f"translate({shift:g} {shift:g})")
        if shift
        else join(moving, stop)
    )
