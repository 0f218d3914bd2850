"""Lab: hand an agent one demonstration, and watch where its attention goes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.readout import Readout
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes.labs import context_pictures as pictures
from episodes.labs import shared
from sim.agents.in_context import LENGTH, UPDATES
from sim.agents.tree import solver_routes
from sim.experiments import context
from sim.experiments.context import BURSTINESS, OFFSETS, SIZES, TESTS, WATCHED, Attempt, Result
from sim.formats.rounding import percent, signed_points
from sim.mazes.generate import generate
from sim.measure.intervals import Estimate
from sim.pictures.board import board, describe
from sim.pictures.chart import Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Html, el
from sim.settings import Value, choice, whole
from sim.words import N_, gettext

STOPS = (4, 16, 64, 256)
RUNS = (1, 2, 3)
MANY, FEW = SIZES
GUESSED: dict[str, Value] = {"n": MANY, "burstiness": 1, "demonstration": "own", "start": "same"}
LEGEND = (
    *parts.ENDS,
    ("generalist", N_("agent and its trail")),
    ("arrow", N_("move in the demonstration")),
    ("value", N_("attention")),
    *shared.ENDINGS,
)
KINDS = {"own": "This maze's", "other": "Another maze's"}
HANDED = {
    "own": N_("With the right demonstration, it takes a shortest route in {share} of new mazes."),
    "other": N_("With a wrong demonstration, it takes a shortest route in {share} of new mazes."),
}
ALIKE = {
    "perfect": N_("It took a shortest route, as in {some} of its {n} new mazes."),
    "longer": N_("It got there by a longer route, as in {some} of its {n} new mazes."),
    "failed": N_("It ran out of steps, as in {some} of its {n} new mazes."),
}


@dataclass(frozen=True)
class Settings(context.Settings):
    demonstration: str = choice(KINDS, "Demonstration", "Which one it is handed in a test.")
    pick: int = whole(0, 0, WATCHED, "Watched maze", "Which new maze; 0 to have one chosen.")
    guess: int = guess_setting("The percent of new mazes in which you expect a shortest route.")


class Context(Figure[Settings, Result]):
    STEPS = (
        Step("copies", N_("One demonstration"), "answer"),
        Step("wrong", N_("A wrong one"), "answer", {"demonstration": "other"}, ("demonstration",)),
        Step("bursty", N_("Other training"), "answer", {"burstiness": 0.0}, ("burstiness",)),
        Step("varied", N_("Only 4 mazes"), "answer", {"n": FEW}, ("n",)),
        Step("elsewhere", N_("Another start"), "answer", {"start": "other"}, ("start",)),
    )
    CONTROLS = ("guess", "answer", *GUESSED, "pick", "seed", "runs")
    PROSE_STAGE = 4

    def draw_copies(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        scene, is_guessed = _watching(settings, result, controls), shared.matches(settings, GUESSED)
        outcome = percent(_perfect(settings, result).value) if is_guessed else None
        return replace(
            scene,
            question=gettext("Can it learn from one demonstration?"),
            invitation=gettext(
                "The arrows show the solver’s route. "
                "In how many new mazes will the agent take a shortest route?"
            ),
            numbers=(parts.answered(shared.beside_guess(outcome)), scene.numbers),
            controls=(controls.guess(percent=True) if is_guessed else None, scene.controls),
            outcome=outcome,
        )

    def draw_wrong(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            _watching(settings, result, controls, own="demonstration"),
            question=gettext("What if the demonstration is from another maze?"),
            invitation=gettext("Nobody tells the agent whether a demonstration fits its maze."),
        )

    def draw_bursty(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart, tools = _chart(settings, result), _tools(controls)
        right = result.rate("perfect", settings.n, settings.burstiness, "own")
        answer = gettext(
            "At {burstiness} burstiness, the right demonstration gives it a shortest route "
            "in {share} of new mazes.",
            burstiness=percent(settings.burstiness),
            share=percent(right.value),
        )
        del tools["demonstration"]  # the chart has both
        return Scene(
            question=gettext("What if the demonstrations in training were wrong?"),
            picture=controls.chart_panel(chart),
            invitation=gettext(
                "Burstiness is the share of demonstrations in training that fit the agent’s maze."
            ),
            answer=_qualified(answer, settings, result, "burstiness", "demonstration"),
            numbers=parts.answered(_reliance(settings, result)),
            controls=(controls.answer(gettext("Test it")), parts.answered(tools.pop("burstiness"))),
            more=(list(tools.values()), shared.repeats(controls, RUNS)),
            slide=[chart],
        )

    def draw_varied(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        answer = gettext(
            "Trained on {n} mazes, it takes a shortest route in {seen} of those, "
            "and in {unseen} of new ones.",
            n=settings.n,
            seen=percent(_perfect(settings, result, "seen_perfect").value),
            unseen=percent(_perfect(settings, result).value),
        )
        return replace(
            _watching(settings, result, controls, own="n"),
            question=gettext("What if it trained on only a few mazes?"),
            invitation=_trained_on(settings),
            answer=_qualified(answer, settings, result, "n"),
        )

    def draw_elsewhere(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        same, other = (_perfect(settings, result.from_start(at)) for at in context.STARTS)
        compass = result.from_start("other").baseline("compass_perfect")
        answer = gettext(
            "It takes a shortest route in {same} of new mazes from the same start, "
            "and {other} from another.",
            same=percent(same.value),
            other=percent(other.value),
        )
        if not result.is_early and other.high < same.low and other.low <= compass.high:
            answer += " " + gettext("It learned just one route.")
        return replace(
            _watching(settings, result, controls, own="start"),
            question=gettext("Has it learned the maze, or just one route?"),
            invitation=gettext("To find out, start it somewhere off the demonstration’s route."),
            answer=_qualified(answer, settings, result, "start"),
        )


def _perfect(settings: Settings, result: Result, name: str = "perfect") -> Estimate:
    return result.rate(name, settings.n, settings.burstiness, settings.demonstration)


def _trained_on(settings: Settings) -> str:
    share = percent(settings.burstiness)
    return gettext("It trained on {n} mazes at {share} burstiness.", n=settings.n, share=share)


def _qualified(sentence: str, settings: Settings, result: Result, *named: str) -> str:
    """It goes on to say what is unusual, unless the sentence has `named` that."""
    unusual = {name for name, usual in GUESSED.items() if getattr(settings, name) != usual}
    unusual -= set(named)
    said = [sentence]
    if unusual & {"n", "burstiness"}:
        said.append(_trained_on(settings))
    if "start" in unusual:
        said.append(gettext("It starts off the demonstration’s route."))
    if "demonstration" in unusual:
        said.append(gettext("It is handed a wrong demonstration."))
    if result.is_early:
        early = N_("It is still training: that is after {done} of {all} batches.")
        return " ".join([*said, gettext(early, done=context.EARLY, all=UPDATES)])
    return shared.after_runs(" ".join(said), len(_perfect(settings, result).runs), settings.runs)


def _table(settings: Settings, result: Result, starts: Iterable[str]) -> Readout:
    labels = {"same": N_("New mazes, same start"), "other": N_("New mazes, another start")}
    rates = {gettext(labels[at]): _perfect(settings, result.from_start(at)) for at in starts}
    rates[gettext("Training mazes")] = _perfect(settings, result, "seen_perfect")
    controls = {name: result.baseline(f"{name}_perfect") for name in ("untrained", "compass")}
    return shared.listed(gettext("Shortest routes"), rates, controls)


def _tools(controls: Controls) -> dict[str, Html]:
    return {
        "demonstration": controls.choice("demonstration"),
        "start": controls.choice("start"),
        "burstiness": controls.slider("burstiness", BURSTINESS, percent),
        "n": controls.slider("n", STOPS),
    }


def _watching(settings: Settings, result: Result, controls: Controls, own: str = "pick") -> Scene:
    """The first run's agent in a new maze. The step has its `own` control; the rest are rare."""
    # The first maze in which just heading for the goal is not enough. No other setting changes it.
    easy = result.from_start("same").baselines[0].compass_is_perfect
    index = settings.pick - 1 if settings.pick else easy.index(min(easy))
    tested = result.points[settings.n, settings.burstiness][0][settings.demonstration]
    attempt, (ending, alike) = tested.attempts[index], tested.alike(index)
    mazes, tape = _attempt(settings, attempt)
    lines = [*_commentary(attempt), gettext(ALIKE[ending], some=alike, n=TESTS)]
    another = parts.row(shared.watch_another(controls, settings.pick, index, WATCHED))
    tools = {"pick": another} | _tools(controls)
    rates = {name: result.baseline(f"{name}_perfect").value for name in ("untrained", "compass")}
    share, steps = percent(_perfect(settings, result).value), len(attempt.attention)
    reading = gettext("Gold shows its attention: which moves of the demonstration it is reading.")
    return Scene(
        question="",
        picture=(parts.mazes(*mazes), tape, shared.long_commentary(lines)),
        answer=_qualified(
            gettext(HANDED[settings.demonstration], share=share), settings, result, "demonstration"
        ),
        numbers=parts.answered(parts.at_the_end(parts.baselines(rates))),
        controls=(controls.answer(gettext("Run it")), parts.answered(tools.pop(own))),
        more=(list(tools.values()), shared.repeats(controls, RUNS)),
        film=Film(steps, [(steps - 1, reading)], rate=4),
        legend=LEGEND,
        slide=mazes,
        table=_table(settings, result, context.STARTS if own == "start" else [settings.start]),
    )


