"""Adds up the first level's coherence misses by who missed, and by whose store had taken the line."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from layoutviz.engine.loops import SHARING, compiled_loop
from layoutviz.engine.machine.events import LevelEvents

_FIRST_TABLE_BITS = 8
_THREAD_BITS, _OWNER_BITS = 16, 32  # as in `cores.c`


class SharingKey(NamedTuple):
    """An access that misses, and the store that had taken its line. An `owner` is an object's number, or -1."""

    site: int
    thread: int
    owner: int
    by_site: int
    by_thread: int
    by_owner: int
    is_true: bool


class Handovers(NamedTuple):
    """The misses of one `SharingKey`."""

    misses: int
    address: int  # of the first of them
    by_address: int  # of the store before that
    low: int  # the lowest address that misses
    high: int

    def joined(self, later: Handovers) -> Handovers:
        low, high = min(self.low, later.low), max(self.high, later.high)
        return self._replace(misses=self.misses + later.misses, low=low, high=high)


def add_handovers(totals: dict[SharingKey, Handovers], key: SharingKey, handovers: Handovers) -> None:
    totals[key] = totals[key].joined(handovers) if key in totals else handovers


class SharingTallies:
    """Misses go into a compact table first, and from there into a dictionary."""

    def __init__(self) -> None:
        self._totals: dict[SharingKey, Handovers] = {}
        self._start_table(_FIRST_TABLE_BITS)

    def add(self, events: LevelEvents) -> None:
        misses = events.misses
        by_miss = misses.site, misses.thread, events.owners, misses.address, misses.weights
        columns = [np.ascontiguousarray(column, np.int64) for column in by_miss]
        weight_step, done = int(len(columns[-1]) > 1), 0
        while True:
            takings, table = events.takings[done:], (self._bits, self._table, self._taken)
            tally = compiled_loop("tally_sharing")
            done += tally(len(takings), takings, events.taking_owners[done:], *columns, weight_step, *table)
            if done == len(events.takings):
                return
            self._settle(self._bits + 1)

    def totals(self) -> dict[SharingKey, Handovers]:
        """Returns the misses so far, in the order of their keys."""
        self._settle(self._bits)
        return dict(sorted(self._totals.items()))

    def _settle(self, next_bits: int) -> None:
        for missing, taking, objects, *figures in self._table[self._table["misses"] > 0].view((np.int64, 8)).tolist():
            owner, by_owner = divmod(objects, 1 << _OWNER_BITS)
            site, thread = divmod(missing, 1 << _THREAD_BITS)
            by_site, by_thread = divmod(taking >> 1, 1 << _THREAD_BITS)
            key = SharingKey(site, thread, owner - 1, by_site, by_thread, by_owner - 1, bool(taking & 1))
            add_handovers(self._totals, key, Handovers(*figures))
        self._start_table(next_bits)

    def _start_table(self, bits: int) -> None:
        self._bits, self._table, self._taken = bits, np.zeros(1 << bits, SHARING), np.zeros(1, np.int64)
