"""The Playground: train an actor-critic from reward alone, change anything, and watch it overfit.

static/js/widgets/playground.js works its main button, and taps on its mazes.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from app.alone import serve_alone
from app.ui import editor, parts
from app.ui.controls import NO_GUESS, Controls, guess_setting
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Scene
from app.ui.steps import Step
from episodes import playground_inside as inside
from episodes import playground_words as words
from episodes import training
from sim.errors import MazegapError
from sim.experiments import playground, recipes
from sim.experiments.playground import EVERY, LAST, MOST_EARLIER, Result
from sim.experiments.recipes import LARGEST, MOST_STEPS
from sim.formats import code
from sim.formats.rounding import percent
from sim.mazes.maze import Maze, Mazes
from sim.measure.inside import look, survey
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, Html, el, join
from sim.settings import SEPARATOR, Value, as_text, choice, entries, whole
from sim.words import N_, gettext, ngettext, number

NO_TILE = -1
WORTH_KEEPING = 100_000  # steps, after which an unfinished run stays on the chart
STOPS: dict[str, Sequence[float]] = {
    "n": (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024),
    "corner": (0, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98, 1),
    "steps": (30_000, 60_000, 150_000, 300_000, 600_000, 1_200_000, 2_400_000, MOST_STEPS),
    "hidden": (2, 4, 8, 16, 32, 64, 128),
    "learning_rate": (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1),
    "entropy": (0, 0.01, 0.03, 0.1, 0.3, 1),
}


@dataclass(frozen=True)
class Settings(playground.Settings, editor.EditorSettings):
    tile: int = whole(NO_TILE, NO_TILE, LARGEST**2, "Tile", "The tile to look inside it on.")
    side: str = choice({"new": "New maze", "training": "Training maze"}, "Maze", "Holds that tile.")
    guess: int = guess_setting("Your answer to a preset’s question.")


_AFRESH: dict[str, Value] = {"at": LAST, "exam": False, "tile": NO_TILE, "side": "new"}
_OWN = tuple(name for name in Settings.declared() if name not in ("seed", "ask", "maze", "guess"))


def _preset(name: str, title: str, **sets: Value) -> Step:
    sets |= {"maze": "", "guess": NO_GUESS}
    return Step(name, title, "train", sets, control="presets", further=True)


class Playground(Figure[Settings, Result]):
    """An agent that learns from reward alone, and its scores at each checkpoint of its training."""

    STEPS = (
        Step("train", N_("Free play"), asks="train", holds=_OWN),
        _preset("longer", N_("Train for longer"), steps=1_200_000),
        _preset("view", N_("Let it see more"), view=7, earlier="view:3*view:5"),
        _preset("enough", N_("Add mazes"), n=256, earlier="n:1*n:4*n:16*n:64"),
        _preset("corner", N_("Goal in a corner"), n=256, corner=1.0, earlier="n:256,corner:0.9"),
        replace(editor.STEP, keeps=True),
    )
    STAGES = ("train",)
    CONTROLS = (
        *("train", "exam", "presets", "guess", "n", "corner", "steps", "hidden", "view", "goal"),
        *("footprints", "position", "mazes", "learning_rate", "entropy", "pick", "seed"),
        *("editor", "earlier", "inside"),
    )
    AXES = ("steps",)
    FURTHER = N_("Try this")

    def default_path(self) -> list[list[dict[str, Value]]]:
        return [[{"exam": True}], [{"steps": 600_000}, {"steps": 1_200_000}]]

    def for_experiment(self, values: Mapping[str, Value]) -> Mapping[str, Value]:
        """The editor needs only the trained agent, so a stroke there replays no training."""
        is_watched = values["step"] != "editor" and not _unplayable(self.settings)
        return values if is_watched else {**values, "maze": ""}

    def on_screen(self, settings: Settings) -> Sequence[Hashable]:
        """Training pauses at a chosen checkpoint, so all that is shown there comes first."""
        if settings.at == LAST:
            return ()
        return playground.cases(replace(self.job.settings, steps=max(settings.chosen, 1000)))  # type: ignore[call-arg]

    def draw_train(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            self._scene(settings, result, controls),
            question=gettext("What will it learn from reward alone?"),
            invitation=gettext("This agent knows nothing yet. Press Train, and watch both mazes."),
        )

    def draw_longer(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            self._scene(settings, result, controls, words.longer),
            question=gettext("Does training longer close the gap?"),
            invitation=gettext(
                "Guess how many new mazes it solves after {steps} steps.", steps=settings.steps
            ),
        )

    def draw_view(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            self._scene(settings, result, controls, words.view),
            question=gettext("With few mazes, does a wider view help?"),
            invitation=gettext(
                "Guess how many new mazes it solves when it sees {side}×{side} tiles.",
                side=settings.view,
            ),
        )

    def draw_enough(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            self._scene(settings, result, controls, words.enough),
            question=gettext("How many mazes are enough?"),
            invitation=gettext("Guess how many training mazes it takes to close the gap."),
        )

    def draw_corner(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            self._scene(settings, result, controls, words.corner),
            question=gettext("What does it learn if the goal is always in the corner?"),
            invitation=gettext("In new mazes the goal can be anywhere. Guess how many it solves."),
        )

    def draw_editor(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        usual = recipes.training_maze(settings.recipe._replace(own="", corner=0), 0)
        maze = code.decode(settings.maze) if settings.maze else usual
        answer, under, over, rows = _unplayable(settings), None, None, []
        if result.agent and not answer:
            attempt = playground.play(result.agent, Mazes.of([maze]), settings.seed)
            under, over = training.mind(maze, [survey(result.agent, attempt, 0)])
            answer, rows = parts.ending(attempt), [[result.chosen, int(attempt.steps[0])]]
        drawing = editor.own_board(settings, maze, over, under=under)
        own = [*entries(settings.own), code.encode(maze)]
        fits = len(own) <= self.declared["own"].high and not _unplayable(settings)
        leaves = {"step": "train", "stage": 1, "ask": "none"}
        added = {"own": SEPARATOR.join(own), "n": min(settings.n + 1, 1024), "maze": ""}
        uses = parts.row(
            controls.button(
                gettext("Test in it"),
                None,
                sets=leaves | {"maze": own[-1]},
                disabled=bool(_unplayable(settings)),
            ),
            controls.button(
                gettext("Train in it"),
                None,
                sets=leaves | _moving_on(settings, result) | added,
                disabled=not fits,
            ),
        )
        controls.moves.clear()  # neither is worth computing in advance
        return Scene(
            question=gettext("Can you draw a maze that fools it?"),
            picture=editor.canvas(drawing, usual),
            answer=answer or gettext("The agent is still training."),
            controls=(uses, editor.tools(controls, back_to="train")),
            table=Readout(
                gettext("Your maze"), [gettext("Steps of training"), gettext("Moves")], rows
            ),
            legend=training.LEGEND,
            slide=[drawing],
        )

    def _scene(
        self,
        settings: Settings,
        result: Result,
        controls: Controls,
        preset: Callable[[Result], words.Told | None] | None = None,
    ) -> Scene:
        frames = [result.run.scores[at] for at in training.frames(result)]
        chosen = next((each for each in frames if each.steps == result.chosen), None)
        is_ready = bool(chosen and result.agent and (result.exam is not None or not settings.exam))
        is_ready = is_ready and all(run.finished for run in result.earlier)
        answer, outcome, numbers = gettext("It is still training."), None, None
        if chosen and is_ready:
            told = preset(result) if preset and result.chosen == settings.steps else None
            answer, outcome = told or (words.verdict(chosen), None)
            if result.exam is not None:
                answer, numbers = words.examined(result, result.exam), _exam(result, result.exam)
        if preset and outcome and not numbers:
            numbers = parts.at_the_end(parts.stats(parts.guess_stat("%" in outcome)))
        if why_not := _unplayable(settings):
            numbers = parts.aside(why_not)

        close_up, rings = _look_inside(settings, result)
        boards = training.boards(result, rings)
        chart = training.curves(result, words.labelled(result), are_answers=bool(preset))
        longer = min(2 * settings.steps, MOST_STEPS)
        free_play = {"step": "train", "stage": 1} if preset else {}
        moving_on = _moving_on(settings, result) | free_play
        for_the_page = {
            "steps": [each.steps for each in frames],
            "last": settings.steps,
            "ready": is_ready,
            "afresh": _texts(_AFRESH),
            "leaves": _texts(moving_on),
            "longer": longer > settings.steps and _texts(_AFRESH | free_play | {"steps": longer}),
            "from": settings.steps // EVERY // training.stride(longer),
        }
        scores = [[each.seen for each in frames], [each.unseen for each in frames]]
        picture = el(
            "div",
            (
                _maze(*each)
                for each in zip(("training", "new"), result.mazes, boards, scores, strict=True)
            ),
            close_up,
            _chart(controls, chart),
            class_="training",
            data_training=for_the_page,
        )
        main, rare = _settings(settings, self.language)
        return Scene(
            question="",
            picture=picture,
            answer=answer,
            numbers=numbers,
            controls=(
                controls.guess(percent=preset is not words.enough) if preset else None,
                _buttons(controls),
                el("div", main, class_="settings wide", data_leaves=True),
            ),
            more=(
                el(
                    "div",
                    el("div", main, class_="narrow"),
                    rare,
                    class_="settings",
                    data_leaves=True,
                ),
                _others(settings, result, moving_on),
            ),
            film=training.film(result),
            legend=training.LEGEND,
            slide=[*boards, chart],
            table=_readout(result, chart),
            outcome=outcome,
        )


def _chart(controls: Controls, chart: Drawing) -> Html:
    """The film holds its answers back, so the panel need not."""
    controls.chart = chart.chart
    return parts.chart_panel(chart._replace(caption=""), explorable=True)


def _unplayable(settings: Settings) -> str | None:
    """Why the agent can't be put in the reader's maze, if that is so."""
    if not settings.maze:
        return None
    try:
        return editor.unplayable(settings, code.decode(settings.maze)) or (
            recipes.playable(settings.maze) and None
        )
    except MazegapError as error:
        return str(error)


def _moving_on(settings: Settings, result: Result) -> dict[str, Value]:
    """What else changes with a setting: this run stays on the chart, as does the best so far."""
    runs, done = [run.training for run in result.earlier], result.run.scores[-1].steps
    if done >= min(WORTH_KEEPING, settings.steps):
        runs.append(replace(settings, steps=done))
    if len(runs) > MOST_EARLIER:
        runs.pop(1 if runs[0] is words.best(result)[1].training else 0)
    return _AFRESH | {"earlier": SEPARATOR.join(run.spelt for run in runs)}


def _texts(values: Mapping[str, Value]) -> dict[str, str]:
    return {name: as_text(value) for name, value in values.items()}


def _maze(side: str, maze: Maze, drawing: Drawing, scores: Sequence[float]) -> Html:
    """A board under its score, which is of all such mazes."""
    tone, meaning = ("unseen", gettext("solved in new mazes"))
    if side == "training":
        tone, meaning = ("seen", gettext("solved in training"))
    shown = {score: percent(score) for score in set(scores)}
    score = training.tracked("b", {"text": [shown[each] for each in scores]}, class_=tone)
    help = gettext("Tap a tile, or use the arrow keys, to look inside the agent there.")
    board = el(
        "div",
        drawing.svg,
        tabindex=0,
        role="application",
        aria_label=drawing.caption,
        aria_description=help,
        data_side=side,
        data_cols=maze.walls.shape[1],
    )
    return el(
        "div",
        el("p", score, " ", el("span", meaning), class_="score"),
        board,
        parts.aside(drawing.caption),
        class_="watched result",
    )


def _look_inside(settings: Settings, result: Result) -> tuple[Html, list[Content]]:
    """The panel, and a mark for each board. Until a tile is picked, it is the new maze's start."""
    side, rings = int(settings.side == "new"), list[Content]([None, None])
    maze, tile, wiring = result.mazes[side], settings.tile, settings.recipe.wiring
    sight = next(
        (
            s
            for s, at in zip(result.sights, result.run.scores, strict=True)
            if at.steps == result.chosen
        ),
        None,
    )
    where, shown = gettext("Inside, at the new maze’s start. Tap any tile."), None
    if not (0 <= tile < maze.walls.size and maze.distance.flat[tile] > 0):
        looks = [result.sights[at].start for at in training.frames(result)]
        shown = inside.panel(result.mazes[1], result.sights[0].new.route[0], wiring, looks)
    else:
        rings[side], where = (
            inside.ring(maze, tile, settings.view),
            gettext("Training to this point…"),
        )
        if result.agent and sight:
            route = (sight.new if side else sight.training).route
            shown = inside.panel(
                maze, tile, wiring, [look(result.agent, Mazes.of([maze]), 0, tile, route)]
            )
            row, column = divmod(tile, maze.walls.shape[1])
            where = gettext("Inside, at row {row}, column {column}.", row=row, column=column)
    close = el("button", gettext("Close"), type="button", class_="plain", data_untap=True)
    foot = el(
        "p", el("span", where, aria_live="polite"), close if any(rings) else None, class_="aside"
    )
    panel = el(
        "div",
        shown,
        foot,
        class_="inside result tapped" if any(rings) else "inside result",
        data_control="inside",
    )
    return panel, rings


