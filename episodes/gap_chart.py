"""Episode 4: the gap between seen and unseen, beside the published one for CoinRun."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.alone import serve_alone
from app.ui import dead_end, parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.scene import Scene
from sim.experiments import gap_chart
from sim.experiments.gap_chart import Case, Point, Result
from sim.experiments.training_sets import IN_COMMON
from sim.formats.rounding import percent, points
from sim.measure.intervals import Estimate, gain
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import Drawing, LineChart, Series, control_lines
from sim.pictures.markup import Html, el
from sim.settings import Value, choice, switch

RUNS = (1, 2, 3, 5, 10, 20, 50)
STARTING_RUNS = {"votes": gap_chart.Settings.runs, "reinforce": 3, "network": 3, "wide": 5}
LEARNERS = {
    "votes": "The Generalist counts votes for a solver's moves.",
    "reinforce": "REINFORCE has the Generalist's senses, and learns from reward alone.",
    "network": "The Network sees the whole maze, and copies a solver.",
    "wide": "Wide view is a network that sees 7×7 tiles around it, and copies a solver.",
}
COLUMNS = {  # for each measure: seen, unseen, Random walker, Compass follower
    "solved": ("seen", "unseen", "untrained", "compass"),
    "perfect": ("seen_perfect", "perfect", "untrained_perfect", "compass_perfect"),
}
QUESTION = "Each dot is an agent, scored in its own training mazes. Which one would you pick?"
SLOW = "Training it afresh, as for other mazes, can take half a minute a run."
SOURCE = "Transcribed from Cobbe et al. 2019; not computed here."

# Cobbe et al. 2019, Nature-CNN agent: training levels to percent solved in (training, test).
# docs/model.md says where the figures come from.
COINRUN = {
    100: (99.45, 66.79),
    500: (97.85, 70.54),
    1000: (95.70, 72.51),
    2000: (92.65, 75.60),
    4000: (90.18, 78.35),
    8000: (88.94, 84.02),
    12000: (89.11, 86.41),
    16000: (89.24, 87.58),
}


@dataclass(frozen=True)
class Settings(gap_chart.Settings):
    measure: str = choice(
        {"solved": "Solved", "perfect": "Perfect routes"},
        "Count",
        "Solved is within twice the shortest route; perfect is by a shortest route.",
    )
    watch: bool = switch(False, "Watch Wide view", "Replay it beside the Compass follower.")


class GapChart(Figure[Settings, Result]):
    """Seen and unseen scores against the number of training mazes."""

    def path_before(self) -> list[list[dict[str, Value]]]:
        learners = [_learner(name) for name in LEARNERS] + [_learner("wide") | {"watch": True}]
        declared = Settings.declared()
        sets: list[dict[str, Value]] = [
            {"vary": vary, "mazes": mazes}
            for mazes in declared["mazes"].options
            for vary in declared["vary"].options
        ]
        return [
            [each | {"measure": measure} for each in group for measure in COLUMNS]
            for group in (learners, sets[1:])
        ]

    def on_screen(self, settings: Settings) -> Sequence[Case]:
        best_of_first_run = max(gap_chart.cases(settings), key=lambda case: case.n)
        return [best_of_first_run] if settings.watch else []

    def draw_before(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        examples = result.examples if settings.watch else ()
        ours, published = _our_chart(settings, result, animated=not examples), _coinrun_chart()
        watched = None
        if examples:
            close = controls.button("Close replay", None, sets={"watch": False})
            watched = parts.inset(dead_end.watch(examples, result.sizes[-1], close), "watch")
        learners = controls.choice("learner", {name: _learner(name) for name in LEARNERS})
        reveal = controls.button("Reveal the held-out scores", None, primary=True, stage=1)
        player = None if examples else parts.player(len(result.sizes), autoplay=False, rate=2)
        slow = "" if settings.learner == "votes" else " (slow)"
        introduction = el("p", LEARNERS[settings.learner], class_="aside newcomer")
        newcomer = None if settings.learner == "votes" else introduction
        more = parts.row(
            controls.choice("vary"),
            controls.choice("measure"),
            controls.choice("mazes"),
            controls.button(f"Run with new mazes{slow}", "seed", next_="seed"),
        )
        return Scene(
            status=_status(settings, result),
            asks=[QUESTION],
            body=[
                parts.row(
                    parts.before_stage(1, reveal),
                    parts.from_stage(1, _next_step(settings, controls), learners),
                ),
                el(
                    "div",
                    el("div", newcomer, controls.chart_panel(ours), parts.from_stage(1, player)),
                    el("div", parts.from_stage(1, more), _caption(settings), class_="more-choices"),
                    el("div", controls.chart_panel(published, fixed=True), parts.aside(SOURCE)),
                    class_="gap-charts",
                ),
                watched,
            ],
            slide=dead_end.boards(examples[0]) if examples else [ours, published],
            options=controls.slider("runs", RUNS),
        )


def _learner(name: str) -> dict[str, Value]:
    return {"learner": name, "runs": STARTING_RUNS[name], "watch": False}


def _next_step(settings: Settings, controls: Controls) -> Html:
    if settings.learner == "wide":
        return controls.button("Watch Wide view", "watch", sets={"watch": True}, primary=True)
    sets = _learner("wide") | {"measure": "perfect", "vary": "both", "mazes": "loopy"}
    return controls.button("Can Wide view do better?", "learner", sets=sets, primary=True)


def _scores(settings: Settings, point: Point) -> list[Estimate]:
    return [point.rates[column] for column in COLUMNS[settings.measure]]


def _status(settings: Settings, result: Result) -> str:
    if not result.points:
        return "No agent is trained yet."
    first_seen, first_unseen, *_ = _scores(settings, result.points[0])
    seen, unseen, _, compass = _scores(settings, result.points[-1])
    most, start = result.points[-1].n, "With"
    if settings.measure == "perfect":
        start = "In perfect routes, with"
    done = result.points[-1].runs if most == result.sizes[-1] else 0
    if done < settings.runs:
        return (
            f"{done} of {parts.count(settings.runs, 'run')} done. {start} "
            f"{parts.count(most, 'maze')}: {percent(unseen.value)} unseen."
        )
    lead = gain(unseen.runs, compass.runs, HELD_OUT)
    verdict = "is not clearly different from"
    if lead.low > 0 or lead.high < 0:
        verdict = "beats" if lead.value > 0 else "is below"
    return (
        f"{start} 1 training maze it scores {percent(first_seen.value)} seen and "
        f"{percent(first_unseen.value)} unseen; with {most}, {percent(seen.value)} and "
        f"{percent(unseen.value)}. That {verdict} the Compass follower's {percent(compass.value)}."
    )


def _caption(settings: Settings) -> Html:
    return parts.aside(
        LEARNERS[settings.learner],
        " A perfect route is a shortest one." if settings.measure == "perfect" else None,
        f" {parts.count(settings.runs, 'run')}; bands are 95% intervals.",
        None if settings.learner == "votes" else f" {SLOW}",
    )


def _our_chart(settings: Settings, result: Result, animated: bool) -> Drawing:
    seen, unseen, walker, compass = (
        [point.rates[column] for point in result.points] for column in COLUMNS[settings.measure]
    )
    share = "share solved" if settings.measure == "solved" else "perfect routes"
    return LineChart(
        f"{'Our' if settings.mazes == 'loopy' else 'Binary-tree'} mazes: {share}",
        f"Training mazes{IN_COMMON[settings.vary]}",
        result.sizes,
        [
            Series("Seen", seen, "seen"),
            Series("Unseen", unseen, "unseen", "dashed", stage=1),
            *(replace(line, stage=1) for line in control_lines(walker, compass)),
        ],
        ticks=result.sizes if len(result.sizes) <= 6 else (1, 4, 16, 64, 256, 1024),
        gap=f"the gap:\n{points(seen[0].value - unseen[0].value)} points" if seen else "",
        label_spacing=9,
        frames=range(1, len(result.sizes) + 1) if animated else None,
    ).draw()


def _coinrun_chart() -> Drawing:
    seen, unseen = (
        [score / 100 for score in scores] for scores in zip(*COINRUN.values(), strict=True)
    )
    return LineChart(
        "CoinRun (transcribed)",
        "Training levels",
        list(COINRUN),
        [Series("Seen", seen, "seen"), Series("Unseen", unseen, "unseen", "dashed", stage=1)],
        x_text="{:,.0f}".format,
        ticks=(100, 1000, 16000),
        gap="",
        label_spacing=9,
    ).draw()


serve_alone(__name__, __file__)
