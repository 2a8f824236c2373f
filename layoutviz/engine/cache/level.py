"""One cache level, with its counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from layoutviz.engine.arrays import Ints, tallied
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
    classes: Ints
    below: Chunk  # the traffic to the next level: loads fetch lines, stores write them back


class Level:
    """It classifies and attributes misses, and counts write-backs."""

    def __init__(self, geometry: CacheLevel, is_first: bool, next_line: int, owners: Owners) -> None:
        self.geometry, self.is_first, self.owners = geometry, is_first, owners
        self._sets = sets_for(geometry)
        self._table = LineTable()
        self._classifier = Classifier(self._table, geometry.lines)
        self._fits_next_line = next_line % geometry.line == 0
        self._counts = LevelCounts(geometry.name, writebacks=0)
        self._dropped = 0

    def feed(self, chunk: Chunk) -> Iterator[Step]:
        self._dropped += chunk.dropped
        for lines, parts in touches(chunk, self.geometry.line):
            # Below the first level a store is a write-back, which neither counts as a touch nor changes the order.
            times = None if self.is_first or not parts.is_store.any() else np.flatnonzero(~parts.is_store)
            asked = lines if times is None else lines.take(times)
            missed, victims = self._sets.access(asked)
            at = missed if times is None else times.take(missed)
            fetches = self._traffic(lines.take(at), parts.address.take(at), False, parts, at)
            self._counts.accesses += _total(parts, times)
            self._counts.misses += _total(parts, at)
            classes = self._classifier.classify(asked, missed, fetches.weight) if len(asked) else missed
            yield Step(asked, missed, victims, classes, self._account(lines, parts, at, victims, classes, fetches))

    def _traffic(self, lines: Ints, addresses: Ints, is_store: bool, parts: Chunk, at: Ints) -> Chunk:
        """Where one byte can stand for the line, it is the byte asked for, so that the right object gets the blame."""
        start, size = (addresses, 1) if self._fits_next_line else (lines * self.geometry.line, self.geometry.line)
        weight = None if parts.weight is None else parts.weight.take(at)
        return Chunk(start, np.full(len(lines), size), np.full(len(lines), is_store), parts.site.take(at), weight)

    def _account(self, lines: Ints, parts: Chunk, at: Ints, victims: Ints, classes: Ints, fetches: Chunk) -> Chunk:
        counts, evicting, writes = self._counts, np.flatnonzero(victims != EMPTY), np.flatnonzero(parts.is_store)
        evicted_at, victims, owners = at.take(evicting), victims.take(evicting), self.owners(parts.address.take(at))
        evicted = follow(self._table, (at, lines.take(at)), owners, (evicted_at, victims), (writes, lines.take(writes)))
        weights = fetches.weight
        _tally(counts.by_cause, (fetches.site, owners, classes), weights)
        causes = fetches.site.take(evicting), owners.take(evicting), evicted.owners
        _tally(counts.evictions, causes, None if weights is None else weights.take(evicting))
        written_at = np.concatenate([evicted_at[evicted.dirty], writes[evicted.passed_on]])
        written = np.concatenate([victims[evicted.dirty], lines[writes[evicted.passed_on]]])
        counts.writebacks = (counts.writebacks or 0) + _total(parts, written_at)
        if not len(written):
            return fetches
        backs = self._traffic(written, written * self.geometry.line, True, parts, written_at)
        return Chunk.join([fetches, backs])[np.argsort(np.concatenate([at, written_at]), kind="stable")]

    def counts(self) -> LevelCounts:
        by_class, seen = [0, 0, 0], self._counts.accesses
        for (_, _, class_), count in self._counts.by_cause.items():
            by_class[class_] += count
        median = self._classifier.median_reuse_time
        return replace(
            self._counts,
            accesses=seen + self._dropped,
            compulsory=by_class[0],
            capacity=by_class[1],
            conflict=by_class[2],
            median_reuse_time=median and median * (seen + self._dropped) // seen,
        )


def _total(chunk: Chunk, which: Ints | None) -> int:
    if chunk.weight is None:
        return len(chunk if which is None else which)
    return int((chunk.weight if which is None else chunk.weight.take(which)).sum())


def _tally(counter: Counter[tuple[int, int, int]], columns: tuple[Ints, Ints, Ints], weights: Ints | None) -> None:
    """Counts triples of small numbers, from -1 up."""
    first, second, third = columns
    if not len(first):
        return
    shape = tuple(int(column.max()) + 2 for column in columns)
    keys, counts = tallied((first * shape[1] + second) * shape[2] + third + ((shape[1] + 1) * shape[2] + 1), weights)
    found = ((column - 1).tolist() for column in np.unravel_index(keys, shape))
    counter.update(dict(zip(zip(*found, strict=True), counts.tolist(), strict=True)))
