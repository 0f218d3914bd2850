"""The reader's own run, in a fog that shows only what the Generalist senses.

Python works out what is sensed on every tile, and the verdict for every finishing time.
static/js/widgets/fog.js moves the reader's piece and looks them up.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.ui import parts
from sim.formats import code
from sim.mazes.maze import Maze, Mazes
from sim.mazes.solver import MOVES
from sim.pictures.board import trail
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el
from sim.pictures.palette import colour
from sim.pictures.plan import tile_layer, tile_path
from sim.world.rollout import BUDGET, Rollouts
from sim.world.senses import compass_readings, read_compass

WAYS = ("up", "right", "down", "left")  # in the order of MOVES
VIEW = 5  # tiles across the picture: the three that are sensed, and a ring of fog


def fog(rivals: Mapping[str, Rollouts], names: Mapping[str, str]) -> Html:
    """`rivals` holds each agent's attempt at the same maze."""
    mazes = next(iter(rivals.values())).mazes
    maze, shortest = mazes[0], int(mazes.shortest[0])
    budget, tiles = BUDGET * shortest, _senses(mazes)
    start = _place(maze.start)
    others = " ".join(f"The {names[who]} {parts.outcome(each)}." for who, each in rivals.items())
    course = {
        "tiles": tiles,
        "start": start,
        "goal": _place(maze.goal),
        "budget": budget,
        "arrivals": {steps: _arrival(steps, rivals) for steps in range(shortest, budget + 1)},
        "others": f"{others} The shortest route is {parts.steps(shortest)}.",
    }
    pad = (
        el("button", "↑→↓←"[move], type="button", aria_label=way.title(), data_move=move)
        for move, way in enumerate(WAYS)
    )
    how = (
        "You sense only what the Generalist does. The gold needle is your compass: it points at "
        "the goal, through any walls. Dots count your visits. Arrow keys and swipes work too."
    )
    return el(
        "div",
        el(
            "div",
            _picture(maze, rivals, tiles[start]["angle"]),
            class_="foggy result",
            tabindex=0,
            role="application",
            aria_label="Your run. Arrow keys move.",
        ),
        el("div", pad, class_="pad", role="group", aria_label="Move"),
        el(
            "div",
            parts.stat(budget, "steps left"),
            el("button", "Give up", type="button", data_give_up=True),
            class_="left",
        ),
        el("p", tiles[start]["says"], class_="says result", aria_live="polite"),
        el("p", how, class_="aside how"),
        class_="fog",
        data_fog=course,
        data_keep=f"{code.encode(maze)} {others}",  # drawing this race again leaves the run alone
        data_reveals="you draw",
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
        toward = [("up", "", "down")[down + 1], ("left", "", "right")[right + 1]]
        if is_farther_vertically:
            down *= 2
        else:
            right, toward = 2 * right, toward[::-1]
        goal = f"{toward[0]}, and a little {toward[1]}" if all(toward) else "".join(toward)
        ways = " or ".join(way for way, tile in zip(WAYS, beside, strict=True) if tile in free)
        tiles[_place((row, col))] = {
            "to": [_place(tile) if tile in free else None for tile in beside],
            "angle": round(math.degrees(math.atan2(right, -down))),
            "says": f"The compass points {goal}. You can go {ways}.",
        }
    return tiles


def _arrival(steps: int, rivals: Mapping[str, Rollouts]) -> str:
    best = min(each.steps[0] if each.solved[0] else math.inf for each in rivals.values())
    verdict = "You win!" if steps < best else "You tie for first." if steps == best else ""
    return f"{verdict or 'Not first this time.'} You reached the goal in {parts.steps(steps)}."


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
        el("g", mark("reader", 0, 0, 0.9), class_="piece"),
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
