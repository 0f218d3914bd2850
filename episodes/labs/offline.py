"""Lab: learning from a log of someone else's play, beside learning by trial and error."""

from collections.abc import Hashable
from dataclasses import replace

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Scene
from app.ui.steps import Step
from episodes.labs import comparing, shared
from episodes.labs import offline_pictures as pictures
from episodes.labs import offline_words as words
from episodes.labs.offline_settings import Settings
from sim.experiments import offline
from sim.experiments.offline import CHECKPOINTS, Point, Result
from sim.formats.rounding import percent
from sim.pictures.markup import Content, el
from sim.settings import Value
from sim.words import N_, gettext

MAZES = (1, 4, 16, 40, 64, 256)
TRANSITIONS = (1000, 2000, 4000, 10_000, 20_000, 40_000)
RUNS = (1, 2, 3, 5, 10)
ASKED: dict[str, Value] = {"data": "expert", "senses": "local", "memory": True, "learner": "bc"}
ASKED |= {"n": 40, "transitions": 10_000}
BARE: dict[str, Value] = {"data": "random", "senses": "position", "memory": False, "n": 1}
RANDOM_PLAY: dict[str, Value] = BARE | {"transitions": 40_000, "learner": "q", "watch": "seen"}
_LOG = ("n", "transitions", "watch", "pick", "memory")


