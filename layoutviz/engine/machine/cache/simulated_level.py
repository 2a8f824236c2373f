"""One level of a machine. It works out only the details that it has been asked for."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.cache.classifier import Classifier, ClassifierMark
from layoutviz.engine.machine.cache.line_table import LineTable
from layoutviz.engine.machine.cache.residency import follow_owners, follow_writes
from layoutviz.engine.machine.events import EMPTY, NO_ACCESS, Detail, LevelEvents, Owners, Touches, Traffic
from layoutviz.engine.machine.policies import Lru, Outcome, policy_of
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, no_ints
from layoutviz.engine.streams.chunk import Flush
from layoutviz.targets.model import CacheLevel

# These depend on all that the level has seen, so it must follow them from its first touch on.
_FROM_THE_START = Detail.CLASSES | Detail.OWNERS | Detail.WRITE_BACKS | Detail.DEPTHS | Detail.FIRST_TOUCHES


@dataclass(frozen=True)
class LevelMark:
    """The state of a level as a period of a series begins."""

    lines: Array  # by way and set
    line_details: list[Array]  # likewise
    classifier: ClassifierMark | None


class SimulatedLevel:
    """The state of one cache level. Traffic passes through `look_up` and then `follow`.

    The two share no state, so the first may run ahead of the second in a thread.
    """

    def __init__(self, geometry: CacheLevel, owners: Owners) -> None:
        self.geometry = geometry
        self.details = Detail.NONE
        self._owners = owners
        self._policy = policy_of(geometry)(geometry)
        self._table = LineTable()
        self._classifier = Classifier(self._table, geometry.lines)
        self._classifier_is_the_level = False
        self._lru_twin: Lru | None = None
        self._lines_seen: LineTable | None = None

    def provide(self, details: Detail) -> None:
        """Makes the level work out those details from now on, besides those that it already does."""
        if details & (_FROM_THE_START | Detail.MISSES):
            details |= Detail.MISSES
        new = details & ~self.details
        if Detail.MISSES in self.details and new & _FROM_THE_START:
            raise ValueError(f"{self.geometry.name} has already run without {new & _FROM_THE_START}")
        self.details |= details
        if Detail.DEPTHS in new and not self._policy.is_recency_order:
            self._lru_twin = Lru(self.geometry)  # depths are places in the order of use, which the policy lacks
        if Detail.FIRST_TOUCHES in new:
            self._lines_seen = LineTable()
        if Detail.CLASSES in new and Detail.DEPTHS not in new:
            self._classifier_is_the_level = self.geometry.sets == 1 and self._policy.is_recency_order

    def look_up(self, asked: Traffic) -> LevelEvents:
        """Gives the touches to the replacement policy, which finds the misses and their victims."""
        events, touches = LevelEvents(asked), asked.touches
        if asked.flush and asked.flush.empties(self.geometry):
            for policy in filter(None, (self._policy, self._lru_twin)):
                policy.invalidate(asked.flush.line_in(self.geometry))
        if not len(touches) or Detail.MISSES not in self.details or self._classifier_is_the_level:
            return events
        outcome = self._policy.access(touches.lines, with_depths=Detail.DEPTHS in self.details)
        events.missed, events.victims = outcome.missed, outcome.victims
        if Detail.DEPTHS in self.details:
            events.depths = self._depths(outcome, touches.lines)
        return events

    def _depths(self, outcome: Outcome, lines: Array) -> Array:
        if not self._lru_twin:
            return outcome.depths
        in_order_of_use = self._lru_twin.access(lines, with_depths=True)
        depths = in_order_of_use.depths
        depths[in_order_of_use.missed] = self.geometry.ways  # the policy may have kept a line that LRU has dropped
        depths[outcome.missed] = 0
        return depths

    def follow(self, events: LevelEvents) -> LevelEvents:
        """Fills in the other details of what `look_up` has returned."""
        touches = events.asked.touches
        if Detail.MISSES not in self.details:
            return events
        slots = None
        if Detail.CLASSES in self.details and len(touches):
            slots = self._table.slots(touches.lines)
            if self._classifier_is_the_level:
                self._classifier.access(events, slots)
            else:
                self._classifier.classify(events, slots)
        events.misses = touches if len(events.missed) == len(touches) else touches.take(events.missed)
        if self._lines_seen:
            events.is_first = self._lines_seen.first_touches(touches.lines, events.missed)
        if self.details & (Detail.OWNERS | Detail.WRITE_BACKS):
            fills = self._table.slots(events.misses.lines) if slots is None else slots.take(events.missed)
            victims = self._table.slots(events.victims)
            if Detail.OWNERS in self.details:
                events.owners = self._owners(events.misses.address)
                follow_owners(self._table, events, fills, victims)
            if Detail.WRITE_BACKS in self.details:
                follow_writes(self._table, events, fills, victims)
        if events.asked.flush:
            self._flush(events.asked.flush, events)
        return events

    def _flush(self, flush: Flush, events: LevelEvents) -> None:
        """Applies the flush to all but the policy, and adds the lines that it writes back to the events."""
        table, line = self._table, flush.line_in(self.geometry)
        slots = table.slots_of(line)
        if flush.empties(self.geometry):
            table.resident[slots] = False
            self._classifier.invalidate(line)
            if self._lines_seen:
                self._lines_seen.forget(line)
        elif table.dirty[slots].any():
            copied = Touches(table.lines_at(np.flatnonzero(table.dirty[slots])) if line is None else np.array([line]))
            if Detail.IDENTITY in self.details:
                copied = replace(copied, access=np.full(len(copied), NO_ACCESS), thread=np.zeros_like(copied.lines))
            events.write_backs = Touches.join([events.write_backs, copied])
            events.write_back_times = np.zeros(len(events.write_backs), np.int64)
        table.dirty[slots] = False

    @property
    def lines(self) -> Array:
        """The lines that it holds, by way and set. Under LRU the most recent come first."""
        return self._classifier.held()[::-1, None] if self._classifier_is_the_level else self._policy.lines

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return 16 * (len(self._table.last_touch) + self.geometry.lines)

    def contents(self, sets: Ints) -> tuple[Ints, Bools, Ints]:
        """Returns the columns of a `LevelContents`."""
        lines = self.lines[:, sets].T.astype(np.int64)
        newness = self._policy.newness(sets)  # it is preferred, since skipped periods blur the times of last touches
        if newness is None:
            newness = self._table.look_up("last_touch", lines)
        return lines, self._table.look_up("dirty", lines), newness[:, : lines.shape[1]]

    # How periods are skipped; see `Periodic`.

    def _line_details(self, lines: Array) -> list[Array]:
        """Returns the owners of those lines and which are dirty, if the level follows either."""
        if not self.details & (Detail.OWNERS | Detail.WRITE_BACKS):
            return []
        return [self._table.look_up("owner", lines), self._table.look_up("dirty", lines)]

    def mark(self) -> LevelMark:
        lines = self.lines.copy()
        classifier = self._classifier.mark() if Detail.CLASSES in self.details else None
        return LevelMark(lines, self._line_details(lines), classifier)

    def repeats(self, mark: LevelMark, move: PeriodMove, most: int) -> int:
        lines = self.lines
        if not (np.array_equal(move.contents(mark.lines, 1), lines) and move.keeps_within_regions(lines, most)):
            return 0
        expected = (move.turned(detail, 1) for detail in mark.line_details)
        if not all(map(np.array_equal, expected, self._line_details(lines))):
            return 0
        return self._classifier.repeats(mark.classifier, move, most) if mark.classifier else most

    def skip(self, mark: LevelMark, move: PeriodMove, periods: int) -> None:
        table, lines = self._table, self.lines
        held = lines[lines != EMPTY] if mark.line_details else no_ints()
        old = table.slots(held)
        owners, dirty = table.owner[old], table.dirty[old]
        if mark.classifier:
            self._classifier.skip(mark.classifier, move, periods)
        if not self._classifier_is_the_level:
            self._policy.lines = move.contents(lines, periods)
        new = table.slots(move.of(held, periods))
        table.dirty[old] = table.resident[old] = False
        table.owner[new], table.dirty[new] = owners, dirty
        table.resident[new] = True
