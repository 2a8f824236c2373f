"""The counts of a level, the cost that follows from them, and the observers that make them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from layoutviz.engine.machine.cache.line_table import NEVER, LineTable, MovingLines, SeenMark
from layoutviz.engine.machine.events import COMPULSORY, MISS_CLASSES, Detail, LevelEvents, Observer
from layoutviz.engine.machine.observers.sharing import Handovers, SharingKey, SharingTallies
from layoutviz.engine.machine.observers.tallies import MissTallies, padded
from layoutviz.engine.machine.short_cuts.periods import Periodic, PeriodMove
from layoutviz.engine.numpy_helpers import Array, Ints, tallied
from layoutviz.targets.model import CacheLevel, Target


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
    coherence: int | None = None
    sharing: dict[SharingKey, Handovers] = field(default_factory=dict, repr=False)  # at the first level

    def with_causes(self, by_cause: Counter[tuple[int, int, int]]) -> LevelCounts:
        """Returns a copy with those misses, and with the totals that follow from them."""
        by_class: dict[str, Any] = dict.fromkeys(MISS_CLASSES, 0)
        for (_, _, miss_class), count in by_cause.items():
            by_class[MISS_CLASSES[miss_class]] += count
        return replace(self, misses=by_cause.total(), by_cause=by_cause, **by_class)


@dataclass(frozen=True)
class Cost:
    """A rough number of cycles. It ranks layouts; it is not a run time."""

    misses: int  # at all levels, each weighted by the latency that it adds
    other: int  # one for each touch of the first level, and the waits of aliased loads or of a GPU's requests

    @property
    def total(self) -> int:
        """The sum of both parts."""
        return self.misses + self.other


def cost_of(target: Target, levels: Sequence[LevelCounts], waits: int) -> Cost:
    """Returns the cost of a run with those counts, which also waits so many cycles."""
    if target.gpu:  # the misses of one compute unit say too little of a GPU's
        return Cost(0, waits)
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
    """Counts misses by site, object and class, and also evictions, write-backs, reuse times and sharing."""

    needs = Detail.CLASSES | Detail.OWNERS | Detail.WRITE_BACKS

    def __init__(self, levels: Sequence[CacheLevel], level: int = -1) -> None:
        super().__init__(levels, level)
        self._tallies, self._sharing = MissTallies(), SharingTallies()
        self._counters += [self._tallies.by_cause, self._tallies.evictions]

    def see(self, events: LevelEvents) -> None:
        super().see(events)
        self._totals["writebacks"] += events.write_backs.count
        if len(events.misses):
            self._tallies.add(events)
        if len(events.takings):
            self._sharing.add(events)

    def counts(self) -> LevelCounts:
        tallies = self._tallies
        tallies.settle()
        counts = super().counts().with_causes(tallies.by_cause.copy())
        counts.writebacks, counts.evictions = self._totals["writebacks"], tallies.evictions.copy()
        counts.sharing = self._sharing.totals()
        if median := tallies.median_reuse_time():
            counts.median_reuse_time = median * counts.accesses // self._totals["shown"]  # dropped touches took time
        return counts

    def mark(self) -> Any:
        self._tallies.settle()
        return super().mark(), self._tallies.reuse_times.copy()

    def skip(self, mark: Any, move: PeriodMove, periods: int) -> None:
        counters, earlier = mark
        self._tallies.settle()
        super().skip(counters, move, periods)
        histogram = self._tallies.reuse_times
        histogram += (histogram - padded(earlier, len(histogram))) * periods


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


class SharedFootprintObserver(FootprintObserver):
    """Also notes whose miss was each line's first in any copy of the level. Each copy has a compulsory miss on it."""

    needs = Detail.CLASSES | Detail.OWNERS

    def __init__(self, levels: Sequence[CacheLevel], level: int = -1) -> None:
        super().__init__(levels, level)
        self.first_misses = Counter[tuple[int, int, int]]()  # site, object, class

    def see(self, events: LevelEvents) -> None:
        compulsory = np.flatnonzero(events.classes == COMPULSORY)
        slots, earliest = np.unique(self._table.slots(events.misses.lines[compulsory]), return_index=True)
        firsts = compulsory[earliest[self._table.last_touch[slots] == NEVER]]
        self._table.last_touch[slots] = self._marks
        if len(firsts):
            sites, owners = events.misses.site[firsts], events.owners[firsts] + 1  # the owner may be -1
            base = int(owners.max()) + 1
            pairs, counts = tallied(sites * base + owners, None)
            for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
                self.first_misses[pair // base, pair % base - 1, COMPULSORY] += count
