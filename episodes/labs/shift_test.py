"""Lab: a well-trained agent meets changes to its world, and gets a report card."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes.labs import shared, shift_card, shift_replay, shift_words
from episodes.labs.shift_replay import MARKS
from episodes.labs.shift_words import NAMES, WORDS, title
from sim.experiments import shift_test
from sim.experiments.shift_test import Result
from sim.formats.rounding import percent
from sim.measure.card import Line
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.measure.shifts import SHIFTS
from sim.pictures.chart import Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, choice, number, switch, whole
from sim.words import N_, gettext

MAZES = (1, 4, 16, 64, 128, 256, 512)
RUNS = (1, 2, 3, 5, 10, 20)
GUESSED: dict[str, Value] = {"shift": "sensor-noise", "level": 0.15, "randomized": False}
_PAINT: dict[str, Value] = {"shift": "floor-colour", "level": 0.5}
_TEST = ("shift", "level", "randomized")


@dataclass(frozen=True)
class Settings(shift_test.Settings):
    shift: str = choice(NAMES, "Shift", "What is different in the test.")
    level: float = number(0.15, 0, 6, "Severity", "How large the shift is.")
    randomized: bool = switch(False, "Domain randomization", "Vary that thing in training too.")
    pick: int = whole(0, 0, HELD_OUT, "Watched maze", "Which held-out maze; 0 to have one chosen.")
    guess: int = guess_setting("The percent you expect it to solve with noisy wall sensors.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shift = SHIFTS[self.shift]
        if self.level == Settings.level and self.level not in shift.levels:  # no level was given
            object.__setattr__(self, "level", float(shift.usual))
        shared.snap(self, "level", shift.levels)

    @property
    def training(self) -> str:
        is_plain = not self.randomized or shift_words.why_not_randomized(self.shift, self.n)
        return "plain" if is_plain else "randomized"

    @property
    def unshifted(self) -> tuple[str, float]:
        """The test that is just like the plain training, but for its mazes being new."""
        shift = SHIFTS["density" if self.shift == "density" else "sensor-noise"]
        return shift.name, shift.levels[0]

    @property
    def on_card(self) -> dict[str, float]:
        return {name: shift.usual for name, shift in SHIFTS.items()} | {self.shift: self.level}


class ShiftTest(Figure[Settings, Result]):
    STEPS = (
        Step("noise", N_("Worn sensors"), "answer", holds=("level", "pick")),
        Step("randomized", N_("Train with noise"), "answer", {"randomized": True}, _TEST[1:]),
        Step("shifts", N_("Other shifts"), "answer", _PAINT, (*_TEST, "pick")),
        Step("card", N_("Report card"), holds=_TEST),
        Step("severity", N_("Open field"), "answer", {"shift": "obstacles", "level": 0.4}, _TEST),
    )
    CONTROLS = ("guess", "answer", *_TEST, "pick", "seed", "n", "runs")
    PROSE_STAGE = 3
    AXES = ("shift",)

    @classmethod
    def shown(cls, before: Mapping[str, Value], asked: Mapping[str, Value]) -> dict[str, Value]:
        """A level that is left over from another shift gives way to this one's usual level."""
        values = {**before, **asked}
        shift, level = SHIFTS[str(values["shift"])], before["level"]
        if values["shift"] != before["shift"] and values["level"] == level not in shift.levels:
            values["level"] = shift.usual
        return super().shown(before, values)

    def default_path(self) -> list[list[dict[str, Value]]]:
        return [[{"step": "shifts", "randomized": True}]]

    def on_screen(self, settings: Settings) -> Sequence[Hashable]:
        scores = [(settings.shift, settings.level), settings.unshifted]
        curve = [(settings.shift, level) for level in SHIFTS[settings.shift].levels]
        rest = list(settings.on_card.items()) if self.step == "card" else curve
        return [
            shift_test.case_of(settings, run, *test)
            for tests in (scores, rest)
            for run in range(settings.runs)
            for test in tests
        ]

    def draw_noise(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        scene = _watching(settings, result, controls)
        line, is_guessed = _line(settings, result), shared.matches(settings, GUESSED)
        calm = result.line(*settings.unshifted, "plain")
        invitation = gettext(
            "With good sensors it solves {share} of new mazes. "
            "How many if 15% of its wall readings are wrong?",
            share=percent(calm.grade.success.value) if calm else shared.PENDING,
        )
        outcome = percent(line.grade.success.value) if line and is_guessed else None
        return replace(
            scene,
            invitation=invitation if is_guessed else scene.invitation,
            numbers=(parts.answered(shared.beside_guess(outcome)), scene.numbers),
            controls=(
                controls.guess(percent=True) if is_guessed else None,
                controls.answer(gettext("Test it")),
                parts.answered(_severity(settings, controls)),
            ),
            outcome=outcome,
        )

    def draw_randomized(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart = _chart(settings, result, asked="randomized")
        tools = _severity(settings, controls), controls.switch("randomized")
        meaning = gettext("Domain randomization varies the training world on purpose.")
        return Scene(
            question=gettext("Does it help to meet the shift in training?"),
            picture=controls.chart_panel(chart),
            invitation=f"{meaning} {_trained_on(settings)}",
            answer=_answer(settings, result, charted=True),
            numbers=parts.answered(_regime(settings, result)),
            controls=(controls.answer(gettext("Test it")), parts.answered(parts.row(tools))),
            more=_more(controls),
            slide=[chart],
        )

    def draw_shifts(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        scene = _watching(settings, result, controls)
        return replace(scene, controls=_any_test(settings, controls))

    def draw_card(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        card, summary = shift_card.scores(result, settings.on_card, settings.shift, settings.runs)
        line = _line(settings, result)
        return Scene(
            question=gettext("Which shifts does randomization mend?"),
            picture=controls.chart_panel(card),
            answer=f"{summary} {shift_card.main_failure(line)}".strip() if line else summary,
            numbers=shift_card.grades(line.grade) if line else None,
            controls=el("div", _shifts(controls), controls.switch("randomized"), class_="shifts"),
            more=(_severity(settings, controls), _more(controls)),
            slide=[card],
        )

    def draw_severity(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart = _chart(settings, result, asked="plain")
        return Scene(
            question=gettext("Does a larger shift always mean a lower score?"),
            picture=controls.chart_panel(chart),
            invitation=f"{_trained_on(settings)} {gettext(WORDS[settings.shift].question)}",
            answer=_answer(settings, result, charted=True),
            numbers=parts.answered(_regime(settings, result)),
            controls=_any_test(settings, controls),
            more=_more(controls),
            slide=[chart],
        )


def _shifts(controls: Controls) -> Html:
    usual = {name: {"level": shift.usual, "pick": 0} for name, shift in SHIFTS.items()}
    return controls.choice("shift", usual, menu=True)


def _severity(settings: Settings, controls: Controls) -> Html:
    levels = SHIFTS[settings.shift].levels
    return controls.slider("level", levels, partial(shift_words.amount, settings.shift))


def _any_test(settings: Settings, controls: Controls) -> Content:
    tools = _shifts(controls), controls.switch("randomized"), _severity(settings, controls)
    return controls.answer(gettext("Test it")), parts.answered(el("div", tools, class_="shifts"))


def _more(controls: Controls) -> Content:
    return controls.slider("n", MAZES), shared.repeats(controls, RUNS)


def _trained_on(settings: Settings) -> str:
    return shift_words.trained_on(settings.shift, settings.n, settings.training)


def _line(settings: Settings, result: Result) -> Line | None:
    return result.line(settings.shift, settings.level, settings.training)


def _curve(settings: Settings, result: Result, training: str) -> list[Line]:
    levels = SHIFTS[settings.shift].levels
    return shared.so_far(result.line(settings.shift, level, training) for level in levels)


def _answer(settings: Settings, result: Result, charted: bool = False) -> str:
    line, plain = _line(settings, result), result.line(settings.shift, settings.level, "plain")
    if not (line and plain):
        return gettext(shared.WORKING)
    # Every level on the Open field's chart is a shift.
    is_shown = not (charted and settings.shift == "obstacles")
    calm = result.line(*settings.unshifted, "plain") if is_shown else None
    said, other, remark = N_("{test}: it solves {share} of new mazes."), line, ""
    if settings.training == "randomized":
        said = N_("{test}: it solves {share} of new mazes with randomization, and {other} without.")
        other = plain
    elif settings.randomized:
        remark = shift_words.why_not_randomized(settings.shift, settings.n)
    elif why := _why_it_rises(settings, result):
        remark = why
    elif calm and line.level > calm.level:
        said = N_("{test}: it solves {share} of new mazes, against {other} with no shift.")
        other = calm
    sentence = gettext(
        said,
        test=title(settings.shift, settings.level),
        share=percent(line.grade.success.value),
        other=percent(other.grade.success.value),
    )
    done = min(len(each.grade.success.runs) for each in (line, other))
    return shared.after_runs(f"{sentence} {remark}".strip(), done, settings.runs)


def _rates(settings: Settings, result: Result) -> dict[str, Estimate]:
    test = settings.shift, settings.level
    lines = {
        gettext("Plain, with no shift"): result.line(*settings.unshifted, "plain"),
        gettext("Plain"): result.line(*test, "plain"),
    }
    if settings.training == "randomized":
        lines[gettext("Randomized")] = result.line(*test, "randomized")
    return {label: line.grade.success for label, line in lines.items() if line}


def _why_it_rises(settings: Settings, result: Result) -> str:
    """The plain agent knows only corridors, and so does better in a more crowded field."""
    grades = [line.grade for line in _curve(settings, result, "plain")]
    is_rising = bool(grades) and grades[-1].success.value > grades[0].success.value
    if settings.shift == "obstacles" and is_rising and grades[0].failures["guessing"] > 0.5:
        return gettext("The plain agent has to guess, so obstacles help: they stop it straying.")
    return ""


def _regime(settings: Settings, result: Result) -> Html:
    line, is_randomized = _line(settings, result), settings.training == "randomized"
    sentences = (
        _trained_on(settings),
        gettext(shift_words.REGIMES[line.regime]) if line else "",
        _why_it_rises(settings, result) if is_randomized else "",
    )
    return el("p", " ".join(filter(None, sentences)), class_="aside baselines result")


def _watching(settings: Settings, result: Result, controls: Controls) -> Scene:
    """The agent in one of the first run's mazes. Each step adds its own controls."""
    test, who = (settings.shift, settings.level), MARKS[settings.training]
    scene = Scene(
        question=gettext(WORDS[settings.shift].question),
        picture=parts.grid([el("span", class_="vacant")]),
        invitation=_trained_on(settings),
        answer=_answer(settings, result),
        more=_more(controls),
        legend=shift_replay.legend(settings.shift, who),
    )
    shifted, unshifted = map(result.runs.get, (test, settings.unshifted))
    if not (shifted and unshifted and (line := _line(settings, result))):
        return scene
    index, typical = shift_replay.chosen(settings.pick, settings.training, shifted[0], unshifted[0])
    played, world = result.replay(*test, settings.training, index)
    picture, lines = shift_replay.attempt(played, world, who)
    maze = Drawing(picture, gettext("New maze {number}", number=index + 1))
    commentary = shared.long_commentary([*lines, f"{parts.ending(played)} {typical}"])
    baselines = parts.baselines({name: rate.value for name, rate in line.controls.items()})
    return replace(
        scene,
        picture=(parts.mazes(maze), commentary),
        numbers=parts.answered(parts.at_the_end(baselines)),
        more=(parts.row(shared.watch_another(controls, settings.pick, index)), scene.more),
        film=Film(len(lines), [(len(lines) - 1, scene.invitation)]),
        slide=[maze],
        table=shared.listed(gettext("New mazes solved"), _rates(settings, result), line.controls),
    )


def _chart(settings: Settings, result: Result, asked: str) -> Drawing:
    """Scores by severity. The `asked` training's line, and any after it, wait for the reader."""
    levels = SHIFTS[settings.shift].levels
    plain, own = (_curve(settings, result, name) for name in ("plain", settings.training))
    scores = [line.grade.success for line in plain]
    series = [Series(gettext("Plain"), scores, "generalist", is_answer=asked == "plain")]
    if settings.training == "randomized":
        scores = [line.grade.success for line in own]
        series.append(Series(gettext("Randomized"), scores, "third", "dashed", is_answer=True))
    baselines = ([line.controls[name] for line in plain] for name in ("untrained", "compass"))
    met = [line.level for line in own if line.regime == "interpolation"]
    caption = N_("New mazes solved (shaded: met in training)") if met else N_("New mazes solved")
    return LineChart(
        gettext(caption),
        gettext(WORDS[settings.shift].axis),
        levels,
        [*series, *control_lines(*baselines)],
        log=False,
        x_text=partial(shift_words.amount, settings.shift),
        ticks=(levels[0], levels[3], levels[-1]),
        cursor=settings.level,
        strip=(met[0], met[-1]) if met else None,
    ).draw()


serve_alone(__name__, __file__)
