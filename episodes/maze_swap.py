"""Episode 2: the same arrows among new walls."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from app.alone import serve_alone
from app.ui import editor, guesses, parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.readout import Cell, Readout
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes import tallies
from sim.experiments import maze_swap
from sim.experiments.maze_swap import BATCH, Result, Trials
from sim.pictures import board as pictures
from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.settings import Value
from sim.words import N_, gettext, ngettext
from sim.world.rollout import Ending, Rollouts

LEGEND = (
    *parts.ENDS,
    ("specialist", N_("Specialist")),
    ("arrow", N_("move learned at home")),
    ("failed", N_("hit a wall or ran out of steps")),
    ("lost", N_("no arrow here")),
)


@dataclass(frozen=True)
class Settings(maze_swap.Settings, editor.EditorSettings, guesses.GuessSettings):
    guess: int = guess_setting("How many of 100 new mazes you expect it to solve.")


class MazeSwap(Figure[Settings, Result]):
    STEPS = (
        Step("swap", N_("New walls"), asks="start", holds=("draw", guesses.NAME)),
        Step(
            "hundred",
            N_("A hundred mazes"),
            asks="batch",
            sets={"batch": 1, "maze": ""},
            holds=("batch",),
            needs=("batch",),
            control="batch",
        ),
        Step(
            "wall",
            N_("Just one wall"),
            asks="wall",
            sets={"walls": "one-wall", "wall": 1, "maze": ""},
            holds=("walls", "wall"),
            control="wall",
            further=True,
        ),
        replace(editor.STEP, sets={"walls": "home"}),
    )
    CONTROLS = ("start", "draw", "guess", "batch", "wall", "home", "editor")
    PROSE_STAGE = 2

    def has_result(self, settings: Settings) -> bool:
        return not editor.is_asking(settings)

    def default_path(self) -> list[list[dict[str, Value]]]:
        path: list[dict[str, Value]] = [{"draw": draw} for draw in range(2, 11)]
        path += [{"step": "wall", "wall": wall} for wall in range(2, 11)]
        return [[*path, {"step": "wall", **_HOME}], [{"step": "hundred", "batch": 2}]]

    def draw_swap(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        is_tallied = settings.walls == "new" and not settings.maze
        new: dict[str, Value] = {"walls": "new", "maze": "", "ask": "none"}
        onward = controls.button(gettext("New maze"), "draw", sets=new, next_="draw", counted=True)
        shown, home = (_attempts(result.tests[name]).mazes[0] for name in ("shown", "home"))
        kept = gettext("The start and the goal have not moved.")
        if (shown.start, shown.goal) != (home.start, home.goal):
            kept = gettext("This maze’s start or goal differs from home, too.")
        scene = replace(
            _one_maze(settings, result),
            question=gettext("Same arrows, new walls. Will it still reach the goal?"),
            invitation=kept,
            numbers=_tally(result) if is_tallied else None,
            controls=(
                controls.answer(gettext("Run it"), "start"),
                parts.answered(parts.row(onward)),
            ),
            more=parts.at_the_end(parts.baselines(result.tests["tally"].controls))
            if is_tallied
            else None,
        )
        return _will_it(result).asked_in(scene)

    def draw_hundred(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        trials = result.tests["hundred"]
        attempts, solved = _attempts(trials), trials.count(Ending.SOLVED)
        tried = (parts.outcome_thumbnail(attempts, index, "specialist") for index in range(BATCH))
        label = gettext("{n} new mazes", n=BATCH)
        answer = gettext("It solves {solved} of {n} new mazes.", solved=solved, n=BATCH)
        if settings.batch > 1:
            span = tallies.span_of_hundred(settings.batch)
            answer = gettext(
                "It solves {solved} of new mazes {first} to {last}.", solved=solved, **span
            )
        numbers = parts.stats(
            parts.stat(solved, gettext("solved"), "unseen"),
            parts.guess_stat() if settings.batch == 1 else None,
            parts.stat(trials.count(Ending.HIT_WALL), gettext("hit a wall")),
        )
        return Scene(
            question=gettext("How many of {n} new mazes will it solve?", n=BATCH),
            picture=el("div", parts.grid(tried, role="img", aria_label=label), class_="hundred"),
            invitation=gettext("It scored 100% at home."),
            answer=answer,
            numbers=parts.answered(numbers),
            more=parts.answered(parts.baselines(trials.controls)),
            controls=tallies.hundreds(controls, settings.batch, gettext("Run 100 mazes")),
            legend=(("solved", N_("solved")),),
            slide=_small_drawings(attempts),
            table=_table({label: trials}),
            outcome=str(solved) if settings.batch == 1 else None,
        )

    def draw_wall(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        buttons = parts.row(
            controls.button(
                gettext("Move the wall"), "wall", sets={"walls": "one-wall"}, next_="wall"
            ),
            controls.button(gettext("Take it away"), "home", sets=_HOME),
        )
        scene = replace(
            _one_maze(settings, result),
            question=gettext("Add just one wall at home. Will it still reach the goal?"),
            invitation=gettext("Everything else is as it was in training."),
            controls=(controls.answer(gettext("Run it"), "wall"), parts.answered(buttons)),
            legend=(*LEGEND, ("added", N_("added wall"))),
        )
        return _will_it(result).asked_in(scene)

    def draw_editor(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shown, home = _attempts(result.tests["shown"]), _attempts(result.tests["home"])
        over = _arrows(result, shown), pictures.runner(shown, 0, "specialist")
        drawing = editor.own_board(settings, shown.mazes[0], over)
        return Scene(
            question=gettext("Which walls can you change before its arrows fail?"),
            picture=editor.canvas(drawing, home.mazes[0]),
            answer=_answer(settings, result),
            controls=editor.tools(controls, back_to="swap"),
            film=replace(_film(settings, shown), autoplay=False),
            legend=LEGEND,
            slide=[drawing],
            table=_table({drawing.caption: result.tests["shown"]}),
        )


_HOME: dict[str, Value] = {"walls": "home", "wall": 0}


def _one_maze(settings: Settings, result: Result) -> Scene:
    """The Specialist in the maze on show. Each step adds its own question and controls."""
    shown, home = _attempts(result.tests["shown"]), _attempts(result.tests["home"])
    arrows, added = _arrows(result, shown), _added_wall(settings, result)
    if settings.maze:
        runner = pictures.runner(shown, 0, "specialist")
        drawing = editor.own_board(settings, shown.mazes[0], arrows, runner)
    else:
        caption = gettext("Maze A plus one wall") if added else gettext("Maze A, its home")
        if settings.walls == "new":
            caption = gettext("New maze {number}", number=settings.draw)
        drawing = parts.watch(shown, 0, "specialist", caption, over=(arrows, added))
    at_home = parts.watch(
        home, 0, "specialist", gettext("Maze A, its home"), over=_arrows(result, home)
    )
    tests = {drawing.caption: result.tests["shown"]}
    if settings.walls == "new" and not settings.maze:
        tests[gettext("All so far")] = result.tests["tally"]
    return Scene(
        question="",
        picture=parts.mazes(drawing),
        answer=_answer(settings, result),
        film=_film(settings, shown),
        legend=LEGEND,
        slide=[at_home, drawing],
        table=_table(tests),
    )


def _will_it(result: Result) -> guesses.Guess:
    return guesses.yes_or_no(bool(result.tests["shown"].count(Ending.SOLVED)))


def _table(tests: Mapping[str, Trials]) -> Readout:
    rows: list[dict[str, Cell]] = [
        {
            "": name,
            gettext("Mazes"): len(trials.endings),
            gettext("solved"): trials.count(Ending.SOLVED),
            gettext("hit a wall"): trials.count(Ending.HIT_WALL),
            **dict(tallies.baselines(trials.controls)),
        }
        for name, trials in tests.items()
    ]
    return Readout(gettext("Specialist"), list(rows[0]), [list(row.values()) for row in rows])


def _film(settings: Settings, shown: Rollouts) -> Film:
    steps = 0 if editor.unplayable(settings, shown.mazes[0]) else max(int(shown.steps[0]), 1)
    return Film(
        steps, [(steps - 1, gettext("It is following the arrows that it learned at home."))], rate=5
    )


def _attempts(trials: Trials) -> Rollouts:
    assert trials.attempts, "only the tally keeps no routes"
    return trials.attempts


def _arrows(result: Result, attempts: Rollouts) -> Html:
    mazes = attempts.mazes
    arrows = result.agent.arrows_on(mazes.rows, mazes.cols)
    return pictures.arrow_layer(pictures.arrow_path(arrows, ~mazes.walls[0]))


def _added_wall(settings: Settings, result: Result) -> Html | None:
    if settings.walls == "one-wall" and not settings.maze:
        now, before = (_attempts(result.tests[name]).mazes.walls[0] for name in ("shown", "home"))
        for row, col in np.argwhere(now & ~before).tolist():
            return mark("added", col, row, 1.15)
    return None


def _answer(settings: Settings, result: Result) -> str:
    shown = _attempts(result.tests["shown"])
    if why := editor.unplayable(settings, shown.mazes[0]):
        return why
    if settings.maze:
        is_resized = shown.mazes.walls[0].shape != result.agent.arrows.shape
        why = gettext("Its arrows stay where they were, counted from the top left.") * is_resized
    elif _added_wall(settings, result):
        why = ngettext(
            "A route of {n} step is still open.",
            "A route of {n} steps is still open.",
            shown.mazes.shortest[0],
        )
    elif settings.walls == "one-wall":
        return gettext("No wall fits on its route and leaves a way round; another seed has room.")
    elif settings.walls == "home":
        why = gettext("At home it always will.")
    elif shown.endings[0] == Ending.SOLVED:
        why = gettext("Its old route happens to be open.")
    elif shown.endings[0] == Ending.OUT_OF_STEPS:
        why = gettext("Its old route is a long way round here.")
    else:
        why = gettext("At home, that way was open.")
    return f"{parts.ending(shown)} {why}".strip()


def _tally(result: Result) -> Content:
    """The last maze counts once the film has shown how it ends."""
    trials, steps = result.tests["tally"], int(_attempts(result.tests["shown"]).steps[0])
    solved = (trials.endings == Ending.SOLVED).tolist()
    before, after = (
        gettext("{some} of {n}", some=sum(some), n=len(some)) for some in (solved[:-1], solved)
    )
    frames = [before] * max(steps, 1) + [after]
    count = parts.stat(after, gettext("solved so far"), "unseen", frames)
    return parts.answered(parts.stats(count))


def _small_drawings(attempts: Rollouts) -> Iterator[Drawing]:
    """For a slide: every maze with its trail; those solved are ticked, and the rest are faint."""
    for index, maze in enumerate(attempts.mazes):
        trail = pictures.trail(attempts.route(index), attempts.mazes.cols, "specialist", 0.45)
        if attempts.solved[index]:
            yield Drawing(pictures.board(maze, trail, mark("solved", 9.5, 2.5, 5.5), label=None))
        else:
            yield Drawing(el("g", pictures.board(maze, trail, label=None), opacity=0.45))


serve_alone(__name__, __file__)
