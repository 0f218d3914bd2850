"""A training as a film, with a frame for each checkpoint: two mazes, and the curves.

Frames are written compactly, for static/js/widgets/training.js to draw:

    data-cells  places on a board, and for each frame one letter a place. Each path within has
                `data-draws`, the shape that it draws for some letters.
    data-runs   a runner's moves in each frame. It runs by its own clock.
    data-grows  how many points of a line each frame shows.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.ui.scene import Film
from sim.experiments.playground import EVERY, Result, Run, checkpoints
from sim.formats.rounding import points
from sim.mazes.maze import Maze
from sim.mazes.solver import move_offsets
from sim.measure.inside import Survey
from sim.pictures.board import CHEVRONS, SHADES, board, describe
from sim.pictures.characters import character
from sim.pictures.chart import Drawing, LineChart, Series, mean_of
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import colour
from sim.words import N_, gettext, number

WHO = "third"  # the actor-critic's character
MOST_FRAMES = 60
LEGEND = (("goal", N_("goal")), ("arrow", N_("its best move")), ("value", N_("reward expected")))

_HALO = {
    "stroke": colour("card"),
    "stroke_width": ".2em",
    "paint_order": "stroke",
    "stroke_linejoin": "round",
}
_SURE = (62, 88)  # odds, in percent, from which an arrow is drawn bolder
_ARROWS = [
    (
        {chr(ord("a") + 4 * level + move): shape for move, shape in enumerate(CHEVRONS)},
        {"stroke": colour("arrow"), "stroke_width": width, "opacity": opacity},
    )
    for level, (width, opacity) in enumerate([(0.07, 0.28), (0.08, 0.6), (0.1, 1.0)])
]
_SHADES = [
    ({str(level): "h0"}, {"stroke": colour("value"), "opacity": 0.9 * (level / SHADES) ** 1.6})
    for level in range(1, SHADES + 1)
]


def stride(steps: int) -> int:
    """A long training has a frame for only every so many checkpoints."""
    return math.ceil(steps / EVERY / MOST_FRAMES)


def frames(result: Result) -> list[int]:
    """The checkpoints of the film. The chosen one and the newest are always among them."""
    scores, every = result.run.scores, stride(result.run.training.steps)
    kept = (result.chosen, scores[-1].steps)
    return [at for at, each in enumerate(scores) if at % every == 0 or each.steps in kept]


def film(result: Result) -> Film:
    length, steps = len(frames(result)) - 1, result.run.training.steps
    learning = gettext("It learns by trial and error. Its only reward is for reaching the goal.")
    return Film(length, [(length - 1, learning)], rate=max(5, steps / EVERY / stride(steps) / 8))


def boards(result: Result, over: Sequence[Content] = (None, None)) -> list[Drawing]:
    """A training maze and a new one, each with the agent's arrows and values, and the agent."""
    new = gettext("Your maze") if result.has_own_maze else gettext("A new maze")
    sights, drawings = [result.sights[at] for at in frames(result)], []
    for side, caption in enumerate((gettext("A training maze"), new)):
        maze = result.mazes[side]
        under, upon = mind(maze, [sight.new if side else sight.training for sight in sights])
        svg = board(maze, upon, over[side], under=under, label=describe(maze))
        drawings.append(Drawing(svg, caption))
    return drawings


def mind(maze: Maze, surveys: Sequence[Survey]) -> tuple[Html, Html]:
    """What goes under a board's walls and over them."""
    places = [f"{col} {row}" for row, col in np.argwhere(maze.distance > 0).tolist()]
    moves, odds, values = (
        np.frombuffer(b"".join(getattr(each, name) for each in surveys), np.uint8).astype(int)
        for name in ("moves", "odds", "values")
    )
    shades = ord("0") + (values * SHADES + 50) // 100
    arrows = ord("a") + moves + 4 * np.searchsorted(_SURE, odds, side="right")
    under = tiles(places, shades.astype(np.uint8).tobytes(), _SHADES, stroke_linecap="square")
    upon = tiles(places, arrows.astype(np.uint8).tobytes(), _ARROWS)
    return under, join(upon, _runner(maze, surveys))


