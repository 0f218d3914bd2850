"""Episode 1: train the Specialist in Maze A, then run it there."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import batched

import numpy as np

from app.alone import serve_alone
from app.ui import editor, parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.scene import Scene
from episodes.tallies import from_frame
from sim.experiments import home_field
from sim.experiments.home_field import MOST_STEPS, Planning, Practice, Result
from sim.formats.rounding import percent
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing, LineChart, Series
from sim.pictures.markup import Content
from sim.settings import Value

MAX_SWEEP_FRAMES = 48  # a large maze shows several sweeps in each frame
MAX_POINTS = 120  # a long practice shows the average of several attempts at each point

LEGEND = (
    *parts.ENDS,
    ("specialist", "Specialist"),
    ("arrow", "the move it stored for that tile"),
    ("value", "value: stronger nearer the goal"),
    ("solved", "solved"),
)


@dataclass(frozen=True)
class Settings(home_field.Settings, editor.EditorSettings):
    pass


@dataclass(frozen=True)
class TrainingFilm:
    shades: Content
    arrows: Content
    commentary: list[str]  # for each frame after the first


class HomeField(Figure[Settings, Result]):
    def has_result(self, settings: Settings) -> bool:
        return not editor.is_asking(settings)

    def default_path(self) -> list[list[dict[str, Value]]]:
        return [[{"learner": learner} for learner in self.declared["learner"].options]]

    def scene(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        training, maze = result.training, result.maze
        film = (
            _planning(result, training) if isinstance(training, Planning) else _practice(training)
        )
        trained, steps = len(film.commentary), int(result.attempt.steps[0])
        last = trained + steps
        over = film.arrows, pictures.runner(result.attempt, 0, "specialist", begin=trained)
        label = pictures.describe(maze)
        if settings.maze:
            svg = editor.own_board(settings, over, label=label, under=film.shades)
            drawing = Drawing(svg, "Your maze")
            panel = editor.canvas(self.name, settings, drawing)
        else:
            drawing = Drawing(pictures.board(maze, over, label=label, under=film.shades), "Maze A")
            panel = parts.maze_panel(drawing)

        # Train stands out in the first frame, and Run from then on.
        buttons = parts.row(
            controls.button(
                "Train", "train", plays=(0, trained), data_frames={"class": ["primary", ""]}
            ),
            controls.button(
                "Run", "run", plays=(trained, last), stage=1, data_frames={"class": ["", "primary"]}
            ),
            None if settings.maze else controls.button("New start", "draw", next_="draw"),
            editor.open_button(controls, settings, maze),
        )
        commentary = ["No values and no arrows yet. Press Train.", *film.commentary]
        commentary[-1] += " Trained."
        commentary += ["Following its arrows."] * (steps - 1)
        commentary += [f"It {parts.outcome(result.attempt)}."] if steps else []
        curve = _learning_curve(training, maze.shortest) if isinstance(training, Practice) else None
        score = percent(result.scores["seen"])
        starts = "its start" if isinstance(training, Practice) else "40 random starts"
        where = f"The score is the share solved from {starts}. For comparison"
        numbers: Content = (
            parts.aside(frames=commentary),
            parts.stats(
                parts.stat(steps, "steps so far", frames=[0] * trained + [*range(steps + 1)]),
                parts.stat(maze.shortest or "none", "shortest route"),
                maze.shortest
                and parts.stat(score, "training score", "seen", ["–"] * last + [score]),
            ),
            maze.shortest and from_frame(last, parts.control_scores(result.scores, where)),
            curve and controls.chart_panel(curve, height=7),
        )
        early = [
            (0, "The Specialist is not trained yet."),
            (trained - 1, "Training is under way."),
            (trained, f"After {_effort(training)} it has its arrows; now run it."),
            (last - 1, "It is following its arrows."),
        ]
        has_route = maze.shortest and not editor.is_asking(settings)
        early = [entry for entry in early if has_route and entry[0] < last]
        side = (
            buttons,
            controls.choice("learner"),
            parts.player(last, rest=None if settings.maze else 0, rate=9, early=early),
            None if editor.is_asking(settings) else numbers,
        )
        return Scene(
            status=_status(settings, result),
            body=[editor.tools(self.name, settings), parts.columns(panel, side)],
            slide=[drawing, curve] if curve else [drawing],
            legend=LEGEND,
        )


def _effort(training: Planning | Practice) -> str:
    if isinstance(training, Planning):
        return f"{parts.count(training.rounds, 'sweep')} of training"
    return f"{training.rounds} practice attempts"


def _status(settings: Settings, result: Result) -> str:
    if editor.is_asking(settings):
        return editor.question(settings)
    if result.maze.shortest is None:
        return editor.NO_ROUTE
    training = result.training
    if isinstance(training, Practice) and not training.settled_at:
        return (
            f"Q-learning reached its limit of {MOST_STEPS:,} steps before it settled, "
            f"and the Specialist {parts.outcome(result.attempt)}. Value iteration has no limit."
        )
    steps = parts.steps(int(result.attempt.steps[0]))
    words = f"After {_effort(training)} it reaches the goal in {steps}, a shortest route."
    if isinstance(training, Practice) and training.settled_at != training.rounds:
        words += f" It has had one since attempt {training.settled_at}."
    return words


def _planning(result: Result, training: Planning) -> TrainingFilm:
    """A tile's value and arrow never change once the sweeps reach it."""
    sweeps = training.rounds
    frames = min(sweeps, MAX_SWEEP_FRAMES)
    frame_of_tile = np.ceil(training.reached * frames / max(sweeps, 1)) * (training.reached > 0)
    shades, arrows = [], []
    for frame in range(1, frames + 1):
        tiles = frame_of_tile == frame
        strength = 0.06 + 0.7 * (1 - (frame - 1) / frames) ** 1.5
        shades.append(pictures.shade_layer(pictures.tile_path(tiles), strength, data_in=frame))
        path = pictures.arrow_path(result.agent.arrows, tiles)
        arrows.append(pictures.arrow_layer(path, data_in=frame))
    commentary = [
        f"Sweep {frame * sweeps // frames} of {sweeps}." for frame in range(1, frames + 1)
    ]
    return TrainingFilm(shades, arrows, commentary)


