import pytest

from sim.experiments import shift_test
from sim.measure.shifts import SHIFTS


@pytest.fixture(scope="module")
def steps():
    return list(shift_test.run(shift_test.Settings(seed=11, runs=10)))


@pytest.fixture(scope="module")
def rows(steps):
    return {(row["shift"], row["level"]): row for row in steps[-1].result.rows()}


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


def test_points_arrive_one_by_one(steps):
    done = [step.done for step in steps]
    assert done == sorted(done) and done[-1] == 1
    counts = {len(step.result.points) for step in steps if step.result}
    assert counts == set(range(sum(len(shift.levels) for shift in SHIFTS.values()) + 1))
