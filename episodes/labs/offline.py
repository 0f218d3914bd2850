"""Lab 3: learning from a log of someone else's play, beside learning by trial and error."""

from dataclasses import dataclass

from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene, serve_alone
from episodes import CATALOGUE
from episodes.labs import shared
from sim.experiments import offline
from sim.experiments.offline import CHECKPOINTS, DIVERSITIES, Case, Point, Result, bar_case, rivals
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, el
from sim.settings import Value, choice, whole

NAMES = {  # short enough to stand beside a bar on a phone
    "bc": "Cloning",
    "q": "Plain Q",
    "bcq": "BCQ",
    "cql": "CQL",
    "iql": "IQL",
    "rcbc": "By return",
    "reinforce": "Online",
}
METHODS = {
    "bc": "Cloning copies the moves that the log made most often.",
    "q": "Plain Q is Q-learning on the log: it works out which moves lead to reward.",
    "bcq": "BCQ (batch-constrained Q-learning) considers only moves that the log made often.",
    "cql": "CQL (conservative Q-learning) marks down moves that the log seldom made.",
    "iql": "IQL (implicit Q-learning) copies the log, favouring moves that did better than usual.",
    "rcbc": "By return copies only those moves in the log after which things went well.",
    "reinforce": "Online (REINFORCE) ignores the log, and learns from as many steps of its own.",
}
MAZES = (1, 2, 4, 8, 16, 40, 64, 128, 256)
TRANSITIONS = (1000, 2000, 4000, 10_000, 20_000, 40_000)
RUNS = (1, 2, 3, 5, 10, 20)
ONE_MAZE: dict[str, Value] = {
    "data": "random",
    "n": 1,
    "transitions": 40_000,
    "senses": "position",
    "memory": False,
    "learner": "q",
}
DIVERSITY = "Cloning an expert: new mazes solved"  # all of the title that a slide has room for
LEGEND = (*parts.ENDS, ("generalist", "agent and its trail"), *shared.ENDINGS)


