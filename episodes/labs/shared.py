"""What the labs' figures have in common. Any result may be None, while it is being computed."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from app.ui import parts
from app.ui.controls import Controls
from app.ui.readout import Readout
from sim.formats.rounding import percent
from sim.mazes.maze import Maze
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.pictures.board import board, describe
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, Html, el
from sim.settings import BaseSettings, Value
from sim.words import N_, gettext

PENDING = "…"
WORKING = N_("This result is not computed yet.")
ENDINGS = (("solved", N_("solved")), ("failed", N_("out of steps")))
TYPICAL = 0  # the `pick` that lets the lab choose an attempt that shows its effect


def snap(settings: BaseSettings, name: str, stops: Iterable[float]) -> None:
    """Move a setting to the nearest value that has a result, since a link may hold any other."""
    given = getattr(settings, name)
    nearest = min(stops, key=lambda stop: abs(stop - given))
    object.__setattr__(settings, name, type(given)(nearest))


def matches(settings: BaseSettings, values: Mapping[str, Value]) -> bool:
    return all(getattr(settings, name) == value for name, value in values.items())


def watch_another(controls: Controls, pick: int, shown: int, mazes: int = HELD_OUT) -> Html:
    """Moves on from the maze that is `shown`, counted from 0."""
    label = gettext("Watch another maze")
    if pick == TYPICAL:
        return controls.button(label, "pick", sets={"pick": (shown + 1) % mazes + 1})
    return controls.button(label, "pick", next_="pick")


def repeats(controls: Controls, runs: Sequence[int]) -> Content:
    """What every step has under More."""
    return controls.slider("runs", runs), parts.row(controls.new_seed())


def score(rate: Estimate | None, meaning: Content, tone: str = "") -> Html:
    return parts.stat(percent(rate.value) if rate else PENDING, meaning, tone)


def listed(title: str, rates: Mapping[str, Estimate], controls: Mapping[str, Estimate]) -> Readout:
    """The table of a step that has no chart: its rates by label, then the two baselines."""
    names = {"untrained": gettext("Random walker"), "compass": gettext("Compass follower")}
    baselines = [(name, controls[key]) for key, name in names.items() if key in controls]
    return Readout(title, ["", gettext("Share of tests")], [*rates.items(), *baselines])


def beside_guess(outcome: str | None) -> Content:
    """The number that the reader was invited to guess, and their guess, if they made one."""
    pair = parts.stat(outcome or "", gettext("the result")), parts.guess_stat(percent=True)
    return outcome and el("div", parts.at_the_end(parts.stats(pair)), class_="if-guessed")


def long_commentary(frames: Sequence[str]) -> Html:
    """With room for two lines, so that the picture keeps its size. It waits for the answer."""
    return el("div", parts.commentary(frames), class_="long-commentary")


def so_far[T](points: Iterable[T | None]) -> list[T]:
    """The points before the first that is missing: as much of a curve as can be drawn."""
    return [point for point in takewhile(bool, points) if point]


def after_runs(sentence: str, done: int, runs: int) -> str:
    """The sentence, and then a warning if its numbers are not yet of all the runs."""
    warning = gettext("That is after {done} of {runs} runs.", done=done, runs=runs)
    return f"{sentence} {warning}" if done < runs else sentence


def still(maze: Maze | None, caption: str) -> Drawing:
    """A maze with no agent in it, or an empty place for one."""
    svg = board(maze, label=describe(maze)) if maze else el("span", class_="vacant")
    return Drawing(svg, caption)
