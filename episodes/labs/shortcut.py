"""Lab: tamper with the agents' senses to find the one that they lean on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure
from app.ui.readout import Cell, Readout
from app.ui.scene import Film, Scene
from app.ui.steps import Step
from episodes.labs import shared
from sim.agents.tree import SENSES, solver_routes
from sim.experiments import shortcut
from sim.experiments.shortcut import HURT, Attempts, Result
from sim.formats.rounding import percent, points
from sim.measure.scoring import SEEN_EPISODES
from sim.pictures.board import shade_layer, tile_path
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, el
from sim.settings import Value, whole
from sim.words import N_, gettext, ngettext

STOPS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
RUNS = (1, 3, 6, 12, 24, 40)
COVERS = tuple(f"cover_{sense}" for sense in SENSES)
AHEAD: dict[str, Value] = {"clock": 3}
GUESSED = AHEAD | {"n": 1} | dict.fromkeys(COVERS, False)
LEGEND = (
    *parts.ENDS,
    ("generalist", N_("agent and its trail")),
    ("value", N_("the route it was taught")),
    *shared.ENDINGS,
)
CHANGED = {
    "several": N_("With these changes, they solve {after} of attempts instead of {before}."),
    "walls": N_("With the walls covered, they solve {after} of attempts instead of {before}."),
    "compass": N_("With the compass covered, they solve {after} of attempts instead of {before}."),
    "timer": N_("With the timer covered, they solve {after} of attempts instead of {before}."),
}
BARS = {
    "seen": N_("Nothing covered"),
    "walls_masked": N_("Walls covered"),
    "compass_masked": N_("Compass covered"),
    "timer_masked": N_("Timer covered"),
}


@dataclass(frozen=True)
class Settings(shortcut.Settings):
    pick: int = whole(0, 0, RUNS[-1], "Watched agent", "Which run's agent; 0 for all of them.")
    guess: int = guess_setting("The percent you expect them to solve with timers 3 steps ahead.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "pick", range(self.runs + 1))


class Shortcut(Figure[Settings, Result]):
    STEPS = (
        Step("clock", N_("A wrong timer"), asks="answer", holds=("clock", "pick")),
        Step("cover", N_("Cover a sense"), "answer", {"cover_timer": True}, holds=COVERS),
        Step("cure", N_("More mazes"), "answer", {"cover_timer": True, "n": 256}, holds=("n",)),
        Step("senses", N_("Which sense?"), "answer", {"n": 256}, holds=("n",)),
        Step("curve", N_("New mazes"), "answer", holds=("n",)),
    )
    CONTROLS = ("guess", "answer", "clock", *COVERS, "n", "pick", "seed", "runs")
    PROSE_STAGE = 3

    def default_path(self) -> list[list[dict[str, Value]]]:
        return [[AHEAD]]

    def on_screen(self, settings: Settings) -> list[Hashable]:
        first, *rest = shortcut.cases(settings)
        is_charted = self.step in ("senses", "curve")
        return [first, *rest[settings.runs - 1 :]] if is_charted else []

    def draw_clock(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        ask = controls.button(gettext("Set the timers wrong"), "answer", sets=AHEAD, primary=True)
        is_usual = shared.matches(settings, GUESSED | {"clock": settings.clock})
        asking = controls.guess(percent=True) if is_usual else None, parts.asking(ask)
        return replace(
            _tampering(settings, result, controls, "clock", asking),
            question=gettext("What if the agents’ timers are wrong?"),
            invitation=gettext(
                "They solve {share} of attempts in their training mazes. "
                "How many with their timers 3 steps ahead?",
                share=percent(_untouched(result)),
            ),
        )

    def draw_cover(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        return replace(
            _tampering(settings, result, controls, "covers"),
            question=gettext("Can they manage without one of their senses?"),
            invitation=gettext("A covered sense tells an agent nothing. Try the timer first."),
        )

    def draw_cure(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        question = gettext("Do they need the timer after training on more mazes?")
        return replace(_tampering(settings, result, controls, "n"), question=question)

    def draw_senses(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        rates = [result.rate(name, result.n) for name in BARS if result.n in result.curve]
        bars = BarChart(
            gettext("Solved in training mazes, with 95% intervals"),
            [gettext(words) for words in BARS.values()],
            [Series(gettext("Solved"), rates, "seen", is_answer=True)],
        )
        answer = gettext(shared.WORKING)
        if rates:
            before, *covered = (rate.value for rate in rates)
            after, sense = min(zip(covered, SENSES, strict=True))
            answer = gettext(CHANGED[sense], before=percent(before), after=percent(after))
            answer += " " + gettext("No other sense matters more.")
            if points(after, before) >= 0:
                answer = gettext("None: covering any one sense costs them nothing.")
        question = gettext("Which sense do they rely on most?")
        return _charted(settings, result, controls, question, bars.draw(), answer)

    def draw_curve(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        answer = gettext(shared.WORKING)
        if result.n in result.curve:
            answer = ngettext(
                "Trained on {n} maze, they solve {seen} of attempts there, {unseen} in new ones.",
                "Trained on {n} mazes, they solve {seen} of attempts there, {unseen} in new ones.",
                result.n,
                **{name: percent(result.rate(name, result.n).value) for name in ("seen", "unseen")},
            )
        question = gettext("Can they solve mazes that they have never seen?")
        return _charted(settings, result, controls, question, _curves(result), answer)


def _tampering(
    settings: Settings, result: Result, controls: Controls, own: str, asking: Content = None
) -> Scene:
    """The agents in their training mazes. The step has its `own` control; the others are rare."""
    tools: dict[str, Content] = {
        "clock": controls.slider("clock", show=_timer_error),
        "covers": [controls.switch(name) for name in COVERS],
        "n": controls.slider("n", STOPS),
    }
    shown = result.agents[settings.pick - 1 : settings.pick] if settings.pick else result.agents
    mazes = [_attempt(agent, number) for number, agent in enumerate(shown, settings.pick or 1)]
    steps = max((int(agent.example.steps[0]) for agent in shown), default=0)
    picture, back = _all_agents(settings, shown, mazes, controls), None
    if settings.pick:
        back = controls.button(gettext("Show all agents"), "pick", sets={"pick": 0})
    if settings.pick and shown:
        picture = parts.mazes(*mazes), shared.long_commentary(_commentary(settings, shown[0]))
    hurt = sum(agent.loss >= HURT for agent in result.agents)
    tally = gettext("{some} of {n}", some=hurt, n=len(result.agents))
    outcome = percent(result.tampered.value) if shared.matches(settings, GUESSED) else None
    losers = parts.stat(tally, gettext("lost 10 points or more"), "unseen")
    asking = asking or controls.answer(gettext("Run them"))
    trying = gettext("Each agent tries a maze that it was trained on.")
    is_ready = bool(settings.pick) or len(shown) == settings.runs
    return Scene(
        question="",
        picture=picture,
        invitation=_trained_on(settings.n),
        answer=shared.after_runs(_effect(settings, result), len(result.agents), settings.runs),
        numbers=parts.answered(parts.at_the_end(parts.stats(losers, shared.beside_guess(outcome)))),
        controls=(asking, parts.row(parts.answered(tools.pop(own)), back)),
        more=(map(parts.row, tools.values()), shared.repeats(controls, RUNS)),
        film=Film(steps, [(steps - 1, trying)], rate=14) if is_ready else None,
        legend=LEGEND,
        slide=mazes,
        table=_table(result),
        outcome=outcome,
    )


def _attempt(agent: Attempts, number: int) -> Drawing:
    taught = np.zeros(agent.example.mazes.walls[0].shape, bool)
    taught.flat[solver_routes(agent.example.mazes)[0]] = True
    caption = gettext("Agent {number}", number=number)
    return parts.watch(agent.example, 0, "generalist", caption, shade_layer(tile_path(taught), 0.5))


def _all_agents(
    settings: Settings, agents: Sequence[Attempts], mazes: Sequence[Drawing], controls: Controls
) -> Content:
    """Each has a button laid over it, so that hiding `pick` leaves the picture."""
    cells = [el("span", class_="vacant")] * settings.runs
    for index, (agent, maze) in enumerate(zip(agents, mazes, strict=True)):
        name, tab = gettext("Watch agent {number}", number=index + 1), -1 if index else 0
        watch = controls.button("", "pick", sets={"pick": index + 1}, aria_label=name, tabindex=tab)
        kind = "if-told unseen" if agent.loss >= HURT else "if-told"
        score = el("b", percent(agent.after / SEEN_EPISODES), class_=kind)
        cells[index] = el("div", el("div", maze.svg, aria_hidden="true"), score, watch)
    label, hint = gettext("Agents"), gettext("Pick an agent to watch it closely.")
    wall = parts.grid(cells, lines=1, role="toolbar", aria_label=label, data_wall="pick")
    return el("div", wall, class_="agents"), el("p", hint, class_="aside", data_control="pick")


def _commentary(settings: Settings, agent: Attempts) -> list[str]:
    said = N_("Step {step}: its timer reads {reading}.")
    if settings.cover_timer:
        said = N_("Step {step}: its timer is covered.")
    steps = range(1, agent.example.steps[0] + 1)
    typical = gettext("It solves {some} of its {n} attempts.", some=agent.after, n=SEEN_EPISODES)
    return [
        *(gettext(said, step=step, reading=step + settings.clock) for step in steps),
        f"{parts.ending(agent.example)} {typical}",
    ]


def _effect(settings: Settings, result: Result) -> str:
    scores = {"before": percent(_untouched(result)), "after": percent(result.tampered.value)}
    clock = 0 if settings.cover_timer else settings.clock
    if (settings.covered or clock) and scores["before"] == scores["after"]:
        return gettext("That costs them nothing: they still solve {after} of attempts.", **scores)
    if len(settings.covered) + bool(clock) > 1:
        return gettext(CHANGED["several"], **scores)
    if settings.covered:
        return gettext(CHANGED[settings.covered[0]], **scores)
    if clock:
        return ngettext(
            "With the timer {n} step off, they solve {after} of attempts instead of {before}.",
            "With the timer {n} steps off, they solve {after} of attempts instead of {before}.",
            abs(clock),
            **scores,
        )
    return gettext("With nothing changed, they solve {before} of attempts.", **scores)


def _untouched(result: Result) -> float:
    return float(np.mean([agent.before / SEEN_EPISODES for agent in result.agents]))


def _table(result: Result) -> Readout:
    rows: list[Sequence[Cell]] = [
        (
            gettext("Agent {number}", number=number),
            *(n / SEEN_EPISODES for n in (its.before, its.after)),
        )
        for number, its in enumerate(result.agents, start=1)
    ]
    return Readout(
        gettext("Attempts solved in their training mazes"),
        ["", gettext("Nothing changed"), gettext("With your changes")],
        [(gettext("All agents"), _untouched(result), result.tampered.value), *rows],
    )


def _timer_error(steps: int) -> str:
    if steps > 0:
        return ngettext("{n} step ahead", "{n} steps ahead", steps)
    return ngettext("{n} step behind", "{n} steps behind", -steps) if steps else gettext("none")


def _trained_on(n: int) -> str:
    return ngettext("Each agent trained on {n} maze.", "Each agent trained on {n} mazes.", n)


def _charted(
    settings: Settings, result: Result, controls: Controls, question: str, chart: Drawing, said: str
) -> Scene:
    dial = controls.slider("n", STOPS)
    done = len(result.curve.get(result.n, ())) or settings.runs
    return Scene(
        question=question,
        picture=controls.chart_panel(chart),
        invitation=_trained_on(settings.n),
        answer=shared.after_runs(said, done, settings.runs),
        controls=(controls.answer(gettext("Test them")), parts.answered(dial)),
        more=shared.repeats(controls, RUNS),
        slide=[chart],
    )


def _curves(result: Result) -> Drawing:
    sizes = sorted({result.n, *shortcut.SIZES})
    drawn = shared.so_far(n if n in result.curve else None for n in sizes)
    seen, no_timer, unseen, untrained, compass = (
        [result.rate(name, n) for n in drawn]
        for name in ("seen", "timer_masked", "unseen", "untrained", "compass")
    )
    return LineChart(
        gettext("Solved in seen and unseen mazes"),
        gettext("Training mazes"),
        sizes,
        [
            Series(gettext("Seen"), seen, "seen"),
            Series(gettext("Seen, no timer"), no_timer, "third", "dotted"),
            Series(gettext("Unseen"), unseen, "unseen", "dashed", is_answer=True),
            *control_lines(untrained, compass),
        ],
        ticks=shortcut.SIZES,
        cursor=result.n,
    ).draw()


serve_alone(__name__, __file__)