@dataclass(frozen=True)
class Settings(offline.Settings):
    learner: str = choice(NAMES, "Learner", "Which learner to watch.")
    watch: str = choice(
        {"unseen": "Unseen mazes", "seen": "Seen mazes"}, "Watch in", "Where to watch it."
    )
    pick: int = whole(0, 0, HELD_OUT, "Watched episode", "Which episode; 0 for a typical one.")
    checkpoint: int = whole(
        10_000, CHECKPOINTS[0], CHECKPOINTS[-1], "Checkpoint", "Steps after which to compare them."
    )
    guess: int = guess_setting("The percent you expect Q-learning to solve from random play.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "checkpoint", CHECKPOINTS)


class Offline(Figure[Settings, Result]):
    def draw(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        case = bar_case(settings, settings.learner)
        is_moved = settings.checkpoint != Settings.checkpoint
        result.wanted[:] = [case, *(rivals(settings.n, settings.checkpoint) if is_moved else ())]

        point = result.point(case)
        number, why = shared.watched(settings.pick, _outcomes(point, settings.watch))
        episodes, episode = point.episode(settings.watch, number) if point else (None, 0)
        run = number % settings.runs + 1
        caption = (
            f"{NAMES[settings.learner]}, run {run}, {settings.watch} episode {number + 1}{why}"
        )
        if episodes:
            maze = parts.watch(episodes, episode, "generalist", caption)
        else:
            split = "train" if settings.watch == "seen" else "test"
            maze = shared.waiting(cached(settings.seed, split, 1)[0], caption)
        bars, diversity = _bars(settings, result), _diversity(settings, result)
        races = [_race(settings, result, where) for where in ("seen", "unseen")]
        compared = (
            parts.stats(
                shared.score(point.seen if point else None, f"{NAMES[case.learner]}, seen", "seen"),
                shared.score(point.unseen if point else None, "unseen", "unseen"),
            ),
            parts.chart_panel(bars, 25),
            parts.aside(f"Whiskers and bands are 95% intervals. {_assumptions(settings, point)}"),
            parts.chart_panel(diversity, 13),
        )
        usual = {name: getattr(Settings, name) for name in (*ONE_MAZE, "watch", "pick")}
        watched = (
            parts.row(controls.choice("data"), controls.button("Start over", "reset", sets=usual)),
            controls.slider("n", MAZES),
            controls.slider("transitions", TRANSITIONS),
            parts.maze_panel(maze),
            shared.playback(episodes, episode),
            controls.choice("watch"),
            parts.row(
                shared.watch_another(controls, "run", settings.pick, number),
                shared.new_mazes(controls),
            ),
        )
        question = "from random play in one maze, what % will Plain Q score in that same maze?"
        is_asked = shared.matches(settings, ONE_MAZE)
        answer = (
            shared.answer(is_asked, point.seen if point else None, settings.guess),
            parts.aside("The button also sets senses to position only, and the memory rule off."),
        )
        return Scene(
            status=_status(settings, result),
            body=[
                shared.opening(
                    controls, question, "Try random play", ONE_MAZE | {"watch": "seen"}, answer
                ),
                (controls.choice("learner"), parts.aside(METHODS[settings.learner])),
                shared.panels(parts.columns(compared, watched), kind="bars-first"),
                _checkpoint(settings, result, controls, races),
            ],
            slide=races if is_moved else [bars, diversity._replace(caption=DIVERSITY)],
            legend=LEGEND,
            options=(
                parts.row(controls.choice("senses"), controls.switch("memory")),
                controls.slider("runs", RUNS),
            ),
        )


def _outcomes(point: Point | None, where: str) -> list[bool]:
    """Whether each episode that can be watched was solved."""
    found = (point.episode(where, number) for number in range(HELD_OUT)) if point else ()
    return [bool(episodes.solved[place]) for episodes, place in found]


def _handicaps(settings: Settings) -> str:
    """What differs from the usual senses and rule, to end a sentence or a title."""
    changes = ["position only"] * (settings.senses == "position")
    changes += ["memory rule off"] * (not settings.memory)
    return f" ({', '.join(changes)})" if changes else ""


def _status(settings: Settings, result: Result) -> str:
    point = result.point(bar_case(settings, settings.learner))
    cloning, online = map(result.point, rivals(settings.n, settings.checkpoint))
    if not (point and cloning and online):
        return shared.WORKING
    at_checkpoint = ""
    if settings.checkpoint != Settings.checkpoint:
        at_checkpoint = (
            f"; at the checkpoint, imitation scores {_both(cloning)}, and online {_both(online)}"
        )
    play = "its own" if point.case.data == offline.ONLINE else settings.data
    return (
        f"{offline.LEARNERS[settings.learner]} scores {_both(point)}, from "
        f"{settings.transitions:,} steps of {play} play in "
        f"{shared.count(round(point.mazes_played), 'maze')}{_handicaps(settings)}{at_checkpoint}."
    )


def _both(point: Point) -> str:
    return f"{percent(point.seen.value)} seen and {percent(point.unseen.value)} unseen"


def _assumptions(settings: Settings, point: Point | None) -> str:
    senses = "position only" if settings.senses == "position" else "walls and compass"
    rule = "on" if settings.memory else "off"
    tuning = f"{NAMES[settings.learner]} {_chosen(point)}"
    return f"The learners sense {senses}; the memory rule is {rule}. {tuning}."


def _chosen(point: Point | None) -> str:
    if point is None:
        return "is still in training"
    if point.setting is None:
        return "has nothing to tune"
    return (
        f"uses {point.setting} {point.chosen:g}, chosen on validation mazes, "
        "which are kept apart from both training and test"
    )


def _controls(result: Result, points: int) -> list[Series]:
    return control_lines(*([result.controls[name]] * points for name in ("untrained", "compass")))


def _bars(settings: Settings, result: Result) -> Drawing:
    points = shared.so_far(result.point(bar_case(settings, learner)) for learner in NAMES)
    unseen = [point.unseen for point in points]
    if len(points) == len(NAMES):
        unseen += [result.controls["untrained"], result.controls["compass"]]
    return BarChart(
        "Mazes solved: seen (solid) and unseen (hollow)",
        [*NAMES.values(), "Untrained", "Compass"],
        [
            Series("Seen", [point.seen for point in points], "seen"),
            Series("Unseen", unseen, "unseen", "dashed"),
        ],
    ).draw()


def _diversity(settings: Settings, result: Result) -> Drawing:
    series = []
    for size, style in zip(offline.SIZES, (("unseen", "solid"), ("third", "dashed")), strict=True):
        points = shared.so_far(result.point(Case("bc", "expert", n, size)) for n in DIVERSITIES)
        series.append(Series(f"{size:,} moves", [point.unseen for point in points], *style))
    return LineChart(
        f"{DIVERSITY}, by the length of its log{_handicaps(settings)}",
        "Training mazes",
        DIVERSITIES,
        [*series, *_controls(result, len(DIVERSITIES))],
        cursor=settings.n,
        label_spacing=10,
    ).draw()


def _race(settings: Settings, result: Result, where: str) -> Drawing:
    """Imitation against trial and error, in "seen" or "unseen" mazes."""
    cloning, online = (
        [getattr(point, where) for point in shared.so_far(map(result.point, cases))]
        for cases in zip(*(rivals(settings.n, steps) for steps in CHECKPOINTS), strict=True)
    )
    series = [
        Series("Imitation", cloning, "generalist"),
        Series("Online", online, "third", "dashed"),
    ]
    return LineChart(
        f"{where.title()} mazes solved",
        "Steps of experience",
        CHECKPOINTS,
        series + (_controls(result, len(CHECKPOINTS)) if where == "unseen" else []),
        x_text="{:,.0f}".format,
        ticks=(1000, 10_000, 160_000),
        cursor=settings.checkpoint,
    ).draw()


def _checkpoint(
    settings: Settings, result: Result, controls: Controls, races: list[Drawing]
) -> Content:
    cloning, online = map(result.point, rivals(settings.n, settings.checkpoint))
    halves = (
        (
            parts.chart_panel(race, 14),
            parts.stats(
                shared.score(getattr(cloning, where, None), f"imitation, {where}"),
                shared.score(getattr(online, where, None), f"online, {where}"),
            ),
        )
        for where, race in zip(("seen", "unseen"), races, strict=True)
    )
    return el(
        "div",
        parts.heading("Imitate an expert, or learn online by trial and error?"),
        controls.slider("checkpoint", CHECKPOINTS, unit=" steps"),
        el(
            "p",
            "A checkpoint is a pause in training to test both. "
            f"At this one, the upright line, the online learner {_chosen(online)}.",
            class_="aside result",
        ),
        parts.columns(*halves),
        class_="inset",
    )


serve_alone(CATALOGUE, __name__, __file__)
