"""Follows each line from one fetch to its next, and finds the bytes that are used in between."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.machine.events import Detail
from layoutviz.engine.machine.gpu.memories import Coalesced
from layoutviz.engine.machine.indexing import lines_spanned
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.logs import MissLog
from layoutviz.engine.numpy_helpers import ranges, stable_order
from layoutviz.study.views.stretches import TraceStretch, copies_used
from layoutviz.targets.model import CacheLevel


class Fetches:
    """The misses of the last level in `chain`, by line, then by the level's copy, and then by time.

    A touch is an access's part in one line.
    """

    def __init__(self, stretch: TraceStretch, chain: Sequence[CacheLevel], objects: AddressMap) -> None:
        accesses, line_bytes = stretch.cached, chain[-1].line
        log = MissLog(Detail.IDENTITY)
        Machine(chain).run(accesses.pieces(), [log])
        misses = log.misses()
        distinct, ranks = np.unique(misses.lines, return_inverse=True)
        level, threads = chain[-1], accesses.threads
        copies = copies_used(level, threads)  # for each access
        ranks = ranks * level.copies + copies.take(misses.access)
        order = stable_order(ranks)
        fetching = misses.access[order]
        self.line, self.thread = misses.lines[order], threads.take(fetching)
        self.is_counted = (stretch.first <= fetching) & (fetching < stretch.end)
        self.owner = objects.owners(np.maximum(accesses.address[fetching], self.line * line_bytes))

        first, spans = lines_spanned(accesses.address, accesses.size, line_bytes)
        access, touched = np.repeat(np.arange(len(accesses)), spans), ranges(first, spans)
        start = accesses.address[access] - touched * line_bytes
        self.touch_site = accesses.site[access]
        self.touch_is_store = accesses.is_store[access]
        self.touch_low, self.touch_high = np.maximum(start, 0), np.minimum(start + accesses.size[access], line_bytes)
        # Each touch belongs to the latest fetch of its line into the copy that its thread uses.
        keys = (np.searchsorted(distinct, touched) * level.copies + copies.take(access)) * len(accesses) + access
        self.touch_fetch = np.searchsorted(ranks[order] * len(accesses) + fetching, keys, "right") - 1
        # The distinct bytes of a fetch are found as those of a GPU's request are.
        order = stable_order(self.touch_fetch)
        low, high = self.touch_low[order], self.touch_high[order]
        touches = Coalesced(self.touch_fetch[order], low, high - low)
        self.used = np.bincount(touches.request, touches.bytes, len(self.line)).astype(np.int64)
