"""Replacement policies. Each takes many touches at once, and tells which of them missed and what they evicted.

To add one, subclass `SteppedPolicy`, enter it in `_BY_NAME`, and list it in `POLICIES` in `targets/model.py`.
It gets no short cut that its class does not declare.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from layoutviz.engine.machine.events import EMPTY
from layoutviz.engine.machine.indexing import set_of
from layoutviz.engine.machine.reuse import NO_PREVIOUS, distances, fits
from layoutviz.engine.numpy_helpers import Array, Ints, no_ints, ramps, run_heads, stable_order
from layoutviz.targets.model import CacheLevel

_SETTLED = -2  # in place of the line of a touch that has hit
_RARE_HITS = 24  # with fewer hits than one in so many touches, stepping round them is cheaper than taking them out
_MOST_WAYS_TO_PEEL = 128
_FURTHEST_REPEAT, _REPEAT_SAMPLE = 24, 256  # touches
# Nanoseconds for each touch: to sort it and take it out afterwards; to look one further back; to take it out at once.
_SORTING_COST, _LOOKING_COST, _TAKING_COST = 7.0, 0.1, 1.5


@dataclass(frozen=True)
class TouchesBySet:
    """Touches sorted by set, each set's in order of time. Most that repeat their set's latest line are left out."""

    lines: Array  # the policy may write on this
    starts: Ints  # the touches of `sets[k]` begin at `starts[k]`
    sets: Ints
    positions: Ints | None  # where each was before the sorting, if that is wanted


class MissesBySet(NamedTuple):
    """The misses among some `TouchesBySet`, still sorted by set."""

    lines: Array
    victims: Array  # EMPTY where a miss fills an empty way
    positions: Ints  # empty unless they were wanted


class ReplacementPolicy(ABC):
    """The lines that one level holds, and the rule by which they are replaced.

    Under every policy, the sets are independent, and touching a set's latest line again changes nothing.
    """

    # What short cuts and views need to know of a policy:
    is_recency_order: ClassVar[bool] = False  # a set's whole state is the order in which its lines were last touched
    fills_empty_ways_first: ClassVar[bool] = True
    ages_from_fill: ClassVar[bool] = False  # a line's age is shown from its fill, and not from its last touch

    def __init__(self, level: CacheLevel) -> None:
        self.level, self.ways = level, level.ways
        self.lines: Array = np.full((level.ways, level.sets), EMPTY, np.int32)  # widened if some line needs it

    def access(self, lines: Array, *, with_positions: bool, depths: Array | None = None) -> MissesBySet:
        """Touches at least one line, in order.

        With `with_positions`, a policy that `is_recency_order` writes each hit's place in its set into `depths`, but
        may leave out those that are 1.
        """
        if lines.dtype != np.int32 and lines.view(np.uint64).max() < 1 << 31:
            lines = lines.astype(np.int32)  # narrow arrays are much quicker
        self.lines = self.lines.astype(np.result_type(self.lines, lines), copy=False)
        lines, positions = _sorted_by_set(lines, self.level, with_positions)
        sets = set_of(lines, self.level)
        starts = np.flatnonzero(run_heads(sets))
        touches = TouchesBySet(lines.astype(self.lines.dtype), starts, sets.take(starts).astype(np.int64), positions)
        return self._access(touches, depths)

    def invalidate(self, line: int | None) -> None:
        """Empties the way that holds the line, or all ways."""
        if line is None:
            self.lines[:] = EMPTY
            return
        set_number = set_of(line, self.level)
        for way in np.flatnonzero(self.lines[:, set_number] == np.int64(line)).tolist():
            self._vacate(set_number, way)

    def newness(self, sets: Ints) -> Ints | None:
        """Returns a number for each of those sets and each way that is greater for newer lines, if it keeps ages."""
        return None

    def _vacate(self, set_number: int, way: int) -> None:
        """Empties one way of a set, so that the set's next miss evicts nothing."""
        self.lines[way, set_number] = EMPTY

    @abstractmethod
    def _access(self, touches: TouchesBySet, depths: Array | None) -> MissesBySet:
        """Does the work of `access`, once the touches are sorted."""


def _at(positions: Ints | None, which: Array) -> Ints:
    return no_ints() if positions is None else positions[which]


