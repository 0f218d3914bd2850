"""The attempt that the shift test lets you watch, with its disturbances, and how typical it is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.ui import parts
from episodes.labs import shared
from sim.experiments.shift_test import Trials
from sim.mazes.solver import move_offsets
from sim.measure.scoring import HELD_OUT
from sim.measure.shifts import SHIFTS
from sim.pictures.board import board, describe, runner, tile_path
from sim.pictures.marks import mark
from sim.pictures.markup import Html, el
from sim.pictures.palette import colour
from sim.pictures.plan import tile_layer
from sim.words import N_, gettext, ngettext
from sim.world.disturbances import COLOURS, SHOVE_STEP, Painted, Patchy, SensorNoise, Shove, Slip
from sim.world.rollout import Rollouts, World
from sim.world.senses import AROUND

MARKS = {"plain": "generalist", "randomized": "third"}  # for each training
_LEGENDS = {
    "sensor-noise": [("overruled", N_("sensed wrongly"))],
    "floor-colour": [("value", N_("repainted"))],
    "unseen-colour": [("rose", N_("a colour that no training had"))],
    "slip": [("overruled", N_("slipped here"))],
    "shove": [("overruled", N_("shoved to here"))],
    "swapped-controls": [("value", N_("swapped here"))],
}
_CHANGED = {  # by training, and whether it is now solved
    ("plain", False): N_("The shift costs it {some} of {n} mazes, this one included."),
    ("plain", True): N_("The shift wins it {some} of {n} mazes, this one included."),
    ("randomized", False): N_("Randomization costs it {some} of {n} mazes, this one included."),
    ("randomized", True): N_("Randomization wins it {some} of {n} mazes, this one included."),
}
_UNCHANGED = (
    N_("It fails {some} of its {n} new mazes."),
    N_("It solves {some} of its {n} new mazes."),
)


def legend(shift: str, who: str) -> Sequence[tuple[str, str]]:
    agent = (who, N_("agent and its trail")), ("guess", N_("guessed here"))
    return *parts.ENDS, *agent, *_LEGENDS.get(shift, ()), *shared.ENDINGS


def chosen(pick: int, training: str, shifted: Trials, unshifted: Trials) -> tuple[int, str]:
    """Which maze to show, counting from 0, and a sentence that says how many go as it does.

    Unless the reader picked one, it is the first that goes the way the score went or, if that
    hardly moved, the first that ends as most do.
    """
    is_plain = training == "plain"
    now = shifted[training].outcomes.solved
    before = (unshifted if is_plain else shifted)["plain"].outcomes.solved
    # Fields of another density are other mazes, so only their scores can be compared.
    is_paired = not is_plain or SHIFTS[shifted[training].shift].disturbance is not None
    changed = [is_paired and a != b for a, b in zip(now, before, strict=True)]
    is_moved = abs(sum(now) - sum(before)) >= HELD_OUT / 10
    trend = sum(now) > sum(before) if is_moved else sum(now) >= HELD_OUT / 2
    kinds = list(zip(now, changed, strict=True))
    fits = [(solved == trend, is_changed == is_moved) for solved, is_changed in kinds]
    index = fits.index(max(fits)) if pick == shared.TYPICAL else pick - 1
    if changed[index]:
        said, alike = _CHANGED[training, now[index]], kinds.count(kinds[index])
    else:
        said, alike = _UNCHANGED[now[index]], now.count(now[index])
    return index, gettext(said, some=alike, n=HELD_OUT)


def attempt(one: Rollouts, world: World, who: str) -> tuple[Html, list[str]]:
    """The picture of one attempt, and what to say at each frame but the last."""
    mazes, route, steps = one.mazes, one.route(0), np.arange(one.steps[0])
    notes = [[gettext("Step {n}.", n=step + 1)] for step in steps.tolist()]
    marks: list[tuple[str, int]] = []  # each is beside where the agent is at that frame
    under = over = None
    if isinstance(world, Patchy):
        is_rose = isinstance(world, Painted) and COLOURS[world.colour] == "rose"
        patches = tile_path(world.patches(mazes).reshape(mazes.walls[0].shape))
        under = tile_layer(patches, "rose" if is_rose else "value", opacity=0.55)
    elif isinstance(world, SensorNoise):
        errors = world.errors(mazes, 0 * steps, steps).tolist()
        over = _wrong_sensors([*errors, 0], route, mazes.cols)
        for note, wrong in zip(notes, map(int.bit_count, errors), strict=True):
            if wrong:
                note.append(
                    ngettext("It misreads {n} tile (◆).", "It misreads {n} tiles (◆).", wrong)
                )
    elif isinstance(world, Slip):
        for step in steps[world.slips(mazes, 0 * steps, steps)].tolist():
            notes[step].append(gettext("It slips (◆)."))
            marks.append(("overruled", step))
    for step in steps[~one.known[0, steps]].tolist():
        notes[step].append(gettext("It never met this situation, and has to guess (?)."))
        marks.append(("guess", step))
    lines = [" ".join(note) for note in notes]
    if isinstance(world, Shove) and (pushed := _pushed_over(one, world)):
        # Each tile that it is pushed from gets a frame, so that its trail follows the corridor.
        at = SHOVE_STEP + 1
        route[at:at] = pushed
        lines[at:at] = [gettext("It is shoved away from the goal.")] * len(pushed)
        marks = [(name, frame + len(pushed) * (frame >= at)) for name, frame in marks]
        marks.append(("overruled", at + len(pushed)))
    frames = replace(one, tiles=np.array([route]), steps=np.array([len(lines)]))
    places = [(name, *divmod(route[frame], mazes.cols), frame) for name, frame in marks]
    drawn = [
        mark(name, x + 0.25, y - 0.25, 0.75, data_in=frame + 1) for name, y, x, frame in places
    ]
    label = describe(mazes[0])
    return board(mazes[0], drawn, runner(frames, 0, who), over, under=under, label=label), lines


def _pushed_over(one: Rollouts, world: Shove) -> list[int]:
    """The tiles that a shove passes, without the one where it ends."""
    shoved_from = one.tiles[:, SHOVE_STEP] + move_offsets(one.mazes.cols)[one.moves[:, SHOVE_STEP]]
    path = world.path(one.mazes, np.zeros(1, np.intp), shoved_from)
    return list(dict.fromkeys(int(tiles[0]) for tiles in path))[:-1]


def _wrong_sensors(errors: Sequence[int], route: Sequence[int], cols: int) -> Html:
    """A diamond on each tile that is misread, frame by frame."""
    frames = [
        "".join(
            f"M{tile % cols + right} {tile // cols + down}m0-.27.27.27-.27.27-.27-.27z"
            for bit, (down, right) in enumerate(AROUND)
            if wrong >> bit & 1
        )
        for wrong, tile in zip(errors, route, strict=True)
    ]
    style = {"fill": colour("unseen"), "stroke": colour("floor"), "stroke_width": 0.08}
    return el("path", d=frames[-1], data_frames={"d": frames}, **style)
