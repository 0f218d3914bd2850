"""Lab: remedies for too few mazes, each beside its baseline."""

from collections.abc import Hashable
from dataclasses import replace

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.scene import Scene
from app.ui.steps import Step
from episodes.labs import comparing, shared
from episodes.labs import remedies_pictures as pictures
from episodes.labs.comparing import direction
from episodes.labs.remedies_settings import REMEDIES, Settings
from sim.experiments import remedies
from sim.experiments.remedies import IMAGINED, SIZES, Point, Result
from sim.formats.rounding import percent
from sim.pictures.markup import Content, el
from sim.settings import Value
from sim.words import N_, gettext, ngettext

RUNS = (1, 3, 6, 12, 24)
ASKED: dict[str, Value] = {"learner": "votes", "remedy": "more-mazes", "n": 8}  # the guess's
QUESTIONS = {
    "more-mazes": N_("Same amount of training, but in more mazes. Does it help?"),
    "symmetry": N_("No more mazes to be had? What if we turn and mirror them?"),
    "imagined": N_("Can it learn from mazes that it has only imagined?"),
}
_VIEW = ("n", "pick", "curve")


def _step(name: str, title: str, *holds: str, **sets: Value) -> Step:
    return Step(name, title, "answer", sets, (*holds, *_VIEW))


