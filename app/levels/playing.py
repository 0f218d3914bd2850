"""One training and its test: all that an executor's worker does."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from gymnasium.wrappers import NormalizeObservation

from app.levels.chance import Chance, stream
from app.levels.layers import Env, frozen, layers
from app.levels.models import Predicting, as_trained, has_escaped, is_model
from app.levels.origins import versions
from app.levels.survey import Maker, made
from app.levels.training import OnlyLevels, Scored, recording
from sim.errors import MazegapError, quoted
from sim.homework.blame import blamed

type Policy = Callable[[Any], Any]
type Train = Callable[[Env, int], Any]

CLEARLY = 4  # standard errors
_NO_ACCIDENT = 30  # episodes, all in one level


class Split(NamedTuple):
    """The seeds of one training, and of the episodes that test it."""

    seed: int
    training: Sequence[int]  # one for each level
    seen: Sequence[int]
    unseen: Sequence[int]
    new_seeds: Sequence[int]


class Rules(NamedTuple):
    max_steps: int
    fixed_chance: bool


class Episode(NamedTuple):
    total: float
    success: bool | None  # its last info's is_success
    cut: bool  # it met the limit on steps


class Returns(NamedTuple):
    scores: dict[str, float]  # means, named as the report's columns are
    lowest: float  # of any one episode
    highest: float
    cut: int
    collapsed_from: float | None  # the mean of training's last episodes, if `seen` is far below
    versions: dict[str, str]


class Escaped(MazegapError):
    """train() did not use the environment that it was given."""


def trial(make: Maker, train: Train, split: Split, rules: Rules) -> Returns:
    with recording() as record:
        limit, fixed = rules
        given = OnlyLevels(made(make), split.training, limit, split.seed, fixed, record.folder)
        with closing(given):
            try:
                policy = train(given, split.seed)
            except (Exception, SystemExit) as error:
                raise blamed(error, "in train()", train) from error
        if not callable(policy) and not is_model(policy):
            raise MazegapError(
                "train() must return a function from observation to action, or a "
                f"Stable-Baselines3 model, not {quoted(policy)}."
            )
        if not record.was_stepped() or (is_model(policy) and has_escaped(policy, given)):
            raise Escaped(
                "train() never stepped the env that it was given, or trained in another, so "
                "nothing kept it to its n levels. Use copy.deepcopy(env), not env.spec.id."
            )
        last = record.last_episodes()
    if record.busiest is None and any(layers(given, NormalizeObservation)):
        raise MazegapError(
            "NormalizeObservation learned its scales in other processes, so the test can't use "
            "them. Step env, or its copies, in the process of train()."
        )
    met = (record.busiest or given).met
    if len(met) == 1 < len(split.training) and met.total() >= _NO_ACCIDENT:
        raise MazegapError(
            f"train() met only one of its {len(split.training)} levels in {met.total():,} "
            "episodes, as the same seed draws the same level. Give reset() a seed only once."
        )
    with closing(_test(made(make), record.busiest, split, rules)) as scored:
        env = as_trained(policy, scored) if is_model(policy) else scored
        policy = Predicting(policy, env) if is_model(policy) else policy
        # A fresh seed whose level is new serves both tests, and is played once.
        clean = set(split.unseen)
        extra = split.unseen[len(clean & set(split.new_seeds)) :]
        seen, fresh, more = (
            play(env, policy, seeds, limit) for seeds in (split.seen, split.new_seeds, extra)
        )
        collapsed_from = _collapse(env, policy, split, limit, last, seen)
    unseen = [each for seed, each in zip(split.new_seeds, fresh, strict=True) if seed in clean]
    tests, played = {"seen": seen, "unseen": unseen + more, "new_seeds": fresh}, seen + fresh + more
    scores = {name: fmean(totals(test)) for name, test in tests.items()}
    scores["gap"] = scores["seen"] - scores["unseen"]
    if any(each.success is not None for each in played):
        for name, test in tests.items():
            scores[f"{name}_success"] = fmean(bool(each.success) for each in test)
    ends, cut = (min(totals(played)), max(totals(played))), sum(each.cut for each in played)
    return Returns(scores, *ends, cut, collapsed_from, versions(scored))


def play(env: Env, policy: Policy, seeds: Sequence[int], max_steps: int) -> list[Episode]:
    """`env` is, or wraps, a Scored."""
    episodes, tally = [], next(layers(env, Scored)).tally
    forget, step = getattr(policy, "reset", lambda: None), env.step
    for seed in seeds:
        try:
            observation, info = env.reset(seed=seed)
            forget()
            for _ in range(max_steps):
                observation, _reward, terminated, truncated, info = step(policy(observation))
                if terminated or truncated:
                    break
        except (Exception, SystemExit) as error:
            raise blamed(error, f"while playing seed {seed}", policy) from error
        if not math.isfinite(tally.total):
            raise MazegapError(f"The rewards of seed {seed} add up to {tally.total}.")
        episodes.append(Episode(tally.total, info.get("is_success"), not (terminated or truncated)))
    return episodes


def at_random(env: Env, split: Split, rules: Rules) -> list[Episode]:
    """Random actions on the fresh seeds."""
    with closing(_test(env, None, split, rules)) as scored:
        return play(scored, _random(scored, split), split.new_seeds, rules.max_steps)


def totals(episodes: Sequence[Episode]) -> list[float]:
    return [each.total for each in episodes]


def _test(env: Env, like: Env | None, split: Split, rules: Rules) -> Scored:
    source = None if rules.fixed_chance else stream(split.seed, "test")
    return Scored(frozen(env, like), Chance(source))


def _random(env: Env, split: Split) -> Policy:
    actions = env.action_space
    actions.seed(int(stream(split.seed, "random actions").integers(2**32)))
    return lambda _: actions.sample()


def _collapse(
    env: Env,
    policy: Policy,
    split: Split,
    limit: int,
    last: Sequence[tuple[float, int]],
    seen: Sequence[Episode],
) -> float | None:
    """What training earned in the end, if the test lost over half its lead on random actions."""
    if len(last) < 10 or len(seen) < 2:
        return None
    trained, left = zip(*last, strict=True)
    if np.count_nonzero(left) > len(left) / 10:  # train() has a shorter limit of its own
        seen = play(env, policy, split.seen, limit := max(left))
    if loss := _lead(trained, totals(seen)):
        scored = next(layers(env, Scored))
        lead = _lead(trained, totals(play(scored, _random(scored, split), split.seen, limit)))
        if lead and loss > lead / 2:
            return fmean(trained)
    return None


def _lead(ahead: Sequence[float], behind: Sequence[float]) -> float:
    """The difference of their means, or 0 unless the first is clearly ahead."""
    error = math.sqrt(sum(np.var(each, ddof=1) / len(each) for each in (ahead, behind)))
    lead = fmean(ahead) - fmean(behind)
    return lead if lead > CLEARLY * error + 1e-9 else 0.0