def tiles(
    places: Sequence[str],
    letters: bytes,
    layers: Sequence[tuple[Mapping[str, str], Mapping[str, object]]],
    **style: object,
) -> Html:
    """`letters` has one for each place, frame after frame. A layer is its shapes and its style."""
    text = letters.decode()
    last = list(zip(places, text[-len(places) :], strict=True))
    paths = (
        el(
            "path",
            d="".join([f"M{place}{shapes[letter]}" for place, letter in last if letter in shapes]),
            data_draws=shapes,
            **own,
        )
        for shapes, own in layers
    )
    return el("g", paths, fill="none", data_cells=f"{','.join(places)};{text}", **style)


def _runner(maze: Maze, surveys: Sequence[Survey]) -> Html:
    cols, last = maze.walls.shape[1], surveys[-1]
    letters = {offset: str(move) for move, offset in enumerate(move_offsets(cols).tolist())}
    runs = (
        "".join([letters[b - a] for a, b in pairwise(s.route)]) + "!" * s.solved for s in surveys
    )
    places = [f"{tile % cols},{tile // cols}" for tile in last.route]
    style = {"fill": "none", "stroke": colour(WHO), "stroke_width": 0.24, "opacity": 0.55}
    body = character(WHO, "cheer" if last.solved else "wince")
    return el(
        "g",
        el("polyline", points=" ".join(places), **style),
        el("g", body, transform=f"translate({places[-1]})"),
        data_runs=";".join([places[0], *runs]),
        data_begin=0,
    )


def short(steps: float) -> str:
    """
    >>> short(0), short(75_000), short(1_200_000)
    ('0', '75k', '1.2M')
    """
    if steps >= 1_000_000:
        return gettext("{millions}M", millions=number(steps / 1_000_000))
    return gettext("{thousands}k", thousands=number(steps / 1000)) if steps else "0"


@dataclass(frozen=True)
class _Curves(LineChart):
    """Its first two series grow with the film, and so do the pale ones if they are answers."""

    shown: Sequence[int] = ()  # the index of each frame's checkpoint
    names: Sequence[str] = ()  # for the end of each series; those with none are not labelled

    def _shapes(self) -> list[Html]:
        seen, unseen = ([mean_of(value) for value in line.values] for line in self.series[:2])
        grows = ",".join(str(at + 1) for at in self.shown)
        fill = {"fill": colour("unseen"), "opacity": 0.13}
        shapes = [el("path", d=self._path(seen, unseen) + "z", data_grows=grows, **fill)]
        for order, line in reversed(list(enumerate(self.series))):
            stroke = el(
                "path",
                d=self._path([mean_of(value) for value in line.values]) if line.values else None,
                fill="none",
                stroke=colour(line.colour),
                stroke_width=".2em"
                if order < 2
                else ".08em"
                if "-seen" in line.colour
                else ".13em",
                stroke_dasharray=None if line.dash == "solid" else ".4em .3em",
                stroke_linejoin="round",
                vector_effect="non-scaling-stroke",
                data_grows=grows if order < 2 or line.is_answer else None,
            )
            shapes.append(stroke)
        return shapes

    def _dots(self) -> Html:
        """Where the film stands, with the gap there."""
        pairs = [[mean_of(line.values[at]) for line in self.series[:2]] for at in self.shown]
        across = [self.across(self.xs[at]) for at in self.shown]
        x, *ends = (
            [f"{each:.1f}%" for each in track]
            for track in (across, *([self._y(pair[k]) for pair in pairs] for k in (0, 1)))
        )
        words = gettext("gap {points}", points="{}")
        gaps = [points(*pair) for pair in pairs]
        label = {
            "x": x,
            "y": [f"{self._y(sum(pair) / 2):.1f}%" for pair in pairs],
            "text": [
                words.format(gap) if gap >= 15 and at > 20 else ""
                for gap, at in zip(gaps, across, strict=True)
            ],
        }
        return join(
            tracked("line", {"x1": x, "x2": x, "y1": ends[0], "y2": ends[1]}, stroke=colour("ink")),
            (
                tracked("circle", {"cx": x, "cy": y}, r=".33em", fill=colour(line.colour))
                for y, line in zip(ends, self.series, strict=False)
            ),
            tracked(
                "text",
                label,
                dx="-.5em",
                dy=".35em",
                text_anchor="end",
                font_weight=600,
                fill=colour("ink"),
                **_HALO,
            ),
        )

    def _labels(self) -> Html:
        """Those of lines that grow wait for the last frame."""
        ends = [
            (self._y(mean_of(line.values[-1])), name, order, line)
            for order, (line, name) in enumerate(zip(self.series, self.names, strict=True))
            if name and line.values
        ]
        labels, last = [], len(self.shown) - 1
        above: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for y, name, order, line in sorted(ends):
            # The plot's height is not known here, so CSS keeps it clear of each label above it.
            x = f"{self.across(self.xs[len(line.values) - 1]) if order > 1 else 100:.0f}%"
            clear = "".join(f",{top - y:.1f}% + {depth:.1f}em" for top, depth in above[x])
            rows = name.split("\n")
            above[x] = [(top, depth + 1.1 * len(rows)) for top, depth in (*above[x], (y, 0))]
            label = el(
                "text",
                (
                    el("tspan", row, x=x, dx=".7em", dy="1.1em" if at else ".35em")
                    for at, row in enumerate(rows)
                ),
                y=f"{y:.1f}%",
                fill=colour(line.colour if order < 2 else "muted"),
                font_weight=600 if order < 2 else None,
                style=f"translate:0 max(0px{clear})",
                data_in=last if order < 2 or line.is_answer else None,
                **_HALO,
            )
            labels.append(label)
        return join(labels)

    def _hover_strips(self) -> Html:
        return el(
            "rect",
            width="100%",
            height="100%",
            fill="none",
            pointer_events="all",
            data_scrubs=[round(self.across(self.xs[at]), 1) for at in self.shown],
        )


