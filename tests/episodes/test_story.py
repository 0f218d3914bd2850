"""The opening, home field, maze swap and the race, without a browser."""

import json
import re
from html import unescape
from xml.etree import ElementTree

import pytest

import mazegap
from episodes import opening
from mazegap import HomeField, MazeSwap, Race
from sim.experiments import home_field
from sim.formats.code import encode
from tests.episodes.showing import show, stats

SEEDS = (2, 7, 101)
ROOM = "\n".join(["S" + "." * 19, *["." * 20] * 18, "." * 19 + "G"])
HAS_ROUTE = {"SG": 1, "S#G": 0, "S#\n#G": 0, "G.#S": 0, "S" + "." * 126 + "G": 1, ROOM: 1}


def attributes(name, markup):
    return [unescape(found) for found in re.findall(f'{name}="([^"]*)"', markup)]


def sentence_at(frame, picture):
    early = picture["film"]["early"]
    return next((words for last, words in early if frame <= last), picture["answer"])


def numbers_at(frame, picture):
    tracks = [json.loads(track)["text"] for track in attributes("data-frames", picture["numbers"])]
    return [texts[min(frame, len(texts) - 1)] for texts in tracks]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("home-field", {}),
        ("home-field", {"learner": "q-learning", "stage": 0}),
        ("maze-swap", {"batch": 1}),
        ("maze-swap", {"stage": 0}),
        ("race", {"third": True, "bare": True, "you": True}),
        ("race", {"final": True}),
    ],
)
@pytest.mark.parametrize("maze", HAS_ROUTE, ids=range(len(HAS_ROUTE)))
def test_any_own_maze_draws(name, settings, maze):
    picture = show(name, maze=encode(mazegap.read_maze(maze)), **settings)
    assert ("no route" in picture["answer"]) != HAS_ROUTE[maze]
    assert ("data-canvas" in picture["picture"]) != ("stage" in settings), "asking opens no editor"
    assert len(picture["picture"]) < 200_000
    if name != "home-field" and HAS_ROUTE[maze]:
        assert ("counted from the top left" in picture["answer"]) != ("final" in settings)


@pytest.mark.parametrize("viewer", [HomeField, MazeSwap, Race])
def test_a_maze_without_ends_has_no_result(viewer):
    figure = viewer(maze=encode(mazegap.read_maze("SG.")), ask="both")
    assert figure.run() is None
    picture = figure.picture()
    assert picture["answer"].startswith("Where is the start?")
    assert not (picture["exports"] or picture["film"])
    assert "1 step" not in str(picture)
    figure.ask = "none"
    assert figure.run().rows


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("learner", ["value-iteration", "q-learning"])
def test_home_field_says_only_what_has_happened(learner, seed):
    picture = show("home-field", step="home", seed=seed, learner=learner, draw=1)
    row = mazegap.experiment("home-field", seed=seed, learner=learner, draw=1).rows[0]
    trained, last = picture["film"]["asking"], picture["film"]["length"]
    assert last - trained == row["steps"]
    assert "under way" in sentence_at(trained - 1, picture)
    assert "ready to run" in sentence_at(trained, picture)
    assert "goal" not in sentence_at(last - 1, picture)
    assert re.search(
        rf"shortest route, of {row['shortest']} |in {row['shortest']} steps, a", picture["answer"]
    )
    assert picture["numbers"].startswith('<div class="if-told">'), "the score waits for the end"


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("home-field", {}),
        ("maze-swap", {"draw": 9}),
        ("maze-swap", {"batch": 1}),
        ("diversity-dial", {"n": 4}),
        ("race", {"batch": 1}),
    ],
)
def test_each_baseline_stands_under_its_own_name(name, settings):
    row = mazegap.experiment(name, seed=7, **settings).rows[-1]
    walker, compass = (round(100 * row[column]) for column in ("untrained", "compass"))
    assert walker != compass
    said = show(name, seed=7, **settings)["more"]
    assert f"Random walker {walker}%, Compass follower {compass}%." in said


