from pathlib import Path

import pytest

from sim.agents.randomized import noise_levels
from sim.experiments import runner, shift_test
from sim.experiments.shift_test import Settings
from sim.formats.rounding import rounded
from sim.measure.shifts import SHIFTS, training_mazes
from sim.world.rollout import rollout

DOCS = Path(__file__).parents[3] / "docs" / "labs" / "shift-test.md"


def rows_of(tests=None, **values):
    """The rows for some (shift, level) pairs, or for all."""
    settings = Settings(**values)
    cases = [c for c in shift_test.cases(settings) if not tests or (c.shift, c.level) in tests]
    result = shift_test.summarize(settings, {case: shift_test.measure(case) for case in cases})
    return {(row["shift"], row["level"]): row for row in result.rows()}


@pytest.fixture(scope="module")
def rows():
    return rows_of(seed=11, runs=10)


@pytest.mark.parametrize(
    ("shift", "level", "success", "randomized"),
    [
        ("sensor-noise", 0, 0.87, 0.87),
        ("sensor-noise", 0.15, 0.43, 0.69),
        ("floor-colour", 1, 0.17, 0.86),
        ("unseen-colour", 1, 0.17, 0.17),
        ("obstacles", 0.25, 0.12, 0.84),
        ("density", 0.2, 0.83, 0.89),
        ("density", 0.35, 0.59, 0.75),
        ("slip", 0.15, 0.66, 0.66),
        ("shove", 4, 0.79, 0.79),
        ("swapped-controls", 0, 0.87, 0.57),
        ("swapped-controls", 1, 0, 0),
    ],
)
def test_stated_effects(rows, shift, level, success, randomized):
    row = rows[shift, level]
    assert (row["success"], row["randomized"]) == pytest.approx((success, randomized), abs=0.06)


def test_a_new_colour_leaves_it_exactly_as_good_as_untrained(rows):
    row = rows["unseen-colour", 1]
    assert row["success"] == row["untrained"] == row["randomized"]
    assert row["main_failure"] == "guessing"


def test_the_compass_needs_neither_wall_sensors_nor_colour(rows):
    shifted = [("sensor-noise", 0), ("sensor-noise", 0.3), ("floor-colour", 1)]
    assert len({rows[key]["compass"] for key in shifted}) == 1


def test_the_regime_is_relative_to_each_training(rows):
    def regimes(*key):
        return rows[key]["regime"], rows[key]["randomized_regime"]

    assert regimes("density", 0.05) == ("interpolation", "interpolation")
    assert regimes("density", 0.2) == ("extrapolation", "interpolation")
    assert regimes("density", 0.4) == ("extrapolation", "extrapolation")


def test_only_a_shove_has_a_recovery(rows):
    assert {shift for (shift, _), row in rows.items() if row["recovery_steps"]} == {"shove"}


def test_the_table_in_the_docs(rows):
    section = DOCS.read_text(encoding="utf-8").split("## Figures")[1]
    assert "shift-test --seed 11 --runs 10`" in section
    lines = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")]
    (_, _, *columns), *body = ([cell.strip("` ") for cell in line] for line in lines)
    assert {shift for shift, *_ in body} == set(SHIFTS)
    for shift, level, *cells in body:
        assert cells == [str(rounded(rows[shift, float(level)][name], 2)) for name in columns]


@pytest.mark.parametrize(
    ("shift", "met_by_one_maze", "met_by_two"),
    [
        ("floor-colour", [0], SHIFTS["floor-colour"].levels),
        ("unseen-colour", [0], [0]),
        ("obstacles", [], [0.25]),
        ("density", [0.05], [0.05, 0.15, 0.2, 0.25, 0.35]),
        ("swapped-controls", [0], SHIFTS["swapped-controls"].levels),
    ],
)
def test_one_maze_cannot_be_randomized(shift, met_by_one_maze, met_by_two):
    tests = [(shift, level) for level in SHIFTS[shift].levels]
    one, two = (rows_of(tests, seed=11, n=n, runs=1).values() for n in (1, 2))
    assert all(row["randomized"] == row["success"] for row in one)
    for found, met in ((one, met_by_one_maze), (two, met_by_two)):
        within = [row["level"] for row in found if row["randomized_regime"] == "interpolation"]
        assert within == list(met)


