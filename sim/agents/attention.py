"""One attention head (Vaswani et al. 2017), and a small policy network that has one.

The present step asks a question, its *query*. Each step in the *context* has a *key*, which says
how well it answers, and a *value*, which is what it hands over. The head returns a mean of the
values, weighted toward the keys that match. Its weights stay fixed while it acts, yet what it does
depends on what the context holds.

    attention = softmax(query · key / √WIDTH),  output = Σ attention × value
"""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np

from sim.agents import wide
from sim.agents.exact import GRID, matmul, softmax
from sim.agents.layers import Adam, cooling, initial_weights
from sim.arrays import Bools, Floats
from sim.work import Work

WIDTH = 16  # of a query, and of a key
HIDDEN = 32
STEP_SIZE = 0.01


class Inputs(NamedTuple):
    """Keys and values must be multiples of 1 / GRID, such as 0, ½ and 1, for sums to be exact."""

    queries: Floats  # (examples, query features)
    keys: Floats  # (examples, steps, key features)
    values: Floats  # (examples, steps, value features)
    present: Bools  # (examples, steps) False for padding; every example needs one True


class Head(NamedTuple):
    query: Floats  # (query features, WIDTH)
    key: Floats  # (key features, WIDTH)
    value: Floats  # (value features, outputs)


class Reading(NamedTuple):
    query: Floats  # (examples, WIDTH)
    attention: Floats  # (examples, steps); each row adds up to 1
    mean_value: Floats  # (examples, value features)
    outputs: Floats  # (examples, outputs)


def attend(head: Head, inputs: Inputs) -> Reading:
    query = matmul(inputs.queries, head.query) / sqrt(WIDTH)
    # Taking the one query back through the key map is cheaper than mapping every key.
    scores = _each(inputs.keys, matmul(query, head.key.T))
    attention = softmax(scores, inputs.present)
    mean_value = _each(inputs.values.swapaxes(1, 2), attention)
    return Reading(query, attention, mean_value, matmul(mean_value, head.value))


def head_gradient(head: Head, inputs: Inputs, reading: Reading, error: Floats) -> Head:
    """The gradient of a loss by the head's weights, from `error`, its gradient by the outputs."""
    attention_error = _each(inputs.values, matmul(error, head.value.T))
    mean_error = (reading.attention * attention_error).sum(axis=1, keepdims=True)
    score_error = reading.attention * (attention_error - mean_error)
    key_error = _each(inputs.keys.swapaxes(1, 2), score_error)
    return Head(
        matmul(inputs.queries.T, matmul(key_error, head.key)) / sqrt(WIDTH),
        matmul(key_error.T, reading.query),
        matmul(reading.mean_value.T, error),
    )


def _each(matrices: Floats, vectors: Floats) -> Floats:
    """Each example's matrix times its vector, exactly."""
    products: Floats = np.einsum("eij,ej->ei", matrices, np.rint(vectors * GRID) / GRID)
    return products


class Policy(NamedTuple):
    """Its logits are the head's outputs, added to those of a network on the query features.

    Neither has biases, so one query feature should always be 1.
    """

    network: wide.Weights
    head: Head

    @classmethod
    def initial(cls, queries: int, keys: int, values: int, seed: int) -> "Policy":
        """From the number of features of each kind."""
        shapes = (queries, HIDDEN), (HIDDEN, 4), (queries, WIDTH), (keys, WIDTH), (values, 4)
        layers = [initial_weights(*shape, seed, "attention", i) for i, shape in enumerate(shapes)]
        return cls(wide.Weights(*layers[:2]), Head(*layers[2:]))

    @property
    def layers(self) -> tuple[Floats, ...]:
        return (*self.network, *self.head)

    def logits(self, inputs: Inputs) -> Floats:
        return wide.forward(self.network, inputs.queries)[1] + attend(self.head, inputs).outputs

    def gradient(self, inputs: Inputs, allowed: Bools, targets: Floats) -> "Policy":
        """Of the summed cross-entropy against (examples, moves) probabilities."""
        hidden, logits = wide.forward(self.network, inputs.queries)
        reading = attend(self.head, inputs)
        error = softmax(logits + reading.outputs, allowed) - targets
        return Policy(
            wide.backward(self.network, inputs.queries, hidden, error),
            head_gradient(self.head, inputs, reading, error),
        )


def imitate(
    policy: Policy, batches: Iterable[tuple[Inputs, Bools, Floats]], updates: int
) -> Work[Policy]:
    """Train it in place on `updates` batches. The step size falls over the second half."""
    optimizers = [Adam(layer) for layer in policy.layers]
    for update, batch in enumerate(batches):
        done = update / updates
        for optimizer, gradient in zip(optimizers, policy.gradient(*batch).layers, strict=True):
            optimizer.step(gradient, STEP_SIZE * cooling(done))
        yield done
    return policy