def _sorted_by_set(lines: Array, level: CacheLevel, with_positions: bool) -> tuple[Array, Ints | None]:
    """Returns the lines and the positions of a `TouchesBySet`."""
    selections = []  # each indexes what the one before it left
    if level.sets > 1:
        sets = set_of(lines, level).astype(np.min_scalar_type(level.sets - 1))
        kept = _without_near_repeats(lines, sets)
        if kept is not None:
            lines, sets = lines.take(kept, mode="wrap"), sets.take(kept, mode="wrap")
            selections.append(kept)
        selections.append(np.argsort(sets, kind="stable") if sets.itemsize <= 2 else stable_order(sets))
        lines = lines.take(selections[-1], mode="wrap")
    changes = run_heads(lines)
    if 16 * np.count_nonzero(changes) < 15 * len(lines):
        selections.append(np.flatnonzero(changes))
        lines = lines.take(selections[-1], mode="wrap")
    if not with_positions:
        return lines, None
    positions = selections.pop() if selections else np.arange(len(lines))
    for selection in reversed(selections):
        positions = selection.take(positions)
    return lines, positions


def _without_near_repeats(lines: Array, sets: Array) -> Ints | None:
    """Spares the sort those touches that ask a set for the line that it was last asked for, a few touches earlier.

    It returns the positions of the others, or None where a sample shows that this would not pay.
    """
    if len(lines) < 64 * _REPEAT_SAMPLE:
        return None
    sample = slice(len(lines) // 2, len(lines) // 2 + _REPEAT_SAMPLE)
    # Column k has what came k touches earlier.
    earlier_lines = sliding_window_view(lines[sample], _FURTHEST_REPEAT + 1)[:, ::-1]
    earlier_sets = sliding_window_view(sets[sample], _FURTHEST_REPEAT + 1)[:, ::-1]
    distance = (earlier_sets[:, 1:] == earlier_sets[:, :1]).argmax(axis=1) + 1
    is_repeat = earlier_lines[np.arange(len(distance)), distance] == earlier_lines[:, 0]
    shares = np.bincount(distance[is_repeat], minlength=2) / len(distance)
    gains = np.cumsum(shares * _SORTING_COST - _LOOKING_COST * np.where(shares > 0, 3, 1))
    if gains.max() < _TAKING_COST:
        return None
    is_kept, is_undecided = np.ones((2, len(lines)), bool)
    for back in range(1, int(gains.argmax()) + 1):
        if shares[back]:
            is_kept[back:] &= ~(is_undecided[back:] & (lines[back:] == lines[:-back]))
        is_undecided[back:] &= sets[back:] != sets[:-back]
    return np.flatnonzero(is_kept)


class Lru(ReplacementPolicy):
    """Least recently used. Row 0 of `lines` has the most recent line of each set."""

    is_recency_order = True

    def newness(self, sets: Ints) -> Ints:
        return np.tile(-np.arange(self.ways), (len(sets), 1))

    def _vacate(self, set_number: int, way: int) -> None:
        self.lines[:, set_number] = np.append(np.delete(self.lines[:, set_number], way), EMPTY)

    def _access(self, touches: TouchesBySet, depths: Array | None) -> MissesBySet:
        return self._peel(touches, depths) if self.ways <= _MOST_WAYS_TO_PEEL else self._count_reuse(touches, depths)

    def _peel(self, touches: TouchesBySet, depths: Array | None) -> MissesBySet:
        """Works down the LRU stack one depth at a time, with no loop over the touches.

        A touch that has missed the shallower depths pushes a line into this one, displacing whatever the set's previous
        such touch pushed. So one shifted comparison finds all hits at a depth. What falls out of the last is evicted.
        """
        lines = pushed = touches.lines
        starts, sets = touches.starts, touches.sets
        ends = np.append(starts[1:], len(lines)) - 1
        positions = touches.positions
        settled = no_ints()  # hits that are still in the arrays
        for depth, row in enumerate(self.lines, 1):
            displaced, latest = np.empty_like(pushed), pushed.take(ends)
            displaced[1:] = pushed[:-1]
            displaced[starts] = held = row.take(sets)
            if len(settled):
                _pass_through(displaced, settled, starts)
                displaced[starts] = held
                latest = np.where(lines.take(ends) == _SETTLED, displaced.take(ends), latest)
            row[sets], pushed = latest, displaced
            if held.max() == EMPTY and pushed.max() == EMPTY:  # no set is filled any deeper
                break
            hits = lines == displaced
            hit_count = np.count_nonzero(hits)
            if not hit_count:
                continue
            if depths is not None:
                depths[_at(positions, hits)] = depth
            if _RARE_HITS * (hit_count + len(settled)) < len(lines):
                settled = np.sort(np.concatenate([settled, np.flatnonzero(hits)]), kind="stable")
                lines[settled] = _SETTLED
                continue
            hits[settled], settled = True, no_ints()
            kept = np.flatnonzero(~hits)
            lines, pushed = lines.take(kept, mode="wrap"), pushed.take(kept, mode="wrap")
            if positions is not None:
                positions = positions.take(kept, mode="wrap")
            if not len(kept):
                break
            starts = np.searchsorted(kept, starts)
            ends = np.append(starts[1:], len(kept)) - 1
            has_touches = ends >= starts
            if not has_touches.all():
                starts, ends, sets = starts[has_touches], ends[has_touches], sets[has_touches]
        if not len(settled):
            return MissesBySet(lines, pushed, no_ints() if positions is None else positions)
        is_miss = lines != _SETTLED
        return MissesBySet(lines[is_miss], pushed[is_miss], _at(positions, is_miss))

    def _count_reuse(self, touches: TouchesBySet, depths: Array | None) -> MissesBySet:
        """Decides hits by reuse distances, at a cost that does not grow with the ways."""
        lines, starts, sets = touches.lines, touches.starts, touches.sets
        # Each set's touches are preceded by the lines that it holds, the least recent first.
        held = self.lines[::-1, sets].T.ravel().astype(np.int64)
        held = np.where(held == EMPTY, EMPTY - np.arange(len(held)), held)  # so that no two empty ways match
        sequence = np.insert(lines.astype(np.int64), np.repeat(starts, self.ways), held)
        asked = np.arange(len(lines)) + self.ways * np.searchsorted(starts, np.arange(len(lines)), side="right")
        by_line = stable_order(sequence - sequence.min())
        again = np.flatnonzero(~run_heads(sequence[by_line]))
        previous = np.full(len(sequence), NO_PREVIOUS)
        previous[by_line[again]] = by_line[again - 1]
        hits = fits(previous, asked, self.ways)
        if depths is not None:
            depths[_at(touches.positions, hits)] = 1 + distances(previous, asked[hits])
        # LRU evicts lines in the order of their last touches; a set's final `ways` of those have not left yet.
        last_touches = np.maximum(np.delete(sequence, previous[asked[hits]]), EMPTY)
        missed = np.flatnonzero(~hits)
        ends = np.searchsorted(missed, np.append(starts[1:], len(lines))) + self.ways * np.arange(1, len(sets) + 1)
        staying = ends - np.arange(1, self.ways + 1)[:, None]
        self.lines[:, sets] = last_touches[staying]
        return MissesBySet(lines[missed], np.delete(last_touches, staying.ravel()), _at(touches.positions, missed))


def _pass_through(displaced: Array, settled: Ints, starts: Ints) -> None:
    """Lets the touch after each settled one displace what that one would have, since a hit pushes nothing down."""
    begins = np.ones(len(settled), bool)
    begins[1:] = settled[1:] != settled[:-1] + 1
    at = np.minimum(np.searchsorted(settled, starts), len(settled) - 1)
    begins[at[settled.take(at) == starts]] = True
    values = displaced.take(np.maximum.accumulate(settled * begins))
    if settled[-1] == len(displaced) - 1:
        settled, values = settled[:-1], values[:-1]
    displaced[settled + 1] = values


class SteppedPolicy(ReplacementPolicy):
    """A policy that is simulated touch by touch: the k-th touches of all sets are done together.

    A subclass chooses victims in `_victims`, and may follow touches in `_touch`. Empty ways fill first.
    """

    def __init__(self, level: CacheLevel) -> None:
        super().__init__(level)
        self.fills = np.zeros(level.sets, np.int64)  # of each set, so far
        self._may_have_holes = False

    @abstractmethod
    def _victims(self, sets: Ints, fills: Ints) -> Array:
        """Returns the way to replace in each of those sets, which have been filled so many times."""

    def _touch(self, sets: Ints, ways: Ints) -> None:
        """Notes that one way of each of those sets has been hit or filled."""

    def invalidate(self, line: int | None) -> None:
        super().invalidate(line)
        self._may_have_holes = True
        if line is None:
            self.fills[:] = 0

    def _access(self, touches: TouchesBySet, depths: Array | None) -> MissesBySet:
        changes = np.flatnonzero(run_heads(touches.lines))
        lengths = np.diff(np.searchsorted(changes, touches.starts), append=len(changes))
        turn = ramps(lengths)
        by_turn = stable_order(turn)
        changes, all_sets = changes[by_turn], np.repeat(touches.sets, lengths)[by_turn]
        wanted, replaced = touches.lines[changes], np.empty(len(changes), np.int64)
        begin = 0
        for end in np.cumsum(np.bincount(turn)).tolist():
            lines, sets = wanted[begin:end], all_sets[begin:end]
            matches = self.lines[:, sets] == lines
            ways, is_miss = matches.argmax(axis=0), ~matches.any(axis=0)
            if len(filling := sets[is_miss]):
                ways[is_miss] = self._ways_to_fill(filling)
            replaced[begin:end] = self.lines[ways, sets]
            self.lines[ways, sets] = lines
            self._touch(sets, ways)
            begin = end
        missed = np.flatnonzero(replaced != wanted)
        missed = missed[stable_order(changes[missed])]
        return MissesBySet(wanted[missed], replaced[missed], _at(touches.positions, changes[missed]))

    def _ways_to_fill(self, sets: Ints) -> Array:
        fills = self.fills[sets]
        self.fills[sets] = fills + 1
        if not self._may_have_holes:
            return np.where(fills < self.ways, fills, self._victims(sets, fills))
        is_empty = self.lines[:, sets] == EMPTY
        return np.where(is_empty.any(axis=0), is_empty.argmax(axis=0), self._victims(sets, fills))


class Fifo(SteppedPolicy):
    """First in, first out: a set's ways are replaced in turn."""

    ages_from_fill = True

    def newness(self, sets: Ints) -> Ints:
        return (np.arange(self.ways) - self.fills[sets, None]) % self.ways

    def _vacate(self, set_number: int, way: int) -> None:
        """Moves the other lines to the first ways, oldest first, as if the set had just been filled with them."""
        super()._vacate(set_number, way)
        by_age = np.roll(self.lines[:, set_number], -self.fills[set_number])
        kept = by_age[by_age != EMPTY]
        self.lines[:, set_number] = EMPTY
        self.lines[: len(kept), set_number] = kept
        self.fills[set_number] = len(kept)

    def _victims(self, sets: Ints, fills: Ints) -> Array:
        return fills % self.ways


class RandomReplacement(SteppedPolicy):
    """The victim is a hash of the set and its number of fills, so it is the same on every run and for any chunking."""

    def _victims(self, sets: Ints, fills: Ints) -> Array:
        mixed = (fills * len(self.fills) + sets + 1).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
        return np.asarray(mixed >> np.uint64(33), np.int64) % self.ways


class TreePlru(SteppedPolicy):
    """Pseudo-LRU: a bit at each fork of a binary tree over the ways points away from the latest touch."""

    def __init__(self, level: CacheLevel) -> None:
        super().__init__(level)
        self._bits = np.zeros(level.sets, np.int64)
        # For each way: the forks on its path, and the values of their bits that point towards it.
        self._forks, self._towards = np.zeros((2, self.ways), np.int64)
        subtrees = [(0, self.ways)]
        while subtrees:
            low, high = subtrees.pop()
            if high - low > 1:
                middle = (low + high + 1) // 2  # of uneven halves, the lower is the larger
                self._forks[low:high] |= 1 << (middle - 1)
                self._towards[middle:high] |= 1 << (middle - 1)
                subtrees += [(low, middle), (middle, high)]

    def _victims(self, sets: Ints, fills: Ints) -> Array:
        return np.asarray(((self._bits[sets, None] & self._forks) == self._towards).argmax(axis=1))

    def _touch(self, sets: Ints, ways: Ints) -> None:
        self._bits[sets] = (self._bits[sets] | self._forks[ways]) ^ self._towards[ways]


_BY_NAME: dict[str, type[ReplacementPolicy]] = {"lru": Lru, "fifo": Fifo, "plru": TreePlru, "random": RandomReplacement}


def policy_of(level: CacheLevel) -> type[ReplacementPolicy]:
    """Returns the class that simulates the level, and declares the properties of its policy."""
    return _BY_NAME[level.policy]
