"""The Playground: train an actor-critic from reward alone, change anything, and watch it overfit.

static/js/widgets/playground.js works its main button, and taps on its mazes.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from app.alone import serve_alone
from app.ui import editor, guesses, parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Scene
from app.ui.steps import Step
from episodes import playground_controls as own
from episodes import playground_inside as inside
from episodes import playground_words as words
from episodes import training
from episodes.playground_controls import AFRESH, FREE_PLAY, Settings
from sim.errors import MazegapError
from sim.experiments import playground, recipes
from sim.experiments.playground import EVERY, LAST, Result
from sim.formats import code
from sim.formats.rounding import percent
from sim.mazes.maze import Mazes
from sim.measure.inside import survey
from sim.pictures.chart import Drawing
from sim.pictures.markup import Html, el
from sim.settings import Value, as_text
from sim.words import N_, gettext

_HELD = tuple(name for name in Settings.declared() if name not in ("seed", "ask", "maze"))


def _preset(name: str, title: str, **sets: Value) -> Step:
    return Step(name, title, "train", sets | {"maze": ""}, control="presets", further=True)


class Playground(Figure[Settings, Result]):
    """An agent that learns from reward alone, and its scores at each checkpoint of its training."""

    STEPS = (
        Step("train", N_("Free play"), "train", holds=_HELD, beats=({"n": 16}, {"n": 256})),
        _preset("longer", N_("Give it time"), steps=1_200_000),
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

    def default_path(self) -> list[Sequence[Mapping[str, Value]]]:
        return [[{"exam": True}, {"steps": 600_000}], self.STEPS[0].beats]

    def for_experiment(self, values: Mapping[str, Value]) -> Mapping[str, Value]:
        """The editor needs only the trained agent, so a stroke there replays no training."""
        is_watched = values["step"] != "editor" and not _unplayable(self.settings)
        return values if is_watched else {**values, "maze": ""}

    def on_screen(self, settings: Settings) -> Sequence[Hashable]:
        """Training pauses at a chosen checkpoint, so all that is shown there comes first."""
        if settings.at == LAST:
            return ()
        later = {at for at in playground.checkpoints(settings) if at.steps > settings.chosen}
        return [case for case in self.job.cases if getattr(case, "after", None) not in later]

    def draw_train(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return self._scene(settings, result, controls, "train")

    def draw_longer(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return self._scene(settings, result, controls, "longer")

    def draw_view(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return self._scene(settings, result, controls, "view")

    def draw_enough(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return self._scene(settings, result, controls, "enough")

    def draw_corner(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return self._scene(settings, result, controls, "corner")

    def draw_editor(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        usual = recipes.training_maze(settings.recipe._replace(own="", corner=0), 0)
        maze = code.decode(settings.maze) if settings.maze else usual
        answer, under, over, rows = _unplayable(settings), None, None, []
        uses = own.uses(settings, result, code.encode(maze), is_playable=not answer)
        if result.agent and not answer:
            attempt = playground.play(result.agent, Mazes.of([maze]), settings.seed)
            under, over = training.mind(maze, [survey(result.agent, attempt, 0)])
            answer, rows = parts.ending(attempt), [[result.chosen, int(attempt.steps[0])]]
        drawing = editor.own_board(settings, maze, over, under=under)
        columns = gettext("Steps of training"), gettext("Moves")
        return Scene(
            question=gettext("Can you draw a maze that fools it?"),
            picture=editor.canvas(drawing, usual),
            answer=answer or gettext("It is still training."),
            controls=(uses, editor.tools(controls, back_to="train")),
            table=Readout(gettext("Your maze"), columns, rows),
            legend=training.LEGEND,
            slide=[drawing],
        )

    def _scene(self, settings: Settings, result: Result, controls: Controls, step: str) -> Scene:
        question, invitation, tell = words.QUESTIONS[step]
        answer, outcome = gettext("It is still training."), None
        is_ready = result.is_ready and (result.exam is not None or not settings.exam)
        if is_ready and result.exam is not None:
            answer = words.examined(result, result.exam)
        elif is_ready:
            told = tell(result) if tell and result.chosen == settings.steps else None
            answer, outcome = told or (words.verdict(result.run.scores[result.index]), None)

        close_up, rings = inside.of_tile(settings, result)
        boards = training.boards(result, rings)
        earlier, name = words.labelled(result), words.own_label(result)
        chart = training.curves(result, earlier, are_answers=bool(tell), name=name)
        controls.chart = chart.chart  # the film holds its answers back, so the panel need not
        free_play = FREE_PLAY if tell else {}
        leaves = own.moving_on(settings, result) | free_play
        picture = el(
            "div",
            (_maze(result, side, drawing) for side, drawing in enumerate(boards)),
            inside.exam(result, result.exam) if result.exam is not None else close_up,
            parts.chart_panel(chart, explorable=True),
            class_="training",
            data_training=_for_the_page(result, leaves, free_play) | {"ready": is_ready},
        )
        beside, more = own.panels(settings, self.language)
        why_not = _unplayable(settings)
        scene = Scene(
            question=gettext(question),
            picture=picture,
            invitation=gettext(invitation, steps=settings.steps, side=settings.view),
            answer=answer,
            numbers=why_not and parts.aside(why_not),
            controls=beside,
            more=(more, own.others(settings, result, leaves)),
            film=training.film(result),
            legend=training.LEGEND,
            slide=[*boards, chart],
            table=_readout(result, chart, is_ready),
        )
        if not tell:
            return scene
        guess = guesses.share(outcome)
        if step == "enough":
            guess = guesses.count((1, 4, 16, 64, 256), int(outcome or 0))
            guess = guess if outcome else replace(guess, outcome=None)
        return guess.answered_in(replace(scene, numbers=parts.asking(guess.field)))


def _unplayable(settings: Settings) -> str | None:
    """Why the agent can't be put in the reader's maze, if that is so."""
    if editor.is_asking(settings):
        return editor.question(settings)
    try:
        if settings.maze:
            recipes.playable(settings.maze)
    except MazegapError as error:
        return str(error)
    return None


def _for_the_page(
    result: Result, leaves: Mapping[str, Value], free_play: Mapping[str, Value]
) -> dict[str, object]:
    """The steps of each frame, and what else is set by Go on, by a setting and by Train longer."""
    steps = result.run.training.steps
    longer = min(2 * steps, recipes.MOST_STEPS)
    sets = {"afresh": AFRESH, "leaves": leaves, "longer": {**AFRESH, **free_play, "steps": longer}}
    return {
        **{name: {key: as_text(each[key]) for key in each} for name, each in sets.items()},
        "steps": [result.run.scores[at].steps for at in training.frames(result)],
        "chosen": result.chosen,
        "from": steps // EVERY // training.stride(longer),  # the frame that a longer film is at
    }


def _maze(result: Result, side: int, drawing: Drawing) -> Html:
    """A board under the score in all such mazes."""
    name, tone = (("training", "seen"), ("new", "unseen"))[side]
    scores = [percent(getattr(result.run.scores[at], tone)) for at in training.frames(result)]
    meaning = gettext("solved in new mazes") if side else gettext("solved in training")
    score = training.tracked("b", {"text": scores}, class_=tone), " ", el("span", meaning)
    help = gettext("Tap a tile, or use the arrow keys, to look inside the agent there.")
    access = {"role": "application", "aria_label": drawing.caption, "aria_description": help}
    cols = result.mazes[side].walls.shape[1]
    board = el("div", drawing.svg, tabindex=0, data_side=name, data_cols=cols, **access)
    yours = el("small", drawing.caption) if side and result.has_own_maze else None
    return el("div", el("p", score, class_="score"), board, yours, class_="watched result")


def _readout(result: Result, chart: Drawing, is_ready: bool) -> Readout:
    """While it trains, the page hides the table, so only the newest row is written."""
    assert chart.chart
    drawn, scores = Readout.of(chart.chart), result.run.scores
    more: dict[str, Sequence[float | None]] = {}
    if result.run.training.corner:
        more[gettext("Went to the corner")] = [each.to_corner for each in scores]
    if result.exam is not None:
        exams = [result.exam if each.steps == result.chosen else None for each in scores]
        more[gettext("Final exam")] = exams
    reached = zip(drawn.rows[: len(scores)], *more.values(), strict=True)
    rows = [[*row, *cells] for row, *cells in reached]
    return replace(drawn, columns=[*drawn.columns, *more], rows=rows if is_ready else rows[-1:])


serve_alone(__name__, __file__)
