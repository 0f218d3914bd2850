"""Episode 3: a dial for the number of training mazes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from app.alone import serve_alone
from app.ui import guesses, parts, replay
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.guesses import GuessSettings
from app.ui.readout import Cell, Readout
from app.ui.scene import Scene
from app.ui.steps import Step
from app.ui.wall import wall
from episodes import tallies, variety, why
from episodes.primer import primer
from sim.experiments import diversity_dial
from sim.experiments.diversity_dial import ENOUGH, HELD_OUT, STOPS, TRAINING_SHOWN, Result
from sim.formats.rounding import percent
from sim.pictures.chart import BarChart, Drawing, Series
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, whole
from sim.words import N_, gettext, ngettext, number

BUDGETS = (1, 1.5, 2, 3, 4, 6, 8, 12)

VARIED = {
    "both": N_("Its training mazes differ in both their walls and their goals."),
    "walls": N_("Now its training mazes all have the same goal. Only the walls differ."),
    "goals": N_("Now its training mazes all have the same walls. Only the goal moves."),
}
LEGEND = (
    *parts.ENDS,
    ("generalist", N_("the Generalist’s trail")),
    ("solved", N_("solved")),
    ("failed", N_("out of steps")),
)


@dataclass(frozen=True)
class Settings(diversity_dial.Settings, GuessSettings):
    pick: int = whole(0, 0, HELD_OUT, "Replayed maze", "Which held-out maze to replay; 0 for none.")


class DiversityDial(Figure[Settings, Result]):
    """The Generalist in 30 held-out mazes, after training on `n` others."""

    STEPS = (
        Step(
            "dial",
            N_("More mazes"),
            asks="n",
            holds=("n", "pick", guesses.NAME),
            beats=({"n": 4}, {"n": 16}, {"n": 64}),
        ),
        Step(
            "why",
            N_("Why it works"),
            asks="why",
            sets={"why": True, "n": 1},
            holds=("why",),
            needs=("why",),
            control="why",
            beats=({"n": 3}, {"n": 8}, {"n": 64}),
        ),
        Step(
            "variety",
            N_("Walls or goals"),
            asks="vary",
            sets={"runs": 20, "n": 64},
            holds=("runs",),
            needs=("runs",),
            control="vary",
        ),
        Step(
            "vary",
            N_("One run"),
            "vary",
            {"vary": "walls", "n": 64},
            holds=("vary",),
            control="vary",
            further=True,
        ),
        Step(
            "pattern",
            N_("Patterned walls"),
            asks="mazes",
            sets={"mazes": "binary-tree", "n": 256},
            holds=("mazes",),
            control="mazes",
            further=True,
        ),
    )
    STAGES = ("dial", "vary", "pattern")
    CONTROLS = ("n", "guess", "why", "vary", "mazes", "budget", "memory", "senses", "seed")
    PROSE_STAGE = 3

    def default_path(self) -> list[list[dict[str, Value]]]:
        views: list[dict[str, Value]] = [{}, {"step": "why"}]
        for step, name in (("vary", "vary"), ("pattern", "mazes")):
            views += [{"step": step, name: value} for value in self.declared[name].options]
        return [[view | {"n": n} for n in STOPS] for view in views]

    def draw_dial(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        tested = _tested(settings, result, controls, guesses.flag(STOPS))
        reply = gettext("You marked {guess}. It first gets there at {outcome}.")
        if not result.enough:
            reply = gettext("You marked {guess}, but no number on the dial is enough here.")
        guess = guesses.count(STOPS, result.enough, reply)
        scene = replace(
            tested,
            question=gettext(
                "How many training mazes does it need to solve {most} of {n} new ones?",
                most=ENOUGH,
                n=HELD_OUT,
            ),
            picture=(parts.asking(primer(settings, result)), parts.answered(tested.picture)),
            invitation=gettext("Slide the dial below to your guess."),
            numbers=parts.answered(tested.numbers),
            controls=(
                parts.asking(guess.field),
                controls.answer(gettext("Train it"), "n"),
                parts.answered(tested.controls),
            ),
        )
        is_reached = settings.n >= (result.enough or STOPS[-1]) and not settings.pick
        return guess.answered_in(scene, replies=is_reached)

    def draw_why(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        assert result.voters
        scene = why.scene(result, result.voters, by_position=settings.senses == "position")
        scene = replace(
            scene,
            question=gettext("How much of a new maze will it recognize?"),
            invitation=ngettext(
                "It has trained in {n} maze.", "It has trained in {n} mazes.", settings.n
            ),
            numbers=parts.answered(scene.numbers),
            controls=(
                controls.answer(gettext("Show me"), "why"),
                parts.answered(controls.slider("n", STOPS, large=True)),
            ),
            more=(
                parts.answered(parts.baselines(result.controls)),
                controls.choice("vary", menu=True),
                _conditions(controls),
            ),
        )
        return guesses.share(why.sort_tiles(result, result.voters).recognized).asked_in(scene)

    def draw_variety(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            variety.scene(settings, result, controls),
            more=(controls.slider("n", STOPS), _conditions(controls)),
        )

    def draw_vary(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        varied = VARIED[settings.vary] if settings.n > 1 else N_("With one maze nothing varies.")
        scene = replace(
            _trained_then_tested(settings, result, controls, "vary"),
            question=gettext("What share of new mazes will this one agent solve?"),
            invitation=gettext(varied),
        )
        return guesses.share(result.unseen.success).asked_in(scene)

    def draw_pattern(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        scene = _trained_then_tested(settings, result, controls, "mazes")
        rival = gettext(
            "The Compass follower solves {n}.", n=round(result.controls["compass"] * HELD_OUT)
        )
        scene = replace(
            scene,
            question=gettext("Can it beat a compass where the walls follow a pattern?"),
            invitation=gettext(
                "In binary-tree mazes, going up or right always leads to the top right corner."
            ),
            answer=scene.answer if settings.pick else f"{scene.answer} {rival}",
        )
        return guesses.yes_or_no(result.unseen.success > result.controls["compass"]).asked_in(scene)


def _trained_then_tested(
    settings: Settings, result: Result, controls: Controls, about: str
) -> Scene:
    """First some training mazes, large enough to see what the setting `about` does to them."""
    scene = _tested(settings, result, controls)
    examples = parts.grid(variety.with_large_goals(result.first_mazes.first(min(4, result.n)), 2))
    return replace(
        scene,
        picture=(parts.asking(examples), parts.answered(scene.picture)),
        numbers=parts.answered(scene.numbers),
        controls=(
            controls.answer(gettext("Test it"), about),
            parts.answered(controls.choice(about), scene.controls),
        ),
    )


def _conditions(controls: Controls) -> Content:
    return (
        controls.choice("mazes", menu=True),
        controls.choice("senses"),
        controls.switch("memory"),
        controls.slider("budget", BUDGETS, lambda times: gettext("{n}× shortest", n=times)),
        parts.row(controls.new_seed(gettext("Draw new mazes"))),
    )


def _tested(settings: Settings, result: Result, controls: Controls, flag: Content = None) -> Scene:
    """The wall of held-out mazes, or the replay of one."""
    familiar = gettext(
        "In {share} of its test steps, it had votes for its situation.",
        share=percent(result.unseen.recognized),
    )
    more = (
        parts.answered(
            parts.baselines(result.controls), el("p", familiar, class_="aside baselines result")
        ),
        controls.choice("vary", menu=True),
        _conditions(controls),
    )
    if settings.pick:
        replayed = replay.scene(
            result.unseen.take(slice(settings.pick - 1, settings.pick)),
            gettext("Held-out maze {number}", number=settings.pick),
            by_position=settings.senses == "position",
            memory=settings.memory,
        )
        back = controls.button(gettext("Back to all 30"), None, sets={"pick": 0})
        return replace(replayed, controls=parts.row(back), more=more)
    picture = (
        _training_mazes(result),
        parts.heading(gettext("Tested in 30 others. Tap one to replay it."), "unseen"),
        wall(controls, "pick", 0, _outcomes(result), gettext("Held-out mazes")),
    )
    numbers = parts.stats(
        parts.stat(percent(result.seen), gettext("solved in training"), "seen"),
        parts.stat(percent(result.unseen.success), gettext("held-out mazes solved"), "unseen"),
        parts.stat(percent(result.controls["compass"]), gettext("Compass follower"), "muted")
        if settings.mazes != "loopy"
        else None,
    )
    return Scene(
        question="",
        picture=picture,
        answer=_answer(settings, result),
        numbers=numbers,
        controls=controls.slider("n", STOPS, large=True, flag=flag),
        more=more,
        legend=LEGEND,
        slide=_slide(result),
        table=_table(result),
    )


def _answer(settings: Settings, result: Result) -> str:
    counts = {"solved": int(result.unseen.solved.sum()), "tests": HELD_OUT}
    if settings.n > 1 and settings.vary == "walls":
        words = N_("With {n} sets of walls and one goal, it solves {solved} of {tests} new mazes.")
    elif settings.n > 1 and settings.vary == "goals":
        words = N_(
            "With {n} mazes that share one set of walls, it solves {solved} of {tests} new mazes."
        )
    else:
        return ngettext(
            "With {n} training maze it solves {solved} of {tests} new ones.",
            "With {n} training mazes it solves {solved} of {tests} new ones.",
            settings.n,
            **counts,
        )
    return gettext(words, n=settings.n, **counts)


def _training_mazes(result: Result) -> Html:
    shown = result.n if result.n <= TRAINING_SHOWN else TRAINING_SHOWN - 1
    cells = variety.with_large_goals(result.first_mazes.first(shown), 4)
    if result.n > shown:
        cells.append(el("b", f"+{number(result.n - shown)}"))
    mazes = el("div", cells, role="img", aria_label=ngettext("{n} maze", "{n} mazes", result.n))
    return el(
        "div", parts.heading(gettext("Trained in"), "seen"), mazes, class_="trained-in result"
    )


def _outcomes(result: Result) -> Iterator[tuple[Html, str]]:
    for index, solved in enumerate(result.unseen.solved.tolist()):
        name = N_("Maze {number}: solved") if solved else N_("Maze {number}: not solved")
        yield (
            parts.outcome_thumbnail(result.unseen, index, "generalist"),
            gettext(name, number=index + 1),
        )


def _table(result: Result) -> Readout:
    seen, unseen = result.scores
    rows: list[tuple[Cell, ...]] = [
        (gettext("Generalist, in training"), None, seen),
        (gettext("Generalist"), int(result.unseen.solved.sum()), unseen),
        *(
            (name, round(rate * HELD_OUT), rate)
            for name, rate in tallies.baselines(result.controls)
        ),
    ]
    of = gettext("Of {n} held-out mazes", n=HELD_OUT)
    title = ngettext("With {n} training maze", "With {n} training mazes", result.n)
    return Readout(title, ["", of, gettext("Solved")], rows)


def _slide(result: Result) -> Iterator[Drawing]:
    unseen, cells = result.unseen, []
    for index in range(HELD_OUT):
        y, x = divmod(index, 6)
        small = parts.thumbnail(unseen.mazes, index, unseen.route(index), "generalist")
        cells.append(el("svg", small, x=x, y=y + 0.1, width=0.9, height=0.9))
        cells.append(mark("solved" if unseen.solved[index] else "failed", x + 0.84, y + 0.16, 0.28))
    yield Drawing(el("svg", cells, viewBox="0 0 6 5"), gettext("Held-out mazes"))
    rates = {
        gettext("Seen"): result.seen,
        gettext("Unseen"): unseen.success,
        gettext("Random walker"): result.controls["untrained"],
        gettext("Compass follower"): result.controls["compass"],
    }
    series = Series(gettext("Solved"), list(rates.values()), "generalist")
    yield BarChart(gettext("Mazes solved"), list(rates), [series]).draw()


serve_alone(__name__, __file__)
