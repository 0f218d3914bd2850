"""What the labs' figures have in common. Any result may be None, while it is being computed."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from app import parts
from app.controls import Controls
from sim.mazes.maze import Maze
from sim.pictures.board import board, describe
from sim.pictures.chart import Drawing, percent
from sim.pictures.markup import Content, Html
from sim.rollout import Rollouts
from sim.settings import BaseSettings, Value
from sim.stats import Estimate

PENDING = "…"
WORKING = "This result is not computed yet."
ENDINGS = (("solved", "solved"), ("failed", "out of steps"))


def snap(settings: BaseSettings, name: str, stops: Iterable[float]) -> None:
    """Move a setting to the nearest value that has a result, since a link may hold any other."""
    given = getattr(settings, name)
    nearest = min(stops, key=lambda stop: abs(stop - given))
    object.__setattr__(settings, name, type(given)(nearest))


def matches(settings: BaseSettings, values: dict[str, Value]) -> bool:
    return all(getattr(settings, name) == value for name, value in values.items())


def opening(controls: Controls, question: str, button: str, sets: dict[str, Value]) -> Html:
    """A guess, and the one button that answers it."""
    return parts.row(
        controls.guess(f"Your guess: {question}"),
        controls.button(button, "answer", sets=sets, primary=True),
    )


def new_mazes(controls: Controls) -> Html:
    return controls.button("Run with new mazes", "seed", next_="seed")


def next_maze(controls: Controls) -> Html:
    return controls.button("Watch another maze", "pick", next_="pick")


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
