"""What a level remembers about each line that it has ever seen, and how that is carried across skipped periods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from layoutviz.engine.loops import RECORD, compiled_loop
from layoutviz.engine.machine.events import EMPTY, NOBODY
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, no_ints, ramps, remainder

NEVER = -1  # in place of the time of a line's last touch
DIRTY, NOT_HELD = 2, NOBODY << 2  # a bit of a `residency`, and that of an absent line; as in `loops.h`
GROUP_BITS = 5  # lines get their slots a group at a time, which keeps the directory small
_FIRST_DIRECTORY_BITS = 8
_UNLIMITED = np.iinfo(np.int64).max
_LINES_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class SeenMark:
    """Which lines of a table had been touched at some time."""

    now: int
    was_seen: Bools  # by slot


class LineTable:
    """A map from lines to slots, and a record for each slot. Asking for slots may replace `records` with more.

    Groups of consecutive lines get their slots in the order in which they are met. A hash table finds a line's group.
    """

    def __init__(self) -> None:
        self._groups, self._group_count = no_ints(), np.zeros(1, np.int64)
        self.records = np.zeros(0, RECORD)
        self._make_directory(_FIRST_DIRECTORY_BITS)

    @property
    def last_touch(self) -> Ints:
        return self.records["last_touch"]

    @property
    def residency(self) -> Array:
        """Whether the level holds each line, whether that is `DIRTY`, and the object whose access brought it in."""
        return self.records["residency"]

    @property
    def size(self) -> int:
        """The number of slots in use."""
        return int(self._group_count[0]) << GROUP_BITS

    @property
    def groups(self) -> Ints:
        """The number of each group of lines that has slots, in their order."""
        return self._groups[: self._group_count[0]]

    def slots(self, lines: Array) -> Ints:
        """Returns the slot of each line, and makes those that are missing."""
        lines = np.ascontiguousarray(lines, np.int64)
        slots = np.empty(len(lines), np.int64)
        done = self._find_slots(lines, slots)
        while done < len(lines):
            self._make_directory(self._directory_bits + 1)
            done += self._find_slots(lines[done:], slots[done:])
        return slots

    def _find_slots(self, lines: Ints, slots: Ints) -> int:
        """Fills in slots until the directory is half full, and returns how many."""
        directory = self._directory_bits, self._directory, self._groups, self._group_count
        return compiled_loop("find_slots")(len(lines), lines, *directory, self.records, slots)

    def _make_directory(self, bits: int) -> None:
        """Makes a directory of 2 to the `bits` entries, and enters the groups again, in their order."""
        first_lines, records = self._groups[: self._group_count[0]] << GROUP_BITS, self.records[: self.size]
        self._directory_bits, self._directory = bits, np.full(1 << bits, EMPTY, np.int32)
        self._groups, self._group_count[0] = np.empty(1 << (bits - 1), np.int64), 0
        self.records = np.empty(len(self._groups) << GROUP_BITS, RECORD)  # spare room is unwritten, so takes no memory
        self._find_slots(first_lines, np.empty_like(first_lines))
        self.records[: len(records)].view(np.int64)[:] = records.view(np.int64)  # far quicker than field by field

    def slots_of(self, line: int | None) -> Ints | slice:
        """Returns an index for the slot of one line, or for all slots."""
        return slice(self.size) if line is None else self.slots(np.array([line]))

    def lines_at(self, slots: Ints) -> Ints:
        """Returns the line in each slot."""
        return (self._groups.take(slots >> GROUP_BITS) << GROUP_BITS) + remainder(slots, 1 << GROUP_BITS)

    def look_up(self, name: Literal["last_touch", "residency"], lines: Array) -> Array:
        """Returns the entries of one array for `lines`, which may have any shape; 0 where a line is EMPTY."""
        is_held = lines != EMPTY
        slots = self.slots(lines[is_held])
        column = self.records[name]
        values = np.zeros(lines.shape, column.dtype)
        values[is_held] = column[slots]
        return values

    def lines_seen(self) -> Ints:
        """Returns all lines that have a last touch."""
        return self.lines_at(np.flatnonzero(self.last_touch[: self.size] != NEVER))

    def mark(self, now: int) -> SeenMark:
        return SeenMark(now, self.last_touch[: self.size] != NEVER)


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
