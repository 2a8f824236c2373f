"""Array types and the few idioms that the engine uses everywhere."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Words = NDArray[np.uint64]
Floats = NDArray[np.float64]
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

    NumPy sorts keys of up to 16 bits by radix. Its SIMD sort is no faster, and six times slower on AMD's Zen 4.
    """
    bits = int(keys.max(initial=0)).bit_length()
    if bits > 32 or len(keys) < 256:
        return np.argsort(keys, kind="stable")
    order = np.argsort(keys.astype(np.uint8 if bits <= 8 else np.uint16), kind="stable")
    if bits > 16:
        high = (keys >> 16).astype(np.uint8 if bits <= 24 else np.uint16)
        order = order.take(np.argsort(high.take(order), kind="stable"))
    return order


def tallied(keys: Ints, weights: Ints | None = None) -> tuple[Ints, Ints]:
    """The distinct non-negative keys, and the count or total weight of each, leaving out totals of 0."""
    distinct = None
    if len(keys) and keys.max() > 4 * len(keys) + 4096:
        order = stable_order(keys)
        heads = run_heads(keys.take(order))
        distinct, keys, weights = (
            keys.take(order)[heads],
            np.cumsum(heads) - 1,
            None if weights is None else weights[order],
        )
    totals = np.bincount(keys, weights).astype(np.int64, copy=False)
    present = np.flatnonzero(totals)
    return present if distinct is None else distinct.take(present), totals.take(present)
