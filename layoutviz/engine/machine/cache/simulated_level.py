"""One level of a machine. It works out only the details that it has been asked for."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.cache.history import History, HistoryMark
from layoutviz.engine.machine.cache.line_table import DIRTY, NOT_HELD
from layoutviz.engine.machine.events import EMPTY, NO_ACCESS, Detail, LevelEvents, Owners, Touches, Traffic
from layoutviz.engine.machine.policies import Lru, Outcome, policy_of
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.numpy_helpers import Array, Bools, Ints
from layoutviz.engine.streams.chunk import Flush
from layoutviz.targets.model import CacheLevel

_FROM_A_HISTORY = Detail.CLASSES | Detail.OWNERS | Detail.WRITE_BACKS
# These depend on all that the level has seen, so it must follow them from its first touch on.
_FROM_THE_START = _FROM_A_HISTORY | Detail.DEPTHS


@dataclass(frozen=True)
class LevelMark:
    """The state of a level as a period of a series begins."""

    lines: Array  # by way and set
    residency: Array | None  # likewise
    history: HistoryMark | None


class SimulatedLevel:
    """The state of one cache level. Traffic passes through `look_up` and then `follow`.

    The two share no state, so the first may run ahead of the second in a thread.
    """

    def __init__(self, geometry: CacheLevel, owners: Owners) -> None:
        self.geometry = geometry
        self.details = Detail.NONE
        self._owners = owners
        self._policy = policy_of(geometry)(geometry)
        self._history: History | None = None
        self._lru_twin: Lru | None = None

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
        if new & _FROM_A_HISTORY:
            needs_no_policy = self.geometry.sets == 1 and self._policy.is_recency_order and Detail.DEPTHS not in new
            self._history = History(self.geometry.lines, twin_is_the_level=needs_no_policy)

    @property
    def _needs_policy(self) -> bool:
        return not (self._history and self._history.twin_is_the_level)

    def look_up(self, asked: Traffic) -> LevelEvents:
        """Gives the touches to the replacement policy, which finds the misses and their victims."""
        events, touches = LevelEvents(asked), asked.touches
        if asked.flush and asked.flush.empties(self.geometry):
            for policy in filter(None, (self._policy, self._lru_twin)):
                policy.invalidate(asked.flush.line_in(self.geometry))
        if not len(touches) or Detail.MISSES not in self.details or not self._needs_policy:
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
        if self._history:
            self._history.follow(events, self._owners if Detail.OWNERS in self.details else None)
            if events.asked.flush:
                self._flush(self._history, events.asked.flush, events)
        elif Detail.MISSES in self.details:
            events.take_misses()
        return events

    def _flush(self, history: History, flush: Flush, events: LevelEvents) -> None:
        """Applies the flush to the history, and adds the lines that it writes back to the events."""
        table, line = history.table, flush.line_in(self.geometry)
        slots = table.slots_of(line)
        dirty = np.flatnonzero(table.residency[slots] & DIRTY)
        if flush.empties(self.geometry):
            history.invalidate(line)
        elif len(dirty):
            copied = Touches(table.lines_at(dirty) if line is None else np.array([line]))
            if Detail.IDENTITY in self.details:
                copied = replace(copied, access=np.full(len(copied), NO_ACCESS), thread=np.zeros_like(copied.lines))
            events.write_backs = Touches.join([events.write_backs, copied])
            events.write_back_times = np.zeros(len(events.write_backs), np.int64)
        table.residency[slots] &= ~DIRTY

    @property
    def lines(self) -> Array:
        """The lines that it holds, by way and set. Under LRU the most recent come first."""
        if self._history and self._history.twin_is_the_level:
            return self._history.held()[::-1, None]
        return self._policy.lines

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return self._policy.nbytes + (self._history.nbytes if self._history else 0)

    def contents(self, sets: Ints) -> tuple[Ints, Bools, Ints]:
        """Returns the columns of a `LevelContents`."""
        assert self._history
        table, lines = self._history.table, self.lines[:, sets].T.astype(np.int64)
        newness = self._policy.newness(sets)  # it is preferred, since skipped periods blur the times of last touches
        if newness is None:
            newness = table.look_up("last_touch", lines)
        return lines, table.look_up("residency", lines) & DIRTY != 0, newness[:, : lines.shape[1]]

    # How periods are skipped; see `Periodic`.

    def mark(self) -> LevelMark:
        lines, history = self.lines.copy(), self._history
        if not history:
            return LevelMark(lines, None, None)
        return LevelMark(lines, history.table.look_up("residency", lines), history.mark())

    def repeats(self, mark: LevelMark, move: PeriodMove, most: int) -> int:
        lines = self.lines
        if not (np.array_equal(move.contents(mark.lines, 1), lines) and move.keeps_within_regions(lines, most)):
            return 0
        if not (self._history and mark.history and mark.residency is not None):
            return most
        if not np.array_equal(move.turned(mark.residency, 1), self._history.table.look_up("residency", lines)):
            return 0
        return self._history.repeats(mark.history, move, most)

    def skip(self, mark: LevelMark, move: PeriodMove, periods: int) -> None:
        lines = self.lines
        if self._needs_policy:
            self._policy.lines = move.contents(lines, periods)
        if not (self._history and mark.history):
            return
        table, held = self._history.table, lines[lines != EMPTY]
        old = table.slots(held)
        residency = table.residency[old]
        self._history.skip(mark.history, move, periods)
        new = table.slots(move.of(held, periods))
        table.residency[old] = NOT_HELD
        table.residency[new] = residency
