"""Lab 2: a well-trained agent meets changes to its world, and gets a report card."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene
from episodes.labs import shared, shift_pictures, shift_replay, shift_words
from episodes.labs.shift_replay import MARKS
from episodes.labs.shift_words import CHANGES, NAMES
from sim.experiments import shift_test
from sim.experiments.shift_test import Result
from sim.formats.rounding import percent
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.measure.shifts import SHIFTS
from sim.pictures.chart import Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, choice, number, switch, whole

MAZES = (1, 4, 16, 64, 128, 256, 512)
RUNS = (1, 2, 3, 5, 10, 20)
NOISE, RANDOMIZED, OTHER_SHIFTS, CARD = 1, 2, 3, 4  # the stages, each named for what it adds
STEPS: dict[int, dict[str, Value]] = {  # what the button that opens each stage sets
    NOISE: {"shift": "sensor-noise", "level": 0.15, "randomized": False},
    RANDOMIZED: {"randomized": True},
    OTHER_SHIFTS: {"shift": "floor-colour", "level": 0.5, "randomized": False, "pick": 0},
}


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
    LAST_STAGE = CARD
    PROSE_STAGE = OTHER_SHIFTS

    def _follow_settings(self, *events: Any) -> None:
        """A level that is left over from another shift gives way to this one's usual level."""
        changed = {event.name: event.new for event in events}
        if "shift" in changed and "level" not in changed:
            shift = SHIFTS[changed["shift"]]
            if self.settings.level not in shift.levels:
                self.param.update(level=shift.usual)
        super()._follow_settings()

    def path_before(self) -> list[list[dict[str, Value]]]:
        painted = STEPS[OTHER_SHIFTS]
        return [[STEPS[RANDOMIZED], painted, painted | STEPS[RANDOMIZED]]]

    def on_screen(self, settings: Settings) -> Sequence[Hashable]:
        scores = [(settings.shift, settings.level), settings.unshifted]
        curve = [(settings.shift, level) for level in SHIFTS[settings.shift].levels]
        return [
            shift_test.case_of(settings, run, *test)
            for tests in (scores + curve, settings.on_card.items())
            for run in range(settings.runs)
            for test in tests
        ]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shift, chart = SHIFTS[settings.shift], _chart(settings, result)
        index, maze, playback = _attempt(settings, result)
        watched = (
            el("div", parts.maze_panel(maze), data_reveals="pick seed", class_="maze"),
            playback,
            parts.from_stage(
                NOISE, parts.row(shared.watch_another(controls, "maze", settings.pick, index))
            ),
        )
        severity = partial(shift_words.amount, shift.name)
        in_view = el("div", data_reveals="stage")  # the answer is scrolled to when it comes
        numbers = (
            el("div", _scores(settings, result), parts.between_stages(NOISE, RANDOMIZED, in_view)),
            parts.before_stage(
                NOISE, parts.aside(f"{_trained_on(settings)} {CHANGES[shift.name]}")
            ),
            parts.from_stage(NOISE, controls.slider("level", shift.levels, show=severity)),
            parts.from_stage(RANDOMIZED, controls.switch("randomized"), _regime(settings, result)),
            shared.onward(
                controls, RANDOMIZED, "Next: add noise to its training", STEPS[RANDOMIZED]
            ),
            shared.onward(
                controls, OTHER_SHIFTS, "Next: repaint the floor instead", STEPS[OTHER_SHIFTS]
            ),
            parts.from_stage(NOISE, controls.chart_panel(chart, 14), _key(settings, result)),
        )
        usual = {name: {"level": each.usual, "pick": 0} for name, each in SHIFTS.items()}
        shifts = controls.choice("shift", usual), parts.aside(CHANGES[shift.name])
        training = "randomized" if settings.randomized else "plain"
        lines = [(*test, result.line(*test, training)) for test in settings.on_card.items()]
        card = shift_pictures.report_card(lines, shift.name, settings.randomized)
        question = (
            "Your guess: with 15% of its wall readings wrong, what % of new mazes will it solve?"
        )
        onward = shared.onward(controls, CARD, "Next: see its report card")
        asking = shared.question(controls, question, "Test it with noise", STEPS[NOISE])
        return Scene(
            status=_status(settings, result),
            asks=["Its sensors were never wrong in training. How much will the noise cost it?"],
            body=[
                asking,
                parts.from_stage(
                    OTHER_SHIFTS, el("div", shifts, class_="column", data_reveals="shift")
                ),
                el("div", parts.columns(watched, numbers), class_="shift-test"),
                parts.from_stage(CARD, el("div", card, class_="column", data_reveals="stage")),
                parts.from_stage(
                    NOISE, parts.row(onward, shared.new_mazes(controls), controls.start_over())
                ),
            ],
            slide=[maze, chart],
            legend=(
                *parts.ENDS,
                (MARKS[settings.training], "agent and its trail"),
                ("guess", "guessed here"),
                *shift_pictures.LEGENDS.get(shift.name, ()),
                *shared.ENDINGS,
            ),
            options=(controls.slider("n", MAZES), controls.slider("runs", RUNS)),
        )


