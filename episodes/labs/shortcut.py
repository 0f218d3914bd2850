"""Lab 1: cover an agent's senses to find the one it leans on."""

from dataclasses import dataclass

import numpy as np

from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from episodes.labs import shared
from sim.agents.tree import SENSES
from sim.chance import run_seed
from sim.experiments import shortcut
from sim.experiments.shortcut import FAMILY, Result
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.mazes.solver import move_offsets
from sim.pictures.board import shade_layer, tile_path
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Html, el
from sim.settings import Value, whole
from sim.world.rollout import Rollouts

STOPS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
RUNS = (1, 3, 6, 12, 24, 40)
GUESSED: dict[str, Value] = {"n": 1, "clock": 3} | {f"cover_{sense}": False for sense in SENSES}
LEGEND = (
    *parts.ENDS,
    ("generalist", "agent and its trail"),
    ("value", "the route it was taught"),
    *shared.ENDINGS,
)


@dataclass(frozen=True)
class Settings(shortcut.Settings):
    pick: int = whole(0, 0, RUNS[-1], "Watched agent", "Which run's agent; 0 for a typical one.")
    guess: int = guess_setting("The percent you expect it to solve with its clock 3 steps ahead.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "pick", range(self.runs + 1))


class Shortcut(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        finished = result.every_run
        outcomes = [bool(each.solved[0]) for each in finished] if result.tampered else []
        run, why = shared.watched(settings.pick, outcomes)
        is_ready = bool(outcomes) if settings.pick == shared.TYPICAL else run < len(finished)
        episodes = finished[run] if is_ready else None
        maze, bars, curves = _maze(settings, episodes, run, why), _bars(result), _curves(result)
        rates = result.current.rates if result.current else {}
        watched = (
            el("div", parts.maze_panel(maze), class_="maze", data_reveals="pick"),
            shared.playback(episodes, 0, _timer_readings(settings, episodes)),
        )
        everyone = (
            controls.slider("clock"),
            controls.slider("n", STOPS),
            parts.stats(
                shared.score(result.tampered, "solved at home", "seen"),
                shared.score(rates.get("unseen"), "in new mazes, intact", "unseen"),
            ),
            parts.heading(
                f"{shared.count(result.runs, 'agent')}, each trained alone. Pick one to watch."
            ),
            _agents(result, run + 1),
            parts.row(shared.new_mazes(controls)),
        )
        charts = parts.columns(
            (
                parts.chart_panel(bars, 16),
                parts.aside(
                    "The shorter the bar, the more it relies on that sense. "
                    "Whiskers and bands are 95% intervals."
                ),
            ),
            (
                parts.chart_panel(curves, 15),
                parts.aside(
                    "No timer: seen mazes with the timer covered. The upright line is your setting."
                ),
            ),
        )
        question = "with its clock 3 steps ahead, what % will it score?"
        answer = shared.answer(shared.matches(settings, GUESSED), result.tampered, settings.guess)
        return Scene(
            status=_status(settings, result),
            body=[
                shared.opening(controls, question, "Set the clock wrong", GUESSED, answer),
                parts.row(controls.switch(f"cover_{sense}") for sense in SENSES),
                shared.panels(parts.columns(watched, everyone), charts, kind="one-maze"),
            ],
            slide=[maze._replace(caption=f"Agent {run + 1}, at home"), bars, curves],
            legend=LEGEND,
            options=controls.slider("runs", RUNS),
        )


def _status(settings: Settings, result: Result) -> str:
    if not (result.tampered and result.current):
        return shared.WORKING
    changes = []
    if covered := [sense for sense in SENSES if getattr(settings, f"cover_{sense}")]:
        changes.append(f"the {' and '.join(covered)} covered")
    if settings.clock and not settings.cover_timer:
        direction = "ahead" if settings.clock > 0 else "behind"
        changes.append(f"the clock {parts.steps(abs(settings.clock))} {direction}")
    seen, unseen = (percent(result.current.rates[name].value) for name in ("seen", "unseen"))
    trained = f"Trained on {shared.count(settings.n, 'maze')}, it scores"
    if not changes:
        return f"{trained} {seen} at home and {unseen} in new mazes."
    tampered = percent(result.tampered.value)
    return f"{trained} {seen} at home, and {tampered} with {' and '.join(changes)}."


def _maze(settings: Settings, episodes: Rollouts | None, run: int, why: str) -> Drawing:
    caption = f"Agent {run + 1}, at home{why}"
    if episodes is None:
        seed = run_seed(settings.seed, run)
        return shared.waiting(cached(seed, "train", 1, FAMILY)[0], caption)
    return parts.watch(episodes, 0, "generalist", caption, _taught_route(episodes.mazes.first(1)))


def _taught_route(maze: Mazes) -> Html:
    """The solver's route as the lessons take it: always the first of the optimal moves."""
    next_tile = (
        np.arange(maze.rows * maze.cols) + move_offsets(maze.cols)[maze.optimal[0].argmax(1)]
    )
    route = [maze.starts[0]]
    while route[-1] != maze.goals[0]:
        route.append(next_tile[route[-1]])
    on_route = np.zeros(maze.walls[0].shape, bool)
    on_route.flat[route] = True
    return shade_layer(tile_path(on_route), 0.5)


def _timer_readings(settings: Settings, episodes: Rollouts | None) -> list[str]:
    steps = range(1, 1 + int(episodes.steps[0]) if episodes else 0)
    if settings.cover_timer:
        return ["its timer is covered" for _ in steps]
    return [f"its timer reads {step + settings.clock}" for step in steps]


def _agents(result: Result, pick: int) -> Html:
    cells = [
        el(
            "button",
            parts.outcome_thumbnail(episodes, 0, "generalist"),
            type="button",
            aria_label=f"Agent {number}: {'solved' if episodes.solved[0] else 'not solved'}",
            aria_pressed=str(number == pick).lower(),
            data_pick=number,
        )
        for number, episodes in enumerate(result.every_run, start=1)
    ]
    cells += [el("span", class_="vacant")] * (result.runs - len(cells))
    return el("div", cells, class_="gallery held-out result", data_control="pick")


def _bars(result: Result) -> Drawing:
    columns = {"Nothing": "seen"} | {sense.title(): f"{sense}_masked" for sense in SENSES}
    rates = [result.current.rates[name] for name in columns.values()] if result.current else []
    title = "Solved at home, by sense covered"
    return BarChart(title, list(columns), [Series("Solved", rates, "seen")]).draw()


def _curves(result: Result) -> Drawing:
    by_size = {point.n: point for point in result.points}
    points = shared.so_far(by_size.get(size) for size in result.sizes)
    seen, no_timer, unseen, untrained, compass = (
        [point.rates[name] for point in points]
        for name in ("seen", "timer_masked", "unseen", "untrained", "compass")
    )
    return LineChart(
        "The cure: share solved",
        "Training mazes",
        result.sizes,
        [
            Series("Seen", seen, "seen"),
            Series("No timer", no_timer, "third"),
            Series("Unseen", unseen, "unseen", "dashed"),
            *control_lines(untrained, compass),
        ],
        ticks=shortcut.SIZES,
        cursor=result.n,
    ).draw()


serve_alone(CATALOGUE, __name__, __file__)
