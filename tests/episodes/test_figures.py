"""The Viewers, without a browser."""

import math
from xml.etree import ElementTree

import pytest

import sim
from episodes import CATALOGUE
from sim.formats.code import encode

OWN_MAZES = {
    "SG": None,
    "S#G": "no route",
    "S#\n#G": "no route",
    "G.#S": "no route",
    "S" + "." * 126 + "G": None,
    "\n".join(["S" + "." * 19, *["." * 20] * 18, "." * 19 + "G"]): None,
}


def show(name, **values):
    return CATALOGUE.figure(name).work_on(values, math.inf)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("home-field", {}),
        ("home-field", {"learner": "q-learning"}),
        ("maze-swap", {"batch": "1"}),
        ("race", {"third": "1", "bare": "1"}),
    ],
)
@pytest.mark.parametrize("maze", OWN_MAZES, ids=range(len(OWN_MAZES)))
def test_any_own_maze_draws(name, settings, maze):
    status = show(name, maze=encode(sim.read_maze(maze)), **settings)["regions"]["status"]
    assert ("no route" in status) == bool(OWN_MAZES[maze])
    if name != "home-field" and not OWN_MAZES[maze]:
        assert "counted from the top left" in status


@pytest.mark.parametrize("name", CATALOGUE.episodes)
def test_the_image_is_an_svg_file_with_the_result(name):
    figure = CATALOGUE.figure(name)
    status = figure.work_on({}, math.inf)["regions"]["status"]
    image = figure.image("Title")
    assert status[:30] in "".join(ElementTree.fromstring(image).itertext())
    assert "var(" not in image


def test_long_work_comes_in_slices_and_new_settings_drop_it():
    figure = CATALOGUE.figure("gap-chart")
    replies = [figure.work_on({"runs": "50"}, 0) for _ in range(5)]
    assert all(reply["more"] for reply in replies)
    while (reply := figure.work_on({"runs": "1"}, 0))["more"]:
        pass
    assert reply["regions"]["csv"] == sim.experiment("gap-chart", runs=1).to_csv()


def test_a_view_setting_runs_nothing():
    figure = CATALOGUE.figure("diversity-dial")
    figure.work_on({"n": "4"}, math.inf)
    result = figure.result
    assert "Held-out maze 2" in figure.work_on({"n": "4", "pick": "2"})["regions"]["body"]
    assert figure.result is result


def test_a_bad_value_falls_back_alone():
    reply = show("race", draw="501", third="1")
    assert (reply["values"]["draw"], reply["values"]["third"]) == ("1", "1")
    assert reply["notes"] == [
        "In the link, draw must be a whole number from 1 to 500, not '501'. Using 1."
    ]


def test_an_exception_is_answered_and_the_figure_recovers(monkeypatch):
    figure, request = CATALOGUE.figure("race"), {"task": "show", "values": {}}
    with monkeypatch.context() as patch:
        patch.setattr(figure, "draw", lambda *_: 1 / 0)
        while (reply := figure.answer(request)).get("more"):
            pass
        assert reply["error"].startswith("ZeroDivisionError")
    assert "Race 1" in figure.work_on({}, math.inf)["regions"]["status"]


def test_a_maze_with_no_route_has_no_score():
    row = sim.experiment("home-field", maze=sim.read_maze("S#G")).rows[0]
    assert (row["ending"], row["seen"], row["compass"]) == ("no route", None, None)


def test_a_value_between_a_labs_stops_is_moved_with_a_note():
    moved = CATALOGUE.figure("remedies").work_on({"n": "48"}, 0)
    assert moved["notes"] == ["In the link, n has no result at 48. Using 64."]
    usual = CATALOGUE.figure("shift-test").work_on({"shift": "shove"}, 0)
    assert (usual["values"]["level"], usual["notes"]) == ("4", [])
