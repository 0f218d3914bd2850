"""The figures of docs/model.md and the claims of the prose, over seeds other than the default."""

import numpy as np
import pytest

import sim
from sim.agents import votes
from sim.experiments import finish, gap_chart, home_field, maze_swap, race
from sim.world.rollout import Ending

SEEDS = range(100, 150)

CORE_TABLE = {  # n: percent seen, unseen, recognized
    1: (98, 25, 18),
    2: (97, 33, 32),
    4: (97, 45, 50),
    8: (95, 62, 71),
    16: (92, 78, 87),
    40: (90, 85, 97),
    64: (89, 86, 99),
    256: (88, 87, 100),
}


def mean_row(name, row=0, seeds=SEEDS, **settings):
    rows = [sim.experiment(name, seed=seed, **settings).rows[row] for seed in seeds]
    rates = [key for key, value in rows[0].items() if isinstance(value, float)]
    return {key: 100 * np.mean([each[key] for each in rows]) for key in rates}


def test_the_core_table_within_five_points_over_fifty_seeds():
    for row in finish(gap_chart.measure(votes.train, tuple(CORE_TABLE), 100, 50)).rows():
        measured = [
            100 * row[key] for key in ("seen", "unseen", "recognized", "untrained", "compass")
        ]
        assert measured == pytest.approx([*CORE_TABLE[row["n"]], 17, 86], abs=5)


def test_what_the_dials_options_do():
    def dial(**settings):
        return mean_row("diversity-dial", seeds=SEEDS[:25], **settings)

    assert dial(n=256, memory=False)["unseen"] == pytest.approx(34, abs=6)
    assert dial(n=256, senses="position")["unseen"] < 32
    assert dial(budget=12)["untrained"] > 90
    grained = dial(n=256, mazes="binary-tree")
    assert (grained["unseen"], grained["compass"]) == pytest.approx((78, 49), abs=6)


@pytest.mark.parametrize("n", [1, 16, 64, 65, 200])
def test_the_dials_kept_votes_equal_a_fresh_count_and_the_charts_first_run(n):
    dial = sim.experiment("diversity-dial", seed=5, n=n).rows[0]
    chart = finish(gap_chart.measure(votes.train, (n,), 5, 1)).rows()[0]
    assert dial["seen"] == chart["seen"]
    assert 0 <= round(40 * chart["unseen"]) - round(30 * dial["unseen"]) <= 10


def test_the_chart_arrives_point_by_point():
    steps = list(gap_chart.run(gap_chart.Settings(runs=2)))
    assert [len(step.result.points) for step in steps if step.result] == [0, 1, 2, 3, 4, 5, 6]
    assert [step.done for step in steps] == pytest.approx(sorted(step.done for step in steps))
    assert [row["n"] for row in steps[-1].result.rows()] == [1, 2, 4, 8, 16, 64]


def test_at_home_both_learners_take_a_shortest_route():
    settled = []
    for seed in SEEDS:
        for learner in ("value-iteration", "q-learning"):
            result = finish(home_field.run(home_field.Settings(seed, learner, draw=seed % 3)))
            assert (result.episode.steps[0], result.seen) == (result.maze.shortest, 1)
        settled.append(result.training.shortest_from)
    assert np.median(settled) == pytest.approx(38, abs=10)


def test_the_swap_changes_only_walls_and_is_solved_only_along_the_old_route():
    solved = []
    for seed in SEEDS:
        result = finish(maze_swap.run(maze_swap.Settings(seed, "one-wall", batch=1)))
        home, new = result.home.episodes, result.hundred.episodes
        assert set(new.mazes.starts) == set(home.mazes.starts)
        assert set(new.mazes.goals) == set(home.mazes.goals)
        old_route_is_open = ~new.mazes.walls.reshape(100, -1)[:, home.route(0)].any(axis=1)
        in_time = home.steps[0] <= 2 * new.mazes.shortest
        assert (new.solved == old_route_is_open & in_time).all()
        assert (new.endings[~new.solved & in_time] == Ending.HIT_WALL).all()
        solved.append(new.success)
        if result.added_wall:
            assert result.shown.episodes.endings[0] == Ending.HIT_WALL
            assert result.shown.episodes.mazes.shortest[0] > 0
    assert np.mean(solved) == pytest.approx(0.07, abs=0.03)


@pytest.mark.parametrize(("bare", "expected"), [(False, (78, 5, 5, 13)), (True, (85, 0, 0, 15))])
def test_the_worse_training_score_usually_wins(bare, expected):
    row = mean_row("race", row=-1, batch=1, bare=bare)
    outcomes = [row[key] for key in ("generalist_wins", "specialist_wins", "tie", "neither")]
    assert outcomes == pytest.approx(expected, abs=5)
    assert sum(outcomes) == pytest.approx(100)
    assert row["generalist_seen"] < row["specialist_seen"] == 100


def test_a_race_counts_the_same_on_the_scoreboard_as_on_the_screen():
    shown = [finish(race.run(race.Settings(draw=draw))).shown.outcomes[0] for draw in range(1, 13)]
    assert finish(race.run(race.Settings(draw=12))).tally.outcomes.tolist() == shown
