"""One level of a machine. It works out only the details that it has been asked for."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.cache.classifier import Classifier, ClassifierMark
from layoutviz.engine.machine.cache.line_table import LineTable
from layoutviz.engine.machine.cache.residency import LineEvents, victim_owners, write_backs
from layoutviz.engine.machine.events import EMPTY, NO_ACCESS, NOBODY, Detail, LevelEvents, Owners, Touches, Traffic
from layoutviz.engine.machine.policies import Lru, policy_of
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

    def __init__(self, geometry: CacheLevel, owners: Owners, *, is_first: bool) -> None:
        self.geometry = geometry
        self.details = Detail.NONE
        self._owners, self._is_first = owners, is_first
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
        if Detail.ORDER not in self.details:
            misses = self._policy.access(touches.lines, with_positions=not isinstance(touches.weights, int))
            events.misses, events.victims = Touches(misses.lines, touches.weights_at(misses.positions)), misses.victims
            return events

        depths = np.ones(len(touches), np.int32) if Detail.DEPTHS in self.details else None
        misses = self._policy.access(touches.lines, with_positions=True, depths=depths)
        # Scattering by position puts the misses in order of time faster than a sort would.
        is_miss, victims = np.zeros(len(touches), bool), np.empty(len(touches), misses.victims.dtype)
        is_miss[misses.positions], victims[misses.positions] = True, misses.victims
        events.missed = np.flatnonzero(is_miss)
        events.victims = victims.take(events.missed)
        if depths is not None:
            if self._lru_twin:  # the policy may have kept a line that LRU would have dropped
                dropped = self._lru_twin.access(touches.lines, with_positions=True, depths=depths).positions
                depths[dropped] = self.geometry.ways
            depths[events.missed] = 0
            events.depths = depths
        return events

    def follow(self, events: LevelEvents) -> LevelEvents:
        """Fills in the other details of what `look_up` has returned."""
        touches = events.asked.touches
        if Detail.ORDER not in self.details:
            return events
        if Detail.CLASSES in self.details and len(touches):
            if self._classifier_is_the_level:
                self._classifier.access(events)
            else:
                self._classifier.classify(events)
        events.misses = touches if len(events.missed) == len(touches) else touches.take(events.missed)
        if self._lines_seen:
            events.is_first = self._lines_seen.first_touches(touches.lines, events.missed)
        if self.details & (Detail.OWNERS | Detail.WRITE_BACKS):
            evicting = np.flatnonzero(events.victims != EMPTY)
            fills = LineEvents(events.missed, self._table.slots(events.misses.lines))
            evictions = LineEvents(events.missed.take(evicting), self._table.slots(events.victims.take(evicting)))
            if Detail.OWNERS in self.details:
                self._find_owners(events, fills, evictions, evicting)
            if Detail.WRITE_BACKS in self.details:
                self._find_write_backs(events, fills, evictions, evicting)
        if events.asked.flush:
            self._flush(events.asked.flush, events)
        return events

    def _find_owners(self, events: LevelEvents, fills: LineEvents, evictions: LineEvents, evicting: Ints) -> None:
        events.owners = self._owners(events.misses.address)
        events.victim_owners = np.full(len(events.misses), NOBODY, np.int32)
        events.victim_owners[evicting] = victim_owners(self._table, fills, events.owners, evictions)

    def _find_write_backs(self, events: LevelEvents, fills: LineEvents, evictions: LineEvents, evicting: Ints) -> None:
        asked = events.asked
        writes = LineEvents(asked.write_times, self._table.slots(asked.writes.lines))
        dirty, absent = write_backs(self._table, writes, evictions, None if self._is_first else fills)
        dirty = evicting.take(dirty)
        dirty_victims = events.misses.writes_by(dirty, events.victims.take(dirty))
        events.write_backs = Touches.join([dirty_victims, asked.writes.take(absent)])
        events.write_back_times = np.append(dirty + 1, np.searchsorted(events.missed, asked.write_times[absent]))

    def _flush(self, flush: Flush, events: LevelEvents) -> None:
        """Applies the flush to all but the policy, and adds the lines that it writes back to the events."""
        table, line = self._table, flush.line_in(self.geometry)
        slots = table.slots_of(line)
        if flush.empties(self.geometry):
            table.resident[slots] = 0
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
        table.dirty[old], table.resident[old] = False, 0
        table.owner[new], table.dirty[new] = owners, dirty
        table.resident[new] = not self._is_first
