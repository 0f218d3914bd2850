"""The gap chart's words and buttons, without a browser."""

import re
from xml.etree import ElementTree

import pytest

import sim
from app.ui import dead_end
from episodes import GapChart
from sim.agents.controls import Compass, Untrained
from sim.experiments import runner
from sim.mazes.generate import generate
from sim.measure.dead_ends import example
from sim.world.rollout import rollout
from tests.episodes.showing import show

WAYS = {-13: "up", 1: "right", 13: "down", -1: "left"}


@pytest.mark.parametrize("measure", ["solved", "perfect"])
@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({"seed": 2}, "is not clearly different from"),
        ({"seed": 3, "vary": "walls"}, "is below"),
        ({"seed": 4, "mazes": "binary-tree"}, "beats"),
    ],
)
def test_the_words_are_of_the_table(settings, verdict, measure):
    first, *_, last = sim.experiment("gap-chart", runs=7, **settings).rows
    picture = show("gap-chart", runs=7, measure=measure, **settings)
    seen, unseen, compass = "seen", "unseen", "compass"
    if measure == "perfect":
        seen, unseen, compass = "seen_perfect", "perfect", "compass_perfect"
    said = [int(rate) / 100 for rate in re.findall(r"(\d+)%", picture["status"])]
    rates = [first[seen], first[unseen], last[seen], last[unseen], last[compass]]
    assert said == pytest.approx(rates, abs=0.0051)
    assert f"That {verdict} the Compass follower" in picture["status"]
    assert ("perfect" in picture["status"]) == (measure == "perfect")
    assert "%" not in picture["asks"][0]


def test_the_gap_is_rounded_once():
    row, picture = sim.experiment("gap-chart").rows[0], show("gap-chart")
    assert (row["seen"], row["unseen"]) == pytest.approx((0.9625, 0.255))
    assert "96% seen and 26% unseen" in picture["status"]
    assert ">71 points<" in picture["body"]


def test_an_unfinished_chart_says_so_and_has_a_table_and_new_settings_drop_it():
    figure = GapChart(seed=987_654, runs=50)
    for _ in range(8):
        figure.work(0)
    picture = figure.picture()
    assert picture["status"].startswith("1 of 50 runs done. With 64 mazes:")
    assert [line.split(",")[-1] for line in picture["csv"].split()] == ["runs", *"221111"]
    figure.runs = 1
    figure.work(0)
    assert figure.picture()["csv"] == sim.experiment("gap-chart", seed=987_654, runs=1).to_csv()


def test_learners_measures_and_the_replay_never_leave_the_default_path(monkeypatch):
    watched = GapChart(seed=63, learner="wide", runs=1, watch=True)
    watched.work(0)
    while not watched.outcome.examples:
        watched.work(0)
    assert watched.outcome.points == []  # the agent to watch was trained first
    usual = GapChart.Settings().values()
    path = [usual | settings for settings in GapChart().default_path()[0]]
    assert len({(each["learner"], each["measure"]) for each in path}) == 8
    monkeypatch.setattr(runner.Job, "advance", lambda *_: None)
    for start in path:
        figure = GapChart(**start)
        figure.work(0)
        figure.outcome = watched.outcome
        moves = [move for move in figure.moves() if move.keys() & {"learner", "measure", "watch"}]
        assert len(moves) == 4 + 2 + 1 + start["watch"]
        assert all(start | move in path for move in moves)


def test_the_dead_end_replay_says_what_happens_and_how_it_was_chosen():
    for seed in range(2, 8):
        mazes = generate(seed, "test", 40)

        class Solver:
            def preferences(self, senses):
                return senses.mazes.optimal[senses.episodes, senses.tiles].astype(float)

        found = example(rollout(Solver(), mazes, seed), rollout(Compass(), mazes, seed), 3)
        words = dead_end.watch([found, found], 1024, None)
        step, turns, enters = re.search(
            r"At step (\d+) .*? goes (\w+);.*? goes (\w+),", words
        ).groups()
        ours, theirs, step = found.agent.route(0), found.rival.route(0), int(step)
        assert ours[:step] == theirs[:step]
        assert (WAYS[ours[step] - ours[step - 1]], WAYS[theirs[step] - ours[step - 1]]) == (
            turns,
            enters,
        )
        assert "We chose this maze" in words
        assert f"in {2 * found.forks} of the 80 held-out mazes of 2 runs" in words
        assert f"dead end in {2 * found.rival_dead_ends} of those" in words

    same = rollout(Untrained(), mazes, 1)
    words = dead_end.watch([example(same, same, 3)], 1024, None)
    assert "This run has none" in words
    assert "At step" not in words


def test_the_image_is_an_svg_file_with_the_result():
    figure = GapChart()
    figure.run()
    image = figure.image("Title")
    words = "".join(ElementTree.fromstring(image).itertext())
    assert figure.picture()["status"][:30] in words
    assert "CoinRun (transcribed)" in words
    assert "var(" not in image
