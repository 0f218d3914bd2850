"""The votes that the step `why` traces, against a count made tile by tile."""

from collections import Counter

import numpy as np
import pytest

from sim.mazes.generate import generate
from sim.measure.voters import FEW, TRACED, find_voters, leading, misled

MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))


def choices(maze):
    """For each tile but the goal: what is sensed there, and the moves that get nearer."""
    for row, col in np.argwhere(maze.distance > 0).tolist():
        down, right = maze.goal[0] - row, maze.goal[1] - col
        around = maze.walls[row - 1 : row + 2, col - 1 : col + 2].tobytes()
        sensed = around, np.sign(down), np.sign(right), abs(down) > abs(right)
        nearer = maze.distance[row, col] - 1
        best = [m for m, (y, x) in enumerate(MOVES) if maze.distance[row + y, col + x] == nearer]
        yield 13 * row + col, sensed, tuple(best)


@pytest.mark.parametrize("seed", [1, 5])
def test_the_voters_are_the_first_tiles_that_look_the_same(seed):
    training, new = generate(seed, "train", 64), generate(seed, "test", 1)
    found, cast = find_voters(training, new), [list(choices(maze)) for maze in training]
    for n in (1, 3, 64):
        assert found.table_size(n) == len({each[1] for maze in cast[:n] for each in maze})
    votes = {n: np.zeros((169, 4)) for n in (*FEW, 64)}
    for tile, sensed, _ in choices(new[0]):
        alike = [[(at, best) for at, same, best in maze if same == sensed] for maze in cast]
        first = [(home, some) for home, some in enumerate(alike) if some][:TRACED]
        traced = found.first[tile].items()
        assert [(home, [(v.tile, v.moves) for v in some]) for home, some in traced] == first
        for home, some in traced:
            for voter in some:
                end = divmod(voter.tile, 13) + np.take(MOVES, voter.route, axis=0).sum(axis=0)
                assert tuple(end) == found.homes[home].goal
                assert voter.route[0] in voter.moves
        for n in votes:
            counted = Counter(move for some in alike[:n] for _, best in some for move in best)
            votes[n][tile, list(counted)] = list(counted.values())
            assert (found.rows.get(tile, 10_000) < found.table_size(n)) == bool(counted)
    assert any(misled(votes[n], new)[found.quirk] for n in FEW)
    assert leading(votes[64], new)[found.quirk].any()
    assert not misled(votes[64], new)[found.quirk]
