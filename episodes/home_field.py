"""Episode 1: train the Specialist in Maze A, then run it there."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import batched

import numpy as np

from app.alone import serve_alone
from app.ui import editor, guesses, parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes import tallies
from sim.experiments import home_field
from sim.experiments.home_field import MOST_STEPS, Planning, Practice, Result, maze_a
from sim.formats.rounding import percent
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing, LineChart, Series
from sim.pictures.markup import Content, Html, el
from sim.settings import Value
from sim.words import N_, gettext, ngettext, number

MAX_SWEEP_FRAMES = 48  # a large maze shows several sweeps in each frame
MAX_POINTS = 120  # a long practice shows the average of several attempts at each point

LEGEND = (
    *parts.ENDS,
    ("specialist", N_("Specialist")),
    ("arrow", N_("the move it stored")),
    ("value", N_("stronger nearer the reward")),
)


@dataclass(frozen=True)
class Settings(home_field.Settings, editor.EditorSettings, guesses.GuessSettings):
    pass


@dataclass(frozen=True)
class Training:
    """The first part of the film."""

    shades: Content
    arrows: Content
    commentary: list[str]  # for each frame after the first


class HomeField(Figure[Settings, Result]):
    STEPS = (
        Step("home", N_("At home"), asks="run", holds=("draw", guesses.NAME)),
        Step(
            "practice",
            N_("Trial and error"),
            asks="train",
            sets={"learner": "q-learning"},
            holds=("learner",),
            control="learner",
            further=True,
        ),
        editor.STEP,
    )
    CONTROLS = ("guess", "train", "run", "draw", "editor", "learner")

    def has_result(self, settings: Settings) -> bool:
        return not editor.is_asking(settings)

    def default_path(self) -> list[list[dict[str, Value]]]:
        starts: list[dict[str, Value]] = [{"draw": draw} for draw in range(1, 4)]
        return [[*starts, {"step": "practice", "learner": "value-iteration"}]]

    def draw_home(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        training = _training(result)
        trained, film = len(training.commentary), _film(settings, result, training)
        drawing = _board(settings, result, training)
        # Train stands out until it is done. Until then Run finishes the training first.
        untrained = {"class": ["primary"] * trained + [""]}
        ready = {"class": [""] * trained + ["primary"]}
        buttons = (
            controls.button(gettext("Train"), "train", plays=(0, trained), data_frames=untrained),
            controls.button(gettext("Run"), "run", plays=(trained, film.length), data_frames=ready),
        )
        is_playable = not editor.unplayable(settings, result.maze)
        scene = Scene(
            question=gettext("What will it score in the maze where it trains?"),
            picture=(parts.mazes(drawing), _commentary(result, training)),
            invitation=gettext("Guess how often it reaches the goal. Then press Train."),
            answer=_answer(settings, result),
            numbers=_numbers(result) if is_playable else None,
            controls=parts.row(
                parts.asking(buttons), parts.answered(_new_start(settings, controls))
            ),
            more=parts.at_the_end(parts.baselines(result.scores)) if is_playable else None,
            film=replace(film, asking=trained),
            legend=LEGEND,
            slide=[drawing],
            table=_table(result) if is_playable else None,
        )
        return guesses.share(result.scores["seen"] if is_playable else None).asked_in(scene)

    def draw_practice(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        training = _training(result)
        drawing = _board(settings, result, training)
        slide, picture = [drawing], parts.mazes(drawing)
        if isinstance(result.training, Practice):
            slide.append(curve := _learning_curve(result.training, result.maze.shortest))
            picture = el("div", picture, controls.chart_panel(curve), class_="with-curve")
        scene = Scene(
            question=gettext("With no map, can it learn the way by trial and error?"),
            picture=(picture, _commentary(result, training)),
            invitation=gettext("Q-learning makes attempt after attempt from the same start."),
            answer=_answer(settings, result),
            controls=(
                controls.answer(gettext("Train and run"), "train"),
                parts.answered(controls.choice("learner")),
            ),
            more=parts.row(_new_start(settings, controls)),
            film=_film(settings, result, training),
            legend=LEGEND,
            slide=slide,
            table=None if len(slide) > 1 else _table(result),
        )
        return guesses.yes_or_no(bool(result.attempt.solved[0])).asked_in(scene)

    def draw_editor(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        training = _training(result)
        over = training.arrows, _runner(result, training)
        drawing = editor.own_board(settings, result.maze, over, under=training.shades)
        return Scene(
            question=gettext("Can you draw a maze that it fails to learn?"),
            picture=editor.canvas(drawing, maze_a(settings.seed)),
            answer=_answer(settings, result),
            controls=editor.tools(controls, back_to="home"),
            more=controls.choice("learner"),
            film=replace(_film(settings, result, training), autoplay=False),
            legend=LEGEND,
            slide=[drawing],
            table=_table(result) if result.maze.shortest else None,
        )


def _table(result: Result) -> Readout:
    steps, shortest = int(result.attempt.steps[0]), result.maze.shortest
    rows = [
        (gettext("Specialist"), result.scores["seen"], steps),
        *((name, rate, None) for name, rate in tallies.baselines(result.scores)),
        (gettext("shortest route"), None, shortest),
    ]
    return Readout(gettext("Training score"), ["", gettext("Solved"), gettext("Steps")], rows)


def _new_start(settings: Settings, controls: Controls) -> Html | None:
    return None if settings.maze else controls.button(gettext("New start"), "draw", next_="draw")


def _training(result: Result) -> Training:
    if isinstance(result.training, Planning):
        return _planning(result, result.training)
    return _practice(result.training)


def _runner(result: Result, training: Training) -> Html:
    return pictures.runner(result.attempt, 0, "specialist", begin=len(training.commentary))


def _board(settings: Settings, result: Result, training: Training) -> Drawing:
    over = training.arrows, _runner(result, training)
    if settings.maze:
        return editor.own_board(settings, result.maze, over, under=training.shades)
    label = pictures.describe(result.maze)
    svg = pictures.board(result.maze, over, label=label, under=training.shades)
    return Drawing(svg, gettext("Maze A"))


def _film(settings: Settings, result: Result, training: Training) -> Film:
    if editor.unplayable(settings, result.maze):
        return Film(0)
    trained = len(training.commentary)
    last = trained + max(int(result.attempt.steps[0]), 1)
    early = [
        (trained - 1, gettext("Training is under way.")),
        (trained, gettext("It has its arrows, and is ready to run.")),
        (last - 1, gettext("It is following its arrows.")),
    ]
    return Film(last, [entry for entry in early if entry[0] < last], rate=9)


def _commentary(result: Result, training: Training) -> Html:
    running = (parts.step_number(step + 1) for step in range(result.attempt.steps[0]))
    return parts.commentary([gettext("No arrows yet"), *training.commentary, *running])


def _numbers(result: Result) -> Html:
    meaning = gettext("training score: goals reached from 40 starts")
    if isinstance(result.training, Practice):
        meaning = gettext("training score, from its own start")
    score = parts.stat(percent(result.scores["seen"]), meaning, "seen")
    return parts.at_the_end(parts.stats(score))


def _answer(settings: Settings, result: Result) -> str:
    if why := editor.unplayable(settings, result.maze):
        return why
    training, steps = result.training, int(result.attempt.steps[0])
    if isinstance(training, Planning):
        return ngettext(
            "It reaches the goal in {n} step, a shortest route.",
            "It reaches the goal in {n} steps, a shortest route.",
            steps,
        )
    if not training.settled_at:
        words = gettext("Q-learning used all its {n} steps before it settled.", n=MOST_STEPS)
        return f"{words} {parts.ending(result.attempt)}"
    return ngettext(
        "From attempt {first} of {attempts} on, its arrows give a shortest route, of {n} step.",
        "From attempt {first} of {attempts} on, its arrows give a shortest route, of {n} steps.",
        steps,
        first=training.settled_at,
        attempts=training.rounds,
    )


def _planning(result: Result, training: Planning) -> Training:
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
        gettext(
            "Round {sweep} of {sweeps}: the reward spreads back from the goal",
            sweep=frame * sweeps // frames,
            sweeps=sweeps,
        )
        for frame in range(1, frames + 1)
    ]
    return Training(shades, arrows, commentary)


def _practice(training: Practice) -> Training:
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
        ngettext(
            "Attempt {attempt} took {n} step",
            "Attempt {attempt} took {n} steps",
            training.lengths[attempt - 1],
            attempt=attempt,
        )
        for attempt in training.snapshots
    ]
    return Training(shades, pictures.arrow_layer(paths[-1], data_frames={"d": paths}), commentary)


def _learning_curve(training: Practice, shortest: int | None) -> Drawing:
    each = -(-training.rounds // MAX_POINTS)
    lengths = [sum(group) / len(group) for group in batched(training.lengths, each)]
    attempts = [min(each * point, training.rounds) for point in range(1, len(lengths) + 1)]
    round_to = 400 if max(lengths) > 200 else 40
    lines = [Series(gettext("Taken"), lengths, "specialist", dots=False)]
    if shortest:
        lines.append(
            Series(gettext("Shortest"), [shortest] * len(lengths), dash="dotted", dots=False)
        )
    title = gettext("Steps in each attempt")
    if each > 1:
        title = gettext("Mean steps in each {n} attempts", n=each)
    return LineChart(
        title,
        gettext("Attempt"),
        attempts,
        lines,
        log=False,
        ticks=(attempts[0], training.rounds // 2, training.rounds),
        top=-(-max(lengths) // round_to) * round_to,
        label_spacing=14,
        y_text=lambda steps: number(steps, 0),
        frames=[1 + bisect_left(list(training.snapshots), attempt) for attempt in attempts],
    ).draw()


serve_alone(__name__, __file__)
