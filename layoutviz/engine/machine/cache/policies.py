"""Replacement policies. Each takes a chunk of lines and tells which touches missed, and what they evicted."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.cache.echoes import without_echoes
from layoutviz.engine.machine.cache.reuse import NO_PREVIOUS, distances, fits
from layoutviz.engine.machine.cache.touches import set_of
from layoutviz.engine.numpy_helpers import Array, Ints, ramps, run_heads, stable_order
from layoutviz.targets.model import CacheLevel

EMPTY = -1
_SETTLED = -2  # in place of the line of a touch that has hit
_FEW = 24
_MOST_WAYS_TO_PEEL = 128


@dataclass(frozen=True)
class Grouped:
    """Touches by set, each set's in order of time, without those that repeat the set's latest."""

    order: Ints | None  # where each was, if that is wanted
    lines: Array
    starts: Ints  # the group for `sets[k]` begins at `starts[k]`
    sets: Ints


def in_time(positions: Ints | None, count: int) -> Ints:
    """Sorts distinct positions below `count`."""
    assert positions is not None
    is_among = np.zeros(count, bool)
    is_among[positions] = True
    return np.flatnonzero(is_among)


class Sets(ABC):
    def __init__(self, level: CacheLevel) -> None:
        self.sets, self.ways = level.sets, level.ways
        self.lines: Array = np.full((self.ways, self.sets), EMPTY, np.int32)  # widened if some line needs it
        self._depths: Array | None = None  # by position; an LRU policy fills it in while `depths` runs

    def grouped(self, lines: Array, *, with_order: bool) -> Grouped:
        """It neither needs nor changes the state."""
        if lines.dtype != np.int32 and len(lines) and lines.view(np.uint64).max() < 1 << 31:
            lines = lines.astype(np.int32)
        order = None
        if self.sets > 1:
            keys = set_of(lines, self.sets).astype(np.min_scalar_type(self.sets - 1))
            if (others := without_echoes(lines, keys)) is not None:
                lines, keys = lines.take(others, mode="wrap"), keys.take(others, mode="wrap")
            order = np.argsort(keys, kind="stable") if keys.itemsize <= 2 else stable_order(keys)
            lines = lines.take(order, mode="wrap")
            order = others.take(order) if with_order and others is not None else order
        changes = run_heads(lines)
        if 16 * np.count_nonzero(changes) < 15 * len(lines):
            kept = np.flatnonzero(changes)
            lines, order = lines.take(kept, mode="wrap"), kept if order is None or not with_order else order.take(kept)
        sets = set_of(lines, self.sets)
        starts = np.flatnonzero(run_heads(sets))
        order = None if not with_order else np.arange(len(lines)) if order is None else order
        return Grouped(order, lines, starts, sets.take(starts).astype(np.int64))

    def missed(self, grouped: Grouped) -> tuple[Array, Ints | None, Array]:
        """Still by set: the lines that miss, where they were if the order is known, and their victims or `EMPTY`."""
        if not len(grouped.lines):
            return grouped.lines, grouped.order, grouped.lines
        self.lines = self.lines.astype(np.result_type(self.lines, grouped.lines), copy=False)
        lines = grouped.lines.astype(self.lines.dtype)  # a copy, which the policy may write on
        return self._access_by_set(lines, grouped.starts, grouped.sets, grouped.order)

    def access(self, lines: Ints) -> tuple[Ints, Ints]:
        """The positions of the misses, ascending, and each one's victim or `EMPTY`."""
        _, positions, victims = self.missed(self.grouped(lines, with_order=True))
        ascending, by_position = in_time(positions, len(lines)), np.empty(len(lines), np.int64)
        by_position[positions] = victims
        return ascending, by_position.take(ascending)

    def depths(self, lines: Ints) -> Array:
        """Like `access`, for LRU only: each touch's place in its set, from 1 for the most recent line; 0 for a miss."""
        found = self._depths = np.ones(len(lines), np.int32)
        _, positions, _ = self.missed(self.grouped(lines, with_order=True))
        found[positions] = 0
        self._depths = None
        return found

    def invalidate(self, line: int | None) -> None:
        """Empties the way that holds the line, or all ways."""
        if line is None:
            self.lines[:] = EMPTY
            return
        number = line % self.sets
        for way in np.flatnonzero(self.lines[:, number] == np.int64(line)).tolist():
            self._vacate(number, way)

    @abstractmethod
    def _vacate(self, number: int, way: int) -> None:
        """Empties one way of a set, so that the set's next miss evicts nothing."""

    @abstractmethod
    def _access_by_set(
        self, lines: Array, starts: Ints, sets: Ints, order: Ints | None
    ) -> tuple[Array, Ints | None, Array]:
        """As `missed` returns."""


