import numpy as np
import pytest

import mazegap
from sim.experiments import home_field
from sim.formats.code import encode
from sim.mazes.layouts import Loopy
from sim.mazes.maze import Maze
from sim.work import complete


def practise(maze, seed=2):
    return complete(home_field.measure(home_field.Settings(seed, "q-learning", maze=encode(maze))))


def room(side):
    return Maze(np.zeros((side, side), bool), (0, 0), (side - 1, side - 1))


def test_at_home_both_learners_take_a_shortest_route():
    settled = []
    for seed in range(100, 150):
        for learner in ("value-iteration", "q-learning"):
            result = complete(home_field.measure(home_field.Settings(seed, learner, seed % 3)))
            assert (result.attempt.steps[0], result.scores["seen"]) == (result.maze.shortest, 1)
        assert result.training.rounds == 120
        settled.append(result.training.settled_at)
    assert np.median(settled) == pytest.approx(30, abs=10)


def test_q_learning_crosses_an_empty_room_on_every_seed():
    assert {practise(room(9), seed).attempt.steps[0] for seed in range(20)} == {16}


@pytest.mark.parametrize(
    "maze", [room(32), Maze(Loopy(51, 0).walls(np.array([5], np.uint32))[0], (1, 1), (49, 49))]
)
def test_q_learning_goes_on_until_it_settles_and_keeps_few_snapshots(maze):
    result = practise(maze)
    assert result.attempt.steps[0] == maze.shortest
    assert result.training.settled_at == result.training.rounds > 120
    assert 3 <= len(result.training.snapshots) <= 8


def test_a_maze_with_no_route_has_no_score():
    row = mazegap.experiment("home-field", maze=mazegap.read_maze("S#G")).rows[0]
    assert (row["ending"], row["seen"], row["compass"]) == ("no route", None, None)
