"""Classes each miss as compulsory, capacity or conflict."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.cache.footprint import Seen, Wake
from layoutviz.engine.machine.cache.line_table import NEVER, LineTable
from layoutviz.engine.machine.cache.policies import EMPTY
from layoutviz.engine.machine.cache.reuse import NO_PREVIOUS, fits
from layoutviz.engine.machine.cache.traffic import Weights, weights_at
from layoutviz.engine.machine.short_cuts.periods import Move
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, run_heads, stable_order

MISS_CLASSES = ("compulsory", "capacity", "conflict")
COMPULSORY, CAPACITY, CONFLICT = range(3)
# Reuse times are counted by the exponent and 11 leading bits of their floating-point form, to bound the histogram.
_DROPPED_BITS = 52 - 11
_FIRST_BIN = int(np.float64(1).view(np.int64)) >> _DROPPED_BITS


@dataclass(frozen=True)
class ClassifierMark:
    held: Ints
    seen: Seen
    reuse_times: Array


class Classifier:
    """A fully associative LRU cache that also knows which lines it has ever seen."""

    def __init__(self, table: LineTable, capacity: int) -> None:
        self.table, self.capacity, self.now = table, capacity, 0
        self._recent = np.zeros(0, np.int64)  # the last touch of each line that it holds, ascending
        self._held = np.zeros(0, np.int64)  # those lines, kept only by `access`
        self._reuse_times = np.zeros(0)

    def classify(self, lines: Array, missed: Ints, weights: Weights) -> Array:
        """For the misses of another cache of the same size; `weights` are theirs."""
        previous, firsts, earlier = self._take(lines, with_previous=len(missed) > 0)
        if not len(missed):
            return missed
        seen = self._note_reuse(previous, firsts, earlier, missed, weights)
        if len(self._recent) < self.capacity:  # then it has evicted none of these lines
            would_hit = previous.take(missed) != NO_PREVIOUS
        else:
            would_hit = fits(previous, missed, self.capacity)
        return np.asarray(seen.view(np.int8) + would_hit.view(np.int8))

    def access(self, lines: Array, weights: Weights) -> tuple[Ints, Ints, Array]:
        """For a level that is this very cache: the misses, their victims and their classes."""
        held = self._held
        previous, firsts, earlier = self._take(lines, with_previous=True)
        hits = previous != NO_PREVIOUS if len(self._recent) < self.capacity else fits(previous, None, self.capacity)
        missed = np.flatnonzero(~hits)
        # Lines leave in the order of the touches that no hit follows.
        leaves = np.ones(len(held) + len(lines), bool)
        leaves[previous[hits] + len(held)] = False
        queue = np.concatenate([held, lines]).take(np.flatnonzero(leaves))
        queue = np.concatenate([np.full(self.capacity - len(held), EMPTY), queue])
        self._held = queue[len(queue) - len(self._recent) :].copy()
        seen = self._note_reuse(previous, firsts, earlier, missed, weights_at(weights, missed))
        return missed, queue[: len(missed)], seen.view(np.int8)

    def invalidate(self, line: int | None) -> None:
        """Forgets a line, or all of them. As in Dinero IV, its next miss is compulsory."""
        table = self.table
        if line is None:
            table.last_touch[: table.size] = NEVER
            self._recent, self._held = self._recent[:0], self._held[:0]
            return
        (slot,) = table.slots(np.array([line]))
        depth = int(np.searchsorted(self._recent, table.last_touch[slot]))
        if depth < len(self._recent) and self._recent[depth] == table.last_touch[slot]:
            self._recent = np.delete(self._recent, depth)
            self._held = self._held[self._held != line]
        table.last_touch[slot] = NEVER

    def _take(self, lines: Array, *, with_previous: bool) -> tuple[Ints, Ints, Ints]:
        """`previous` as `fits` wants it; each line's first touch here, and the time of its last one before that."""
        order = stable_order(lines - lines.min())
        by_line = lines.take(order, mode="wrap")
        heads = np.flatnonzero(run_heads(by_line))
        firsts, lasts = order.take(heads), order.take(np.append(heads[1:], len(lines)) - 1)
        slots = self.table.slots(by_line.take(heads))
        earlier = self.table.last_touch.take(slots)
        self.table.last_touch[slots] = self.now + lasts

        held = np.flatnonzero(earlier >= (self._recent[0] if len(self._recent) else self.now))
        depth = np.searchsorted(self._recent, earlier.take(held))
        previous = np.empty_like(order)
        if with_previous:
            previous[order[1:]] = order[:-1]
            previous[firsts] = NO_PREVIOUS
            previous[firsts.take(held)] = depth - len(self._recent)
        is_last = np.zeros(len(lines), bool)
        is_last[lasts] = True
        latest = self.now + np.flatnonzero(is_last)[-self.capacity :]
        if len(latest) < self.capacity:
            latest = np.concatenate([np.delete(self._recent, depth), latest])[-self.capacity :]
        self._recent = latest
        self.now += len(lines)
        return previous, firsts, earlier

    def _note_reuse(self, previous: Ints, firsts: Ints, earlier: Ints, missed: Ints, weights: Weights) -> Bools:
        """Which misses are of lines that were seen before."""
        before, known = previous.copy(), np.flatnonzero(earlier != NEVER)
        before[firsts.take(known)] = earlier.take(known) - (self.now - len(previous))
        before = before.take(missed, mode="wrap")
        seen: Bools = before != NO_PREVIOUS
        times = missed - before
        if not seen.all():
            times, weights = times.take(again := np.flatnonzero(seen)), weights_at(weights, again)
        if len(times):
            bins = times.astype(np.float64).view(np.int64) >> _DROPPED_BITS
            bins -= (low := int(bins.min()))
            counts = np.bincount(bins) * weights if isinstance(weights, int) else np.bincount(bins, weights)
            if (more := (end := low - _FIRST_BIN + len(counts)) - len(self._reuse_times)) > 0:
                self._reuse_times = np.append(self._reuse_times, np.zeros(more))
            self._reuse_times[end - len(counts) : end] += counts
        return seen

    def held(self) -> Ints:
        """The least recent first."""
        times = self.table.last_touch[: self.table.size]
        slots = np.flatnonzero(times >= self._recent[0]) if len(self._recent) else self._recent
        return self.table.lines_at(slots[np.argsort(times[slots], kind="stable")])

    def mark(self) -> ClassifierMark:
        return ClassifierMark(self.held(), Seen.of(self.table, self.now), self._reuse_times.copy())

    def repeats(self, mark: ClassifierMark, move: Move, most: int) -> int:
        held = self.held()
        if not (np.array_equal(move.of(mark.held), held) and move.keeps_within_regions(held, most)):
            return 0
        return Wake(self.table, mark.seen, move).alike_for(most)

    def skip(self, mark: ClassifierMark, move: Move, periods: int) -> None:
        table, held, duration = self.table, self.held(), self.now - mark.seen.now
        if not duration:
            return
        wake, self._recent = Wake(table, mark.seen, move), self._recent + periods * duration
        self.now += periods * duration
        wake.extend(periods, duration, latest := int(self._recent[0]) - 1)
        old, new = table.slots(held), table.slots(held := move.of(held, periods))
        table.last_touch[old] = np.minimum(table.last_touch[old], latest)
        table.last_touch[new], self._held = self._recent, held[: len(self._held)]
        earlier = np.append(mark.reuse_times, np.zeros(len(self._reuse_times) - len(mark.reuse_times)))
        self._reuse_times += (self._reuse_times - earlier) * periods

    @property
    def median_reuse_time(self) -> int | None:
        """The touches between a miss that is not compulsory and its line's previous touch."""
        if not len(totals := np.cumsum(self._reuse_times)):
            return None
        middle = int(np.searchsorted(totals, (totals[-1] + 1) // 2))
        return int(np.int64(_FIRST_BIN + middle << _DROPPED_BITS).view(np.float64))
