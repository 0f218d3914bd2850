import numpy as np
import pytest

from sim.experiments import maze_swap, runner
from sim.world.rollout import Ending


def test_the_swap_changes_only_walls_and_is_solved_only_along_the_old_route():
    solved = []
    for seed in range(100, 150):
        tests = runner.run(maze_swap, maze_swap.Settings(seed, "one-wall", batch=1)).tests
        home, shown, new = (tests[name].attempts for name in ("home", "shown", "hundred"))
        assert set(new.mazes.starts) == set(home.mazes.starts)
        assert set(new.mazes.goals) == set(home.mazes.goals)
        old_route_is_open = ~new.mazes.walls.reshape(100, -1)[:, home.route(0)].any(axis=1)
        in_time = home.steps[0] <= 2 * new.mazes.shortest
        assert (new.solved == old_route_is_open & in_time).all()
        assert (new.endings[~new.solved & in_time] == Ending.HIT_WALL).all()
        solved.append(new.success)
        added = (shown.mazes.walls != home.mazes.walls).sum()
        assert (added, shown.endings[0]) in ((1, Ending.HIT_WALL), (0, Ending.SOLVED))
        assert shown.mazes.shortest[0] > 0
    assert np.mean(solved) == pytest.approx(0.07, abs=0.03)


def test_a_maze_counts_the_same_in_the_tally_as_on_the_screen():
    results = [runner.run(maze_swap, maze_swap.Settings(101, draw=draw)) for draw in range(1, 21)]
    shown = [result.tests["shown"].endings[0] for result in results]
    assert results[-1].tests["tally"].endings.tolist() == shown
    assert len(set(shown)) > 1
