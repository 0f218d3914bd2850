"""The dial's step `variety`: new walls against new goals, on average."""

from app.ui import guesses, parts
from app.ui.controls import Controls
from app.ui.readout import Readout
from app.ui.scene import Scene
from episodes import tallies
from sim.experiments.diversity_dial import Result, Settings
from sim.formats.rounding import percent
from sim.mazes.maze import Mazes
from sim.pictures.board import board
from sim.pictures.chart import BarChart, Series
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el
from sim.words import N_, gettext, ngettext

KINDS = {
    "walls": (N_("New walls"), N_("The goal stays put.")),
    "goals": (N_("New goals"), N_("The walls stay put.")),
}


def scene(settings: Settings, result: Result, controls: Controls) -> Scene:
    names = {vary: gettext(name) for vary, (name, _) in KINDS.items()} | {"both": gettext("Both")}
    examples = {
        vary: el("div", with_large_goals(mazes, 2.6), class_="examples")
        for vary, mazes in result.examples.items()
    }
    means = {vary: result.averages[vary] for vary in names if result.averages}
    done = len(means["both"].runs) if means else 0
    title = ngettext(
        "Held-out mazes solved, over {n} run", "Held-out mazes solved, over {n} runs", settings.runs
    )
    bars = Series(gettext("Solved"), list(means.values()), "unseen")
    chart = BarChart(title, list(names.values()), [bars]).draw()
    sets = (el("div", parts.heading(names[vary], "seen"), examples[vary]) for vary in names)
    faces = {
        vary: (el("strong", names[vary]), examples[vary], parts.aside(gettext(kept)))
        for vary, (_, kept) in KINDS.items()
    }
    better = None
    if means:
        lead = means["goals"].value - means["walls"].value
        better = "goals" if lead > 0 else "walls" if lead < 0 else "tie"
    guess = guesses.pick(names | {"tie": gettext("tie")}, better, faces)
    rows = [(names[vary], mean) for vary, mean in means.items()]
    drawn = Scene(
        question=gettext("Which helps more: new walls or new goals?"),
        picture=(
            parts.asking(guess.field),
            parts.answered(
                el("div", el("div", sets, class_="varieties"), class_="fit result"),
                controls.chart_panel(chart),
            ),
        ),
        invitation=ngettext(
            "Each has {n} training maze. Tap your pick.",
            "Each has {n} training mazes. Tap your pick.",
            settings.n,
        ),
        answer=tallies.runs_done(done, settings.runs)
        or gettext(
            "On average it solves {walls} with new walls, {goals} with new goals, "
            "and {both} with both.",
            **{vary: percent(mean.value) for vary, mean in means.items()},
        ),
        controls=controls.answer(gettext("Train and test"), "vary"),
        slide=[chart],
        table=Readout(title, ["", bars.label], rows and rows + tallies.baselines(result.averages)),
    )
    return guess.answered_in(drawn)


def with_large_goals(mazes: Mazes, scale: float) -> list[Html]:
    """So that one can see whether they vary."""
    return [
        board(maze, mark("goal", *maze.goal[::-1], scale), label=None, ends=()) for maze in mazes
    ]
