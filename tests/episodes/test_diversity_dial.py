"""The dial's words and buttons, without a browser."""

import html
import json
import re
from itertools import product
from xml.etree import ElementTree

import pytest

import sim
from episodes import DiversityDial
from tests.episodes.showing import show

OPTIONS = list(product(("both", "walls", "goals"), ("loopy", "binary-tree"), (1, 12)))


def tracks(body):
    return [json.loads(html.unescape(found)) for found in re.findall('data-frames="(.*?)"', body)]


@pytest.mark.parametrize(("seed", "options"), list(enumerate(OPTIONS)))
def test_the_words_are_of_the_table(seed, options):
    vary, mazes, n = options
    settings = {"seed": seed, "n": n, "vary": vary, "mazes": mazes, "memory": seed % 5 > 0}
    row, picture = (
        sim.experiment("diversity-dial", **settings).rows[0],
        show("diversity-dial", **settings),
    )
    solved, status = round(30 * row["unseen"]), picture["status"]
    assert re.match(rf"With {n} training mazes?\D* it solves {solved} of 30 new ones\.", status)
    assert ("the same goal" in status) == (n > 1 and vary == "walls")
    assert ("the same walls" in status) == (n > 1 and vary == "goals")
    assert status.endswith(f"follower solves {round(30 * row['compass'])}.") == (mazes != "loopy")
    assert picture["body"].count(': solved"') == solved
    shown = [int(rate) / 100 for rate in re.findall(r">(\d+)%</b>", picture["body"])]
    assert shown == pytest.approx([row["seen"], row["unseen"], row["recognized"]], abs=0.0051)


@pytest.mark.parametrize("senses", ["local", "position"])
def test_the_primer_shows_real_votes_which_grow_with_the_dial(senses):
    def primer(n):
        return show("diversity-dial", seed=4, n=n, senses=senses)["body"].split("</ol>")[0]

    few, many = ([int(v) for v in re.findall(r">(\d+)</text>", primer(n))] for n in (1, 64))
    assert len(few) == 4
    assert 0 < sum(few) < sum(many)
    assert all(before <= after for before, after in zip(few, many, strict=True))
    assert ("compass" in primer(1)) == (senses == "local")


def test_a_replay_counts_as_it_plays_and_runs_nothing():
    figure = DiversityDial(n=4)
    figure.run()
    outcome, figure.pick = figure.outcome, 2
    body = figure.picture()["body"]
    assert "Held-out maze 2" in body
    assert figure.outcome is outcome
    *_, reasons, without_votes, overruled = (track.get("text") for track in tracks(body))
    assert len(reasons) == outcome.unseen.steps[1] + 1
    for counts, words in ((without_votes, "no votes here"), (overruled, "has been before")):
        assert counts == [sum(words in each for each in reasons[:k]) for k in range(len(reasons))]
        assert counts[-1] > 0


def test_the_dial_and_its_follow_ups_never_leave_the_default_path():
    lists = DiversityDial().default_path()
    path = [settings for each in lists for settings in each]
    assert [len(each) for each in lists] == [20] * 6
    assert lists[0][0] == {"n": 1, "vary": "both", "mazes": "loopy"}
    for start in path[::17]:
        figure = DiversityDial(**start)
        figure.run()
        moves = [move for move in figure.moves() if move.keys() & start.keys()]
        assert len(moves) == 20 + 3 + 2 + 1
        for move in moves:
            assert start | {key: move[key] for key in move if move[key] != 0} in path


def test_the_image_is_an_svg_file_with_the_result():
    figure = DiversityDial()
    figure.run()
    image = figure.image("Title")
    assert figure.picture()["status"] in "".join(ElementTree.fromstring(image).itertext())
    assert "var(" not in image
