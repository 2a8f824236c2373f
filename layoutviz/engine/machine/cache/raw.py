"""Counts the misses of an array of addresses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from layoutviz.engine.machine.cache.halves import count_in_halves
from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.cache.misses import MissCounter
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.engine.parallel import in_thread
from layoutviz.targets.model import CacheLevel

_STEP = 1 << 18  # on shorter arrays, handing Python's lock over costs what a second thread gains


def count_addresses(addresses: Array, levels: Sequence[CacheLevel]) -> list[LevelCounts]:
    """Of one-byte loads."""

    def stretch(start: int, stop: int) -> Iterator[Ints]:
        return (addresses[at : min(at + _STEP, stop)].astype(np.int64, copy=False) for at in range(start, stop, _STEP))

    if len(addresses) < 2 * _STEP:
        return MissCounter(levels).count(stretch(0, len(addresses)))
    # Freeing one large block makes glibc keep the memory of smaller ones, instead of faulting it in again each time.
    np.empty(31 << 20, np.uint8)
    return count_in_halves(MissCounter(levels), stretch, len(addresses), in_thread)
