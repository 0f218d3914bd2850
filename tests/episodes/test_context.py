import json
import re
from html import unescape

import pytest

from episodes import Context
from sim.formats.rounding import percent
from tests.episodes.showing import show


@pytest.mark.parametrize("demonstration", ["own", "other"])
@pytest.mark.parametrize(("n", "burstiness"), [(256, 1), (256, 0), (4, 0.5)])
def test_the_sentence_and_the_film_are_of_the_settings(n, burstiness, demonstration):
    figure = Context(runs=1, n=n, burstiness=burstiness, demonstration=demonstration, pick=8)
    rows = {(row["n"], row["burstiness"], row["demonstration"]): row for row in figure.run().rows}
    picture = figure.picture()
    assert percent(rows[n, burstiness, demonstration]["perfect"]) in picture["status"]

    body = picture["body"]
    tracks = [json.loads(unescape(each)) for each in re.findall(r'data-frames="(.*?)"', body)]
    length = int(re.search(r'data-length="(\d+)"', body)[1])
    assert [len(*track.values()) for track in tracks] == [length + 1] * 3
    shown, walked = re.findall(r"Maze of .*? steps\.", body)
    assert (shown == walked) == (demonstration == "own")


def test_the_watched_maze_stays_as_the_dials_move():
    changes = ({}, {"n": 4}, {"burstiness": 0}, {"demonstration": "other"})
    bodies = [show("context", runs=1, **change)["body"] for change in changes]
    assert len({re.search(r"Agent in new maze \d", body)[0] for body in bodies}) == 1


def test_the_agent_on_screen_is_trained_first_and_a_partial_result_says_so():
    figure = Context(seed=77, n=3, burstiness=0.3)
    while figure.outcome is None:
        figure.work(0)
    assert list(figure.outcome.points) == [(3, 0.3)]
    status = figure.picture()["status"]
    assert status.startswith("Trained on 3 mazes at 30% burstiness")
    assert status.endswith("after 1 of 3 runs.")
