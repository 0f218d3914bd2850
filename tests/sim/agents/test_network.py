import numpy as np
import pytest

from sim import chance
from sim.agents import network
from sim.agents.network import Inputs, Layers
from sim.errors import MazegapError
from sim.mazes.generate import cached
from sim.mazes.maze import Maze, Mazes
from sim.measure.scoring import score
from sim.work import complete
from sim.world.rollout import rollout

INNER, EXAMPLES = 5, 12  # more examples than tiles, so some share an input


def loss(weights, inputs, is_open, targets):
    """The same network written the slow way, with all three pictures spelled out."""
    layers = Layers.within(weights)
    pictures = np.hstack([inputs.walls, np.zeros((EXAMPLES, 2 * INNER))])
    pictures[np.arange(EXAMPLES), inputs.places] = 1
    hidden = np.maximum(pictures @ layers.first + layers.first_bias, 0)
    scores = hidden @ layers.second + layers.second_bias
    log_total = np.log((np.exp(scores) * is_open).sum(axis=1, keepdims=True))
    return -(targets * (scores - log_total)).sum() / EXAMPLES


@pytest.mark.parametrize("seed", range(3))
def test_every_gradient_matches_a_finite_difference(seed):
    def draw(name, *shape):
        return chance.uniform(seed, name, np.arange(np.prod(shape))).reshape(shape)

    weights = draw("weights", len(network.initial_weights(INNER, seed))) - 0.5
    places = (draw("places", 2, EXAMPLES) * INNER).astype(int) + np.array([[INNER], [2 * INNER]])
    inputs = Inputs(draw("walls", EXAMPLES, INNER).round(), places)
    is_open = (draw("open", EXAMPLES, 4) < 0.6) | (np.arange(4) == 0)
    targets = draw("targets", EXAMPLES, 4) * is_open
    targets /= targets.sum(axis=1, keepdims=True)

    gradient = np.full_like(weights, np.nan)
    network.backward(Layers.within(weights), inputs, is_open, targets, Layers.within(gradient))
    rest = inputs, is_open, targets
    measured = [
        (loss(weights + nudge, *rest) - loss(weights - nudge, *rest)) / 2e-6
        for nudge in np.eye(len(weights)) * 1e-6
    ]
    assert np.abs(gradient).max() > 0.01
    assert gradient == pytest.approx(measured, abs=1e-7)


def rates(n):
    measured = []
    for seed in range(200, 205):
        training = cached(seed, "train", n)
        agent = complete(network.train(training, seed))
        scores = score(agent, training, cached(seed, "test", 40), seed)
        measured.append((scores.seen.success, scores.unseen.success))
    return np.mean(measured, axis=0)


def test_it_memorizes_sixteen_mazes_and_needs_about_a_thousand():
    seen, unseen = rates(16)
    assert seen > 0.9
    assert unseen < 0.4
    seen, unseen = rates(1024)
    assert unseen > 0.6
    assert seen - unseen < 0.12


def test_it_refuses_a_maze_of_another_size():
    agent = complete(network.train(cached(2, "train", 1), 2))
    small = Mazes.of([Maze(np.zeros((3, 3), bool), (0, 0), (2, 2))])
    with pytest.raises(MazegapError, match="reads 13×13 mazes, not 3×3"):
        rollout(agent, small, 2)
