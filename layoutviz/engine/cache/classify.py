"""Classes each miss as compulsory, capacity or conflict."""

from __future__ import annotations

from collections import Counter

import numpy as np

from layoutviz.engine.arrays import Ints, run_heads, run_tails, stable_order, tallied
from layoutviz.engine.cache.line_table import NEVER, LineTable
from layoutviz.engine.cache.reuse import NO_PREVIOUS, fits

MISS_CLASSES = ("compulsory", "capacity", "conflict")
COMPULSORY, CAPACITY, CONFLICT = range(3)
_REUSE_TIME_BITS = 12  # longer times are rounded to this many leading bits, to bound their histogram


class Classifier:
    def __init__(self, table: LineTable, capacity: int) -> None:
        self.table, self.capacity, self.now = table, capacity, 0
        self._recent = np.zeros(0, np.int64)  # the last touch of each line in the fully associative cache, ascending
        self._reuse_times: Counter[int] = Counter()

    def classify(self, lines: Ints, missed: Ints, weights: Ints | None) -> Ints:
        """`weights` are those of the misses."""
        order = stable_order(lines - lines.min())
        is_last = np.zeros(len(lines), bool)
        heads = run_heads(lines[order])
        firsts, lasts = order[heads], order[run_tails(heads)]
        slots = self.table.slots_of_sorted(lines[firsts])
        earlier = self.table.last_touch[slots]
        self.table.last_touch[slots] = self.now + lasts

        previous = np.empty_like(order)
        previous[order[1:]] = order[:-1]
        previous[firsts] = np.where(earlier == NEVER, NO_PREVIOUS, earlier - self.now)
        seen = previous[missed] != NO_PREVIOUS
        self._count_reuse_times(missed[seen] - previous[missed[seen]], None if weights is None else weights[seen])

        held = earlier >= (self._recent[0] if len(self._recent) else 0)
        depth = np.searchsorted(self._recent, earlier[held])
        previous[firsts] = NO_PREVIOUS
        previous[firsts[held]] = depth - len(self._recent)
        is_last[lasts] = True
        latest = self.now + np.flatnonzero(is_last)
        self._recent = np.concatenate([np.delete(self._recent, depth), latest])[-self.capacity :]
        self.now += len(lines)
        never_full = len(self._recent) < self.capacity
        would_hit = seen if never_full else fits(previous, missed, self.capacity)
        return np.where(would_hit, CONFLICT, np.where(seen, CAPACITY, COMPULSORY))

    def _count_reuse_times(self, times: Ints, weights: Ints | None) -> None:
        dropped = np.maximum(np.frexp(times)[1] - _REUSE_TIME_BITS, 0)
        values, counts = tallied(times >> dropped << dropped, weights)
        self._reuse_times.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))

    @property
    def median_reuse_time(self) -> int | None:
        """The touches between a miss that is not compulsory and its line's previous touch."""
        remaining = (self._reuse_times.total() + 1) // 2
        for time, count in sorted(self._reuse_times.items()):
            if (remaining := remaining - count) <= 0:
                return time
        return None
