"""How the dial introduces the Generalist, in three pictures."""

import numpy as np

from app.ui import situation
from sim.experiments.diversity_dial import Result, Settings
from sim.mazes.maze import Mazes
from sim.pictures.board import board
from sim.pictures.characters import character
from sim.pictures.markup import Html, el
from sim.pictures.window import still_window
from sim.words import gettext
from sim.world.senses import OPEN_MOVES, walls_around


def primer(settings: Settings, result: Result) -> Html:
    """What it senses on one tile of Maze A, and the votes that it has for that."""
    maze_a, by_position = result.first_mazes.first(1), settings.senses == "position"
    tile = _central_junction(maze_a)
    row, col = divmod(tile, maze_a.cols)
    seen = still_window(maze_a, tile, "generalist", reach=0 if by_position else 1)
    agent = el("g", character("generalist"), transform=f"translate({col} {row})")
    sensed = situation.sensed(maze_a, [tile], by_position)
    votes = situation.arrows(result.votes_in_a[tile].astype(int).tolist())
    senses = gettext("It senses the 8 tiles around it, and which way the goal lies.")
    also = gettext("Together, these make its situation.")
    if by_position:
        senses = gettext("It senses only which tile it is on.")
        also = gettext("That position is its whole situation.")
    cards = (
        (board(maze_a[0], seen, agent, label=None, ends=("goal",)), senses),
        (situation.picture(sensed, half_width=1.55, half_height=1.55), also),
        (
            situation.picture(votes, half_width=2, half_height=2),
            gettext("Training tiles with this situation vote for their best moves."),
        ),
    )
    items = (el("li", shown, el("p", words)) for shown, words in cards)
    return el("div", el("ol", items, class_="primer"), class_="fit result")


def _central_junction(maze: Mazes) -> int:
    """Of the tiles with three ways out or more, the nearest to the middle."""
    rows, cols = np.divmod(np.arange(maze.rows * maze.cols), maze.cols)
    off_centre = abs(rows - maze.rows // 2) + abs(cols - maze.cols // 2)
    is_junction = (OPEN_MOVES[walls_around(maze)[0]].sum(axis=1) >= 3) & (maze.distance[0] > 0)
    return int(np.where(is_junction, off_centre, np.inf).argmin())
