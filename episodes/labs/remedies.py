"""Lab 4: remedies for too few mazes, each beside its baseline."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene
from episodes.labs import comparing, shared
from sim.experiments import remedies
from sim.experiments.remedies import BUDGETS, EXAMPLES, IMAGINED, SIZES, Point, Result
from sim.experiments.training_sets import FAMILIES
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.pictures.board import board
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, el
from sim.settings import Value, choice, whole


class Words(NamedTuple):
    name: str
    baseline: str  # "{mazes}" stands for the training mazes
    remedy: str


_PLAIN = "learns from {mazes}"
REMEDIES = {
    "more-mazes": Words(
        "More mazes", "gets 2,000 steps of a solver's advice in 1 maze", "gets as many, in {mazes}"
    ),
    "action-noise": Words(
        "Action noise",
        "gets 2,000 steps of advice along the best route in {mazes}",
        "gets as many, on walks where 30% of moves are random",
    ),
    "symmetry": Words("Symmetry", _PLAIN, "also learns from turned and mirrored copies"),
    "regret": Words(
        "Regret",
        "learns from {mazes} picked by chance",
        "starts from the same first maze, and adds those where it does worst",
    ),
    "committee": Words("Committee", _PLAIN, "is eight tables, each from a sample of those"),
    "committee-no-memory": Words(
        "Committee, no memory",
        "learns from {mazes}, and has no memory rule",
        "is eight tables, each from a sample of those, also without it",
    ),
    "weight-decay": Words("Weight decay", _PLAIN, "also has its weights pulled toward zero"),
    "dropout": Words("Dropout", _PLAIN, "trains with a random half of its units switched off"),
    "masking": Words("Masking", _PLAIN, "trains with a random 30% of its view blanked out"),
    "shared-value": Words(
        "Shared value", _PLAIN, "also learns, with the same units, how near the goal is"
    ),
    "imagined": Words(
        "Imagined mazes",
        _PLAIN,
        f"learns from {IMAGINED} mazes that it imagines, in the same style",
    ),
}
RUNS = (1, 3, 6, 12, 24)
ANSWER, COPIES, DREAMS, NETWORK = 1, 2, 3, 4  # the stages, each named for what it adds
STEPS: dict[int, dict[str, Value]] = {  # what the button that opens each stage sets
    ANSWER: {"learner": "votes", "remedy": "more-mazes", "n": 8},
    COPIES: {"learner": "votes", "remedy": "symmetry", "n": 1},
    DREAMS: {"learner": "votes", "remedy": "imagined", "n": 1},
    NETWORK: {"learner": "wide", "remedy": "masking", "n": 1},
}
LEGEND = (*parts.ENDS, ("third", "baseline"), ("generalist", "with the remedy"), *shared.ENDINGS)


@dataclass(frozen=True)
class Settings(remedies.Settings):
    remedy: str = choice(
        {key: words.name for key, words in REMEDIES.items()}, "Remedy", "What to try."
    )
    n: int = whole(8, 1, 64, "Training mazes", "How many real mazes it learns from.")
    pick: int = whole(0, 0, HELD_OUT, "Watched maze", "Which held-out maze; 0 to have one chosen.")
    guess: int = guess_setting("The percent of new mazes that you expect it to solve from eight.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "n", SIZES[self.learner])
        if self.remedy not in remedies.comparisons(self):
            object.__setattr__(self, "remedy", "imagined")  # the one that both learners have


class Remedies(Figure[Settings, Result]):
    LAST_STAGE = PROSE_STAGE = NETWORK

    def on_screen(self, settings: Settings) -> list[Hashable]:
        shown = remedies.comparisons(settings)[settings.remedy].values()
        sizes = ([settings.n], SIZES[settings.learner])
        return [case for ns in sizes for case in remedies.run_by_run(settings, shown, ns)]

    def path_before(self) -> list[list[Mapping[str, Value]]]:
        return [[*STEPS.values(), *(move for move in self.moves() if list(move) == ["pick"])]]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        point = result.points.get((settings.remedy, settings.n))
        rates, words = point.rates if point else {}, REMEDIES[settings.remedy]
        mazes = shared.count(settings.n, "maze")
        curves, bars = _curves(settings, result), _bars(settings, result)
        with_new_goals = shared.score(rates.get("new_goals"), "new goals only", "muted")
        agent = "is a neural network that" if settings.learner == "wide" else "agent"
        is_asked = shared.matches(settings, STEPS[ANSWER])
        numbers = (
            parts.aside(
                f"The baseline {agent} {words.baseline}. The remedy {words.remedy}.".format(
                    mazes=mazes
                )
            ),
            _examples(settings, point),
            parts.heading("New mazes solved"),
            parts.stats(
                shared.score(rates.get("baseline"), "baseline"),
                parts.before_stage(ANSWER, parts.stat("?", "remedy", "unseen")),
                parts.from_stage(ANSWER, shared.score(rates.get("unseen"), "remedy", "unseen")),
                parts.from_stage(ANSWER, parts.guess_stat("%")) if is_asked else None,
                with_new_goals if settings.remedy == "imagined" else None,
            ),
            _about_dreams(point, controls) if settings.remedy == "imagined" else None,
        )
        watched = (
            _attempts(settings, point, controls),
            _next(controls, COPIES, "Next: turn and mirror one maze"),
            _next(controls, DREAMS, "Next: imagine mazes"),
            _next(controls, NETWORK, "Next: remedies for a neural network"),
        )
        by_size = (
            controls.slider("n", SIZES[settings.learner]),
            controls.chart_panel(curves, 11),
            parts.aside("Bands are 95% intervals. The vertical line marks the slider's value."),
        )
        by_remedy = parts.from_stage(
            DREAMS,
            parts.chart_panel(bars, 2.9 * len(remedies.comparisons(settings))),
            parts.aside("Each remedy has its own baseline, so compare the two bars of one row."),
        )
        chosen = (
            parts.from_stage(NETWORK, controls.choice("learner")),
            parts.from_stage(
                COPIES, controls.choice("remedy", only=remedies.comparisons(settings))
            ),
            parts.columns(el("div", numbers, class_="column", data_reveals="stage"), watched),
        )
        question = (
            "The remedy trains in 8 mazes, not 1. Your guess: what % of new mazes will it solve?"
        )
        return Scene(
            status=_status(settings, point),
            asks=["Both agents get the same amount of training. Test them to see if variety pays."],
            body=[
                shared.question(controls, question, "Test them both"),
                el("div", chosen, class_="remedy column"),
                parts.from_stage(
                    ANSWER,
                    parts.columns(by_size, by_remedy),
                    parts.row(shared.new_mazes(controls), controls.start_over()),
                ),
            ],
            slide=[curves, bars],
            legend=LEGEND,
            options=controls.slider("runs", RUNS),
        )


def _next(controls: Controls, stage: int, label: str) -> Content:
    sets = STEPS[stage] | {"pick": shared.TYPICAL}
    return parts.between_stages(
        stage - 1, stage, parts.row(shared.onward(controls, stage, label, sets))
    )


def _status(settings: Settings, point: Point | None) -> str:
    if point is None:
        return shared.WORKING
    rates, learner = point.rates, " for the Wide view" * (settings.learner == "wide")
    return (
        f"{REMEDIES[point.remedy].name}{learner}, with {shared.count(point.n, 'maze')}: from "
        f"{percent(rates['baseline'].value)} to {percent(rates['unseen'].value)} in new mazes, "
        f"{comparing.verdict(rates['gain'])}."
        f"{comparing.runs_so_far(len(point.runs['unseen']), settings.runs)}"
    )


def _attempts(settings: Settings, point: Point | None, controls: Controls) -> Content:
    """The baseline and the remedy in one held-out maze of the first run."""
    sides = {"baseline": ("third", "Baseline"), "unseen": ("generalist", "Remedy")}
    number, steps, lines = max(settings.pick - 1, 0), 0, [shared.PENDING]
    if point:
        recorded = [point.runs[column][0].episodes for column in sides]
        outcomes = [(one.solved, other.solved) for one, other in zip(*recorded, strict=True)]
        if settings.pick == shared.TYPICAL:
            number = comparing.telling(outcomes, point.rates["gain"])
        budget = BUDGETS[remedies.comparisons(settings)[point.remedy]["unseen"].rule]
        played = [episodes[number].replay(budget) for episodes in recorded]
        mazes = [parts.watch(p, 0, *side) for p, side in zip(played, sides.values(), strict=True)]
        steps = max(int(each.steps[0]) for each in played)
        typical = comparing.how_typical(outcomes[number], outcomes, ("the baseline", "the remedy"))
        lines = [f"New maze {number + 1}, step {step}." for step in range(steps)]
        lines.append(f"New maze {number + 1} of the first run. {typical}")
    else:
        maze = cached(settings.seed, "test", HELD_OUT, FAMILIES[settings.mazes])[number]
        mazes = [shared.waiting(maze, caption) for _, caption in sides.values()]
    another = parts.row(shared.watch_another(controls, "maze", settings.pick, number))
    playback = (
        parts.from_stage(ANSWER, parts.aside(frames=lines)),
        parts.player(steps, waits=ANSWER),
        parts.from_stage(ANSWER, another),
    )
    pair = parts.columns(*map(parts.maze_panel, mazes), widths="pair")
    return el("div", pair, playback, class_="attempts column", data_reveals="pick")


def _examples(settings: Settings, point: Point | None) -> Content:
    """A real training maze, beside some that the remedy made."""
    if settings.remedy not in ("symmetry", "imagined"):
        return None
    made = list(point.runs["unseen"][0].examples) if point else []
    real, caption = made[:1], "Its copies"
    if settings.remedy == "imagined":
        real = [cached(settings.seed, "train", 1, FAMILIES[settings.mazes])[0]]
        caption = f"Imagined: 8 of the {IMAGINED}"
    vacant = [el("span", class_="vacant")] * EXAMPLES
    return el(
        "div",
        parts.heading("Real maze" if settings.n == 1 else f"Real: 1 of {settings.n}"),
        parts.heading(caption),
        el("div", board(real[0], label="A real maze.") if real else vacant[0], class_="gallery"),
        el(
            "div",
            [board(maze, label=None) for maze in made] or vacant,
            class_="gallery made",
            role="img",
            aria_label=caption,
        ),
        class_="examples",
    )


def _about_dreams(point: Point | None, controls: Controls) -> Content:
    walls_add = shared.PENDING
    if point:
        walls_add = comparing.verdict(point.gain_over("new_goals"))
    control = (
        f"“New goals only” is a control: {IMAGINED} new goals inside the real walls. "
        f"Imagining the walls too: {walls_add}."
    )
    return el("p", control, class_="aside result"), controls.choice("dreams")


def _curves(settings: Settings, result: Result) -> Drawing:
    sizes = SIZES[settings.learner]
    points = shared.so_far(result.points.get((settings.remedy, n)) for n in sizes)
    rates = [point.rates for point in points]

    def line(column: str) -> list[Estimate]:
        return [each[column] for each in rates]

    control = []
    if settings.remedy == "imagined":
        control.append(Series("New goals only", line("new_goals"), "seen", "dash-dot"))
    return LineChart(
        f"{REMEDIES[settings.remedy].name}: new mazes solved",
        "Training mazes",
        sizes,
        [
            Series("Remedy", line("unseen"), "generalist"),
            Series("Baseline", line("baseline"), "third", "dashed"),
            *control,
            *control_lines(line("untrained"), line("compass")),
        ],
        cursor=settings.n,
        label_spacing=11,
    ).draw()


def _bars(settings: Settings, result: Result) -> Drawing:
    names = list(remedies.comparisons(settings))
    rates = [
        p.rates for p in shared.so_far(result.points.get((name, settings.n)) for name in names)
    ]
    return BarChart(
        f"With {shared.count(settings.n, 'maze')}: baselines (hollow) and remedies (solid)",
        [REMEDIES[name].name for name in names],
        [
            Series("Baseline", [each["baseline"] for each in rates], "third", "dashed"),
            Series("Remedy", [each["unseen"] for each in rates], "generalist"),
        ],
        cursor=names.index(settings.remedy),
    ).draw()


serve_alone(__name__, __file__)
