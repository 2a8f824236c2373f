"""The observers that keep each event: the misses of a short stream, and all that a few accesses do to a level."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.machine.events import EMPTY, MISS_CLASSES, Detail, LevelEvents, Observer, Touches
from layoutviz.engine.numpy_helpers import Array, Ints, no_ints, stable_order

# The kind of an event is one of these, or the class of a miss. A write is a store, or a write-back from above.
HIT, WRITE = len(MISS_CLASSES), len(MISS_CLASSES) + 1
# With several cores, a copy of the level may also write a line back, or lose it, for another core's access.
CLEANED, LOST = WRITE + 1, WRITE + 2
ACCESS, KIND, LINE, ADDRESS, VICTIM, THREAD = range(6)  # the rows of a table of events


class MissLog(Observer):
    """Keeps a level's misses, in order, with the columns that `needs` asks for."""

    def __init__(self, needs: Detail) -> None:
        self.needs = Detail.MISSES | needs
        self._misses: list[Touches] = []
        self._victims: list[Array] = [no_ints()]

    def see(self, events: LevelEvents) -> None:
        self._misses.append(events.misses)
        self._victims.append(events.victims)

    def misses(self) -> Touches:
        return Touches.join(self._misses)

    def evictions(self, copies: Ints | None = None) -> tuple[Ints, Ints]:
        """Returns the number of each miss that evicts a line, and that of the miss which had fetched that line.

        For a level with several copies, `copies` has the one of each miss.
        """
        lines, victims = self.misses().lines, np.concatenate(self._victims)
        evicting = np.flatnonzero(victims != EMPTY)
        if copies is not None and copies.any():  # a line in another copy then counts as another line
            lines, victims = (numbers.astype(np.int64) * (copies.max() + 1) + copies for numbers in (lines, victims))
        distinct, ranks = np.unique(lines, return_inverse=True)
        # Among the misses sorted by line and time, look for the victim's last one before its eviction.
        order = stable_order(ranks)
        wanted = np.searchsorted(distinct, victims[evicting]) * len(lines) + evicting
        return evicting, order[np.searchsorted(ranks[order] * len(lines) + order, wanted) - 1]


class EventLog(Observer):
    """Keeps each hit, miss and write at a level, with the access that caused it.

    With several copies it also keeps each loss, and each write-back as `CLEANED`. `THREAD` then tells the copy.
    """

    needs = Detail.CLASSES | Detail.WRITE_BACKS | Detail.SOURCES | Detail.IDENTITY

    def __init__(self, *, has_copies: bool = False) -> None:
        self._tables: list[Ints] = [np.zeros((THREAD + 1, 0), np.int64)]
        self._has_copies = has_copies
        if has_copies:
            self.needs |= Detail.LOSSES

    def see(self, events: LevelEvents) -> None:
        touches, writes, write_times = events.asked.touches, events.asked.writes, events.asked.write_times
        if len(stores := np.flatnonzero(events.asked.is_store)):
            writes, write_times = touches.take(stores), stores + 1
        touched = _events(HIT, touches)
        touched[ADDRESS] = touches.address
        touched[KIND, events.missed], touched[VICTIM, events.missed] = events.classes, events.victims
        parts, times = [touched, _events(WRITE, writes)], [2 * np.arange(len(touches)) + 1, 2 * write_times]
        if self._has_copies:  # these come last among the events of their access
            parts += [_events(CLEANED, events.write_backs), _events(LOST, events.losses)]
            times.append(np.full(len(events.write_backs) + len(events.losses), 2 * len(touches) + 1))
        table = np.concatenate(parts, axis=1)
        self._tables.append(table[:, np.lexsort((np.concatenate(times), table[ACCESS]))])

    def table(self) -> Ints:
        """Returns `[row, event]`, with the events in order."""
        return np.concatenate(self._tables, axis=1)


def _events(kind: int, touches: Touches) -> Ints:
    table = np.full((THREAD + 1, len(touches)), EMPTY, np.int64)
    table[ACCESS], table[KIND], table[LINE], table[THREAD] = touches.access, kind, touches.lines, touches.thread
    return table
