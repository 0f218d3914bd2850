"""The opening, home field, maze swap and the race, without a browser."""

import json
import re
from html import unescape
from xml.etree import ElementTree

import pytest

import sim
from episodes import HomeField, MazeSwap, Race, opening
from sim.experiments import home_field
from sim.formats.code import encode
from tests.episodes.showing import show

SEEDS = (2, 7, 101)
ROOM = "\n".join(["S" + "." * 19, *["." * 20] * 18, "." * 19 + "G"])
HAS_ROUTE = {"SG": 1, "S#G": 0, "S#\n#G": 0, "G.#S": 0, "S" + "." * 126 + "G": 1, ROOM: 1}


def attributes(name, markup):
    return [unescape(found) for found in re.findall(f'{name}="([^"]*)"', markup)]


def sentence_at(frame, picture):
    early = json.loads(attributes("data-early", picture["body"])[0])
    return next((words for last, words in early if frame <= last), picture["status"])


def texts_at(frame, picture):
    tracks = [json.loads(track) for track in attributes("data-frames", picture["body"])]
    return [t["text"][min(frame, len(t["text"]) - 1)] for t in tracks if "text" in t]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("home-field", {}),
        ("home-field", {"learner": "q-learning"}),
        ("maze-swap", {"batch": 1}),
        ("race", {"third": True, "bare": True, "you": True}),
        ("race", {"final": True}),
    ],
)
@pytest.mark.parametrize("maze", HAS_ROUTE, ids=range(len(HAS_ROUTE)))
def test_any_own_maze_draws(name, settings, maze):
    picture = show(name, maze=encode(sim.read_maze(maze)), **settings)
    assert ("no route" in picture["status"]) != HAS_ROUTE[maze]
    assert len(picture["body"]) < 200_000
    if name != "home-field" and HAS_ROUTE[maze]:
        assert ("counted from the top left" in picture["status"]) != ("final" in settings)


@pytest.mark.parametrize("viewer", [HomeField, MazeSwap, Race])
def test_a_maze_without_ends_has_no_result(viewer):
    figure = viewer(maze=encode(sim.read_maze("SG.")), ask="both")
    assert figure.run() is None
    picture = figure.picture()
    assert picture["status"].startswith("Where is the start?")
    assert not picture["exports"]
    assert not re.search(r"1 step|data-early", picture["body"] + picture["csv"])
    figure.ask = "none"
    assert figure.run().rows


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("learner", ["value-iteration", "q-learning"])
def test_home_field_says_only_what_has_happened(learner, seed):
    picture = show("home-field", seed=seed, learner=learner, draw=1)
    row = sim.experiment("home-field", seed=seed, learner=learner, draw=1).rows[0]
    trained, last = json.loads(attributes("data-play", picture["body"])[1])
    assert last - trained == row["steps"]
    assert "under way" in sentence_at(trained - 1, picture)
    assert re.match(f"After {row['rounds']} .* it has its arrows", sentence_at(trained, picture))
    assert "goal" not in sentence_at(last - 1, picture)
    assert f"in {row['shortest']} steps, a shortest route" in sentence_at(last, picture)
    assert "100%" not in texts_at(trained - 1, picture)


def test_q_learning_says_when_it_has_reached_its_limit(monkeypatch):
    monkeypatch.setattr(home_field, "MOST_STEPS", 10)
    picture = show("home-field", seed=987, learner="q-learning", maze=encode(sim.read_maze(ROOM)))
    assert "limit of 2,000,000 steps before it settled" in picture["status"]
    assert f"{2_000_000:,} steps" in HomeField.prose_file.read_text("utf-8")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_swap_counts_a_maze_when_its_end_is_shown(seed):
    solved = 0
    for draw in range(1, 9):
        picture = show("maze-swap", seed=seed, draw=draw)
        steps = int(re.search(r"(\d+) step|at the very start", picture["status"])[1] or 0)
        if steps:
            assert "following the arrows" in sentence_at(steps - 1, picture)
            assert f"{solved} of {draw - 1}" in texts_at(steps - 1, picture)
        solved += "reached the goal" in sentence_at(steps, picture)
        counted = f"mazes 1 to {draw}" if draw > 1 else "maze 1"
        assert texts_at(steps, picture) == [f"{solved} of {draw}", f"new mazes solved ({counted})"]
    for walls in ("home", "one-wall"):
        assert "new mazes solved" not in show("maze-swap", seed=seed, walls=walls)["body"]


