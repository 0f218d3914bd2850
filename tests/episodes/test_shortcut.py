import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import mazegap
from episodes.labs.shortcut import Shortcut
from sim.agents.tree import demonstrations, grow
from sim.experiments import runner
from sim.experiments.shortcut import FAMILY
from sim.formats.rounding import percent
from sim.mazes.generate import cached
from sim.pictures.marks import MARKS
from sim.world.rollout import rollout
from tests.episodes.showing import show, stats, words

QUICK = {"seed": 31, "runs": 2}


def row_of(n=1, **settings):
    return next(
        row for row in mazegap.experiment("shortcut", n=n, **settings).rows if row["n"] == n
    )


def mazes_in(picture):
    return re.findall(r'aria-label="(Maze of .*?)"', picture["picture"])


@pytest.mark.parametrize(
    ("values", "opening"),
    [
        ({"clock": 3}, "With the timer 3 steps off"),
        ({"clock": -1, "n": 4}, "With the timer 1 step off"),
        ({"clock": 10, "cover_timer": True}, "With the timer covered"),
        ({"cover_compass": True, "n": 4}, "With the compass covered"),
        ({"cover_walls": True, "clock": -1, "n": 4}, "With these changes"),
    ],
)
def test_the_sentence_and_each_agents_score_are_the_tables(values, opening):
    row, picture = row_of(**QUICK, **values), show("shortcut", **QUICK, **values)
    after, before = percent(row["tampered"]), percent(row["seen"])
    assert picture["answer"] == f"{opening}, they solve {after} of attempts instead of {before}."
    scores = [int(score) for score in re.findall(r">(\d+)%</b>", picture["picture"])]
    assert len(scores) == 2 and np.mean(scores) == pytest.approx(100 * row["tampered"], abs=0.5)


@pytest.mark.parametrize("seed", [31, 32, 33])
def test_a_picked_agent_is_a_tree_with_that_wrong_timer(seed):
    home = cached(seed, "train", 1, FAMILY)
    tree = replace(grow(*demonstrations(home)), clock_error=3)
    solved = int(rollout(tree, home.take(np.zeros(40, int)), seed).solved.sum())
    picture = show("shortcut", seed=seed, runs=1, clock=3, pick=1)
    line = words(picture["picture"])
    assert line.endswith(f"It solves {solved} of its 40 attempts.")
    assert ("It reached" in line) == (MARKS["solved"] in picture["picture"]) == (solved > 36)
    assert "Step 1: its timer reads 4." in picture["picture"]
    assert stats(picture["numbers"])["lost 10 points or more"] == f"{solved <= 36:d} of 1"


@pytest.mark.parametrize("pick", [0, 2])
def test_the_agents_that_answer_are_those_that_were_asked_about(pick):
    asked = show("shortcut", stage=0, pick=pick)
    answered = show("shortcut", clock=3, pick=pick)
    assert mazes_in(asked) == mazes_in(answered) and len(mazes_in(asked)) == (1 if pick else 12)
    assert asked["outcome"] is None and "your guess" not in asked["numbers"]
    assert answered["outcome"] == percent(row_of(clock=3)["tampered"])
    assert "your guess" in answered["numbers"]


@pytest.mark.parametrize("n", [1, 4, 64])
def test_the_charts_and_their_sentences_are_the_tables(n):
    row = row_of(n, **QUICK)
    sense = min(("compass", "timer", "walls"), key=lambda sense: row[f"{sense}_masked"])
    said = f"With the {sense} covered, they solve {percent(row[f'{sense}_masked'])} of attempts"
    assert show("shortcut", **QUICK, step="senses", n=n)["answer"].startswith(said)

    curve = show("shortcut", **QUICK, step="curve", n=n)
    said = f"{percent(row['seen'])} of attempts there, {percent(row['unseen'])} in new ones."
    assert curve["answer"].endswith(said)
    tip = re.search(rf'data-tip="Training mazes: {n}\n.*?"', curve["picture"], re.DOTALL)[0]
    assert f"Random walker: {percent(row['untrained'], 1)}" in tip
    assert f"Compass follower: {percent(row['compass'], 1)}" in tip


def test_every_step_draws_every_partial_result_and_says_that_it_is_partial(monkeypatch):
    monkeypatch.setattr(runner.CACHE, "get", lambda key: None)
    figure, said = Shortcut(**QUICK, clock=3, pick=2), []
    while not figure.finished:
        figure.work(0)
        said.append([figure.scene(step=step.name).answer for step in figure.STEPS])
    assert all(each.endswith(("after 1 of 2 runs.", "not computed yet.")) for each in said[0])
    assert not any("runs." in each or "yet." in each for each in said[-1])
    assert ElementTree.fromstring(figure.image("Title")).tag.endswith("svg")


def test_a_link_cannot_pick_beyond_the_runs():
    figure = Shortcut(**QUICK)
    assert figure.take({"pick": "9"}) == {"pick": "In the link, pick has no result at 9. Using 2."}


def test_the_closing_prose_is_what_the_steps_show():
    for tampering in ({"clock": 3}, {"cover_timer": True}):
        figure = Shortcut(**tampering)
        figure.run()
        agents = figure.outcome.agents
        assert {agent.before for agent in agents} == {40}  # "the same perfect score"
        assert 6 <= sum(agent.after == 0 for agent in agents) < 12  # "about half or more fail"
    one, many = row_of(1), row_of(256, cover_timer=True)
    assert abs(many["tampered"] - many["seen"]) < 0.03  # "changes almost nothing"
    assert many["compass_masked"] < 0.2 < 0.7 < many["unseen"]  # "turn to the compass"
    assert 0 < one["unseen"] - one["untrained"] < 0.1  # "barely better than the Random walker"