def _attempt(settings: Settings, attempt: Attempt) -> tuple[list[Drawing], Html]:
    """The agent's maze, after the demonstration's if that is another; and the row of its moves."""
    played, index = attempt.recording.replay(), attempt.recording.maze
    shown = generate(settings.seed, "test", 1, first=index + OFFSETS[settings.demonstration])
    route = solver_routes(shown)[0, :-1][:LENGTH]
    moves = shown.optimal[0, route].argmax(axis=-1)
    arrows = pictures.demonstration(shown[0], route, moves, attempt.attention)
    caption = gettext("New maze {number}", number=index + 1)
    if settings.demonstration == "own":
        mazes = [parts.watch(played, 0, "generalist", caption, arrows)]
    else:
        wrong = board(shown[0], arrows, label=describe(shown[0]))
        watched = parts.watch(played, 0, "generalist", caption)
        mazes = [Drawing(wrong, gettext("The wrong demonstration")), watched]
    return mazes, pictures.tape(moves, attempt.attention)


def _commentary(attempt: Attempt) -> list[str]:
    said = N_("Step {n}: {share} of its attention is on move {move} of the demonstration.")
    return [
        gettext(said, n=step, share=percent(shares.max() / 100), move=int(shares.argmax()) + 1)
        for step, shares in enumerate(attempt.attention, start=1)
    ]


