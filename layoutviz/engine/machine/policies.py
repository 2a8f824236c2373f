"""Replacement policies. Each takes many touches at once, and tells which of them missed and what they evicted.

Those that are built in have a class here, and for several cores a case in `cores.c`. `PluginPolicy` runs all others.
A policy gets no short cut that its class does not declare.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from layoutviz.engine.loops import compiled_loop
from layoutviz.engine.machine.events import EMPTY
from layoutviz.engine.machine.indexing import masked_sets, set_of
from layoutviz.engine.machine.plugin_calls import SetPolicies
from layoutviz.engine.machine.reuse import NO_PREVIOUS, distances, fits
from layoutviz.engine.numpy_helpers import Array, Ints, no_ints, ramps, run_heads, stable_order
from layoutviz.targets.model import CacheLevel

_MOST_WAYS_TO_SEARCH = 128


class Outcome(NamedTuple):
    """What a policy did with some touches."""

    missed: Ints  # the positions of the misses, ascending
    victims: Ints  # for each miss; EMPTY where it fills an empty way
    depths: Array  # as `LevelEvents.depths`, if they were asked for


class _TouchesBySet(NamedTuple):
    """Touches sorted by set, each set's in order of time.

    Those that repeat their set's latest line are left out, since they change nothing under the built-in policies.
    """

    lines: Ints
    positions: Ints  # where each was before the sorting
    starts: Ints  # the touches of `sets[k]` begin at `starts[k]`
    sets: Ints

    @staticmethod
    def of(lines: Ints, level: CacheLevel) -> _TouchesBySet:
        positions = stable_order(set_of(lines, level))
        positions = positions[run_heads(lines.take(positions))]
        lines = lines.take(positions)
        sets = set_of(lines, level)
        starts = np.flatnonzero(run_heads(sets))
        return _TouchesBySet(lines, positions, starts, sets.take(starts))


def _in_order_of_time(missed: Ints, victims: Ints, depths: Array) -> Outcome:
    order = stable_order(missed)
    return Outcome(missed.take(order), victims.take(order), depths)


class LevelPolicy(ABC):
    """The lines that one level holds, and the rule by which they are replaced.

    Under every policy the sets are independent.
    """

    # What short cuts and views need to know of a policy:
    is_recency_order: ClassVar[bool] = False  # a set's whole state is the order in which its lines were last touched
    fills_empty_ways_first: ClassVar[bool] = True
    ages_from_fill: ClassVar[bool] = False  # a line's age is shown from its fill, and not from its last touch

    def __init__(self, level: CacheLevel) -> None:
        self.level, self.ways = level, level.ways
        self.lines: Ints = np.full((level.ways, level.sets), EMPTY)

    @abstractmethod
    def access(self, lines: Ints, *, with_depths: bool = False) -> Outcome:
        """Touches at least one line, in order. Only a policy that `is_recency_order` can give depths."""

    def invalidate(self, line: int | None) -> None:
        """Empties the way that holds the line, or all ways."""
        if line is None:
            self.lines[:] = EMPTY
            return
        set_number = set_of(line, self.level)
        for way in np.flatnonzero(self.lines[:, set_number] == np.int64(line)).tolist():
            self._vacate(set_number, way)

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return self.lines.nbytes

    def newness(self, sets: Ints) -> Ints | None:
        """Returns a number for each of those sets and each way that is greater for newer lines, if it keeps ages."""
        return None

    def _vacate(self, set_number: int, way: int) -> None:
        """Empties one way of a set, so that the set's next miss evicts nothing."""
        self.lines[way, set_number] = EMPTY


