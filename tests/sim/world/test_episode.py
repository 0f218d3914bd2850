import numpy as np
import pytest

from sim.agents.controls import Compass, Untrained
from sim.agents.votes import count_votes
from sim.mazes.generate import cached
from sim.mazes.layouts import STANDARD, Scattered
from sim.mazes.maze import Maze
from sim.world.episode import play
from sim.world.rollout import rollout


@pytest.mark.parametrize("family", [STANDARD, Scattered()])
@pytest.mark.parametrize("agent", [Untrained(), Compass(), count_votes(cached(3, "train", 4))])
def test_the_plain_loop_walks_as_the_batched_rollout_does(agent, family):
    mazes = cached(3, "test", 16, family)
    batch = rollout(agent, mazes, 3)
    alone = [play(agent, maze, 3, number) for number, maze in enumerate(mazes)]
    assert alone == [(batch.route(number), batch.solved[number]) for number in range(16)]


def test_by_hand_in_mazes_with_no_border():
    walls = np.array([[0, 1, 0], [0, 0, 0]], bool)
    assert play(Untrained(), Maze(walls, (0, 0), (0, 2)), 1) == ([0, 3, 4, 5, 2], 1)
    assert play(Untrained(), Maze(walls[:1], (0, 0), (0, 2)), 1) == ([0], 0)