@pytest.mark.parametrize(
    "settings",
    [*({"seed": seed} for seed in SEEDS), {"bare": True, "third": True}, {"final": True}],
)
def test_a_race_is_called_when_it_is_decided(settings):
    for draw in range(1, 9):
        figure = Race(draw=draw, **settings)
        figure.run()
        picture, shown = figure.picture(), figure.outcome.tests["shown"]
        attempts = {who: shown[who].attempt for who in figure.settings.pair}
        arrivals = {who: each.steps[0] for who, each in attempts.items() if each.solved[0]}
        decided = min(arrivals.values(), default=max(each.steps[0] for each in attempts.values()))
        winners = [who for who, steps in arrivals.items() if steps == decided]
        expected = f"the {winners[0]}.* wins in {decided} " if winners else "neither"
        expected = f"they tie at {decided} " if len(winners) == 2 else expected
        assert re.match(f"(?i)Race {draw}: {expected}", sentence_at(decided, picture))
        assert sentence_at(decided - 1, picture) == "They are off."
        before, after = (texts_at(frame, picture)[-1] for frame in (decided - 1, decided))
        assert after == before + 1


@pytest.mark.parametrize(("viewer", "noun"), [(MazeSwap, "mazes"), (Race, "races")])
def test_a_second_hundred_says_so_and_its_slide_shows_the_hundred(viewer, noun):
    first, second = viewer(batch=1), viewer(batch=2)
    row = second.run().rows[-1]
    first.run()
    assert "Another" not in first.picture()["status"] + first.picture()["body"]
    status = second.picture()["status"]
    assert status.startswith(f"Another hundred ({noun} 101 to 200)")
    assert f" {round(100 * row.get('solved', row.get('generalist_wins')))} " in status
    assert {"batch": 1} in second.moves()
    boards = ElementTree.fromstring(second.image("Title")).findall(".//*[@class='board']")
    assert len(boards if viewer is MazeSwap else boards[0]) == 100


@pytest.mark.parametrize("viewer", [MazeSwap, Race])
def test_every_button_on_the_default_path_leads_to_listed_settings(viewer):
    figure = viewer()
    listed = {figure.Settings(**each) for group in figure.default_path() for each in group}
    ends = {"draw": 11, "wall": 11, "batch": 3, "bare": True, "third": True}
    assert figure.settings in listed
    for settings in (each for each in listed if each.draw in (1, 9)):
        figure.param.update(settings.values())
        figure.run()
        for move in figure.moves():
            if not move.items() & ends.items():
                assert figure.Settings(**settings.values() | move) in listed


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fog_holds_the_same_maze_and_budget_and_no_more_than_is_sensed(seed):
    picture = show("race", seed=seed, draw=3, you=True)
    course = json.loads(attributes("data-fog", picture["body"])[0])
    maze = sim.generate_mazes(3, seed=seed, split="test")[2]
    assert course["budget"] == 2 * maze.shortest
    for place, tile in course["tiles"].items():
        col, row = map(int, place.split(","))
        beside = [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]
        assert tile["to"] == [None if maze.walls[r, c] else f"{c},{r}" for r, c in beside]
        down, right = maze.goal[0] - row, maze.goal[1] - col
        pointing = tile["says"].split(".")[0]
        ways = {"up": down < 0, "down": down > 0, "left": right < 0, "right": right > 0}
        assert {way: way in pointing for way in ways} == ways
        if down or right:
            assert (tile["angle"] < 0, abs(tile["angle"]) < 90) == (right < 0, down < 0)
    assert len({tile["angle"] for tile in course["tiles"].values()}) <= 13
    assert "wins" not in picture["status"] + picture["body"]
    best = min(map(int, re.findall(r"goal in (\d+)", course["others"])), default=1000)
    for steps, words in course["arrivals"].items():
        assert ("You win" in words, "tie" in words) == (int(steps) < best, int(steps) == best)


@pytest.mark.parametrize("seed", [1, *SEEDS])
def test_every_wall_of_the_opening_stops_the_agent_just_short_of_it(seed):
    markup, maze = opening.draw(seed), home_field.maze_a(seed)
    perfect, *says = attributes("data-says", markup)
    assert f"in {maze.shortest} steps" in perfect
    route = attributes("data-route", markup)[0].split()
    assert attributes("data-blocks", markup) == route[1:-1]
    for steps, (place, words) in enumerate(zip(route[1:-1], says, strict=True)):
        walls = maze.walls.copy()
        walls[tuple(map(int, reversed(place.split(","))))] = True
        assert (f"a wall after {steps} step" if steps else "a wall at the very start") in words
        assert ("is open" in words) == bool(sim.Maze(walls, maze.start, maze.goal).shortest)
