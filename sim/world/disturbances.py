"""Worlds that disturb an episode.

None keeps any state. Their luck depends only on the seed, the maze's two ends, and the step or the
tile, so every agent meets the same disturbances, alone or in a batch, and a page can ask afterwards
what they were.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from sim import chance
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.mazes.solver import move_offsets
from sim.world.rollout import World
from sim.world.senses import AROUND, Senses

COLOURS = ("plain", "sand", "moss", "sky", "rose")  # of the floor; ordinary mazes are all plain
SHOVE_STEP = 5  # the shove follows this step, counted from 0: no route is short enough to miss it
SWAPPED_MOVES: Ints = np.array([0, 3, 2, 1])  # up, left, down, right

_SENSORS = np.arange(len(AROUND))


@dataclass
class ColourSenses(Senses):
    colour: Ints  # (running,) the floor under each agent; indexes COLOURS


@dataclass(frozen=True)
class Disturbed(World):
    level: float
    seed: int

    @lru_cache(maxsize=1)  # noqa: B019 (every step of a rollout asks for the same)
    def _luck(self, name: str, mazes: Mazes) -> Ints:
        return chance.bits(self.seed, name, mazes.starts * mazes.distance.shape[1] + mazes.goals)


class SensorNoise(Disturbed):
    """Each of the eight wall sensors is wrong with chance `level`, anew on every step.

    The memory rule still feels the true walls, so the noise spoils only what was learned.
    """

    def errors(self, mazes: Mazes, episodes: Ints, steps: int | Ints) -> Ints:
        """Wall bits, set for each sensor that is wrong."""
        return sensor_errors(self.level, chance.bits(self._luck("noise", mazes)[episodes], steps))

    def sense(self, senses: Senses) -> Senses:
        wrong = self.errors(senses.mazes, senses.episodes, senses.step)
        return replace(senses, around=senses.around ^ wrong)


def sensor_errors(level: float | Floats, luck: Ints) -> Ints:
    """Wall bits shaped like `luck`, each set with chance `level`."""
    wrong = chance.uniform(luck[..., None], _SENSORS) < np.asarray(level)[..., None]
    return np.packbits(wrong, axis=-1, bitorder="little")[..., 0]


class Slip(Disturbed):
    """With chance `level`, a move is replaced by any of the four, even one into a wall."""

    def slips(self, mazes: Mazes, episodes: Ints, steps: Ints) -> Bools:
        """The steps on which that happens."""
        return self._draw(mazes, episodes, steps) < self.level

    def _draw(self, mazes: Mazes, episodes: Ints, steps: int | Ints) -> Floats:
        return chance.uniform(self._luck("slip", mazes)[episodes], steps)

    def act(self, senses: Senses, moves: Ints) -> Ints:
        draw = self._draw(senses.mazes, senses.episodes, senses.step)
        # The draw's later digits say next to nothing about its size, so they can pick the move.
        any_move = (draw * 2**20).astype(np.intp) % 4
        return np.where(draw < self.level, any_move, moves)


class Patchy(Disturbed):
    """A world where a share `level` of the tiles, fixed for each maze, is different."""

    @lru_cache(maxsize=1)  # noqa: B019
    def patches(self, mazes: Mazes) -> Bools:
        """(mazes, tiles): the tiles that are."""
        floor = ~mazes.walls.reshape(len(mazes), -1)
        draws = chance.uniform(self._luck("patch", mazes)[:, None], np.arange(floor.shape[1]))
        return floor & (draws < self.level)


@dataclass(frozen=True)
class Painted(Patchy):
    """Patches of floor have another colour."""

    colour: int

    def sense(self, senses: Senses) -> ColourSenses:
        painted = self.patches(senses.mazes)[senses.episodes, senses.tiles]
        truth = {name: getattr(senses, name) for name in Senses.__dataclass_fields__}
        return ColourSenses(**truth, colour=painted * self.colour)


class Swapped(Patchy):
    """On patches of floor, which look like the rest, left means right and right means left."""

    def act(self, senses: Senses, moves: Ints) -> Ints:
        swapped = self.patches(senses.mazes)[senses.episodes, senses.tiles]
        return np.where(swapped, SWAPPED_MOVES[moves], moves)


class Shove(Disturbed):
    """Once, the agent is pushed `level` moves farther from the goal, or as far as that leads."""

    def land(self, senses: Senses, tiles: Ints) -> Ints:
        is_now = senses.step == SHOVE_STEP
        return self.path(senses.mazes, senses.episodes, tiles)[-1] if is_now else tiles

    def path(self, mazes: Mazes, episodes: Ints, tiles: Ints) -> list[Ints]:
        """Where the agents on `tiles` are before the shove, and after each of its moves."""
        luck, path = self._luck("shove", mazes)[episodes, None], [tiles]
        for push in range(int(self.level)):
            neighbours = tiles[:, None] + move_offsets(mazes.cols)  # (running, moves)
            distance = mazes.distance[episodes, tiles]
            farther = mazes.distance[episodes[:, None], neighbours] > distance[:, None]
            moves = (farther * (1 + chance.uniform(luck, push, np.arange(4)))).argmax(axis=1)
            tiles = np.where(farther.any(axis=1), neighbours[np.arange(len(tiles)), moves], tiles)
            path.append(tiles)
        return path
