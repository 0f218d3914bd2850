"""The Playground's settings and controls. What they change is always computed live."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from app.ui import editor, guesses, parts
from app.ui.controls import Controls
from episodes.playground_words import best
from episodes.training import short
from sim.experiments import playground
from sim.experiments.playground import LAST, MOST_EARLIER, Result
from sim.experiments.recipes import LARGEST, MOST_STEPS
from sim.formats.rounding import percent
from sim.pictures.markup import Html, el, join
from sim.settings import SEPARATOR, Value, choice, entries, whole
from sim.words import gettext, ngettext, number

NO_TILE = -1
AFRESH: dict[str, Value] = {"at": LAST, "exam": False, "tile": NO_TILE, "side": "new"}
FREE_PLAY: dict[str, Value] = {"step": "train", "stage": 1}
WORTH_KEEPING = 100_000  # steps, after which an unfinished run stays on the chart
STOPS: dict[str, Sequence[float]] = {
    "n": (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024),
    "corner": (0, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98, 1),
    "steps": (30_000, 60_000, 150_000, 300_000, 600_000, 1_200_000, 2_400_000, MOST_STEPS),
    "hidden": (2, 4, 8, 16, 32, 64, 128),
    "learning_rate": (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1),
    "entropy": (0, 0.01, 0.03, 0.1, 0.3, 1),
}


@dataclass(frozen=True)
class Settings(playground.Settings, editor.EditorSettings, guesses.GuessSettings):
    tile: int = whole(NO_TILE, NO_TILE, LARGEST**2, "Tile", "Where to look inside the agent.")
    side: str = choice(
        {"new": "A new maze", "training": "A training maze"}, "Maze", "The maze of that tile."
    )


def moving_on(settings: Settings, result: Result) -> dict[str, Value]:
    """What else changes with a setting: this run stays on the chart, as does the best so far."""
    runs, done = [run.training for run in result.earlier], result.run.scores[-1].steps
    if done >= min(WORTH_KEEPING, settings.steps):
        runs.append(replace(settings, steps=done))
    if len(runs) > MOST_EARLIER:
        runs.pop(1 if runs[0] is best(result)[1].training else 0)
    return AFRESH | {"earlier": SEPARATOR.join(run.spelt for run in runs)}


@lru_cache(maxsize=32)
def panels(settings: Settings, language: str) -> tuple[Html, Html]:
    """What stands on the card, and what is under More. On a phone, all the settings are there."""
    own = Controls(settings)
    shows: dict[str, Callable[[float], str]] = {"corner": percent, "steps": short}
    n, corner, steps, hidden, rate, entropy = (
        own.slider(name, stops, shows.get(name, number)) for name, stops in STOPS.items()
    )
    switches = (own.switch(name) for name in ("goal", "footprints", "position"))
    senses = el("div", switches, class_="row", role="group", aria_label=gettext("Senses"))
    main = join(n, corner, el("div", steps, hidden, class_="pair"), own.choice("view"), senses)
    kind, rare = own.choice("mazes"), el("div", rate, entropy, class_="pair")
    more = el("div", main, class_="narrow"), el("div", kind, class_="short"), rare
    beside = el("div", main, el("div", kind, class_="tall"), class_="settings wide", data_leaves="")
    return join(_buttons(), beside), el("div", more, class_="settings", data_leaves="")


def _buttons() -> Html:
    labels = {
        "asking": gettext("Train"),
        "training": gettext("Pause"),
        "paused": gettext("Go on"),
        "done": gettext("Train longer"),
        "over": gettext("Replay"),
    }
    spans = (el("span", label, data_when=when) for when, label in labels.items())
    return parts.row(
        el("button", spans, type="button", class_="primary", data_control="train"),
        parts.answered(el("button", gettext("Final exam"), type="button", data_control="exam")),
        el("button", gettext("Settings"), type="button", class_="narrow", data_opens="more"),
    )


def others(settings: Settings, result: Result, leaves: Mapping[str, Value]) -> Html:
    button, count = Controls(settings).button, len(entries(settings.own))
    remove = ngettext("Remove your {n} maze", "Remove your {n} mazes", count)
    without = {**leaves, "own": "", "n": max(settings.n - count, 1)}
    clear = button(gettext("Clear earlier runs"), "earlier", sets={"earlier": ""})
    elsewhere: dict[str, Value] = {"maze": "", "tile": NO_TILE}
    return parts.row(
        button(gettext("Watch other mazes"), "pick", sets=elsewhere, next_="pick"),
        parts.answered(button(gettext("Run with new mazes"), "seed", sets=leaves, next_="seed")),
        button(remove, "editor", sets=without) if count else None,
        clear if result.earlier else None,
    )


def uses(settings: Settings, result: Result, maze: str, is_playable: bool) -> Html:
    """What can be done with the maze in the editor."""
    button, declared = Controls(settings).button, settings.declared()
    own, n = [*entries(settings.own), maze], min(settings.n + 1, int(declared["n"].high))
    tests: dict[str, Value] = FREE_PLAY | {"maze": maze, "tile": NO_TILE}
    trains: dict[str, Value] = (
        FREE_PLAY | moving_on(settings, result) | {"own": SEPARATOR.join(own), "n": n}
    )
    trains |= {"maze": "", "pick": len(own)}
    is_full = len(own) > declared["own"].high
    limit = gettext("It can train in at most {most} mazes of yours.", most=len(own) - 1)
    return parts.row(
        button(gettext("Test in it"), None, sets=tests, disabled=not is_playable),
        button(gettext("Train in it"), None, sets=trains, disabled=is_full or not is_playable),
        parts.aside(limit) if is_full else None,
    )