class Offline(Figure[Settings, Result]):
    STEPS = (
        Step("copy", N_("Copying"), "answer", holds=_LOG),
        Step("variety", N_("A better log"), "answer", holds=_LOG),
        Step("rivals", N_("The reward"), "answer", holds=("data", "learner", *_LOG)),
        Step("practice", N_("Practice"), "answer", holds=("checkpoint", *_LOG)),
        Step("random", N_("Random play"), "answer", RANDOM_PLAY, ("senses", *_LOG)),
    )
    CONTROLS = (
        "guess",
        "answer",
        "pick",
        "watch",
        "transitions",
        "n",
        "data",
        "learner",
        "checkpoint",
        "senses",
        "memory",
        "runs",
        "seed",
    )
    PROSE_STAGE = 4

    def on_screen(self, settings: Settings) -> list[Hashable]:
        bars = offline.bars(settings)
        own = [bars["bc"], bars[settings.learner], None]
        charted = {
            "variety": [each for each in offline.trainings(settings) if each.learner == "bc"],
            "rivals": [*bars.values()],
            "practice": [*offline.rivals(settings.n, settings.checkpoint)],
        }
        wanted = own, charted.get(self.step, own)
        return [case for trainings in wanted for case in offline.run_by_run(settings, trainings)]

    def default_path(self) -> list[list[dict[str, Value]]]:
        another = [dict(move) for move in self.controls("copy").moves if "pick" in move]
        later: list[dict[str, Value]] = [
            {"step": "practice", "checkpoint": at} for at in CHECKPOINTS
        ]
        later += [{"step": "rivals", "data": data} for data in words.PLAYERS]
        return [another, later]

    def draw_copy(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        point, attempt = _point(settings, result), pictures.attempt(settings, result)
        is_asked = shared.matches(settings, ASKED)
        question = gettext(
            "How many new mazes will {learner} solve?", learner=words.name(settings.learner)
        )
        if settings.learner == "bc":
            question = gettext("It copies a log of moves. How many new mazes will it solve?")
        numbers = parts.stats(
            shared.score(point.seen if point else None, gettext("training mazes"), "seen"),
            shared.score(point.unseen if point else None, gettext("new mazes"), "unseen"),
            parts.guess_stat(percent=True) if is_asked else None,
        )
        another = shared.watch_another(controls, settings.pick, attempt.number)
        log = pictures.log(settings, result, attempt)
        return Scene(
            question=question,
            picture=(parts.asking(log), parts.answered(attempt.picture)),
            invitation=words.method(settings),
            answer=words.score(settings, point),
            numbers=(
                parts.answered(parts.at_the_end(numbers, _baselines(settings, result))),
                words.handicaps(settings),
            ),
            controls=(
                controls.guess(percent=True) if is_asked else None,
                controls.answer(gettext("Test it")),
                parts.answered(parts.row(another)),
            ),
            more=(_more(settings, result, controls), parts.answered(el("div", log, class_="log"))),
            film=attempt.film,
            legend=(*parts.ENDS, *shared.ENDINGS),
            slide=attempt.drawings,
            table=_table(settings, result),
            outcome=percent(point.unseen.value) if is_asked and point else None,
        )

    def draw_variety(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart = pictures.diversity(settings, result)
        own = el("p", words.score(settings, _point(settings, result)), class_="aside result")
        sliders = controls.slider("transitions", TRANSITIONS), controls.slider("n", MAZES)
        return Scene(
            question=gettext("What helps more: a longer log, or more mazes?"),
            picture=controls.chart_panel(chart),
            invitation=gettext("It will copy two logs, and one is ten times as long as the other."),
            answer=words.variety(settings, result),
            numbers=words.handicaps(settings),
            controls=(
                controls.answer(gettext("Try both")),
                parts.answered(el("div", sliders, class_="two-sliders"), own),
            ),
            more=_more(settings, result, controls, "transitions", "n", "watch"),
            slide=[chart],
        )

    def draw_rivals(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart, attempt = pictures.learners(settings, result), pictures.attempt(settings, result)
        before = parts.chart_panel(pictures.learners(settings, result, only_cloning=True))
        about, watch = gettext("Choose a learner under More, to learn what it does."), None
        if settings.learner != "bc":
            about, watch = words.method(settings), comparing.watch_button(controls, attempt.number)
        scene = Scene(
            question=gettext("Can a learner that uses the reward beat copying?"),
            picture=(parts.asking(before), parts.answered(parts.chart_panel(chart))),
            invitation=gettext(
                "Cloning ignores the reward at the goal. These rivals use it to judge the moves."
            ),
            answer=words.rivals(settings, result),
            numbers=(parts.answered(parts.aside(about)), words.handicaps(settings)),
            controls=parts.row(controls.choice("data"), watch),
            more=_more(settings, result, controls, "data"),
            table=Readout.of(chart.chart) if chart.chart else None,
            slide=[chart],
        )
        if settings.pick:
            back = comparing.watching(controls, settings.pick)
            scene = attempt.shown_in(replace(scene, controls=back))
        shown = controls.answer(gettext("Test them all")), parts.answered(scene.controls)
        return replace(scene, controls=shown)

    def draw_practice(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart = pictures.race(settings, result)
        shown = controls.slider("checkpoint", CHECKPOINTS), controls.choice("watch")
        return Scene(
            question=gettext("Copy an expert, or learn by trial and error?"),
            picture=controls.chart_panel(chart),
            invitation=gettext("The online learner gets no log, but as many moves of its own."),
            answer=words.practice(settings, result),
            numbers=words.handicaps(settings),
            controls=(controls.answer(gettext("Let it practise")), parts.answered(shown)),
            more=_more(settings, result, controls, "watch", "transitions", "data", "learner"),
            slide=[chart],
        )

    def draw_random(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        scene = self.draw_copy(settings, result, controls)
        if not shared.matches(settings, BARE):
            return scene
        point, cloning = _point(settings, result), result.points.get(offline.bars(settings)["bc"])
        if point and cloning and settings.learner != "bc":
            scene = replace(scene, answer=words.from_random_play(settings, point, cloning))
        question = gettext("Can anything be learned from random moves, in just one maze?")
        return replace(scene, question=question, numbers=words.handicaps(settings))


def _point(settings: Settings, result: Result) -> Point | None:
    return result.points.get(offline.bars(settings)[settings.learner])


def _table(settings: Settings, result: Result) -> Readout:
    bars, rates = offline.bars(settings), {}
    for learner in (settings.learner, "bc"):
        if point := result.points.get(bars[learner]):
            name = words.name(learner)
            rates[gettext("{learner}, training mazes", learner=name)] = point.seen
            rates[gettext("{learner}, new mazes", learner=name)] = point.unseen
    return shared.listed(gettext("Mazes solved"), rates, result.controls)


def _baselines(settings: Settings, result: Result) -> Content:
    """They are measured in the new mazes."""
    rates = {name: rate.value for name, rate in result.controls.items()}
    return parts.baselines(rates) if rates and settings.watch == "unseen" else None


def _more(settings: Settings, result: Result, controls: Controls, *but: str) -> Content:
    rare = {
        "learner": controls.choice("learner", menu=True),
        "data": controls.choice("data"),
        "watch": controls.choice("watch"),
        "transitions": controls.slider("transitions", TRANSITIONS),
        "n": controls.slider("n", MAZES),
        "senses": controls.choice("senses"),
        "memory": controls.switch("memory"),
        "runs": controls.slider("runs", RUNS),
    }
    return (
        [control for name, control in rare.items() if name not in but],
        parts.row(controls.new_seed()),
        words.tuning(settings, result),
    )


serve_alone(__name__, __file__)
