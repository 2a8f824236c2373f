"""Decides from reuse distances whether touches hit a fully associative LRU cache."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Bools, Ints

NO_PREVIOUS = np.iinfo(np.int64).min // 2
_FEW = 64  # touches that are quicker to look at one by one
_SAMPLES = 32


def fits(previous: Ints, asked: Ints | None, capacity: int) -> Bools:
    """Tells whether fewer than `capacity` other lines came between each asked touch and its line's previous one.

    `previous[i]` is that touch's position, or `NO_PREVIOUS`. Negative positions stand for the lines that the cache
    held at the start, -1 being the most recent. With None, all touches are asked.
    """
    gaps = np.arange(len(previous)) - previous
    asked_gaps = gaps if asked is None else gaps.take(asked, mode="wrap")
    result = asked_gaps <= capacity
    undecided = np.flatnonzero(~result & (asked_gaps < -NO_PREVIOUS))
    at = undecided if asked is None else asked.take(undecided)
    between = asked_gaps.take(undecided) - 1
    # In loops most reuses span about the same number of touches, so a window of that length decides them.
    while len(undecided) > _FEW:
        sample = np.sort(between[:: len(between) // _SAMPLES | 1])
        window = int(sample[len(sample) // 3])
        spare = _repeats_within(window, previous, gaps).take(at, mode="wrap") + (capacity - window)
        longer = between - window
        result[undecided] = fitting = spare > np.maximum(longer, 0)
        left = np.flatnonzero(~fitting & (spare > np.minimum(longer, 0)))
        undecided, at, between = (column.take(left) for column in (undecided, at, between))
        if 4 * len(left) > 3 * len(fitting):  # this window decided too few
            break
    if len(undecided) > _FEW:
        result[undecided] = distances(previous, at) < capacity
    else:
        for number, end, start in zip(undecided.tolist(), at.tolist(), (at - between).tolist(), strict=True):
            result[number] = np.count_nonzero(previous[max(start, 0) : end] < start) - min(start, 0) < capacity
    return result


def _repeats_within(window: int, previous: Ints, gaps: Ints) -> Array:
    """Returns how many of the `window` touches before each one repeat another of them."""
    changes, is_near = np.zeros(len(previous) + 2, np.int8), gaps <= window
    leaving = previous.take(np.flatnonzero(is_near), mode="wrap")
    leaving += window
    changes[1:].put(leaving, -1, mode="clip")
    changes[1:-1] += is_near.view(np.int8)
    return np.cumsum(changes, dtype=np.int32)


def distances(previous: Ints, asked: Ints) -> Ints:
    """Returns how many other lines came between each asked touch and its line's previous one, which must exist.

    The distinct lines between p and i are the touches there, less those whose own previous touch lies after p.
    """
    if not len(asked):
        return asked
    before = previous[asked]
    origin = int(before.min())
    repeats = np.flatnonzero(previous[: asked.max() + 1] >= origin)
    repeated = _count_greater(previous[repeats] - origin, np.searchsorted(repeats, asked), before - origin)
    return np.asarray(asked - before - 1 - repeated, np.int64)


def _count_greater(values: Ints, prefixes: Ints, floors: Ints) -> Array:
    """Returns how many of `values[:prefix]` exceed `floor`, for each pair. It builds a wavelet matrix bit by bit."""
    column: Array = values.astype(np.int32)
    low, high = np.zeros(len(prefixes), np.int32), prefixes.astype(np.int32)
    count = np.zeros_like(low)
    ones_before = np.zeros(len(column) + 1, np.int32)
    for bit in reversed(range(int(column.max()).bit_length())):
        is_one = (column & (1 << bit)) != 0
        np.cumsum(is_one, out=ones_before[1:])
        ones_low, ones_high = ones_before.take(low), ones_before.take(high)
        zeros = len(column) - ones_before[-1]
        follow_ones = (floors & (1 << bit)) != 0
        count += (ones_high - ones_low) * ~follow_ones
        low = np.where(follow_ones, zeros + ones_low, low - ones_low)
        high = np.where(follow_ones, zeros + ones_high, high - ones_high)
        column = np.concatenate([column.compress(~is_one), column.compress(is_one)])
    return count
