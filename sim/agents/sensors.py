"""What the actor-critic senses, as the inputs of its network.

walls       the square of tiles around it, row by row: +½ for a wall and −½ for floor
goal        the rows and columns to the goal, in eighths, and their signs
footprints  how often it has stood on each of its four neighbours, up to 3, in halves
position    its row and its column, each one-hot
"""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import fenced

PLACES = 13  # rows and columns that it can tell apart; beyond them, they repeat
_FOOTPRINTS = np.arange(4) / 2
_ONE_HOT = np.eye(PLACES)


@dataclass(frozen=True)
class Wiring:
    """Which senses it has."""

    view: int = 5
    goal: bool = True
    footprints: bool = True
    position: bool = False

    @property
    def sizes(self) -> dict[str, int]:
        """The number of inputs from each sense that is on, in their order."""
        others = {"goal": 4, "footprints": 4, "position": 2 * PLACES}
        return {"walls": self.view**2} | {k: size for k, size in others.items() if getattr(self, k)}

    @property
    def inputs(self) -> int:
        return sum(self.sizes.values())


class Sensors:
    """Reads the senses in any state of these mazes."""

    def __init__(self, wiring: Wiring, mazes: Mazes) -> None:
        self._wiring, self._shape = wiring, mazes.walls.shape
        walls = fenced(mazes.walls, outside=True, width=wiring.view // 2)
        places = np.arange(walls.size).reshape(walls.shape)
        self._walls = walls.ravel() - np.float32(0.5)
        self._corners = places[:, : mazes.rows, : mazes.cols].ravel()  # of each state's view
        self._square = places[0, : wiring.view, : wiring.view].flatten()

        goals = np.stack(np.divmod(mazes.goals, mazes.cols), axis=1).astype(np.float32)
        tiles = np.indices((mazes.rows, mazes.cols), np.float32).reshape(2, -1).T
        offsets = (goals[:, None] - tiles).reshape(-1, 2)
        self._goal = np.hstack([offsets / 8, np.sign(offsets)])

    def read(self, states: Ints, visits: Ints) -> Floats:
        """(states, inputs). `visits` counts the footprints on each state's four neighbours."""
        inputs = [self._walls.take(self._corners.take(states)[:, None] + self._square)]
        if self._wiring.goal:
            inputs.append(self._goal.take(states, axis=0))
        if self._wiring.footprints:
            inputs.append(_FOOTPRINTS.take(visits, mode="clip"))
        if self._wiring.position:
            _, *place = np.unravel_index(states, self._shape)
            inputs += [_ONE_HOT.take(each, axis=0, mode="wrap") for each in place]
        return np.concatenate(inputs, axis=1, dtype=float)
