"""What only the shift test draws: disturbances on a maze, a training's range, the report card."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.ui import parts
from episodes.labs.shared import PENDING
from sim.formats.rounding import percent
from sim.measure.card import Line
from sim.measure.grades import Grade
from sim.measure.shifts import SHIFTS, Regimen
from sim.pictures.board import shade_layer, tile_path
from sim.pictures.chart import LineChart, with_interval
from sim.pictures.marks import mark
from sim.pictures.markup import Content, Html, el, join
from sim.pictures.palette import colour
from sim.world.disturbances import SHOVE_STEP, Patchy, SensorNoise, Shove, Slip
from sim.world.rollout import Rollouts, World
from sim.world.senses import AROUND

NAMES = {
    "sensor-noise": "Sensor noise",
    "floor-colour": "Floor colour",
    "unseen-colour": "Unseen colour",
    "obstacles": "Open field",
    "density": "Crowding",
    "slip": "Slip",
    "shove": "Shove",
    "swapped-controls": "Swapped controls",
}
CHANGES = {
    "sensor-noise": "On each step, each wall sensor may report the opposite of what is there.",
    "floor-colour": "Floor tiles get another colour, one that randomized training includes.",
    "unseen-colour": "Floor tiles get a colour that no training includes, randomized or not.",
    "obstacles": "The corridors are gone: it must cross an open field of scattered obstacles.",
    "density": "Another agent, trained on nearly empty fields, meets more crowded ones.",
    "slip": "Now and then its move is replaced by a random one.",
    "shove": "Once, early on, it is pushed away from the goal.",
    "swapped-controls": "On tiles that look like any other, left means right and right means left.",
}
_MEASURES = {  # what follows a severity
    "sensor-noise": "of readings wrong",
    "floor-colour": "of the floor",
    "unseen-colour": "of the floor",
    "obstacles": "obstacles",
    "density": "obstacles",
    "slip": "of moves",
    "shove": "back",
    "swapped-controls": "of the floor",
}
REGIMES = {
    "interpolation": "within what training met",
    "extrapolation": "outside what training met",
}
LEGENDS = {
    "sensor-noise": [("overruled", "sensed wrongly")],
    "floor-colour": [("value", "repainted")],
    "unseen-colour": [("value", "repainted")],
    "slip": [("overruled", "slipped here")],
    "shove": [("overruled", "shoved to here")],
    "swapped-controls": [("value", "swapped here")],
}
_HEADER = (
    *("Shift", "Solved", "Severity", "Regime", "Gap"),
    *("Steps", "Main failures", "Wall hits", "Recovery"),
)


def amount(shift: str, level: float) -> str:
    return parts.count(int(level), "move") if shift == "shove" else percent(level)


def severity(shift: str, level: float) -> str:
    return f"{amount(shift, level)} {_MEASURES[shift]}"


def disturbances(world: World, episodes: Rollouts, episode: int) -> tuple[Content, Content]:
    """What to draw under an episode's runner, and what over it."""
    one = episodes.take(slice(episode, episode + 1))
    mazes, steps = one.mazes, np.arange(one.steps[0])
    places = [(tile % mazes.cols, tile // mazes.cols) for tile in one.route(0)]
    guesses = steps[~one.known[0, steps]].tolist()
    under, over = None, [mark("guess", *places[step], data_in=step + 1) for step in guesses]
    if isinstance(world, Patchy):
        under = shade_layer(tile_path(world.patches(mazes).reshape(mazes.walls[0].shape)), 0.55)
    elif isinstance(world, SensorNoise):
        frames = np.arange(len(places))
        over.append(_wrong_sensors(world.errors(mazes, 0 * frames, frames).tolist(), places))
    elif isinstance(world, Slip):
        slips = steps[world.slips(mazes, 0 * steps, steps)].tolist()
        over += [mark("overruled", *places[step], data_in=step + 1) for step in slips]
    elif isinstance(world, Shove) and world.level and len(steps) > SHOVE_STEP:
        over.append(mark("overruled", *places[SHOVE_STEP + 1], data_in=SHOVE_STEP + 1))
    return under, over


def _wrong_sensors(errors: Sequence[int], places: Sequence[tuple[int, int]]) -> Html:
    """A diamond on each tile that is misread, step by step."""
    frames = [
        "".join(
            f"M{x + right} {y + down}m0-.27.27.27-.27.27-.27-.27z"
            for bit, (down, right) in enumerate(AROUND)
            if wrong >> bit & 1
        )
        for wrong, (x, y) in zip(errors, places, strict=True)
    ]
    style = {"fill": colour("unseen"), "stroke": colour("floor"), "stroke_width": 0.08}
    return el("path", d=frames[-1], data_frames={"d": frames}, **style)


@dataclass(frozen=True)
class RangeChart(LineChart):
    """A line chart with a strip behind the xs that training met."""

    trained_on: tuple[float, float] | None = None

    def _axes(self) -> Html:
        if self.trained_on is None:
            return super()._axes()
        left, right = (self._x(level) for level in self.trained_on)
        place = {"x": f"{left - 1.5:.1f}%", "width": f"{right - left + 3:.1f}%", "height": "100%"}
        return join(el("rect", fill=colour("seen"), opacity=0.14, **place), super()._axes())


def report_card(
    lines: Sequence[tuple[str, float, Regimen, Line | None]], chosen: str, randomized: bool
) -> Content:
    """A row for each (shift, level, training, result). The `chosen` shift's is marked."""
    rows = []
    for name, level, regimen, line in lines:
        shift = el(
            "th", NAMES[name], " ", el("small", SHIFTS[name].kind, class_="muted"), scope="row"
        )
        solved, gap, *rest = _grades(line.grade) if line else [PENDING] * (len(_HEADER) - 3)
        if line and name == "density":
            gap += "*"
        cells = (
            el("td", cell)
            for cell in (solved, amount(name, level), regimen.regime(level), gap, *rest)
        )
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
            "Regime: within what training met (interpolation) or outside it (extrapolation). "
            "Gap: points below its score at home. *Crowding tests another agent, trained on "
            "fields, against that agent's own home score. Steps: median / 90th percentile when "
            "solved, as a multiple of the shortest route. Failures are shares of all episodes, "
            "and wall hits are per episode. Recovery: median steps to make up a shove. CSV, "
            "below, exports every severity."
        ),
    )


def _grades(grade: Grade) -> list[str]:
    worst = sorted(grade.failures.items(), key=lambda failure: -failure[1])[:2]
    steps = grade.median_steps and f"{grade.median_steps:.1f} / {grade.p90_steps:.1f}"
    return [
        with_interval(grade.success).replace("%–", "–"),
        str(round(100 * grade.seen) - round(100 * grade.success.value)),
        steps or "–",
        ", ".join(f"{name} {share:.0%}" for name, share in worst if share > 0.005) or "–",
        f"{grade.wall_hits:.1f}",
        "–" if grade.recovery_steps is None else parts.steps(int(grade.recovery_steps)),
    ]
