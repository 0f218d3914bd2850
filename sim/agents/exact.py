"""Arithmetic whose every bit is the same on any machine, and in the browser.

Training magnifies a difference in the last bit into several points of success. Adding, multiplying,
dividing and square roots are rounded alike everywhere. Matrix products, `exp` and powers are not,
so learners use the ones here.
"""

import sys
from typing import Literal

import numpy as np

from sim.arrays import Bools, Floats
from sim.world.rules import over_moves

GRID = 2**12  # steps to the unit

_COARSE = 1.5 * 2**52 / GRID  # floats of this size lie 1 / GRID apart, so adding it rounds
_LOWEST = -20  # exp of this, or of anything lower, counts as 0


def matmul(a: Floats, b: Floats) -> Floats:
    """`a @ b`, with both first rounded to multiples of 1 / GRID.

    Then no product or sum needs rounding, so the order in which a machine adds cannot matter.
    """
    if sys.platform == "emscripten" and len(b) >= 16:  # no BLAS there, and this is twice as fast
        return np.einsum("ik,jk->ij", _on_grid(a, order="C"), _on_grid(b.T, order="C"))
    return _on_grid(a) @ _on_grid(b)


def _on_grid(numbers: Floats, order: Literal["C", "K"] = "K") -> Floats:
    rounded: Floats = np.add(numbers, _COARSE, dtype=float, order=order)
    rounded -= _COARSE
    return rounded


def powers(base: float, count: int) -> Floats:
    """
    >>> powers(0.5, 3).tolist()
    [1.0, 0.5, 0.25]
    """
    return np.cumprod(np.append(1.0, np.full(count - 1, base)))


_EXP = np.append(powers(0.9997558891748972, -_LOWEST * GRID), 0)  # powers of exp(-1 / GRID)


def exp(x: Floats) -> Floats:
    """To seven digits, for x up to 0: a table, with the tangent between its entries."""
    steps = np.maximum(x, _LOWEST, dtype=float) * -GRID
    whole = steps.astype(np.intp)
    result: Floats = _EXP.take(whole) * (1 + (whole - steps) / GRID)
    return result


def softmax(logits: Floats, allowed: Bools) -> Floats:
    """(examples, moves) probabilities in proportion to exp(logit), and 0 where not allowed."""
    logits = np.where(allowed, logits, -np.inf)
    odds = exp(logits - over_moves(np.maximum, logits))
    policy: Floats = odds / over_moves(np.add, odds)
    return policy
