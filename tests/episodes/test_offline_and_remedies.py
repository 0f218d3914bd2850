import json
import re
from html import unescape
from xml.etree import ElementTree

import pytest

import sim
from episodes.labs import comparing, offline, remedies
from episodes.labs.offline import Offline
from episodes.labs.remedies import Remedies
from sim.experiments import runner
from sim.experiments.offline import LEARNERS, bars
from sim.formats.rounding import percent, points
from sim.measure.intervals import Estimate
from sim.pictures.marks import MARKS
from tests.episodes.showing import layout, show, stats

QUICK = {"seed": 31, "runs": 1}


def commentary(body):
    frames = re.search(r'class="aside commentary result" data-frames="(.*?)"', body)[1]
    return json.loads(unescape(frames))["text"]


def first_answer(figure):
    """Works only until the sentence holds all the runs."""
    while True:
        figure.work(0)
        picture = figure.picture()
        if "%" in picture["status"] and "That is after" not in picture["status"]:
            return picture


def sets_of(label, body):
    button = re.search(rf'<button[^>]*data-set="([^"]*)"[^>]*>{label}</button>', body)
    return json.loads(unescape(button[1]))


@pytest.mark.parametrize(
    ("viewer", "values", "most"),
    [(Offline, {"n": 4, "learner": "cql"}, 2), (Remedies, {"n": 64, "remedy": "regret"}, 4)],
)
def test_what_is_shown_comes_first_and_every_partial_result_is_drawn(
    viewer, values, most, monkeypatch
):
    monkeypatch.setattr(runner.CACHE, "get", lambda key: None)
    figure, pictures = viewer(seed=30, runs=2, pick=2, **values), []
    for _ in range(12):
        figure.work(0)
        pictures.append(figure.picture())
    first = next(picture for picture in pictures if "%" in picture["status"])
    assert pictures.index(first) <= 2 * most and "after 1 of 2 runs" in first["status"]
    assert figure.result is None and "<td>" in pictures[-1]["table"]  # as Stop would leave it
    assert "…" in stats(pictures[0]["body"]).values()
    last = first_answer(figure)
    assert all(layout(picture["body"]) == layout(last["body"]) for picture in pictures)
    assert "…" not in stats(last["body"]).values()


@pytest.mark.parametrize(
    ("viewer", "views"),
    [
        (Offline, {"watch": ["seen"], "pick": [7, 40], "checkpoint": [1000, 160_000]}),
        (Remedies, {"remedy": ["committee-no-memory", "imagined"], "n": [1, 64], "pick": [9, 40]}),
    ],
)
def test_a_view_choice_redraws_without_computing_and_the_table_is_the_commands(viewer, views):
    figure = viewer(**QUICK)
    table, bodies = figure.run(), [figure.picture()["body"]]
    assert unescape(figure.picture()["csv"]) == sim.experiment(figure.key, **QUICK).to_csv()
    for name, values in views.items():
        for value in values:
            setattr(figure, name, value)
            bodies.append(figure.picture()["body"])
            assert ElementTree.fromstring(figure.image("Title")).tag.endswith("svg")
    assert figure.result is table and len(set(bodies)) == len(bodies)


@pytest.mark.parametrize("seed", [32, 33])
@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({}, "From 10,000 expert moves in 40 mazes, Cloning solves"),
        ({"data": "mixed", "learner": "q", "pick": 40}, "10,000 mixed moves in 40 mazes, Q-l"),
        (
            {"n": 256, "transitions": 1500, "learner": "reinforce", "watch": "seen"},
            "1,500 moves of",
        ),
        (offline.RANDOM_PLAY, "in 1 maze (position only, memory rule off), Q-learning"),
    ],
)
def test_offlines_sentence_scores_and_replay_agree(seed, values, words):
    figure = Offline(seed=seed, runs=2, **values)
    picture = first_answer(figure)
    point = figure.outcome.points[bars(figure.settings)[figure.learner]]
    seen, unseen = percent(point.seen.value), percent(point.unseen.value)
    assert words in picture["status"]
    assert f"{seen} of its tests there, and {unseen} in new mazes" in picture["status"]
    assert stats(picture["body"]) == {"of training mazes": seen, "of new mazes": unseen}

    *during, ending = commentary(picture["body"])
    assert all(re.fullmatch(r"Run \d, test \d+\. Step \d+\.", line) for line in during)
    is_solved = bool(re.search(f"reaches|Both|Only {LEARNERS[figure.learner]}", ending))
    solved, failed = (picture["body"].rfind(MARKS[name]) for name in ("solved", "failed"))
    assert (solved > failed) == is_solved  # its mark is drawn last, over the baseline's
    if "reaches" in ending:
        assert ending.endswith(f"of 80 tests ({seen if figure.watch == 'seen' else unseen}).")


