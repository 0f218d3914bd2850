"""A checksum of every bit that each learner learns. It runs natively and in WebAssembly."""

import zlib

import numpy as np

from sim.agents import network, reinforce, votes, wide
from sim.agents.q_learning import QLearner
from sim.agents.specialist import value_iteration
from sim.mazes.generate import generate
from sim.work import complete
from sim.world.rollout import rollout

SEED = 4_000_000_000  # beyond a signed 32-bit integer


def checksum(*arrays):
    return zlib.crc32(b"".join(np.asarray(array, float).tobytes() for array in arrays))


def fingerprints():
    mazes, held_out = generate(SEED, "train", 100), generate(SEED, "test", 20)
    q_learner = QLearner(mazes[0], SEED)
    for _ in range(30):
        q_learner.attempt()
    agents = {
        "value iteration": (planned := value_iteration(mazes[0])[0], [planned.arrows]),
        "q-learning": (tried := q_learner.snapshot()[0], [tried.arrows]),
        "votes": (counted := votes.train(mazes, SEED), [counted.votes]),
        "reinforce": (rewarded := reinforce.train(mazes, SEED), [rewarded.votes]),
        "network": (whole := complete(network.train(mazes, SEED)), whole.weights),
        "wide": (near := complete(wide.train(mazes, SEED, updates=300)), near.weights),
    }
    found = {}
    for name, (agent, learned) in agents.items():
        played = rollout(agent, held_out, SEED)
        found[name] = checksum(*learned, played.preferences, played.moves)
    return found
