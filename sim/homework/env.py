"""The training mazes as something to act in, for an agent that learns from reward."""

import operator
import random
from dataclasses import dataclass
from functools import cache
from typing import Any

from sim import chance
from sim.errors import MazegapError, quoted
from sim.homework.view import WALLS, View
from sim.mazes.maze import Mazes
from sim.mazes.solver import MOVE_NAMES, MOVES
from sim.world.grid import Grid
from sim.world.senses import COMPASS_READINGS, compass_readings, read_compass

MAX_STEPS = 200

_COMPASS = [read_compass(reading) for reading in range(COMPASS_READINGS)]


@dataclass(frozen=True)
class Moves:
    """The part of Gymnasium's `Discrete(4)` that learners use."""

    n: int = len(MOVES)

    def sample(self) -> int:
        return random.randrange(self.n)


class TrainingEnv:
    """Each attempt starts on a random tile of a random training maze.

    Moves are 0 up, 1 right, 2 down and 3 left, and one into a wall wastes the step. Reaching the
    goal pays 1 and terminates; every other step pays 0. After 200 steps it is truncated.
    """

    action_space = Moves()

    def __init__(self, mazes: Mazes, seed: int) -> None:
        self.steps = 0  # in all attempts so far
        # Plain lists, which are far quicker than arrays for one value at a time.
        grid = Grid(mazes)
        self._outcomes = cache(grid.outcomes)
        self._around: list[list[int]] = grid.around.reshape(len(mazes), -1).tolist()
        self._compass: list[list[int]] = compass_readings(mazes).tolist()
        self._starts = [(moves > 0).nonzero()[0].tolist() for moves in mazes.distance]
        self._cols = mazes.cols
        self._luck = _luck(seed)
        self._maze = self._tile = self._step = 0
        self._visits: list[int] = []
        self._running = False

    def reset(self, *, seed: int | None = None, options: None = None) -> tuple[View, Any]:
        """Begin an attempt: `view, info = env.reset()`."""
        if options:
            raise MazegapError("reset() takes no options here: the maze and the start are random.")
        if seed is not None:
            self._luck = _luck(operator.index(seed) % 2**32)
        self._maze = self._luck.randrange(len(self._starts))
        self._tile = self._luck.choice(self._starts[self._maze])
        self._step, self._running = 0, True
        self._visits = [0] * len(self._around[self._maze])
        return self._arrive(), {"maze": self._maze}

    def step(self, move: int | str) -> tuple[View, float, bool, bool, Any]:
        """Make a move: `view, reward, terminated, truncated, info = env.step(move)`."""
        if not self._running:
            raise MazegapError("No attempt is under way; call env.reset() to begin one.")
        if (number := as_move(move)) is None:
            raise MazegapError(f"A move must be 0, 1, 2 or 3, not {quoted(move)}.")
        self._tile, reward, terminated = self._outcomes(self._maze)[self._tile][number]
        self._step += 1
        self.steps += 1
        truncated = not terminated and self._step == MAX_STEPS
        self._running = not (terminated or truncated)
        return self._arrive(), reward, terminated, truncated, {"maze": self._maze}

    def render(self) -> str:
        """The tiles around the agent, as text. The whole maze would give the way away."""
        up, right, down, left, *corners = (
            ".#"[x] for x in WALLS[self._around[self._maze][self._tile]]
        )
        return f"{corners[3]}{up}{corners[0]}\n{left}A{right}\n{corners[2]}{down}{corners[1]}"

    def close(self) -> None:
        """There is nothing to close. Code written for Gymnasium calls it."""

    def whereabouts(self) -> str:
        """For a message about something that went wrong; empty before the first attempt."""
        place = f"on step {self._step} at {divmod(self._tile, self._cols)}"
        return f"{place} in training maze {self._maze}, " if self._visits else ""

    def _arrive(self) -> View:
        maze, tile, visits, cols = self._maze, self._tile, self._visits, self._cols
        visits[tile] += 1
        return View(
            walls=WALLS[self._around[maze][tile]],
            compass=_COMPASS[self._compass[maze][tile]],
            position=divmod(tile, cols),
            step=self._step,
            # Every generated maze has a border, so all four neighbours exist.
            visits=(visits[tile - cols], visits[tile + 1], visits[tile + cols], visits[tile - 1]),
        )


def as_move(answer: Any) -> int | None:
    """The move that a number or a name stands for, if any."""
    if isinstance(answer, str):
        return MOVE_NAMES.index(answer) if answer in MOVE_NAMES else None
    try:
        move = operator.index(answer)
    except TypeError:
        return None
    return move if 0 <= move < len(MOVES) and not isinstance(answer, bool) else None


def _luck(seed: int) -> random.Random:
    """Apart from the agent's own `random`, which has the same seed."""
    return random.Random(int(chance.bits(seed, "training starts")[0]))
