"""An advantage actor-critic (A2C, Mnih et al. 2016), which learns from reward alone.

It has no solver to copy and no memory rule. One small network is both the actor, whose policy
π(a | s) gives the odds of each move, and the critic, whose value V(s) is the return it expects.
`Learner.update` collects a batch, works out its advantages, and takes a step down the loss.

    δₜ = rₜ + γ V(sₜ₊₁) − V(sₜ)     the critic's surprise; V is 0 after the goal
    Aₜ = δₜ + γ λ Aₜ₊₁              the advantage (GAE, Schulman et al. 2016)
    Gₜ = Aₜ + V(sₜ)                 the return, as the critic should have predicted it
    loss = Σ −Âₜ log π(aₜ | sₜ) + ½ (V(sₜ) − Gₜ)² − β H(π(· | sₜ))

Â is A, centred and scaled within the batch, and H = −Σ π log π is the entropy, which keeps it
exploring. Without those two, or with walls as 0 and 1, some runs collapse.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from sim import chance
from sim.agents.exact import log, on_grid, product, softmax
from sim.agents.layers import Adam, initial_weights
from sim.agents.sensors import Sensors, Wiring
from sim.arrays import Bools, Floats, Ints
from sim.world.grid import Grid
from sim.world.rules import over_moves
from sim.world.senses import Senses

ATTEMPTS = 64  # episodes that run side by side
HORIZON = 8  # steps of each between two updates
BATCH = ATTEMPTS * HORIZON
LONGEST = 60  # steps, after which an episode is cut short at the next update
GAMMA, LAMBDA = 0.95, 0.8
STEADY = 100_000  # steps at the full learning rate, which then falls as 1 / steps

# The move with the highest logit + Gumbel noise is a draw from the softmax of the logits.
_GUMBEL = -log(-log((np.arange(4096) + 0.5) / 4096))


class Weights(NamedTuple):
    """The middle tile of a view is always floor, so its weights serve as the units' biases."""

    first: Floats  # (inputs, hidden)
    second: Floats  # (hidden, 5): four moves' logits, and the value


def forward(weights: Weights, inputs: Floats) -> tuple[Floats, Floats]:
    """The activity of the rectified hidden units, and the outputs."""
    hidden = np.maximum(product(inputs, weights.first), 0)
    return hidden, product(hidden, weights.second)


@dataclass(frozen=True)
class ActorCritic:
    """The agent. When it is tested, it takes the move with the best odds."""

    wiring: Wiring
    weights: Weights

    def preferences(self, senses: Senses) -> Floats:
        sensors = sensors_for(self.wiring, senses.mazes)
        states = senses.episodes * senses.mazes.distance.shape[1] + senses.tiles
        return forward(self.weights, sensors.read(states, senses.visits))[1][:, :4]

    def judge(self, inputs: Floats, is_open: Bools) -> tuple[Floats, Floats]:
        """π(· | s) and V(s)."""
        outputs = forward(self.weights, inputs)[1]
        return softmax(outputs[:, :4], is_open), outputs[:, 4]


sensors_for = lru_cache(maxsize=32)(Sensors)


class Batch(NamedTuple):
    """Each is (HORIZON × ATTEMPTS, ...), the first step of every attempt first."""

    inputs: Floats
    hidden: Floats
    outputs: Floats
    open: Bools
    moves: Ints
    rewards: Floats
    terminated: Bools


