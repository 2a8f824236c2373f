"""The cycles that misses take. That depends on how an access moves: prefetchers hide the latency of even steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd, log2, sqrt

from layoutviz.engine.machine.events import COMPULSORY, CONFLICT
from layoutviz.engine.machine.hazards import AccessWalk
from layoutviz.engine.machine.indexing import sets_reached
from layoutviz.engine.machine.prefetching import Unforeseen
from layoutviz.targets.model import CacheLevel, Target

_USUAL_TLB_ENTRIES = 64
_WRITE_BACK = 0.5  # of a line's price beyond L2: what writing it back adds
_STREAMS_LOSE = 0.3  # of the lines that LRU would: real policies keep some streams in a set that overflows
_LEAST_CROWDING = 0.3  # of the full price: a set that overflows by little still keeps some of its lines
_DOUBLINGS_TO_FULL_CROWDING = 2
_NEARLY_FULL = 0.9
SCATTERED_WALK = 2  # times the price of a page walk, since the page tables' own lines then miss too


@dataclass(frozen=True)
class Habits:
    """What the price of one site's misses depends on."""

    walk: AccessWalk | None  # None: it has no usual step
    unforeseen: Unforeseen
    is_store: bool
    object_bytes: int  # of all that it touches
    is_chased: bool = False  # each miss must end before the next can begin
    lanes: int = 1  # of its runs that a vector does at once
    operations: float = 1  # that the core runs for each of its runs
    has_huge_pages: bool = False
    is_beside_its_load: bool = False  # it stores, and a load of its loop goes the same way
    is_in_vector_loop: bool = False
    columns: int = 1  # its loop walks down so many at once, which lie in different sets


