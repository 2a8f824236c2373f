"""Classes each miss as compulsory, capacity or conflict, by running a fully associative cache beside the real one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from layoutviz.engine.loops import compiled_loop
from layoutviz.engine.machine.cache.line_table import LineTable, MovingLines, SeenMark
from layoutviz.engine.machine.events import CONFLICT, EMPTY, LevelEvents
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.numpy_helpers import Array, Ints, no_ints


class ClassifierMark(NamedTuple):
    """The state of a classifier as a period of a series begins."""

    held: Ints
    seen: SeenMark


class _Outcomes(NamedTuple):
    """What the fully associative cache did with each touch of a stretch."""

    classes: Array  # that a miss would have
    reuse_times: Ints
    victims: Ints  # slots, or EMPTY


class Classifier:
    """A fully associative LRU cache that also knows which lines it has ever seen.

    A miss is compulsory if its line is new, a conflict miss if this cache would have hit, and else a capacity miss.
    """

    def __init__(self, table: LineTable, capacity: int) -> None:
        self._table, self._capacity = table, capacity
        self._now = 0
        self._held = no_ints()  # slots, the least recent first

    def classify(self, events: LevelEvents, slots: Ints) -> None:
        """Takes the slots that another cache of the same size was asked for, and fills in its misses' classes."""
        self._fill_in(events, self._touch(slots))

    def access(self, events: LevelEvents, slots: Ints) -> None:
        """Serves a level that is this very cache, and fills in the misses, victims and classes."""
        outcomes = self._touch(slots)
        events.missed = np.flatnonzero(outcomes.classes != CONFLICT)
        victims = outcomes.victims.take(events.missed)
        events.victims = np.where(victims == EMPTY, EMPTY, self._table.lines_at(victims))
        self._fill_in(events, outcomes)

    def invalidate(self, line: int | None) -> None:
        """Forgets a line, or all of them. As in Dinero IV, its next miss is compulsory."""
        self._held = no_ints() if line is None else self._held[self._held != self._table.slots_of(line)]
        self._table.forget(line)

    def _touch(self, slots: Ints) -> _Outcomes:
        held, count = len(self._held), len(slots)
        queue = np.concatenate([self._held, slots])
        last_touch = self._table.last_touch
        times = np.arange(self._now - held, self._now + count)
        times[:held] = last_touch.take(self._held)
        outcomes = _Outcomes(np.empty(count, np.int8), np.empty(count, np.int64), np.empty(count, np.int64))
        held = compiled_loop("touch_fully_associative")(
            held, count, self._capacity, queue, times, last_touch, *outcomes
        )
        self._held = queue[len(queue) - held :].copy()
        self._now += count
        return outcomes

    @staticmethod
    def _fill_in(events: LevelEvents, outcomes: _Outcomes) -> None:
        events.classes = outcomes.classes.take(events.missed, mode="wrap")
        events.reuse_times = outcomes.reuse_times.take(events.missed, mode="wrap")

    def held(self) -> Ints:
        """Returns the lines that it holds, the least recent first."""
        return self._table.lines_at(self._held)

    # How periods are skipped; see `Periodic`.

    def mark(self) -> ClassifierMark:
        return ClassifierMark(self.held(), self._table.mark(self._now))

    def repeats(self, mark: ClassifierMark, move: PeriodMove, most: int) -> int:
        held = self.held()
        if not (np.array_equal(move.of(mark.held), held) and move.keeps_within_regions(held, most)):
            return 0
        return MovingLines(self._table, mark.seen, move).alike_for(most)

    def skip(self, mark: ClassifierMark, move: PeriodMove, periods: int) -> None:
        table, duration = self._table, self._now - mark.seen.now
        if not duration:
            return
        old, new = self._held, table.slots(move.of(self.held(), periods))
        times = table.last_touch.take(old) + periods * duration
        before_all_held = int(times[0]) - 1
        MovingLines(table, mark.seen, move).extend(periods, duration, before_all_held)
        table.last_touch[old] = np.minimum(table.last_touch[old], before_all_held)
        table.last_touch[new] = times
        self._held = new
        self._now += periods * duration
