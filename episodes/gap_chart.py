"""Episode 4: the gap between seen and unseen, beside the published one for CoinRun."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from app.alone import serve_alone
from app.ui import dead_end, guesses, parts
from app.ui.controls import Controls
from app.ui.figure import Figure
from app.ui.guesses import GuessSettings
from app.ui.readout import Readout
from app.ui.scene import Scene
from app.ui.steps import Step
from episodes import longer, tallies
from sim.experiments import gap_chart
from sim.experiments.gap_chart import Case, Point, Result
from sim.formats.rounding import percent, points
from sim.measure.intervals import Estimate, gain
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import LineChart, Series, control_lines
from sim.pictures.markup import Content
from sim.settings import Value, choice, switch
from sim.words import N_, gettext, ngettext

RUNS = (1, 2, 3, 5, 10, 20, 50)
STARTING_RUNS = {"votes": gap_chart.Settings.runs, "reinforce": 3, "network": 3, "wide": 5}
LEARNERS = {
    "votes": N_("The Generalist counts votes for a solver’s moves."),
    "reinforce": N_("REINFORCE has the Generalist’s senses, and learns from reward alone."),
    "network": N_("The Network sees the whole maze, and copies a solver."),
    "wide": N_("Wide view is a network that sees 7×7 tiles around it, and copies a solver."),
}
COLUMNS = {  # for each measure: seen, unseen, Random walker, Compass follower
    "solved": ("seen", "unseen", "untrained", "compass"),
    "perfect": ("seen_perfect", "perfect", "untrained_perfect", "compass_perfect"),
}
TITLES = {
    ("loopy", "solved"): N_("Share of mazes solved"),
    ("loopy", "perfect"): N_("Share of perfect routes, with no step wasted"),
    ("binary-tree", "solved"): N_("Share of binary-tree mazes solved"),
    ("binary-tree", "perfect"): N_("Share of perfect routes in binary-tree mazes"),
}
ACROSS = {
    "both": N_("Training mazes"),
    "walls": N_("Training mazes, all with one goal"),
    "goals": N_("Training mazes, all with the same walls"),
}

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
class Settings(gap_chart.Settings, GuessSettings):
    measure: str = choice(
        {"solved": "Solved", "perfect": "Perfect routes"},
        "Count",
        "Solved is within twice the shortest route; perfect is by a shortest route.",
    )
    watch: bool = switch(False, "Watch Wide view", "Replay it beside the Compass follower.")
    baselines: bool = switch(False, "Show baselines", "Draw the two agents that learn nothing.")

    @property
    def is_plain(self) -> bool:
        """As the story has it, where the baselines are yet to be met."""
        return (self.learner, self.mazes, self.measure) == ("votes", "loopy", "solved")


def _learner(name: str) -> dict[str, Value]:
    return {"learner": name, "runs": STARTING_RUNS[name], "watch": False}


_WIDE = _learner("wide") | {"measure": "perfect"}


class GapChart(Figure[Settings, Result]):
    """Seen and unseen scores against the number of training mazes."""

    STEPS = (
        Step("gap", N_("The gap"), asks="answer", holds=("vary", "mazes", guesses.NAME)),
        Step(
            "longer",
            N_("Train longer"),
            asks="longer",
            sets={"longer": True, "runs": 5},
            holds=("longer",),
            needs=("longer",),
            control="longer",
        ),
        Step("coinrun", N_("Larger agents"), asks="answer", further=True),
        Step(
            "learners",
            N_("Other learners"),
            "answer",
            _WIDE,
            holds=("learner", "measure"),
            control="learner",
            further=True,
        ),
        Step(
            "watch",
            N_("Dead ends"),
            asks="watch",
            sets=_WIDE | {"watch": True},
            holds=("watch",),
            needs=("watch",),
            control="learner",
            further=True,
        ),
    )
    STAGES = ("gap", "coinrun", "learners", "watch")
    CONTROLS = (
        *("answer", "guess", "longer", "learner", "vary", "measure"),
        *("mazes", "baselines", "watch", "seed", "runs"),
    )
    PROSE_STAGE = 3
    AXES = ("measure",)

    @classmethod
    def shown(cls, before: Mapping[str, Value], asked: Mapping[str, Value]) -> dict[str, Value]:
        """Training longer is another experiment, which only its own step can draw."""
        values = super().shown(before, asked)
        return values | {"longer": values["step"] == "longer"}

    def default_path(self) -> list[list[dict[str, Value]]]:
        declared = Settings.declared()
        return [
            [{"baselines": True}, {"vary": "walls"}, {"vary": "goals"}],
            [
                {"step": "learners", "measure": measure} | _learner(name)
                for name in LEARNERS
                for measure in COLUMNS
            ],
            [
                {"vary": vary, "mazes": mazes, "measure": measure}
                for mazes in declared["mazes"].options
                for vary in declared["vary"].options
                for measure in COLUMNS
            ],
        ]

    def on_screen(self, settings: Settings) -> Sequence[Case]:
        if not settings.watch or settings.longer:
            return []
        first_run = gap_chart.cases(replace(settings, runs=1))
        return [first_run[0], first_run[-1]]  # a number to look at, and then the agent to watch

    def draw_gap(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart = _our_chart(settings, result, settings.baselines or not settings.is_plain)
        guess, drawing = guesses.sketch(chart, chart.series[1].values), chart.draw()
        scene = Scene(
            question=gettext("How will these agents score in mazes they have not seen?"),
            picture=controls.chart_panel(drawing, over=guess.field),
            invitation=gettext("Sketch the curve that you expect."),
            answer=_so_far(settings, result) or _ends(settings, result),
            controls=controls.answer(gettext("Reveal the held-out scores")),
            more=(
                controls.switch("baselines") if settings.is_plain else None,
                controls.choice("vary", menu=True),
                _learners(controls),
                controls.choice("measure"),
                _more(settings, controls),
            ),
            slide=[drawing],
            table=Readout.of(_our_chart(settings, result)),
        )
        return guess.answered_in(scene)

    def draw_longer(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        scene = longer.scene(result.checkpoints, settings.runs, controls)
        return replace(scene, more=(scene.more, parts.row(controls.new_seed())))

    def draw_coinrun(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart, (few, *_, many) = _coinrun_chart(), COINRUN
        gaps = {n: points(seen / 100, unseen / 100) for n, (seen, unseen) in COINRUN.items()}
        guess, drawing = guesses.sketch(chart, chart.series[1].values), chart.draw()
        scene = Scene(
            question=gettext("Do far larger agents have the same gap?"),
            picture=controls.chart_panel(drawing, over=guess.field),
            invitation=gettext("Sketch the curve that you expect."),
            answer=gettext(
                "Yes. With {few} levels the gap is {wide} points, "
                "and it takes {many} to bring it down to {narrow}.",
                few=few,
                wide=gaps[few],
                many=many,
                narrow=gaps[many],
            ),
            numbers=parts.aside(gettext("Transcribed from Cobbe et al. 2019; not computed here.")),
            controls=controls.answer(gettext("Reveal the held-out scores")),
            slide=[_our_chart(settings, result).draw(), drawing],
        )
        return guess.answered_in(scene)

    def draw_learners(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        chart, meet = _our_chart(settings, result), gettext(LEARNERS[settings.learner])
        guess, drawing = guesses.sketch(chart, chart.series[1].values), chart.draw()
        scene = Scene(
            question=gettext("Can any learner beat the Compass follower?"),
            picture=controls.chart_panel(drawing, over=guess.field),
            invitation=meet,
            answer=_so_far(settings, result) or _verdict(settings, result),
            numbers=parts.answered(parts.aside(meet)),
            controls=(
                controls.answer(gettext("Reveal the held-out scores")),
                parts.answered(_learners(controls), controls.choice("measure")),
            ),
            more=(controls.choice("vary", menu=True), _more(settings, controls)),
            slide=[drawing],
        )
        return guess.answered_in(scene)

    def draw_watch(self, settings: Settings, result: Result, controls: Controls) -> Scene:
        if not result.examples:  # only Wide view has them, once it is trained
            return self.draw_learners(settings, result, controls)
        scene = dead_end.scene(result.examples)
        return replace(
            scene, controls=(scene.controls, controls.answer(gettext("Run them"), "watch"))
        )


def _learners(controls: Controls) -> Content:
    return controls.choice("learner", {name: _learner(name) for name in LEARNERS}, menu=True)


def _more(settings: Settings, controls: Controls) -> Content:
    slow = gettext("Training this learner afresh can take half a minute a run.")
    return (
        controls.choice("mazes", menu=True),
        controls.slider("runs", RUNS),
        parts.row(controls.new_seed()),
        None if settings.learner == "votes" else parts.aside(slow),
    )


def _scores(settings: Settings, point: Point) -> list[Estimate]:
    return [point.rates[column] for column in COLUMNS[settings.measure]]


def _so_far(settings: Settings, result: Result) -> str | None:
    if not result.points:
        words = N_("The first agent is training. The Compass follower solves {share} of its test.")
        return gettext(words, share=percent(result.compass))
    is_whole = result.points[-1].n == result.sizes[-1]
    return tallies.runs_done(result.points[-1].runs if is_whole else 0, settings.runs)


def _ends(settings: Settings, result: Result) -> str:
    first, last = (_scores(settings, result.points[at]) for at in (0, -1))
    return gettext(
        "With 1 training maze it scores {seen} seen and {unseen} unseen. "
        "With {n} it scores {last_seen} and {last_unseen}.",
        seen=percent(first[0].value),
        unseen=percent(first[1].value),
        n=result.points[-1].n,
        last_seen=percent(last[0].value),
        last_unseen=percent(last[1].value),
    )


def _verdict(settings: Settings, result: Result) -> str:
    _, unseen, _, compass = _scores(settings, result.points[-1])
    lead = gain(unseen.runs, compass.runs, HELD_OUT)
    words = N_(
        "With {n} mazes its {unseen} unseen is not clearly different "
        "from the Compass follower’s {compass}."
    )
    if lead.low > 0:
        words = N_("With {n} mazes its {unseen} unseen beats the Compass follower’s {compass}.")
    elif lead.high < 0:
        words = N_("With {n} mazes its {unseen} unseen is below the Compass follower’s {compass}.")
    return gettext(
        words, n=result.points[-1].n, unseen=percent(unseen.value), compass=percent(compass.value)
    )


def _our_chart(settings: Settings, result: Result, baselines: bool = True) -> LineChart:
    seen, unseen, walker, compass = (
        [point.rates[column] for point in result.points] for column in COLUMNS[settings.measure]
    )
    gap = points(seen[0].value, unseen[0].value) if seen else 0
    return LineChart(
        gettext(TITLES[settings.mazes, settings.measure]),
        gettext(ACROSS[settings.vary]),
        result.sizes,
        [
            Series(gettext("Seen"), seen, "seen"),
            Series(gettext("Unseen"), unseen, "unseen", "dashed", is_answer=True),
            *(
                replace(line, is_answer=True)
                for line in control_lines(walker, compass)
                if baselines
            ),
        ],
        ticks=result.sizes if len(result.sizes) <= 6 else (1, 4, 16, 64, 256, 1024),
        gap=ngettext("the gap:\n{n} point", "the gap:\n{n} points", gap),
    )


def _coinrun_chart() -> LineChart:
    seen, unseen = (
        [score / 100 for score in scores] for scores in zip(*COINRUN.values(), strict=True)
    )
    return LineChart(
        gettext("Share of CoinRun’s levels solved (transcribed)"),
        gettext("Training levels"),
        list(COINRUN),
        [
            Series(gettext("Seen"), seen, "seen"),
            Series(gettext("Unseen"), unseen, "unseen", "dashed", is_answer=True),
        ],
        ticks=(100, 1000, 16000),
        gap="",
    )


serve_alone(__name__, __file__)