def _exam(result: Result, score: float) -> Html:
    return parts.stats(
        parts.stat(percent(words.best(result)[0]), gettext("best while tuning"), "muted"),
        parts.stat(percent(score), gettext("final exam"), "unseen"),
    )


def _readout(result: Result, chart: Drawing) -> Readout:
    assert chart.chart
    drawn, scores = Readout.of(chart.chart), result.run.scores
    more: dict[str, Sequence[float | None]] = {}
    if result.run.training.corner:
        more[gettext("Went to the corner")] = [each.to_corner for each in scores]
    if result.exam is not None:
        more[gettext("Final exam")] = [
            result.exam if s.steps == result.chosen else None for s in scores
        ]
    rows = [
        [*row, *cells] for row, _, *cells in zip(drawn.rows, scores, *more.values(), strict=False)
    ]
    return replace(drawn, columns=[*drawn.columns, *more], rows=rows)


def _buttons(controls: Controls) -> Html:
    labels = {
        "asking": gettext("Train"),
        "training": gettext("Pause"),
        "paused": gettext("Go on"),
        "done": gettext("Train longer"),
        "over": gettext("Replay"),
    }
    spans = (el("span", label, data_when=when) for when, label in labels.items())
    return parts.row(
        el("button", spans, type="button", class_="primary", data_control="train", data_train=True),
        parts.answered(
            el("button", gettext("Final exam"), type="button", data_control="exam", data_exam=True)
        ),
        el("button", gettext("Settings"), type="button", class_="narrow", data_opens="more"),
    )


