"""Wide view beside the Compass follower, in a maze where they part ways at a dead end."""

from collections.abc import Sequence

from app.ui import guesses, parts
from app.ui.readout import Readout
from app.ui.scene import Film, Scene
from sim.agents.wide import REACH
from sim.measure.dead_ends import Example, in_dead_end
from sim.measure.scoring import HELD_OUT
from sim.pictures.chart import Drawing
from sim.pictures.marks import mark
from sim.pictures.window import window
from sim.words import N_, gettext


def scene(examples: Sequence[Example]) -> Scene:
    """The first run's example, and how typical it is of all the runs."""
    example = examples[0]
    drawings = _boards(example)
    last = int(max(example.agent.steps[0], example.rival.steps[0]))
    sees = gettext("Wide view sees the {side}×{side} tiles inside its window.", side=2 * REACH + 1)
    early = [(last - 1, sees)]
    chosen = gettext("We looked for a maze where they part at a dead end. This run has none.")
    if example.fork is not None:
        parting = gettext(
            "Wide view sees the dead end and turns away. The Compass follower walks in."
        )
        early = [(example.fork - 1, sees), (last - 1, parting)]
        chosen = gettext(
            "We chose this maze. They part in this way in {forks} of the {n}.",
            forks=sum(each.forks for each in examples),
            n=HELD_OUT * len(examples),
        )
    names = {"wide": gettext("Wide view"), "compass": gettext("Compass follower")}
    agent = sum(each.agent_dead_ends for each in examples)
    rival = sum(each.rival_dead_ends for each in examples)
    mazes = HELD_OUT * len(examples)
    drawn = Scene(
        question=gettext("Who walks into more dead ends?"),
        picture=parts.mazes(*drawings),
        invitation=sees,
        answer=gettext(
            "Of {n} held-out mazes, the Compass follower meets a dead end in {rival}, "
            "and Wide view in {agent}.",
            n=mazes,
            rival=rival,
            agent=agent,
        ),
        numbers=parts.at_the_end(parts.aside(chosen)),
        film=Film(last, early, rate=3),
        legend=(*parts.ENDS, ("added", N_("dead end"))),
        slide=drawings,
        table=Readout(
            gettext("Of {n} held-out mazes", n=mazes),
            ["", gettext("dead end")],
            [(names["wide"], agent), (names["compass"], rival)],
        ),
    )
    worse = "wide" if agent > rival else "compass" if agent < rival else None
    return guesses.pick(names, worse).asked_in(drawn)


def _boards(example: Example) -> tuple[Drawing, Drawing]:
    wide, compass, dead_end = example.agent, example.rival, None
    if example.fork is not None:
        end = compass.route(0)[int(in_dead_end(compass)[0].argmax())]
        row, col = divmod(end, compass.mazes.cols)
        dead_end = mark("added", col, row, opacity=0.55)
    row, col = wide.mazes[0].goal  # which it can always place, so the mist doesn't hide it
    in_mist = window(wide, 0, "wide", REACH), mark("goal", col, row), dead_end
    return (
        parts.watch(wide, 0, "wide", gettext("Wide view"), in_mist),
        parts.watch(compass, 0, "compass", gettext("Compass follower"), dead_end),
    )
