"""Episode 1: train the Specialist in Maze A, then run it there."""

from dataclasses import dataclass

import numpy as np

from app.ui import editor, parts
from app.ui.controls import Controls
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from sim.experiments import home_field
from sim.experiments.home_field import Planning, Practice, Result
from sim.formats.rounding import percent
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing, LineChart, Series
from sim.pictures.markup import Content

MAX_SWEEP_FRAMES = 48  # a large maze shows several sweeps in each frame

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
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        training, maze = result.training, result.maze
        film = (
            _planning(result, training) if isinstance(training, Planning) else _practice(training)
        )
        trained, steps = len(film.commentary), int(result.episode.steps[0])
        last = trained + steps
        over = film.arrows, pictures.runner(result.episode, 0, "specialist", begin=trained)
        label = f"{pictures.describe(maze)} The Specialist {parts.outcome(result.episode)}."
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
                "Run", "run", plays=(trained, last), data_frames={"class": ["", "primary"]}
            ),
            None if settings.maze else controls.button("New start", "draw", next_="draw"),
            editor.open_button(controls, settings, maze),
        )
        commentary = ["Untrained: no values, no arrows. Press Train.", *film.commentary]
        commentary[-1] += " Trained."
        commentary += ["Following its arrows."] * (steps - 1)
        commentary += [f"It {parts.outcome(result.episode)}."] if steps else []
        curve = _learning_curve(training, maze.shortest) if isinstance(training, Practice) else None
        score = percent(result.seen)
        starts = "its start" if isinstance(training, Practice) else "40 random starts"
        numbers: Content = (
            parts.aside(frames=commentary),
            parts.stats(
                parts.stat(steps, "steps so far", frames=[0] * trained + [*range(steps + 1)]),
                parts.stat(maze.shortest or "none", "shortest route"),
                maze.shortest
                and parts.stat(score, "training score", "seen", ["–"] * trained + [score]),
            ),
            maze.shortest
            and parts.control_scores(result.controls, f"Scored from {starts}. From there"),
            curve and parts.chart_panel(curve, height=7),
        )
        early = [
            (0, "The Specialist is not trained yet."),
            (trained - 1, "Training is under way."),
            (trained, f"After {_effort(training)} it has its arrows; now run it."),
        ] * (steps > 0 and not editor.is_asking(settings))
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
    return f"{training.rounds} episodes of Q-learning"


def _status(settings: Settings, result: Result) -> str:
    if editor.is_asking(settings):
        return editor.question(settings)
    if result.maze.shortest is None:
        return editor.NO_ROUTE
    training, steps = result.training, int(result.episode.steps[0])
    extra = steps - result.maze.shortest
    verdict = f"reaches the goal in {parts.steps(steps)}, "
    verdict += f"{extra} more than it needs" if extra else "a shortest route"
    if isinstance(training, Planning):
        return f"After {_effort(training)} it {verdict}."
    if not result.episode.solved[0]:
        verdict = "still can't reach the goal in time: this maze needs more practice"
    elif training.shortest_from:
        verdict += f" since episode {training.shortest_from}"
    return f"After {_effort(training)} it {verdict}."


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
    lowest = float(np.nanmin(training.snapshots[-1][1]))
    levels = [pictures.shade_levels(1 - values / lowest) for _, values in training.snapshots]
    shades = []
    for level in range(1, pictures.SHADES + 1):
        paths = ["", *(pictures.tile_path(frame == level) for frame in levels)]
        strength = 0.75 * (level / pictures.SHADES) ** 1.5
        shades.append(pictures.shade_layer(paths[-1], strength, data_frames={"d": paths}))
    paths = ["", *(pictures.arrow_path(a.arrows, a.arrows >= 0) for a, _ in training.snapshots)]
    every = training.rounds // len(training.snapshots)
    commentary = [
        f"Episode {episode} of {training.rounds} took {parts.steps(training.lengths[episode - 1])}."
        for episode in range(every, training.rounds + 1, every)
    ]
    return TrainingFilm(
        shades, pictures.arrow_layer(paths[-1], data_frames={"d": paths}), commentary
    )


def _learning_curve(training: Practice, shortest: int | None) -> Drawing:
    episodes = range(1, training.rounds + 1)
    every = training.rounds // len(training.snapshots)
    round_to = 400 if max(training.lengths) > 200 else 40
    lines = [Series("Taken", training.lengths, "specialist", dots=False)]
    if shortest:
        lines.append(Series("Shortest", [shortest] * training.rounds, dash="dotted", dots=False))
    return LineChart(
        "Steps in each practice episode",
        "Episode",
        episodes,
        lines,
        log=False,
        ticks=(1, training.rounds // 2, training.rounds),
        top=-(-max(training.lengths) // round_to) * round_to,
        label_spacing=18,
        y_text="{:.0f}".format,
        frames=[-(-episode // every) for episode in episodes],
    ).draw()


serve_alone(CATALOGUE, __name__, __file__)
