import json
import re
from html import unescape
from xml.etree import ElementTree

import pytest

import sim
from episodes.labs.shortcut import Shortcut
from sim.experiments import runner
from sim.formats.rounding import percent
from sim.pictures.marks import MARKS
from tests.episodes.showing import last_line, layout, show, stats

QUICK = {"seed": 31, "runs": 2}


def test_every_partial_result_draws_in_the_same_layout_and_says_that_it_is_partial(monkeypatch):
    monkeypatch.setattr(runner.CACHE, "get", lambda key: None)
    figure, pictures = Shortcut(**QUICK, clock=3, pick=2), []
    while not figure.finished:
        figure.work(0)
        pictures.append(figure.picture())
    first, last = pictures[0], pictures[-1]
    assert all(layout(picture["body"]) == layout(last["body"]) for picture in pictures)
    assert "% with the clock 3 steps ahead" in first["status"] and "1 of 2 runs" in first["status"]
    assert "of 2 runs" not in last["status"]
    assert "…" in stats(first["body"]).values() and "…" not in stats(last["body"]).values()
    assert "<td>" in first["table"]
    assert unescape(last["csv"]) == sim.experiment("shortcut", **QUICK, clock=3).to_csv()
    assert ElementTree.fromstring(figure.image("Title")).tag.endswith("svg")


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"n": 3, "cover_walls": 1, "clock": -1}, "walls covered and the clock 1 step behind."),
        ({"n": 256, "cover_timer": 1, "clock": 10, "pick": 40}, "the timer covered."),
        ({"cover_walls": 1, "cover_compass": 1, "cover_timer": 1}, "walls, compass and timer cov"),
        ({}, "% in new mazes."),
    ],
)
def test_the_sentence_names_what_was_changed(values, words):
    assert words in show("shortcut", seed=32, runs=1, **values)["status"]


@pytest.mark.parametrize("seed", [31, 32])
@pytest.mark.parametrize(
    "values", [{}, {"clock": 3}, {"n": 16, "clock": 3}, {"n": 64, "cover_timer": 1}]
)
def test_the_scores_the_agents_and_the_replay_agree(seed, values):
    figure = Shortcut(seed=seed, runs=2, **values)
    row = next(row for row in figure.run().rows if row["n"] == figure.n)
    picture, agents = figure.picture(), figure.outcome.agents
    body = picture["body"]
    assert f"it solves {percent(row['seen'])} of" in picture["status"]
    if values:
        assert f"and {percent(row['tampered'])} with" in picture["status"]
        assert stats(body)["with your changes"] == percent(row["tampered"])
    scores = [int(score) for score in re.findall(r'aria-label="Agent \d+: (\d+)%', body)]
    assert sum(scores) / 2 == pytest.approx(100 * row["tampered"], abs=0.5)

    watched = agents[int(re.search(r"Agent (\d+) in", body)[1]) - 1]
    assert f"solves {watched.after} of its 40 attempts." in last_line(body)
    if values:
        hurt = sum(agent.loss >= 4 for agent in agents) or "none"
        assert last_line(body).endswith(f"hurt {hurt} of the 2 agents.")
    if row["seen"] - row["tampered"] >= 0.1:
        assert last_line(body).startswith("It used up")
    else:
        assert last_line(body).startswith("It reached") == (watched.after >= 20)
    assert (MARKS["solved"] in body) == last_line(body).startswith("It reached")


def test_picking_an_agent_computes_nothing_and_a_link_cannot_pick_beyond_the_runs():
    figure = Shortcut(**QUICK)
    figure.run()
    outcome = figure.outcome
    assert figure.take({"pick": "9"}) == ["In the link, pick has no result at 9. Using 2."]
    assert "Agent 2 in its training maze" in figure.picture()["body"]
    assert figure.outcome is outcome


def test_a_guess_stands_only_beside_the_result_it_is_about():
    before = show("shortcut", **QUICK)["body"]
    assert "your guess</span>" not in before
    sets = json.loads(unescape(re.search(r'"answer" data-set="(.*?)"', before)[1]))
    assert "your guess</span>" in show("shortcut", **QUICK, **sets)["body"]