def _success(settings: Settings, result: Result, training: str) -> Estimate | None:
    line = result.line(settings.shift, settings.level, training)
    return line.grade.success if line else None


def _status(settings: Settings, result: Result) -> str:
    plain, randomized = (_success(settings, result, name) for name in MARKS)
    if not (plain and randomized):
        return shared.WORKING
    runs, unshifted = len(plain.runs), result.line(*settings.unshifted, "plain")
    if settings.training == "randomized":
        solves = f"{percent(randomized.value)} of new mazes with randomization"
        solves += f", and {percent(plain.value)} without"
    else:
        solves = f"{percent(plain.value)} of new mazes"
        if unshifted and settings.level > settings.unshifted[1]:
            solves += f", against {percent(unshifted.grade.success.value)} with no shift"
            runs = min(runs, len(unshifted.grade.success.runs))
    why_not = settings.randomized and shift_words.why_not_randomized(settings.shift, settings.n)
    so_far = f" That is after {runs} of {settings.runs} runs." if runs < settings.runs else ""
    severity = shift_words.severity(settings.shift, settings.level)
    why_not = f" {why_not}" if why_not else ""
    return f"{NAMES[settings.shift]}, {severity}: it solves {solves}.{why_not}{so_far}"


def _scores(settings: Settings, result: Result) -> Html:
    unshifted = result.line(*settings.unshifted, "plain")
    plain, randomized = (_success(settings, result, name) for name in MARKS)
    return parts.stats(
        shared.score(
            unshifted.grade.success if unshifted else None, "of new mazes solved, no shift", "seen"
        ),
        parts.from_stage(NOISE, shared.score(plain, "with the shift", "generalist")),
        shared.score(randomized, "with randomized training", "third")
        if settings.training == "randomized"
        else None,
        parts.from_stage(NOISE, parts.guess_stat("%"))
        if shared.matches(settings, STEPS[NOISE])
        else None,
    )


def _trained_on(settings: Settings) -> str:
    return f"It trained on {shift_words.training(settings.shift, settings.n, settings.randomized)}."


def _regime(settings: Settings, result: Result) -> Html:
    line = result.line(settings.shift, settings.level, settings.training)
    words = f"Randomization adds variety to training. {_trained_on(settings)}"
    if line:
        where = "within" if line.regime == "interpolation" else "outside"
        words += f" This test is {where} what training met, which is called {line.regime}."
    return el("p", words, class_="aside regime")


def _covered(settings: Settings, result: Result) -> tuple[float, float] | None:
    """The lowest and highest severity that training met, if it met any."""
    shift = SHIFTS[settings.shift]
    lines = (result.line(shift.name, level, settings.training) for level in shift.levels)
    levels = [line.level for line in lines if line and line.regime == "interpolation"]
    return (levels[0], levels[-1]) if levels else None


def _key(settings: Settings, result: Result) -> Html:
    strip = "The blue strip marks the severities that training met. "
    return parts.aside(
        strip if _covered(settings, result) else None,
        "The vertical line marks your severity. The grey lines are baselines: "
        "agents that learn nothing.",
    )


def _chart(settings: Settings, result: Result) -> Drawing:
    shift = SHIFTS[settings.shift]
    plain, randomized = (
        shared.so_far(result.line(shift.name, level, name) for level in shift.levels)
        for name in MARKS
    )
    series = [Series("Agent", [line.grade.success for line in plain], "generalist")]
    if settings.training == "randomized":
        series = [
            Series("Plain", series[0].values, "generalist"),
            Series("Randomized", [line.grade.success for line in randomized], "third", "dashed"),
        ]
    controls = ([line.controls[name] for line in plain] for name in ("untrained", "compass"))
    return LineChart(
        "Share of new mazes solved",
        shift_words.axis(shift.name),
        shift.levels,
        [*series, *control_lines(*controls)],
        log=False,
        x_text=partial(shift_words.amount, shift.name),
        ticks=(shift.levels[0], shift.levels[3], shift.levels[-1]),
        cursor=settings.level,
        label_spacing=9,
        strip=_covered(settings, result),
    ).draw()


def _attempt(settings: Settings, result: Result) -> tuple[int, Drawing, Content]:
    """Which of the first run's mazes is watched, its picture, and its player."""
    test = settings.shift, settings.level
    shifted, unshifted = map(result.runs.get, (test, settings.unshifted))
    if not (shifted and unshifted):
        return 0, Drawing(el("span", class_="vacant"), "New maze"), shared.playback(None, 0)
    index, typical = shift_replay.chosen(settings.pick, settings.training, shifted[0], unshifted[0])
    replayed = result.replay(*test, settings.training, index)
    picture, (*lines, ending) = shift_replay.played(*replayed, settings.training)
    player = parts.player(len(lines), waits=NOISE)
    commentary = parts.aside(frames=[*lines, f"{ending} {typical}"])
    return index, Drawing(picture, f"New maze {index + 1}"), (player, commentary)


serve_alone(__name__, __file__)
