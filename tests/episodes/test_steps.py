"""What holds for every step of every figure, without a browser."""

import random
import re

import pytest

from app.ui.steps import EVERYTHING
from episodes import CATALOGUE
from sim.experiments import runner

every_figure = pytest.mark.parametrize("name", CATALOGUE.names)
FRAMES = {"next", "reset", "explore", "player", "how", "share"}


def finished_steps(name):
    figures = list(CATALOGUE.viewer(name).at_each_step({}))
    for figure in figures:
        figure.run()
    return figures


@every_figure
def test_each_step_has_its_question_its_answer_and_a_way_to_ask(name):
    figures, drawn = finished_steps(name), set()
    assert [figure.step for figure in figures] == [step.name for step in figures[0].STEPS]
    assert figures[0].PROSE_STAGE <= len(figures) <= EVERYTHING
    assert not figures[0].current_step.sets
    for figure in figures:
        picture, step = figure.picture(), figure.current_step
        regions = picture["regions"]
        controls = set(re.findall(r'data-control="([\w-]+)"', "".join(regions.values())))
        assert picture["question"].endswith("?")
        assert picture["answer"].endswith((".", "!"))
        assert regions["picture"]
        assert not step.asks or (step.asks in controls and picture["invitation"])
        assert " id=" not in "".join(regions.values()), "a figure can stand twice on a page"
        drawn |= controls | {step.control or "next"}
    assert drawn - FRAMES == set(figures[0].CONTROLS) - FRAMES


@pytest.mark.smoke
@every_figure
def test_any_step_draws_with_the_settings_of_any_other(name):
    """A link can say anything. Only what was built is tried, so that this stays quick."""
    figures, chance = finished_steps(name), random.Random(name)
    for figure in figures:
        moves = [move for move in figure.controls().moves if "seed" not in move]
        for move in [{}, *chance.sample(moves, min(len(moves), 4))]:
            for step in figure.STEPS:
                other = figure.clone(**{**figure.values, **move, "step": step.name})
                if not move or all(map(runner.CACHE.get, other.job.cases.values())):
                    other.run()
                    assert other.picture()["answer"], other.values


@every_figure
def test_no_picture_depends_on_what_the_page_shows_by_itself(name):
    for figure in finished_steps(name):
        picture = figure.picture()
        figure.take({"stage": "5", "guess": "5"})
        assert figure.picture() == picture
