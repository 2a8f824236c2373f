"""Array types and the few idioms that the engine uses everywhere."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Words = NDArray[np.uint64]
Array = NDArray[Any]


def starts_of(lengths: Ints) -> Ints:
    """Where each of consecutive runs begins."""
    return np.cumsum(lengths) - lengths


def ramps(lengths: Ints) -> Ints:
    """0, 1, … within each run: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(int(lengths.sum())) - np.repeat(starts_of(lengths), lengths)


def run_heads(values: Array) -> Bools:
    """True where a value differs from the one before it."""
    heads = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=heads[1:])
    return heads


def run_tails(heads: Bools) -> Bools:
    return np.roll(heads, -1)


def stable_order(keys: Array) -> Ints:
    """A stable argsort of non-negative keys.

    Packing the position under the key lets NumPy use its SIMD sort, several times faster than `argsort`.
    """
    bits = len(keys).bit_length()
    width = int(keys.max(initial=0)).bit_length() + bits
    if width > 63:
        return np.argsort(keys, kind="stable")
    dtype = np.int32 if width < 32 else np.int64
    packed: Array = keys.astype(dtype)
    packed <<= bits
    packed |= np.arange(len(keys), dtype=dtype)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed.astype(np.int64, copy=False)
