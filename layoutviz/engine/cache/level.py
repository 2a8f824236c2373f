"""One cache level, with its counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from layoutviz.engine.arrays import Ints, stable_order
from layoutviz.engine.cache.classify import Classifier
from layoutviz.engine.cache.line_table import LineTable
from layoutviz.engine.cache.policies import EMPTY, sets_for
from layoutviz.engine.cache.residency import follow
from layoutviz.engine.cache.touches import touches
from layoutviz.engine.chunk import Chunk
from layoutviz.targets.model import CacheLevel

Owners = Callable[[Ints], Ints]  # addresses to object numbers, -1 for none


@dataclass
class LevelCounts:
    """`accesses` and `misses` count line touches. The other fields need a run that classifies."""

    name: str
    accesses: int = 0
    misses: int = 0
    compulsory: int | None = None
    capacity: int | None = None
    conflict: int | None = None
    writebacks: int | None = None
    median_reuse_time: int | None = None
    by_cause: Counter[tuple[int, int, int]] = field(default_factory=Counter, repr=False)  # site, object, class
    evictions: Counter[tuple[int, int, int]] = field(default_factory=Counter, repr=False)  # site, object, victim's


@dataclass(frozen=True)
class Step:
    """What a level did with one stretch of touches."""

    lines: Ints
    missed: Ints  # positions in `lines`
    victims: Ints
    classes: Ints | None
    below: Chunk  # the traffic to the next level: loads fetch lines, stores write them back


class Level:
    """With `owners` it classifies and attributes misses and counts write-backs; without, it only counts misses."""

    def __init__(self, geometry: CacheLevel, is_first: bool, next_line: int, owners: Owners | None) -> None:
        self.geometry, self.is_first, self.owners = geometry, is_first, owners
        self._sets = sets_for(geometry)
        self._table = LineTable()
        self._classifier = Classifier(self._table, geometry.lines)
        self._fits_next_line = next_line % geometry.line == 0
        self._counts = LevelCounts(geometry.name, writebacks=0 if owners else None)

    def feed(self, chunk: Chunk) -> Iterator[Step]:
        for lines, parts in touches(chunk, self.geometry.line):
            # Below the first level a store is a write-back, which neither counts as a touch nor changes the order.
            times = np.arange(len(lines)) if self.is_first else np.flatnonzero(~parts.is_store)
            asked = lines if len(times) == len(lines) else lines[times]
            missed, victims = self._sets.access(asked)
            self._counts.accesses += len(asked)
            self._counts.misses += len(missed)
            at = times[missed]
            below, classes = self._traffic(lines[at], parts.address[at], False, parts.site[at]), None
            if self.owners:
                classes = self._classifier.classify(asked, missed) if len(asked) else missed
                below = self._account(lines, parts, at, victims, classes, self.owners(parts.address[at]), below)
            yield Step(asked, missed, victims, classes, below)

    def _traffic(self, lines: Ints, addresses: Ints, is_store: bool, sites: Ints) -> Chunk:
        """Where one byte can stand for the line, it is the byte asked for, so that the right object gets the blame."""
        start, size = (addresses, 1) if self._fits_next_line else (lines * self.geometry.line, self.geometry.line)
        return Chunk(start, np.full(len(lines), size), np.full(len(lines), is_store), sites)

    def _account(
        self, lines: Ints, parts: Chunk, at: Ints, victims: Ints, classes: Ints, owners: Ints, fetches: Chunk
    ) -> Chunk:
        counts, evicting, writes = self._counts, victims != EMPTY, np.flatnonzero(parts.is_store)
        evicted_at, victims = at[evicting], victims[evicting]
        evicted = follow(self._table, (at, lines[at]), owners, (evicted_at, victims), (writes, lines[writes]))
        _tally(counts.by_cause, fetches.site, owners, classes)
        _tally(counts.evictions, fetches.site[evicting], owners[evicting], evicted.owners)
        written_at = np.concatenate([evicted_at[evicted.dirty], writes[evicted.passed_on]])
        written = np.concatenate([victims[evicted.dirty], lines[writes[evicted.passed_on]]])
        counts.writebacks = (counts.writebacks or 0) + len(written)
        if not len(written):
            return fetches
        backs = self._traffic(written, written * self.geometry.line, True, parts.site[written_at])
        return Chunk.join([fetches, backs])[stable_order(np.concatenate([at, written_at]))]

    def counts(self) -> LevelCounts:
        counts = self._counts
        if self.owners:
            by_class = [0, 0, 0]
            for (_, _, class_), count in counts.by_cause.items():
                by_class[class_] += count
            counts.compulsory, counts.capacity, counts.conflict = by_class
            counts.median_reuse_time = self._classifier.median_reuse_time
        return counts


def _tally(counter: Counter[tuple[int, int, int]], first: Ints, second: Ints, third: Ints) -> None:
    """Counts triples of small numbers, from -1 up."""
    if not len(first):
        return
    shape = tuple(int(column.max()) + 2 for column in (first, second, third))
    keys, counts = np.unique(((first + 1) * shape[1] + second + 1) * shape[2] + third + 1, return_counts=True)
    columns = ((column - 1).tolist() for column in np.unravel_index(keys, shape))
    counter.update(dict(zip(zip(*columns, strict=True), counts.tolist(), strict=True)))
