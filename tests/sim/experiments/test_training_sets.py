import numpy as np
import pytest

from sim.experiments.training_sets import FAMILIES, training_set
from sim.mazes.generate import generate
from sim.mazes.maze import Maze


@pytest.mark.parametrize("family", FAMILIES.values())
@pytest.mark.parametrize("seed", [2, 3, 4_000_000_000])
def test_only_what_is_named_varies(seed, family):
    usual = generate(seed, "train", 70, family)
    both, walls, goals = (training_set(seed, 70, v, family) for v in ("both", "walls", "goals"))
    assert list(both) == list(usual)

    assert {maze.goal for maze in walls} == {usual[0].goal}
    differing = np.argwhere(walls.walls != usual.walls)[:, 1:]
    assert {tuple(place) for place in differing} <= {usual[0].goal}

    assert (goals.walls == usual.walls[0]).all()
    assert len({maze.goal for maze in goals}) > 30

    for vary, mazes in (("walls", walls), ("goals", goals)):
        assert mazes[0] == usual[0]
        assert list(training_set(seed, 9, vary, family)) == list(mazes)[:9]
        assert [Maze(m.walls, m.start, m.goal).shortest for m in mazes] == mazes.shortest.tolist()
        assert mazes.shortest.min() >= 8
