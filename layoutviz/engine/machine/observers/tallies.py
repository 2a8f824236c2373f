"""Adds up a level's misses by their causes, and by their reuse times."""

from __future__ import annotations

from collections import Counter

import numpy as np

from layoutviz.engine.loops import CAUSE, compiled_loop
from layoutviz.engine.machine.events import EMPTY, NOBODY, LevelEvents
from layoutviz.engine.numpy_helpers import Ints, no_ints

# Reuse times are counted by the exponent and 11 leading bits of their floating-point form, to bound the histogram.
_DROPPED_BITS = 52 - 11
_FIRST_BIN = int(np.float64(1).view(np.int64)) >> _DROPPED_BITS
_FIRST_TABLE_BITS = 8


class MissTallies:
    """Misses go into a compact table first. `settle` moves them from there into `by_cause` and `evictions`."""

    def __init__(self) -> None:
        self.by_cause = Counter[tuple[int, int, int]]()  # site, object, class
        self.evictions = Counter[tuple[int, int, int]]()  # site, object, the victim's object
        self.reuse_times = no_ints()  # a histogram, of the misses that are not compulsory
        self._start_table(_FIRST_TABLE_BITS)

    def add(self, events: LevelEvents) -> None:
        """Takes events that have some misses."""
        misses = events.misses
        longest = int(np.float64(events.reuse_times.max()).view(np.int64)) >> _DROPPED_BITS
        self.reuse_times = padded(self.reuse_times, longest - _FIRST_BIN + 1)
        sites, weights = (np.ascontiguousarray(column, np.int64) for column in (misses.site, misses.weights))
        weight_step = int(len(weights) > 1)
        compiled_loop("tally_reuse_times")(len(misses), events.outcomes, weights, weight_step, self.reuse_times)
        done = 0
        while True:
            rest = sites[done:], events.owners[done:], events.outcomes[done:], weights[done * weight_step :]
            table = self._bits, self._table, self._taken
            done += compiled_loop("tally_causes")(len(misses) - done, *rest, weight_step, *table)
            if done == len(misses):
                return
            self._bits += 1
            self.settle()

    def settle(self) -> None:
        entries = self._table[self._table["site"] != EMPTY]
        for site, owner, victim_owner, *by_class in sorted(entries.tolist()):
            for miss_class, count in enumerate(by_class):
                if count:
                    self.by_cause[site, owner, miss_class] += count
            if victim_owner != NOBODY and any(by_class):
                self.evictions[site, owner, victim_owner] += sum(by_class)
        self._start_table(self._bits)

    def _start_table(self, bits: int) -> None:
        self._bits, self._table, self._taken = bits, np.zeros(1 << bits, CAUSE), np.zeros(1, np.int64)
        self._table["site"] = EMPTY

    def median_reuse_time(self) -> int | None:
        totals = np.cumsum(self.reuse_times)
        if not (len(totals) and totals[-1]):
            return None
        middle = int(np.searchsorted(totals, (totals[-1] + 1) // 2))
        return int(np.int64((_FIRST_BIN + middle) << _DROPPED_BITS).view(np.float64))


def padded(histogram: Ints, length: int) -> Ints:
    return np.append(histogram, np.zeros(length - len(histogram), np.int64)) if length > len(histogram) else histogram
