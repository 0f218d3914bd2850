import numpy as np
import pytest

from sim.agents import remedies
from sim.experiments import finish
from sim.experiments import remedies as lab
from sim.mazes.generate import SPLITS, cached, split_of
from sim.mazes.maze import Mazes
from sim.work import complete


@pytest.fixture(scope="module")
def rows():
    result = finish(lab.run(lab.Settings(seed=11, runs=16)))
    return {(row["remedy"], row["n"]): row for row in result.rows()}


@pytest.mark.parametrize(
    ("remedy", "n", "least", "most"),
    [
        ("more-mazes", 1, 0, 0),
        ("more-mazes", 64, 0.5, 0.7),
        ("action-noise", 1, -0.02, 0.06),
        ("symmetry", 1, 0.3, 0.45),
        ("symmetry", 64, -0.03, 0.03),
        ("regret", 8, -0.04, 0.07),
        ("regret", 64, -0.03, 0.03),
        ("committee", 8, -0.16, -0.04),
        ("committee-no-memory", 16, 0.15, 0.32),
    ],
)
def test_stated_gains(rows, remedy, n, least, most):
    row = rows[remedy, n]
    assert row["gain"] == pytest.approx(row["unseen"] - row["baseline"])
    assert least <= row["gain"] <= most


def test_controls_play_under_the_remedys_rule(rows):
    assert rows["committee", 1]["compass"] > 0.8 > 0.4 > rows["committee-no-memory", 1]["compass"]


def test_one_run_still_has_an_interval_for_the_gain():
    steps = list(lab.run(lab.Settings(seed=11, runs=1)))
    done = [step.done for step in steps]
    assert done == pytest.approx(sorted(done)) and done[-1] == 1
    point = steps[-1].result.point("symmetry", 1)
    gain = point.rates["gain"]
    assert gain.low < gain.value < gain.high
    assert gain.value == pytest.approx(point.with_remedy.success - point.baseline.success)


def test_symmetries_are_eight_different_mazes_correctly_solved():
    maze = cached(3, "train", 1)
    copies = remedies.symmetries(maze)
    assert len(set(copies)) == 8 and copies[0] == maze[0]
    solved = Mazes.solve(copies.walls, copies.starts, copies.goals)
    assert np.array_equal(copies.distance, solved.distance)
    assert (copies.shortest == maze.shortest).all()


def test_no_rotation_or_mirror_image_is_a_held_out_layout():
    def splits(mazes):
        turns = [np.rot90(mazes.walls, turn, axes=(1, 2)) for turn in range(4)]
        images = np.concatenate([*turns, *(walls[:, ::-1] for walls in turns)])
        return {SPLITS[index] for index in split_of(images)}

    assert splits(cached(3, "train", 64)) == set(SPLITS)  # so the care is needed
    assert splits(complete(remedies.turnable(3, 64))) == {"train"}


@pytest.mark.parametrize("n", [1, 64])
def test_the_budget_of_steps_is_spent_exactly(n):
    mazes = cached(3, "train", n)
    clean, noisy = (remedies.walk(mazes, 3, noise) for noise in (0, remedies.ACTION_NOISE))
    for maze, tile in (clean, noisy):
        assert len(tile) == remedies.LABELLED_STEPS
        assert set(maze.tolist()) == set(range(n))
        assert (mazes.distance[maze, tile] > 0).all()
    if n == 1:
        assert len(set(noisy[1].tolist())) > len(set(clean[1].tolist()))


def test_regret_adds_mazes_that_the_agent_failed():
    chosen = remedies.chosen_by_regret(3, 8)
    assert len(set(chosen)) == 8 and chosen[:4] == remedies.chosen_by_regret(3, 4)
    agent = complete(remedies.by_regret(3, 4))
    played = remedies.rollout(agent, cached(3, "train", remedies.POOL), 3)
    added = list(chosen[4:])
    assert (played.steps[added] == 2 * played.mazes.shortest[added]).all()
