"""Episode 2: the same arrows among new walls."""

from dataclasses import dataclass

from app.ui import editor, parts
from app.ui.controls import NO_GUESS, Controls, guess_setting
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from sim.experiments import maze_swap
from sim.experiments.maze_swap import BATCH, Result, Trials
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.world.rollout import Ending

LEGEND = (
    *parts.ENDS,
    ("specialist", "Specialist"),
    ("arrow", "move learned at home"),
    ("solved", "solved"),
    ("failed", "hit a wall or ran out of steps"),
    ("lost", "no arrow here"),
)


@dataclass(frozen=True)
class Settings(maze_swap.Settings, editor.EditorSettings):
    guess: int = guess_setting("How many of 100 new mazes you expect it to solve.")


class MazeSwap(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shown = result.shown.episodes
        home = parts.watch(
            result.home.episodes, 0, "specialist", "Maze A, its home", _arrows(result, result.home)
        )
        over: list[Content] = [_arrows(result, result.shown)]
        if result.added_wall:
            over.append(mark("added", *reversed(result.added_wall)))
        if settings.maze:
            label = f"{pictures.describe(shown.mazes[0])} The Specialist {parts.outcome(shown)}."
            svg = editor.own_board(
                settings, over, pictures.runner(shown, 0, "specialist"), label=label
            )
            away = Drawing(svg, "Your maze, same arrows")
            mazes = parts.columns(editor.canvas(self.name, settings, away), parts.maze_panel(home))
        else:
            away = parts.watch(shown, 0, "specialist", _caption(settings, result), over)
            mazes = parts.columns(parts.maze_panel(home), parts.maze_panel(away), widths="pair")

        fresh = editor.CLOSED | {"batch": 0}
        buttons = parts.row(
            controls.button(
                "New maze",
                "draw",
                sets={"walls": "new", **fresh},
                next_="draw",
                primary=True,
            ),
            controls.button(
                "Add one wall", "wall", sets={"walls": "one-wall", **fresh}, next_="wall"
            ),
            controls.button("Back home", "home", sets={"walls": "home", **fresh}),
            editor.open_button(controls, settings, shown.mazes[0]),
        )
        return Scene(
            status=_status(settings, result),
            body=[
                buttons,
                editor.tools(self.name, settings),
                mazes,
                parts.player(int(max(result.home.episodes.steps[0], shown.steps[0]))),
                *(() if settings.maze else _many_mazes(settings, result, controls)),
            ],
            slide=[home, away],
            legend=(*LEGEND, ("added", "added wall")) if result.added_wall else LEGEND,
        )


def _many_mazes(settings: Settings, result: Result, controls: Controls) -> list[Content]:
    solved = result.tally.count(Ending.SOLVED)
    return [
        parts.row(
            parts.stat(f"{solved} of {settings.draw}", "new mazes solved so far", "unseen"),
            parts.control_scores(result.tally.controls),
        ),
        parts.row(
            controls.guess("Your guess: how many of 100 new mazes will it solve?"),
            controls.button("Run 100 mazes", "batch", next_="batch"),
        ),
        parts.inset(_hundred(result.hundred, settings.guess), "batch") if result.hundred else None,
    ]


def _arrows(result: Result, trials: Trials) -> Html:
    mazes = trials.episodes.mazes
    arrows = result.agent.arrows_on(mazes.rows, mazes.cols)
    return pictures.arrow_layer(pictures.arrow_path(arrows, ~mazes.walls[0]))


def _caption(settings: Settings, result: Result) -> str:
    if settings.walls == "new":
        return f"New maze {settings.draw}, same arrows"
    return "Maze A plus one wall" if result.added_wall else "Maze A again"


def _status(settings: Settings, result: Result) -> str:
    shown = result.shown.episodes
    if editor.is_asking(settings):
        return editor.question(settings)
    if result.hundred and not settings.maze:
        guessed = "" if settings.guess == NO_GUESS else f"; you guessed {settings.guess}"
        return f"It solves {result.hundred.count(Ending.SOLVED)} of {BATCH} new mazes{guessed}."
    if shown.endings[0] == Ending.NO_ROUTE:
        return editor.NO_ROUTE
    what_happened = parts.outcome(shown)
    if settings.maze:
        rows, cols = result.agent.arrows.shape
        resized = f": its {rows}×{cols} arrows stay where they were, counted from the top left"
        same_size = shown.mazes.walls[0].shape == (rows, cols)
        return f"In your maze it {what_happened}{'' if same_size else resized}."
    if result.added_wall:
        way_round = parts.steps(int(shown.mazes.shortest[0]))
        return f"It {what_happened}, though a route of {way_round} is still open."
    if settings.walls == "one-wall":
        return "No wall fits on its route and leaves a way round; another seed will have room."
    if settings.walls == "home":
        return f"Back home it {what_happened}, as it always will."
    why = {
        Ending.SOLVED: "its old route happens to be open",
        Ending.OUT_OF_STEPS: "its old route is a long way round here",
    }.get(shown.endings[0], "at home, that way was open")
    return f"In new maze {settings.draw} it {what_happened}: {why}."


def _hundred(trials: Trials, guess: int) -> Content:
    solved = trials.count(Ending.SOLVED)
    thumbnails = (parts.outcome_thumbnail(trials.episodes, i, "specialist") for i in range(BATCH))
    label = f"{BATCH} new mazes, of which it solves {solved}."
    return (
        parts.stats(
            parts.stat(solved, f"of {BATCH} solved", "unseen"),
            parts.guess_stat(guess),
            parts.stat(trials.count(Ending.HIT_WALL), "hit a wall"),
        ),
        parts.control_scores(trials.controls),
        el("div", thumbnails, class_="gallery hundred result", role="img", aria_label=label),
    )


serve_alone(CATALOGUE, __name__, __file__)
