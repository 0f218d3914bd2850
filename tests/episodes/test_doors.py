import json
import re
from html import unescape

import pytest

from episodes import CATALOGUE
from episodes.labs.doors import POLICIES
from sim.experiments.doors import FirstRun, Shown, measure
from sim.world.doors import fitting, rooms
from tests.episodes.showing import show


@pytest.mark.parametrize("seed", range(20))
def test_the_room_stays_as_training_rooms_are_added_and_rules_only_fall(seed):
    shown = [Shown(measure(FirstRun(seed)), n, 1) for n in range(1, 9)]
    for n, each in enumerate(shown, start=1):
        assert (each.sign == shown[0].sign).all()
        assert (each.fits == fitting(rooms(seed, "train", n))).all()
        assert each.votes[each.door]
        assert all(len(set(each.tries(p, 8))) == 1 or p != "greedy" for p in POLICIES)
    at_first = shown[2]
    assert (at_first.tries("greedy", 8)[-1] != at_first.door) == bool(at_first.fooled)


@pytest.mark.parametrize(("n", "room"), [(1, 1), (3, 40), (8, 2)])
def test_the_picture_shows_the_rules_that_fit(n, room):
    picture = show("doors", n=n, room=room, runs=10)
    body, left = unescape(picture["body"]), fitting(rooms(1, "train", n)).sum()
    assert body.count('data-tip="Read row') == left
    assert sum(map(int, re.findall(r"<b>(\d+)</b> vote", body))) == left
    assert picture["asks"][1].startswith(f"{left} of the 384 rules")
    assert body.count(" opened.") == n
    game = json.loads(unescape(re.search(r'data-doors="(.*?)"', picture["body"])[1]))
    assert re.search(rf"Eliminate tries [A-D, ]*{'ABCD'[game['door']]}\. Out", body)


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"n": 2}, "less than"), ({"n": 8}, "more than"), ({"n": 4, "runs": 3}, "not clearly")],
)
def test_the_sentence_follows_the_returns(settings, words):
    status = show("doors", **settings)["status"]
    assert words in status
    assert "%" not in status


@pytest.mark.parametrize("name", CATALOGUE.labs)
def test_every_lab_has_a_question_for_the_index(name):
    assert re.search(
        r"<!-- question -->\n.{20,70}\?\n", CATALOGUE.viewer(name).prose_file.read_text("utf-8")
    )
