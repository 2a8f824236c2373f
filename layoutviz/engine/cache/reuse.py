"""Decides from reuse distances whether touches hit a fully associative LRU cache."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.arrays import Array, Bools, Ints

NO_PREVIOUS = np.iinfo(np.int64).min // 2
_GRID_BITS = 8


def fits(previous: Ints, asked: Ints, capacity: int) -> Bools:
    """Whether fewer than `capacity` other lines came between each asked touch and its line's previous one.

    `previous[i]` is that touch's position, or `NO_PREVIOUS`. Negative positions stand for the lines that the cache
    held at the start, -1 being the most recent.

    The distinct lines between p and i are the touches there, less those whose own previous touch lies after p.
    """
    before = previous[asked]
    between = asked - before - 1
    result = between < capacity
    open_ = np.flatnonzero(~result & (before != NO_PREVIOUS))
    if not len(open_):
        return result
    repeats = np.flatnonzero(previous >= before[open_].min())
    origin = int(before[open_].min())
    values, prefixes, floors = (
        previous[repeats] - origin,
        np.searchsorted(repeats, asked[open_]),
        before[open_] - origin,
    )
    needed = between[open_] - capacity  # it fits with more repeats than this
    fewest, most = _bounds(values, prefixes, floors)
    result[open_] = fewest > needed
    close = np.flatnonzero((fewest <= needed) & (most > needed))
    if len(close):
        result[open_[close]] = _count_greater(values, prefixes[close], floors[close]) > needed[close]
    return result


def _bounds(values: Ints, prefixes: Ints, floors: Ints) -> tuple[Ints, Ints]:
    """Bounds on `_count_greater`, from a coarse two-dimensional histogram."""
    across, down = (max(int(top).bit_length() - _GRID_BITS, 0) for top in (len(values), values.max()))
    side = (1 << _GRID_BITS) + 1
    cells = ((np.arange(len(values)) >> across) + 1) * side + (values >> down)
    table = np.bincount(cells, minlength=side * side).reshape(side, side)
    table = table.cumsum(axis=0)[:, ::-1].cumsum(axis=1)[:, ::-1]  # blocks before this one, from this value up
    return table[prefixes >> across, (floors >> down) + 1], table[(prefixes >> across) + 1, floors >> down]


def _count_greater(values: Ints, prefixes: Ints, floors: Ints) -> Array:
    """How many of `values[:prefix]` exceed `floor`, for each pair, by a wavelet matrix built and used bit by bit."""
    column: Array = values.astype(np.int32)
    low, high, count = np.zeros(len(prefixes), np.int32), prefixes.astype(np.int32), np.zeros(len(prefixes), np.int32)
    ones_before = np.zeros(len(column) + 1, np.int32)
    for bit in reversed(range(int(column.max()).bit_length())):
        is_one = (column & (1 << bit)) != 0
        np.cumsum(is_one, out=ones_before[1:])
        ones_low, ones_high, zeros = ones_before.take(low), ones_before.take(high), len(column) - ones_before[-1]
        follow_ones = (floors & (1 << bit)) != 0
        count += (ones_high - ones_low) * ~follow_ones
        low = np.where(follow_ones, zeros + ones_low, low - ones_low)
        high = np.where(follow_ones, zeros + ones_high, high - ones_high)
        column = np.concatenate([column.compress(~is_one), column.compress(is_one)])
    return count
