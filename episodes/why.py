"""The dial's step `why`: one held-out maze, as the Generalist's table of votes sees it.

What a tap on a tile shows is sent with the picture, for static/js/widgets/why.js. Most of that is
the same wherever the dial stands, so the site's pictures hold it only once.
"""

from dataclasses import dataclass

import numpy as np

from app.ui import parts, situation
from app.ui.readout import Readout
from app.ui.scene import Scene
from sim.arrays import Bools
from sim.experiments.diversity_dial import Result
from sim.formats.rounding import percent
from sim.mazes.solver import MOVES
from sim.measure.voters import TRACED, Voters, leading, misled
from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import colour
from sim.pictures.plan import board, tile_layer, tile_path
from sim.words import N_, gettext, ngettext

LEGEND = (
    ("best", N_("votes for a shortest route")),
    ("misled", N_("votes for a detour")),
    ("unknown", N_("no votes")),
)
ACROSS = 54  # cells in a line of the table

# From a tile's centre.
_QUESTION = "m-.14-.11c0-.22.29-.22.29-.01 0 .12-.15.1-.15.2m0 .18v.01"
_ARROWS = (
    "m0 .26v-.52m-.19.19.19-.19.19.19",
    "m-.26 0h.52m-.19-.19.19.19-.19.19",
    "m0-.26v.52m-.19-.19.19.19.19-.19",
    "m.26 0h-.52m.19-.19-.19.19.19.19",
)


@dataclass(frozen=True)
class Tiles:
    """The new maze's tiles by what the votes say there. The goal is none of these."""

    leads: Bools  # (tiles, moves)
    right: Bools
    wrong: Bools
    unknown: Bools

    @property
    def recognized(self) -> float:
        return 1 - float(self.unknown.sum() / (self.right | self.wrong | self.unknown).sum())


def sort_tiles(result: Result, voters: Voters) -> Tiles:
    is_free = voters.maze.distance[0] > 0
    leads = leading(result.votes_in_new, voters.maze) & is_free[:, None]
    wrong = misled(result.votes_in_new, voters.maze) & is_free
    return Tiles(leads, leads.any(axis=1) & ~wrong, wrong, is_free & ~leads.any(axis=1))


def scene(result: Result, voters: Voters, by_position: bool) -> Scene:
    """Without its question and controls."""
    tiles, size = sort_tiles(result, voters), voters.table_size(result.n)
    maze, known = _maze(voters, tiles), int((tiles.right | tiles.wrong).sum())
    polls = [
        [*result.votes_in_new[tile].astype(int).tolist(), _bits(tiles.leads[tile])]
        for tile in voters.first
    ]
    table = ngettext("Its table: {n} situation", "Its table: {n} situations", size)
    how = gettext("Tap a tile, or use the arrow keys, to see its votes.")
    field = el("div", maze.svg, tabindex=0, role="application", aria_label=how, data_tiles=True)
    detours = el("span", gettext("(orange: a detour)"), class_="mark unseen")
    close_up = parts.heading(gettext("This tile’s votes")), _close_up(voters, by_position)
    picture = el(
        "div",
        el(
            "div",
            el("div", parts.heading((maze.caption, " ", detours)), field, class_="new"),
            el("div", parts.heading(table), _table(voters, size), class_="known"),
        ),
        el(
            "div",
            el("div", close_up, class_="close-up"),
            el("p", class_="says", aria_live="polite"),
            _first_voters(voters, by_position),
            class_="poll",
        ),
        class_="why",
        data_polls={"n": result.n, "polls": polls},
    )
    shown = {
        gettext("situations recognized"): (tiles.recognized, "generalist"),
        gettext("held-out mazes solved"): (result.unseen.success, "unseen"),
    }
    cells = {
        gettext("Training mazes"): result.n,
        gettext("situations in its table"): size,
        gettext("tiles"): len(voters.first),
        gettext("tiles with votes"): known,
        gettext("votes for a detour"): int(tiles.wrong.sum()),
        **{meaning: rate for meaning, (rate, _) in shown.items()},
    }
    return Scene(
        question="",
        picture=el("div", picture, class_="fit result"),
        answer=ngettext(
            "After {n} maze it has votes for {some} of these {tiles} tiles.",
            "After {n} mazes it has votes for {some} of these {tiles} tiles.",
            result.n,
            some=known,
            tiles=len(voters.first),
        ),
        numbers=parts.stats(
            parts.stat(percent(rate), meaning, tone) for meaning, (rate, tone) in shown.items()
        ),
        legend=LEGEND,
        slide=[maze],
        table=Readout(maze.caption, list(cells), [list(cells.values())]),
    )


