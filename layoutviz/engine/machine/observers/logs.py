"""The observers that keep each event: the misses of a short stream, and all that a few accesses do to a level."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.machine.events import EMPTY, MISS_CLASSES, Detail, LevelEvents, Observer, Touches
from layoutviz.engine.numpy_helpers import Array, Ints, no_ints, stable_order

# The kind of an event is one of these, or the class of a miss. A write is a store, or a write-back from above.
HIT, WRITE = len(MISS_CLASSES), len(MISS_CLASSES) + 1
ACCESS, KIND, LINE, ADDRESS, VICTIM = range(5)  # the rows of a table of events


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

    def evictions(self) -> tuple[Ints, Ints]:
        """Returns the number of each miss that evicts a line, and that of the miss which had fetched that line."""
        lines, victims = self.misses().lines, np.concatenate(self._victims)
        evicting = np.flatnonzero(victims != EMPTY)
        distinct, ranks = np.unique(lines, return_inverse=True)
        # Among the misses sorted by line and time, look for the victim's last one before its eviction.
        order = stable_order(ranks)
        wanted = np.searchsorted(distinct, victims[evicting]) * len(lines) + evicting
        return evicting, order[np.searchsorted(ranks[order] * len(lines) + order, wanted) - 1]


class EventLog(Observer):
    """Keeps each hit, miss and write at a level, with the access that caused it."""

    needs = Detail.CLASSES | Detail.WRITE_BACKS | Detail.SOURCES | Detail.IDENTITY

    def __init__(self) -> None:
        self._tables: list[Ints] = [np.zeros((5, 0), np.int64)]

    def see(self, events: LevelEvents) -> None:
        touches, writes, write_times = events.asked.touches, events.asked.writes, events.asked.write_times
        if len(stores := np.flatnonzero(events.asked.is_store)):
            writes, write_times = touches.take(stores), stores + 1
        table = np.full((5, len(touches) + len(writes)), EMPTY, np.int64)
        touched, written = table[:, : len(touches)], table[:, len(touches) :]
        touched[ACCESS], touched[KIND] = touches.access, HIT
        touched[LINE], touched[ADDRESS] = touches.lines, touches.address
        touched[KIND, events.missed], touched[VICTIM, events.missed] = events.classes, events.victims
        written[ACCESS], written[KIND], written[LINE] = writes.access, WRITE, writes.lines
        times = np.append(2 * np.arange(len(touches)) + 1, 2 * write_times)
        self._tables.append(table[:, np.lexsort((times, table[ACCESS]))])

    def table(self) -> Ints:
        """Returns `[row, event]`, with the events in order."""
        return np.concatenate(self._tables, axis=1)
