"""Lab 4: remedies for too few mazes, each beside its baseline."""

from collections.abc import Hashable
from dataclasses import dataclass

from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from episodes.labs import shared
from sim.experiments import remedies
from sim.experiments.remedies import REMEDIES, SIZES, Point, Result
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content
from sim.settings import Value, choice, whole
from sim.world.rollout import Rollouts

NAMES = {
    "more-mazes": "More mazes",
    "action-noise": "Action noise",
    "symmetry": "Symmetry",
    "regret": "Regret",
    "committee": "Committee",
    "committee-no-memory": "Committee, no memory",
}
OUTCOMES: dict[Hashable, str] = {  # by whether the baseline solved it, and the remedy
    (True, True): "that both solve",
    (True, False): "that only the baseline solves",
    (False, True): "that only the remedy solves",
    (False, False): "that neither solves",
}
RUNS = (1, 3, 6, 12, 24, 40)
GUESSED: dict[str, Value] = {"remedy": "symmetry", "n": 1}
LEGEND = (*parts.ENDS, ("third", "baseline"), ("generalist", "with the remedy"), *shared.ENDINGS)


@dataclass(frozen=True)
class Settings(remedies.Settings):
    remedy: str = choice(NAMES, "Remedy", "What to try.")
    n: int = whole(8, SIZES[0], SIZES[-1], "Training mazes", "How many mazes it learns from.")
    pick: int = whole(0, 0, HELD_OUT, "Watched maze", "Which held-out maze; 0 for a typical one.")
    guess: int = guess_setting("The percent you expect it to solve from one maze and its copies.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "n", SIZES)


class Remedies(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        result.wanted[:] = [settings.n]
        remedy, point = REMEDIES[settings.remedy], result.point(settings.remedy, settings.n)
        rates = point.rates if point else {}
        played = (point.baseline, point.with_remedy) if point else (None, None)
        outcomes = list(zip(*(each.solved.tolist() for each in played if each), strict=True))
        episode, why = shared.watched(settings.pick, outcomes, OUTCOMES)
        mazes = [
            _maze(settings, played[0], episode, "third", "Baseline"),
            _maze(settings, played[1], episode, "generalist", "Remedy"),
        ]
        lanes = (
            (parts.maze_panel(maze), _commentary(episodes, episode))
            for maze, episodes in zip(mazes, played, strict=True)
        )
        watched = (
            parts.heading(f"First run, maze {episode + 1}{why}", "result"),
            parts.columns(*lanes, widths="pair"),
            parts.player(max(int(each.steps[episode]) if each else 0 for each in played)),
        )
        held_fixed = remedy.held_fixed.replace("n mazes", shared.count(settings.n, "maze"))
        numbers = (
            controls.slider("n", SIZES),
            parts.heading("New mazes solved"),
            parts.stats(
                shared.score(rates.get("baseline"), "baseline"),
                shared.score(rates.get("unseen"), "remedy", "unseen"),
            ),
            parts.aside(
                f"Remedy: {remedy.label.lower()}. "
                f"Its own baseline: {remedy.baseline_label.lower()}. Both get {held_fixed}."
            ),
            parts.row(
                shared.watch_another(controls, "maze", settings.pick, episode),
                shared.new_mazes(controls),
            ),
        )
        curves, bars = _curves(settings, result), _bars(settings, result)
        question = "from one maze, turned and mirrored, what % will it score?"
        answer = shared.answer(
            shared.matches(settings, GUESSED), rates.get("unseen"), settings.guess
        )
        own_baseline = parts.aside(
            "Each remedy has its own baseline, so compare the two bars of a row, not one row "
            "with another."
        )
        return Scene(
            status=_status(point),
            body=[
                shared.opening(controls, question, "Turn and mirror it", GUESSED, answer),
                controls.choice("remedy"),
                shared.panels(
                    parts.columns(watched, numbers, widths="wide-first"),
                    parts.columns(
                        parts.chart_panel(curves, 16), (parts.chart_panel(bars, 17.5), own_baseline)
                    ),
                    kind="two-mazes",
                ),
                parts.aside(
                    f"{shared.count(settings.runs, 'run')} of {HELD_OUT} held-out mazes. Bands and "
                    "whiskers are 95% intervals, as is the range below. The upright line is yours."
                ),
            ],
            slide=[curves, bars],
            legend=LEGEND,
            options=controls.slider("runs", RUNS),
        )


def _status(point: Point | None) -> str:
    if point is None:
        return shared.WORKING
    gain = point.rates["gain"]
    low, high = round(100 * gain.low), round(100 * gain.high)  # so the verdict fits what is shown
    verdict = "a gain" if low > 0 else "a loss" if high < 0 else "no clear change"
    return (
        (
            f"{REMEDIES[point.remedy].label}, with {shared.count(point.n, 'maze')}: from "
            f"{percent(point.rates['baseline'].value)} to {percent(point.rates['unseen'].value)} "
            f"unseen, {verdict} ({low:+} to {high:+} points)."
        )
        .replace(" -", " −")
        .replace("(-", "(−")
    )


def _maze(
    settings: Settings, episodes: Rollouts | None, episode: int, who: str, side: str
) -> Drawing:
    if episodes is None:
        return shared.waiting(cached(settings.seed, "test", HELD_OUT)[episode], side)
    return parts.watch(episodes, episode, who, side)


def _commentary(episodes: Rollouts | None, episode: int) -> Content:
    if episodes is None:
        return parts.aside(frames=[shared.PENDING])
    return parts.commentary(episodes, episode)


def _curves(settings: Settings, result: Result) -> Drawing:
    points = shared.so_far(result.point(settings.remedy, n) for n in SIZES)
    unseen, baseline, untrained, compass = (
        [point.rates[name] for point in points]
        for name in ("unseen", "baseline", "untrained", "compass")
    )
    return LineChart(
        f"{REMEDIES[settings.remedy].label}: new mazes solved",
        "Training mazes",
        SIZES,
        [
            Series("Remedy", unseen, "generalist"),
            Series("Baseline", baseline, "third", "dashed"),
            *control_lines(untrained, compass),
        ],
        cursor=settings.n,
    ).draw()


def _bars(settings: Settings, result: Result) -> Drawing:
    points = shared.so_far(result.point(name, settings.n) for name in NAMES)
    return BarChart(
        f"All at {shared.count(settings.n, 'maze')}: remedy (solid), its own baseline (hollow)",
        list(NAMES.values()),
        [
            Series("Baseline", [point.rates["baseline"] for point in points], "third", "dashed"),
            Series("Remedy", [point.rates["unseen"] for point in points], "generalist"),
        ],
    ).draw()


serve_alone(CATALOGUE, __name__, __file__)
