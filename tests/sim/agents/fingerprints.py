"""A checksum of every bit that each learner learns. It runs natively and in WebAssembly."""

import zlib
from dataclasses import is_dataclass
from functools import partial

import numpy as np

from sim.agents import committee, network, regularizers, reinforce, tree, votes, wide, world_model
from sim.agents.offline import bc, bcq, cql, iql, log, q, rcbc, sequence
from sim.agents.q_learning import QLearner
from sim.agents.specialist import value_iteration
from sim.experiments import playground, runner
from sim.mazes.generate import generate
from sim.work import complete
from sim.world.rollout import rollout

SEED = 4_000_000_000  # beyond a signed 32-bit integer


def trainings():
    mazes = generate(SEED, "train", 100)
    yield "value iteration", value_iteration(mazes[0])[0]
    q_learner = QLearner(mazes[0], SEED)
    for _ in range(30):
        q_learner.attempt()
    yield "q-learning", q_learner.snapshot()[0]
    for learner in (votes, committee, reinforce, network):
        yield learner.__name__, learner.train(mazes, SEED)
    yield "tree", tree.grow(*tree.demonstrations(mazes))
    yield "imagined", votes.count_votes(world_model.fit(mazes.first(4)).imagine(16, SEED))

    yield "wide", wide.train(mazes, SEED, updates=200)
    for name, outputs in {"weight_decay": 4, "dropout": 4, "masking": 4, "shared_value": 5}.items():
        gradient = partial(getattr(regularizers, name), seed=SEED)
        yield name, wide.train(mazes, SEED, gradient, outputs, updates=30)

    for view in (3, 7):
        settings = playground.Settings(SEED, n=20, steps=30_000, view=view, position=view == 3)
        yield f"actor-critic {view}", runner.run(playground, settings).agent

    transitions = log.record(mazes, "mixed", 4000, SEED)
    yield "cloning", bc.fit(transitions)
    for learner in (q, bcq, cql, iql, rcbc):
        yield learner.__name__, learner.fit(transitions, learner.CANDIDATES[0])
    yield "sequence", sequence.fit(transitions, SEED, by_return=True)


def numbers_in(thing):
    """The bytes of all its arrays, as floats, since integers are narrower in WebAssembly."""
    if is_dataclass(thing):
        thing = tuple(vars(thing).values())
    if isinstance(thing, tuple):
        return b"".join(map(numbers_in, thing))
    return thing.astype(float).tobytes() if isinstance(thing, np.ndarray) else b""


def fingerprints():
    held_out = generate(SEED, "test", 20)
    agents = {name: complete(training) for name, training in trainings()}
    return {
        name: zlib.crc32(numbers_in((agent, rollout(agent, held_out, SEED))))
        for name, agent in agents.items()
    }