@pytest.mark.parametrize("seed", [31, 34])
def test_remedies_sentence_scores_and_replay_agree(seed):
    rows = {(r["remedy"], r["n"]): r for r in sim.experiment("remedies", seed=seed, runs=1).rows}
    for (remedy, n), row in rows.items():
        if n not in (1, 16):
            continue
        picture = show("remedies", seed=seed, runs=1, remedy=remedy, n=n)
        status, ending = picture["status"], commentary(picture["body"])[-1]
        assert f"from {percent(row['baseline'])} to {percent(row['unseen'])} in new" in status
        assert ("a gain of" in status) == (points(row["gain_low"]) > 0)
        assert ("a loss of" in status) == (points(row["gain_high"]) < 0)
        assert "a gain of" not in status or "Only the remedy solves it" in ending
        goals = 2 if "Both" in ending else 0 if "Neither" in ending else 1
        assert picture["body"].count(MARKS["solved"]) == goals
        assert ("new goals only" in stats(picture["body"])) == (remedy == "imagined")


@pytest.mark.parametrize(
    ("gain", "shown"),
    [((0.05, 0.01, 0.09), 3), ((-0.05, -0.09, -0.01), 0), ((0.05, 0, 0.1), 1), ((0.5, -0.1, 1), 3)],
)
def test_the_replay_shows_the_effect_or_else_the_commonest_outcome(gain, shown):
    outcomes = [(True, False), (True, True), (True, True), (False, True)]
    assert comparing.telling(outcomes, Estimate(*gain)) == shown


def test_every_way_on_from_random_play_gives_back_the_senses():
    figure = Offline(**QUICK)
    figure.take(sets_of("Try random play", first_answer(figure)["body"]))
    body = first_answer(figure)["body"]
    assert (figure.senses, figure.memory) == ("position", False)
    expert = json.loads(unescape(re.search(r'value="expert"[^>]*data-set="(.*?)"', body)[1]))
    labels = ("Back to the usual lab", "Next: let it practise instead")
    for sets in (expert, *(sets_of(label, body) for label in labels)):
        assert (sets["senses"], sets["memory"], sets["n"]) == ("local", "1", "40")


@pytest.mark.parametrize("viewer", [Offline, Remedies])
def test_a_guess_stands_only_beside_the_result_it_is_about(viewer):
    asked, other = (first_answer(viewer(**QUICK, **values))["body"] for values in ({}, {"n": 4}))
    assert "<span>your guess" in asked and "<span>your guess" not in other


def test_a_link_is_moved_to_the_nearest_result():
    assert Offline(checkpoint=5000).checkpoint == 4000
    assert (Remedies(n=50).n, Remedies(n=50, learner="wide").n) == (64, 16)
    assert Remedies(remedy="symmetry", learner="wide").remedy == "imagined"


def test_every_learner_and_remedy_is_offered():
    assert list(offline.METHODS) == list(LEARNERS)
    offered = [
        remedies.remedies.comparisons(Remedies(learner=n).settings) for n in ("votes", "wide")
    ]
    assert {*offered[0], *offered[1]} == set(remedies.REMEDIES)


# What the prose says must be true of the page as it opens. tests/sim/experiments has other mazes.
def table(name, *key):
    return {tuple(row[column] for column in key): row for row in sim.experiment(name).rows}


def test_the_offline_prose():
    rows = table("offline", "learner", "n", "transitions")
    cloning = rows["bc", 40, 10_000]
    others = (rows[name, 40, 10_000] for name in bars(offline.Settings()))
    assert all(row["unseen"] < cloning["unseen_high"] for row in others)
    assert rows["bc", 4, 40_000]["unseen"] == pytest.approx(rows["bc", 4, 4000]["unseen"], abs=0.03)
    assert rows["bc", 64, 4000]["unseen"] > 0.75
    early, late = ([rows[name, 40, at] for name in ("bc", "reinforce")] for at in (1000, 160_000))
    assert early[0]["seen"] > early[1]["seen"] and late[0]["seen"] < late[1]["seen"]
    assert late[1]["unseen"] < late[0]["unseen_high"]
    for checkpoint, words in ((1000, "cloning leads."), (160_000, "neither clearly leads.")):
        body = show("offline", checkpoint=checkpoint)["body"]
        assert re.search(r"In new mazes, cloning solves [^:]*: ([^<]*)", body)[1] == words


def test_random_play_in_one_maze_as_the_button_sets_it():
    figure = Offline(**offline.RANDOM_PLAY)
    assert "Only Q-learning solves it" in commentary(first_answer(figure)["body"])[-1]
    cloning, q_learning = (figure.outcome.points[bars(figure.settings)[n]] for n in ("bc", "q"))
    assert cloning.seen.value < 0.1 and q_learning.seen.value > 0.5 > 0.05 > q_learning.unseen.value


def test_the_remedies_prose():
    rows = table("remedies", "remedy", "n")
    assert rows["symmetry", 1]["unseen"] > 2 * rows["symmetry", 1]["baseline"]
    assert min(rows[name, 8]["gain_low"] for name in ("more-mazes", "symmetry", "imagined")) > 0.05
    assert rows["action-noise", 1]["gain"] < 0.06
    assert all(row["gain"] < 0.07 for (remedy, _), row in rows.items() if remedy == "regret")
    assert rows["committee", 8]["gain_high"] < 0 < rows["committee-no-memory", 8]["gain_low"]
    imagined = rows["imagined", 1]
    assert imagined["unseen"] == pytest.approx(rows["imagined", 64]["baseline"], abs=0.04)
    assert imagined["new_goals"] - imagined["baseline"] > imagined["gain"] / 2
