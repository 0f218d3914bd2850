"""A maze and its overlays as compact SVG. Tile (row, col) is centred on x = col, y = row.

A picture always shows its last frame. The page's player animates it from these attributes:
`data-in` (shown from that frame on), `data-frames` (attributes' values, or the text, in each
frame) and `data-route` (a runner's tiles, one a frame from `data-begin`).
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Maze
from sim.mazes.solver import MOVES
from sim.pictures.marks import MARKS, mark
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import colour, in_light_colours
from sim.world.rollout import Ending, Rollouts

SHADES = 8
_CHEVRONS = (  # from a tile's centre, for each move
    "m-.18.1.18-.2.18.2",
    "m-.1-.18.2.18-.2.18",
    "m-.18-.1.18.2.18-.2",
    "m.1-.18-.2.18.2.18",
)


def board(
    maze: Maze,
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


def describe(maze: Maze) -> str:
    rows, cols = maze.walls.shape
    route = "no route" if maze.shortest is None else f"shortest route {maze.shortest} steps"
    return (
        f"Maze of {rows} by {cols} tiles: start at row {maze.start[0]}, column {maze.start[1]}; "
        f"goal at row {maze.goal[0]}, column {maze.goal[1]}; {route}."
    )


def maze_picture(maze: Maze) -> str:
    """A maze as an SVG file of its own."""
    rows, cols = maze.walls.shape
    tile = min(22, 640 // max(rows, cols))
    picture = board(maze, label=describe(maze))
    namespace = "http://www.w3.org/2000/svg"
    return in_light_colours(
        el("svg", picture, xmlns=namespace, width=cols * tile, height=rows * tile)
    )


def arrow_path(arrows: Ints, where: Bools) -> str:
    """Path data for the (rows, cols) arrows, on the tiles in `where`."""
    shown = where & (arrows >= 0)
    tiles = zip(np.argwhere(shown).tolist(), arrows[shown].tolist(), strict=True)
    return "".join(f"M{col} {row}{_CHEVRONS[move]}" for (row, col), move in tiles)


def arrow_layer(path: str, **attributes: object) -> Html:
    return el("path", d=path, fill="none", stroke=colour("arrow"), stroke_width=0.07, **attributes)


def tile_path(where: Bools) -> str:
    """Path data that, stroked one tile wide with square caps, covers the tiles in `where`."""
    return "".join(f"M{first} {row}h{length - 1}" for row, first, length in _runs(where))


def shade_layer(path: str, strength: float, **attributes: object) -> Html:
    return _tiles(path, "value", opacity=round(float(strength), 2), **attributes)


def shade_levels(nearness: Floats) -> Ints:
    """Numbers from 0 to 1 as shades from 1 to SHADES; NaN is 0, unshaded."""
    return np.where(np.isnan(nearness), 0, 1 + nearness * (SHADES - 1)).round().astype(int)


def trail(route: Sequence[int], cols: int, who: str, width: float) -> Html:
    """A route that is not animated. A jump, such as a shove, leaves a gap."""
    steps = {1: "h1", -1: "h-1", cols: "v1", -cols: "v-1"}
    path = f"M{route[0] % cols} {route[0] // cols}" + "".join(
        [steps.get(b - a) or f"M{b % cols} {b // cols}" for a, b in pairwise(route)]
    )
    return el("path", d=path, fill="none", stroke=colour(who), stroke_width=width)


def runner(episodes: Rollouts, episode: int, who: str, begin: int = 0) -> Html:
    """An agent and its trail, then a mark where and why it stopped. `who` names its mark."""
    cols = episodes.mazes.cols
    places = [(tile % cols, tile // cols) for tile in episodes.route(episode)]
    points = " ".join(f"{x},{y}" for x, y in places)
    x, y = places[-1]
    ending, last_frame = episodes.endings[episode], begin + len(places) - 1
    stop = None
    if ending == Ending.HIT_WALL:
        down, right = MOVES[episodes.moves[episode, episodes.steps[episode]]]
        stop = mark("failed", x + right * 0.8, y + down * 0.8, 0.85, data_in=last_frame)
    elif ending != Ending.NO_ROUTE:
        name = {Ending.SOLVED: "solved", Ending.NO_ARROW: "lost"}.get(ending, "failed")
        stop = mark(name, x + 0.45, y - 0.45, 0.75, data_in=last_frame)
    line = el(
        "polyline", points=points, fill="none", stroke=colour(who), stroke_width=0.22, opacity=0.7
    )
    body = el("g", MARKS[who], transform=f"translate({x} {y})")
    return join(el("g", line, body, data_route=points, data_begin=begin), stop)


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
    return view_box, ground, _tiles(path, "wall")


def _tiles(path: str, name: str, **attributes: object) -> Html:
    return el("path", d=path, stroke=colour(name), stroke_linecap="square", **attributes)


def _runs(where: Bools) -> list[tuple[int, int, int]]:
    """(row, first column, length) of each unbroken stretch of True."""
    rows, edges = np.nonzero(np.diff(where, axis=1, prepend=False, append=False))
    firsts, lengths = edges[::2], edges[1::2] - edges[::2]
    return list(zip(rows[::2].tolist(), firsts.tolist(), lengths.tolist(), strict=True))
