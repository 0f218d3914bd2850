"""A demonstration, on its maze and as a row of moves, with an agent's attention over it.

`attention` is (agent's moves, demonstration's steps), in percent. Each move is a frame, and the
last frame shows the most that each step got.
"""

from collections.abc import Callable
from math import sqrt

import numpy as np

from sim.arrays import Ints
from sim.mazes.maze import Maze
from sim.pictures.board import arrow_layer, arrow_path
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import colour

_FAINT = 2  # percent; less is not drawn
_TALLEST = 1.5  # a bar for all of its attention


def demonstration(maze: Maze, route: Ints, moves: Ints, attention: Ints) -> Content:
    """What is drawn on its maze: arrows, and discs whose area is the share of attention."""

    def disc(step: int, share: float) -> str:
        (y, x), r = divmod(int(route[step]), maze.walls.shape[1]), 0.9 * sqrt(share)
        return f"M{x - r:.2f} {y}a{r:.2f} {r:.2f} 0 1 0 0-.01z"

    arrows = np.full(maze.walls.shape, -1)
    arrows.flat[route] = moves
    return _gold(attention, disc, opacity=0.45), arrow_layer(arrow_path(arrows, arrows >= 0))


def tape(moves: Ints, attention: Ints) -> Html:
    """The moves in order, each under a bar."""

    def bar(step: int, share: float) -> str:
        return f"M{step - 0.36:.2f} -.55v-{_TALLEST * share:.2f}h.72V-.55z"

    boxes = "".join(f"M{step - 0.44:.2f} -.44h.88v.88h-.88z" for step in range(len(moves)))
    return el(
        "svg",
        el("path", d=boxes, fill=colour("rule")),
        arrow_layer(arrow_path(moves[None], moves[None] >= 0)),
        _gold(attention, bar, stroke=colour("goal-edge"), stroke_width=0.04),
        viewBox=f"-.5 {-0.6 - _TALLEST:g} {len(moves)} {1.1 + _TALLEST:g}",
        class_="tape result",
        stroke_linecap="round",
        stroke_linejoin="round",
        aria_hidden="true",
    )


def _gold(attention: Ints, shape: Callable[[int, float], str], **style: object) -> Html:
    frames = [
        "".join(shape(step, share / 100) for step, share in enumerate(shares) if share >= _FAINT)
        for shares in [*attention.tolist(), attention.max(axis=0).tolist()]
    ]
    return el(
        "path",
        d=frames[-1],
        fill=colour("value"),
        data_frames={"d": frames},
        class_="attention",
        **style,
    )
