import numpy as np
import pytest

from sim.agents import remedies
from sim.agents.votes import count_votes
from sim.experiments import remedies as lab
from sim.formats.rounding import points
from sim.mazes.generate import SPLITS, cached, split_of
from sim.mazes.layouts import BinaryTree
from sim.mazes.maze import Mazes
from sim.measure.intervals import gain
from sim.world.rollout import rollout
from tests.sim.experiments.lab_tables import part_of, table_under

WIDE = {"learner": "wide", "runs": 8}
TREES = BinaryTree()
CONTROLS = ("new_goals", "lattice")


def point(remedy, n, **given):
    settings = lab.Settings(**{"seed": 2, "runs": 12} | given)
    cases = lab.run_by_run(settings, lab.comparisons(settings)[remedy].values(), [n])
    return part_of(lab, settings, cases).points[remedy, n]


def cell(name, n, given):
    if name in CONTROLS:
        return str(points(point("imagined", n, **given).rates[name].value))
    row = point(name, n, **given).row()
    return f"{points(row['baseline'])} → {points(row['unseen'])}"


@pytest.mark.parametrize(
    ("heading", "given"),
    [
        ("The vote table", {}),
        ("Binary trees", {"mazes": "binary-tree"}),
        pytest.param("The Wide view", WIDE, marks=pytest.mark.smoke),
    ],
)
def test_the_docs_tables(heading, given):
    (_, *sizes), *rows = table_under(heading, "remedies.md")
    assert [name for name, *_ in rows] == [*lab.comparisons(lab.Settings(**given)), *CONTROLS]
    for name, *cells in rows:
        assert [cell(name, int(n), given) for n in sizes] == cells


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
        ("imagined", 1, 0.5, 0.7),
        ("imagined", 64, -0.03, 0.03),
    ],
)
def test_stated_gains(remedy, n, least, most):
    row = point(remedy, n).row()
    assert row["gain"] == pytest.approx(row["unseen"] - row["baseline"])
    assert least <= row["gain"] <= most


@pytest.mark.parametrize("given", [{}, pytest.param(WIDE, marks=pytest.mark.smoke)])
def test_imagined_mazes_close_the_gap_mostly_by_their_goals(given):
    imagined = point("imagined", 1, **given)
    assert imagined.rates["unseen"].value > 0.84
    assert given == WIDE or imagined.gain_over("new_goals").low > 0
    assert imagined.gain_over("new_goals").value < imagined.rates["gain"].value / 3


@pytest.mark.smoke
def test_choosing_imagined_mazes_by_regret_picks_others_and_changes_little():
    by_chance, by_regret = (
        point("imagined", 1, dreams=way).runs["unseen"] for way in ("chance", "regret")
    )
    assert by_chance[0].examples != by_regret[0].examples
    change = gain(*([run.unseen for run in runs] for runs in (by_regret, by_chance)), 40)
    assert -0.05 < change.low < 0 < change.high < 0.05


@pytest.mark.smoke
@pytest.mark.parametrize(
    ("remedy", "least", "most"),
    [
        ("masking", 0.02, 0.12),
        ("weight-decay", 0.01, 0.08),
        ("dropout", -0.03, 0.03),
        ("shared-value", -0.03, 0.03),
    ],
)
def test_what_regularizers_do_for_the_wide_view_with_few_mazes(remedy, least, most):
    assert least < np.mean([point(remedy, n, **WIDE).rates["gain"].value for n in (1, 4)]) < most


def test_controls_play_under_the_remedys_rule():
    with_rule, without = (point(name, 1).row() for name in ("committee", "committee-no-memory"))
    assert with_rule["compass"] > 0.8 > 0.4 > without["compass"]


def test_one_run_still_has_an_interval_for_the_gain():
    one = point("symmetry", 1, runs=1)
    change = one.rates["gain"]
    assert change.low < change.value < change.high
    after, before = (
        np.mean([episode.solved for episode in one.runs[column][0].episodes])
        for column in ("unseen", "baseline")
    )
    assert change.value == pytest.approx(after - before)


def test_a_point_holds_only_the_runs_that_all_its_agents_have_finished():
    settings = lab.Settings(seed=2, runs=2)
    cases = lab.run_by_run(settings, lab.comparisons(settings)["regret"].values(), [4])
    assert part_of(lab, settings, cases[:3]).rows() == []
    points = part_of(lab, settings, cases[:-1]).points
    assert list(points) == [("regret", n) for n in lab.SIZES["votes"]]
    assert points["regret", 4].row() == point("regret", 4, runs=1).row()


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
    assert splits(remedies.turnable(3, 64)) == {"train"}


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
    pool = cached(3, "train", lab.POOL)
    four, eight = (remedies.by_regret(pool, n, 3) for n in (4, 8))
    assert len(set(eight)) == 8 and list(eight)[:4] == list(four)
    played = rollout(count_votes(four), pool, 3)
    added = [list(pool).index(maze) for maze in list(eight)[4:]]
    assert (played.steps[added] == 2 * played.mazes.shortest[added]).all()


def test_only_binary_trees_show_that_the_world_model_learned_something():
    loopy, tree = (point("imagined", 4, mazes=mazes) for mazes in ("loopy", "binary-tree"))
    assert loopy.gain_over("lattice").low < 0 < loopy.gain_over("lattice").high
    assert tree.gain_over("lattice").low > 0.1
    assert tree.rates["unseen"].low > tree.rates["compass"].high
    assert tree.runs["unseen"][0].episodes[3].replay().mazes[0] == cached(2, "test", 4, TREES)[3]


@pytest.mark.parametrize("remedy", lab.comparisons(lab.Settings()))
@pytest.mark.parametrize("n", [1, 4])
def test_it_knows_when_a_remedy_is_its_own_baseline(remedy, n):
    one = point(remedy, n)
    assert one.cannot_differ == (one.runs["unseen"] == one.runs["baseline"])
