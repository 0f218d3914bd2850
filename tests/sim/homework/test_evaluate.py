import csv
import io
import random
import runpy
import sys
from base64 import b64encode
from dataclasses import astuple
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import mazegap
from sim.agents import randomized as training
from sim.agents.controls import Untrained
from sim.homework import gap, student
from sim.mazes.generate import cached
from sim.mazes.maze import Mazes
from sim.measure import card
from sim.world.rollout import Ending, rollout

ROOT = Path(__file__).parents[3]
Votes = runpy.run_path(ROOT / "docs/examples/votes.py")["Votes"]
WallFollower = runpy.run_path(ROOT / "docs/examples/wall_follower.py")["WallFollower"]
CORRIDOR = Mazes.of([mazegap.Maze([[0, 0, 0, 0]], start=(0, 1), goal=(0, 3))])
quickly = partial(mazegap.evaluate, seed=7, runs=1, n=2)


def answering(answer):
    class Answers:
        def train(self, mazes, seed):
            pass

        def act(self, view):
            return answer(view) if callable(answer) else answer

    return Answers


def played(agent, mazes):
    return student.play(student.train(agent, mazes, 7), mazes, 7)


def rows_of(report, agent):
    return [{**row, "agent": None} for row in report.rows if row["agent"] == agent]


@pytest.fixture(scope="module")
def report():
    return mazegap.evaluate(Votes, seed=7, runs=2, n=[16, 1, 4])


def test_the_example_reproduces_the_generalist_and_the_gap_chart(report):
    assert rows_of(report, "yours") == rows_of(report, "generalist")
    chart = {row["n"]: row for row in mazegap.experiment("gap-chart", seed=7, runs=2).rows}
    assert [row["n"] for row in rows_of(report, "yours")] == [1, 4, 16]
    for row in rows_of(report, "yours"):
        for column in ("seen", "seen_low", "unseen", "unseen_high"):
            assert row[column] == chart[row["n"]][column]
        assert row["gap"] == row["seen"] - row["unseen"]
    for control in ("untrained", "compass"):
        assert [row["unseen"] for row in rows_of(report, control)] == [chart[1][control]]


def test_binary_tree_mazes_give_the_gap_charts_numbers():
    rows = rows_of(quickly(Votes, mazes="binary-tree"), "yours")
    chart = mazegap.experiment("gap-chart", seed=7, runs=1, mazes="binary-tree").rows
    assert [row["unseen"] for row in rows] == [row["unseen"] for row in chart if row["n"] == 2]


def test_a_test_seed_defeats_an_agent_that_makes_the_test_mazes_itself():
    def fits(maze, view):
        if maze.walls[view.position] or (view.step == 0 and view.position != maze.start):
            return False
        at = mazegap.View.at(maze, view.position)
        return (at.walls, at.compass) == (view.walls, view.compass)

    class Cheat:
        def learn(self, env, seed):
            self.mazes = mazegap.generate_mazes(40, seed=seed, split="test")

        def act(self, view):
            if view.step == 0:
                self.fitting = self.mazes
            self.fitting = [maze for maze in self.fitting if fits(maze, view)]
            if not self.fitting:
                return 0
            (row, col), distance = view.position, self.fitting[0].distance
            near = distance[[row - 1, row, row + 1, row], [col, col + 1, col, col - 1]]
            return int(np.argmax(near == distance[row, col] - 1))

    open_test, secret_test = quickly(Cheat), quickly(Cheat, test_seed=8)
    assert open_test.rows[0]["unseen"] == 1 > 0.2 > secret_test.rows[0]["unseen"]
    assert [row["seen"] for row in open_test.rows] == [row["seen"] for row in secret_test.rows]
    maze = mazegap.generate_mazes(1, seed=8, split="test")[0]
    assert str(secret_test.replay(0)).replace("o", ".").splitlines()[3:] == str(maze).splitlines()


def test_turned_trees_take_every_turn_and_the_told_seed_does_not_give_it_away():
    def turn(mazes):
        (found,) = {
            turns
            for turns in range(4)
            if not np.rot90(mazes.walls, -turns, (1, 2))[:, 1, 1:-1].any()
            and not np.rot90(mazes.walls, -turns, (1, 2))[:, 1:-1, -2].any()
        }
        return found

    orders = set()
    for test_seed in (None, 2, 3, 4):
        runs = gap.draw(8, 1, 8, "turned-tree", test_seed)
        turns = [turn(run.test) for run in runs]
        assert turns == [turn(run.training) for run in runs]
        assert sorted(turns[:4]) == sorted(turns[4:]) == [0, 1, 2, 3]
        orders.add((tuple(turns), tuple(run.seed for run in runs)))
    assert len(orders) == 4 and len({told for _, told in orders}) == 1
    for run in gap.draw(1, 1, 2, "turned-tree"):
        assert list(run.training) == mazegap.generate_mazes(1, seed=run.seed, mazes="turned-tree")


