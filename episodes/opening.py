"""The article's opening: an agent runs its maze, and the reader drops a wall on its route.

Every outcome is worked out here and is in the page. static/js/page/opening.js plays the chosen one.
"""

from dataclasses import replace
from html import escape

import numpy as np

from sim.agents.specialist import value_iteration
from sim.experiments.home_field import maze_a, trained_at_home
from sim.experiments.maze_swap import with_one_wall
from sim.mazes.maze import Maze, Mazes
from sim.pictures import board as pictures
from sim.pictures.marks import icon, mark
from sim.pictures.markup import Content, Html, el
from sim.settings import DEFAULT_SEED
from sim.words import gettext, ngettext
from sim.world.rollout import rollout
from sim.world.rules import Rule


def draw(seed: int = DEFAULT_SEED) -> Html:
    maze, agent, blocked = maze_a(seed), trained_at_home(seed), with_one_wall(seed)
    home = rollout(agent, Mazes.of([maze]), seed, Rule.BARE)
    # It is given its steps from home, so that it sets off even where no way round is left.
    allowed = replace(blocked, distance=home.mazes.distance.repeat(len(blocked), axis=0))
    attempts = rollout(agent, allowed, seed, Rule.BARE)
    perfect = ngettext(
        "It reached the goal in {n} step, as few as can be. Has it learned to solve mazes?",
        "It reached the goal in {n} steps, as few as can be. Has it learned to solve mazes?",
        int(home.steps[0]),
    )
    outcomes = [el("g", pictures.runner(home, 0, "specialist"), data_says=perfect)]
    for index, walled in enumerate(blocked):
        row, col = np.argwhere(walled.walls & ~maze.walls)[0].tolist()
        outcome = el(
            "g",
            _way_round(walled, seed),
            mark("added", col, row, 1.1),
            pictures.runner(attempts, index, "specialist"),
            data_blocks=f"{col},{row}",
            data_says=_says(int(attempts.steps[index]), bool(walled.shortest)),
            data_way_round=bool(walled.shortest),
            display="none",
        )
        outcomes.append(outcome)
    route = el("g", pictures.trail(home.route(0), home.mazes.cols, "specialist", 0.22), opacity=0.2)
    picture = pictures.board(maze, route, outcomes, label=pictures.describe(maze))
    buttons = (
        el("button", gettext("Drop a wall"), type="button", class_="primary", data_drop=True),
        el("button", gettext("Take it away"), type="button", data_lift=True),
    )
    # Translators: {agent} and {goal} are small pictures, each just before its word.
    sentence = escape(gettext("This {agent}agent trained to reach the {goal}goal."))
    words = Html(sentence.format(agent=icon("specialist"), goal=icon("goal")))
    invitation = el("b", gettext("Tap its route to drop a wall."), class_="scripted")
    return el(
        "div",
        el("p", words, " ", invitation),
        picture,
        el("p", perfect, aria_live="polite", class_="says"),
        el("p", buttons, class_="row scripted"),
        id="opening",
        role="group",
        aria_label=gettext("An agent in its maze"),
    )


def _says(steps: int, has_way_round: bool) -> str:
    hit = ngettext(
        "It walked into a wall after {n} step.", "It walked into a wall after {n} steps.", steps
    )
    if not steps:
        hit = gettext("It walked into a wall at the very start.")
    if has_way_round:
        return f"{hit} {gettext('Yet the dotted way round is open.')}"
    return f"{hit} {gettext('Here there is no way round. Try a wall nearer the middle.')}"


def _way_round(maze: Maze, seed: int) -> Content:
    if not maze.shortest:
        return None
    route = rollout(value_iteration(maze)[0], Mazes.of([maze]), seed, Rule.BARE).route(0)
    line = pictures.trail(route, maze.walls.shape[1], "muted", 0.16)
    return el("g", line, stroke_dasharray="0 .334", class_="way-round")