class PeeledLru(Sets):
    """Works down the LRU stack one depth at a time; row 0 of `lines` is the most recent.

    A touch that has missed the shallower depths pushes a line into this one, displacing whatever the set's previous
    such touch pushed. So one shifted comparison finds all hits at a depth, and what falls out of the last is evicted.
    """

    def _vacate(self, number: int, way: int) -> None:
        self.lines[:, number] = np.append(np.delete(self.lines[:, number], way), EMPTY)

    def _access_by_set(
        self, lines: Array, starts: Ints, sets: Ints, order: Ints | None
    ) -> tuple[Array, Ints | None, Array]:
        pushed, ends, settled = lines, np.append(starts[1:], len(lines)) - 1, np.zeros(0, np.int64)
        for depth, row in enumerate(self.lines, 1):
            displaced, latest = np.empty_like(pushed), pushed.take(ends)
            displaced[1:] = pushed[:-1]
            displaced[starts] = waiting = row.take(sets)
            if len(settled):
                _pass_through(displaced, settled, starts)
                displaced[starts] = waiting
                latest = np.where(lines.take(ends) == _SETTLED, displaced.take(ends), latest)
            row[sets], pushed = latest, displaced
            if waiting.max() == EMPTY and pushed.max() == EMPTY:  # no set is filled any deeper
                break
            hits = lines == displaced
            if not (count := np.count_nonzero(hits)):
                continue
            if self._depths is not None and order is not None:
                self._depths[order[hits]] = depth
            if _FEW * (count + len(settled)) < len(lines):  # cheaper to step round than to take out
                lines[found := np.flatnonzero(hits)] = _SETTLED
                settled = np.sort(np.concatenate([settled, found]), kind="stable")
                continue
            hits[settled], settled = True, settled[:0]
            kept = np.flatnonzero(~hits)
            lines, pushed = lines.take(kept, mode="wrap"), pushed.take(kept, mode="wrap")
            order, starts = None if order is None else order.take(kept, mode="wrap"), np.searchsorted(kept, starts)
            if not len(kept):
                break
            ends = np.append(starts[1:], len(kept)) - 1
            if not (occupied := ends >= starts).all():
                starts, ends, sets = starts[occupied], ends[occupied], sets[occupied]
        if not len(settled):
            return lines, order, pushed
        missing = lines != _SETTLED
        return lines[missing], None if order is None else order[missing], pushed[missing]


def _pass_through(displaced: Array, settled: Ints, starts: Ints) -> None:
    """A touch that has hit pushes nothing further down, so the next one displaces what it would have."""
    begins = np.ones(len(settled), bool)
    begins[1:] = settled[1:] != settled[:-1] + 1
    at = np.minimum(np.searchsorted(settled, starts), len(settled) - 1)
    begins[at[settled.take(at) == starts]] = True
    values = displaced.take(np.maximum.accumulate(settled * begins))
    count = len(settled) - (settled[-1] + 1 == len(displaced))
    displaced[settled[:count] + 1] = values[:count]


class WideLru(Sets):
    """Counts reuse distances, at a cost that does not grow with the ways; row 0 of `lines` is the least recent."""

    def _vacate(self, number: int, way: int) -> None:
        self.lines[:, number] = np.append(EMPTY, np.delete(self.lines[:, number], way))

    def _access_by_set(
        self, lines: Array, starts: Ints, sets: Ints, order: Ints | None
    ) -> tuple[Array, Ints | None, Array]:
        held = self.lines[:, sets].T.ravel().astype(np.int64)
        held = np.where(held == EMPTY, EMPTY - np.arange(len(held)), held)  # so that no two empty ways match
        sequence = np.insert(lines.astype(np.int64), np.repeat(starts, self.ways), held)
        asked = np.arange(len(lines)) + self.ways * np.searchsorted(starts, np.arange(len(lines)), side="right")
        by_line = stable_order(sequence - sequence.min())
        again = np.flatnonzero(~run_heads(sequence[by_line]))
        previous = np.full(len(sequence), NO_PREVIOUS)
        previous[by_line[again]] = by_line[again - 1]
        hits = fits(previous, asked, self.ways)
        if self._depths is not None and order is not None:
            self._depths[order[hits]] = 1 + distances(previous, asked[hits])
        # LRU evicts lines in the order of their last touches; a set's final `ways` of those have not left yet.
        last_touches = np.maximum(np.delete(sequence, previous[asked[hits]]), EMPTY)
        missed = np.flatnonzero(~hits)
        ends = np.searchsorted(missed, np.append(starts[1:], len(lines))) + self.ways * np.arange(1, len(sets) + 1)
        staying = ends - np.arange(self.ways, 0, -1)[:, None]
        self.lines[:, sets] = last_touches[staying]
        return lines[missed], None if order is None else order[missed], np.delete(last_touches, staying.ravel())