def _reliance(settings: Settings, result: Result) -> Html:
    gain = result.reliance(settings.n, settings.burstiness)
    right, wrong = (
        result.rate("perfect", settings.n, settings.burstiness, each) for each in OFFSETS
    )
    words = gettext(
        "Points gained over a wrong one: {gain} (95% interval {low} to {high}).",
        gain=signed_points(right.value, wrong.value),
        low=signed_points(gain.low),
        high=signed_points(gain.high),
    )
    return el("p", words, class_="aside baselines result")


def _chart(settings: Settings, result: Result) -> Drawing:
    n, shares = settings.n, sorted({*BURSTINESS, settings.burstiness})

    def curve(label: str, demonstration: str, tone: str, dash: str) -> Series:
        rates = shared.so_far(
            result.rate("perfect", n, share, demonstration) if (n, share) in result.points else None
            for share in shares
        )
        return Series(label, rates, tone, dash, is_answer=True)

    series = [
        curve(gettext("Right, {n} mazes", n=n), "own", "generalist", "solid"),
        curve(gettext("Wrong, {n} mazes", n=n), "other", "unseen", "dashed"),
    ]
    walker, compass = (
        [result.baseline(f"{name}_perfect")] * len(shares) for name in ("untrained", "compass")
    )
    return LineChart(
        gettext("Shortest routes, by demonstration"),
        gettext("Burstiness: how often they fit in training"),
        shares,
        [*series, *control_lines(walker, compass)],
        log=False,
        x_text=percent,
        ticks=(0, 0.5, 1),
        cursor=settings.burstiness,
    ).draw()


serve_alone(__name__, __file__)
