"""Coalescing: what the lanes of one request to global memory have in common."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, ramps, run_heads, stable_order


class Coalesced:
    """The accesses, by request and then by address, each cut down to the bytes that none before it covers."""

    def __init__(self, request: Ints, address: Ints, size: Ints) -> None:
        self._heads = run_heads(request)
        starts, row = np.flatnonzero(self._heads), np.cumsum(self._heads) - 1
        lowest = np.minimum.reduceat(address, starts).take(row)
        offset = address - lowest
        # One key rises through all requests, so that one running maximum serves them all.
        spans = np.maximum.reduceat(offset + size, starts)
        origin = (np.cumsum(spans) - spans).take(row)
        keys = origin + offset
        self.order = np.arange(len(keys)) if (keys[1:] >= keys[:-1]).all() else stable_order(keys)
        keys = keys.take(self.order)
        reached = np.maximum.accumulate(keys + size.take(self.order))
        fresh = np.maximum(keys, np.concatenate([[0], reached[:-1]]))
        self.request, self._starts = request[starts], starts
        self._low, self._high = fresh - origin + lowest, reached - origin + lowest

    @property
    def bytes(self) -> Ints:
        """For each request, the distinct ones."""
        return np.add.reduceat(self._high - self._low, self._starts)

    def _new_units(self, unit: int) -> tuple[Ints, Ints]:
        """For each access, the first unit that no earlier one of its request touches, and how many follow."""
        last = (self._high - 1) // unit
        first = self._low // unit
        first[1:] = np.where(self._heads[1:], first[1:], np.maximum(first[1:], last[:-1] + 1))
        return first, np.maximum(last - first + 1, 0)

    def count(self, unit: int) -> Ints:
        """For each request, the distinct aligned units that it touches."""
        return np.add.reduceat(self._new_units(unit)[1], self._starts)

    def touches(self, unit: int) -> tuple[Ints, Ints]:
        """The lowest byte asked for in each of those units, and the access that asks for it."""
        first, counts = self._new_units(unit)
        asking = np.repeat(np.arange(len(first)), counts)
        return np.maximum((first.take(asking) + ramps(counts)) * unit, self._low.take(asking)), self.order.take(asking)
