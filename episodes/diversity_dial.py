"""Episode 3: a dial for the number of training mazes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.alone import serve_alone
from app.ui import parts, replay, situation
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.scene import Scene
from app.ui.wall import wall
from sim.experiments import diversity_dial
from sim.experiments.diversity_dial import HELD_OUT, TRAINING_SHOWN, Result
from sim.experiments.training_sets import IN_COMMON
from sim.formats.rounding import percent
from sim.mazes.maze import Mazes
from sim.pictures.board import board
from sim.pictures.chart import BarChart, Drawing, Series
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.window import still_window
from sim.settings import Value, whole
from sim.world.senses import OPEN_MOVES, walls_around

STOPS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
BUDGETS = (1, 1.5, 2, 3, 4, 6, 8, 12)
PLENTY = 256  # training mazes, where the two kinds of maze are compared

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
    """The Generalist in 30 held-out mazes, after training on `n` others."""

    LAST_STAGE = PROSE_STAGE = 2  # 1 once the dial is turned, and 2 once a follow-up is tried

    def path_before(self) -> list[list[dict[str, Value]]]:
        declared = Settings.declared()
        return [
            [{"n": n, "vary": vary, "mazes": mazes} for n in STOPS]
            for mazes in declared["mazes"].options
            for vary in declared["vary"].options
        ]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        left = (
            parts.heading(f"Trained on {_training_set(settings)}", "seen"),
            _training_mazes(settings, result),
            parts.stats(
                parts.stat(percent(result.seen), "solved in training mazes", "seen"),
                parts.stat(percent(result.unseen.success), "solved in held-out mazes", "unseen"),
                parts.stat(percent(result.unseen.recognized), "of its test steps looked familiar"),
            ),
        )
        right = (
            parts.heading(f"Tested on {HELD_OUT} it never saw. Pick one to replay it.", "unseen"),
            wall(controls, "pick", settings.pick, _outcomes(result), "Held-out mazes"),
        )
        drawing, picked = None, None
        if settings.pick:
            drawing, explained = replay.replay(
                result.unseen.take(slice(settings.pick - 1, settings.pick)),
                f"Held-out maze {settings.pick}",
                by_position=settings.senses == "position",
                memory=settings.memory,
                close=controls.button(
                    "Close replay", None, sets={"pick": 0}, data_returns_to="pick"
                ),
            )
            picked = parts.inset((explained, parts.legend(replay.LEGEND)), "pick")
        return Scene(
            status=_status(settings, result),
            body=[
                _primer(settings, result),
                el(
                    "div",
                    controls.slider("n", STOPS, large=True, stage=1),
                    _what_to_vary(settings, controls),
                    parts.columns(left, right, widths="wide-last"),
                    parts.control_scores(result.controls, "In the same held-out mazes"),
                    parts.from_stage(1, _kind_of_maze(settings, controls)),
                    class_="dial",
                ),
                picked,
            ],
            slide=_slide(result, drawing),
            legend=LEGEND,
            options=(
                controls.slider("budget", BUDGETS, unit="× shortest"),
                parts.row(
                    controls.switch("memory"), controls.choice("senses"), controls.choice("mazes")
                ),
                parts.row(controls.button("Draw new mazes", "seed", next_="seed")),
            ),
        )


def _status(settings: Settings, result: Result) -> str:
    trained = _training_set(settings, "training maze")
    words = f"With {trained} it solves {int(result.unseen.solved.sum())} of {HELD_OUT} new ones."
    if settings.mazes == "loopy":
        return words
    return f"{words} The Compass follower solves {round(result.controls['compass'] * HELD_OUT)}."


def _training_set(settings: Settings, noun: str = "maze") -> str:
    return parts.count(settings.n, noun) + (IN_COMMON[settings.vary] if settings.n > 1 else "")


def _primer(settings: Settings, result: Result) -> Html:
    """What it senses on one tile of Maze A, and the votes that it has for that."""
    maze_a, by_position = result.first_mazes.first(1), settings.senses == "position"
    tile = _central_junction(maze_a)
    row, col = divmod(tile, maze_a.cols)
    seen = still_window(maze_a, tile, "generalist", reach=0 if by_position else 1)
    votes = result.votes_in_a[tile].astype(int).tolist()
    senses = "only which tile it is on." if by_position else "only the 8 tiles around it."
    also = (
        "That position is its whole "
        if by_position
        else "A compass shows roughly where the goal is. Walls and compass make a "
    )
    cards: list[tuple[Content, Content]] = [
        (
            board(maze_a[0], seen, mark("generalist", col, row), label=None, ends=("goal",)),
            ("The Generalist ", el("b", "senses"), f" {senses}"),
        ),
        (
            situation.picture(
                situation.sensed(maze_a, [tile], by_position), half_width=1.55, half_height=1.55
            ),
            (also, el("b", "situation"), "."),
        ),
        (
            situation.picture(situation.arrows(votes), half_width=2, half_height=2),
            (
                "Training tiles in this situation ",
                el("b", "vote"),
                " for their best moves. It prefers the winner.",
            ),
        ),
    ]
    items = (el("li", el("div", shown, class_="result"), el("p", words)) for shown, words in cards)
    return el("ol", items, class_="primer", aria_label="How the Generalist works")


def _central_junction(maze: Mazes) -> int:
    """Of the tiles with three ways out or more, the nearest to the middle."""
    rows, cols = np.divmod(np.arange(maze.rows * maze.cols), maze.cols)
    off_centre = abs(rows - maze.rows // 2) + abs(cols - maze.cols // 2)
    is_junction = (OPEN_MOVES[walls_around(maze)[0]].sum(axis=1) >= 3) & (maze.distance[0] > 0)
    return int(np.where(is_junction, off_centre, np.inf).argmin())


def _what_to_vary(settings: Settings, controls: Controls) -> Html:
    question = "Each new maze brings new walls and a new goal. Which helps more?"
    if settings.n == 1:
        question = "With one maze nothing varies. Turn the dial up to compare these."
    return el(
        "div",
        parts.before_stage(1, el("p", "Drag the dial. How many mazes does it need to do well?")),
        parts.from_stage(
            1,
            el("div", el("p", question), controls.choice("vary", stage=2), class_="row follow-up"),
        ),
        class_="what-to-vary",
    )


def _kind_of_maze(settings: Settings, controls: Controls) -> Html:
    if settings.mazes == "loopy":
        label = "Try binary-tree mazes"
        words = "Can it beat the Compass follower if the walls follow a pattern?"
    else:
        words = "The pattern here: going up or right always leads to the top right corner."
        label = "Back to mazes with loops"
    other = "binary-tree" if settings.mazes == "loopy" else "loopy"
    sets: dict[str, Value] = {"mazes": other, "n": PLENTY, "vary": "both", "pick": 0}
    return el(
        "div",
        el("p", words),
        controls.button(label, "mazes", sets=sets, stage=2),
        class_="row follow-up",
    )


def _training_mazes(settings: Settings, result: Result) -> Html:
    shown = result.n if result.n <= TRAINING_SHOWN else TRAINING_SHOWN - 1
    cells = [  # with large goals, so that one can see whether they vary
        board(maze, mark("goal", maze.goal[1], maze.goal[0], 3), label=None, ends=())
        for maze in result.first_mazes.first(shown)
    ]
    if result.n > shown:
        cells.append(el("span", f"+{result.n - shown}", class_="more"))
    cells += [el("span", class_="vacant")] * (TRAINING_SHOWN - len(cells))
    label = _training_set(settings)
    return el("div", cells, class_="gallery training result", role="img", aria_label=label)


def _outcomes(result: Result) -> Iterator[tuple[Html, str]]:
    for index, solved in enumerate(result.unseen.solved.tolist()):
        name = f"Maze {index + 1}: {'solved' if solved else 'not solved'}"
        yield parts.outcome_thumbnail(result.unseen, index, "generalist"), name


def _slide(result: Result, replayed: Drawing | None) -> Iterator[Drawing]:
    unseen, cells = result.unseen, []
    for index in range(HELD_OUT):
        y, x = divmod(index, 6)
        small = parts.thumbnail(unseen.mazes, index, unseen.route(index), "generalist")
        cells.append(el("svg", small, x=x, y=y + 0.1, width=0.9, height=0.9))
        cells.append(mark("solved" if unseen.solved[index] else "failed", x + 0.84, y + 0.16, 0.28))
    yield replayed or Drawing(el("svg", cells, viewBox="0 0 6 5"), "Mazes it never saw")
    rates = {
        "Seen": result.seen,
        "Unseen": unseen.success,
        "Random walker": result.controls["untrained"],
        "Compass follower": result.controls["compass"],
    }
    series = Series("Solved", list(rates.values()), "generalist")
    yield BarChart("Mazes solved", list(rates), [series]).draw()


serve_alone(__name__, __file__)
