from collections import Counter, defaultdict

import numpy as np
import pytest

import mazegap
from sim.agents.controls import Compass, Untrained
from sim.agents.specialist import Specialist, value_iteration
from sim.agents.votes import count_votes
from sim.mazes.generate import generate
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVES
from sim.world.rollout import Ending, rollout
from sim.world.rules import Rule

UP, RIGHT, DOWN, LEFT, NONE = 0, 1, 2, 3, -1


def batch(text):
    return Mazes.of([mazegap.read_maze(text)])


@pytest.mark.parametrize(
    ("maze", "arrows", "ending", "route"),
    [
        ("S.G", [[RIGHT, RIGHT, NONE]], Ending.SOLVED, [0, 1, 2]),
        ("S.G", [[RIGHT, UP, NONE]], Ending.HIT_WALL, [0, 1]),
        ("S.G", [[RIGHT]], Ending.NO_ARROW, [0, 1]),
        ("S.G", [[RIGHT, LEFT, NONE]], Ending.OUT_OF_STEPS, [0, 1, 0, 1, 0]),
        ("S#G", [[RIGHT, RIGHT, NONE]], Ending.NO_ROUTE, [0]),
    ],
)
def test_an_episode_records_why_it_ended(maze, arrows, ending, route):
    episodes = rollout(Specialist(np.array(arrows)), batch(maze), 0, Rule.BARE)
    assert (episodes.endings[0], episodes.route(0)) == (ending, route)


def test_memory_overrules_a_loop_and_arriving_on_the_last_step_counts():
    episodes = rollout(
        Specialist(np.array([[RIGHT, LEFT, NONE, NONE]])), batch("S..G"), 0, budget=1
    )
    assert episodes.solved[0]
    assert episodes.known[0].tolist() == [True, True, False]
    assert episodes.overruled[0].tolist() == [False, True, False]
    assert episodes.recognized == 2 / 3


def test_only_a_shortest_route_is_perfect():
    mazes = batch("S.G\n...")
    direct = rollout(Specialist(np.array([[RIGHT, RIGHT, NONE]])), mazes, 0)
    detour = rollout(Specialist(np.array([[DOWN, NONE, NONE], [RIGHT, RIGHT, UP]])), mazes, 0)
    assert (direct.perfect[0], detour.perfect[0], detour.solved[0]) == (True, False, True)


def test_ties_are_broken_evenly():
    open_field = batch(".....\n..S..\n....G").take(np.zeros(4000, int))
    first_moves = np.bincount(rollout(Untrained(), open_field, 3).moves[:, 0])
    assert first_moves / 4000 == pytest.approx([0.25] * 4, abs=0.025)


def test_an_episode_is_the_same_alone_as_in_a_batch():
    mazes = generate(6, "test", 12)
    together = rollout(Compass(), mazes, 6)
    for index in range(12):
        alone = rollout(
            Compass(), mazes.take(slice(index, index + 1)), 6, numbers=np.array([index])
        )
        assert alone.route(0) == together.route(index)


def test_the_generalist_against_a_plain_python_one():
    def situation(maze, row, col):
        down, right = maze.goal[0] - row, maze.goal[1] - col
        around = maze.walls[row - 1 : row + 2, col - 1 : col + 2].tobytes()
        return around, np.sign(down), np.sign(right), abs(down) > abs(right)

    training, held_out = generate(8, "train", 6), generate(8, "test", 25)
    votes = defaultdict(lambda: [0, 0, 0, 0])
    for maze in training:
        for row, col in np.argwhere(maze.distance > 0).tolist():
            for move, (dy, dx) in enumerate(MOVES):
                nearer = maze.distance[row + dy, col + dx] == maze.distance[row, col] - 1
                votes[situation(maze, row, col)][move] += int(nearer)

    episodes = rollout(count_votes(training), held_out, 8)
    for index, maze in enumerate(held_out):
        route = [divmod(tile, 13) for tile in episodes.route(index)]
        for step, (row, col) in enumerate(route[:-1]):
            tally, visits = votes[situation(maze, row, col)], Counter(route[: step + 1])
            assert episodes.preferences[index, step].tolist() == tally
            merits = {
                (row + dy, col + dx): (-visits[row + dy, col + dx], tally[move])
                for move, (dy, dx) in enumerate(MOVES)
                if not maze.walls[row + dy, col + dx]
            }
            assert merits[route[step + 1]] == max(merits.values())
        assert episodes.solved[index] == (route[-1] == maze.goal)
        assert episodes.solved[index] or len(route) - 1 == 2 * maze.shortest


def test_value_spreads_one_tile_a_sweep_and_every_arrow_is_optimal():
    mazes = generate(9, "train", 10)
    for maze, optimal in zip(mazes, mazes.optimal, strict=True):
        agent, reached = value_iteration(maze)
        assert (reached == maze.distance).all()
        tiles = np.flatnonzero(maze.distance > 0)
        assert optimal[tiles, agent.arrows.ravel()[tiles]].all()
