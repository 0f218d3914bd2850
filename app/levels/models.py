"""A Stable-Baselines3 model, tested as it was trained. We import none of that library."""

import inspect
from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from itertools import takewhile
from typing import Any

import gymnasium
from gymnasium.vector.utils import concatenate, create_empty_array, iterate

from app.levels.layers import Env, layers
from app.levels.training import OnlyLevels


def is_model(policy: object) -> bool:
    # A model's own `policy` can be called as well, but that takes tensors.
    return hasattr(policy, "predict") and (hasattr(policy, "action_space") or not callable(policy))


def as_trained(model: Any, test: Env) -> Env:
    """`test`, under those of train()'s wrappers that shape what the model sees and may do."""
    stack = _trained_in(model)
    added = list(takewhile(lambda layer: not isinstance(layer, OnlyLevels), stack))
    for wrapper in filter(_is_needed, reversed(added) if added != stack else ()):
        below, test = test, copy(wrapper)
        test.env = below
        if hasattr(test, "update_running_mean"):
            test.update_running_mean = False
    return test


def has_escaped(model: Any, given: Env) -> bool:
    """Whether it trained in such an environment, but one that is not kept to the levels."""
    kinds = set(map(type, _trained_in(model)))
    return type(given.unwrapped) in kinds and OnlyLevels not in kinds


def _trained_in(model: Any) -> list[Any]:
    """The layers of its first environment, if that is in this process."""
    vector = getattr(getattr(model, "env", None), "unwrapped", None)
    return [layer for env in getattr(vector, "envs", [])[:1] for layer in layers(env)]


def _is_needed(wrapper: Any) -> bool:
    return (
        isinstance(wrapper, gymnasium.ObservationWrapper | gymnasium.ActionWrapper)
        or hasattr(wrapper, "action_masks")
        or wrapper.observation_space != wrapper.env.observation_space
        or wrapper.action_space != wrapper.env.action_space
    )


def _vector_views(vector: Any) -> Iterator[Callable[[Any], Any]]:
    """What each vector wrapper does to an observation, from the innermost outwards."""
    if not hasattr(vector, "venv"):
        return
    yield from _vector_views(vector.venv)
    # A wrapper passes on the attributes of those within it, so `hasattr` would find theirs too.
    for name in {"normalize_obs", "transpose_observations"} & {*dir(vector)}:
        yield getattr(vector, name)
    if "stacked_obs" in dir(vector):
        yield _Stacking(vector)


class _Stacking:
    """A VecFrameStack for one episode."""

    def __init__(self, wrapper: Any) -> None:
        self._stack, self._is_begun = deepcopy(wrapper.stacked_obs), False
        self._inner, self._outer = wrapper.venv.observation_space, wrapper.observation_space

    def __call__(self, observation: Any) -> Any:
        empty: Any = create_empty_array(self._inner)
        batch = concatenate(self._inner, [observation], empty)
        if self._is_begun:
            batch, _ = self._stack.update(batch, [False], [{}])
        else:
            batch, self._is_begun = self._stack.reset(batch), True
        return next(iterate(self._outer, batch))


class Predicting:
    """The model as a policy in `env`, with the state of a recurrent one."""

    def __init__(self, model: Any, env: Env) -> None:
        self._model = model
        self.reset()
        # DQN's chance is there only to explore. An actor's is its policy, and so is kept.
        self._greedy = {"deterministic": True} if hasattr(model, "exploration_rate") else {}
        masked = "action_masks" in inspect.signature(model.predict).parameters
        masks = (each.action_masks for each in layers(env) if hasattr(each, "action_masks"))
        self._masks = next(masks, None) if masked else None

    def reset(self) -> None:
        self._state = None
        self._views = list(_vector_views(getattr(self._model, "env", None)))

    def __call__(self, observation: Any) -> Any:
        given: dict[str, Any] = {} if self._state is None else {"state": self._state}
        if self._masks:
            given["action_masks"] = self._masks()
        for view in self._views:
            observation = view(observation)
        action, self._state = self._model.predict(observation, **given, **self._greedy)
        return action.item() if getattr(action, "shape", None) == () else action
