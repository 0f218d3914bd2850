"""Close-ups of what a vote table senses, and of its votes. Each takes one entry per frame."""

import math
from collections.abc import Sequence

from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVES
from sim.pictures.characters import character
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import colour
from sim.words import gettext
from sim.world.senses import AROUND, compass_readings, read_compass, walls_around


def picture(*content: Content, half_width: float, half_height: float) -> Html:
    """A frame for the parts below, with the agent's tile in the middle."""
    box = f"{-half_width:g} {-half_height:g} {2 * half_width:g} {2 * half_height:g}"
    return el("svg", content, viewBox=box, class_="senses", aria_hidden="true")


def sensed(maze: Mazes, tiles: Sequence[int], by_position: bool) -> Content:
    """The situation on `tiles` of the first maze."""
    floor = el(
        "path",
        d="M-1.5-1.5h3v3h-3z",
        fill=colour("floor"),
        stroke=colour("edge"),
        stroke_width=0.03,
    )
    if by_position:
        rows = [gettext("row {n}", n=tile // maze.cols) for tile in tiles]
        cols = [gettext("col {n}", n=tile % maze.cols) for tile in tiles]
        return floor, _text(rows, 0, -0.45, 0.7), _text(cols, 0, 0.45, 0.7)
    walls = [_walls(around) for around in walls_around(maze)[0, tiles].tolist()]
    turns = [_turn(reading) for reading in compass_readings(maze)[0, tiles].tolist()]
    needle = el(
        "path",
        d="M.25-.2 1.2 0 .25.2z",
        fill=colour("goal"),
        stroke=colour("goal-edge"),
        stroke_width=0.04,
        transform=turns[-1],
        data_frames=_frames(transform=turns),
    )
    around = el("path", d=walls[-1], fill=colour("wall"), data_frames=_frames(d=walls))
    return floor, around, needle, character("generalist", scale=0.65)


def ballot(votes: Sequence[Sequence[int]], chosen: Sequence[int]) -> Content:
    """The votes for each move, on that side of `sensed`. The chosen move has an arrow."""
    return [
        _text(
            [
                f"{'↑→↓←'[move] * (made == move)}{counts[move]}"
                for counts, made in zip(votes, chosen, strict=True)
            ],
            x=right * 1.7,
            y=down * 2,
            size=0.6,
            anchor=("middle", "start", "end")[right],
        )
        for move, (down, right) in enumerate(MOVES)
    ]


def arrows(votes: Sequence[int]) -> Content:
    """One arrow for each move, longer for more votes, with the count at its tip."""
    shapes: list[Content] = []
    for move, ((down, right), count) in enumerate(zip(MOVES, votes, strict=True)):
        tip = 0.6 + 0.45 * count / max(*votes, 1)
        arrow = el(
            "path",
            d=f"M0-.4V-{tip:.2f}m-.18.18.18-.18.18.18",
            transform=f"rotate({90 * move})",
            fill="none",
            stroke=colour("generalist" if count else "rule"),
            stroke_width=0.12,
        )
        size = 0.62 if max(votes) < 100 else 0.45
        shapes += [arrow, _text([str(count)], right * (tip + 0.5), down * (tip + 0.38), size)]
    return shapes, character("generalist", scale=0.55)


def _walls(around: int) -> str:
    tiles = (place for bit, place in enumerate(AROUND) if around >> bit & 1)
    return "".join(f"M{x - 0.5} {y - 0.5}h1v1h-1z" for y, x in tiles)


def _turn(reading: int) -> str:
    down, right, farther_vertically = read_compass(reading)
    heading = (2 * down, right) if farther_vertically else (down, 2 * right)
    return f"rotate({math.degrees(math.atan2(*heading)):.0f})"


def _text(texts: Sequence[str], x: float, y: float, size: float, anchor: str = "middle") -> Html:
    style = {"text_anchor": anchor, "font_size": size, "font_weight": 600, "fill": colour("ink")}
    return el("text", texts[-1], x=x, y=y + 0.35 * size, data_frames=_frames(text=texts), **style)


def _frames(**tracks: Sequence[str]) -> dict[str, Sequence[str]] | None:
    return tracks if any(len(track) > 1 for track in tracks.values()) else None