@lru_cache(maxsize=32)
def _settings(settings: Settings, language: str) -> tuple[Html, Html]:
    """The main controls and the rarer ones. They are always live, so their moves are not noted."""
    own = Controls(settings)
    senses = (own.switch(name) for name in ("goal", "footprints", "position"))
    main = join(
        own.slider("n", STOPS["n"]),
        own.slider("corner", STOPS["corner"], percent),
        el(
            "div",
            own.slider("steps", STOPS["steps"], training.short),
            own.slider("hidden", STOPS["hidden"]),
            class_="pair",
        ),
        own.choice("view"),
        el("div", senses, class_="row", role="group", aria_label=gettext("Senses")),
        own.choice("mazes"),
    )
    return main, el(
        "div",
        (own.slider(name, STOPS[name], number) for name in ("learning_rate", "entropy")),
        class_="pair",
    )


def _others(settings: Settings, result: Result, moving_on: Mapping[str, Value]) -> Html:
    controls, count = Controls(settings), len(entries(settings.own))
    remove = ngettext("Remove your {n} maze", "Remove your {n} mazes", count)
    without = {**moving_on, "own": "", "n": max(settings.n - count, 1)}
    return parts.row(
        controls.button(
            gettext("Watch other mazes"), "pick", sets={"maze": "", "tile": NO_TILE}, next_="pick"
        ),
        parts.answered(
            controls.button(gettext("Run with new mazes"), "seed", sets=moving_on, next_="seed")
        ),
        controls.button(remove, "editor", sets=without) if count else None,
        controls.button(gettext("Clear earlier runs"), "earlier", sets={"earlier": ""})
        if result.earlier
        else None,
    )


serve_alone(__name__, __file__)
