import numpy as np
import pytest

from sim.agents import attention
from sim.agents.attention import Head, Inputs, Policy, attend
from sim.work import complete

RANDOM = np.random.default_rng(0)


def some_inputs(examples=5, steps=6):
    queries, keys, values = (
        RANDOM.integers(-2, 3, shape) / 2
        for shape in ((examples, 7), (examples, steps, 9), (examples, steps, 3))
    )
    return Inputs(queries, keys, values, np.arange(steps) <= np.arange(examples)[:, None] + 1)


def textbook_logits(layers, inputs):
    first, second, query, key, value = layers
    scores = np.einsum("ew,esw->es", inputs.queries @ query, inputs.keys @ key) / 4
    odds = np.exp(scores) * inputs.present
    read = np.einsum("es,eso->eo", odds / odds.sum(axis=1, keepdims=True), inputs.values @ value)
    return np.maximum(inputs.queries @ first, 0) @ second + read


def test_a_query_reads_the_value_whose_key_matches_and_never_padding():
    head = Head(8 * np.eye(3, 16), 8 * np.eye(3, 16), np.eye(3))
    keys, present = np.stack([np.eye(3)] * 2), np.array([[True, True, False]] * 2)
    reading = attend(head, Inputs(np.eye(3)[[1, 2]], keys, keys, present))
    assert reading.outputs == pytest.approx(np.array([[0, 1, 0], [0.5, 0.5, 0]]), abs=1e-6)


def test_the_logits_and_their_gradient_agree_with_the_textbook_formula():
    policy, inputs = Policy.initial(7, 9, 3, seed=2), some_inputs()
    allowed, targets = np.array([[True, True, True, False]] * 5), np.eye(4)[[0, 1, 2, 1, 0]]
    assert policy.logits(inputs) == pytest.approx(textbook_logits(policy.layers, inputs), abs=3e-3)

    def loss():
        logits = textbook_logits(policy.layers, inputs)
        return (
            np.log((np.exp(logits) * allowed).sum(axis=1)) - (logits * targets).sum(axis=1)
        ).sum()

    gradients = policy.gradient(inputs, allowed, targets).layers
    for layer, gradient in zip(policy.layers, gradients, strict=True):
        slopes, before = np.zeros_like(layer), loss()
        for place in np.ndindex(layer.shape):
            layer[place] += 1e-6
            slopes[place] = (loss() - before) / 1e-6
            layer[place] -= 1e-6
        assert abs(slopes).max() > 0.05
        assert gradient == pytest.approx(slopes, abs=0.01 * abs(slopes).max())


def test_it_learns_to_look_up_a_move_that_only_the_context_holds():
    def lookup():
        asked, moves = RANDOM.integers(4, size=64), RANDOM.integers(4, size=(64, 4))
        keys, present = np.stack([np.eye(4)] * 64), np.ones((64, 4), bool)
        inputs = Inputs(np.eye(4)[asked], keys, np.eye(4)[moves], present)
        return inputs, present, np.eye(4)[moves[np.arange(64), asked]]

    batches = (lookup() for _ in range(200))
    policy = complete(attention.imitate(Policy.initial(4, 4, 4, seed=2), batches, 200))
    inputs, _, targets = lookup()
    assert (policy.logits(inputs).argmax(axis=1) == targets.argmax(axis=1)).all()
