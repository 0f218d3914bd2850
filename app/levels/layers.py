"""What we know of an environment from the wrappers round it, and from the class beneath them."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import gymnasium
from gymnasium.wrappers import NormalizeObservation, NormalizeReward, TimeLimit

from app.gym import MazegapEnv

type Env = gymnasium.Env[Any, Any]

MAX_STEPS = 1000


def layers(env: Env, kind: Any = object) -> Iterator[Any]:
    """Those of this kind, from the outermost wrapper to the environment itself."""
    if isinstance(env, kind):
        yield env
    if isinstance(env, gymnasium.Wrapper):
        yield from layers(env.env, kind)


def layout(env: Env) -> object:
    """The world apart from the agent, in our environment or MiniGrid's. Elsewhere, None."""
    world: Any = env.unwrapped
    if isinstance(world, MazegapEnv):
        return world.maze.walls
    is_minigrid = any(base.__name__ == "MiniGridEnv" for base in type(world).__mro__)
    return world.grid.encode() if is_minigrid else None


def own_limit(env: Env) -> int:
    """Its TimeLimit; or else MAX_STEPS, raised to any `max_steps` that it keeps for itself."""
    if limits := [each._max_episode_steps for each in layers(env, TimeLimit)]:
        return int(min(limits))
    own = getattr(env.unwrapped, "max_steps", None)
    return max(own, MAX_STEPS) if isinstance(own, int) else MAX_STEPS


def frozen(env: Env, like: Env | None = None) -> Env:
    """`env`, which stops adapting its scales, and sees observations as `like` has learned to."""
    pairs = (layers(each, NormalizeObservation) for each in (env, like or env))
    for ours, theirs in zip(*pairs, strict=True):
        ours.obs_rms, ours.update_running_mean = deepcopy(theirs.obs_rms), False
    for each in layers(env, NormalizeReward):
        each.update_running_mean = False
    return env
