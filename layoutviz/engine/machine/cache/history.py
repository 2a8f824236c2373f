"""Follows each line from fill to eviction: why it missed, who brought it in, and whether it must be written back."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from layoutviz.engine.loops import OUTCOME, compiled_loop
from layoutviz.engine.machine.cache.line_table import NEVER, NOT_HELD, LineTable, MovingLines, SeenMark
from layoutviz.engine.machine.events import EMPTY, LevelEvents, Owners, Touches
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.numpy_helpers import Bools, Ints

_NO_MORE = -1  # ends a list of positions, for the compiled loop


class _Twin(IntEnum):
    """The fields of `Twin` in `history.c`."""

    CAPACITY = 0
    HELD = 1
    OLDEST = 2
    NEWEST = 3
    NOW = 4


class HistoryMark(NamedTuple):
    """The state of a history as a period of a series begins."""

    held: Ints
    seen: SeenMark


class History:
    """Keeps the records of a level's lines, and runs a fully associative LRU cache of its size: its twin.

    A miss is compulsory if its line is new, a conflict miss if the twin would have hit, and else a capacity miss.
    An EMPTY victim has a slot like any line. It is never filled, so it has no owner and is never dirty.
    """

    def __init__(self, capacity: int, *, twin_is_the_level: bool) -> None:
        """With `twin_is_the_level`, the level's policy is not asked: the twin finds the misses and their victims."""
        self.table, self.twin_is_the_level = LineTable(), twin_is_the_level
        self._no_victim = int(self.table.slots(np.array([EMPTY]))[0])
        self._twin = np.zeros(len(_Twin), np.int64)
        self._twin[_Twin.CAPACITY] = capacity
        self._has_writes = False
        self._nodes = np.zeros((0, 3), np.int32)

    def follow(self, events: LevelEvents, owners: Owners | None) -> None:
        """Fills in the misses, their classes and the write-backs, and with `owners` who evicts whom."""
        asked, table, count = events.asked, self.table, len(events.asked.touches)
        slots, written = table.slots(asked.touches.lines), table.slots(asked.writes.lines)
        if self.twin_is_the_level:
            missed, victims = np.empty(count, np.int64), np.empty(count, np.int64)
            may_miss = asked.touches
        else:
            missed, victims = np.append(events.missed, _NO_MORE), table.slots(events.victims)
            events.take_misses()
            may_miss = events.misses
        asked_for = np.asarray(owners(may_miss.address), np.int64) if owners else np.zeros(len(may_miss), np.int64)
        is_store = asked.is_store if len(asked.is_store) else np.zeros(count, bool)
        outcomes, is_absent = np.empty(len(may_miss), OUTCOME), np.empty(len(written), bool)
        self._make_room(count)
        misses = compiled_loop("follow_lines")(
            *(self.twin_is_the_level, count, slots, is_store),
            *(written, np.append(asked.write_times, _NO_MORE), is_absent),
            *(table.records, self._twin, self._nodes, self._no_victim),
            *(asked_for, missed, victims, outcomes),
        )
        events.outcomes, events.owners = outcomes[:misses], asked_for
        if self.twin_is_the_level:
            events.missed, events.victims = missed[:misses], table.lines_at(victims[:misses])
            events.owners = asked_for.take(events.missed, mode="wrap")
            events.take_misses()
        self._has_writes = self._has_writes or bool(len(written) or is_store.any())
        if self._has_writes:
            _fill_in_write_backs(events, is_absent)

    def _make_room(self, touches: int) -> None:
        """Lets the nodes grow with the lines that are held, since most runs never fill a large cache."""
        capacity, most_held = self._twin[_Twin.CAPACITY], self._twin[_Twin.HELD] + touches
        if len(self._nodes) < min(most_held, capacity):
            more = np.zeros((min(2 * most_held, capacity) - len(self._nodes), 3), np.int32)
            self._nodes = np.concatenate([self._nodes, more])

    def _held_slots(self) -> Ints:
        slots = np.empty(self._twin[_Twin.HELD], np.int64)
        compiled_loop("list_twin")(self._twin, self._nodes, slots)
        return slots

    def _hold(self, slots: Ints) -> None:
        """Makes the twin hold just those slots, the least recent first."""
        node_of, count = self.table.records["node"], len(slots)
        node_of[self._held_slots()] = EMPTY
        numbers = np.arange(count)
        self._nodes[:count] = np.column_stack([slots, numbers - 1, numbers + 1])  # as `Node` in `history.c`
        node_of[slots] = numbers
        self._twin[[_Twin.HELD, _Twin.OLDEST, _Twin.NEWEST]] = count, 0, max(count - 1, 0)

    def held(self) -> Ints:
        """Returns the lines that the twin holds, the least recent first."""
        return self.table.lines_at(self._held_slots())

    def invalidate(self, line: int | None) -> None:
        """Forgets a line, or all of them. As in Dinero IV, its next miss is compulsory."""
        table, held = self.table, self._held_slots()
        slots = table.slots_of(line)
        table.last_touch[slots] = NEVER
        table.residency[slots] = NOT_HELD
        self._hold(held[table.last_touch[held] != NEVER])

    @property
    def nbytes(self) -> int:
        return self.table.records.nbytes + self._nodes.nbytes

    # How periods are skipped; see `Periodic`.

    def mark(self) -> HistoryMark:
        return HistoryMark(self.held(), self.table.mark(int(self._twin[_Twin.NOW])))

    def repeats(self, mark: HistoryMark, move: PeriodMove, most: int) -> int:
        held = self.held()
        if not (np.array_equal(move.of(mark.held), held) and move.keeps_within_regions(held, most)):
            return 0
        return MovingLines(self.table, mark.seen, move).alike_for(most)

    def skip(self, mark: HistoryMark, move: PeriodMove, periods: int) -> None:
        table, duration = self.table, int(self._twin[_Twin.NOW]) - mark.seen.now
        if not duration:
            return
        old, new = self._held_slots(), table.slots(move.of(self.held(), periods))
        times = table.last_touch[old] + periods * duration
        before_all_held = int(times[0]) - 1
        MovingLines(table, mark.seen, move).extend(periods, duration, before_all_held)
        table.last_touch[old] = np.minimum(table.last_touch[old], before_all_held)
        table.last_touch[new] = times
        self._hold(new)
        self._twin[_Twin.NOW] += periods * duration


def _fill_in_write_backs(events: LevelEvents, is_absent: Bools) -> None:
    """Puts the dirty victims, and the writes from above that found their line absent, in order of time."""
    evicts_dirty = np.ascontiguousarray(events.outcomes["evicts_dirty"])  # which is several times quicker to search
    dirty, absent = np.flatnonzero(evicts_dirty), np.flatnonzero(is_absent)
    write_backs, times = events.misses.writes_by(dirty, events.victims.take(dirty)), dirty + 1
    if len(absent):
        times = np.append(times, np.searchsorted(events.missed, events.asked.write_times.take(absent)))
        in_order = np.argsort(times, kind="stable")
        write_backs = Touches.join([write_backs, events.asked.writes.take(absent)]).take(in_order)
        times = times.take(in_order)
    events.write_backs, events.write_back_times = write_backs, times
