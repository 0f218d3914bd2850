import json
import re
from html import unescape

import numpy as np
import pytest

import mazegap
from episodes import CATALOGUE
from episodes.labs.doors import POLICIES
from sim.experiments.doors import FirstRun, Shown, measure
from sim.world.doors import fitting, predictions, rooms
from tests.episodes.showing import show, stats, words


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


@pytest.mark.parametrize(("n", "room"), [(1, 1), (3, 1), (3, 40), (5, 7), (8, 2)])
def test_the_steps_agree_with_the_rules_that_fit(n, room):
    first, policies, rules = (
        show("doors", step=step, n=n, room=room) for step in ("room", "policies", "rules")
    )
    fits, new = fitting(rooms(1, "train", n)), measure(FirstRun(1)).new
    votes = [np.bincount(each[fits], minlength=4) for each in predictions(new.signs)]
    here, door = votes[room - 1], new.doors[room - 1]

    assert re.findall(r"(\d+) vote", words(first["picture"])) == [*map(str, here)]
    assert first["picture"].count(" opened.") == n
    game = json.loads(unescape(re.search(r'data-doors="(.*?)"', first["picture"])[1]))
    assert game["doors"][room - 1] == door
    assert ("you could have known" in first["answer"]) == (np.count_nonzero(here) == 1)
    assert first["numbers"].count("This rule votes") == np.count_nonzero(here)
    for each in (first, rules):
        assert each["answer"].startswith(f"Of 384 possible rules, {fits.sum()} fit")
    assert rules["picture"].count('data-tip="Read row') == fits.sum()

    stuck = (np.argmax(votes, axis=1) != new.doors).sum()
    assert policies["answer"].endswith(f"stuck in {stuck} of 40 new rooms.")
    is_stuck = here.argmax() != door
    assert ("for ever" in policies["answer"]) == ("Stuck." in policies["picture"]) == is_stuck


@pytest.mark.parametrize(
    ("settings", "said"),
    [({"n": 3}, "does worse"), ({"n": 8}, "to beat"), ({"n": 4, "runs": 3}, "don't clearly")],
)
def test_the_sentence_follows_the_returns(settings, said):
    shown = show("doors", step="averages", **settings)
    assert said in shown["answer"]
    rows = mazegap.experiment("doors", runs=settings.get("runs", 200)).rows
    returns = {row["policy"]: row["unseen"] for row in rows if row["n"] == settings["n"]}
    for name, value in stats(shown["numbers"]).items():
        assert float(value) == pytest.approx(returns[name.lower()], abs=0.0051)


def test_the_prose():
    rows = {(row["policy"], row["n"]): row for row in mazegap.experiment("doors").rows}
    for n in (1, 2, 3):
        greedy, sample, eliminate, random = (rows[policy, n] for policy in POLICIES)
        assert greedy["seen"] == 1
        assert greedy["unseen_high"] < random["unseen"] < sample["unseen"] < eliminate["unseen"]
    assert all(rows[policy, 8]["unseen"] > 0.98 for policy in POLICIES if policy != "random")


@pytest.mark.parametrize("name", CATALOGUE.labs)
def test_every_lab_has_a_question_for_the_index(name):
    assert re.search(
        r"<!-- question -->\n.{20,70}\?\n", CATALOGUE.viewer(name).prose_file.read_text("utf-8")
    )