def _maze(voters: Voters, tiles: Tiles) -> Drawing:
    shape = voters.maze.walls[0].shape

    def on(where: Bools, glyph: str) -> str:
        return "".join(f"M{x} {y}{glyph}" for y, x in np.argwhere(where.reshape(shape)).tolist())

    def arrows(where: Bools, name: str) -> Html:
        """Moves that tie each have theirs."""
        each = (on(where & tiles.leads[:, move], arrow) for move, arrow in enumerate(_ARROWS))
        return _line("".join(each), name, 0.1)

    tints = (
        tile_layer(tile_path(tiles.right.reshape(shape)), "generalist", opacity=0.16),
        tile_layer(tile_path(tiles.wrong.reshape(shape)), "unseen", opacity=0.32),
    )
    row, col = divmod(voters.quirk, shape[1])
    frame = _line("M-1.5-1.5h3v3h-3z", "reader", 0.13), _line("M-.5-.5h1v1h-1z", "reader", 0.07)
    marks = (
        _line(on(tiles.unknown, _QUESTION), "muted", 0.075),
        arrows(tiles.right, "generalist"),
        arrows(tiles.wrong, "unseen"),
        el("g", frame, class_="chosen", transform=f"translate({col} {row})"),
    )
    drawn = board(
        voters.maze[0],
        el("g", marks, class_="mark"),
        label=None,
        under=el("g", tints, class_="mark"),
        ends=("goal",),
    )
    return Drawing(drawn, gettext("A held-out maze"))


def _close_up(voters: Voters, by_position: bool) -> Html:
    """The situation, with a frame for each tile, and on each side a place for that move's votes."""
    sensed = situation.sensed(voters.maze, list(voters.first), by_position)
    sides = (
        el(
            "g",
            el(
                "path",
                d=f"M0 0{arrow}",
                transform=f"translate({right * 2.1} {down * 2.1})scale(1.6)",
            ),
            el(
                "text",
                x=right * 2.1 or 0.55,
                y=down * 2.1 + 0.25 if down else -0.55,
                text_anchor="start" if down else "middle",
            ),
            class_="side",
        )
        for (down, right), arrow in zip(MOVES, _ARROWS, strict=True)
    )
    return situation.picture(sensed, sides, half_width=3.6, half_height=2.7)


def _table(voters: Voters, size: int) -> Html:
    """A cell for each situation, in the order of learning. Those of the new maze stand out."""
    count = len(voters.met_in)
    height = -(-count // ACROSS)
    is_here = np.zeros(height * ACROSS, bool)
    is_here[list(voters.rows.values())] = True
    place = np.arange(len(is_here))

    def cells(where: Bools, name: str, opacity: float = 1) -> Html:
        runs = tile_path(where.reshape(height, ACROSS))
        return _line(runs, name, 0.8, stroke_dasharray="0.001 .999", opacity=opacity)

    return el(
        "svg",
        cells((place >= size) & (place < count), "edge", 0.18),
        cells((place < size) & ~is_here, "generalist", 0.4),
        cells((place < size) & is_here, "generalist"),
        el("circle", r=0.85, fill="none", stroke=colour("reader"), stroke_width=0.35),
        viewBox=f"-1 -1 {ACROSS + 1} {height + 1}",
        stroke_linecap="round",
        aria_hidden="true",
    )


def _first_voters(voters: Voters, by_position: bool) -> Html:
    """Empty places for the first training mazes to vote, and what the page fills them from."""
    best, cols = voters.maze.optimal[0], voters.maze.cols
    tiles = [
        {
            "tile": tile,
            "best": _bits(best[tile]),
            "row": voters.rows.get(tile),
            "voters": [
                [
                    home,
                    [
                        [
                            each.tile,
                            sum(1 << move for move in each.moves),
                            "".join(map(str, each.route)),
                        ]
                        for each in some
                    ],
                ]
                for home, some in by_home.items()
            ],
        }
        for tile, by_home in voters.first.items()
    ]
    homes = {
        index: [maze.goal[::-1], [_bits(row) for row in maze.walls]]
        for index, maze in voters.homes.items()
    }
    plan: Content = (
        el("path", stroke=colour("wall"), stroke_linecap="square"),
        el("g"),
        mark("goal", 0, 0, 1.5),
    )
    box = f"-.15 -.15 {cols - 0.7:g} {cols - 0.7:g}"
    place = el("li", el("svg", plan, viewBox=box, class_="board", aria_hidden="true"), el("p"))
    given = {"cols": cols, "across": ACROSS, "reach": 0.5 if by_position else 1.5}
    return el(
        "div",
        parts.heading(gettext("The first mazes to vote")),
        el("ol", [place] * TRACED),
        class_="voters",
        data_voters=given | {"first": voters.quirk, "tiles": tiles, "homes": homes},
    )


def _bits(flags: Bools) -> int:
    """
    >>> _bits(np.array([True, False, True]))
    5
    """
    return sum(1 << place for place, flag in enumerate(flags.tolist()) if flag)


def _line(path: str, name: str, width: float, **style: object) -> Html:
    return el("path", d=path, fill="none", stroke=colour(name), stroke_width=width, **style)
