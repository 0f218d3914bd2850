"""Ways to answer a step's question before the figure does: pick one, mark a scale, sketch a curve.

The answer is the setting `prediction`, of which each step keeps its own. No picture depends on it:
static/js/widgets/guesses.js shows it, and sets it beside the scene's `outcome`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from app.ui import parts
from app.ui.controls import NO_GUESS
from app.ui.scene import Scene
from sim.errors import MazegapError, quoted
from sim.formats.rounding import percent, points
from sim.measure.intervals import Estimate
from sim.pictures.chart import LineChart, mean_of
from sim.pictures.markup import Content, Html, el
from sim.settings import BaseSettings, Setting, as_text, declare
from sim.words import N_, gettext, number

NAME = "prediction"  # a figure's first step `holds` it
HANDLES = 6  # the points of a sketch


def _entry(text: str) -> str:
    if not re.fullmatch(r"-1|\d{1,4}|[a-z]{1,12}", text):
        raise MazegapError(f"{quoted(text)} is neither a number nor an option.")
    return text


_HELP = N_("Your answer to this step: an option, a number, or a sketch’s heights in percent.")
_SETTING = Setting(
    "list", str(NO_GUESS), N_("Your guess"), _HELP, high=HANDLES, drawn=False, tidy=_entry
)


@dataclass(frozen=True)
class GuessSettings(BaseSettings):
    prediction: str = declare(_SETTING)


@dataclass(frozen=True)
class Guess:
    field: Html  # where the reader answers
    outcome: Mapping[str, object] | None  # as static/js/figure/guess.js reads it; None until known
    replies: tuple[str, str]  # to a miss and to a hit; the page fills in {guess} and {outcome}

    def answered_in(self, scene: Scene, replies: bool = True) -> Scene:
        """The scene, which has the `field` somewhere, with the reply under its numbers."""
        reply = el("p", class_="reply", data_replies=list(self.replies), aria_live="polite")
        numbers = scene.numbers, reply if replies else None
        return replace(scene, numbers=numbers, guess=NAME, outcome=self.outcome)

    def asked_in(self, scene: Scene) -> Scene:
        """The same, with the `field` put above the scene's controls."""
        return self.answered_in(replace(scene, controls=(parts.asking(self.field), scene.controls)))


def pick(
    names: Mapping[str, str], right: str | None, faces: Mapping[str, Content] | None = None
) -> Guess:
    """One of `names`, which are buttons, or cards if they have `faces`.

    What happened may be a further name, which can't be picked if it has no face.
    """
    options = (
        el(
            "label",
            el(
                "input",
                type="radio",
                name=NAME,
                value=key,
                data_setting=NAME,
                aria_label=names[key],
            ),
            face,
        )
        for key, face in (faces or names).items()
    )
    field = el(
        "div",
        None if faces else el("span", gettext("Your guess"), aria_hidden="true"),
        el("form", options),
        class_="cards result" if faces else "choice guess",
        role="radiogroup",
        aria_label=gettext("Your guess"),
        data_control="guess",
    )
    replies = (
        gettext("You picked “{guess}”. Not this time."),
        gettext("You picked “{guess}”. Right!"),
    )
    return Guess(field, {"kind": "pick", "is": right, "names": names} if right else None, replies)


def yes_or_no(is_so: bool) -> Guess:
    return pick({"yes": gettext("Yes"), "no": gettext("No")}, "yes" if is_so else "no")


def share(rate: float | None) -> Guess:
    """A percentage."""
    field = _scale(range(0, 101, 5), lambda whole: percent(whole / 100))
    outcome = None if rate is None else {"kind": "share", "is": points(rate)}
    return Guess(field, outcome, _beside())


def count(stops: Sequence[int], found: int | None, reply: str = "") -> Guess:
    """One of the `stops`. What was `found` is None if it lies beyond them all."""
    replies = (reply, reply) if reply else _beside()
    return Guess(_scale(stops, number), {"kind": "count", "is": found}, replies)


def sketch(chart: LineChart, curve: Sequence[Estimate | float]) -> Guess:
    """A `curve` of a chart of rates. The field is to lie over the plot."""
    evenly = (100 * each / (HANDLES - 1) for each in range(HANDLES))
    xs = [min(chart.xs, key=lambda x: abs(chart.across(x) - place)) for place in evenly]
    xs = [*dict.fromkeys(xs if len(chart.xs) > HANDLES else chart.xs)]
    outcome = None
    if len(curve) == len(chart.xs):
        outcome = {"kind": "curve", "is": points(mean_of(curve[-1]))}
    field = el(
        "div",
        el("svg", el("polyline"), viewBox="0 0 100 100", preserveAspectRatio="none"),
        (el("i", style=f"left:{chart.across(x):.3g}%", data_x=chart.x_text(x)) for x in xs),
        el("span", gettext("Draw your guess here")),
        class_="sketch",
        role="slider",
        aria_label=gettext("Your sketch. Left and right choose a point; up and down move it."),
        data_control="guess",
    )
    reply = gettext("Your sketch ends at {guess}, and the real curve at {outcome}.")
    return Guess(field, outcome, (reply, reply))


def flag(stops: Sequence[int]) -> Html:
    """Marks the reader's `count` on a slider with the same stops."""
    return el("span", gettext("your guess"), class_="flag", data_flag=list(stops), hidden=True)


def _beside() -> tuple[str, str]:
    return gettext("You guessed {guess}. It is {outcome}."), gettext(
        "You guessed {guess}. Spot on!"
    )


def _scale(stops: Sequence[int], show: Callable[[int], str]) -> Html:
    label = gettext("Your guess")
    words = {as_text(NO_GUESS): gettext("none")} | {as_text(stop): show(stop) for stop in stops}
    own = {"data_setting": NAME, "data_stops": [NO_GUESS, *stops], "aria_label": label}
    return el(
        "div",
        el("span", label, aria_hidden="true"),
        el("input", type="range", min=0, max=len(stops), value=0, style="--fill:0", **own),
        el("b", gettext("none"), data_shows=NAME, data_words=words, aria_hidden="true"),
        class_="slider guess",
        data_control="guess",
    )
