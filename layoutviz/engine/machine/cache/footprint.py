"""Every line that a level has seen, carried across skipped periods. Also the levels in which they all fit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.cache.line_table import NEVER, LineTable
from layoutviz.engine.machine.cache.touches import set_of
from layoutviz.engine.machine.short_cuts.periods import Move
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, ramps, starts_of
from layoutviz.targets.model import CacheLevel

_LINES_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Seen:
    """At some moment."""

    now: int
    slots: Bools

    @staticmethod
    def of(table: LineTable, now: int) -> Seen:
        return Seen(now, table.last_touch[: table.size] != NEVER)


class Wake:
    """The lines that were touched since a period began, and those that they will move on to."""

    def __init__(self, table: LineTable, start: Seen, move: Move) -> None:
        self._table = table
        slots = np.flatnonzero(table.last_touch[: table.size] >= start.now)
        lines = table.lines_at(slots)
        steps = move.steps(lines)
        moving = np.flatnonzero(steps)
        self.staying = slots[steps == 0]
        order = moving[
            np.lexsort((lines[moving] * np.sign(steps[moving]), lines[moving] % steps[moving], steps[moving]))
        ]
        self._slots, self._lines, self._steps = slots[order], lines[order], steps[order]
        self._was_new = ~np.append(start.slots, False).take(self._slots, mode="clip")
        # A line that moves on to another of these follows in its track from there.
        gaps, rest = np.divmod(np.diff(self._lines), self._steps[:-1])
        is_followed = (np.diff(self._steps) == 0) & (rest == 0)
        self._leads = np.append(np.where(is_followed, gaps - 1, np.iinfo(np.int64).max), np.iinfo(np.int64).max)[
            : len(order)
        ]

    def _track(self, periods: int) -> Iterator[tuple[Ints, Ints, Ints]]:
        """In blocks: which of the lines leads, after how many periods, and the slot that it then reaches."""
        leaders = np.flatnonzero(self._leads)
        counts = np.minimum(self._leads[leaders], periods)
        at_once = max(_LINES_AT_ONCE // max(len(leaders), 1), 1)
        for first in range(0, int(counts.max(initial=0)), at_once):
            lengths = np.clip(counts - first, 0, at_once)
            own, after = np.repeat(leaders, lengths), ramps(lengths) + first + 1
            yield own, after, self._table.slots(self._lines[own] + after * self._steps[own])

    def alike_for(self, periods: int) -> int:
        """For how many of these periods the same touches are the first of their lines."""
        periods = int(self._leads[self._was_new].min(initial=periods))
        for own, after, slots in self._track(periods):
            if len(unlike := after[(self._table.last_touch[slots] == NEVER) != self._was_new[own]]):
                return int(unlike.min()) - 1
        return periods

    def extend(self, periods: int, duration: int, latest: int) -> None:
        """Each period takes `duration`, and no time is later than `latest`."""
        table = self._table
        times = table.last_touch[self._slots]
        table.last_touch[self._slots] = np.minimum(times, latest)
        table.last_touch[self.staying] = np.minimum(table.last_touch[self.staying] + periods * duration, latest)
        for own, after, slots in self._track(periods):
            table.last_touch[slots] = np.minimum(times[own] + after * duration, latest)


def spans_fit(spans: list[tuple[int, int]], level: CacheLevel) -> bool:
    """Whether no set gets more lines than it has ways from these ranges of bytes."""
    first, last = np.array([(low // level.line, (end - 1) // level.line) for low, end in spans]).reshape(-1, 2).T
    counts = last - first + 1
    if counts.sum(dtype=float) > level.lines:
        return False
    return lines_fit(np.repeat(first - starts_of(counts), counts) + np.arange(counts.sum()), level)


def lines_fit(lines: Array, level: CacheLevel) -> bool:
    return int(np.bincount(set_of(lines, level.sets)).max(initial=0)) <= level.ways


def lines_seen(table: LineTable) -> Ints:
    return table.lines_at(np.flatnonzero(table.last_touch[: table.size] != NEVER))


class Footprint:
    """Stands for the levels that never evict. They miss each line once, whatever the order."""

    def __init__(self, geometry: CacheLevel) -> None:
        self.geometry, self.table, self._now = geometry, LineTable(), 0

    def touch(self, lines: Array) -> None:
        slots = self.table.slots(lines)
        self.table.last_touch[slots] = self._now

    def mark(self) -> Seen:
        self._now += 1
        return Seen.of(self.table, self._now)

    def repeats(self, mark: Seen, move: Move, most: int) -> int:
        return most

    def skip(self, mark: Seen, move: Move, periods: int) -> None:
        Wake(self.table, mark, move).extend(periods, 0, self._now)
