import numpy as np
import pytest

import mazegap
from sim.agents.controls import Compass
from sim.agents.votes import count_votes
from sim.chance import run_seed
from sim.experiments import gap_chart, runner
from sim.experiments.gap_chart import Case, Settings
from sim.mazes.generate import generate
from sim.work import complete
from sim.world.rollout import rollout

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


def means(learner, sizes, runs):
    rates = {n: [] for n in sizes}
    for run in range(runs):
        for n in sizes:
            case = Case(learner, "both", "loopy", run_seed(100, run), n)
            rates[n].append(complete(gap_chart.measure(case)).rates)
    return {
        n: {k: 100 * np.mean([r[k] for r in each]) for k in each[0]} for n, each in rates.items()
    }


def test_the_core_table_within_five_points_over_fifty_seeds():
    for n, row in means("votes", CORE_TABLE, 50).items():
        measured = [row[key] for key in ("seen", "unseen", "recognized", "untrained", "compass")]
        assert measured == pytest.approx([*CORE_TABLE[n], 17, 86], abs=5)


def test_wide_view_overfits_few_mazes_and_passes_the_compass_with_many():
    few, many = means("wide", [1], 2)[1], means("wide", [1024], 6)[1024]
    assert few["seen_perfect"] > 95
    assert few["perfect"] < 25
    assert (many["perfect"], many["compass_perfect"]) == pytest.approx((69, 48), abs=8)


def test_perfect_is_the_share_of_held_out_mazes_solved_by_a_shortest_route():
    row, held_out = (
        mazegap.experiment("gap-chart", seed=3, runs=1).rows[-1],
        generate(3, "test", 40),
    )
    agents = {"perfect": count_votes(generate(3, "train", 64)), "compass_perfect": Compass()}
    for column, agent in agents.items():
        episodes = rollout(agent, held_out, 3)
        ends = [
            episodes.route(index)[maze.shortest :] == [13 * maze.goal[0] + maze.goal[1]]
            for index, maze in enumerate(held_out)
        ]
        assert 0 < row[column] == sum(ends) / 40 < 1


def test_one_run_of_the_whole_curve_comes_before_more_runs():
    job, runs = runner.Job(gap_chart, Settings(runs=2), runner.Cache(10**6)), []
    assert job.result().rows() == []
    while not job.finished:
        job.advance(0)
        runs.append([row["runs"] for row in job.result().rows()])
    assert runs[:7] == [*([1] * points for points in range(1, 7)), [2, 1, 1, 1, 1, 1]]
    assert runs[-1] == [2] * 6
    assert [row["n"] for row in job.result().rows()] == [1, 2, 4, 8, 16, 64]


def test_a_point_measured_out_of_turn_waits_for_those_before_it():
    settings = Settings(runs=1)
    measured = {case: complete(gap_chart.measure(case)) for case in gap_chart.cases(settings)[::2]}
    assert [point.n for point in gap_chart.summarize(settings, measured).points] == [1]
