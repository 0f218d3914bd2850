import numpy as np
import pytest

from sim.agents import world_model
from sim.errors import MazegapError
from sim.mazes.generate import MIN_ROUTE, SPLITS, cached, split_of
from sim.mazes.layouts import doors
from sim.mazes.maze import Mazes


def test_the_chances_are_counts_with_one_imaginary_count():
    real = cached(2, "train", 3)
    seen = {}
    for walls in np.pad(real.walls, ((0, 0), (2, 2), (2, 2)), constant_values=True):
        for row, col in np.ndindex(11, 11):
            near = [walls[row + 3 + down, col + 3 + right] for down, right in world_model.EARLIER]
            pattern = sum(int(wall) << bit for bit, wall in enumerate(near))
            parity = 2 * ((row + 1) % 2) + (col + 1) % 2
            seen.setdefault(parity, []).append((pattern, walls[row + 3, col + 3]))
    chances = world_model.fit(real).wall_chance
    for parity, tiles in seen.items():
        usual = np.mean([wall for _, wall in tiles])
        for pattern in range(64):
            alike = [wall for other, wall in tiles if other == pattern]
            assert chances[parity, pattern] == pytest.approx(
                (sum(alike) + usual) / (len(alike) + 1)
            )


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_imagined_mazes_are_new_solvable_like_the_real_one_and_never_held_out(seed):
    real = cached(seed, "train", 1)
    imagined = world_model.fit(real).imagine(256, seed)
    assert len({walls.tobytes() for walls in (*imagined.walls, *real.walls)}) == 257
    assert set(split_of(imagined.walls)) == {SPLITS.index("train")}
    solved = Mazes.solve(imagined.walls, imagined.starts, imagined.goals)
    assert np.array_equal(solved.distance, imagined.distance)
    assert imagined.shortest.min() >= MIN_ROUTE
    assert imagined.walls.mean() == pytest.approx(real.walls.mean(), abs=0.03)
    assert imagined.walls[:, ::2, ::2].all() and not imagined.walls[:, 1::2, 1::2].any()


def test_a_model_that_imagines_only_walls_gives_up():
    with pytest.raises(MazegapError, match="next to no routes"):
        world_model.WorldModel(np.ones((4, 64)) * [[1], [1], [1], [0]], 13).imagine(1, 2)


def test_the_control_has_the_real_walls_and_new_goals():
    real = cached(2, "train", 2)
    control = world_model.with_new_goals(real, 256, 2)
    assert np.array_equal(control.walls, np.tile(real.walls, (128, 1, 1)))
    assert len(set(control.goals[::2].tolist())) > 50 and control.shortest.min() > 0


def test_the_lattice_has_a_fair_coin_for_each_door_and_nothing_else():
    walls = world_model.lattice(13).layouts(np.arange(400), 2)
    assert walls[:, ::2, ::2].all() and not walls[:, 1::2, 1::2].any()
    assert walls.reshape(400, -1)[:, doors(13)[0]].mean(axis=0) == pytest.approx(0.5, abs=0.1)
