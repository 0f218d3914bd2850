"""Intervals: by hand, against Student's density, and by how often they cover the truth."""

import math

import numpy as np
import pytest

from sim.measure.intervals import gain, over_runs, t_quantile, wilson

TRIALS = 40
REPEATS = 1000


def test_wilson_by_hand():
    assert wilson(0, 10)[:3] == pytest.approx((0, 0, 0.2775), abs=1e-4)
    assert wilson(81, 263)[1:3] == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 9, 49])
def test_the_t_quantile_holds_95_percent_of_students_density(freedom):
    t = np.linspace(0, t_quantile(freedom), 5000)
    scale = math.gamma((freedom + 1) / 2) / math.gamma(freedom / 2) / math.sqrt(freedom * math.pi)
    density = scale * (1 + t**2 / freedom) ** (-(freedom + 1) / 2)
    assert 2 * np.trapezoid(density, t) == pytest.approx(0.95, abs=1e-4)


def test_over_runs_by_hand():
    rates = (0.3, 0.4, 0.5, 0.6, 0.7)  # a standard error of 0.0707, times 2.776
    assert over_runs(rates, TRIALS)[:3] == pytest.approx((0.5, 0.3037, 0.6963), abs=1e-4)
    assert over_runs(rates, TRIALS).runs == rates
    assert over_runs([0.1, 0.9], TRIALS)[:3] == (0.5, 0, 1)


def test_runs_that_agree_are_no_surer_than_their_episodes():
    assert over_runs([0.5], 30)[:3] == wilson(15, 30)[:3]
    assert over_runs([1.0] * 6, TRIALS)[:3] == wilson(240, 240)[:3]
    unchanged = gain([0.5] * 6, [0.5] * 6, TRIALS)
    assert unchanged.low < unchanged.value == 0 < unchanged.high


def test_pairing_shows_a_small_gain_among_runs_that_differ_widely():
    before = [0.2, 0.4, 0.6, 0.8, 0.5]
    after = [0.275, 0.45, 0.675, 0.85, 0.6]
    assert gain(after, before, TRIALS).low > 0
    assert gain(before, after, TRIALS).high < 0
    assert gain(after[:1], before[:1], TRIALS).low < 0


@pytest.mark.parametrize("runs", [2, 3, 5, 10])
@pytest.mark.parametrize(("truth", "likeness"), [(0.3, 10), (0.5, 1e6), (0.88, 40)])
def test_intervals_over_runs_cover_the_truth(runs, truth, likeness):
    rng = np.random.default_rng(0)
    skill = rng.beta(truth * likeness, (1 - truth) * likeness, (REPEATS, runs))
    estimates = [over_runs(rates, TRIALS) for rates in rng.binomial(TRIALS, skill) / TRIALS]
    covered = np.mean([one.low <= truth <= one.high for one in estimates])
    assert covered > 0.93
    assert covered < 0.985 or runs < 5  # with very few runs, the floor errs on the safe side


@pytest.mark.parametrize("runs", [1, 2, 3, 5, 10])
@pytest.mark.parametrize(("truth", "shared"), [(0, 0), (0, 0.8), (0.15, 0.5)])
def test_intervals_of_gains_cover_the_truth(runs, truth, shared):
    """In a share of the episodes, the two agents have the same luck."""
    rng = np.random.default_rng(0)
    skill = rng.uniform(0.3, 0.7, (REPEATS, runs, 1))
    luck, other, which = rng.random((3, REPEATS, runs, TRIALS))
    before = (luck < skill).mean(axis=-1)
    after = (np.where(which < shared, luck, other) < skill + truth).mean(axis=-1)
    estimates = [gain(*pair, TRIALS) for pair in zip(after, before, strict=True)]
    assert np.mean([one.low <= truth <= one.high for one in estimates]) > 0.93
