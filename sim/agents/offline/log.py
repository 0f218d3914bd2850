"""The log: transitions recorded while someone else played the training mazes."""

import math
from dataclasses import dataclass

import numpy as np

from sim import chance
from sim.agents.demonstrator import Demonstrator
from sim.agents.exact import powers
from sim.agents.votes import tally
from sim.arrays import Bools, Floats, Ints
from sim.mazes.maze import Mazes
from sim.world.rollout import Rollouts, rollout
from sim.world.rules import Rule
from sim.world.senses import SITUATIONS, situations

DISCOUNT = 0.95

# How often the player ignores the solver and takes any open move. Each episode draws one entry.
CARELESSNESS = {"expert": (0.0,), "mixed": (0.0, 0.8), "random": (1.0,)}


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

    def counts(self, which: Bools | slice = slice(None)) -> Floats:
        """(states, moves): how often each move was made."""
        return tally(self.states[which], self.moves[which, None] == np.arange(4), self.size)


def play(mazes: Mazes, data: str, episodes: int, seed: int) -> Rollouts:
    """The player takes the mazes in turn, each from its own start."""
    numbers = np.arange(episodes)
    maze, kinds = numbers % len(mazes), np.array(CARELESSNESS[data])
    carelessness = kinds[chance.below(len(kinds), seed, "player", numbers)]
    player = Demonstrator(mazes.optimal, maze, carelessness, chance.bits(seed, "careless", numbers))
    log_seed = int(chance.bits(seed, "log")[0])  # so that its tie-breaks are not the test's
    return rollout(player, mazes.take(maze), log_seed, Rule.NO_MEMORY)


def record(mazes: Mazes, data: str, transitions: int, seed: int, by_position: bool = False) -> Log:
    """The player's first transitions. So a shorter log begins every longer one."""
    rounds = math.ceil(transitions / mazes.shortest.sum())  # enough, even for an expert
    played = play(mazes, data, rounds * len(mazes), seed)
    episode, step = (index[:transitions] for index in np.nonzero(played.taken))
    tiles = played.tiles[episode, np.stack([step, step + 1])]
    here, there = tiles if by_position else situations(mazes)[episode % len(mazes), tiles]
    steps_left = played.steps[episode] - 1 - step
    # The episode that the log cuts short never shows its reward.
    rewarded = played.solved[episode] & (np.arange(transitions) + steps_left < transitions)
    returns = (rewarded * powers(DISCOUNT, played.moves.shape[1])[steps_left]).astype(np.float32)
    moves, arrived = played.moves[episode, step].astype(int), rewarded & (steps_left == 0)
    size = mazes.rows * mazes.cols if by_position else SITUATIONS
    return Log(episode, here, moves, there, arrived, returns, size, by_position)
