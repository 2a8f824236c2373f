"""Thins single accesses, which have no pattern to go by: of a line's touches in a stretch, the first and the last stay.

A stretch ends before any set is asked for more lines than it has ways. So within it, an LRU cache evicts no line that
the stretch has touched: only first touches can miss, and the last ones leave the lines in their true order. A line's
last store stays too, so that it is written back.
"""

from __future__ import annotations

from math import gcd

import numpy as np

from layoutviz.engine.loops import compiled_loop
from layoutviz.engine.streams.runs import Runs
from layoutviz.targets.model import CacheLevel

_MOST_SETS = 256  # as in `revisits.c`; taking several sets for one only ends stretches sooner


def without_revisits(runs: Runs, level: CacheLevel) -> Runs:
    """Returns fewer accesses with the same misses, for a first level that allows thinning.

    Loops and weighted accesses are returned as they are.
    """
    has_plain_lines = level.line > 1 and level.line.bit_count() == 1
    if not has_plain_lines or len(runs) != runs.rows or runs.flushes or (chunk := runs.chunk()).weight is not None:
        return runs
    columns = map(np.ascontiguousarray, (chunk.address, chunk.size, chunk.is_store))
    line_bits, set_mask = level.line.bit_length() - 1, gcd(level.sets, _MOST_SETS) - 1
    stays = np.zeros(len(chunk), bool)
    compiled_loop("mark_first_and_last")(len(chunk), *columns, line_bits, set_mask, level.ways, stays)
    if 8 * np.count_nonzero(stays) > 7 * len(chunk):
        return runs
    fewer = Runs.of(chunk[np.flatnonzero(stays)])
    fewer.dropped = runs.weighted_length - len(fewer)
    return fewer
