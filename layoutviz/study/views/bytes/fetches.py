"""Follows each line from one fetch to its next, and finds the bytes that are used in between."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.machine.cache.hierarchy import lines_and_sites_asked
from layoutviz.engine.machine.cache.touches import line_of
from layoutviz.engine.numpy_helpers import Ints, ramps, stable_order
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES
from layoutviz.study.views.stretches import Stretch
from layoutviz.targets.model import CacheLevel


class Fetches:
    """The misses of the last level in `chain`, by line and then by time. A touch is an access's part in one line."""

    def __init__(self, stretch: Stretch, chain: Sequence[CacheLevel], objects: AddressMap) -> None:
        accesses, size, count = stretch.cached, chain[-1].line, len(stretch.cached)
        numbered = replace(accesses, site=np.arange(count))
        chunks = (numbered[at : at + CHUNK_ACCESSES] for at in range(0, count, CHUNK_ACCESSES))
        missed = list(lines_and_sites_asked(chunks, [*chain, chain[-1]]))  # a level is asked what the one above misses
        lines, times = (np.concatenate(column) for column in zip(*missed, strict=True))
        distinct, ranks = np.unique(lines, return_inverse=True)
        order = stable_order(ranks)
        self.line, times, ranks = lines[order], times[order], ranks[order]
        self.is_counted = (stretch.first <= times) & (times < stretch.end)
        self.owner = objects.owners(np.maximum(accesses.address[times], self.line * size))

        first = line_of(accesses.address, size)
        spans = line_of(accesses.address + (accesses.size - 1), size) - first + 1
        access = np.repeat(np.arange(count), spans)
        touched = first[access] + ramps(spans)
        start = accesses.address[access] - touched * size
        self.touch_site = accesses.site[access]
        self.touch_is_store = accesses.is_store[access]
        self.touch_low, self.touch_high = np.maximum(start, 0), np.minimum(start + accesses.size[access], size)
        keys = np.searchsorted(distinct, touched) * count + access
        self.touch_fetch = np.searchsorted(ranks * count + times, keys, "right") - 1
        self.used = self._used(size)

    def _used(self, size: int) -> Ints:
        """With the fetches laid end to end, each touch adds the bytes beyond all that begin before it."""
        lows = self.touch_fetch * size + self.touch_low
        order = stable_order(lows)
        lows, fetch = lows[order], self.touch_fetch[order]
        reach = np.maximum.accumulate(fetch * size + self.touch_high[order])
        added = reach - np.maximum(lows, np.concatenate([[0], reach[:-1]]))
        return np.bincount(fetch, added, len(self.line)).astype(np.int64)
