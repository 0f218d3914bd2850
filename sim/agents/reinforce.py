"""Tabular REINFORCE (Williams 1992): the Generalist's senses, but no solver to copy.

It keeps a score for each move in each situation and draws its moves from their softmax. The only
reward is 1 at the goal. After a batch of episodes, a move that was followed by more reward than is
usual in its situation gains score, and the others lose it.
"""

from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np

from sim import chance
from sim.agents import Training
from sim.agents.votes import VoteTable
from sim.arrays import Bools, Floats, Ints
from sim.mazes.generate import with_random_starts
from sim.mazes.maze import Mazes
from sim.world.rollout import rollout
from sim.world.rules import Rule
from sim.world.senses import SITUATIONS, Senses

STEPS = 160_000
DISCOUNT = 0.95
STEP_SIZE = 0.5

# A batch costs nearly the same time whatever its size, but early lessons are worth acting on at
# once. So each batch is a fixed share of all the episodes so far, within these bounds.
_SMALLEST_BATCH, _LARGEST_BATCH, _BATCH_SHARE = 32, 512, 0.2
_BLOCKED = 2**15  # stands for the visits to a wall
_DAMPING = 0.1  # keeps the first faint gradient of a situation from making a full-sized step


@dataclass(frozen=True)
class Experience:
    """The steps of a batch of episodes, one episode after another."""

    episodes: Ints  # (steps,) counted from the first episode of training
    states: Ints  # (steps,) situations, or tiles
    allowed: Bools  # (steps, moves) what the rule let it choose from
    moves: Ints  # (steps,)
    returns: Floats  # (steps,) the discounted reward that followed


class Reinforce:
    """A learner part of the way through its training. It takes the mazes in turn."""

    def __init__(
        self,
        mazes: Mazes,
        seed: int,
        step_size: float = STEP_SIZE,
        random_starts: bool = True,
        by_position: bool = False,
        rule: Rule = Rule.MEMORY,
    ) -> None:
        self._mazes, self._seed, self._step_size = mazes, seed, step_size
        self._random_starts, self._by_position, self._rule = random_starts, by_position, rule
        states = mazes.rows * mazes.cols if by_position else SITUATIONS
        self._scores: Floats = np.zeros((states, 4), np.float32)
        self._squared_gradient: Floats = np.zeros(states)
        self._usual_return: Floats = np.zeros(states)
        self._steps = self._episodes = 0
        self._waiting: Experience | None = None  # played, but not yet learned from

    def train_to(self, steps: int) -> Generator[float, None, tuple[VoteTable, int]]:
        """The agent after exactly `steps` steps in all, and the episodes it has begun by then.

        Stopping to look changes nothing later on. `steps` must not fall from one call to the next.
        """
        while True:
            batch = self._waiting = self._waiting or self._play()
            yield self._steps / steps
            if self._steps + len(batch.moves) >= steps:
                part = steps - self._steps
                scores, _, _ = self._learned(batch, part)
                return VoteTable(scores, self._by_position), int(batch.episodes[part - 1]) + 1
            self._scores, self._squared_gradient, self._usual_return = self._learned(
                batch, len(batch.moves)
            )
            self._steps += len(batch.moves)
            self._episodes, self._waiting = int(batch.episodes[-1]) + 1, None

    def _play(self) -> Experience:
        count = min(max(int(self._episodes * _BATCH_SHARE), _SMALLEST_BATCH), _LARGEST_BATCH)
        numbers = self._episodes + np.arange(count)
        mazes = self._mazes.take(numbers % len(self._mazes))
        if self._random_starts:
            mazes = with_random_starts(mazes, self._seed, "reinforce start", self._episodes)
        luck = chance.bits(self._seed, "reinforce", numbers[:, None], np.arange(4))
        explorer = _Explorer(self._scores, self._by_position, luck)
        played = rollout(explorer, mazes, self._seed, self._rule)

        episodes, states, visits = map(np.concatenate, zip(*explorer.sensed, strict=True))
        in_order = np.argsort(episodes.astype(np.int16), kind="stable")
        visits = visits.take(in_order, axis=0)
        allowed = visits < _BLOCKED
        if self._rule is Rule.MEMORY:
            allowed = visits == visits.T.copy().min(axis=0)[:, None]
        episode, step = np.nonzero(played.taken)
        steps_left = played.steps[episode] - 1 - step
        returns = np.where(played.solved[episode], DISCOUNT**steps_left, 0)
        moves = played.moves[episode, step]
        return Experience(numbers[episode], states[in_order], allowed, moves, returns)

    def _learned(self, batch: Experience, steps: int) -> tuple[Floats, Floats, Floats]:
        """What its three tables become after the first `steps` steps of a batch."""
        states, returns, size = batch.states[:steps], batch.returns[:steps], len(self._scores)
        advantages = returns - self._usual_return[states]
        gradient = policy_gradient(
            self._scores, states, batch.allowed[:steps], batch.moves[:steps], advantages
        )
        # AdaGrad: a situation that has had many large updates takes smaller ones from then on.
        squared = self._squared_gradient + (gradient**2) @ np.ones(4)
        scores = (
            self._scores + gradient * (self._step_size / (np.sqrt(squared) + _DAMPING))[:, None]
        )
        # The baseline moves toward this batch's mean return, the further the more steps back it.
        surprise = np.bincount(states, advantages, size) / (np.bincount(states, None, size) + 4)
        return scores.astype(np.float32), squared, self._usual_return + surprise


def policy_gradient(
    scores: Floats, states: Ints, allowed: Bools, moves: Ints, advantages: Floats
) -> Floats:
    """(states, moves): the gradient of the sum of advantage × log probability of the move made."""
    liking = np.where(allowed, scores.take(states, axis=0), -np.inf).T.copy()  # (moves, steps)
    odds = np.exp(liking - liking.max(axis=0))
    made = moves == np.arange(4)[:, None]
    pushes = (made - odds / odds.sum(axis=0)) * advantages
    return np.stack([np.bincount(states, push, len(scores)) for push in pushes], axis=1)


@dataclass
class _Explorer:
    """Draws its moves from the softmax, and keeps what it sensed at each step."""

    scores: Floats
    by_position: bool
    luck: Ints  # (episodes, moves)
    sensed: list[tuple[Ints, Ints, Ints]] = field(default_factory=list)

    def preferences(self, senses: Senses) -> Floats:
        states = senses.tiles if self.by_position else senses.situation
        visits = np.where(senses.open, senses.visits, _BLOCKED)
        self.sensed.append((senses.episodes.copy(), states.copy(), visits))
        # The best of scores plus Gumbel noise is a draw from the softmax, among any set of moves.
        bits = chance.step_bits(self.luck.take(senses.episodes, axis=0), senses.step)
        noisy: Floats = self.scores.take(states, axis=0) + _GUMBEL.take(bits >> 20)
        return noisy


# The noise at 4,096 evenly spaced quantiles, which the top 12 of 32 random bits choose among.
_GUMBEL: Floats = -np.log(-np.log((np.arange(4096) + 0.5) / 4096)).astype(np.float32)


def train(mazes: Mazes, seed: int) -> Training:
    agent, _ = yield from Reinforce(mazes, seed).train_to(STEPS)
    return agent
