"""Lab: hand an agent one demonstration, and watch where its attention goes."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene
from episodes.labs import context_pictures as pictures
from episodes.labs import shared
from episodes.labs.comparing import runs_so_far, verdict
from sim.agents.in_context import LENGTH
from sim.agents.tree import solver_routes
from sim.experiments import context
from sim.experiments.context import BURSTINESS, OFFSETS, SIZES, WATCHED, Attempt, Result
from sim.formats.rounding import percent
from sim.mazes.generate import generate
from sim.pictures.chart import Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, choice, whole
from sim.world.rollout import Rollouts

STOPS = (4, 16, 64, 256)
RUNS = (1, 2, 3)
COPIES, WRONG, BURSTY, VARIED = 1, 2, 3, 4  # the stages
DEMONSTRATIONS = {"own": "This maze's", "other": "Another maze's"}
DIRECTIONS = ("up", "right", "down", "left")

_USUAL: dict[str, Value] = {"n": 256, "burstiness": 1.0, "demonstration": "own"}
STEPS = {  # what the button that opens each later stage says, and sets
    WRONG: ("Next: hand it a wrong one", _USUAL | {"demonstration": "other"}),
    BURSTY: ("Next: change its training", _USUAL | {"burstiness": 0.0}),
    VARIED: ("Next: train it on only 4 mazes", _USUAL | {"n": 4}),
}
LEGEND = (
    *parts.ENDS,
    ("generalist", "agent and its trail"),
    ("value", "attention"),
    *shared.ENDINGS,
)


@dataclass(frozen=True)
class Settings(context.Settings):
    demonstration: str = choice(
        DEMONSTRATIONS, "Demonstration", "Which one it is handed in a test."
    )
    pick: int = whole(0, 0, WATCHED, "Watched maze", "Which new maze; 0 to have one chosen.")
    guess: int = guess_setting("The percent of new mazes in which you expect a shortest route.")


class Context(Figure[Settings, Result]):
    LAST_STAGE = PROSE_STAGE = VARIED

    def path_before(self) -> list[list[dict[str, Value]]]:
        return [[sets for _, sets in STEPS.values()]]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        maze = settings.pick - 1 if settings.pick else _worth_watching(result)
        first_run = result.points[settings.n, settings.burstiness][0]
        mazes, watched = _watch(settings, first_run[settings.demonstration].attempts[maze])
        chart = _chart(settings, result)
        question = "Your guess: in what % of new mazes will it be perfect, taking a shortest route?"
        another = {"pick": (maze + 1) % WATCHED + 1}
        dials = (
            shared.question(controls, question, "Hand it the demonstration"),
            parts.from_stage(COPIES, _scores(settings, result)),
            parts.from_stage(WRONG, controls.choice("demonstration")),
            parts.from_stage(BURSTY, controls.slider("burstiness", BURSTINESS, show=percent)),
            parts.between_stages(
                BURSTY,
                VARIED,
                parts.aside(
                    "Burstiness is how often, in training, its demonstration was of the maze "
                    "that it was in. Until this step, that was always."
                ),
            ),
            parts.from_stage(VARIED, controls.slider("n", STOPS)),
            (shared.onward(controls, stage, *step) for stage, step in STEPS.items()),
            _baselines(result),
            parts.from_stage(WRONG, _reliance(settings, result)),
            parts.from_stage(
                COPIES,
                parts.row(
                    controls.button("Watch another maze", "pick", sets=another),
                    shared.new_mazes(controls),
                    controls.start_over(),
                ),
            ),
        )
        note = parts.aside(
            "Burstiness is how often a demonstration in training was of the agent's own maze. "
            "Each line is named for its number of training mazes, and for the demonstration in "
            "the test: the new maze's own, or another's. Bands show 95% intervals."
        )
        return Scene(
            status=_status(settings, result),
            asks=["Its training is over, and its weights are frozen. Can it still learn?"],
            body=[
                el("div", parts.columns(watched, dials), class_="context"),
                parts.from_stage(BURSTY, controls.chart_panel(chart, 15), note),
            ],
            slide=[*mazes, chart],
            legend=LEGEND,
            options=controls.slider("runs", RUNS),
        )


def _worth_watching(result: Result) -> int:
    """The first maze in which just heading for the goal is not enough. No dial changes it."""
    easy = result.baselines[0].compass_is_perfect
    return easy.index(min(easy))


def _watch(settings: Settings, attempt: Attempt) -> tuple[Sequence[Drawing], Html]:
    played, attention = attempt.recording.replay(), attempt.attention
    source = attempt.recording.maze + OFFSETS[settings.demonstration]
    shown = generate(settings.seed, "test", 1, first=source)
    route = solver_routes(shown)[0, :-1][:LENGTH]
    moves = shown.optimal[0, route].argmax(axis=-1)
    caption = "Demonstration" if settings.demonstration == "own" else "Wrong demonstration"
    mazes = (
        Drawing(
            pictures.demonstration(shown[0], route, moves, attention),
            caption,
        ),
        parts.watch(played, 0, "generalist", f"Agent in new maze {attempt.recording.maze + 1}"),
    )
    lines = [
        f"Step {step + 1}: {shares.max()}% of its attention is on the demonstration's step "
        f"{shares.argmax() + 1}, “{DIRECTIONS[moves[shares.argmax()]]}”. "
        f"It goes {DIRECTIONS[move]}."
        for step, (shares, move) in enumerate(zip(attention, attempt.recording.moves, strict=True))
    ]
    lines.append(f"{_ending(played)} Gold shows the most attention that each step got.")
    watched: Content = (
        parts.columns(*map(parts.maze_panel, mazes), widths="pair"),
        el("div", pictures.tape(moves, attention), class_="result"),
        parts.player(len(attention), rate=4, waits=COPIES),
        parts.from_stage(COPIES, parts.aside(frames=lines)),
    )
    return mazes, el("div", watched, class_="column", data_reveals="stage pick seed")


def _ending(played: Rollouts) -> str:
    if played.perfect[0]:
        return f"It {parts.outcome(played)}, a shortest route."
    return f"It {parts.outcome(played)}; the shortest route has {played.mazes.shortest[0]}."


def _scores(settings: Settings, result: Result) -> Html:
    perfect, seen = (
        result.rate(name, settings.n, settings.burstiness, settings.demonstration)
        for name in ("perfect", "seen_perfect")
    )
    return parts.stats(
        shared.score(perfect, "perfect in new mazes", "unseen"),
        parts.from_stage(VARIED, shared.score(seen, "perfect in its training mazes", "seen")),
        parts.guess_stat("%") if shared.matches(settings, _USUAL) else None,
    )


def _baselines(result: Result) -> Html:
    walker, compass = (
        percent(result.baseline(f"{n}_perfect").value) for n in ("untrained", "compass")
    )
    words = (
        f"Perfect means by a shortest route. With no demonstration, the Compass follower is "
        f"perfect in {compass} of new mazes, and the Random walker in {walker}."
    )
    return el("p", words, class_="aside result")


def _reliance(settings: Settings, result: Result) -> Html:
    gain = verdict(result.reliance(settings.n, settings.burstiness))
    return el(
        "p", f"The right demonstration instead of a wrong one: {gain}.", class_="aside result"
    )


def _status(settings: Settings, result: Result) -> str:
    perfect = result.rate("perfect", settings.n, settings.burstiness, settings.demonstration)
    handed = "the right" if settings.demonstration == "own" else "a wrong"
    training = f"{settings.n} mazes"
    if settings.burstiness < 1:
        training += f" at {percent(settings.burstiness)} burstiness"
    return (
        f"Trained on {training} and handed {handed} demonstration, it is perfect in "
        f"{percent(perfect.value)} of new mazes.{runs_so_far(len(perfect.runs), settings.runs)}"
    )


def _chart(settings: Settings, result: Result) -> Drawing:
    def curve(n: int, demonstration: str, tone: str, dash: str) -> Series:
        rates = shared.so_far(
            result.rate("perfect", n, share, demonstration) if (n, share) in result.points else None
            for share in BURSTINESS
        )
        return Series(f"{n}, {demonstration}", rates, tone, dash, stage=VARIED * (n == few))

    many, few = SIZES
    walker, compass = (
        [result.baseline(f"{name}_perfect")] * len(BURSTINESS) for name in ("untrained", "compass")
    )
    return LineChart(
        "Perfect in new mazes",
        "Burstiness in training",
        BURSTINESS,
        [
            curve(many, "own", "generalist", "solid"),
            curve(many, "other", "specialist", "dashed"),
            curve(few, "own", "third", "dash-dot"),
            *control_lines(walker, compass),
        ],
        log=False,
        x_text=percent,
        ticks=(0, 0.5, 1),
        cursor=settings.burstiness,
        label_spacing=9,
    ).draw()


serve_alone(__name__, __file__)
