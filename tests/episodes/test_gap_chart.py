"""The gap chart's words and buttons, without a browser."""

import re
from xml.etree import ElementTree

import pytest

import mazegap
from app.ui import dead_end
from mazegap import GapChart
from sim.agents.controls import Compass, Untrained
from sim.mazes.generate import generate
from sim.measure.dead_ends import example
from sim.world.rollout import rollout
from tests.episodes.showing import show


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
    first, *_, last = mazegap.experiment("gap-chart", runs=7, **settings).rows
    gap, learners = (
        show(
            "gap-chart",
            step=step,
            learner="votes",
            runs=7,
            measure=measure,
            baselines=True,
            **settings,
        )
        for step in ("gap", "learners")
    )
    seen, unseen, compass = "seen", "unseen", "compass"
    if measure == "perfect":
        seen, unseen, compass = "seen_perfect", "perfect", "compass_perfect"
    said = [int(rate) / 100 for rate in re.findall(r"(\d+)%", gap["answer"] + learners["answer"])]
    rates = [first[seen], first[unseen], last[seen], last[unseen], last[unseen], last[compass]]
    assert said == pytest.approx(rates, abs=0.0051)
    assert f"{verdict} the Compass follower" in learners["answer"]
    assert ("perfect" in gap["picture"]) == (measure == "perfect")
    asking, answered = gap["picture"].split('class="unless-asking"')
    assert "Unseen" not in asking + gap["invitation"]
    ends = re.search(r"Compass follower: .*?, (\d+)% at 64", answered)[1]
    assert int(ends) / 100 == pytest.approx(last[compass], abs=0.0051)


def test_the_gap_is_the_difference_of_the_scores_shown():
    row, picture = mazegap.experiment("gap-chart").rows[0], show("gap-chart")
    assert (row["seen"], row["unseen"]) == pytest.approx((0.9625, 0.255))
    assert "96% seen and 26% unseen" in picture["answer"]
    assert ">70 points<" in picture["picture"]


def test_an_unfinished_chart_says_so_and_has_a_table_and_new_settings_drop_it():
    figure = GapChart(seed=987_654, runs=50)
    for _ in range(8):
        figure.work(0)
    picture = figure.picture()
    assert picture["answer"] == "1 of 50 runs done."
    assert [row["runs"] for row in figure.outcome.rows()] == [2, 2, 1, 1, 1, 1]
    assert len(picture["regions"]["csv"].splitlines()) == 7
    figure.runs = 1
    figure.work(0)
    assert figure.picture()["regions"]["csv"] == GapChart(seed=987_654, runs=1).table().to_csv()


def test_the_agent_to_watch_is_trained_right_after_the_quickest():
    watched = GapChart(seed=63, learner="wide", runs=1, watch=True)
    watched.work(0)
    while not watched.outcome.examples:
        watched.work(0)
    assert [point.n for point in watched.outcome.points] == [1]
    assert watched.scene().film.length


def test_the_dead_end_replay_says_what_happens_and_how_it_was_chosen():
    for seed in range(2, 8):
        mazes = generate(seed, "test", 40)

        class Solver:
            def preferences(self, senses):
                return senses.mazes.optimal[senses.episodes, senses.tiles].astype(float)

        found = example(rollout(Solver(), mazes, seed), rollout(Compass(), mazes, seed), 3)
        scene = dead_end.scene([found, found])
        (before, _), (_, parting) = scene.film.early
        ours, theirs = found.agent.route(0), found.rival.route(0)
        assert ours[: before + 2] == theirs[: before + 2]
        assert ours[before + 2] != theirs[before + 2]
        assert "walks in" in parting
        assert f"We chose this maze. They part in this way in {2 * found.forks} of the 80" in str(
            scene.numbers
        )
        assert (
            f"in {2 * found.rival_dead_ends}, and Wide view in {2 * found.agent_dead_ends}."
            in scene.answer
        )

    same = rollout(Untrained(), mazes, 1)
    scene = dead_end.scene([example(same, same, 3)])
    assert "This run has none" in str(scene.numbers)
    assert "walks in" not in str(scene.film)


def test_the_image_is_an_svg_file_with_the_result():
    figure = GapChart(step="coinrun")
    figure.run()
    image = figure.image("Title")
    words = "".join(ElementTree.fromstring(image).itertext())
    assert figure.scene().answer[:30] in words
    assert "CoinRun’s levels solved (transcribed)" in words
    assert "var(" not in image
