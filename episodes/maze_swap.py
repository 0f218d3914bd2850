"""Episode 2: the same arrows among new walls."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from app.alone import serve_alone
from app.ui import editor, parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.scene import Scene
from episodes import tallies
from episodes.tallies import ANSWERED, STARTED, changing, from_frame, lane, numbered, which_hundred
from sim.experiments import maze_swap
from sim.experiments.maze_swap import BATCH, Result, Trials
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el
from sim.settings import Value
from sim.world.rollout import Ending, Rollouts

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
    def has_result(self, settings: Settings) -> bool:
        return not editor.is_asking(settings)

    def default_path(self) -> list[list[dict[str, Value]]]:
        """For each of the first ten mazes, all that its buttons lead to."""
        moves: list[dict[str, Value]] = [{}, {"walls": "home"}, {"batch": 1}, {"batch": 2}]
        moves += [{"walls": "one-wall", "wall": wall} for wall in range(1, 11)]
        return [[{"draw": draw} | move for draw in range(1, 11) for move in moves]]

    def scene(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        at_home, shown = _attempts(result.tests["home"]), _attempts(result.tests["shown"])
        hundred = None if settings.maze else result.tests.get("hundred")
        home = lane(at_home, "specialist", "Maze A, its home", _arrows(result, at_home))
        added = _added_wall(settings, at_home, shown)
        over = _arrows(result, shown), added
        if settings.maze:
            label = f"{pictures.describe(shown.mazes[0])} The Specialist {parts.outcome(shown)}."
            runner = pictures.runner(shown, 0, "specialist")
            svg = editor.own_board(settings, over, runner, label=label)
            away = Drawing(svg, "Your maze, same arrows")
            mazes = parts.columns(editor.canvas(self.name, settings, away), parts.maze_panel(home))
        else:
            away = lane(shown, "specialist", _caption(settings, bool(added)), over)
            mazes = parts.columns(parts.maze_panel(home), parts.maze_panel(away), widths="pair")

        waits = settings.walls == "new" and not (settings.maze or settings.batch)
        ends_at = int(shown.steps[0])
        early = [(ends_at - 1, "It is following the arrows that it learned at home.")]
        return Scene(
            status=_status(settings, result, bool(added)),
            body=[
                _buttons(settings, controls, shown, waits),
                editor.tools(self.name, settings),
                el("div", mazes, data_reveals="draw wall walls"),
                parts.player(
                    max(int(at_home.steps[0]), ends_at),
                    early=[] if hundred or editor.is_asking(settings) else early,
                    waits=waits,
                ),
                parts.from_stage(STARTED, _tally(result.tests["tally"], ends_at))
                if settings.walls == "new" and not settings.maze
                else None,
                None if settings.maze else _question(settings, controls),
                _hundred(settings, hundred, controls) if hundred else None,
            ],
            slide=_small_drawings(_attempts(hundred)) if hundred else [home, away],
            legend=(*LEGEND, ("added", "added wall")) if added else LEGEND,
            asks=["Same arrows, new walls. Will it still reach the goal?"] * waits,
        )


def _buttons(settings: Settings, controls: Controls, shown: Rollouts, waits: bool) -> Html:
    button = partial(controls.button, stage=tallies.stage_after(settings.batch))
    fresh = editor.CLOSED | {"batch": 0}
    new, home = ({"walls": walls, "wall": 0, **fresh} for walls in ("new", "home"))
    onward = partial(button, "New maze", "draw", sets=new, next_="draw")
    return parts.row(
        tallies.start_line(button("Run it", "start", sets=new, primary=True), onward, waits),
        button("Add one wall", "wall", sets={"walls": "one-wall", **fresh}, next_="wall"),
        button("Back home", "home", sets=home),
        editor.open_button(controls, settings, shown.mazes[0]),
    )


def _question(settings: Settings, controls: Controls) -> Html:
    question = "Your guess: how many of 100 new mazes will it solve?"
    new: dict[str, Value] = {"walls": "new", "wall": 0}
    return parts.row(
        tallies.guess(controls, question, settings.batch),
        controls.button("Run 100 mazes", "batch", sets=new, next_="batch", stage=ANSWERED),
    )


def _attempts(trials: Trials) -> Rollouts:
    assert trials.attempts, "only the tally keeps no routes"
    return trials.attempts


def _arrows(result: Result, attempts: Rollouts) -> Html:
    mazes = attempts.mazes
    arrows = result.agent.arrows_on(mazes.rows, mazes.cols)
    return pictures.arrow_layer(pictures.arrow_path(arrows, ~mazes.walls[0]))


def _added_wall(settings: Settings, at_home: Rollouts, shown: Rollouts) -> Html | None:
    if settings.walls == "one-wall" and not settings.maze:
        for row, col in np.argwhere(shown.mazes.walls[0] & ~at_home.mazes.walls[0]).tolist():
            return mark("added", col, row)
    return None


def _caption(settings: Settings, has_added_wall: bool) -> str:
    if settings.walls == "new":
        return f"New maze {settings.draw}, same arrows"
    return "Maze A plus one wall" if has_added_wall else "Maze A again"


def _status(settings: Settings, result: Result, has_added_wall: bool) -> str:
    shown = _attempts(result.tests["shown"])
    if editor.is_asking(settings):
        return editor.question(settings)
    if settings.batch and not settings.maze:
        solved = result.tests["hundred"].count(Ending.SOLVED)
        words = f"solves {solved} of {BATCH} new mazes."
        if settings.batch == 1:
            return f"It {words}"
        return f"{which_hundred('maze', settings.batch)}: it {words}"
    if shown.endings[0] == Ending.NO_ROUTE:
        return editor.NO_ROUTE
    what_happened = parts.outcome(shown)
    if settings.maze:
        rows, cols = result.agent.arrows.shape
        resized = f": its {rows}×{cols} arrows stay where they were, counted from the top left"
        same_size = shown.mazes.walls[0].shape == (rows, cols)
        return f"In your maze it {what_happened}{'' if same_size else resized}."
    if has_added_wall:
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


def _tally(trials: Trials, ends_at: int) -> Html:
    """The last maze counts once the animation has shown how it ends."""
    solved = (trials.endings == Ending.SOLVED).tolist()
    before, after = (f"{sum(some)} of {len(some)}" for some in (solved[:-1], solved))
    meanings = (
        "new mazes solved" + f" ({numbered('maze', 1, last)})" * (last > 0)
        for last in (len(solved) - 1, len(solved))
    )
    return parts.row(
        parts.stat(after, changing(ends_at, *meanings), "unseen", [before] * ends_at + [after]),
        from_frame(ends_at, parts.control_scores(trials.controls)),
    )


def _hundred(settings: Settings, trials: Trials, controls: Controls) -> Html:
    solved = trials.count(Ending.SOLVED)
    thumbnails = (parts.outcome_thumbnail(_attempts(trials), i, "specialist") for i in range(BATCH))
    label = f"{BATCH} new mazes, of which it solves {solved}."
    return tallies.hundred_box(
        controls,
        settings.batch,
        parts.heading(which_hundred("maze", settings.batch)),
        parts.stats(
            parts.stat(solved, f"of {BATCH} solved", "unseen"),
            parts.guess_stat(),
            parts.stat(trials.count(Ending.HIT_WALL), "hit a wall"),
        ),
        parts.control_scores(trials.controls),
        el("div", thumbnails, class_="gallery hundred result", role="img", aria_label=label),
    )


def _small_drawings(attempts: Rollouts) -> Iterator[Drawing]:
    """For a slide: every maze with its trail; those solved are ticked, and the rest are faint."""
    for index, maze in enumerate(attempts.mazes):
        trail = pictures.trail(attempts.route(index), attempts.mazes.cols, "specialist", 0.45)
        if attempts.solved[index]:
            yield Drawing(pictures.board(maze, trail, mark("solved", 9.5, 2.5, 5.5), label=None))
        else:
            yield Drawing(el("g", pictures.board(maze, trail, label=None), opacity=0.45))


serve_alone(__name__, __file__)
