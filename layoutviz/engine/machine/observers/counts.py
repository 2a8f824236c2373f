"""The counts of a level, the cost that follows from them, and the observers that make them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from layoutviz.engine.machine.cache.line_table import LineTable, MovingLines, SeenMark
from layoutviz.engine.machine.events import COMPULSORY, MISS_CLASSES, NOBODY, Detail, LevelEvents, Observer
from layoutviz.engine.machine.short_cuts.periods import Periodic, PeriodMove
from layoutviz.engine.numpy_helpers import Array, Ints, tallied
from layoutviz.targets.model import CacheLevel, Target

# Reuse times are counted by the exponent and 11 leading bits of their floating-point form, to bound the histogram.
_DROPPED_BITS = 52 - 11
_FIRST_BIN = int(np.float64(1).view(np.int64)) >> _DROPPED_BITS


@dataclass
class LevelCounts:
    """The totals of one level. `accesses` and `misses` count touches; the other fields need a run that classifies."""

    name: str
    accesses: int = 0
    misses: int = 0
    compulsory: int | None = None
    capacity: int | None = None
    conflict: int | None = None
    writebacks: int | None = None
    median_reuse_time: int | None = None  # touches from a line's previous one to a miss that is not compulsory
    by_cause: Counter[tuple[int, int, int]] = field(default_factory=Counter, repr=False)  # site, object, class
    evictions: Counter[tuple[int, int, int]] = field(default_factory=Counter, repr=False)  # site, object, victim's

    def with_causes(self, by_cause: Counter[tuple[int, int, int]]) -> LevelCounts:
        """Returns a copy with those misses, and with the totals that follow from them."""
        compulsory, capacity, conflict = (
            sum(count for (_, _, miss_class), count in by_cause.items() if miss_class == wanted)
            for wanted in range(len(MISS_CLASSES))
        )
        misses = compulsory + capacity + conflict
        return replace(
            self, misses=misses, compulsory=compulsory, capacity=capacity, conflict=conflict, by_cause=by_cause
        )


@dataclass(frozen=True)
class Cost:
    """A rough number of cycles. It ranks layouts; it is not a run time."""

    misses: int  # at all levels, each weighted by the latency that it adds
    other: int  # one for each touch of the first level, and the waits of aliased loads or of a GPU's requests

    @property
    def total(self) -> int:
        return self.misses + self.other


def cost_of(target: Target, levels: Sequence[LevelCounts], waits: int) -> Cost:
    """Returns the cost of a run with those counts, which also waits so many cycles."""
    misses = sum(level.misses * penalty for level, penalty in zip(levels, target.miss_penalties(), strict=True))
    return Cost(misses, levels[0].accesses + waits)


class PeriodicObserver(Observer, Periodic):
    """An observer that works under short cuts: it heeds weights and dropped touches, and is `Periodic`."""

    def __init__(self, levels: Sequence[CacheLevel], level: int = -1) -> None:
        self.level, self.geometry = level, levels[level]

    def repeats(self, mark: Any, move: PeriodMove, most: int) -> int:
        return most  # it sees the same events for as long as the levels repeat them


class MissCounter(PeriodicObserver):
    """Counts touches and misses alone, which is several times faster than classifying them."""

    needs = Detail.MISSES

    def __init__(self, levels: Sequence[CacheLevel], level: int = -1) -> None:
        super().__init__(levels, level)
        self._totals = Counter[str]()
        self._counters: list[Counter[Any]] = [self._totals]  # all that a skipped period adds to

    def see(self, events: LevelEvents) -> None:
        asked = events.asked
        self._totals.update(shown=asked.touches.count, dropped=asked.dropped, misses=events.misses.count)

    def counts(self) -> LevelCounts:
        """Returns the counts so far."""
        totals = self._totals
        return LevelCounts(self.geometry.name, totals["shown"] + totals["dropped"], totals["misses"])

    def mark(self) -> Any:
        return [counter.copy() for counter in self._counters]

    def skip(self, mark: Any, move: PeriodMove, periods: int) -> None:
        for counter, earlier in zip(self._counters, mark, strict=True):
            counter.update({key: count * periods for key, count in (counter - earlier).items()})


class CauseCounter(MissCounter):
    """Counts misses by site, object and class, and also evictions, write-backs and reuse times."""

    needs = Detail.CLASSES | Detail.OWNERS | Detail.WRITE_BACKS

    def __init__(self, levels: Sequence[CacheLevel], level: int = -1) -> None:
        super().__init__(levels, level)
        self._by_cause, self._evictions = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
        self._counters += [self._by_cause, self._evictions]
        self._reuse_times = np.zeros(0)  # a histogram

    def see(self, events: LevelEvents) -> None:
        super().see(events)
        self._totals["writebacks"] += events.write_backs.count
        if len(events.misses):
            self._count_causes(events)
            self._count_reuse_times(events)

    def _count_causes(self, events: LevelEvents) -> None:
        """Packs each miss's site, object, class and victim's object into one key, and counts the keys."""
        misses = events.misses
        objects = int(max(events.owners.max(), events.victim_owners.max())) + 1 - NOBODY
        shape = int(misses.site.max()) + 1, objects, len(MISS_CLASSES), objects
        keys: Array = misses.site.astype(np.int32 if shape[0] * shape[2] * objects**2 < 1 << 31 else np.int64)
        for size, column in zip(shape[1:], (events.owners, events.classes, events.victim_owners), strict=True):
            keys *= size
            keys += column
        keys -= NOBODY * (shape[2] * objects + 1)  # so that both objects count from 0
        if isinstance(misses.weights, int):
            keys, counts = tallied(keys)
            counts *= misses.weights
        else:
            keys, counts = tallied(keys, misses.weights)
        sites, owners, classes, victims = np.unravel_index(keys, shape)
        rows = np.column_stack([sites, owners + NOBODY, classes, victims + NOBODY, counts]).tolist()
        for site, owner, miss_class, victim, count in rows:
            self._by_cause[site, owner, miss_class] += count
            if victim != NOBODY:
                self._evictions[site, owner, victim] += count

    def _count_reuse_times(self, events: LevelEvents) -> None:
        times, weights = events.reuse_times, events.misses.weights
        if events.classes.min() == COMPULSORY:
            reused = np.flatnonzero(events.classes != COMPULSORY)
            times, weights = times.take(reused), events.misses.weights_at(reused)
        if len(times):
            bins = times.astype(np.float64).view(np.int64) >> _DROPPED_BITS
            lowest = int(bins.min())
            bins -= lowest
            counts = np.bincount(bins) * weights if isinstance(weights, int) else np.bincount(bins, weights)
            end = lowest - _FIRST_BIN + len(counts)
            self._reuse_times = _padded(self._reuse_times, end)
            self._reuse_times[end - len(counts) : end] += counts

    def counts(self) -> LevelCounts:
        counts = super().counts().with_causes(self._by_cause.copy())
        counts.writebacks, counts.evictions = self._totals["writebacks"], self._evictions.copy()
        if len(self._reuse_times):
            totals = np.cumsum(self._reuse_times)
            middle = int(np.searchsorted(totals, (totals[-1] + 1) // 2))
            median = int(np.int64((_FIRST_BIN + middle) << _DROPPED_BITS).view(np.float64))
            counts.median_reuse_time = median * counts.accesses // self._totals["shown"]  # dropped touches took time
        return counts

    def mark(self) -> Any:
        return super().mark(), self._reuse_times.copy()

    def skip(self, mark: Any, move: PeriodMove, periods: int) -> None:
        counters, reuse_times = mark
        super().skip(counters, move, periods)
        self._reuse_times += (self._reuse_times - _padded(reuse_times, len(self._reuse_times))) * periods


def _padded(histogram: Array, length: int) -> Array:
    return np.append(histogram, np.zeros(length - len(histogram))) if length > len(histogram) else histogram


class FootprintObserver(PeriodicObserver):
    """Notes every line that a level misses. A level below it that never evicts misses each of them once."""

    needs = Detail.MISSES

    def __init__(self, levels: Sequence[CacheLevel], level: int = -1) -> None:
        super().__init__(levels, level)
        self._table, self._marks = LineTable(), 0

    def see(self, events: LevelEvents) -> None:
        lines = events.misses.lines
        self.add(lines[events.classes == COMPULSORY] if len(events.classes) else lines)  # no other miss can be new

    def add(self, lines: Array) -> None:
        slots = self._table.slots(lines)
        self._table.last_touch[slots] = self._marks

    def lines(self) -> Ints:
        """Returns the distinct lines so far."""
        return self._table.lines_seen()

    def mark(self) -> SeenMark:
        self._marks += 1
        return self._table.mark(self._marks)

    def skip(self, mark: SeenMark, move: PeriodMove, periods: int) -> None:
        MovingLines(self._table, mark, move).extend(periods, 0, self._marks)