def test_q_learning_says_when_it_has_reached_its_limit(monkeypatch):
    monkeypatch.setattr(home_field, "MOST_STEPS", 10)
    picture = show(
        "home-field", seed=987, learner="q-learning", maze=encode(mazegap.read_maze(ROOM))
    )
    assert "all its 2,000,000 steps before it settled" in picture["answer"]
    assert f"{2_000_000:,} steps" in HomeField.prose_file.read_text("utf-8")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_swap_counts_a_maze_when_its_end_is_shown(seed):
    solved = 0
    for draw in range(1, 9):
        picture = show("maze-swap", seed=seed, draw=draw)
        steps = int(
            re.search(r"(\d+) step|the very start|where it starts", picture["answer"])[1] or 1
        )
        assert picture["film"]["length"] == steps
        assert "following the arrows" in sentence_at(steps - 1, picture)
        assert numbers_at(steps - 1, picture) == [f"{solved} of {draw - 1}"]
        solved += "reached the goal" in sentence_at(steps, picture)
        assert numbers_at(steps, picture) == [f"{solved} of {draw}"]
    for walls in ("home", "one-wall"):
        assert not stats(show("maze-swap", seed=seed, step="swap", walls=walls)["numbers"])


@pytest.mark.parametrize(
    "settings",
    [*({"seed": seed} for seed in SEEDS), {"bare": True, "third": True}, {"final": True}],
)
def test_a_race_is_called_when_it_is_decided(settings):
    for draw in range(1, 9):
        figure = Race(draw=draw, **settings)
        figure.run()
        picture, shown = show("race", draw=draw, **settings), figure.outcome.tests["shown"]
        attempts = {who: shown[who].attempt for who in figure.settings.pair}
        arrivals = {who: each.steps[0] for who, each in attempts.items() if each.solved[0]}
        decided = min(arrivals.values(), default=max(each.steps[0] for each in attempts.values()))
        winners = [who for who, steps in arrivals.items() if steps == decided]
        expected = f"Winner: {winners[0]}.*, in {decided} " if winners else "Neither"
        expected = f"They tie, at {decided} " if len(winners) == 2 else expected
        assert re.match(f"(?i){expected}", sentence_at(decided, picture))
        assert sentence_at(decided - 1, picture) == "They are off."
        if settings.get("final"):  # its scoreboard is of the hundred races in its sentence
            board = [int(count) for count in re.findall(r"<b[^>]*>(\d+)</b>", picture["numbers"])]
            said = "Wide view {}, Compass follower {}.".format(*board)
            assert sum(board) == 100 and sentence_at(decided, picture).endswith(said)
            continue
        [before], [after] = (numbers_at(frame, picture) for frame in (decided - 1, decided))
        assert after == before + 1


@pytest.mark.parametrize("viewer", [MazeSwap, Race])
def test_a_second_hundred_says_so_and_its_slide_shows_the_hundred(viewer):
    first, second = viewer(batch=1), viewer(batch=2)
    rows = first.run().rows[-1], second.run().rows[-1]
    counts = [round(100 * row.get("solved", row.get("generalist_wins"))) for row in rows]
    assert (first.scene().outcome, second.scene().outcome) == (str(counts[0]), None)
    assert "101 to 200" in second.scene().answer
    assert re.search(rf"(solves|Generalist) {counts[1]}\b", second.scene().answer)
    assert {"batch": 1} in second.controls().moves
    boards = ElementTree.fromstring(second.image("Title")).findall(".//*[@class='board']")
    assert len(boards if viewer is MazeSwap else boards[0]) == 100


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fog_holds_the_same_maze_and_budget_and_no_more_than_is_sensed(seed):
    picture = show("race", seed=seed, draw=3, you=True)
    course = json.loads(attributes("data-fog", picture["picture"])[0])
    maze = mazegap.generate_mazes(3, seed=seed, split="test")[2]
    assert course["budget"] == 2 * maze.shortest
    for place, tile in course["tiles"].items():
        col, row = map(int, place.split(","))
        beside = [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]
        assert tile["to"] == [None if maze.walls[r, c] else f"{c},{r}" for r, c in beside]
        assert [way in tile["says"] for way in ("Up", "Right", "Down", "Left")] == [
            *map(bool, tile["to"])
        ]
        down, right = maze.goal[0] - row, maze.goal[1] - col
        hour = int(re.search(r"(\d+) o’clock", tile["says"])[1])
        if down or right:
            assert (tile["angle"] < 0, abs(tile["angle"]) < 90) == (right < 0, down < 0)
            assert (6 < hour < 12, not 3 <= hour <= 9) == (right < 0, down < 0)
    assert len({tile["angle"] for tile in course["tiles"].values()}) <= 13
    times = stats(picture["numbers"])
    best = min(int(times[who].replace("–", "1000")) for who in ("Generalist", "Specialist"))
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
        assert ("is open" in words) == bool(mazegap.Maze(walls, maze.start, maze.goal).shortest)