class Lru(LevelPolicy):
    """Least recently used. Row 0 of `lines` has the most recent line of each set."""

    is_recency_order = True

    def newness(self, sets: Ints) -> Ints:
        return np.tile(-np.arange(self.ways), (len(sets), 1))

    def _vacate(self, set_number: int, way: int) -> None:
        self.lines[:, set_number] = np.append(np.delete(self.lines[:, set_number], way), EMPTY)

    def access(self, lines: Ints, *, with_depths: bool = False) -> Outcome:
        if self.ways > _MOST_WAYS_TO_SEARCH:
            return self._count_reuse(lines, with_depths)
        self.lines = np.asfortranarray(self.lines)  # so that each set's lines lie together
        count = len(lines)
        missed, victims, depths = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int32)
        sets = masked_sets(lines, self.level)
        misses = compiled_loop("touch_lru")(count, lines, *sets, self.ways, self.lines.T, missed, victims, depths)
        return Outcome(missed[:misses], victims[:misses], depths)

    def _count_reuse(self, all_lines: Ints, with_depths: bool) -> Outcome:
        """Decides hits by reuse distances, at a cost that does not grow with the ways."""
        lines, positions, starts, sets = _TouchesBySet.of(all_lines, self.level)
        # Each set's touches are preceded by the lines that it holds, the least recent first.
        held = self.lines[::-1, sets].T.ravel()
        held = np.where(held == EMPTY, EMPTY - np.arange(len(held)), held)  # so that no two empty ways match
        sequence = np.insert(lines, np.repeat(starts, self.ways), held)
        asked = np.arange(len(lines)) + self.ways * np.searchsorted(starts, np.arange(len(lines)), side="right")
        by_line = stable_order(sequence - sequence.min())
        again = np.flatnonzero(~run_heads(sequence[by_line]))
        previous = np.full(len(sequence), NO_PREVIOUS)
        previous[by_line[again]] = by_line[again - 1]
        hits = fits(previous, asked, self.ways)
        depths = np.ones(len(all_lines), np.int32)
        if with_depths:
            depths[positions[hits]] = 1 + distances(previous, asked[hits])
            depths[positions[~hits]] = 0
        # LRU evicts lines in the order of their last touches; a set's final `ways` of those have not left yet.
        last_touches = np.maximum(np.delete(sequence, previous[asked[hits]]), EMPTY)
        missed = np.flatnonzero(~hits)
        ends = np.searchsorted(missed, np.append(starts[1:], len(lines))) + self.ways * np.arange(1, len(sets) + 1)
        staying = ends - np.arange(1, self.ways + 1)[:, None]
        self.lines[:, sets] = last_touches[staying]
        return _in_order_of_time(positions[missed], np.delete(last_touches, staying.ravel()), depths)


class SteppedPolicy(LevelPolicy):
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

    def access(self, lines: Ints, *, with_depths: bool = False) -> Outcome:
        touches = _TouchesBySet.of(lines, self.level)
        lengths = np.diff(touches.starts, append=len(touches.lines))
        turn = ramps(lengths)
        by_turn = stable_order(turn)
        wanted, all_sets = touches.lines[by_turn], np.repeat(touches.sets, lengths)[by_turn]
        replaced = np.empty_like(wanted)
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
        return _in_order_of_time(touches.positions[by_turn[missed]], replaced[missed], no_ints())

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


class PluginPolicy(LevelPolicy):
    """A plugin's policy. It hears of every touch, since even a repeat may change its choice."""

    def __init__(self, level: CacheLevel) -> None:
        super().__init__(level)
        self._policies = SetPolicies(level)

    @property
    def nbytes(self) -> int:
        return super().nbytes + self._policies.nbytes

    def access(self, lines: Ints, *, with_depths: bool = False) -> Outcome:
        missed, victims = self._policies.touch(self.lines, lines, set_of(lines, self.level))
        return Outcome(missed, victims, no_ints())


_BY_NAME: dict[str, type[LevelPolicy]] = {"lru": Lru, "fifo": Fifo, "plru": TreePlru, "random": RandomReplacement}


def policy_of(level: CacheLevel) -> type[LevelPolicy]:
    """Returns the class that simulates the level, and declares the properties of its policy."""
    return _BY_NAME.get(level.policy, PluginPolicy)
