"""What a level remembers about each line that it has ever seen, and how that is carried across skipped periods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from layoutviz.engine.machine.events import EMPTY, NOBODY
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, no_ints, ramps, run_heads, stable_order

NEVER = -1  # in place of the time of a line's last touch
_GROUP_BITS = 5  # lines get their slots a group at a time, which keeps the directory small
_FEWEST_CACHED_GROUPS, _MOST_CACHED_GROUPS = 1 << 10, 1 << 19
_NO_GROUP = _UNLIMITED = np.iinfo(np.int64).max
_LINES_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class SeenMark:
    """Which lines of a table had been touched at some time."""

    now: int
    was_seen: Bools  # by slot


class LineTable:
    """A map from lines to slots, and parallel arrays by slot. Asking for slots may replace those with longer ones.

    Its directory lists the groups of consecutive lines that have slots, each with the offset from a line to its slot.
    """

    def __init__(self) -> None:
        self._groups = np.array([_NO_GROUP])  # sorted, with a sentinel
        self._offsets = np.zeros(1, np.int64)
        self._make_cache(_FEWEST_CACHED_GROUPS)
        self.last_touch = no_ints()
        self.owner = np.zeros(0, np.int32)  # the object whose access brought the line in
        self.resident = np.zeros(0, np.int8)
        self.dirty = np.zeros(0, bool)
        self.marked = np.zeros(0, bool)  # scratch, left all False

    def _make_cache(self, size: int) -> None:
        """Makes an empty direct-mapped cache of the directory, which spares nearly all searches."""
        self._cached_groups, self._cached_offsets = np.full(size, _NO_GROUP), np.zeros(size, np.int64)

    @property
    def size(self) -> int:
        """The number of slots in use."""
        return (len(self._groups) - 1) << _GROUP_BITS

    def slots(self, lines: Array) -> Ints:
        """Returns the slot of each line, and makes those that are missing."""
        lines = lines.astype(np.int64, copy=False)
        groups = lines >> _GROUP_BITS
        at = groups & (len(self._cached_groups) - 1)
        slots: Ints = self._cached_offsets.take(at, mode="wrap")
        uncached = np.flatnonzero(self._cached_groups.take(at, mode="wrap") != groups)
        if len(uncached):
            groups = groups.take(uncached)
            order = stable_order(groups - groups.min())
            groups = groups.take(order)
            heads = np.flatnonzero(run_heads(groups))
            offsets = self._offsets_of(groups.take(heads))
            slots[uncached.take(order)] = np.repeat(offsets, np.diff(heads, append=len(order)))
        slots += lines
        return slots

    def slots_of(self, line: int | None) -> Ints | slice:
        """Returns an index for the slot of one line, or for all slots."""
        return slice(self.size) if line is None else self.slots(np.array([line]))

    def lines_at(self, slots: Ints) -> Ints:
        """Returns the line in each slot."""
        offsets = np.empty(len(self._groups) - 1, np.int64)
        offsets[self._groups[:-1] + (self._offsets[:-1] >> _GROUP_BITS)] = self._offsets[:-1]
        return slots - offsets.take(slots >> _GROUP_BITS)

    def look_up(self, name: Literal["last_touch", "owner", "dirty"], lines: Array) -> Array:
        """Returns the entries of one array for `lines`, which may have any shape; 0 where a line is EMPTY."""
        is_held = lines != EMPTY
        slots = self.slots(lines[is_held])
        column = getattr(self, name)
        values = np.zeros(lines.shape, column.dtype)
        values[is_held] = column[slots]
        return values

    def _offsets_of(self, groups: Ints) -> Ints:
        """Returns the offsets of distinct, ascending groups. It adds the new ones, and caches all."""
        at = np.searchsorted(self._groups, groups)
        offsets, new = self._offsets.take(at), np.flatnonzero(self._groups.take(at) != groups)
        if len(new):
            old_size = self.size
            offsets[new] = old_size + ((np.arange(len(new)) - groups[new]) << _GROUP_BITS)
            self._groups = np.insert(self._groups, at[new], groups[new])
            self._offsets = np.insert(self._offsets, at[new], offsets[new])
            self._add_slots(old_size, self.size)
        cached = groups, offsets
        if len(new) < len(groups) and len(self._cached_groups) < _MOST_CACHED_GROUPS:  # some had been displaced
            self._make_cache(2 * len(self._cached_groups))
            cached = self._groups[:-1], self._offsets[:-1]
        at = cached[0] & (len(self._cached_groups) - 1)
        self._cached_groups[at], self._cached_offsets[at] = cached
        return offsets

    def _add_slots(self, start: int, end: int) -> None:
        for name, blank in (("last_touch", NEVER), ("owner", NOBODY), ("resident", 0), ("dirty", 0), ("marked", 0)):
            column = getattr(self, name)
            if end > len(column):
                longer = np.empty(2 * end, column.dtype)  # the spare room is left unwritten, so it takes no memory
                longer[:start] = column[:start]
                setattr(self, name, longer)
            getattr(self, name)[start:end] = blank

    def lines_seen(self) -> Ints:
        """Returns all lines that have a last touch."""
        return self.lines_at(np.flatnonzero(self.last_touch[: self.size] != NEVER))

    def mark(self, now: int) -> SeenMark:
        return SeenMark(now, self.last_touch[: self.size] != NEVER)

    def forget(self, line: int | None) -> None:
        """Makes a line, or all lines, count as never touched."""
        slots = self.slots_of(line)
        self.last_touch[slots] = NEVER

    def first_touches(self, lines: Array, missed: Ints) -> Bools:
        """Returns a mask of the touches whose line the table has not seen, and notes those lines as seen.

        A first touch always misses, so only the misses are looked up. It leaves no true time in `last_touch`.
        """
        slots = self.slots(lines.take(missed))
        is_unseen = self.last_touch.take(slots) == NEVER
        slots, positions = slots[is_unseen], missed[is_unseen]
        self.last_touch[slots] = len(lines)
        np.minimum.at(self.last_touch, slots, positions)
        is_first = np.zeros(len(lines), bool)
        is_first[self.last_touch.take(slots)] = True
        return is_first


class MovingLines:
    """The lines that were touched since a period began, and those to which later periods will move them.

    With a step of 4, line 10 leads to 14, 18 and so on. If 18 is among these lines too, 10 is followed only to 14,
    since 18 covers the rest of that track.
    """

    def __init__(self, table: LineTable, start: SeenMark, move: PeriodMove) -> None:
        self._table = table
        slots = np.flatnonzero(table.last_touch[: table.size] >= start.now)
        lines = table.lines_at(slots)
        steps = move.steps(lines)
        self._staying = slots[steps == 0]
        moving = np.flatnonzero(steps)
        lines, steps = lines[moving], steps[moving]
        by_track = np.lexsort((lines * np.sign(steps), lines % steps, steps))
        self._slots = slots[moving[by_track]]
        self._lines, self._steps = lines[by_track], steps[by_track]
        self._was_new = ~np.append(start.was_seen, False).take(self._slots, mode="clip")
        gaps, rest = np.divmod(np.diff(self._lines), self._steps[:-1])
        shares_track = (np.diff(self._steps) == 0) & (rest == 0)
        self._free_periods = np.full(len(moving), _UNLIMITED)  # before a line reaches the next of its track
        self._free_periods[:-1][shares_track] = gaps[shares_track] - 1

    def _tracks(self, periods: int) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Yields, in blocks: which of the lines moves, by how many periods, and the slot that it then reaches."""
        leaders = np.flatnonzero(self._free_periods)
        counts = np.minimum(self._free_periods[leaders], periods)
        at_once = max(_LINES_AT_ONCE // max(len(leaders), 1), 1)
        for first in range(0, int(counts.max(initial=0)), at_once):
            lengths = np.clip(counts - first, 0, at_once)
            which, after = np.repeat(leaders, lengths), ramps(lengths) + first + 1
            yield which, after, self._table.slots(self._lines[which] + after * self._steps[which])

    def alike_for(self, periods: int) -> int:
        """Returns for how many of those periods the same touches will be the first of their lines."""
        periods = int(self._free_periods[self._was_new].min(initial=periods))
        for which, after, slots in self._tracks(periods):
            unlike = after[(self._table.last_touch[slots] == NEVER) != self._was_new[which]]
            if len(unlike):
                return int(unlike.min()) - 1
        return periods

    def extend(self, periods: int, duration: int, latest: int) -> None:
        """Enters the touches of so many more periods, each of which takes `duration`. No time gets beyond `latest`."""
        table = self._table
        times = table.last_touch[self._slots]
        table.last_touch[self._slots] = np.minimum(times, latest)
        table.last_touch[self._staying] = np.minimum(table.last_touch[self._staying] + periods * duration, latest)
        for which, after, slots in self._tracks(periods):
            table.last_touch[slots] = np.minimum(times[which] + after * duration, latest)
