"""The slips that students often make, each with its remedy."""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_REMEDIES = {
    r"too many values to unpack \(expected 4": (
        "env.step() gives five values: view, reward, terminated, truncated, info = env.step(move)."
    ),
    r"'tuple' object has no attribute '(walls|compass|position|step|visits|colour)'"
    r"|unhashable type: 'dict'": (
        "If that came from env.reset(), it gives two values: view, info = env.reset()."
    ),
    r"'TrainingEnv' object has no attribute": (
        "env has reset(), step(), steps, action_space, render() and close(). Its states have no "
        "numbers: key a dict by a view's fields, as in q[view.walls, view.compass]."
    ),
    r"'View' object (is not|cannot)": "A view has named fields, such as view.walls.",
    r"'list' object has no attribute '(reset|step|action_space)'": (
        "train() is given a list of mazes. To be given an env, call it learn(self, env, seed)."
    ),
    r"__init__\(\) missing \d+ required": (
        "The agent is made with no arguments, so give each a default; env is passed to learn()."
    ),
}


def remedy(message: str) -> str:
    """What to add to an error's message, if anything."""
    return "".join(f" {words}" for sign, words in _REMEDIES.items() if re.search(sign, message))


def train_is_a_helper(agent: Any) -> bool:
    """Whether learn() asks for an env, and train() for something other than mazes."""
    learn, train = (_parameters(getattr(agent, name, None)) for name in ("learn", "train"))
    return bool(learn and "env" in learn[0] and not (train and "maze" in train[0]))


def _parameters(method: Callable[..., Any] | None) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(method).parameters) if method else []
    return []
