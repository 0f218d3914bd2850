"""Lab 1: tamper with an agent's senses to find the one it leans on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.alone import serve_alone
from app.ui import parts
from app.ui.controls import Controls, guess_setting
from app.ui.figure import Figure, Scene
from app.ui.wall import wall
from episodes.labs import shared
from sim.agents.tree import SENSES, solver_routes
from sim.experiments import shortcut
from sim.experiments.shortcut import HURT, Attempts, Result
from sim.formats.rounding import percent
from sim.measure.scoring import SEEN_EPISODES
from sim.pictures.board import shade_layer, tile_path
from sim.pictures.chart import BarChart, Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Content, Html, el
from sim.settings import Value, whole

STOPS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
RUNS = (1, 3, 6, 12, 24, 40)
CLOCK, COVERS, CURE = 1, 2, 3  # the stages, each named for what it adds

_UNTOUCHED: dict[str, Value] = {"n": 1, "clock": 0} | {f"cover_{sense}": False for sense in SENSES}
STEPS = {  # what the button that opens each stage sets
    CLOCK: _UNTOUCHED | {"clock": 3},
    COVERS: _UNTOUCHED | {"cover_timer": True},
    CURE: _UNTOUCHED | {"cover_timer": True, "n": 256},
}
LEGEND = (
    *parts.ENDS,
    ("generalist", "agent and its trail"),
    ("value", "the route it was taught"),
    *shared.ENDINGS,
)


@dataclass(frozen=True)
class Settings(shortcut.Settings):
    pick: int = whole(0, 0, RUNS[-1], "Watched agent", "Which run's agent; 0 to have one chosen.")
    guess: int = guess_setting("The percent you expect it to solve with its clock 3 steps ahead.")

    def __post_init__(self) -> None:
        super().__post_init__()
        shared.snap(self, "pick", range(self.runs + 1))

    @property
    def changes(self) -> str:
        """What was done to the agent, in words; empty if nothing was."""
        changes = []
        if self.covered:
            *others, last = self.covered
            changes.append(f"the {', '.join(others)}{' and ' * bool(others)}{last} covered")
        if self.clock and not self.cover_timer:
            direction = "ahead" if self.clock > 0 else "behind"
            changes.append(f"the clock {parts.steps(abs(self.clock))} {direction}")
        return " and ".join(changes)


class Shortcut(Figure[Settings, Result]):
    LAST_STAGE = PROSE_STAGE = CURE

    def path_before(self) -> list[list[dict[str, Value]]]:
        return [list(STEPS.values())]

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        run = settings.pick - 1 if settings.pick else _worth_watching(result.agents)
        maze, playback = _attempt(settings, result.agents, run)
        bars, curves = _bars(result), _curves(result)
        watched = el("div", parts.maze_panel(maze), data_reveals="pick", class_="maze"), playback
        tampering = (
            el("div", _scores(settings, result), data_reveals="stage"),
            parts.before_stage(
                CLOCK,
                parts.aside(
                    "It learned by copying a solver. It can sense the walls beside it, the compass "
                    "that points to the goal, and a timer that counts its steps. We repeat the "
                    "test with other agents, each trained on mazes of its own."
                ),
            ),
            parts.from_stage(CLOCK, controls.slider("clock", show=_clock_error)),
            parts.from_stage(COVERS, parts.row(controls.switch(f"cover_{s}") for s in SENSES)),
            parts.from_stage(CURE, controls.slider("n", STOPS)),
            shared.onward(controls, COVERS, "Next: cover its timer", STEPS[COVERS]),
            shared.onward(controls, CURE, "Next: train it on 256 mazes", STEPS[CURE]),
            parts.from_stage(
                CLOCK,
                _agents(settings, result, controls, run),
                parts.row(shared.new_mazes(controls), controls.start_over()),
            ),
        )
        charts = parts.columns(
            parts.from_stage(
                COVERS,
                parts.chart_panel(bars, 15),
                parts.aside(
                    "The shorter the bar, the more the agent relies on that sense. "
                    "Thin lines show 95% intervals."
                ),
            ),
            parts.from_stage(
                CURE,
                controls.chart_panel(curves, 15),
                parts.aside(
                    "Seen: in its training mazes. No timer: the same, with the timer covered. "
                    "Unseen: in new mazes. The vertical line marks your Training mazes setting."
                ),
            ),
        )
        question = "Your guess: with its clock 3 steps ahead, what % of its attempts will succeed?"
        asking = shared.question(controls, question, "Set the clock wrong", STEPS[CLOCK])
        return Scene(
            status=_status(settings, result),
            asks=["Its score can't tell you which sense it uses. Set its clock wrong to find out."],
            body=[
                asking,
                el("div", parts.columns(watched, tampering), charts, class_="shortcut"),
            ],
            slide=[maze, bars, curves],
            legend=LEGEND,
            options=controls.slider("runs", RUNS),
        )


def _clock_error(steps: float) -> str:
    return (
        f"{parts.steps(int(abs(steps)))} {'ahead' if steps > 0 else 'behind'}" if steps else "none"
    )


def _status(settings: Settings, result: Result) -> str:
    runs = len(result.agents)
    if settings.changes:
        ending = f", and {percent(result.tampered.value)} with {settings.changes}"
    elif result.n in result.curve:
        ending = f", and {percent(result.rate('unseen', result.n).value)} in new mazes"
        runs = len(result.curve[result.n])
    else:
        ending = ""
    so_far = f" That is after {runs} of {settings.runs} runs." if runs < settings.runs else ""
    return (
        f"Trained on {shared.count(result.n, 'maze')}, it solves {percent(_untouched(result))} "
        f"of its attempts there{ending}.{so_far}"
    )


def _untouched(result: Result) -> float:
    return float(np.mean([agent.before / SEEN_EPISODES for agent in result.agents]))


def _scores(settings: Settings, result: Result) -> Html:
    tampered = percent(result.tampered.value) if settings.changes else "–"
    unseen = result.rate("unseen", result.n) if result.n in result.curve else None
    return parts.stats(
        parts.stat(percent(_untouched(result)), f"solved in {_its_mazes(result.n)}", "seen"),
        parts.from_stage(CLOCK, parts.stat(tampered, "with your changes", "third")),
        parts.from_stage(CLOCK, parts.guess_stat("%"))
        if shared.matches(settings, STEPS[CLOCK])
        else None,
        parts.from_stage(CURE, shared.score(unseen, "in new mazes, no changes", "unseen")),
    )


def _its_mazes(n: int) -> str:
    return "its training maze" if n == 1 else "its training mazes"


def _worth_watching(agents: Sequence[Attempts]) -> int:
    """The first agent that is hurt, and badly if any is; but not if they lose little on average."""
    is_hurt = sum(agent.loss for agent in agents) >= HURT * len(agents)
    fits = [((a.loss >= HURT) == is_hurt, is_hurt and a.loss >= SEEN_EPISODES / 2) for a in agents]
    return fits.index(max(fits))


def _attempt(settings: Settings, agents: Sequence[Attempts], run: int) -> tuple[Drawing, Content]:
    """One attempt of one agent: its picture, then the player and a line that follows it."""
    caption = f"Agent {run + 1} in {'its' if settings.n == 1 else 'a'} training maze"
    if run >= len(agents):
        return Drawing(el("span", class_="vacant"), caption), shared.playback(None, 0)
    agent, attempt = agents[run], agents[run].example
    taught = np.zeros(attempt.mazes.walls[0].shape, bool)
    taught.flat[solver_routes(attempt.mazes)[0]] = True
    picture = parts.watch(attempt, 0, "generalist", caption, shade_layer(tile_path(taught), 0.5))
    lines = [f"Step {step + 1}: {_timer(settings, step + 1)}." for step in range(attempt.steps[0])]
    lines.append(f"It {parts.outcome(attempt)}. {_how_typical(settings, agents, agent)}")
    return picture, (parts.player(len(lines) - 1), parts.aside(frames=lines))


def _how_typical(settings: Settings, agents: Sequence[Attempts], agent: Attempts) -> str:
    words = f"This agent solves {agent.after} of its {SEEN_EPISODES} attempts."
    if not settings.changes or len(agents) == 1:
        return words
    hurt = sum(each.loss >= HURT for each in agents)
    return f"{words} Your changes hurt {hurt or 'none'} of the {len(agents)} agents."


def _timer(settings: Settings, step: int) -> str:
    reading = str(step + settings.clock).replace("-", "−")
    return "its timer is covered" if settings.cover_timer else f"its timer reads {reading}"


def _agents(settings: Settings, result: Result, controls: Controls, run: int) -> Content:
    pictures = []
    for number, agent in enumerate(result.agents, start=1):
        attempt, rate = agent.example, agent.after / SEEN_EPISODES
        picture = parts.thumbnail(attempt.mazes, 0, attempt.route(0), "generalist")
        kind = "thumbnail scored" if rate >= 0.5 else "thumbnail scored failed"
        score = percent(rate)
        pictures.append(
            (el("span", picture, el("b", score), class_=kind), f"Agent {number}: {score}")
        )
    vacant = [el("span", class_="vacant")] * (settings.runs - len(pictures))
    heading = "The score is from this one agent."
    if settings.runs > 1:
        heading = f"The score is the average of {settings.runs} agents. Pick one to watch."
    return parts.heading(heading), wall(
        controls, "pick", run + 1, pictures, "Agents", vacant, "pick"
    )


def _bars(result: Result) -> Drawing:
    columns = {"Nothing": "seen"} | {sense.title(): f"{sense}_masked" for sense in SENSES}
    rates = [result.rate(name, result.n) for name in columns.values() if result.n in result.curve]
    title = f"Solved in {_its_mazes(result.n)}, by what is covered"
    return BarChart(title, list(columns), [Series("Solved", rates, "seen")]).draw()


def _curves(result: Result) -> Drawing:
    sizes = sorted({result.n, *shortcut.SIZES})
    drawn = shared.so_far(n if n in result.curve else None for n in sizes)
    seen, no_timer, unseen, untrained, compass = (
        [result.rate(name, n) for n in drawn]
        for name in ("seen", "timer_masked", "unseen", "untrained", "compass")
    )
    return LineChart(
        "Share solved, as training mazes are added",
        "Training mazes",
        sizes,
        [
            Series("Seen", seen, "seen"),
            Series("No timer", no_timer, "third"),
            Series("Unseen", unseen, "unseen", "dashed"),
            *control_lines(untrained, compass),
        ],
        ticks=shortcut.SIZES,
        cursor=result.n,
        label_spacing=9,
    ).draw()


serve_alone(__name__, __file__)
