import json
import re
from html import unescape

import pytest

import mazegap
from mazegap import Context
from sim.formats.rounding import percent, signed_points
from tests.episodes.showing import show, words


def rows_of(**settings):
    rows = mazegap.experiment("context", **settings).rows
    return {(row["n"], row["burstiness"], row["demonstration"]): row for row in rows}


@pytest.mark.parametrize("start", ["same", "other"])
@pytest.mark.parametrize("demonstration", ["own", "other"])
@pytest.mark.parametrize(("n", "burstiness"), [(256, 1), (256, 0), (4, 0.5)])
def test_every_step_and_its_film_are_of_the_settings(n, burstiness, demonstration, start):
    tables = {at: rows_of(runs=1, start=at) for at in ("same", "other")}
    row, own, wrong = (tables[start][n, burstiness, k] for k in (demonstration, "own", "other"))
    values = {"n": n, "burstiness": burstiness, "demonstration": demonstration, "start": start}
    copies, handed, bursty, varied, elsewhere = (
        show("context", runs=1, pick=8, step=step.name, **values) for step in Context.STEPS
    )
    assert copies["answer"] == handed["answer"]
    assert f"route in {percent(row['perfect'])} of new mazes." in handed["answer"]
    assert ("wrong" in handed["answer"]) == (demonstration == "other")
    assert (f"{n} mazes at {burstiness:.0%}" in handed["answer"]) == (burstiness < 1)
    assert f"route in {percent(own['perfect'])} of new mazes." in bursty["answer"]
    assert f"one: {signed_points(own['perfect'] - wrong['perfect'])} (" in bursty["numbers"]
    assert (
        f"in {percent(row['seen_perfect'])} of those, and in {percent(row['perfect'])} of new"
        in varied["answer"]
    )
    same, other = (
        percent(each[n, burstiness, demonstration]["perfect"]) for each in tables.values()
    )
    assert f"{same} of new mazes from the same start, and {other} from" in elsewhere["answer"]
    is_copying = (n, burstiness, demonstration) == (256, 1, "own")
    assert ("just one route" in elsewhere["answer"]) == is_copying
    assert bool(copies["outcome"]) == (is_copying and start == "same")
    assert words(copies["numbers"]).endswith(
        f"Random walker {percent(row['untrained_perfect'])}, "
        f"Compass follower {percent(row['compass_perfect'])}."
    )

    picture = copies["picture"]
    tracks = [json.loads(unescape(each)) for each in re.findall(r'data-frames="(.*?)"', picture)]
    assert [len(*track.values()) for track in tracks] == [copies["film"]["length"] + 1] * 3
    shortest = [int(steps) for steps in re.findall(r"shortest route has (\d+)", picture)]
    assert len(shortest) == 1 + (demonstration == "other")
    if 'data-ends="cheer"' not in picture:
        ending, share = "ran out of steps", 1 - row["unseen"]
    elif copies["film"]["length"] == shortest[-1]:
        ending, share = "a shortest route", row["perfect"]
    else:
        ending, share = "a longer route", row["unseen"] - row["perfect"]
    assert words(picture).endswith(f"{ending}, as in {round(100 * share)} of its 100 new mazes.")


def test_the_watched_maze_stays_from_step_to_step():
    steps = ("copies", "wrong", "varied", "elsewhere")
    pictures = [show("context", runs=1, step=step)["picture"] for step in steps]
    assert len({re.search(r"New maze \d", picture)[0] for picture in pictures}) == 1


def test_the_agent_on_screen_is_trained_first_and_a_partial_result_says_so():
    figure = Context(seed=77, n=3, burstiness=0.3)
    for is_early, ending in [
        (True, "It is still training: that is after 100 of 700 batches."),
        (False, "That is after 1 of 3 runs."),
    ]:
        while figure.outcome is None or figure.outcome.is_early != is_early:
            figure.work(0)
        assert list(figure.outcome.points) == [(3, 0.3)]
        for step in figure.STEPS:
            answer = figure.scene(step=step.name).answer
            assert answer.endswith(f"It trained on 3 mazes at 30% burstiness. {ending}")


def test_the_closing_prose_is_what_the_steps_show():
    rows, elsewhere = rows_of(), rows_of(start="other")[256, 1, "own"]
    perfect = {key: row["perfect"] for key, row in rows.items()}
    assert perfect[256, 1, "own"] > 0.95  # "in nearly every new maze"
    assert abs(perfect[256, 0, "own"] - perfect[256, 0, "other"]) < 0.03  # "learns to ignore it"
    assert perfect[256, 1, "other"] < perfect[256, 0, "other"] - 0.2  # "leads it astray"
    assert rows[4, 1, "own"]["seen_perfect"] == 1 and perfect[4, 1, "own"] < 0.2  # "seldom"
    assert elsewhere["perfect"] <= elsewhere["compass_perfect"]  # "no better than the Compass"