@pytest.mark.parametrize("n", [1, 4, 256])
def test_noisy_training_covers_only_the_levels_that_it_drew(n):
    shift = SHIFTS["sensor-noise"]
    for seed in range(2, 12):
        drawn = noise_levels(n, seed)
        for level in shift.levels:
            is_within = drawn.min() - 0.025 <= level <= drawn.max() + 0.025
            assert shift.randomized.covers(level, n, seed) == is_within


def test_a_stopped_job_has_rows_for_what_it_measured():
    job = runner.Job(shift_test, Settings(seed=11, n=4, runs=2), runner.Cache(10**6))
    suite = sum(len(shift.levels) for shift in SHIFTS.values())
    for _ in range(3):
        job.advance(0)
    assert [row["runs"] for row in job.result().rows()] == [1] * 3
    for _ in range(suite - 2):
        job.advance(0)
    assert [row["runs"] for row in job.result().rows()] == [2] + [1] * (suite - 1)


@pytest.mark.parametrize("seed", [1, 41])
def test_the_prose_holds_as_the_page_opens_and_in_other_mazes(seed):
    swaps = [("swapped-controls", level) for level in SHIFTS["swapped-controls"].levels]
    paint = [("floor-colour", 0), ("floor-colour", 0.25), ("floor-colour", 1), ("unseen-colour", 1)]
    noise = [("sensor-noise", 0.15), ("sensor-noise", 0.3)]
    rows = rows_of(swaps + paint + noise, seed=seed)
    unpainted, patchy, painted, fifth = (rows[test] for test in paint)
    assert painted["success"] == painted["untrained"] and painted["randomized"] > 0.8
    assert fifth["randomized"] == fifth["untrained"]
    assert unpainted["success"] - 0.1 > patchy["success"] > painted["success"] + 0.1
    assert all(rows[test]["randomized"] > rows[test]["success"] + 0.18 for test in noise)
    assert rows[swaps[0]]["randomized"] < rows[swaps[0]]["success"] - 0.15
    assert all(rows[test]["randomized"] < rows[test]["success"] + 0.03 for test in swaps)


@pytest.mark.parametrize("name", SHIFTS)
def test_a_replay_is_the_episode_that_the_agent_played(name):
    settings, shift = Settings(seed=3, n=8), SHIFTS[name]
    case = shift_test.case_of(settings, 0, name, shift.usual)
    result = shift_test.summarize(settings, {case: shift_test.measure(case)})
    for training, regimen in shift.regimens.items():
        agent = regimen.train(training_mazes(regimen.families, 8, 3), 3)
        played = rollout(agent, shift.mazes(shift.usual, 3), 3, world=shift.world(shift.usual, 3))
        for maze in (0, 17, 39):
            again, _ = result.replay(name, shift.usual, training, maze)
            steps = played.steps[maze]
            assert (again.route(0), again.solved[0]) == (played.route(maze), played.solved[maze])
            assert (again.known[0, :steps] == played.known[maze, :steps]).all()
            assert (again.moves[0, :steps] == played.moves[maze, :steps]).all()


def test_obstacles_raise_the_score_in_an_open_field_because_they_hem_in_a_guesser(rows):
    levels = SHIFTS["obstacles"].levels
    for level in levels:
        row = rows["obstacles", level]
        assert row["success"] == pytest.approx(row["untrained"], abs=0.03)
        assert row["guessing"] > 0.95 * (1 - row["success"])
    sparse, crowded = rows["obstacles", levels[0]], rows["obstacles", levels[-1]]
    assert crowded["success_low"] > sparse["success_high"]
    assert crowded["compass"] < sparse["compass"], "for an agent that steers, they are harder"
    sparse, crowded = (SHIFTS["obstacles"].mazes(level, 11) for level in (levels[0], levels[-1]))
    assert (crowded.distance >= 0).sum() < 0.6 * (sparse.distance >= 0).sum()
