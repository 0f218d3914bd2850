"""Two agents that learn nothing. A score means little until it stands beside theirs."""

import numpy as np

from sim.agents import Agent
from sim.arrays import Floats
from sim.mazes.solver import MOVES
from sim.world.senses import COMPASS_READINGS, Senses, read_compass


class Untrained:
    """Prefers nothing, so the memory rule and luck decide every move."""

    def preferences(self, senses: Senses) -> Floats:
        return np.zeros((len(senses.tiles), len(MOVES)))


class Compass:
    """Prefers the move that gains most toward the goal, whatever the walls."""

    def preferences(self, senses: Senses) -> Floats:
        return _GAIN.take(senses.compass, axis=0)


CONTROLS: dict[str, Agent] = {"untrained": Untrained(), "compass": Compass()}


def _gain(reading: int) -> list[float]:
    down, right, farther_vertically = read_compass(reading)
    heading = (2 * down, right) if farther_vertically else (down, 2 * right)
    return [float(move[0] * heading[0] + move[1] * heading[1]) for move in MOVES]


_GAIN: Floats = np.array([_gain(reading) for reading in range(COMPASS_READINGS)])
