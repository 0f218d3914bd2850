"""A maze's walls and ends as compact SVG. Tile (row, col) is centred on x = col, y = row."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from sim.arrays import Bools
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import colour, in_light_colours
from sim.words import gettext, ngettext


class Drawable(Protocol):
    """What we need of a `Maze`. A maze shows itself with this module, which so can't import it."""

    @property
    def walls(self) -> Bools: ...
    @property
    def start(self) -> tuple[int, int]: ...
    @property
    def goal(self) -> tuple[int, int]: ...
    @property
    def shortest(self) -> int | None: ...


def board(
    maze: Drawable,
    *over: Content,
    label: str | None,
    under: Content = None,
    ends: Sequence[str] = ("start", "goal"),
    whole_border: bool = False,
) -> Html:
    """`label` says in words what the picture shows; None if the words are beside it."""
    view_box, ground, walls = _walls(maze.walls.tobytes(), *maze.walls.shape, whole_border)
    end_marks = [mark(end, *reversed(getattr(maze, end))) for end in ends]
    described = {"role": "img", "aria_label": label} if label else {"aria_hidden": "true"}
    return el(
        "svg",
        *(ground, under, walls, end_marks, over),
        viewBox=view_box,
        class_="board",
        stroke_linecap="round",
        stroke_linejoin="round",
        **described,
    )


def describe(maze: Drawable) -> str:
    rows, cols = maze.walls.shape
    places = {"start_row": maze.start[0], "start_column": maze.start[1]}
    places |= {"goal_row": maze.goal[0], "goal_column": maze.goal[1]}
    plan = gettext(
        "Maze of {rows} by {columns} tiles: start at row {start_row}, column {start_column}; "
        "goal at row {goal_row}, column {goal_column}.",
        rows=rows,
        columns=cols,
        **places,
    )
    if maze.shortest is None:
        return f"{plan} {gettext('It has no route.')}"
    route = ngettext(
        "Its shortest route has {n} step.", "Its shortest route has {n} steps.", maze.shortest
    )
    return f"{plan} {route}"


def maze_picture(maze: Drawable) -> str:
    """A maze as an SVG file of its own."""
    rows, cols = maze.walls.shape
    tile = min(22, 640 // max(rows, cols))
    picture = board(maze, label=describe(maze))
    namespace = "http://www.w3.org/2000/svg"
    return in_light_colours(
        el("svg", picture, xmlns=namespace, width=cols * tile, height=rows * tile)
    )


def tile_path(where: Bools) -> str:
    """Path data that, stroked one tile wide with square caps, covers the tiles in `where`."""
    return "".join(f"M{first} {row}h{length - 1}" for row, first, length in _runs(where))


@lru_cache(maxsize=256)
def _walls(packed: bytes, rows: int, cols: int, whole_border: bool) -> tuple[str, Html, Html]:
    walls = np.frombuffer(packed, bool).reshape(rows, cols)
    bordered = walls[[0, -1]].all() and walls[:, [0, -1]].all()
    margin = 0.15 if bordered and not whole_border else 0.75  # from the outer tiles' centres
    view_box = f"{-margin} {-margin} {cols - 1 + 2 * margin:g} {rows - 1 + 2 * margin:g}"
    ground = el("path", d=f"M-.5-.5h{cols}v{rows}h-{cols}z", fill=colour("floor"))
    if margin > 0.5:
        frame = el("path", d=f"M-.75-.75h{cols}.5v{rows}.5h-{cols}.5z", fill=colour("edge"))
        ground = join(frame, ground)
    # Runs along rows, then runs down columns for the walls that are left.
    beside = np.zeros_like(walls)
    beside[:, 1:] |= walls[:, :-1]
    beside[:, :-1] |= walls[:, 1:]
    path = tile_path(walls & beside) + "".join(
        f"M{col} {first}v{length - 1}" for col, first, length in _runs((walls & ~beside).T)
    )
    return view_box, ground, tile_layer(path, "wall")


def tile_layer(path: str, name: str, **attributes: object) -> Html:
    return el("path", d=path, stroke=colour(name), stroke_linecap="square", **attributes)


def _runs(where: Bools) -> list[tuple[int, int, int]]:
    """(row, first column, length) of each unbroken stretch of True."""
    rows, edges = np.nonzero(np.diff(where, axis=1, prepend=False, append=False))
    firsts, lengths = edges[::2], edges[1::2] - edges[::2]
    return list(zip(rows[::2].tolist(), firsts.tolist(), lengths.tolist(), strict=True))