@pytest.mark.parametrize("kind", ["binary-tree", "turned-tree"])
def test_the_card_trains_and_tests_in_the_kind_of_maze_asked_for(kind):
    rows = mazegap.report_card(Votes, seed=7, runs=1, n=2, mazes=kind).rows
    yours, *_, compass = quickly(Votes, mazes=kind).rows
    (sand,) = (row for row in rows if row["shift"] == "floor-colour")
    assert sand["compass"] == compass["unseen"]  # which sees no colours
    assert sand["success"] + sand["gap"] == pytest.approx(yours["seen"])


def test_the_specialist_is_perfect_at_home_and_poor_away(report):
    first = rows_of(report, "specialist")[0]
    assert first["seen"] == 1 and first["unseen"] < 0.5


def test_the_example_gets_the_built_in_report_card():
    built_in = card.Card.of(card.trials(training.plain, n=8, seed=7))
    own = mazegap.report_card(Votes, seed=7, runs=1, n=8)
    assert own.rows == built_in.rows()
    assert "Left and right swapped" in " ".join(ElementTree.fromstring(own.to_svg()).itertext())
    assert "guessing" in own.to_csv().splitlines()[0]


def test_a_report_is_a_table_a_csv_and_a_chart(report):
    assert len(list(csv.DictReader(io.StringIO(report.to_csv())))) == 3 * 3 + 2
    assert str(report).split()[:5] == ["agent", "n", "seen", "unseen", "gap"]
    words = set(ElementTree.fromstring(report.to_svg()).itertext())
    assert {"Seen", "Unseen", "Generalist", "Specialist"} <= words
    assert {"Random", "walker", "Compass", "follower"} <= set(" ".join(words).split())
    assert b64encode(report.to_svg().encode()).decode() in report._repr_html_()
    assert "<td>specialist</td>" in report._repr_html_()


def test_the_replay_shows_the_attempts_that_were_scored():
    report = quickly(Votes, n=[1, 16])
    for row in rows_of(report, "yours"):
        text = str(report.replay(n=row["n"]))
        assert text.count("solved in") == round(40 * row["unseen"])
        assert text.count("out of steps") == 40 - text.count("solved in")
    assert str(report.replay()) == str(report.replay(n=16))

    one, maze = report.replay(3), mazegap.generate_mazes(4, seed=7, split="test")[3]
    assert str(one).splitlines()[3:] != str(maze).splitlines()
    assert str(one).replace("o", ".").splitlines()[3:] == str(maze).splitlines()
    (walk,) = ElementTree.fromstring(one.to_svg()).findall(".//{*}animateTransform")
    places = [tuple(map(int, place.split()))[::-1] for place in walk.get("values").split(";")]
    assert places[0] == maze.start and not any(maze.walls[place] for place in places)
    assert (places[-1] == maze.goal) == ("solved in" in str(one))
    assert b64encode(one.to_svg().encode()).decode() in one._repr_html_()
    for wrong, cause in (({"maze": 40}, "from 0 to 39"), ({"n": 2}, r"\(1, 16\)")):
        with pytest.raises(mazegap.MazegapError, match=cause):
            report.replay(**wrong)


def test_ties_break_as_they_do_in_a_batch():
    mazes = cached(7, "test", 10)
    own, batch = played(answering([0, 0, 0, 0]), mazes), rollout(Untrained(), mazes, 7)
    assert [own.route(i) for i in range(10)] == [batch.route(i) for i in range(10)]


@pytest.mark.parametrize("left", [3, "left", np.int64(3), np.array(3)])
def test_a_move_is_made_as_it_stands_even_into_a_wall(left):
    episodes = played(answering(left), CORRIDOR)
    assert episodes.route(0) == [1, 0, 0, 0, 0]
    assert episodes.endings[0] == Ending.OUT_OF_STEPS


@pytest.mark.parametrize(
    "scores", [[0, 0, 0, 1], np.arange(4.0) * 1e300, (0, -np.inf, 0, np.inf), [False] * 3 + [True]]
)
def test_scores_go_through_the_memory_rule(scores):
    assert played(answering(scores), CORRIDOR).route(0) == [1, 0, 1, 2, 3]


