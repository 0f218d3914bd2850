"""Episode 3: a dial for the number of training mazes."""

from collections.abc import Iterator
from dataclasses import dataclass

from app.ui import parts, replay
from app.ui.controls import Controls
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from sim.experiments import diversity_dial
from sim.experiments.diversity_dial import HELD_OUT, Result
from sim.formats.rounding import percent
from sim.pictures.chart import BarChart, Drawing, Series
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el
from sim.settings import whole
from sim.world.rollout import Rollouts

STOPS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
BUDGETS = (1, 1.5, 2, 3, 4, 6, 8, 12)
TRAINING_SHOWN = 8

LEGEND = (
    *parts.ENDS,
    ("generalist", "Generalist and its trail"),
    ("solved", "solved"),
    ("failed", "out of steps"),
)


@dataclass(frozen=True)
class Settings(diversity_dial.Settings):
    pick: int = whole(0, 0, HELD_OUT, "Replayed maze", "Which held-out maze to replay; 0 for none.")


class DiversityDial(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        unseen = result.unseen
        rates = {"seen": result.seen, "unseen": unseen.success, "recognized": unseen.recognized}
        left = (
            parts.heading("Trained on", "seen"),
            _training_mazes(result),
            parts.stats(
                parts.stat(percent(rates["seen"]), "solved in mazes it trained on", "seen"),
                parts.stat(percent(rates["unseen"]), "solved in mazes it never saw", "unseen"),
                parts.stat(percent(rates["recognized"]), "of situations recognized"),
            ),
            parts.control_scores(result.controls, "In the new mazes"),
        )
        right = (
            parts.heading(f"Tested on {HELD_OUT} it never saw. Pick one to replay it.", "unseen"),
            _held_out_mazes(unseen, settings.pick),
        )
        drawing, picked = None, None
        if settings.pick:
            drawing, explanation = replay.replay(
                unseen.take(slice(settings.pick - 1, settings.pick)),
                f"Held-out maze {settings.pick}",
                by_position=settings.senses == "position",
            )
            player = parts.player(int(unseen.steps[settings.pick - 1]), rate=3)
            close = controls.button("Close replay", None, sets={"pick": 0}, data_closes="pick")
            both = parts.columns(parts.maze_panel(drawing), (player, explanation, parts.row(close)))
            picked = parts.inset(both, "pick")
        mazes = parts.count(settings.n, "training maze")
        return Scene(
            status=f"With {mazes} it solves {int(unseen.solved.sum())} of {HELD_OUT} new ones.",
            body=[
                controls.slider("n", STOPS, large=True),
                parts.columns(left, right, widths="wide-last"),
                picked,
            ],
            slide=_slide(result, drawing),
            legend=(*LEGEND, *replay.LEGEND) if settings.pick else LEGEND,
            options=(
                controls.slider("budget", BUDGETS, unit="× shortest"),
                parts.row(
                    controls.switch("memory"), controls.choice("senses"), controls.choice("mazes")
                ),
                parts.row(controls.button("Draw new mazes", "seed", next_="seed")),
            ),
        )


def _training_mazes(result: Result) -> Html:
    count = result.n
    shown = count if count <= TRAINING_SHOWN else TRAINING_SHOWN - 1
    cells = [parts.thumbnail(result.first_mazes, index) for index in range(shown)]
    if count > shown:
        cells.append(el("span", f"+{count - shown}", class_="more"))
    cells += [el("span", class_="vacant")] * (TRAINING_SHOWN - len(cells))
    label = parts.count(count, "training maze")
    return el("div", cells, class_="gallery training result", role="img", aria_label=label)


def _held_out_mazes(episodes: Rollouts, pick: int) -> Html:
    buttons = (
        el(
            "button",
            parts.outcome_thumbnail(episodes, number - 1, "generalist"),
            type="button",
            aria_label=f"Maze {number}: {'solved' if solved else 'not solved'}",
            aria_pressed=str(number == pick).lower(),
            data_pick=number,
        )
        for number, solved in enumerate(episodes.solved.tolist(), start=1)
    )
    return el("div", buttons, class_="gallery held-out result")


def _slide(result: Result, replayed: Drawing | None) -> Iterator[Drawing]:
    unseen, cells = result.unseen, []
    for index in range(HELD_OUT):
        y, x = divmod(index, 6)
        small = parts.thumbnail(unseen.mazes, index, unseen.route(index), "generalist")
        cells.append(el("svg", small, x=x, y=y + 0.1, width=0.9, height=0.9))
        cells.append(mark("solved" if unseen.solved[index] else "failed", x + 0.84, y + 0.16, 0.28))
    yield replayed or Drawing(el("svg", cells, viewBox="0 0 6 5"), "Mazes it never saw")
    rates = {"seen": result.seen, "unseen": unseen.success} | result.controls
    names = ("seen", "unseen", "untrained", "compass")
    series = Series("Solved", [rates[name] for name in names], "generalist")
    yield BarChart("Mazes solved", [name.title() for name in names], [series]).draw()


serve_alone(CATALOGUE, __name__, __file__)
