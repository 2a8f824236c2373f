"""Array types and the few NumPy idioms that the engine uses everywhere."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Words = NDArray[np.uint64]
Floats = NDArray[np.float64]
Array = NDArray[Any]
IntOrInts = TypeVar("IntOrInts", int, Ints)


@cache  # an empty array cannot be changed, and each stretch of traffic asks for dozens
def no_ints() -> Ints:
    """Returns an empty array."""
    return np.zeros(0, np.int64)


def remainder(values: IntOrInts, divisor: int) -> IntOrInts:
    """Returns `values % divisor`, several times faster than NumPy's own operator does."""
    if divisor.bit_count() == 1:
        return values & (divisor - 1)
    return values - values // divisor * divisor


def starts_of(lengths: Ints) -> Ints:
    """Returns where each of consecutive runs begins: [2, 3, 1] gives [0, 2, 5]."""
    return np.cumsum(lengths) - lengths


def ramps(lengths: Ints) -> Ints:
    """Counts from 0 within each of consecutive runs: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(int(lengths.sum())) - np.repeat(starts_of(lengths), lengths)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Returns several ranges end to end: starts [10, 20] and lengths [2, 3] give [10, 11, 20, 21, 22]."""
    return np.repeat(starts - starts_of(lengths), lengths) + np.arange(int(lengths.sum()))


def run_heads(values: Array) -> Bools:
    """Returns a mask of the values that differ from the one before, the first included."""
    heads = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=heads[1:])
    return heads


def distinct(values: Array) -> Array:
    """Returns the different values in order, like `np.unique`, whose first call takes 15 ms to import `np.ma`."""
    ordered = np.sort(values, axis=None)
    return ordered[run_heads(ordered)]


def stable_order(keys: Array) -> Ints:
    """Returns a stable argsort of non-negative keys.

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


def positions_by_key(keys: Array) -> list[Ints]:
    """Returns the positions of each distinct non-negative key: [7, 3, 7] gives [[1], [0, 2]]."""
    order = stable_order(keys)
    return np.split(order, np.flatnonzero(run_heads(keys.take(order))))[1:]


def tallied(keys: Ints, weights: Ints | None = None) -> tuple[Ints, Ints]:
    """Returns the distinct non-negative keys, and the count or total weight of each. Totals of 0 are left out."""
    if keys.max(initial=0) > 4 * len(keys) + 4096:  # too sparse for a bin each, so their ranks are counted
        order = stable_order(keys)
        ascending = keys.take(order)
        heads = run_heads(ascending)
        ranks, totals = tallied(np.cumsum(heads) - 1, None if weights is None else weights[order])
        return ascending[heads].take(ranks), totals
    totals = np.bincount(keys, weights).astype(np.int64, copy=False)
    present = np.flatnonzero(totals)
    return present, totals.take(present)
