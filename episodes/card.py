"""The picture of a shared link: the Specialist at home, and in the first new maze that stops it."""

import io
import math

import numpy as np
from PIL import Image, ImageDraw

from sim.experiments import maze_swap
from sim.pictures.palette import COLOURS
from sim.world.rollout import Ending, Rollouts

SIZE = (1200, 630)  # what Open Graph asks for
_FINE = 3  # Pillow smooths no edges, so we draw larger and shrink


def draw(seed: int) -> bytes:
    """A PNG. It has no words, so it serves every language."""
    image = Image.new("RGB", (SIZE[0] * _FINE, SIZE[1] * _FINE), _colour("wall"))
    for left, walls, count in ((25, "home", 1), (600, "new", maze_swap.BATCH)):
        attempts = maze_swap.measure(maze_swap.Case(seed, walls, 0, count)).attempts
        assert attempts is not None
        shown = int(np.argmax((attempts.endings == Ending.HIT_WALL) & (attempts.steps > 5)))
        image.paste(_board(attempts, shown, 575 * _FINE), (left * _FINE, 28 * _FINE))
    image.reduce(_FINE).quantize(64).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def _board(attempts: Rollouts, index: int, side: int) -> Image.Image:
    maze, image = attempts.mazes[index], Image.new("RGB", (side, side), _colour("wall"))
    pen, tile = ImageDraw.Draw(image), side / len(maze.walls)

    def box(x: float, y: float, half: float) -> list[float]:
        return [(at + 0.5 + way * half) * tile for way in (-1, 1) for at in (x, y)]

    for row, col in np.argwhere(~maze.walls).tolist():
        pen.rectangle(box(col, row, 0.5), _colour("floor"))
    row, col = maze.goal
    corners = [(0.46 if n % 2 else 0.2, n * math.pi / 5) for n in range(10)]
    star = [box(col + r * math.sin(turn), row + r * math.cos(turn), 0)[:2] for r, turn in corners]
    pen.polygon([(x, y) for x, y in star], _colour("goal"))
    route = [divmod(at, attempts.mazes.cols) for at in attempts.route(index)]
    line = [((col + 0.5) * tile, (row + 0.5) * tile) for row, col in route]
    pen.line(line, _colour("specialist"), round(tile / 4), "curve")
    row, col = route[-1]
    pen.rounded_rectangle(box(col, row, 0.42), tile / 6, _colour("specialist"))
    for eye in (-0.17, 0.17):
        pen.ellipse(box(col + eye, row - 0.12, 0.08), _colour("card"))
    has_won = attempts.endings[index] == Ending.SOLVED
    mouth = box(col, row + (0.03 if has_won else 0.34), 0.23)
    pen.arc(mouth, *((20, 160) if has_won else (215, 325)), _colour("card"), round(tile / 14))
    return image


def _colour(name: str) -> str:
    return COLOURS[name][0]
