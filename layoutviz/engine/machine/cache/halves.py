"""Counts the misses of a trace's two halves at once, exactly.

An LRU cache forgets. So the second half's upper levels are warmed on what goes just before it, and checked against the
state in which the first half really leaves them. The last level starts cold, which can only spoil each set's first
`ways` misses; those are put right afterwards.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

import numpy as np

from layoutviz.engine.machine.cache.footprint import lines_seen
from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.cache.misses import MissCounter, Piece
from layoutviz.engine.numpy_helpers import Array

Stretch = Callable[[int, int], Iterable[Piece]]  # the accesses from one number up to another
_LONGEST_WARM_UP = 1 << 23


@dataclass(frozen=True)
class Half:
    warmed: list[Array]  # the upper levels' lines as it began
    counts: list[LevelCounts]
    first_fills: Array  # of the last level
    footprint: Array | None


Beside = Callable[[Callable[[], Half]], AbstractContextManager[Callable[[], Half | None]]]


def count_in_halves(counter: MissCounter, stretch: Stretch, length: int, beside: Beside) -> list[LevelCounts]:
    """For a new `counter`. `beside` starts some work on another core, and gives the means to wait for its result."""
    levels = [level.geometry for level in counter.levels]
    if any(level.policy != "lru" for level in levels):
        return counter.count(stretch(0, length))
    warm_up = min(length // 16, _LONGEST_WARM_UP) * (len(levels) > 1)
    middle = (length + warm_up) // 2
    other = MissCounter(levels, with_footprint=bool(counter.footprint))
    with beside(partial(_second_half, other, stretch, range(middle - warm_up, middle), length)) as wait:
        counts, second = counter.count(stretch(0, middle)), wait()
    if second is None or not all(map(np.array_equal, counter.states[:-1], second.warmed)):
        return counter.count(stretch(middle, length))
    for own, later in zip(counts, second.counts, strict=True):
        own.accesses, own.misses = own.accesses + later.accesses, own.misses + later.misses
    if counter.footprint and second.footprint is not None:
        counter.footprint.touch(second.footprint)
    counts[-1].misses -= len(second.first_fills) - len(counter.levels[-1].sets.access(second.first_fills)[0])
    return counts


def _second_half(counter: MissCounter, stretch: Stretch, warm_up: range, end: int) -> Half:
    if warm_up:
        counter.warm(stretch(warm_up.start, warm_up.stop))
    warmed, fills = [state.copy() for state in counter.states[:-1]], counter.levels[-1].record_fills()
    counts = counter.count(stretch(warm_up.stop, end))
    footprint = lines_seen(counter.footprint.table) if counter.footprint else None
    return Half(warmed, counts, np.concatenate([np.zeros(0, np.int64), *fills]), footprint)
