"""Random numbers as a pure function of their keys.

There is no generator state. `bits(seed, "goal", 7)` is the same number in any batch, in any order,
natively and in WebAssembly, which `numpy.random` does not promise. Keys are whole numbers below
2**32, arrays of them (which broadcast), or a name that keeps one use apart from another.

Changing anything here changes every maze of every seed, and so breaks stored links.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints

type Key = int | str | Ints

MAX_SEED = 2**32 - 1

# MurmurHash3's constants, and an odd number near 2**32 over the golden ratio. They are arrays
# because numpy would otherwise convert them on every call, which doubles its cost.
_FIRST, _SECOND, _HALF, _THIRTEEN, _GOLDEN = (
    np.array(number, np.uint32) for number in (0x85EBCA6B, 0xC2B2AE35, 16, 13, 0x9E3779B9)
)


def bits(*keys: Key) -> NDArray[np.uint32]:
    """32 random bits for each combination of keys; always at least one-dimensional."""
    state = np.zeros(1, np.uint32)
    for key in keys:
        number = zlib.crc32(key.encode()) if isinstance(key, str) else key
        # The odd constant keeps an all-zero key from mapping to zero.
        state = _scramble((state + _GOLDEN) ^ np.asarray(number, np.uint32))
    return state


def uniform(*keys: Key) -> Floats:
    """Numbers from 0 up to, but not including, 1."""
    return bits(*keys) / 2.0**32


def below(limit: int | Ints, *keys: Key) -> Ints:
    """Whole numbers from 0 up to, but not including, `limit`."""
    return (uniform(*keys) * limit).astype(np.intp)


def shuffled(count: int, *keys: Key) -> Ints:
    """The numbers below `count` in a random order."""
    return np.argsort(bits(*keys, np.arange(count)), kind="stable")


def step_bits(stream: Ints, step: int | Ints) -> NDArray[np.uint32]:
    """Fresh bits for each step from an earlier `bits(...)`: cheaper than hashing all keys again."""
    stride = np.asarray(step, np.uint32) * _GOLDEN
    return _scramble(np.asarray(stream, np.uint32) + stride)


def run_seed(seed: int, run: int) -> int:
    """The seed of one run among several. Run 0 is the seed itself."""
    return seed if run == 0 else int(bits(seed, "run", run)[0])


def _scramble(state: NDArray[np.uint32]) -> NDArray[np.uint32]:
    # Multiplying spreads low bits upward and shifting folds high bits back down, so each input
    # bit flips about half of the output bits.
    state ^= state >> _HALF
    state *= _FIRST
    state ^= state >> _THIRTEEN
    state *= _SECOND
    state ^= state >> _HALF
    return state