class Prices:
    """Prices the misses of a run that touches `footprint` bytes, and is called again and again."""

    def __init__(self, target: Target, footprint: int) -> None:
        self._target, self._speeds, self._footprint = target, target.speeds, footprint
        self._line = target.caches[0].line
        first = target.caches[0].latency or 4
        self._latencies = [first + sum(target.miss_penalties()[: depth + 1]) for depth in range(len(target.caches))]

    def of_miss(self, habits: Habits, depth: int, miss_class: int, miss_share: float) -> float:
        """Returns the cycles that a miss at that level adds. `miss_share` of the site's runs miss there."""
        level = self._target.caches[depth]
        if miss_class == COMPULSORY and self._footprint <= level.size * level.copies:
            return 0  # the last call has left the line there
        if miss_class == CONFLICT and depth and not self._conflicts_on_the_chip(habits, level):
            return 0
        added = self._from(habits, depth, miss_share) - (self._from(habits, depth - 1, miss_share) if depth else 0)
        if not depth:
            added += self._crowding(habits, miss_class)
        return max(added, 0) / self._shared_by(habits, level, miss_class, miss_share)

    @staticmethod
    def _shared_by(habits: Habits, level: CacheLevel, miss_class: int, miss_share: float) -> float:
        """Returns how many of the counted misses make one on the chip. A vector misses once for all its elements."""
        if miss_class != CONFLICT or habits.lanes == 1:
            return 1
        lost_share = 1 if level.has_plugin_policy else _STREAMS_LOSE  # a plugin's policy stands for the real one
        return max(miss_share * habits.lanes, 1) / lost_share

    def _from(self, habits: Habits, depth: int, miss_share: float) -> float:
        """Returns the cycles for a line that comes from below the level at that depth."""
        caches, usable = self._target.caches, self._speeds.usable_last_level
        price = self._price(habits, depth, miss_share)
        if depth == len(caches) - 2 and 0 < usable < self._footprint <= caches[-1].size:
            lost = 1 - usable / self._footprint  # to the last level's other users
            price += lost * (self._price(habits, depth + 1, miss_share) - price)
        return price

    def _price(self, habits: Habits, depth: int, miss_share: float) -> float:
        is_memory = depth == len(self._target.caches) - 1
        streamed, scattered = (
            _at_depth(figures, depth, is_memory=is_memory)
            for figures in (self._speeds.streamed, self._speeds.scattered)
        )
        latency = self._latencies[depth]
        write_back = _WRITE_BACK * streamed if habits.is_store and depth else 0
        # Misses overlap only as far as the core looks ahead.
        overlapping = max(self._speeds.window * miss_share / habits.operations, 1)
        unforeseen = latency if habits.is_chased else max(scattered, latency / overlapping)
        share = habits.unforeseen.by_any**2  # a few surprises in a stream overlap with the rest of it
        if is_memory and habits.walk:  # memory delivers lines that lie apart no faster for a pattern in them
            apart = scattered + SCATTERED_WALK * self._speeds.page_walk
            streamed += habits.unforeseen.by_streams * max(apart - streamed, 0)
            unforeseen = max(unforeseen, streamed)
        return share * unforeseen + (1 - share) * streamed + write_back

    # Sets

    def _crowding(self, habits: Habits, miss_class: int) -> float:
        """Returns the further cycles for a miss in L1 whose neighbours fall in the same few sets."""
        walk = habits.walk
        if walk is None or miss_class == COMPULSORY:
            return 0
        if abs(walk.stride) <= self._line:  # several streams meet in one set
            price = self._speeds.crowded_store if habits.is_store else self._speeds.crowded_load
            return _LEAST_CROWDING * price if miss_class == CONFLICT else 0
        overflow = log2(max(self._fullness(walk), 1)) / _DOUBLINGS_TO_FULL_CROWDING
        return min(max(overflow, _LEAST_CROWDING), 1) * self._in_its_sets(habits, walk)

    def of_hit(self, habits: Habits) -> float:
        """Returns the cycles for a hit in L1. A walk that fills its sets hits under LRU, but not always on a chip."""
        walk = habits.walk
        if self._target.caches[0].has_plugin_policy:
            return 0
        if walk is None or abs(walk.stride) <= self._line or not _NEARLY_FULL < self._fullness(walk) <= 1:
            return 0
        return _LEAST_CROWDING * self._in_its_sets(habits, walk)

    def _in_its_sets(self, habits: Habits, walk: AccessWalk) -> float:
        """Returns the price of full crowding. Stores pay theirs only in one set, or where loads want the sets too."""
        load, store, all_sets = self._speeds.crowded_load, self._speeds.crowded_store, self._target.caches[0].sets
        sets = sets_reached(self._target.caches[0], walk.stride)
        price = load
        if habits.is_store:
            is_dear = habits.is_beside_its_load or (sets == 1 and not habits.is_in_vector_loop)
            price = store if is_dear else sqrt(load * store)
        return price * (1 / sets - 1 / all_sets) / habits.columns

    def _fullness(self, walk: AccessWalk) -> float:
        """Returns the walk's lines, over the room in the sets of L1 that it reaches."""
        level = self._target.caches[0]
        return walk.length / (sets_reached(level, walk.stride) * level.ways)

    def _conflicts_on_the_chip(self, habits: Habits, level: CacheLevel) -> bool:
        """Small pages lie anywhere, so of an address only its place in the page picks a set of an outer level."""
        page, walk = self._target.page, habits.walk
        if not level.is_modular:  # any bit of an address may pick its set
            return level.indexing == "virtual" or habits.has_huge_pages
        if level.indexing == "virtual" or level.sets * level.line <= page:
            return True
        if level.indexing == "hashed":
            return False
        if habits.has_huge_pages:
            return True
        places = max(page // level.line, 1)
        return walk is not None and walk.length * places > level.lines * _places_reached(walk, level.line, places)

    # Pages

    def of_pages(self, habits: Habits, runs: int, first_level_misses: int) -> float:
        """Returns the cycles that a site loses to both TLBs."""
        speeds, tlb = self._speeds, self._target.tlb
        walks = self._tlb_misses(habits, speeds.second_tlb, runs, first_level_misses)
        walk_price = speeds.huge_page_walk if habits.has_huge_pages else speeds.page_walk
        walk_price *= 1 if habits.walk else SCATTERED_WALK
        if habits.has_huge_pages:
            return walks * walk_price
        misses = self._tlb_misses(habits, tlb.lines if tlb else _USUAL_TLB_ENTRIES, runs, first_level_misses)
        return max(misses - walks, 0) * speeds.tlb_miss + walks * walk_price

    def _tlb_misses(self, habits: Habits, entries: int, runs: int, first_level_misses: int) -> float:
        page, walk = self._target.page, habits.walk
        if walk is None:
            return first_level_misses * max(1 - entries * page / max(habits.object_bytes, 1), 0)
        new_pages = min(abs(walk.stride) / page, 1)  # in each step
        if walk.length * new_pages <= entries:
            return 0
        return new_pages * (runs if abs(walk.stride) >= self._line else min(runs, first_level_misses * self._line))


def _at_depth(figures: Sequence[float], depth: int, *, is_memory: bool) -> float:
    return figures[-1] if is_memory else figures[min(depth, max(len(figures) - 2, 0))]


def _places_reached(walk: AccessWalk, line: int, places: int) -> int:
    """Returns how many of so many consecutive lines' places a long walk visits, going round and round."""
    return min(places * line // gcd(abs(walk.stride), places * line), places)