class Remedies(Figure[Settings, Result]):
    STEPS = (
        _step("more", N_("More mazes")),
        _step("symmetry", N_("Symmetry"), "remedy=symmetry", remedy="symmetry", n=1),
        _step("imagined", N_("Imagining"), "remedy=imagined", "dreams", remedy="imagined", n=1),
        _step("lattice", N_("A check"), "dreams", remedy="imagined", n=1),
        _step("trees", N_("A pattern"), "mazes", remedy="imagined", n=1, mazes="binary-tree"),
        _step("all", N_("The rest"), "remedy", remedy="action-noise"),
        _step("network", N_("Network"), "learner", learner="wide", remedy="masking", n=1),
    )
    CONTROLS = (
        "guess",
        "answer",
        "pick",
        "remedy",
        "n",
        "curve",
        "learner",
        "dreams",
        "mazes",
        "runs",
        "seed",
    )
    PROSE_STAGE = len(STEPS)

    def on_screen(self, settings: Settings) -> list[Hashable]:
        every = remedies.comparisons(settings)
        shown = list(every[settings.remedy].values())
        others = [recipe for each in every.values() for recipe in each.values()]
        wanted = (shown, [settings.n]), (others, [settings.n])
        if settings.curve:
            wanted = wanted[0], (shown, list(SIZES[settings.learner]))
        return [case for each in wanted for case in remedies.run_by_run(settings, *each)]

    def default_path(self) -> list[list[dict[str, Value]]]:
        another = [dict(move) for move in self.controls("more").moves if "pick" in move]
        return [another, [{"step": "all", "n": n} for n in SIZES["votes"]]]

    def draw_more(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        point = result.points.get((settings.remedy, settings.n))
        attempt = pictures.attempt(settings, point)
        is_asked = shared.matches(settings, ASKED)
        another = shared.watch_another(controls, settings.pick, attempt.number)
        scene = Scene(
            question=gettext(QUESTIONS.get(settings.remedy, N_("Does this remedy help?"))),
            picture=attempt.picture,
            invitation=_invitation(point) if is_asked and point else _about(settings),
            answer=_answer(settings, point),
            numbers=parts.answered(parts.at_the_end(_scores(point, is_asked))),
            controls=(
                controls.guess(percent=True) if is_asked else None,
                controls.answer(gettext("Test both")),
                parts.answered(parts.row(another)),
            ),
            more=self._more(controls, controls.slider("n", SIZES[settings.learner])),
            table=pictures.table(point),
            outcome=percent(point.rates["unseen"].value) if is_asked and point else None,
        )
        if settings.curve:
            return _as_curve(scene, settings, result, controls)
        return attempt.shown_in(scene)

    def draw_symmetry(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        point = result.points.get((settings.remedy, settings.n))
        if not (made := pictures.made(settings, point)):
            return self.draw_more(settings, result, controls)
        scene = Scene(
            question=gettext(QUESTIONS[settings.remedy]),
            picture=parts.grid(map(pictures.titled, made), lines=1),
            invitation=_about(settings),
            answer=_answer(settings, point),
            numbers=parts.answered(_scores(point)),
            slide=made,
            table=pictures.table(point),
        )
        return self._with_views(scene, result, controls, gettext("Test both"))

    draw_imagined = draw_symmetry

    def draw_lattice(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if settings.remedy != "imagined":
            return self.draw_symmetry(settings, result, controls)
        point = result.points.get((settings.remedy, settings.n))
        question = gettext("Did the world model learn anything, or would any walls do?")
        invitation = gettext(
            "Two checks: new goals in the real walls, and walls placed by coin flips, which copy "
            "nothing."
        )
        if settings.mazes == "binary-tree":
            question = gettext("What if the real mazes have a pattern to learn?")
            invitation = gettext(
                "In these binary-tree mazes, every room opens either up or to the right."
            )
        picture, drawings = pictures.sources(settings, point)
        scene = Scene(
            question=question,
            picture=picture,
            invitation=invitation,
            answer=_learned(settings, point) if point else gettext(shared.WORKING),
            numbers=parts.answered(_baselines(point)),
            slide=drawings,
            table=pictures.table(point, by_source=True),
        )
        return self._with_views(scene, result, controls, gettext("Test all four"))

    draw_trees = draw_lattice

    def draw_all(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        names, bars = list(remedies.comparisons(settings)), pictures.bars(settings, result)
        points = shared.so_far(result.points.get((name, settings.n)) for name in names)
        point = result.points.get((settings.remedy, settings.n))
        question = ngettext(
            "Which remedies help with {n} maze?", "Which remedies help with {n} mazes?", settings.n
        )
        if settings.learner == "wide":
            question = ngettext(
                "Which remedies help a neural network with {n} maze?",
                "Which remedies help a neural network with {n} mazes?",
                settings.n,
            )
        is_whole = len(points) == len(names)
        chosen = f"{_about(settings)} {_verdict(point) if point else ''}"
        scene = Scene(
            question=question,
            picture=controls.chart_panel(bars),
            invitation=gettext("They all sound sensible. Each faint bar is a remedy's baseline."),
            answer=_winners(settings, points) if is_whole else _so_far(settings, point),
            controls=(
                controls.slider("n", SIZES[settings.learner]),
                _menu(settings, controls),
                el("p", chosen, class_="aside result"),
            ),
            slide=[bars],
        )
        return self._with_views(scene, result, controls, gettext("Test them all"))

    draw_network = draw_all

    def _with_views(self, scene: Scene, result: Result, controls: Controls, label: str) -> Scene:
        """Adds the step's button, and the two other ways to see its remedy: a test, and a curve."""
        settings = self.settings
        point = result.points.get((settings.remedy, settings.n))
        attempt = pictures.attempt(settings, point)
        watch = parts.row(comparing.watch_button(controls, attempt.number))
        rare = watch if scene.controls else controls.slider("n", SIZES[settings.learner])
        shown, more = scene.controls or watch, self._more(controls, rare, bool(scene.controls))
        if settings.pick and not settings.curve:
            scene = attempt.shown_in(replace(scene, answer=_answer(settings, point)))
            shown = comparing.watching(controls, settings.pick)
        scene = replace(scene, controls=(controls.answer(label), parts.answered(shown)), more=more)
        return _as_curve(scene, settings, result, controls) if settings.curve else scene

    def _more(self, controls: Controls, own: Content, has_menu: bool = False) -> Content:
        """The step's own learner brings back the step's remedy. Either learner has an n of 1."""
        usual = ASKED | dict(self.current_step.sets)
        also = {each: usual if each == usual["learner"] else {"n": 1} for each in SIZES}
        imagined = controls.choice("dreams"), controls.choice("mazes")
        return (
            parts.answered(own, controls.switch("curve")),
            controls.choice("learner", also),
            None if has_menu else _menu(self.settings, controls),
            imagined if self.settings.remedy == "imagined" else None,
            shared.repeats(controls, RUNS),
        )


def _as_curve(scene: Scene, settings: Settings, result: Result, controls: Controls) -> Scene:
    curve = pictures.curve(settings, result)
    shown = controls.slider("n", SIZES[settings.learner]), controls.switch("curve")
    return replace(
        scene,
        picture=controls.chart_panel(curve),
        answer=_answer(settings, result.points.get((settings.remedy, settings.n))),
        controls=(controls.answer(gettext("Test both")), parts.answered(parts.row(shown))),
        slide=[curve],
        table=None,
    )


def _menu(settings: Settings, controls: Controls) -> Content:
    return controls.choice("remedy", only=remedies.comparisons(settings), menu=True)


def _about(settings: Settings) -> str:
    return gettext(REMEDIES[settings.remedy][1], imagined=IMAGINED)


def _invitation(point: Point) -> str:
    return gettext(
        "The baseline trains in 1 maze, and solves {share} of new ones. What share will it solve "
        "from {n} mazes?",
        share=percent(point.rates["baseline"].value),
        n=point.n,
    )


def _baselines(point: Point | None) -> Content:
    if point is None:
        return None
    return parts.baselines({name: rate.value for name, rate in point.rates.items()})


def _scores(point: Point | None, is_asked: bool = False) -> Content:
    rates = point.rates if point else {}
    numbers = parts.stats(
        shared.score(rates.get("baseline"), gettext("baseline")),
        shared.score(rates.get("unseen"), gettext("with the remedy"), "unseen"),
        parts.guess_stat(percent=True) if is_asked else None,
    )
    return numbers, _baselines(point)


def _verdict(point: Point) -> str:
    if point.cannot_differ:
        return gettext("With one maze, this remedy is the very same agent as its baseline.")
    return comparing.verdict(*(point.rates[each] for each in ("gain", "baseline", "unseen")))


def _answer(settings: Settings, point: Point | None) -> str:
    if point is None:
        return gettext(shared.WORKING)
    before, after = (percent(point.rates[column].value) for column in ("baseline", "unseen"))
    change = gettext("New mazes solved go from {before} to {after}.", before=before, after=after)
    sentence = _verdict(point) if point.cannot_differ else f"{change} {_verdict(point)}"
    return shared.after_runs(sentence, len(point.runs["unseen"]), settings.runs)


def _so_far(settings: Settings, point: Point | None) -> str:
    """The chosen remedy is measured first."""
    name = gettext(REMEDIES[settings.remedy][0])
    return gettext("{remedy} first. {result}", remedy=name, result=_answer(settings, point))


def _learned(settings: Settings, point: Point) -> str:
    if direction(point.gain_over("lattice")) <= 0:
        sentence = gettext(
            "Imagined mazes are not clearly better than coin flips, so this can't show that the "
            "model learned."
        )
    elif direction(point.gain_over("new_goals")) > 0:
        sentence = gettext("It learned: imagined mazes beat both coin flips and new goals.")
    else:
        sentence = gettext(
            "It learned: imagined mazes beat coin flips. But they don't clearly beat new goals in "
            "the real walls."
        )
    return shared.after_runs(sentence, len(point.runs["unseen"]), settings.runs)


def _winners(settings: Settings, points: list[Point]) -> str:
    def named(sign: int) -> str:
        found = (each.remedy for each in points if direction(each.rates["gain"]) == sign)
        return ", ".join(gettext(REMEDIES[name][0]) for name in found)

    sentence = gettext("None of them clearly helps.")
    if named(1):
        sentence = gettext("Clearly better: {remedies}.", remedies=named(1))
    if named(-1):
        sentence += " " + gettext("Clearly worse: {remedies}.", remedies=named(-1))
    if same := sum(each.cannot_differ for each in points):
        sentence += " " + gettext(
            "With one maze, {n} of them can't differ from their baselines.", n=same
        )
    done = min(len(each.runs["unseen"]) for each in points)
    return shared.after_runs(sentence, done, settings.runs)


serve_alone(__name__, __file__)
