"""The pieces that figures are laid out from."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from app.ui.stages import before_stage as before_stage
from app.ui.stages import between_stages as between_stages
from app.ui.stages import from_stage as from_stage
from sim.formats.rounding import percent
from sim.mazes.maze import Maze, Mazes
from sim.pictures.board import board, describe, runner, trail
from sim.pictures.chart import Drawing
from sim.pictures.marks import icon
from sim.pictures.markup import Content, Html, el
from sim.world.rollout import Ending, Rollouts

ENDS = (("start", "start"), ("goal", "goal"))


def row(*children: Content) -> Html:
    """Side by side, wrapping when there is no room."""
    return el("div", children, class_="row")


def columns(*children: Content, widths: str = "even") -> Html:
    """Columns that stack on a phone. `widths` is even, wide-first, wide-last or pair.

    A pair stays side by side on a phone.
    """
    cells = (el("div", child, class_="column") for child in children)
    return el("div", cells, class_=f"columns {widths}")


def inset(content: Content, setting: str) -> Html:
    """A box that appears, and is scrolled into view, when the reader changes `setting`."""
    return el("div", content, class_="inset", data_reveals=setting)


def heading(words: Content, tone: str = "") -> Html:
    """`tone` is the name of a colour."""
    return el("p", words, class_=f"heading {tone}".strip())


def aside(*words: Content, frames: Sequence[str] | None = None) -> Html:
    """Small print. With `frames`, it changes as the animation plays."""
    if frames:
        return el("p", frames[-1], class_="aside commentary result", data_frames={"text": frames})
    return el("p", words, class_="aside")


def stat(
    value: str | int, meaning: Content, tone: str = "", frames: Sequence[int | str] = ()
) -> Html:
    number = el("b", value, class_=tone or None, data_frames={"text": frames} if frames else None)
    return el("p", number, el("span", meaning), class_="stat result")


def stats(*items: Content) -> Html:
    return el("div", items, class_="stats")


def control_scores(rates: Mapping[str, float], where: str = "In the same mazes") -> Html:
    words = (
        f"{where}, two agents that learn nothing: Random walker {percent(rates['untrained'])}, "
        f"Compass follower {percent(rates['compass'])}."
    )
    return el("p", words, class_="aside result")


def guess_stat(unit: str = "") -> Html:
    """The reader's guess, which the page fills in and shows only if there is one."""
    number = el("b", class_="muted", data_shows="guess", data_unit=unit or None)
    words = el("span", "your guess")
    return el("p", number, words, class_="stat", data_if_changed="guess", hidden=True)


def legend(entries: Sequence[tuple[str, str]]) -> Html | None:
    items = [el("li", icon(name), meaning) for name, meaning in entries]
    return el("ul", items, class_="legend", aria_label="Legend") if items else None


def maze_panel(drawing: Drawing) -> Html:
    caption = heading(drawing.caption) if drawing.caption else None
    return el("div", caption, el("div", drawing.svg, class_="result"), class_="maze")


def chart_panel(
    drawing: Drawing, height: float = 20, fixed: bool = False, explore: int | None = None
) -> Html:
    """`height` is that of the plot area, in em. A `fixed` chart depends on no setting.

    A figure's line charts go through `Controls.chart_panel`, which numbers them for `explore`.
    """
    padding = " ".join(f"{margin:.3g}em" for margin in drawing.margins)
    style = f"padding:{padding};--height:{height:g}em"
    chart = el("div", drawing.svg, class_="chart" if fixed else "chart result", style=style)
    if explore is None:
        return el("div", heading(drawing.caption), chart)
    button = el("button", "Explore", type="button", data_explore=True, data_control="explore")
    head = el("div", heading(drawing.caption), button, class_="chart-head")
    return el("div", head, chart, el("div", data_keep="plot"), data_chart=explore)


