import numpy as np
import pytest

from sim.agents.controls import Compass
from sim.mazes.generate import generate
from sim.measure.shifts import SHIFTS
from sim.world.disturbances import SHOVE_STEP, Painted, SensorNoise, Shove, Slip, Swapped
from sim.world.rollout import rollout
from sim.world.rules import Rule
from sim.world.senses import walls_around

MAZES = generate(4, "test", 60)
WORLDS = [name for name, shift in SHIFTS.items() if shift.disturbance]


class Spy(Compass):
    def __init__(self):
        self.told = []

    def preferences(self, senses):
        self.told.append(senses)
        return super().preferences(senses)


class Solver:
    def preferences(self, senses):
        return senses.mazes.optimal[senses.episodes, senses.tiles].astype(float)


def first_senses():
    spy = Spy()
    rollout(spy, generate(4, "train", 2000), 4, budget=0.1)
    return spy.told[0]


@pytest.mark.parametrize("name", WORLDS)
def test_level_zero_changes_nothing(name):
    shifted = rollout(Compass(), MAZES, 4, world=SHIFTS[name].world(0, 4))
    assert np.array_equal(shifted.tiles, rollout(Compass(), MAZES, 4).tiles)


def test_noise_flips_its_share_of_sensors_and_can_be_replayed():
    spy, world = Spy(), SensorNoise(0.15, 4)
    rollout(spy, MAZES, 4, world=world)
    errors = []
    for senses in spy.told:
        wrong = senses.around ^ walls_around(MAZES)[senses.episodes, senses.tiles]
        assert np.array_equal(wrong, world.errors(MAZES, senses.episodes, senses.step))
        errors.append(np.unpackbits(wrong[:, None], axis=1))
    assert np.vstack(errors).mean(axis=0) == pytest.approx([0.15] * 8, abs=0.04)


def test_a_slip_is_any_of_the_four_moves():
    happened = Slip(0.4, 4).act(first_senses(), np.zeros(2000, int))
    assert np.bincount(happened) / 2000 == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.03)


def test_swapping_leaves_up_and_down_alone():
    happened = Swapped(1, 4).act(first_senses(), np.arange(2000) % 4)
    assert happened[:4].tolist() == [0, 3, 2, 1]


def test_the_colour_sensed_is_that_of_the_patches():
    spy, world = Spy(), Painted(0.25, 4, colour=3)
    rollout(spy, MAZES, 4, world=world)
    patches = world.patches(MAZES)
    assert patches.sum() / (~MAZES.walls).sum() == pytest.approx(0.25, abs=0.03)
    for senses in spy.told:
        assert np.array_equal(senses.colour, 3 * patches[senses.episodes, senses.tiles])


def test_a_shove_costs_a_solver_the_distance_pushed():
    played = rollout(Solver(), MAZES, 4, Rule.NO_MEMORY, world=Shove(4, 4))
    # The way it came leads away from the goal, so the first push always finds a tile.
    lost = played.steps - MAZES.shortest
    assert lost.min() >= 1 and lost.max() == 4
    landed = MAZES.distance[np.arange(60), played.tiles[:, SHOVE_STEP + 1]]
    assert np.array_equal(landed, MAZES.shortest - (SHOVE_STEP + 1) + lost)


def test_a_shove_follows_the_corridors():
    path = np.array(Shove(6, 4).path(MAZES, np.arange(60), MAZES.starts))
    assert len(path) == 7
    assert set(np.abs(np.diff(path, axis=0)).ravel()) == {0, 1, MAZES.cols}
    assert not MAZES.walls.reshape(60, -1)[np.arange(60), path].any()
