"""Lab 2: a well-trained agent meets changes to its world, and gets a report card."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene
from episodes.labs import shared, shift_pictures, shift_words
from episodes.labs.shift_words import CHANGES, NAMES
from sim.chance import run_seed
from sim.experiments import shift_test
from sim.experiments.shift_test import Case, Result
from sim.formats.rounding import percent
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.measure.shifts import SHIFTS, training_mazes
from sim.pictures.chart import Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, choice, number, switch, whole
from sim.world.rollout import rollout

MAZES = (1, 4, 16, 64, 128, 256, 512)
RUNS = (1, 2, 3, 5, 10, 20)
NOISE, RANDOMIZED, OTHER_SHIFTS, CARD = 1, 2, 3, 4  # the stages, each named for what it adds
STEPS: dict[int, dict[str, Value]] = {  # what the button that opens each stage sets
    NOISE: {"shift": "sensor-noise", "level": 0.15, "randomized": False},
    RANDOMIZED: {"randomized": True, "pick": 0},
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

    def _follow_settings(self, *events: Any) -> None:
        """A level that is left over from another shift gives way to this one's usual level."""
        changed = {event.name: event.new for event in events}
        if "shift" in changed and "level" not in changed:
            shift = SHIFTS[changed["shift"]]
            if self.settings.level not in shift.levels:
                self.param.update(level=shift.usual)
        super()._follow_settings()

    def default_path(self) -> list[list[dict[str, Value]]]:
        painted = STEPS[OTHER_SHIFTS]
        return [[STEPS[RANDOMIZED], painted, painted | STEPS[RANDOMIZED]]]

    def on_screen(self, settings: Settings) -> Sequence[Hashable]:
        scores = [(settings.shift, settings.level), settings.unshifted]
        curve = [(settings.shift, level) for level in SHIFTS[settings.shift].levels]
        return [
            Case(run_seed(settings.seed, run), settings.n, *test)
            for tests in (scores + curve, settings.on_card.items())
            for run in range(settings.runs)
            for test in tests
        ]

    def scene(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shift, chart = SHIFTS[settings.shift], _chart(settings, result)
        index, maze, playback = _attempt(settings, result)
        buttons = (
            shared.watch_another(controls, "maze", settings.pick, index),
            shared.new_mazes(controls),
        )
        watched = (
            el("div", parts.maze_panel(maze), data_reveals="pick seed", class_="maze"),
            playback,
            parts.from_stage(NOISE, parts.row(buttons)),
        )
        severity = partial(shift_words.amount, shift.name)
        numbers = (
            _scores(settings, result),
            parts.before_stage(NOISE, parts.aside(CHANGES[shift.name])),
            parts.from_stage(NOISE, controls.slider("level", shift.levels, show=severity)),
            parts.from_stage(RANDOMIZED, controls.switch("randomized"), _regime(settings, result)),
            shared.onward(
                controls, RANDOMIZED, "Next: add noise to its training", STEPS[RANDOMIZED]
            ),
            shared.onward(
                controls, OTHER_SHIFTS, "Next: repaint the floor instead", STEPS[OTHER_SHIFTS]
            ),
            parts.from_stage(NOISE, controls.chart_panel(chart, 12), _key(settings, result)),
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
        return Scene(
            status=_status(settings, result),
            asks=["Its sensors were never wrong in training. How much will the noise cost it?"],
            body=[
                shared.question(controls, question, "Test it with noise", STEPS[NOISE]),
                parts.from_stage(
                    OTHER_SHIFTS, el("div", shifts, class_="column", data_reveals="shift")
                ),
                el("div", parts.columns(watched, numbers), class_="shift-test"),
                parts.from_stage(CARD, el("div", card, class_="column", data_reveals="stage")),
                parts.from_stage(NOISE, parts.row(onward, controls.start_over())),
            ],
            slide=[maze, chart],
            legend=(
                *parts.ENDS,
                (_MARKS[settings.training], "agent and its trail"),
                ("guess", "guessed here"),
                *shift_pictures.LEGENDS.get(shift.name, ()),
                *shared.ENDINGS,
            ),
            options=(controls.slider("n", MAZES), controls.slider("runs", RUNS)),
        )


_MARKS = {"plain": "generalist", "randomized": "third"}


def _success(settings: Settings, result: Result, training: str) -> Estimate | None:
    line = result.line(settings.shift, settings.level, training)
    return line.grade.success if line else None


def _status(settings: Settings, result: Result) -> str:
    plain, randomized = (_success(settings, result, name) for name in _MARKS)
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
    plain, randomized = (_success(settings, result, name) for name in _MARKS)
    return parts.stats(
        shared.score(
            unshifted.grade.success if unshifted else None, "solved with no shift", "seen"
        ),
        parts.from_stage(NOISE, shared.score(plain, "solved with the shift", "generalist")),
        shared.score(randomized, "with randomized training", "third")
        if settings.training == "randomized"
        else None,
        parts.from_stage(NOISE, parts.guess_stat("%"))
        if shared.matches(settings, STEPS[NOISE])
        else None,
    )


def _regime(settings: Settings, result: Result) -> Html:
    line = result.line(settings.shift, settings.level, settings.training)
    words = (
        f"It trained on {shift_words.training(settings.shift, settings.n, settings.randomized)}."
    )
    if line:
        where = "within" if line.regime == "interpolation" else "outside"
        words += f" This test is {where} what training met: {line.regime}."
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
        "The vertical line marks your severity. The grey lines are baselines that learn nothing.",
    )


def _chart(settings: Settings, result: Result) -> Drawing:
    shift = SHIFTS[settings.shift]
    plain, randomized = (
        shared.so_far(result.line(shift.name, level, name) for level in shift.levels)
        for name in _MARKS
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
        label_spacing=10,
        strip=_covered(settings, result),
    ).draw()


def _attempt(settings: Settings, result: Result) -> tuple[int, Drawing, Content]:
    """Which of the first run's mazes is watched, its picture, and its player."""
    tests = (settings.shift, settings.level), settings.unshifted
    case = Case(settings.seed, settings.n, *tests[0])
    if not all(test in result.runs for test in tests):
        return 0, Drawing(el("span", class_="vacant"), "Held-out maze"), shared.playback(None, 0)
    shifted, unshifted = (result.runs[test][0] for test in tests)
    solved = shifted[settings.training].outcomes.solved
    if settings.training == "randomized":
        cause, before = "Randomization", shifted["plain"].outcomes.solved
    else:
        cause, before = "The shift", unshifted["plain"].outcomes.solved
    # Fields of another density are other mazes, so only their scores can be compared.
    is_paired = settings.training == "randomized" or bool(SHIFTS[settings.shift].disturbance)
    changed = [is_paired and now != then for now, then in zip(solved, before, strict=True)]
    # Unless the reader picked one, show a maze that goes the way that the score went.
    trend = sum(solved) > sum(before) if sum(solved) != sum(before) else 2 * sum(solved) >= HELD_OUT
    index = max(range(HELD_OUT), key=lambda each: (solved[each] == trend, changed[each]))
    index = settings.pick - 1 if settings.pick else index
    alike = [each for each in range(HELD_OUT) if solved[each] == solved[index]]
    if changed[index]:
        count = sum(changed[each] for each in alike)
        effect = "rescues" if solved[index] else "costs it"
        how_typical = f"{cause} {effect} {count} of the {HELD_OUT} mazes in this run, this one too."
    else:
        verb = "solves" if solved[index] else "fails"
        how_typical = f"It {verb} {len(alike)} of the {HELD_OUT} mazes in this run."
    picture, lines, outcome = _replay(case, settings.training, index)
    playback = (
        parts.player(len(lines), waits=NOISE),
        parts.aside(frames=[*lines, f"It {outcome}. {how_typical}"]),
    )
    return index, Drawing(picture, f"Held-out maze {index + 1} of the first run"), playback


@lru_cache(maxsize=32)
def _replay(case: Case, training: str, index: int) -> tuple[Html, list[str], str]:
    """Play one attempt again: that is quick, and keeping the routes of them all is not."""
    shift, seed, one = SHIFTS[case.shift], case.seed, np.array([index])
    regimen, world = shift.regimens[training], shift.world(case.level, seed)
    agent = regimen.train(training_mazes(regimen.families, case.n, seed), seed)
    played = rollout(agent, shift.mazes(case.level, seed).take(one), seed, world=world, numbers=one)
    return *shift_pictures.attempt(played, world, _MARKS[training]), parts.outcome(played)


serve_alone(__name__, __file__)
