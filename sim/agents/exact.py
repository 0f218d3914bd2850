"""Arithmetic whose every bit is the same on any machine, and in the browser.

Training magnifies a difference in the last bit into several points of success. Adding, multiplying,
dividing and square roots are rounded alike everywhere. Matrix products, `exp`, `log` and powers
are not, so learners use the ones here.
"""

import sys

import numpy as np

from sim.arrays import Bools, Floats
from sim.world.rules import over_moves

GRID = 2**12  # steps to the unit

_COARSE = 1.5 * 2**52 / GRID  # floats of this size lie 1 / GRID apart, so adding it rounds
# OpenBLAS gives larger products to several threads, which on a busy machine is ten times slower.
_ONE_THREAD = 2**18  # multiplications
_LOWEST = -20  # exp of this, or of anything lower, counts as 0
_LOG_2, _ROOT_HALF = 0.6931471805599453, 0.7071067811865476


def matmul(a: Floats, b: Floats) -> Floats:
    """`a @ b`, with both first rounded to multiples of 1 / GRID.

    Then no product or sum needs rounding, so the order in which a machine adds cannot matter.
    """
    return product(on_grid(a), on_grid(b))


def product(a: Floats, b: Floats) -> Floats:
    """`a @ b`, for a caller who knows that both have so few digits that it is exact."""
    if sys.platform != "emscripten":
        rows = max(_ONE_THREAD // max(b.size, 1), 4)
        if len(a) <= rows:
            return a @ b
        return np.concatenate([a[first : first + rows] @ b for first in range(0, len(a), rows)])
    # A browser has no BLAS. There einsum is twice as fast, if its inner loop is the long one.
    if len(b) < b.shape[1]:
        return np.einsum("ik,kj->ij", a, np.ascontiguousarray(b))
    return np.einsum("ik,jk->ij", np.ascontiguousarray(a), np.ascontiguousarray(b.T))


def on_grid(numbers: Floats) -> Floats:
    """Rounded to multiples of 1 / GRID."""
    rounded: Floats = np.add(numbers, _COARSE, dtype=float)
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


def log(x: Floats) -> Floats:
    """To seven digits, for x above 0: with x = m × 2ᵉ, a series for log m, plus e log 2."""
    mantissa, exponent = np.frexp(x)
    z = (mantissa - _ROOT_HALF) / (mantissa + _ROOT_HALF)
    square = z * z
    series = 2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7)))
    result: Floats = z * series + (exponent - 0.5) * _LOG_2
    return result


def softmax(logits: Floats, allowed: Bools) -> Floats:
    """(examples, moves) probabilities in proportion to exp(logit), and 0 where not allowed."""
    logits = np.where(allowed, logits, -np.inf)
    odds = exp(logits - over_moves(np.maximum, logits))
    policy: Floats = odds / over_moves(np.add, odds)
    return policy
