"""What the Playground says and keeps, away from its defaults too."""

import json
import re
from dataclasses import replace
from html import unescape

import pytest

import mazegap
from episodes import playground_words as words
from episodes.playground_controls import Settings, moving_on
from sim.experiments.playground import Run, Scores
from sim.formats import code

QUICK = {"steps": 20_000}


@pytest.fixture(scope="module")
def result():
    figure = mazegap.Playground(**QUICK)
    figure.run()
    return figure.outcome


def scored(result, *runs):
    """The result, with these (settings, seen, unseen…) as its run and its earlier ones."""

    def run(settings, seen, *unseen):
        scores = [Scores(step * 10_000, seen, each, 0.8, 0.7) for step, each in enumerate(unseen)]
        return Run(Settings(**settings), scores)

    own, *earlier = (run(*each) for each in runs)
    return replace(result, run=own, earlier=earlier)


@pytest.mark.parametrize(
    ("seen", "unseen", "said"),
    [
        (1, 0.5, "It overfits"),
        (0.9, 0.85, "no clear gap"),
        (0.7, 0.55, "may be luck"),
        (0.4, 0.1, "has not learned"),
    ],
)
def test_the_verdict_follows_the_scores(seen, unseen, said):
    assert said in words.verdict(Scores(1000, seen, unseen, 0.8, 0))


@pytest.mark.parametrize(
    ("tell", "runs", "said", "outcome"),
    [
        (words.longer, [({}, 1, 0, 0.5, 0.5, 0.5, 0.4)], "No. From 10k steps to 40k", 0.4),
        (words.longer, [({}, 1, 0, 0.5, 0.5, 0.5, 0.97)], "Yes", 0.97),
        (words.view, [({"view": 7}, 1, 0.3), ({"view": 3}, 1, 0.7)], "No, it hurts", 0.3),
        (words.view, [({"view": 3}, 1, 0.3), ({"view": 7}, 1, 0.7)], "Yes", 0.7),
        (words.view, [({"view": 7}, 1, 0.5), ({}, 1, 0.55)], "Not clearly", 0.5),
        (words.enough, [({"n": 99}, 0.9, 0.9), ({"n": 9}, 0.9, 0.9), ({}, 1, 0.4)], "Here 9 ", 9),
        (
            words.corner,
            [({"n": 50, "corner": 1}, 1, 0.2), ({"n": 50, "corner": 0.9}, 1, 0.8)],
            "in 5 of its 50 training mazes, it solves 80%",
            0.2,
        ),
    ],
)
def test_a_preset_answers_from_the_result(result, tell, runs, said, outcome):
    sentence, number = tell(scored(result, *runs))
    assert said in sentence
    assert number == outcome


@pytest.mark.parametrize(
    ("tell", "runs"),
    [
        (words.longer, [({}, 0.9, 0.9, 0.9)]),
        (words.view, [({"view": 7, "n": 64}, 1, 0.9), ({"view": 3}, 1, 0.3)]),
        (words.view, [({"view": 7}, 0.2, 0.1), ({"view": 3}, 1, 0.7)]),
        (words.enough, [({"n": 2}, 1, 0.3), ({"n": 1}, 1, 0.1)]),
        (words.corner, [({"corner": 1}, 1, 0.9), ({"corner": 0.5}, 1, 0.9)]),
    ],
)
def test_a_preset_claims_nothing_that_its_runs_do_not_show(result, tell, runs):
    assert tell(scored(result, *runs)) is None


def test_earlier_runs_are_labelled_by_what_differed_and_the_best_is_never_dropped(result):
    others = [({"view": 3}, 1, 0.9), ({"goal": False}, 1, 0.1), ({"n": 1, "seed": 1234}, 1, 0.2)]
    now = scored(result, (QUICK, 1, 0.1, 0.6, 0.5), *others, ({"corner": 0.5}, 1, 0.3))
    assert list(words.labelled(now)) == ["view 3×3", "no goal", "seed 1234, 1 maze", "corner 50%"]
    assert moving_on(Settings(**QUICK), now)["earlier"].split("*") == [
        *("seed:1,view:3", "seed:1234,n:1", "seed:1,corner:0.5", "seed:1,steps:20000")
    ]
    assert words.examined(now, 0.5).endswith("while tuning, 90%, was another agent’s.")
    alone = scored(result, (QUICK, 1, 0.1, 0.6, 0.5))
    assert words.examined(alone, 0.5).endswith("while tuning, 60%, promised more.")
    assert words.examined(now, 0.89).endswith("holds up.")


def test_its_table_has_the_commands_numbers_and_the_exam_where_it_was_taken():
    settings = QUICK | {"at": 10_000, "exam": True}
    rows, drawn = mazegap.experiment("playground", **settings).rows, mazegap.Playground(**settings)
    assert [list(row.values()) for row in drawn.table().rows] == [
        [row.get(key) for key in ("steps", "seen", "unseen", "compass", "test")] for row in rows
    ]
    assert f"{rows[1]['test']:.0%} of 500 test mazes" in drawn.picture()["answer"]


def test_a_maze_that_is_too_large_is_refused_in_words_and_stays_in_the_editor():
    large = code.encode(mazegap.read_maze("S" + "." * 30 + "G"))
    for step, region in (("editor", None), ("train", "numbers")):
        figure = mazegap.Playground(step=step, maze=large, **QUICK)
        figure.run()
        picture = figure.picture()
        assert "up to 25×25" in (picture["regions"][region] if region else picture["answer"])
        assert figure.maze == large


def test_a_long_film_has_few_frames_and_the_chosen_one_among_them(monkeypatch):
    monkeypatch.setattr("episodes.training.MOST_FRAMES", 2)
    figure = mazegap.Playground(steps=55_000, at=20_000)
    figure.run()
    picture = figure.picture()
    told = re.search(r'data-training="(.*?)"', picture["regions"]["picture"])[1]
    assert json.loads(unescape(told))["steps"] == [0, 20_000, 30_000, 55_000]
    assert picture["film"]["length"] == 3
