import numpy as np
import pytest

from sim.agents import regularizers, wide
from sim.agents.layers import batches, initial_weights
from sim.mazes.generate import cached

BATCH = next(batches(cached(2, "train", 4), 2, 1, wide.view))


def loss(name, first, second):
    inputs, scale, extra = BATCH.inputs.copy(), 1, 0
    if name == "masking":
        kept = regularizers.kept(BATCH, 49, 0.3, 2)
        kept[:, 24] = True
        inputs[:, :49] *= kept
    if name == "dropout":
        scale = 2 * regularizers.kept(BATCH, 64, 0.5, 2)
    outputs = (np.maximum(inputs @ first, 0) * scale) @ second
    if name == "weight_decay":
        extra = 64 * 0.01 / 2 * ((first**2).sum() + (second**2).sum())
    if name == "shared_value":
        extra = ((outputs[:, 4] - 0.95**BATCH.distance) ** 2).sum() / 2
    logits = outputs[:, :4]
    normalizer = np.log((np.exp(logits) * BATCH.open).sum(axis=1))
    return normalizer.sum() - (BATCH.targets * logits).sum() + extra


@pytest.mark.parametrize("name", ["weight_decay", "dropout", "masking", "shared_value"])
def test_each_gradient_is_the_slope_of_its_loss(name):
    shapes = (wide.INPUTS, 64), (64, 5 if name == "shared_value" else 4)
    # On the grid of the exact arithmetic, so that both agree on which units are active.
    layers = [np.rint(initial_weights(*shape, 2) * 4096) / 4096 + 1e-9 for shape in shapes]
    gradients = getattr(regularizers, name)(wide.Weights(*layers), BATCH, 2)
    for layer, gradient in zip(layers, gradients, strict=True):
        before, slopes = loss(name, *layers), []
        for place in range(0, layer.size, layer.size // 60 + 1 | 1):
            layer.flat[place] += 1e-7
            slopes.append(((loss(name, *layers) - before) / 1e-7, gradient.flat[place]))
            layer.flat[place] -= 1e-7
        numerical, computed = np.array(slopes).T
        assert computed == pytest.approx(numerical, abs=0.01 * abs(numerical).max())


def test_what_is_dropped_is_the_stated_share_and_changes_with_the_batch():
    first, second = (regularizers.kept(BATCH._replace(number=n), 49, 0.3, 2) for n in (0, 1))
    assert first.mean() == pytest.approx(0.7, abs=0.03)
    assert (first & second).mean() == pytest.approx(0.49, abs=0.03)
