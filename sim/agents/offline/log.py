"""The log: transitions recorded while someone else played the training mazes."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.arrays import Bools, Floats, Ints
from sim.errors import MazegapError, quoted
from sim.mazes.maze import Mazes
from sim.world.rollout import rollout
from sim.world.rules import Rule
from sim.world.senses import SITUATIONS, Senses, compass_readings, situation, walls_around

DISCOUNT = 0.95

# How often the player ignores the solver and takes any open move. Each episode draws one entry.
CARELESSNESS = {"expert": (0.0,), "mixed": (0.0, 0.8), "random": (1.0,)}

_MOST_AT_ONCE = 1024  # episodes


@dataclass(frozen=True, eq=False)
class Log:
    """One entry per transition, one episode after another. The only reward is 1 at the goal."""

    episodes: Ints
    states: Ints  # situations, or tiles
    moves: Ints
    next_states: Ints
    arrived: Bools
    returns: Floats  # the discounted reward in the rest of the episode
    size: int  # every state is below this
    by_position: bool

    def first(self, count: int) -> "Log":
        episodes, arrived = self.episodes[:count], self.arrived[:count]
        # An episode that is cut short never shows its reward.
        unrewarded = (episodes == episodes[-1]) & ~arrived[-1]
        returns = np.where(unrewarded, 0, self.returns[:count])
        steps = self.states[:count], self.moves[:count], self.next_states[:count]
        return Log(episodes, *steps, arrived, returns, self.size, self.by_position)

    def counts(self, which: Bools | slice = slice(None)) -> Floats:
        """(states, moves): how often each move was made."""
        pairs = self.states[which].astype(np.intp) * 4 + self.moves[which]
        return np.bincount(pairs, minlength=self.size * 4).reshape(-1, 4).astype(np.float32)


def record(
    mazes: Mazes, data: str, transitions: int, seed: int, by_position: bool = False
) -> Generator[float, None, Log]:
    """Play the mazes in turn, each from its own start. A shorter log begins every longer one."""
    if data not in CARELESSNESS:
        raise MazegapError(f"data must be one of {', '.join(CARELESSNESS)}, not {quoted(data)}.")
    state_of = situation(walls_around(mazes), compass_readings(mazes))  # (mazes, tiles)
    size = state_of.shape[1] if by_position else SITUATIONS
    optimal, kinds = mazes.optimal, np.array(CARELESSNESS[data])
    parts = []
    episodes = recorded = 0
    while recorded < transitions:
        yield recorded / transitions
        enough = int((transitions - recorded) / mazes.shortest.mean()) + 8
        numbers = episodes + np.arange(min(enough, _MOST_AT_ONCE), dtype=np.int32)
        maze = numbers % len(mazes)
        carelessness = kinds[chance.below(len(kinds), seed, "player", numbers)]
        player = _Player(optimal, maze, carelessness, chance.bits(seed, "careless", numbers))
        log_seed = int(chance.bits(seed, "log")[0])  # so that its tie-breaks are not the test's
        played = rollout(player, mazes.take(maze), log_seed, Rule.NO_MEMORY, numbers=numbers)

        episode, step = np.nonzero(played.taken)
        tiles = played.tiles[episode, np.stack([step, step + 1])]
        here, there = (tiles if by_position else state_of[maze[episode], tiles]).astype(np.int16)
        solved, steps_left = played.solved[episode], played.steps[episode] - 1 - step
        returns = (solved * DISCOUNT**steps_left).astype(np.float32)
        moves = played.moves[episode, step].astype(np.int8)
        parts.append((numbers[episode], here, moves, there, solved & (steps_left == 0), returns))
        episodes, recorded = episodes + len(numbers), recorded + len(step)
    episode, here, moves, there, arrived, returns = map(np.concatenate, zip(*parts, strict=True))
    return Log(episode, here, moves, there, arrived, returns, size, by_position).first(transitions)


@dataclass(frozen=True)
class _Player:
    """Prefers the optimal moves, except on a careless step, when it prefers none."""

    optimal: Bools  # (mazes, tiles, moves)
    maze: Ints  # (episodes,)
    carelessness: Floats  # (episodes,)
    luck: Ints  # (episodes,)

    def preferences(self, senses: Senses) -> Floats:
        running = senses.episodes
        draw = chance.step_bits(self.luck[running], senses.step) / 2.0**32
        careful = draw >= self.carelessness[running]
        liked: Bools = self.optimal[self.maze[running], senses.tiles] & careful[:, None]
        return liked.astype(np.float32)