class _Stepped(Sets):
    """For policies with no stack order: the k-th touches of all sets are done together. Empty ways fill first."""

    def __init__(self, level: CacheLevel) -> None:
        super().__init__(level)
        self.fills = np.zeros(self.sets, np.int64)
        self._may_have_holes = False

    def invalidate(self, line: int | None) -> None:
        super().invalidate(line)
        self._may_have_holes = True
        if line is None:
            self.fills[:] = 0

    def _vacate(self, number: int, way: int) -> None:
        self.lines[way, number] = EMPTY

    def _access_by_set(
        self, lines: Array, starts: Ints, sets: Ints, order: Ints | None
    ) -> tuple[Array, Ints | None, Array]:
        changes = np.flatnonzero(run_heads(lines))  # touching a set's latest line again changes nothing
        lengths = np.diff(np.searchsorted(changes, starts), append=len(changes))
        turn = ramps(lengths)
        by_turn = stable_order(turn)
        changes, all_sets = changes[by_turn], np.repeat(sets, lengths)[by_turn]
        wanted, found = lines[changes], np.empty(len(changes), np.int64)
        begin = 0
        for end in np.cumsum(np.bincount(turn)).tolist():
            line, set_ = wanted[begin:end], all_sets[begin:end]
            matches = self.lines[:, set_] == line
            way, missing = matches.argmax(axis=0), ~matches.any(axis=0)
            if len(filling := set_[missing]):
                fills = self.fills[filling]
                way[missing] = np.where(fills < self.ways, fills, self._victims(filling, fills))
                if self._may_have_holes:
                    is_empty = self.lines[:, filling] == EMPTY
                    way[missing] = np.where(
                        is_empty.any(axis=0), is_empty.argmax(axis=0), self._victims(filling, fills)
                    )
                self.fills[filling] = fills + 1
            found[begin:end] = self.lines[way, set_]
            self.lines[way, set_] = line
            self._touch(set_, way)
            begin = end
        missed = np.flatnonzero(found != wanted)
        missed = missed[stable_order(changes[missed])]
        return wanted[missed], None if order is None else order[changes[missed]], found[missed]

    @abstractmethod
    def _victims(self, sets: Ints, fills: Ints) -> Array:
        """The way to replace in each set, which has been filled `fills` times."""

    def _touch(self, sets: Ints, ways: Ints) -> None:
        """Most policies ignore hits."""


class Fifo(_Stepped):
    def _vacate(self, number: int, way: int) -> None:
        """The other lines move to the first ways, oldest first, as if the set had just been filled with them."""
        super()._vacate(number, way)
        by_age = np.roll(self.lines[:, number], -self.fills[number])
        kept = by_age[by_age != EMPTY]
        self.lines[:, number] = EMPTY
        self.lines[: len(kept), number] = kept
        self.fills[number] = len(kept)

    def _victims(self, sets: Ints, fills: Ints) -> Array:
        return fills % self.ways


class Random(_Stepped):
    """The choice is a hash of the set and its number of fills, so it is the same on every run and for any chunking."""

    def _victims(self, sets: Ints, fills: Ints) -> Array:
        mixed = (fills * self.sets + sets + 1).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
        return np.asarray(mixed >> np.uint64(33), np.int64) % self.ways


class TreePlru(_Stepped):
    """A bit at each fork of a binary tree points away from the latest touch. Of uneven halves the lower is larger."""

    def __init__(self, level: CacheLevel) -> None:
        super().__init__(level)
        self.bits = np.zeros(self.sets, np.int64)
        self.forks, self.towards = np.zeros(self.ways, np.int64), np.zeros(self.ways, np.int64)  # per way
        ranges = [(0, self.ways)]
        while ranges:
            low, high = ranges.pop()
            if high - low > 1:
                middle = (low + high + 1) // 2
                self.forks[low:high] |= 1 << middle - 1
                self.towards[middle:high] |= 1 << middle - 1
                ranges += [(low, middle), (middle, high)]

    def _victims(self, sets: Ints, fills: Ints) -> Array:
        chosen: Array = (self.bits[sets, None] & self.forks == self.towards).argmax(axis=1)
        return chosen

    def _touch(self, sets: Ints, ways: Ints) -> None:
        self.bits[sets] = (self.bits[sets] | self.forks[ways]) ^ self.towards[ways]


def sets_for(level: CacheLevel) -> Sets:
    if level.policy == "lru":
        return PeeledLru(level) if level.ways <= _MOST_WAYS_TO_PEEL else WideLru(level)
    policies: dict[str, type[Fifo | Random | TreePlru]] = {"fifo": Fifo, "random": Random, "plru": TreePlru}
    return policies[level.policy](level)