def _practice(training: Practice) -> TrainingFilm:
    """Values and arrows keep changing, so each frame has its own."""
    snapshots = list(training.snapshots.values())
    lowest = float(np.nanmin(snapshots[-1][1]))
    levels = [pictures.shade_levels(1 - values / lowest) for _, values in snapshots]
    shades = []
    for level in range(1, pictures.SHADES + 1):
        paths = ["", *(pictures.tile_path(frame == level) for frame in levels)]
        strength = 0.75 * (level / pictures.SHADES) ** 1.5
        shades.append(pictures.shade_layer(paths[-1], strength, data_frames={"d": paths}))
    paths = ["", *(pictures.arrow_path(a.arrows, a.arrows >= 0) for a, _ in snapshots)]
    commentary = [
        f"Attempt {attempt} of {training.rounds} took {parts.steps(training.lengths[attempt - 1])}."
        for attempt in training.snapshots
    ]
    return TrainingFilm(
        shades, pictures.arrow_layer(paths[-1], data_frames={"d": paths}), commentary
    )


def _learning_curve(training: Practice, shortest: int | None) -> Drawing:
    each = -(-training.rounds // MAX_POINTS)
    lengths = [sum(group) / len(group) for group in batched(training.lengths, each)]
    attempts = [min(each * point, training.rounds) for point in range(1, len(lengths) + 1)]
    round_to = 400 if max(lengths) > 200 else 40
    lines = [Series("Taken", lengths, "specialist", dots=False)]
    if shortest:
        lines.append(Series("Shortest", [shortest] * len(lengths), dash="dotted", dots=False))
    return LineChart(
        "Steps in each practice attempt" + f", averaged in groups of {each}" * (each > 1),
        "Attempt",
        attempts,
        lines,
        log=False,
        ticks=(attempts[0], training.rounds // 2, training.rounds),
        top=-(-max(lengths) // round_to) * round_to,
        label_spacing=18,
        y_text="{:.0f}".format,
        frames=[1 + bisect_left(list(training.snapshots), attempt) for attempt in attempts],
    ).draw()


serve_alone(__name__, __file__)
