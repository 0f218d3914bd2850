"""A figure is a row of steps. Each asks a question, and then shows its answer.

The setting `step` is the one on screen, and `stage` counts those that have been answered. What
follows from a figure's declaration is worked out here. static/js/figure/ is given that as data,
and has the rules for links and for the reader's presses.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sim.settings import Setting, Value, as_text
from sim.words import N_, gettext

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
    further: bool = False  # off the main path, under "Go further"
    keeps: bool = False  # the settings go with the reader, to this step and back from it
    beats: Sequence[Mapping[str, Value]] = ()  # what a clicker sets in turn, after the answer

    @property
    def names(self) -> set[str]:
        """The settings that are its own."""
        return {key.partition("=")[0] for key in (*self.holds, *self.sets)}

    def can_draw(self, values: Mapping[str, Value], defaults: Mapping[str, Value]) -> bool:
        return all(values[name] != defaults[name] for name in self.needs)


class Steps:
    """A figure's steps, of which `stage` counts those named in `counted`, in that order."""

    def __init__(self, steps: Sequence[Step], counted: Iterable[str] = ()) -> None:
        self.named = {step.name: step for step in steps}
        self.counted = list(counted or self.named)
        self.first = steps[0]
        # A setting belongs to the first step that holds it. Of several such steps, the last wins.
        self._ranked = [self.named[name] for name in dict.fromkeys([*self.counted, *self.named])]
        ranks = reversed(list(enumerate(self._ranked)))
        self._holders = {key: rank for rank, step in ranks for key in step.holds}

    @property
    def setting(self) -> Setting:
        titles = {name: step.title for name, step in self.named.items()}
        help = N_("The step on screen.")
        return Setting("choice", self.first.name, N_("Step"), help, options=titles)

    def stage_of(self, step: Step) -> int:
        """The stage from which it is answered."""
        return self.counted.index(step.name) + 1 if step.name in self.counted else EVERYTHING

    def as_json(self) -> dict[str, object]:
        steps = [
            {
                **{key: getattr(step, key) for key in ("name", "asks", "control")},
                "further": step.further,
                "keeps": step.keeps,
                "title": gettext(step.title),
                "sets": {name: as_text(value) for name, value in step.sets.items()},
                "beats": [{name: as_text(beat[name]) for name in beat} for beat in step.beats],
                "names": sorted(step.names),
                "stage": self.stage_of(step),
                "counted": step.name in self.counted,
                "rank": self._ranked.index(step),
            }
            for step in self.named.values()
        ]
        return {"steps": steps, "holders": self._holders}

    def implied(
        self, values: Mapping[str, Value], asked: Mapping[str, Value], defaults: Mapping[str, Value]
    ) -> dict[str, Value]:
        """A program that names a step gets its settings, and one that sets a setting its step."""
        if "step" in asked:
            sets = self.named[str(asked["step"])].sets
            return {name: value for name, value in sets.items() if name not in asked}
        here = self.named[str(values["step"])].holds
        keys = (
            key if (key := f"{name}={as_text(value)}") in self._holders else name
            for name, value in asked.items()
            if name in defaults and value != defaults[name]
        )
        ranks = [
            self._holders[key]
            for key in keys
            if key in self._holders
            if "=" in key or key not in here
        ]
        stage = int(asked.get("stage", values["stage"]))
        if not ranks or not (stage or self._ranked[max(ranks)].asks):
            return {}
        found = self._ranked[max(ranks)]
        return {"step": found.name, "stage": stage and max(stage, self.stage_of(found))}


def hidden_outside(first: int, stop: int = EVERYTHING + 1) -> str | None:
    """The `data-not-at` of prose that shows from stage `first` up to, not including, `stop`.

    >>> hidden_outside(2), hidden_outside(0, 6)
    ('01', '67')
    """
    return "".join(str(at) for at in range(EVERYTHING + 1) if not first <= at < stop) or None
