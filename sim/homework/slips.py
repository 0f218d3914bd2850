"""The slips that students often make, each with its remedy."""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from traceback import walk_tb
from typing import Any

from sim.homework.view import View

_RESET = "env.reset() gives two values: view, info = env.reset()."
_KEYS = "States have no numbers: key a dict by a view's fields, as in q[view.walls, view.compass]."
_REMEDIES = {
    r"cannot contain null bytes|Non-UTF-8 code": "Python reads only UTF-8: save the file as that.",
    r"cannot import name '\w+' from '(sim|episodes)'|module '(sim|episodes)' has no attribute"
    r"|name 'View' is not defined": (
        "Mazegap's names are in mazegap: write from mazegap import View, and so on."
    ),
    r"too many values to unpack \(expected 4": (
        "env.step() gives five values: view, reward, terminated, truncated, info = env.step(move)."
    ),
    r"'tuple' object has no attribute '(walls|compass|position|step|visits|colour)'"
    r"|unhashable type: 'dict'|tuple index out of range": (
        "If that came from env.reset(), it gives two values: view, info = env.reset()."
    ),
    r"only integers, slices|indices must be integers or slices, not (tuple|View)"
    r"|arrays used as indices must be": f"{_RESET} {_KEYS}",
    r"'TrainingEnv' object has no attribute": (
        f"env has reset(), step(), steps, action_space, render() and close(). {_KEYS}"
    ),
    r"'View' object (is not|cannot)": "A view has named fields, such as view.walls.",
    r"'list' object has no attribute '(reset|step|action_space)'": (
        "train() is given a list of mazes. To be given an env, call it learn(self, env, seed)."
    ),
    r"__init__\(\) missing \d+ required": (
        "The agent is made with no arguments, so give each a default; env is passed to learn()."
    ),
}


def remedy(error: BaseException) -> str:
    """What to add to an error's message, if anything."""
    advice = "".join(
        f" {words}" for sign, words in _REMEDIES.items() if re.search(sign, str(error))
    )
    values = (one for frame, _ in walk_tb(error.__traceback__) for one in frame.f_locals.values())
    if "= env.reset()" not in advice and any(map(_is_whole_reset, values)):
        return f" {_RESET}{advice}"
    return advice


def _is_whole_reset(value: object) -> bool:
    """Whether a variable holds both of the values that `env.reset()` gives."""
    return isinstance(value, tuple) and tuple(map(type, value[:3])) == (View, dict)


def train_is_a_helper(agent: Any) -> bool:
    """Whether learn() asks for an env, and train() for something other than mazes."""
    learn, train = (_parameters(getattr(agent, name, None)) for name in ("learn", "train"))
    return bool(learn and "env" in learn[0] and not (train and "maze" in train[0]))


def _parameters(method: Callable[..., Any] | None) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(method).parameters) if method else []
    return []
