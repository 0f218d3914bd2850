"""Sequence models: they predict the player's next move from its recent steps, by attention.

A behavioural cloning transformer (BCT) does only that. A Decision Transformer (DT; Chen et al.
2021) is also told the *return-to-go*, the reward still to come: here 1 if the episode went on to
reach the goal, and 0 if not. When it acts, we tell it 1.

    loss = −log π(the player's move | state, return-to-go, the last CONTEXT states and moves)

In these mazes the attention head adds nothing: without it, BCT solves as many. So it is cloning by
a small network, and says little about transformers.
"""

from dataclasses import dataclass, field

import numpy as np

from sim import chance
from sim.agents.attention import Inputs, Policy, imitate
from sim.agents.layers import BATCH
from sim.agents.offline.log import Log
from sim.arrays import Bools, Floats, Ints
from sim.mazes.solver import move_offsets
from sim.work import Work
from sim.world.senses import COMPASS_READINGS, Senses

CONTEXT = 10  # steps that it looks back over
UPDATES = 600
NOTHING = -1  # the state and move of a step before the episode began

_MOVE_FEATURES = np.eye(5, 4)  # one-hot; the last row, for NOTHING, is all zero


@dataclass
class SequenceModel:
    policy: Policy
    features: Floats  # (states + 1, features)
    by_position: bool
    return_to_go: float
    _past: Ints = field(init=False)  # (state, tile and move; episodes, CONTEXT), latest first

    def preferences(self, senses: Senses) -> Floats:
        if senses.step == 0:
            self._past = np.full((3, len(senses.mazes), CONTEXT), NOTHING)
        past = self._past[:, senses.episodes]
        states, tiles, moves = past
        if senses.step > 0:  # the memory rule had the last word, so see which move was made
            travelled = senses.tiles - tiles[:, 0]
            moves[:, 0] = (travelled[:, None] == move_offsets(senses.mazes.cols)).argmax(axis=1)
        now = senses.tiles if self.by_position else senses.situation
        asked = np.full(len(now), self.return_to_go)
        logits = self.policy.logits(_inputs(self.features, now, asked, states, moves))
        past = np.roll(past, 1, axis=2)
        past[0, :, 0], past[1, :, 0] = now, senses.tiles
        self._past[:, senses.episodes] = past
        return logits


def fit(log: Log, seed: int, by_return: bool) -> Work[SequenceModel]:
    features = _features(log.by_position, log.size)
    returns_to_go = (log.returns > 0) * float(by_return)

    def batch(steps: Ints) -> tuple[Inputs, Bools, Floats]:
        earlier = steps[:, None] - np.arange(1, CONTEXT + 1)
        happened = earlier >= np.searchsorted(log.episodes, log.episodes[steps, None])
        columns = (column.take(earlier, mode="clip") for column in (log.states, log.moves))
        past = (np.where(happened, column, NOTHING) for column in columns)
        inputs = _inputs(features, log.states[steps], returns_to_go[steps], *past)
        return inputs, np.ones((len(steps), 4), bool), _MOVE_FEATURES[log.moves[steps]]

    drawn = chance.below(len(log.moves), seed, "sequence", np.arange(UPDATES * BATCH))
    policy = Policy.initial(features.shape[1] + 2, features.shape[1] + CONTEXT, 4, seed)
    yield from imitate(policy, map(batch, drawn.reshape(UPDATES, BATCH)), UPDATES)
    return SequenceModel(policy, features, log.by_position, float(by_return))


def _features(by_position: bool, states: int) -> Floats:
    """For each state, its tile (one-hot) or its walls and compass; then zeros, for NOTHING."""
    if by_position:
        return np.eye(states + 1, states)
    compass, around = np.divmod(np.arange(states), 256)
    walls = (around[:, None] >> np.arange(8) & 1) - 0.5
    features = np.hstack([walls, np.eye(COMPASS_READINGS)[compass]])
    return np.vstack([features, np.zeros(features.shape[1])])


def _inputs(features: Floats, now: Ints, to_go: Floats, states: Ints, moves: Ints) -> Inputs:
    """A key says what it sensed and how long ago; the value is the move that it made then."""
    queries = np.column_stack([features[now], to_go, np.ones(len(now))])
    ages = np.broadcast_to(np.eye(CONTEXT), (len(now), CONTEXT, CONTEXT))
    keys = np.concatenate([features[states], ages], axis=2)
    return Inputs(queries, keys, _MOVE_FEATURES[moves], np.ones(states.shape, bool))
