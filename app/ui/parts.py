"""The pieces that scenes are laid out from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from sim.formats.rounding import percent
from sim.mazes.maze import Maze, Mazes
from sim.pictures.board import board, describe, runner, trail
from sim.pictures.chart import Drawing
from sim.pictures.marks import icon
from sim.pictures.markup import Content, Html, el
from sim.words import N_, gettext, ngettext, number
from sim.world.rollout import Ending, Rollouts

ENDS = (("start", N_("start")), ("goal", N_("goal")))
_ROOMS = {"tall": 0.8, "square": 1.15, "wide": 1.7, "strip": 2.8}  # as static/css/picture.css has


def asking(*content: Content) -> Html:
    """Shown until the reader asks for the step's answer."""
    return el("div", content, class_="if-asking")


def answered(*content: Content) -> Html:
    return el("div", content, class_="unless-asking")


def at_the_end(*content: Content) -> Html:
    """Keeps its place, but can't be read until the answer's film has been seen to its end."""
    return el("div", content, class_="if-told")


def row(*children: Content) -> Html:
    """Side by side, wrapping when there is no room."""
    return el("div", children, class_="row")


def grid(cells: Iterable[Content], aspect: float = 1, lines: int = 0, **attributes: object) -> Html:
    """Equal cells that fill the picture, in as many columns as make them largest.

    `aspect` is a cell's width over its height, apart from its `lines` of words.
    """
    cells = list(cells)
    style = f"--aspect:{aspect:.3g};--lines:{lines}"
    for room, shape in _ROOMS.items():
        across = _columns(len(cells), shape / aspect)
        style += f";--{room}-columns:{across};--{room}-rows:{math.ceil(len(cells) / across)}"
    kind = "grid gallery" if len(cells) > 4 else "grid"
    return el("div", el("div", cells, class_=kind, style=style, **attributes), class_="fit result")


@lru_cache(maxsize=64)
def _columns(count: int, shape: float) -> int:
    def size(across: int) -> float:
        is_ragged = count % across > 0
        return min(shape / across, 1 / math.ceil(count / across)) * (0.93 if is_ragged else 1)

    return max(range(1, count + 1), key=size, default=1)


def mazes(*drawings: Drawing, aspect: float = 1) -> Html:
    """One maze or a few, each under its caption."""
    cells = (el("div", heading(each.caption), each.svg, class_="maze") for each in drawings)
    return grid(cells, aspect, lines=1 if len(drawings) == 1 else 2)


def chart_panel(
    drawing: Drawing, height: float | None = None, explorable: bool = False, over: Content = None
) -> Html:
    """A chart under its title. It fills the picture, unless it is given a `height` in em."""
    style = "padding:" + " ".join(f"{margin:.3g}em" for margin in drawing.margins)
    if height:
        style += f";--height:{height:g}em"
    chart = el("div", drawing.svg, over, class_="chart result", style=style)
    plot = el("div", data_keep="plot") if explorable else None
    return el("div", heading(drawing.caption), chart, plot, class_="chart-panel")


def heading(words: Content, tone: str = "") -> Html:
    """`tone` is the name of a colour."""
    return el("p", words, class_=f"heading {tone}".strip())


def aside(*words: Content) -> Html:
    """Small print."""
    return el("p", words, class_="aside")


def commentary(frames: Sequence[str]) -> Html:
    """A line under the picture, with words for each frame of the film."""
    return el("p", frames[-1], class_="commentary result", data_frames={"text": list(frames)})


def stat(
    value: str | int, meaning: Content, tone: str = "", frames: Sequence[int | str] = ()
) -> Html:
    shown = number(value) if isinstance(value, int) else value
    big = el("b", shown, class_=tone or None, data_frames={"text": frames} if frames else None)
    return el("p", big, el("span", meaning), class_="stat result")


def stats(*items: Content) -> Html:
    return el("div", items, class_="stats")


def baselines(rates: Mapping[str, float]) -> Html:
    """What the two agents that learn nothing score in the same test."""
    words = gettext(
        "Baselines that learn nothing: Random walker {walker}, Compass follower {compass}.",
        walker=percent(rates["untrained"]),
        compass=percent(rates["compass"]),
    )
    return el("p", words, class_="aside baselines result")


def guess_stat(percent: bool = False) -> Html:
    """The reader's guess, which the page fills in and shows only if there is one."""
    big = el("b", class_="muted", data_guess="%" if percent else True)
    return el("p", big, el("span", gettext("your guess")), class_="stat if-guessed")


def legend(entries: Sequence[tuple[str, str]]) -> Html | None:
    items = [el("li", icon(name), gettext(meaning)) for name, meaning in entries]
    return el("ul", items, class_="legend", aria_label=gettext("Legend")) if items else None


def player() -> Html:
    """The strip that plays a film. static/js/figure/player.js works it."""
    speeds = {0.25: "¼×", 0.5: "½×", 1: "1×", 2: "2×", 4: "4×", 16: "16×"}
    options = (el("option", words, value=at, selected=at == 1) for at, words in speeds.items())

    def button(act: str, label: str, shape: str) -> Html:
        picture = el("svg", el("path", d=shape), viewBox="0 0 12 12", aria_hidden="true")
        return el("button", picture, type="button", aria_label=label, data_act=act)

    return el(
        "div",
        button("play", gettext("Play"), ""),
        button("step", gettext("Next frame"), "M2 2l6 4-6 4zM9 2h1.6v8H9z"),
        el("input", type="range", min=0, aria_label=gettext("Frame"), data_act="seek"),
        el("select", options, aria_label=gettext("Speed"), data_act="speed"),
        class_="player",
        role="group",
        aria_label=gettext("Animation"),
        data_control="player",
    )


def step_number(step: int) -> str:
    """For the commentary of an episode."""
    return gettext("Step {n}", n=step) if step else gettext("At the start")


def ending(episodes: Rollouts, episode: int = 0) -> str:
    """How an episode ended, as a sentence."""
    steps, end = int(episodes.steps[episode]), episodes.endings[episode]
    if end == Ending.SOLVED:
        return ngettext(
            "It reached the goal in {n} step.", "It reached the goal in {n} steps.", steps
        )
    if end == Ending.OUT_OF_STEPS:
        return ngettext("It used up its {n} step.", "It used up its {n} steps.", steps)
    if end == Ending.NO_ROUTE:
        return gettext("It had no route to take.")
    if end == Ending.HIT_WALL and not steps:
        return gettext("It walked into a wall at the very start.")
    if end == Ending.HIT_WALL:
        return ngettext(
            "It walked into a wall after {n} step.", "It walked into a wall after {n} steps.", steps
        )
    if not steps:
        return gettext("It has no arrow for the tile where it starts.")
    return ngettext(
        "It stopped on a tile with no arrow after {n} step.",
        "It stopped on a tile with no arrow after {n} steps.",
        steps,
    )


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
    return Drawing(board(maze, under, over, runner(episodes, episode, who), label=label), caption)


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
