"""Four ways to act on one belief about which door opens (after Ghosh et al. 2021).

greedy     always the likeliest door
sample     each time, a door drawn from the posterior
eliminate  the likeliest first, and never the same twice; the only one that needs a memory
random     any door: the control

Of doors that are equally likely, the first counts as likelier.
"""

import numpy as np

from sim import chance
from sim.agents.exact import powers
from sim.arrays import Floats, Ints
from sim.world.doors import DISCOUNT, DOORS

POLICIES = ("greedy", "sample", "eliminate", "random")


def returns(policy: str, posterior: Floats, doors: Ints) -> Floats:
    """(rooms,) the expected return, exactly, where `doors` are those that open."""
    if policy == "eliminate":
        wrong_tries = (_likeliest_first(posterior) == doors[:, None]).argmax(axis=1)
        discounted: Floats = powers(DISCOUNT, DOORS)[wrong_tries]
        return discounted
    # With no memory every try is alike, so: return = right + (1 - right) * DISCOUNT * return.
    right = _each_try(policy, posterior)[np.arange(len(doors)), doors]
    expected: Floats = right / (1 - (1 - right) * DISCOUNT)
    return expected


def tries(policy: str, posterior: Floats, door: int, limit: int, *keys: chance.Key) -> list[int]:
    """One attempt in one room: the doors that it tries, until `door` or the `limit`."""
    if policy == "eliminate":
        tried: list[int] = _likeliest_first(posterior)[:limit].tolist()
    else:
        luck = chance.uniform(*keys, policy, np.arange(limit))
        tried = (luck[:, None] >= _each_try(policy, posterior).cumsum()[:-1]).sum(axis=1).tolist()
    return tried[: tried.index(door) + 1] if door in tried else tried


def _each_try(policy: str, posterior: Floats) -> Floats:
    """(..., doors): the chance that a policy with no memory tries each."""
    if policy == "greedy":
        certain: Floats = np.eye(DOORS)[posterior.argmax(axis=-1)]
        return certain
    return posterior if policy == "sample" else np.full(posterior.shape, 1 / DOORS)


def _likeliest_first(posterior: Floats) -> Ints:
    return np.argsort(-posterior, axis=-1, kind="stable")
