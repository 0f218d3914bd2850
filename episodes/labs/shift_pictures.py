"""What only the shift test draws: an attempt with its disturbances, and the report card."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.ui import parts
from episodes.labs.shared import PENDING
from episodes.labs.shift_words import NAMES, amount
from sim.formats.rounding import percent, points, rounded
from sim.mazes.solver import move_offsets
from sim.measure.card import Line
from sim.measure.shifts import SHIFTS
from sim.pictures.board import board, describe, runner, shade_layer, tile_path
from sim.pictures.chart import with_interval
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el
from sim.pictures.palette import colour
from sim.world.disturbances import SHOVE_STEP, Patchy, SensorNoise, Shove, Slip
from sim.world.rollout import Rollouts, World
from sim.world.senses import AROUND

LEGENDS = {
    "sensor-noise": [("overruled", "sensed wrongly")],
    "floor-colour": [("value", "repainted")],
    "unseen-colour": [("value", "repainted")],
    "slip": [("overruled", "slipped here")],
    "shove": [("overruled", "shoved to here")],
    "swapped-controls": [("value", "swapped here")],
}
_HEADER = (
    *("Shift", "Solved", "Severity", "Met in training?", "Gap"),
    *("Steps", "Main failures", "Wall hits", "Recovery"),
)
_REGIMES = {"interpolation": "yes", "extrapolation": "no"}


def attempt(one: Rollouts, world: World, who: str) -> tuple[Html, list[str]]:
    """The picture of one attempt, and what to say at each frame but the last."""
    mazes, route, steps = one.mazes, one.route(0), np.arange(one.steps[0])
    notes: list[list[str]] = [[] for _ in steps]
    marks: list[tuple[str, int]] = []  # each stands where the agent is at that frame
    under = over = None
    if isinstance(world, Patchy):
        under = shade_layer(tile_path(world.patches(mazes).reshape(mazes.walls[0].shape)), 0.55)
    elif isinstance(world, SensorNoise):
        errors = world.errors(mazes, 0 * steps, steps).tolist()
        over = _wrong_sensors([*errors, 0], route, mazes.cols)
        for note, wrong in zip(notes, errors, strict=True):
            if wrong:
                note.append(f"it misreads {parts.count(wrong.bit_count(), 'tile')} (◆)")
    elif isinstance(world, Slip):
        for step in steps[world.slips(mazes, 0 * steps, steps)].tolist():
            notes[step].append("it slips (◆)")
            marks.append(("overruled", step))
    for step in steps[~one.known[0, steps]].tolist():
        notes[step].append("it has to guess (?)")
        marks.append(("guess", step))
    lines = [
        f"Step {step}: {' and '.join(note)}." if note else f"Step {step}."
        for step, note in enumerate(notes, start=1)
    ]
    if isinstance(world, Shove) and (pushed := _pushed_over(one, world)):
        # Each tile that it is pushed from gets a frame, so that its trail follows the corridor.
        at = SHOVE_STEP + 1
        route[at:at], lines[at:at] = pushed, ["It is shoved away from the goal."] * len(pushed)
        marks = [(name, frame + len(pushed) * (frame >= at)) for name, frame in marks]
        marks.append(("overruled", at + len(pushed)))
    frames = replace(one, tiles=np.array([route]), steps=np.array([len(lines)]))
    drawn = [
        mark(name, route[frame] % mazes.cols, route[frame] // mazes.cols, data_in=frame + 1)
        for name, frame in marks
    ]
    label = describe(mazes[0])
    return board(mazes[0], under, runner(frames, 0, who), drawn, over, label=label), lines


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


def report_card(
    lines: Sequence[tuple[str, float, Line | None]], chosen: str, randomized: bool
) -> Content:
    """A row for each (shift, level, result). The `chosen` shift's is marked."""
    rows = []
    for name, level, line in lines:
        kind = el("small", SHIFTS[name].kind, class_="muted")
        solved, *rest = _grades(line) if line else [PENDING] * (len(_HEADER) - 2)
        cells = (el("td", cell) for cell in (solved, amount(name, level), *rest))
        shift = el("th", NAMES[name], " ", kind, scope="row")
        rows.append(el("tr", shift, cells, aria_current="true" if name == chosen else None))
    header = el("tr", (el("th", words, scope="col") for words in _HEADER))
    title = f"Report card, {'with' if randomized else 'without'} randomization"
    table = el("table", el("thead", header), el("tbody", rows))
    return (
        parts.heading(title),
        el("p", "Scroll it sideways for more columns →", class_="aside scroll-cue"),
        el(
            "div", table, class_="scrolls report result", tabindex=0, role="group", aria_label=title
        ),
        parts.aside(
            "Gap: how many points it falls below its score in its own training mazes (*Crowding "
            "tests another agent, trained on fields). Steps: the median and the 90th percentile "
            "of solved attempts, as a multiple of the shortest route. Failures are shares of all "
            "attempts, and wall hits are per attempt. Recovery: the median steps to make up for a "
            "shove."
        ),
    )


def _grades(line: Line) -> list[str]:
    grade = line.grade
    worst = sorted(grade.failures.items(), key=lambda failure: -failure[1])[:2]
    gap = str(points(grade.seen - grade.success.value)).replace("-", "−")
    steps = [_tenths(value) for value in (grade.median_steps, grade.p90_steps) if value]
    return [
        with_interval(grade.success).replace("%–", "–"),
        _REGIMES[line.regime],
        gap + "*" * (line.shift.name == "density"),
        " / ".join(steps) or "–",
        ", ".join(f"{name} {percent(share)}" for name, share in worst if points(share)) or "–",
        _tenths(grade.wall_hits),
        "–" if grade.recovery_steps is None else parts.steps(int(grade.recovery_steps)),
    ]


def _tenths(value: float) -> str:
    return str(rounded(value, 1) / 10)