def player(
    frames: int,
    rest: int | None = None,
    autoplay: bool = True,
    rate: int = 7,
    early: Sequence[tuple[int, str]] = (),
    waits: int = 0,
) -> Html:
    """Play, pause, step, replay and speed for the figure's one animation, of `frames` + 1 pictures.

    It waits at frame `rest` (the last, by default) and shows `rate` frames a second. Until it
    has passed a frame in `early`, that entry's sentence stands in for the result. Before the stage
    `waits` it stands at its first frame, and it plays when that stage comes.
    """
    speeds = (
        el("option", label, value=speed, selected=speed == 1)
        for speed, label in (
            (0.25, "¼×"),
            (0.5, "½×"),
            (1, "1×"),
            (2, "2×"),
            (4, "4×"),
            (16, "16×"),
        )
    )
    return el(
        "div",
        (
            el("button", name, type="button", data_act=name.lower())
            for name in ("Play", "Step", "Replay")
        ),
        el(
            "input",
            type="range",
            min=0,
            max=frames,
            value=frames,
            aria_label="Frame",
            data_act="seek",
        ),
        el("select", speeds, aria_label="Speed", data_act="speed"),
        class_="player",
        role="group",
        aria_label="Animation",
        data_control="player",
        data_length=frames,
        data_rest=rest,
        data_waits=int(waits) or None,
        data_rate=rate,
        data_early=list(early) or None,
        data_autoplay=autoplay,
    )


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def steps(number: int) -> str:
    return count(number, "step")


def commentary(episodes: Rollouts, episode: int = 0) -> Html:
    """A line that counts the steps as they are played, then says how the episode ended."""
    running = [f"Step {step + 1}." for step in range(episodes.steps[episode])]
    return aside(frames=[*running, f"It {outcome(episodes, episode)}."])


def outcome(episodes: Rollouts, episode: int = 0) -> str:
    """How an episode ended, to follow "It"."""
    taken = steps(int(episodes.steps[episode]))
    when = f"after {taken}" if episodes.steps[episode] else "at the very start"
    return {
        Ending.SOLVED: f"reached the goal in {taken}",
        Ending.OUT_OF_STEPS: f"used up its {taken}",
        Ending.HIT_WALL: f"walked into a wall {when}",
        Ending.NO_ARROW: f"stopped on a tile with no arrow {when}",
        Ending.NO_ROUTE: "had no route to take",
    }[episodes.endings[episode]]


def watch(
    episodes: Rollouts,
    episode: int,
    who: str,
    caption: str,
    under: Content = None,
    over: Content = None,
) -> Drawing:
    """One episode on its maze, for the player to animate. `who` names the runner's mark."""
    maze = episodes.mazes[episode]
    label = describe(maze)  # not how it ends: the words that follow the animation say that
    return Drawing(board(maze, under, runner(episodes, episode, who), over, label=label), caption)


def thumbnail(mazes: Mazes, index: int, route: Sequence[int] = (), who: str = "") -> Html:
    ends = int(mazes.starts[index]), int(mazes.goals[index])
    return _thumbnail(mazes.walls[index].tobytes(), mazes.cols, ends, tuple(route), who)


def outcome_thumbnail(episodes: Rollouts, episode: int, who: str) -> Html:
    """A small maze with the agent's trail, and a badge for how it ended."""
    name = "solved" if episodes.endings[episode] == Ending.SOLVED else "failed"
    picture = thumbnail(episodes.mazes, episode, episodes.route(episode), who)
    return el("span", picture, _BADGES[name], class_=f"thumbnail {name}")


_BADGES = {name: icon(name) for name in ("solved", "failed")}


@lru_cache(maxsize=1024)
def _thumbnail(
    walls: bytes, cols: int, ends: tuple[int, int], route: tuple[int, ...], who: str
) -> Html:
    maze = _maze(walls, cols, ends)
    return board(maze, route and trail(route, cols, who, 0.45), label=None)


@lru_cache(maxsize=256)
def _maze(walls: bytes, cols: int, ends: tuple[int, int]) -> Maze:
    start, goal = (divmod(tile, cols) for tile in ends)
    return Maze(np.frombuffer(walls, bool).reshape(-1, cols), start, goal)
