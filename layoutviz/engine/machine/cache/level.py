"""One cache level, with its counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import starmap

import numpy as np

from layoutviz.engine.machine.cache.classify import MISS_CLASSES, Classifier, ClassifierMark
from layoutviz.engine.machine.cache.line_table import NOBODY, LineTable
from layoutviz.engine.machine.cache.moved import moved, repeats, turned
from layoutviz.engine.machine.cache.policies import EMPTY, sets_for
from layoutviz.engine.machine.cache.residency import Events, victims_owners, write_backs
from layoutviz.engine.machine.cache.traffic import Traffic, Weights, Writes, total, weights_at
from layoutviz.engine.machine.short_cuts.periods import Move
from layoutviz.engine.numpy_helpers import Array, Ints, tallied
from layoutviz.engine.read_ahead import ahead
from layoutviz.engine.streams.flushes import Flush
from layoutviz.targets.model import CacheLevel

Owners = Callable[[Array], Array]  # addresses to object numbers, -1 for none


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

    def repeat(self, earlier: LevelCounts, times: int) -> None:
        """Counts what came since `earlier` so many times more."""
        self.accesses += (self.accesses - earlier.accesses) * times
        self.misses += (self.misses - earlier.misses) * times
        for now, before in ((self.by_cause, earlier.by_cause), (self.evictions, earlier.evictions)):
            now.update({key: count * times for key, count in (now - before).items()})


@dataclass(frozen=True)
class Step:
    """What a level did with one stretch of touches."""

    lines: Array
    missed: Ints  # positions in `lines`
    victims: Ints
    classes: Array
    below: Traffic  # to the next level


@dataclass(frozen=True)
class LevelMark:
    contents: list[Array]
    classifier: ClassifierMark
    counts: LevelCounts
    dropped: int
    writebacks: int


class Level:
    """It classifies and attributes misses, and counts write-backs."""

    def __init__(self, geometry: CacheLevel, is_first: bool, next_line: int, owners: Owners) -> None:
        self.geometry, self.is_first, self.next_line, self.owners = geometry, is_first, next_line, owners
        self._sets = None if geometry.sets == 1 and geometry.policy == "lru" else sets_for(geometry)
        self.table = LineTable()
        self._classifier = Classifier(self.table, geometry.lines)
        self._counts = LevelCounts(geometry.name)
        self._dropped = self._writebacks = 0
        self._is_written = not is_first

    def feed(self, stream: Iterable[Traffic], *, threads: bool = False) -> Iterator[Step]:
        """The sets share no state with the rest, so they can run ahead of it."""
        tried = ((asked, self._try(asked)) for asked in stream)
        return starmap(self._step, ahead(tried) if threads else tried)

    def _try(self, asked: Traffic) -> tuple[Ints, Ints] | None:
        """Gives the traffic to the sets, and returns the misses and their victims."""
        if self._sets and asked.flush and asked.flush.empties(self.geometry):
            self._sets.invalidate(asked.flush.line_in(self.geometry))
        return self._sets.access(asked.lines) if self._sets and len(asked.lines) else None

    def _step(self, asked: Traffic, outcome: tuple[Ints, Ints] | None) -> Step:
        if asked.flush is None:
            return self._account(asked, outcome)
        # Write-backs from above come first. Those that find no line here go on down.
        passed_on = self._account(asked, None).below.writes if len(asked.writes.lines) else asked.writes
        copied = self._flushed(asked.flush)
        below = Traffic.of_flush(asked.flush, Writes(np.zeros_like(copied), copied))
        below = below.in_lines(self.geometry.line, self.next_line)
        below = replace(below, writes=Writes.join([passed_on, below.writes], [0, 0]))
        return Step(asked.lines, asked.lines, asked.lines, asked.lines, below)

    def _flushed(self, flush: Flush) -> Ints:
        """Applies the flush to all but the sets, and returns the lines that it writes back."""
        table, line = self.table, flush.line_in(self.geometry)
        slots = slice(table.size) if line is None else table.slots(np.array([line]))
        copied = np.zeros(0, np.int64)
        if flush.empties(self.geometry):
            table.resident[slots] = 0
            self._classifier.invalidate(line)
        elif table.dirty[slots].any():
            copied = table.lines_at(np.flatnonzero(table.dirty[slots])) if line is None else np.array([line])
            self._writebacks += len(copied)
        table.dirty[slots] = False
        return copied

    def _account(self, asked: Traffic, outcome: tuple[Ints, Ints] | None) -> Step:
        missed, victims, classes = self._classified(asked, outcome)
        lines, address, site, weights = asked.lines, asked.address, asked.site, asked.weights
        if len(missed) < len(lines):
            lines, address, site = (column.take(missed, mode="wrap") for column in (lines, address, site))
            weights = weights_at(weights, missed)
        owners = self.owners(address)
        self._dropped += asked.dropped
        self._counts.accesses += total(asked.weights, len(asked.lines))
        self._counts.misses += total(weights, len(missed))

        evicting = np.flatnonzero(victims != EMPTY)
        fills, leaving = Events(missed, self.table.slots(lines)), Events(missed, victims).only(evicting)
        evictions = Events(leaving.times, self.table.slots(leaving.slots))
        evicted = victims_owners(self.table, fills, owners, evictions)
        if len(evicting) < len(missed):
            evicted, some = np.full(len(missed), NOBODY), evicted
            evicted[evicting] = some
        self._tally(site, owners, classes, evicted, weights)

        backs = asked.writes
        self._is_written |= len(backs.lines) > 0
        if self._is_written:
            writes = Events(backs.times, self.table.slots(backs.lines))
            dirty, absent = write_backs(self.table, writes, evictions, None if self.is_first else fills)
            dirty = evicting.take(dirty)
            passed_on = Writes(
                np.searchsorted(missed, backs.times[absent]), backs.lines[absent], weights_at(backs.weights, absent)
            )
            backs = Writes.join([Writes(dirty + 1, victims.take(dirty), weights_at(weights, dirty)), passed_on], [0, 0])
            self._writebacks += total(backs.weights, len(backs.lines))
        below = Traffic(lines, address, site, weights, backs).in_lines(self.geometry.line, self.next_line)
        return Step(asked.lines, missed, victims, classes, below)

    def _classified(self, asked: Traffic, outcome: tuple[Ints, Ints] | None) -> tuple[Ints, Ints, Array]:
        if not len(asked.lines):
            nothing = np.zeros(0, np.int64)
            return nothing, nothing, nothing
        if outcome is None:
            return self._classifier.access(asked.lines, asked.weights)
        missed, victims = outcome
        return missed, victims, self._classifier.classify(asked.lines, missed, weights_at(asked.weights, missed))

    def _tally(self, site: Array, owners: Array, classes: Array, evicted: Array, weights: Weights) -> None:
        """All four are small numbers, so one key holds them."""
        if not len(site):
            return
        objects = int(max(owners.max(), evicted.max())) + 1 - NOBODY
        shape = int(site.max()) + 1, objects, len(MISS_CLASSES), objects
        keys: Array = site.astype(np.int32 if shape[0] * shape[2] * objects**2 < 1 << 31 else np.int64)
        for size, column in zip(shape[1:], (owners, classes, evicted), strict=True):
            keys *= size
            keys += column
        keys -= NOBODY * (shape[2] * objects + 1)
        found, counts = tallied(keys, None if isinstance(weights, int) else weights)
        sites, own, kinds, victims = np.unravel_index(found, shape)
        columns = sites, own + NOBODY, kinds, victims + NOBODY, counts * (weights if isinstance(weights, int) else 1)
        by_cause, evictions = self._counts.by_cause, self._counts.evictions
        for number, owner, class_, victim, count in zip(*(column.tolist() for column in columns), strict=True):
            by_cause[number, owner, class_] += count
            if victim != NOBODY:
                evictions[number, owner, victim] += count

    def _contents(self) -> list[Array]:
        """By way and set: the lines, their owners, and which are dirty."""
        lines = self._sets.lines.copy() if self._sets else self._classifier.held()[:, None]
        owners, dirty, is_held = np.zeros(lines.shape, np.int32), np.zeros(lines.shape, bool), lines != EMPTY
        slots = self.table.slots(lines[is_held])
        owners[is_held], dirty[is_held] = self.table.owner[slots], self.table.dirty[slots]
        return [lines, owners, dirty]

    def mark(self) -> LevelMark:
        return LevelMark(
            self._contents(), self._classifier.mark(), deepcopy(self._counts), self._dropped, self._writebacks
        )

    def repeats(self, mark: LevelMark, move: Move, most: int) -> int:
        (before, *earlier), (now, *details) = mark.contents, self._contents()
        is_alike = repeats(before, now, move, most) and all(
            np.array_equal(turned(old, move, 1), new) for old, new in zip(earlier, details, strict=True)
        )
        return self._classifier.repeats(mark.classifier, move, most) if is_alike else 0

    def skip(self, mark: LevelMark, move: Move, periods: int) -> None:
        table, (lines, owners, dirty) = self.table, self._contents()
        self._classifier.skip(mark.classifier, move, periods)
        if self._sets:
            self._sets.lines = moved(lines, move, periods)
        is_held = lines != EMPTY
        old, new = table.slots(lines[is_held]), table.slots(move.of(lines[is_held], periods))
        table.dirty[old], table.resident[old] = False, 0
        table.owner[new], table.dirty[new], table.resident[new] = owners[is_held], dirty[is_held], not self.is_first
        self._counts.repeat(mark.counts, periods)
        self._dropped += (self._dropped - mark.dropped) * periods
        self._writebacks += (self._writebacks - mark.writebacks) * periods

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
            writebacks=self._writebacks,
            median_reuse_time=median and median * (seen + self._dropped) // seen,
        )
