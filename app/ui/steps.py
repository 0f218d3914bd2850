"""A figure is a row of steps. Each asks a question, and then shows its answer.

The setting `step` is the one on screen, and `stage` counts those that have been answered.
static/js/figure/steps.js walks them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sim.settings import Setting, Value, as_text
from sim.words import N_

EVERYTHING = 7  # the stage at which nothing is held back, and so the most steps there can be
STAGE = Setting(
    "whole",
    0,
    N_("Stage"),
    N_("How many steps have been answered; 0 only asks."),
    high=EVERYTHING,
    drawn=False,
)


@dataclass(frozen=True)
class Step:
    name: str  # in links, and of the Viewer's method that draws it
    title: str  # a few words, for the button that leads here
    asks: str = ""  # the control that reveals its answer; with none, that is shown at once
    sets: Mapping[str, Value] = field(default_factory=dict)  # when the reader first comes here
    holds: tuple[str, ...] = ()  # settings that it is about, as `name` or `name=value`
    needs: tuple[str, ...] = ()  # settings that it can't be drawn without
    control: str = ""  # hiding this control leaves the step out

    def as_json(self) -> dict[str, object]:
        sets = {name: as_text(value) for name, value in self.sets.items()}
        return vars(self) | {"sets": sets}


def step_setting(steps: Sequence[Step]) -> Setting:
    titles = {step.name: step.title for step in steps}
    return Setting("choice", steps[0].name, N_("Step"), N_("The step on screen."), options=titles)


def holder(steps: Sequence[Step], changed: Mapping[str, Value]) -> Step | None:
    """The step that is about these settings: of the first to hold each one, the last.

    A link is read before Python has arrived, so steps.js has this rule too; a test compares them.
    """

    def first(key: str) -> Step | None:
        return next((step for step in steps if key in step.holds), None)

    found = [first(f"{name}={as_text(value)}") or first(name) for name, value in changed.items()]
    return max(filter(None, found), key=steps.index, default=None)


def hidden_outside(first: int, stop: int = EVERYTHING + 1) -> str | None:
    """The `data-not-at` of prose that shows from stage `first` up to, not including, `stop`.

    >>> hidden_outside(2), hidden_outside(0, 6)
    ('01', '67')
    """
    return "".join(str(at) for at in range(EVERYTHING + 1) if not first <= at < stop) or None
