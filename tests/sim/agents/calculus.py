"""Checks a network's gradient against finite differences of a loss in ordinary arithmetic."""

import numpy as np
import pytest


def advice(rng, examples):
    """Which moves are open, and target probabilities for them."""
    is_open = (rng.random((examples, 4)) < 0.6) | (np.arange(4) == 0)
    targets = rng.random((examples, 4)) * is_open
    return is_open, targets / targets.sum(axis=1, keepdims=True)


def cross_entropy(logits, batch):
    log_total = np.log((np.exp(logits) * batch.open).sum(axis=1, keepdims=True))
    return -(batch.targets * (logits - log_total)).sum()


def assert_is_the_gradient(gradient, loss, weights):
    for layer, claimed in zip(weights, gradient, strict=True):
        measured = np.zeros_like(layer)
        for index in np.ndindex(layer.shape):
            kept = layer[index]
            layer[index] = kept + 1e-6
            above = loss()
            layer[index] = kept - 1e-6
            measured[index] = (above - loss()) / 2e-6
            layer[index] = kept
        assert np.abs(claimed).max() > 0.1
        assert claimed == pytest.approx(measured, abs=2e-3)  # each error is rounded to 1 / 4096
