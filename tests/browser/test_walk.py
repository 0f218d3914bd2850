import os
from functools import cache, partial

import pytest

from episodes import CATALOGUE
from tests.browser.walking import EMBED, LAPTOP, PHONE, SCRIPT, Walk, let_python_in

PAGES = {
    "index.html": [name for name in CATALOGUE.names if name not in (*CATALOGUE.labs, "playground")],
    "labs.html": list(CATALOGUE.labs),
}


@pytest.fixture
def tabs(visit, host):
    """Opens a page for walking. Its twin for reloads is opened when it is first needed."""

    def open_both(path, size):
        options = {"viewport": {"width": size[0], "height": size[1]}, "has_touch": True}
        open_page = partial(visit, host.url + path, SCRIPT, warm=True, **options)
        return open_page(), cache(open_page)

    return open_both


def walk_through(tabs, path, names, seed, sizes, before, after, **options):
    page, twin = tabs(path, sizes[seed % len(sizes)])
    walks = [Walk(page, name, seed, sizes, twin, **options) for name in names]
    for walk in walks:
        walk.wander(before)
    if after:
        let_python_in(page)
        for walk in walks:
            walk.wander(after)


@pytest.mark.parametrize("path", ["index.html", pytest.param("labs.html", marks=pytest.mark.smoke)])
def test_a_short_walk_through_a_page(tabs, path):
    walk_through(tabs, path, PAGES[path], 0, (PHONE, LAPTOP), 5, 10, reloads=0.1)


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_a_short_walk_in_an_embed(tabs, name):
    walk_through(tabs, f"embed/{name}.html", [name], 0, (EMBED,), 10, 0, reloads=0.2)


SEEDS = [int(seed) for seed in os.environ.get("MAZEGAP_WALK_SEEDS", "1 2 3").split()]


@pytest.mark.smoke
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", CATALOGUE.names)
def test_a_long_walk(tabs, name, seed):
    sizes = PHONE, LAPTOP, EMBED
    walk_through(tabs, f"embed/{name}.html", [name], seed, sizes, 30, 90, patience=1)


# Faults that a walk would seldom meet by chance. Each move is checked as in any walk.


@pytest.fixture
def reader(tabs):
    def open_figure(name, query="", with_python=False):
        page, twin = tabs(f"embed/{name}.html?{query}", PHONE)
        if with_python:
            let_python_in(page)
        walk = Walk(page, name, 0, (PHONE,), twin, reloads=0)
        if "stage=7" in query:
            walk.asked, walk.had_prose = set(walk.steps), True
        return walk.at_hand()

    return open_figure


def test_a_link_with_a_maze_and_stage_0_asks_first(reader):
    with reader("maze-swap", "maze=1.5.7.0.34.EKkTwAA&stage=0") as walk:
        assert (walk.now.step, walk.now.phase) == ("swap", "asking")


def test_each_new_maze_is_played_and_counted_once(reader):
    with reader("maze-swap") as walk:
        walk.press("Run it", taps=2)
        for maze in range(2, 6):
            walk.wait()
            now = walk.press("New maze", taps=2)
            assert f" of {maze - now.isPlaying}solved" in now.words
        assert " of 5solved" in walk.wait().words


def test_the_final_leaves_the_first_scoreboard_alone(reader):
    with reader("race", "draw=3&stage=7") as walk:
        scores = walk.now.words
        walk.press("4. The final")
        walk.wait()
        walk.press("New race")
        assert walk.press("1. One race").words == scores


@pytest.mark.parametrize("name", ["maze-swap", "race"])
def test_the_editor_closes(reader, name):
    with reader(name) as walk:
        first = walk.now.step
        for button in ("Your own maze", "Close editor"):
            walk.press(button)
        assert (walk.now.step, walk.now.phase) == (first, "asking")


def test_a_reload_keeps_a_run_in_the_fog(reader):
    with reader("race", "step=you&stage=7") as walk:
        walk.reloads, start = 1, walk.now.played
        for at in ((0.9, 0.5), (0.5, 0.9), (0.1, 0.5), (0.5, 0.1)):
            walk.press("foggy", at=at)
        assert walk.now.played != start
        walk.make({"kind": "header", "name": "#race"})


@pytest.mark.parametrize(
    ("name", "query", "buttons"),
    [
        ("race", "step=you&stage=7", ["Give up"]),
        ("full-scale", "step=unlimited&stage=7", ["More", "Explore the chart"]),
    ],
)
def test_a_double_tap_does_not_press_the_button_that_takes_its_place(reader, name, query, buttons):
    with reader(name, query) as walk:
        for button in buttons[:-1]:
            walk.press(button)
        before = walk.now.values
        now = walk.press(buttons[-1], taps=2)
        assert now.values == before
        assert buttons[-1] not in [each["name"] for each in now.controls]


def test_what_needs_python_leaves_the_picture_and_a_way_back(reader):
    with reader("diversity-dial", "n=16&stage=7") as walk:
        before = walk.now
        now = walk.press("Maze 5:")
        assert (now.isHeld, now.isCurrent, "need Python" in now.sentence) == (True, False, True)
        now = walk.press("Go back")
        assert (now.values, now.sentence) == (before.values, before.sentence)


def test_a_chart_that_was_stopped_says_how_far_it_got(reader):
    with reader("gap-chart", "stage=7&step=gap", with_python=True) as walk:
        page = walk.page
        walk.press("More")
        page.evaluate("walk.wake(false)")
        page.get_by_role("button", name="Run with new mazes").click()
        page.evaluate("walk.wake(false), walk.pass(0.5)")  # one turn gets through
        page.get_by_role("button", name="Stop").click()
        page.evaluate("walk.wake(true)")
        walk.until("isSettled")
        assert walk.look().sentence == "Stopped before the end."
        assert page.get_by_role("button", name="Continue").is_visible()