def test_a_view_is_plain_values_and_matches_the_training_view():
    views, mazes = [], cached(7, "test", 1)
    played(answering(lambda view: views.append(view) or [0] * 4), mazes)
    assert [view.step for view in views] == list(range(len(views)))
    for view in views:
        at = mazegap.View.at(mazes[0], view.position)
        assert (view.walls, view.compass, view.colour) == (at.walls, at.compass, at.colour)
        parts = [part if isinstance(part, tuple) else (part,) for part in astuple(view)]
        assert {type(value) for part in parts for value in part} == {bool, int, str}
        row, col = view.position
        trail = [earlier.position for earlier in views[: view.step]]
        neighbours = [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]
        assert view.visits == tuple(map(trail.count, neighbours))


@pytest.mark.parametrize("position", [(0, 0), (-1, 1), (99, 1)])
def test_there_is_no_view_from_a_wall(position):
    with pytest.raises(mazegap.MazegapError, match="not a free tile"):
        mazegap.View.at(mazegap.generate_mazes(1)[0], position)


def test_each_training_gets_a_new_agent_and_each_episode_a_reset(capsys):
    class Telling(WallFollower):
        def train(self, mazes, seed):
            print(vars(self), mazes == mazegap.generate_mazes(len(mazes), seed=7), len(mazes), seed)

        def reset(self):
            super().reset()
            print("reset")

    quickly(Telling, n=(1, 3))
    resets = "reset\n" * 80
    assert capsys.readouterr().out == f"{{}} True 1 7\n{resets}{{}} True 3 7\n{resets}"


def test_an_agent_that_uses_random_repeats_and_leaves_it_as_it_was():
    agent = answering(lambda view: [random.random() for _ in range(4)])
    first = quickly(agent)
    random.random()
    before = random.getstate()
    assert quickly(agent).rows == first.rows
    assert random.getstate() == before


@pytest.mark.parametrize(
    "answer", [None, 4, -1, True, 1.0, "north", [1, 2], [0, 0, 0, np.nan], list("1234"), [[1], 2]]
)
def test_a_bad_answer_is_named_with_its_maze_and_step(answer):
    message = r"test_evaluate.py, line \d+: act\(\) returned .* on step 0 at .* training maze 0 of"
    with pytest.raises(mazegap.MazegapError, match=message):
        quickly(answering(answer))


def test_an_exception_names_the_line_the_maze_and_the_step():
    class Fails(WallFollower):
        def act(self, view):
            self.first = view if view.step == 0 else self.first
            return random.choice([] if (self.first, view.step) == (start, 2) else [0])

    maze = mazegap.generate_mazes(4, seed=7, split="test")[3]
    start = mazegap.View.at(maze, maze.start)

    line = Fails.act.__code__.co_firstlineno + 2
    message = rf"^test_evaluate.py, line {line}: IndexError .* step 2 at .* test maze 3 of seed 7"
    with pytest.raises(mazegap.MazegapError, match=message) as caught:
        quickly(Fails)
    assert isinstance(caught.value.__cause__, IndexError)


def test_an_error_on_the_card_names_the_shift():
    agent = answering(lambda view: {"plain": [0] * 4}[view.colour])
    with pytest.raises(mazegap.MazegapError, match=r"KeyError \('sand'\).*the floor-colour shift"):
        mazegap.report_card(agent, runs=1, n=1)


def test_ctrl_c_is_not_blamed_on_the_agent():
    def interrupted(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        quickly(answering(interrupted))
    line = interrupted.__code__.co_firstlineno + 1
    assert stop.value.__notes__[0].startswith(f"test_evaluate.py, line {line}: stopped on step 0")


class Seedless(WallFollower):
    def train(self, mazes):
        pass


@pytest.mark.parametrize(
    ("agent", "settings", "cause"),
    [
        (Votes(), {}, "Pass the class Votes"),
        ("votes.py", {}, "must be a class"),
        (object, {}, r"needs a method train\(self, mazes, seed\)"),
        (Seedless, {}, r"line \d+: Seedless needs a method train\(self, mazes, seed\)"),
        (partial(Votes, 1), {}, "TypeError .* while making the agent"),
        (Votes, {"n": []}, "at least one"),
        (Votes, {"n": [1, 2000]}, "n must be a whole number from 1 to 1024"),
        (Votes, {"runs": 0}, "runs must be"),
        (Votes, {"seed": -1}, "seed must be"),
    ],
)
def test_refusals(agent, settings, cause):
    with pytest.raises(mazegap.MazegapError, match=cause):
        quickly(agent, **settings)


def test_a_terminal_gets_a_progress_bar_and_a_log_does_not(capsys, monkeypatch):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)  # another test may import it
    quickly(WallFollower)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    quickly(WallFollower)
    out, err = capsys.readouterr()
    assert out == "" and f"\rWallFollower [{'#' * 30}] 100%" in err and err.endswith(" \r")
