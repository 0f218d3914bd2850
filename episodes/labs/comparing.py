"""Two agents in the same mazes: the verdict, and the maze that is worth watching."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from app.ui import parts
from app.ui.controls import Controls
from app.ui.scene import Film, Scene
from episodes.labs.shared import ENDINGS, TYPICAL, watch_another
from sim.formats.rounding import points, signed_points
from sim.measure.intervals import Estimate
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, Html
from sim.words import gettext, ngettext

type Outcome = tuple[bool, bool]  # whether the baseline solved a maze, and its challenger

LARGE = 0.1  # a difference that a reader will see, whatever its interval


class Attempt(NamedTuple):
    """A test that can be watched."""

    number: int  # from 0
    drawings: Sequence[Drawing]
    picture: Content
    film: Film | None = None

    def shown_in(self, scene: Scene) -> Scene:
        legend = (*parts.ENDS, *ENDINGS)
        return replace(
            scene, picture=self.picture, film=self.film, legend=legend, slide=self.drawings
        )


def direction(gain: Estimate) -> int:
    """1 for a clear gain, −1 for a clear loss, else 0. It goes by the interval as it is shown."""
    return (points(gain.low) > 0) - (points(gain.high) < 0)


def verdict(gain: Estimate, before: Estimate, after: Estimate) -> str:
    """The gain is the difference of the two rates as they are shown.

    >>> rates = Estimate(0.304, 0, 1), Estimate(0.686, 0, 1)
    >>> verdict(Estimate(0.382, 0.3, 0.45), *rates)
    'The gain is 39 points (95% interval +30 to +45).'
    >>> verdict(Estimate(0.382, -0.08, 1), *rates)
    'The difference is too uncertain to trust (95% interval −8 to +100).'
    >>> verdict(Estimate(0.02, 0.004, 0.04), Estimate(0.5, 0, 1), Estimate(0.52, 0, 1))
    'There is no clear difference (95% interval 0 to +4).'
    """
    ends = {"low": signed_points(gain.low), "high": signed_points(gain.high)}
    if direction(gain) > 0:
        return ngettext(
            "The gain is {n} point (95% interval {low} to {high}).",
            "The gain is {n} points (95% interval {low} to {high}).",
            points(after.value, before.value),
            **ends,
        )
    if direction(gain) < 0:
        return ngettext(
            "The loss is {n} point (95% interval {low} to {high}).",
            "The loss is {n} points (95% interval {low} to {high}).",
            points(before.value, after.value),
            **ends,
        )
    if abs(gain.value) < LARGE:
        return gettext("There is no clear difference (95% interval {low} to {high}).", **ends)
    return gettext(
        "The difference is too uncertain to trust (95% interval {low} to {high}).", **ends
    )


def watched(pick: int, outcomes: Sequence[Outcome], gain: Estimate) -> int:
    """The maze picked; or the first to show a clear or large difference, or the usual outcome."""
    showing = gain.value < 0, gain.value > 0
    if pick != TYPICAL:
        return pick - 1
    if (direction(gain) or abs(gain.value) >= LARGE) and showing in outcomes:
        return outcomes.index(showing)
    return outcomes.index(Counter(outcomes).most_common(1)[0][0])


def how_typical(outcome: Outcome, outcomes: Sequence[Outcome], only: Sequence[str]) -> str:
    """`only` has a sentence for each agent's solving the maze alone.

    >>> how_typical((False, True), [(False, True), (True, True)], ("Only A.", "Only B."))
    'Only B. It ends this way in 1 of 2 tests.'
    """
    both = gettext("Neither solves it."), gettext("Both solve it.")
    return f"{(only if outcome[0] != outcome[1] else both)[outcome[1]]} {as_in(outcome, outcomes)}"


def as_in[T](outcome: T, outcomes: Sequence[T]) -> str:
    return gettext(
        "It ends this way in {alike} of {n} tests.", alike=outcomes.count(outcome), n=len(outcomes)
    )


def film(steps: int, ending: str) -> tuple[Film, Html]:
    """An attempt's film, and the line under it."""
    lines = [*map(parts.step_number, range(steps)), ending]
    early = [(steps - 1, gettext("The test is under way."))]
    return Film(steps, early, rate=max(7, steps / 8)), parts.commentary(lines)


def watch_button(controls: Controls, shown: int) -> Html:
    """Puts the maze that is worth watching in the place of a step's own picture."""
    return controls.button(gettext("Watch a test"), "pick", sets={"pick": shown + 1})


def watching(controls: Controls, pick: int) -> Html:
    back = controls.button(gettext("Back"), "pick", sets={"pick": TYPICAL})
    return parts.row(watch_another(controls, pick, pick - 1), back)
