"""Lab 2: a well-trained agent meets changes to its world, and gets a report card."""

from dataclasses import dataclass
from functools import partial

from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from episodes.labs import shared, shift_pictures
from episodes.labs.shift_pictures import CHANGES, NAMES, REGIMES
from sim.experiments import shift_test
from sim.experiments.shift_test import Point, Result
from sim.formats.rounding import percent
from sim.measure.card import Line
from sim.measure.scoring import HELD_OUT
from sim.measure.shifts import SHIFTS, Regimen
from sim.pictures.chart import Drawing, Series, control_lines
from sim.settings import Value, choice, number, switch, whole

MAZES = (1, 4, 16, 64, 128, 256, 512)
RUNS = (1, 2, 3, 5, 10, 20)
GUESSED: dict[str, Value] = {"shift": "floor-colour", "level": 0.5, "randomized": False}


@dataclass(frozen=True)
class Settings(shift_test.Settings):
    shift: str = choice(NAMES, "Shift", "What is different in the test.")
    level: float = number(0.15, 0, 6, "Severity", "How large the shift is.")
    randomized: bool = switch(False, "Domain randomization", "Vary that thing in training too.")
    pick: int = whole(0, 0, HELD_OUT, "Watched maze", "Which held-out maze; 0 for a typical one.")
    guess: int = guess_setting("The percent you expect it to solve on a half-repainted floor.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.level not in SHIFTS[self.shift].levels:  # such as another shift's default
            object.__setattr__(self, "level", float(SHIFTS[self.shift].usual))

    def regimen(self, shift: str) -> Regimen:
        return SHIFTS[shift].randomized if self.randomized else SHIFTS[shift].plain

    def line(self, point: Point | None) -> Line | None:
        if point is None:
            return None
        return point.randomized if self.randomized else point.plain


class ShiftTest(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        shift, chosen = SHIFTS[settings.shift], (settings.shift, settings.level)
        usual = {name: each.usual for name, each in SHIFTS.items()}
        on_card = usual | {settings.shift: settings.level}
        result.wanted[:] = [chosen, *((shift.name, at) for at in shift.levels), *on_card.items()]

        point = result.point(*chosen)
        line, regimen = settings.line(point), settings.regimen(shift.name)
        episode, why = shared.watched(settings.pick, line.episodes.solved.tolist() if line else [])
        success, regime = line.grade.success if line else None, regimen.regime(settings.level)
        who = "third" if settings.randomized else "generalist"
        caption = f"First run, maze {episode + 1}{why}"
        if point and line:
            under, over = shift_pictures.disturbances(point.world, line.episodes, episode)
            maze = parts.watch(line.episodes, episode, who, caption, under, over)
        else:
            maze = shared.waiting(shift.mazes(settings.level, settings.seed)[episode], caption)
        chart = _chart(settings, result)
        numbers = (
            parts.row(controls.slider("level", shift.levels), controls.switch("randomized")),
            parts.stats(
                shared.score(success, "solved, shifted", "unseen"),
                parts.stat(percent(line.grade.seen) if line else shared.PENDING, "at home", "seen"),
            ),
            parts.chart_panel(chart, 15),
            parts.aside(
                f"This agent trained on {regimen.description}, so this severity is "
                f"{REGIMES[regime]}: {regime}. Plain means trained without randomization. "
                "A blue strip marks the severities that training met, and the upright line is "
                "yours. Bands are 95% intervals."
            ),
            parts.row(
                shared.watch_another(controls, "maze", settings.pick, episode),
                shared.new_mazes(controls),
            ),
        )
        card = [
            (name, level, settings.regimen(name), settings.line(result.point(name, level)))
            for name, level in on_card.items()
        ]
        question = "with half the floor repainted, what % of mazes will it solve?"
        answer = shared.answer(shared.matches(settings, GUESSED), success, settings.guess)
        watched = parts.maze_panel(maze), shared.playback(line.episodes if line else None, episode)
        return Scene(
            status=_status(settings, point),
            body=[
                shared.opening(controls, question, "Repaint the floor", GUESSED, answer),
                (
                    controls.choice("shift", {name: {"level": at} for name, at in usual.items()}),
                    parts.aside(CHANGES[shift.name]),
                ),
                shared.panels(parts.columns(watched, numbers), kind="maze-first"),
                shift_pictures.report_card(card, settings.shift, settings.randomized),
            ],
            slide=[maze, chart],
            legend=_legend(settings, who),
            options=(controls.slider("n", MAZES), controls.slider("runs", RUNS)),
        )


def _legend(settings: Settings, who: str) -> tuple[tuple[str, str], ...]:
    return (
        *parts.ENDS,
        (who, "agent and its trail"),
        ("guess", "guessed here"),
        *shift_pictures.LEGENDS.get(settings.shift, ()),
        *shared.ENDINGS,
    )


def _status(settings: Settings, point: Point | None) -> str:
    if point is None:
        return shared.WORKING
    shift = SHIFTS[settings.shift]
    plain, randomized = (
        percent(line.grade.success.value) for line in (point.plain, point.randomized)
    )
    opening = (
        f"{NAMES[shift.name]}, {shift_pictures.severity(shift.name, settings.level)}: it solves"
    )
    if not settings.randomized:
        return f"{opening} {plain} of new mazes, against {percent(point.plain.grade.seen)} at home."
    if not shift.can_be_randomized:
        return f"{opening} {plain} of new mazes, and randomization has nothing to add here."
    return f"{opening} {randomized} of new mazes with randomization, and {plain} without."


def _chart(settings: Settings, result: Result) -> Drawing:
    shift = SHIFTS[settings.shift]
    points = shared.so_far(result.point(shift.name, level) for level in shift.levels)
    series = [Series("Plain", [point.plain.grade.success for point in points], "generalist")]
    if settings.randomized and shift.can_be_randomized:
        rates = [point.randomized.grade.success for point in points]
        series.append(Series("Randomized", rates, "third", "dashed"))
    untrained, compass = (
        [point.plain.controls[name] for point in points] for name in ("untrained", "compass")
    )
    return shift_pictures.RangeChart(
        "Share of new mazes solved",
        shift.severity,
        shift.levels,
        [*series, *control_lines(untrained, compass)],
        log=False,
        x_text=partial(shift_pictures.amount, shift.name),
        ticks=(shift.levels[0], shift.levels[3], shift.levels[-1]),
        cursor=settings.level,
        trained_on=settings.regimen(shift.name).covers,
    ).draw()


serve_alone(CATALOGUE, __name__, __file__)