class Learner:
    """All that training needs in order to go on, but for the mazes.

    Nothing depends on how long it will train, so a longer training begins with the shorter one.
    """

    def __init__(
        self, grid: Grid, wiring: Wiring, hidden: int, rate: float, entropy: float, seed: int
    ) -> None:
        self.wiring, self.rate, self.entropy, self.seed = wiring, rate, entropy, seed
        first = initial_weights(wiring.inputs, hidden, seed, "first layer")
        second = initial_weights(hidden, 5, seed, "second layer") / 10  # so all odds start even
        self.layers = [Adam(layer.astype(np.float32), beta_2=0.99) for layer in (first, second)]
        self.steps = 0
        self.states = self._starts(grid, chance.bits(seed, "first start", np.arange(ATTEMPTS)))
        self.visits = np.zeros((ATTEMPTS, grid.area), np.uint8)  # in each attempt's episode

    @property
    def agent(self) -> ActorCritic:
        """Rounded weights make every product exact, and so the same on any machine (exact.py)."""
        return ActorCritic(self.wiring, Weights(*(on_grid(each.weights) for each in self.layers)))

    def update(self, grid: Grid) -> None:
        weights = self.agent.weights
        batch, last_values = self._collect(grid, weights)

        values = batch.outputs[:, 4]
        advantages = estimate_advantages(batch.rewards, batch.terminated, values, last_values)
        gradients = gradient(weights, batch, scaled(advantages), advantages + values, self.entropy)

        rate = self.rate * min(1, STEADY / (self.steps + 1))
        for layer, layer_gradient in zip(self.layers, gradients, strict=True):
            layer.step(layer_gradient, rate)
        self.steps += BATCH

    def _collect(self, grid: Grid, weights: Weights) -> tuple[Batch, Floats]:
        """Plays HORIZON steps of every attempt. Returns them, and V of where each then stands."""
        sensors, attempts = sensors_for(self.wiring, grid.mazes), np.arange(ATTEMPTS)
        luck = chance.step_bits(_streams(self.seed), self.steps)
        noise, starts = _GUMBEL.take(luck[..., :4] >> 20), self._starts(grid, luck[..., 4])
        states, visits, own_row = self.states, self.visits, attempts[:, None] * grid.area

        def observe() -> tuple[Floats, Bools]:
            is_open = grid.open_moves(states)
            beside = visits.take(own_row + grid.neighbours(states) % grid.area)
            return sensors.read(states, beside * is_open), is_open

        steps = []
        for step in range(HORIZON):
            inputs, is_open = observe()
            hidden, outputs = forward(weights, inputs)
            moves = np.where(is_open, outputs[:, :4] + noise[step], -np.inf).argmax(axis=1)
            visits[attempts, states % grid.area] += 1
            states, rewards, terminated = grid.step(states, moves)
            steps.append((inputs, hidden, outputs, is_open, moves, rewards, terminated))
            states = np.where(terminated, starts[step], states)
            visits[terminated] = 0
        last_values = forward(weights, observe()[0])[1][:, 4]

        # An episode that is cut short has not failed: the critic's value stands for the rest.
        truncated = visits.sum(axis=1, dtype=np.uint8) >= LONGEST
        self.states = np.where(truncated, starts[HORIZON], states)
        visits[truncated] = 0
        return Batch(*map(np.concatenate, zip(*steps, strict=True))), last_values

    @staticmethod
    def _starts(grid: Grid, luck: Ints) -> Ints:
        """An episode starts on any tile, of any maze, that has a route to the goal."""
        mazes, tiles = _free_tiles(grid)
        drawn = luck % len(mazes)
        return grid.reset(mazes.take(drawn), tiles.take(drawn))


def estimate_advantages(rewards: Floats, terminated: Bools, values: Floats, last: Floats) -> Floats:
    """A, from the last step back to the first. `last` is V after the last step of each attempt."""
    shape = -1, len(last)
    discounts = GAMMA * ~terminated.reshape(shape)
    following = np.append(values[len(last) :], last).reshape(shape)
    advantages = (rewards - values).reshape(shape) + discounts * following  # δ, so far
    for step in reversed(range(len(advantages) - 1)):
        advantages[step] += LAMBDA * discounts[step] * advantages[step + 1]
    return advantages.ravel()


def scaled(advantages: Floats) -> Floats:
    """Â. Rounding comes before each sum, so that the order of adding cannot matter."""
    centred = on_grid(advantages - on_grid(advantages).mean())
    return centred / (sqrt((centred * centred).mean()) + 1e-3)


def gradient(
    weights: Weights, batch: Batch, advantages: Floats, returns: Floats, entropy_bonus: float
) -> Weights:
    """The gradient of the loss: first by the outputs, then back through the layers."""
    policy = softmax(batch.outputs[:, :4], batch.open)
    log_policy = log(policy + 1e-12)
    entropy = -over_moves(np.add, policy * log_policy)
    taken = batch.moves[:, None] == np.arange(4)

    actor = advantages[:, None] * (policy - taken) + entropy_bonus * policy * (log_policy + entropy)
    critic = batch.outputs[:, 4] - returns
    error = on_grid(np.column_stack([actor, critic]))

    hidden_error = product(error, weights.second.T) * (batch.hidden > 0)
    return Weights(product(batch.inputs.T, hidden_error), product(batch.hidden.T, error))


@lru_cache(maxsize=8)
def _streams(seed: int) -> Ints:
    """For each step of a batch and each attempt: the luck of its four moves, and of a new start."""
    steps, attempts, uses = np.ogrid[: HORIZON + 1, :ATTEMPTS, :5]
    return chance.bits(seed, "actor-critic", steps, attempts, uses)


@lru_cache(maxsize=8)
def _free_tiles(grid: Grid) -> tuple[Ints, ...]:
    return np.nonzero(grid.mazes.distance > 0)
