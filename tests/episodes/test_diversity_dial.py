"""The dial's words and buttons, without a browser."""

import html
import json
import re
from itertools import product
from xml.etree import ElementTree

import pytest

import mazegap
from mazegap import DiversityDial
from tests.episodes.showing import show, stats

OPTIONS = list(product(("both", "walls", "goals"), ("loopy", "binary-tree"), (1, 12)))


def tracks(body):
    return [json.loads(html.unescape(found)) for found in re.findall('data-frames="(.*?)"', body)]


@pytest.mark.parametrize(("seed", "options"), list(enumerate(OPTIONS)))
def test_the_words_are_of_the_table(seed, options):
    vary, mazes, n = options
    settings = {"seed": seed, "n": n, "vary": vary, "mazes": mazes, "memory": seed % 5 > 0}
    row = mazegap.experiment("diversity-dial", **settings).rows[0]
    for step in ("dial", "vary", "pattern"):
        picture = show("diversity-dial", step=step, **settings)
        solved, answer = round(30 * row["unseen"]), picture["answer"]
        assert re.match(rf"With {n} \D* it solves {solved} of 30 new", answer)
        assert ("one goal" in answer) == (n > 1 and vary == "walls")
        assert ("one set of walls" in answer) == (n > 1 and vary == "goals")
        assert answer.endswith(f"follower solves {round(30 * row['compass'])}.") == (
            step == "pattern"
        )
        assert picture["picture"].count(': solved"') == solved
        columns = {"solved in training": "seen", "held-out mazes solved": "unseen"}
        if mazes != "loopy":
            columns["Compass follower"] = "compass"
        assert stats(picture["numbers"]) == {
            name: f"{row[each]:.0%}" for name, each in columns.items()
        }
        assert f"In {row['recognized']:.0%} of its test steps" in picture["more"]
    invitation = show("diversity-dial", step="vary", **settings)["invitation"]
    assert ("both" in invitation) == (n > 1 and vary == "both")


@pytest.mark.parametrize("senses", ["local", "position"])
def test_the_primer_shows_real_votes_which_grow_with_the_dial(senses):
    def primer(n):
        return show("diversity-dial", seed=4, n=n, senses=senses)["picture"].split("</ol>")[0]

    few, many = ([int(v) for v in re.findall(r">(\d+)</text>", primer(n))] for n in (1, 64))
    assert len(few) == 4
    assert 0 < sum(few) < sum(many)
    assert all(before <= after for before, after in zip(few, many, strict=True))
    assert ("which way the goal lies" in primer(1)) == (senses == "local")


def test_a_replay_counts_as_it_plays_and_runs_nothing():
    figure = DiversityDial(n=4)
    figure.run()
    outcome, figure.pick = figure.outcome, 2
    scene = figure.scene()
    assert "Held-out maze 2" in str(scene.picture)
    assert figure.outcome is outcome
    reasons = [words for _, words in scene.film.early]
    assert len(reasons) == scene.film.length == outcome.unseen.steps[1]
    without_votes, overruled = (
        track["text"] for track in tracks(figure.picture()["regions"]["numbers"])
    )
    assert overruled == [
        sum("overrules" in each for each in reasons[:k]) for k in range(len(reasons) + 1)
    ]
    assert overruled[-1] > 0
    assert (
        without_votes[-1] == (~outcome.unseen.preferences[1, : len(reasons)].any(axis=1)).sum() > 0
    )


def test_the_image_is_an_svg_file_with_the_result():
    figure = DiversityDial()
    figure.run()
    image = figure.image("Title")
    assert figure.scene().answer in "".join(ElementTree.fromstring(image).itertext())
    assert "var(" not in image