def tracked(
    tag: str, tracks: Mapping[str, Sequence[object]], *inner: Content, **own: object
) -> Html:
    """An element whose attributes, or text, change from frame to frame."""
    last = {name: values[-1] for name, values in tracks.items()}
    text = str(last.pop("text", ""))
    is_still = all(len(values) == 1 for values in tracks.values())
    return el(tag, text, inner, data_frames=None if is_still else dict(tracks), **last, **own)


def curves(
    result: Result,
    earlier: Mapping[str, Run] = {},
    are_answers: bool = False,
    compass: bool = True,
    name: str = "",
) -> Drawing:
    """Both scores against steps of training, over the `earlier` runs under their labels.

    A `name` for the run stands in place of the word Unseen.
    """
    run = result.run
    xs = [each.steps for each in checkpoints(run.training)]
    names = [gettext("Seen"), gettext("Unseen")]
    series = [
        Series(names[0], [each.seen for each in run.scores], "seen", dots=False),
        Series(names[1], [each.unseen for each in run.scores], "unseen", dots=False),
    ]
    names[1] = name or names[1]
    if compass:
        label, level = gettext("Compass follower"), [run.scores[0].compass] * len(xs)
        fits = not earlier and max(map(len, label.split())) <= 9  # letters in the margin
        names.append(label.replace(" ", "\n", 1) if fits else gettext("Compass"))
        series.append(Series(label, level, dash="dashed", dots=False))
    for what, other in earlier.items():
        scores = [each for each, x in zip(other.scores, xs, strict=False) if each.steps == x]
        names += ["", ",\n".join(what.split(", ")[:2]) + "…" * (what.count(", ") > 1)]
        labels = gettext("Seen: {run}", run=what), gettext("Unseen: {run}", run=what)
        series += [
            Series(
                label,
                [getattr(each, kind) for each in scores],
                f"pale-{kind}",
                dots=False,
                is_answer=are_answers,
            )
            for label, kind in zip(labels, ("seen", "unseen"), strict=True)
        ]
    chart = _Curves(
        gettext("Share of mazes solved"),
        gettext("Steps of training"),
        xs,
        series,
        log=False,
        x_text=short,
        ticks=[xs[-1] * third // 3 for third in range(4)],
        shown=frames(result),
        names=names,
    )
    # A plain chart describes it to the Table and to Explore.
    plain = LineChart(chart.title, chart.x_label, xs, series, log=False, ticks=chart.ticks)
    return chart.draw()._replace(margins=(0.8, 7.4 if earlier else 5.6, 3.2, 3), chart=plain)
