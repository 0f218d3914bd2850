"""What the labs' figures have in common. Any result may be None, while it is being computed."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from app.ui import parts
from app.ui.controls import Controls
from sim.formats.rounding import percent
from sim.mazes.maze import Maze
from sim.measure.intervals import Estimate
from sim.measure.scoring import HELD_OUT
from sim.pictures.board import board, describe
from sim.pictures.chart import Drawing
from sim.pictures.markup import Content, Html, el
from sim.settings import BaseSettings, Value
from sim.world.rollout import Rollouts

PENDING = "…"
WORKING = "This result is not computed yet."
ENDINGS = (("solved", "solved"), ("failed", "out of steps"))
TYPICAL = 0  # the `pick` that lets the lab choose an attempt that shows its effect


def snap(settings: BaseSettings, name: str, stops: Iterable[float]) -> None:
    """Move a setting to the nearest value that has a result, since a link may hold any other."""
    given = getattr(settings, name)
    nearest = min(stops, key=lambda stop: abs(stop - given))
    object.__setattr__(settings, name, type(given)(nearest))


def matches(settings: BaseSettings, values: dict[str, Value]) -> bool:
    return all(getattr(settings, name) == value for name, value in values.items())


def question(
    controls: Controls,
    words: str,
    button: str,
    sets: dict[str, Value] | None = None,
    control: str = "answer",
) -> Content:
    """Stage 0 of a lab: a guess, which may be left alone, and the one button that answers it."""
    asking = parts.row(
        controls.guess(words, locked_from=1),
        controls.button(button, control, sets=sets, primary=True, stage=1),
    )
    return parts.before_stage(1, el("div", asking, data_reveals="stage"))  # Start over scrolls here


def onward(
    controls: Controls, stage: int, label: str, sets: dict[str, Value] | None = None
) -> Html:
    """The button that leads to `stage`, shown only at the stage before."""
    button = controls.button(label, "next", sets=sets, primary=True, stage=stage)
    return parts.between_stages(stage - 1, stage, button)


def new_mazes(controls: Controls) -> Html:
    return controls.button("Run with new mazes", "seed", next_="seed")


def watch_another(controls: Controls, noun: str, pick: int, episode: int) -> Html:
    """Moves on from the `episode` that is shown."""
    label = f"Watch another {noun}"
    if pick == TYPICAL:
        return controls.button(label, "pick", sets={"pick": (episode + 1) % HELD_OUT + 1})
    return controls.button(label, "pick", next_="pick")


def score(rate: Estimate | None, meaning: Content, tone: str = "") -> Html:
    return parts.stat(percent(rate.value) if rate else PENDING, meaning, tone)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def so_far[T](points: Iterable[T | None]) -> list[T]:
    """The points before the first that is missing: as much of a curve as can be drawn."""
    return [point for point in takewhile(bool, points) if point]


def waiting(maze: Maze, caption: str) -> Drawing:
    """The maze that an agent is about to play."""
    return Drawing(board(maze, label=describe(maze)), caption)


def playback(episodes: Rollouts | None, episode: int, notes: Sequence[str] = ()) -> Content:
    """The player for one episode, and a line that follows it. `notes` has one for each step."""
    if episodes is None:
        return parts.player(0), parts.aside(frames=[PENDING])
    steps = int(episodes.steps[episode])
    lines = [f"Step {step + 1}{f': {notes[step]}' if notes else ''}." for step in range(steps)]
    return parts.player(steps), parts.aside(frames=[*lines, ending(episodes, episode)])


def ending(episodes: Rollouts, episode: int) -> str:
    shortest = episodes.mazes.shortest[episode]
    return f"It {parts.outcome(episodes, episode)}; the shortest route has {shortest}."
