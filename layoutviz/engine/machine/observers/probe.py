"""Watches one level touch by touch, for the pictures."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.cache.classify import CONFLICT, Classifier
from layoutviz.engine.machine.cache.line_table import NEVER, LineTable
from layoutviz.engine.machine.cache.policies import sets_for
from layoutviz.engine.machine.cache.traffic import Traffic, Writes, traffic_of
from layoutviz.engine.numpy_helpers import Array, Bools, Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.flushes import Flush
from layoutviz.engine.streams.runs import Runs
from layoutviz.targets.model import CacheLevel

ACCESSES, MISSES, CONFLICTS, REUSE = "accesses", "misses", "conflict misses", "reuse"
_NO_WRITES = Writes(np.zeros(0, np.int64), np.zeros(0, np.int64))  # they neither fetch a line nor make it recent


@dataclass(frozen=True)
class Touches:
    lines: Ints
    address: Array
    site: Array
    times: Ints  # ascending: the number of the first level's touch that caused each
    counted: Bools  # those that the probe looks for; for REUSE, the misses
    # Only for REUSE:
    depths: Array | None = None  # a hit's place among its set's lines, from 1 for the most recent; 0 for a miss
    is_first: Bools | None = None  # the misses of lines that this probe had not seen before

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, which: slice | Ints) -> Touches:
        columns = {name: column[which] for name, column in vars(self).items() if column is not None}
        return replace(self, **columns)


class Probe:
    """On the last of its levels. They start empty, and keep their contents from one call to the next."""

    def __init__(self, levels: Sequence[CacheLevel], looks_for: str = ACCESSES) -> None:
        self._levels, self._looks_for = levels, looks_for
        self._sets = [sets_for(level) for level in (levels[:-1] if looks_for == ACCESSES else levels)]
        self._table = LineTable()
        self._classifier = Classifier(self._table, levels[-1].lines)
        # Other policies keep no order of use, so an LRU cache of the same shape runs beside them.
        needs_twin = looks_for == REUSE and levels[-1].policy != "lru"
        self._lru_twin = sets_for(replace(levels[-1], policy="lru")) if needs_twin else None

    def warm(self, stream: Iterable[Chunk | Runs]) -> None:
        deque(self.touches(stream), 0)

    def touches(self, stream: Iterable[Chunk | Runs], now: int = 0) -> Iterator[Touches]:
        """`now` is the time of the stream's first touch."""
        for asked in traffic_of(stream, self._levels[0].line):
            if asked.flush:
                self._apply(asked.flush)
                continue
            times = np.arange(now, now + len(asked.lines))
            now += len(times)
            for depth in range(len(self._levels) - 1):
                if len(times):
                    asked, times = self._missed(asked, times, depth)
            if len(times):
                yield self._watched(asked, times)

    def _apply(self, flush: Flush) -> None:
        last = self._levels[-1]
        if flush.empties(last):
            for sets, level in zip(self._sets, self._levels, strict=False):
                sets.invalidate(flush.line_in(level))
            self._classifier.invalidate(flush.line_in(last))  # so its next miss is a first touch again
            if self._lru_twin:
                self._lru_twin.invalidate(flush.line_in(last))

    def _missed(self, asked: Traffic, times: Ints, depth: int) -> tuple[Traffic, Ints]:
        missed = self._sets[depth].access(asked.lines)[0]
        lines, address, site = (column.take(missed) for column in (asked.lines, asked.address, asked.site))
        # Where the next level has shorter lines a touch is split, and its weight is copied to each part.
        below = Traffic(lines, address, site, times.take(missed), _NO_WRITES)
        below = below.in_lines(self._levels[depth].line, self._levels[depth + 1].line)
        return replace(below, weights=1), np.asarray(below.weights)

    def _watched(self, asked: Traffic, times: Ints) -> Touches:
        lines = asked.lines
        known = lines.astype(np.int64), asked.address, asked.site, times
        if self._looks_for == REUSE:
            depths = self._depths(lines)
            missed = depths == 0
            return Touches(*known, missed, depths, self._first_touches(lines, np.flatnonzero(missed)))
        counted = np.full(len(lines), self._looks_for == ACCESSES)
        if self._looks_for != ACCESSES:
            positions = self._sets[-1].access(lines)[0]
            counted[positions] = self._looks_for == MISSES or self._classifier.classify(lines, positions, 1) == CONFLICT
        return Touches(*known, counted)

    def _depths(self, lines: Array) -> Array:
        if self._lru_twin is None:
            return self._sets[-1].depths(lines)
        depths = self._lru_twin.depths(lines)
        depths[depths == 0] = self._levels[-1].ways  # the policy may have kept a line that LRU would have dropped
        depths[self._sets[-1].access(lines)[0]] = 0
        return depths

    def _first_touches(self, lines: Array, missed: Ints) -> Bools:
        """A line's first touch is always a miss, so only the misses need to be looked up."""
        slots = self._table.slots(lines.take(missed))
        first_seen, is_first = self._table.last_touch, np.zeros(len(lines), bool)
        unseen = first_seen.take(slots) == NEVER
        slots, positions = slots[unseen], missed[unseen]
        first_seen[slots] = len(lines)
        np.minimum.at(first_seen, slots, positions)
        is_first[first_seen.take(slots)] = True
        return is_first
