"""The reader's own run, in a fog that shows only what the Generalist senses.

Python works out what is sensed on every tile, and the verdict for every finishing time.
static/js/widgets/fog.js moves the reader's piece and looks them up.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.ui import parts
from app.ui.scene import Scene
from sim.formats import code
from sim.mazes.maze import Maze, Mazes
from sim.mazes.solver import MOVES
from sim.pictures.board import trail
from sim.pictures.characters import character
from sim.pictures.marks import icon, mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import colour
from sim.pictures.plan import tile_layer, tile_path
from sim.words import N_, gettext, ngettext
from sim.world.rollout import BUDGET, Rollouts
from sim.world.senses import compass_readings, read_compass

WAYS = (N_("Up"), N_("Right"), N_("Down"), N_("Left"))  # in the order of MOVES
VIEW = 5  # tiles across the picture: the three that are sensed, and a ring of fog


def scene(rivals: Mapping[str, Rollouts], names: Mapping[str, str], again: Content) -> Scene:
    """`rivals` holds each agent's attempt at the same maze."""
    mazes = next(iter(rivals.values())).mazes
    maze, shortest = mazes[0], int(mazes.shortest[0])
    budget, tiles, start = BUDGET * shortest, _senses(mazes), _place(maze.start)
    course = {
        "maze": code.encode(maze),
        "tiles": tiles,
        "start": start,
        "goal": _place(maze.goal),
        "budget": budget,
        "arrivals": {steps: _arrival(steps, rivals) for steps in range(shortest, budget + 1)},
    }
    view = el(
        "div",
        _picture(maze, rivals, tiles[start]["angle"]),
        class_="foggy",
        tabindex=0,
        role="application",
        aria_label=gettext("Your run. Arrow keys move."),
        data_fog=course,
    )
    times = (
        parts.stat(int(each.steps[0]) if each.solved[0] else "–", (icon(who), gettext(names[who])))
        for who, each in rivals.items()
    )
    pad = (
        el("button", "↑→↓←"[move], type="button", aria_label=gettext(WAYS[move]), data_move=move)
        for move in (3, 0, 2, 1)
    )
    give_up = el("button", gettext("Give up"), type="button", data_give_up=True)
    return Scene(
        question=gettext("Can you beat them with only the Generalist’s senses?"),
        picture=el("div", view, class_="fit result"),
        answer=gettext(
            "The gold needle points at the goal, through any walls. Dots count your visits."
        ),
        numbers=(
            el("div", parts.stat(budget, gettext("steps left")), class_="stats in-fog"),
            el(
                "div",
                times,
                parts.stat(shortest, gettext("shortest route"), "muted"),
                class_="stats fog-lifted",
            ),
        ),
        controls=(
            el("div", pad, class_="row pad in-fog"),
            parts.row(el("div", give_up, class_="in-fog"), again),
        ),
    )


def _place(position: tuple[int, int]) -> str:
    return f"{position[1]},{position[0]}"


def _senses(mazes: Mazes) -> dict[str, dict[str, Any]]:
    """For each free tile: where each move leads, the compass needle's angle, and both in words."""
    readings = compass_readings(mazes).reshape(mazes.rows, mazes.cols)
    free = {(row, col) for row, col in np.argwhere(~mazes.walls[0]).tolist()}
    tiles: dict[str, dict[str, Any]] = {}
    for row, col in sorted(free):
        beside = [(row + down, col + right) for down, right in MOVES]
        down, right, is_farther_vertically = read_compass(int(readings[row, col]))
        down, right = (2 * down, right) if is_farther_vertically else (down, 2 * right)
        angle = round(math.degrees(math.atan2(right, -down)))
        ways = [gettext(way) for way, tile in zip(WAYS, beside, strict=True) if tile in free]
        tiles[_place((row, col))] = {
            "to": [_place(tile) if tile in free else None for tile in beside],
            "angle": angle,
            "says": gettext(
                "The goal is toward {hour} o’clock. Open ways: {ways}.",
                hour=round(angle / 30) % 12 or 12,
                ways=", ".join(ways),
            ),
        }
    return tiles


def _arrival(steps: int, rivals: Mapping[str, Rollouts]) -> str:
    best = min(each.steps[0] if each.solved[0] else math.inf for each in rivals.values())
    verdict = N_("You win!") if steps < best else N_("You tie for first.")
    if steps > best:
        verdict = N_("Not first this time.")
    taken = ngettext(
        "You reached the goal in {n} step.", "You reached the goal in {n} steps.", steps
    )
    return f"{gettext(verdict)} {taken}"


def _picture(maze: Maze, rivals: Mapping[str, Rollouts], angle: int) -> Html:
    """The reader stays in the middle and the maze slides by, until the fog lifts."""
    side = len(maze.walls)
    trails = []
    for (who, attempt), shift in zip(rivals.items(), (-0.24, 0.24, 0.12), strict=False):
        row, col = divmod(attempt.route(0)[-1], side)
        route = trail(attempt.route(0), side, who, 0.15), mark(who, col, row, 0.8)
        trails.append(el("g", route, transform=f"translate({shift} {shift})"))
    ends = (mark(end, *reversed(getattr(maze, end))) for end in ("start", "goal"))
    own_trail = el("polyline", fill="none", stroke=colour("reader"), stroke_width=0.15)
    row, col = maze.start
    world = el(
        "g",
        el("rect", x=-0.5, y=-0.5, width=side, height=side, fill=colour("floor")),
        tile_layer(tile_path(maze.walls), "wall", stroke_width=1.01),
        el("g", ends, trails, own_trail, class_="hidden-in-fog"),
        el("g", character("reader", scale=0.6), class_="piece"),
        class_="world",
    )
    needle = el(
        "path", d="M0-2.4l.34.72L0-1.84l-.34.16z", fill=colour("goal"), stroke=colour("goal-edge")
    )
    mist = el(
        "g",
        el("path", d="M-3-3h6v6h-6zM-1.5-1.5h3v3h-3z", fill=colour("rule"), fill_rule="evenodd"),
        el("g", needle, class_="needle", transform=f"rotate({angle})", stroke_width=0.04),
        (el("text", x=right, y=down, dy=".35em") for down, right in MOVES),
        class_="mist",
    )
    return el(
        "svg",
        world,
        mist,
        viewBox=f"{-VIEW / 2} {-VIEW / 2} {VIEW} {VIEW}",
        class_="board",
        style=f"--x:{col}px;--y:{row}px;--middle:{side // 2}px;--whole:{VIEW / (side - 0.7):.4f}",
        stroke_linecap="round",
        stroke_linejoin="round",
        aria_hidden="true",
    )
