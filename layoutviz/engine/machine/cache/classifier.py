"""Classes each miss as compulsory, capacity or conflict, by running a fully associative cache beside the real one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from layoutviz.engine.machine.cache.line_table import NEVER, LineTable, MovingLines, SeenMark
from layoutviz.engine.machine.events import EMPTY, LevelEvents
from layoutviz.engine.machine.reuse import NO_PREVIOUS, fits
from layoutviz.engine.machine.short_cuts.periods import PeriodMove
from layoutviz.engine.numpy_helpers import Array, Ints, no_ints, run_heads, stable_order


class ClassifierMark(NamedTuple):
    """The state of a classifier as a period of a series begins."""

    held: Ints
    seen: SeenMark


class _PreviousTouches(NamedTuple):
    """Links each touch of a stretch to its line's previous one."""

    previous: Ints  # as `fits` wants it, so it leaves out lines that the cache no longer holds
    firsts: Ints  # the position of each line's first touch in the stretch
    earlier: Ints  # for each of those, the time of its line's last touch before the stretch, or NEVER


class Classifier:
    """A fully associative LRU cache that also knows which lines it has ever seen.

    A miss is compulsory if its line is new, a conflict miss if this cache would have hit, and else a capacity miss.
    """

    def __init__(self, table: LineTable, capacity: int) -> None:
        self._table, self._capacity = table, capacity
        self._now = 0
        self._recent = no_ints()  # the time of the last touch of each line that it holds, ascending
        self._held = no_ints()  # those lines, kept only by `access`

    def classify(self, events: LevelEvents) -> None:
        """Takes the touches of another cache of the same size, and fills in the classes of that cache's misses."""
        missed = events.missed
        links = self._touch(events.asked.touches.lines, with_previous=len(missed) > 0)
        if not len(missed):
            return
        self._fill_in_reuse(events, links)
        if len(self._recent) < self._capacity:  # then it has evicted none of these lines
            would_hit = links.previous.take(missed) != NO_PREVIOUS
        else:
            would_hit = fits(links.previous, missed, self._capacity)
        events.classes += would_hit.view(np.int8)  # from CAPACITY to CONFLICT

    def access(self, events: LevelEvents) -> None:
        """Takes the touches of a level that is this very cache, and fills in the misses, victims and classes."""
        lines, held = events.asked.touches.lines, self._held
        links = self._touch(lines, with_previous=True)
        if len(self._recent) < self._capacity:
            hits = links.previous != NO_PREVIOUS
        else:
            hits = fits(links.previous, None, self._capacity)
        # Lines leave in the order of the touches that no hit follows.
        leaves = np.ones(len(held) + len(lines), bool)
        leaves[links.previous[hits] + len(held)] = False
        queue = np.concatenate([held, lines]).take(np.flatnonzero(leaves))
        queue = np.concatenate([np.full(self._capacity - len(held), EMPTY), queue])
        self._held = queue[len(queue) - len(self._recent) :].copy()
        events.missed = np.flatnonzero(~hits)
        events.victims = queue[: len(events.missed)]
        self._fill_in_reuse(events, links)

    def invalidate(self, line: int | None) -> None:
        """Forgets a line, or all of them. As in Dinero IV, its next miss is compulsory."""
        if line is None:
            self._recent, self._held = no_ints(), no_ints()
        else:
            (last_touch,) = self._table.look_up("last_touch", np.array([line]))
            depth = int(np.searchsorted(self._recent, last_touch))
            if depth < len(self._recent) and self._recent[depth] == last_touch:
                self._recent = np.delete(self._recent, depth)
                self._held = self._held[self._held != line]
        self._table.forget(line)

    def _touch(self, lines: Array, *, with_previous: bool) -> _PreviousTouches:
        """Moves the cache on by those touches. Without `with_previous`, the result's `previous` is left unset."""
        order = stable_order(lines - lines.min())
        by_line = lines.take(order, mode="wrap")
        heads = np.flatnonzero(run_heads(by_line))
        firsts, lasts = order.take(heads), order.take(np.append(heads[1:], len(lines)) - 1)
        slots = self._table.slots(by_line.take(heads))
        earlier = self._table.last_touch.take(slots)
        self._table.last_touch[slots] = self._now + lasts

        held = np.flatnonzero(earlier >= (self._recent[0] if len(self._recent) else self._now))
        depth = np.searchsorted(self._recent, earlier.take(held))
        previous = np.empty_like(order)
        if with_previous:
            previous[order[1:]] = order[:-1]
            previous[firsts] = NO_PREVIOUS
            previous[firsts.take(held)] = depth - len(self._recent)
        is_last = np.zeros(len(lines), bool)
        is_last[lasts] = True
        latest = self._now + np.flatnonzero(is_last)[-self._capacity :]
        if len(latest) < self._capacity:
            latest = np.concatenate([np.delete(self._recent, depth), latest])[-self._capacity :]
        self._recent = latest
        self._now += len(lines)
        return _PreviousTouches(previous, firsts, earlier)

    def _fill_in_reuse(self, events: LevelEvents, links: _PreviousTouches) -> None:
        """Fills in the reuse times, and classes each miss as COMPULSORY or else as CAPACITY."""
        previous, seen_before = links.previous.copy(), np.flatnonzero(links.earlier != NEVER)
        previous[links.firsts.take(seen_before)] = links.earlier.take(seen_before) - (self._now - len(previous))
        previous = previous.take(events.missed, mode="wrap")
        events.reuse_times = events.missed - previous
        events.classes = (previous != NO_PREVIOUS).view(np.int8)

    def held(self) -> Ints:
        """Returns the lines that it holds, the least recent first."""
        times = self._table.last_touch[: self._table.size]
        slots = np.flatnonzero(times >= self._recent[0]) if len(self._recent) else no_ints()
        return self._table.lines_at(slots[np.argsort(times[slots], kind="stable")])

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
        held = self.held()
        moved = move.of(held, periods)
        self._now += periods * duration
        self._recent = self._recent + periods * duration
        before_all_held = int(self._recent[0]) - 1
        MovingLines(table, mark.seen, move).extend(periods, duration, before_all_held)
        old, new = table.slots(held), table.slots(moved)
        table.last_touch[old] = np.minimum(table.last_touch[old], before_all_held)
        table.last_touch[new] = self._recent
        self._held = moved[: len(self._held)]
