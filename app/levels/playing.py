"""One training and its test: all that an executor's worker does."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NamedTuple, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs

from app.levels.survey import Env, Maker, made
from sim.errors import MazegapError, quoted
from sim.homework.blame import blamed

type Policy = Callable[[Any], Any]
type Train = Callable[[Env, int], Any]


class Split(NamedTuple):
    """The seeds of one training, and of the episodes that test it."""

    seed: int
    training: Sequence[int]  # one for each level
    seen: Sequence[int]
    unseen: Sequence[int]
    new_seeds: Sequence[int]


class Returns(NamedTuple):
    seen: float
    unseen: float
    new_seeds: float
    cut: int  # episodes that met the limit on steps


class OnlyLevels(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Each episode is one of `levels`, at random. A seed given to reset() seeds only that draw."""

    def __init__(self, env: Env, levels: Sequence[int], max_steps: int, seed: int) -> None:
        RecordConstructorArgs.__init__(self, levels=levels, max_steps=max_steps, seed=seed)
        super().__init__(env)
        self._levels, self._limit, self._steps = levels, max_steps, 0
        self._draws = np.random.default_rng(seed)
        self.action_space.seed(seed)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if seed is not None:
            self._draws = np.random.default_rng(seed)
        self._steps = 0
        level = self._levels[int(self._draws.integers(len(self._levels)))]
        return self.env.reset(seed=level, options=options)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._steps += 1
        return observation, reward, terminated, truncated or self._steps >= self._limit, info


class _Predicting:
    """A Stable-Baselines3 model as a policy, with the state of a recurrent one."""

    def __init__(self, model: Any) -> None:
        self._model, self._state = model, None

    def reset(self) -> None:
        self._state = None

    def __call__(self, observation: Any) -> Any:
        memory: dict[str, Any] = {} if self._state is None else {"state": self._state}
        action, self._state = self._model.predict(observation, **memory)
        return action.item() if getattr(action, "shape", None) == () else action


def trial(make: Maker, train: Train, split: Split, max_steps: int) -> Returns:
    with closing(OnlyLevels(made(make), split.training, max_steps, split.seed)) as env:
        try:
            policy = train(env, split.seed)
        except (Exception, SystemExit) as error:
            raise blamed(error, "in train()", train) from error
    # A model's own `policy` can be called as well, but that takes tensors.
    if hasattr(policy, "predict") and (hasattr(policy, "action_space") or not callable(policy)):
        policy = _Predicting(policy)
    if not callable(policy):
        raise MazegapError(
            "train() must return a function from observation to action, or a Stable-Baselines3 "
            f"model, not {quoted(policy)}."
        )
    # A fresh seed whose level is new serves both tests, and is played once.
    extra = split.unseen[len(set(split.unseen) & set(split.new_seeds)) :]
    with closing(made(make)) as test:
        seen, cut = play(test, policy, split.seen, max_steps)
        others, more = play(test, policy, [*split.new_seeds, *extra], max_steps)
    fresh, clean = others[: len(split.new_seeds)], set(split.unseen)
    unseen = [total for seed, total in zip(split.new_seeds, fresh, strict=True) if seed in clean]
    return Returns(_mean(seen), _mean(unseen + others[len(fresh) :]), _mean(fresh), cut + more)


def play(env: Env, policy: Policy, seeds: Sequence[int], max_steps: int) -> tuple[list[float], int]:
    """Each episode's return, and how many episodes were cut short."""
    returns, cut = [], 0
    forget, step = getattr(policy, "reset", lambda: None), env.step
    for seed in seeds:
        try:
            observation, _info = env.reset(seed=seed)
            forget()
            total = 0.0
            for _ in range(max_steps):
                observation, reward, terminated, truncated, _info = step(policy(observation))
                total += float(reward)
                if terminated or truncated:
                    break
            else:
                cut += 1
        except (Exception, SystemExit) as error:
            raise blamed(error, f"while playing seed {seed}", policy) from error
        if not math.isfinite(total):
            raise MazegapError(f"The rewards of seed {seed} add up to {total}.")
        returns.append(total)
    return returns, cut


def at_random(env: Env, split: Split, max_steps: int) -> tuple[float, int]:
    """The mean return of random actions on the fresh seeds, and how many episodes were cut."""
    actions = env.action_space
    actions.seed(split.seed)
    returns, cut = play(env, lambda _: actions.sample(), split.new_seeds, max_steps)
    return _mean(returns), cut


def _mean(returns: Sequence[float]) -> float:
    return math.fsum(returns) / len(returns)
