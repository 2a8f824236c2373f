"""A short cut for a level whose lines are so long, as a TLB's are, that most trips of a loop stay on the same ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from layoutviz.engine.machine.short_cuts.repeats import without_repeats
from layoutviz.engine.machine.short_cuts.thinning import thinned
from layoutviz.engine.numpy_helpers import Bools, Ints, ramps, run_heads, stable_order, starts_of
from layoutviz.engine.streams.runs import ADDRESS, SIZE, STRIDE, TRIPS, WEIGHT, WIDTH, Runs, rows_of
from layoutviz.targets.model import CacheLevel

_ROWS_AT_ONCE = 1 << 13
_MOST_ACCESSES = 1 << 24  # at once, which bounds the rows that are made
_LEAST_STAY = 24  # trips between changes of page, on average


def shortened_for_pages(stream: Iterable[Runs], level: CacheLevel, *, by_line: bool) -> Iterator[Runs]:
    """For one level that takes every access as a load. `by_line`: no two objects share a page."""
    if level.policy != "lru":
        yield from stream
        return
    # Who brought a shared page in settles one copy later than the misses do.
    for runs in without_repeats(stream, 2 if by_line else 3, level.line if by_line else 1):
        for block in runs.blocks(_ROWS_AT_ONCE):
            for piece in block.pieces(_MOST_ACCESSES):
                yield thinned(on_new_pages(piece, level, by_line=by_line), level, keeps_stores=False)


def on_new_pages(runs: Runs, level: CacheLevel, *, by_line: bool) -> Runs:
    """A trip to the same pages as the one before leaves an LRU cache as that one did.

    So of a stretch of such trips, the first stays, and the second stands for the rest. It too goes if it must hit.
    """
    table, heads, page = runs.table, runs.heads, level.line
    widths, trips = table[WIDTH].take(heads), table[TRIPS].take(heads)
    alignment = table[ADDRESS] | table[STRIDE] | page
    # A row that may straddle two pages, or that leaves its page at once, rules its run out.
    speeds = np.where(table[SIZE] <= alignment & -alignment, np.abs(table[STRIDE]), page)
    is_slow = (trips > 2) & (np.add.reduceat(np.minimum(speeds, page), heads) * _LEAST_STAY <= page)
    is_slow &= (widths <= level.ways) | by_line
    if not is_slow.any():
        return runs
    owner, trip = _changes(table, np.repeat(np.arange(len(heads)), widths), np.repeat(is_slow, widths), page)
    stay = np.where(np.roll(run_heads(owner), -1), trips.take(owner), np.roll(trip, -1)) - trip
    stay[~is_slow.take(owner)] = 1
    is_kept_twice = (stay > 1) & (widths.take(owner) > level.ways)
    dropped = ((stay - 1) * ~is_kept_twice) @ (widths * table[WEIGHT].take(heads)).take(owner)
    factors = np.ones(len(owner), np.int64)
    if is_kept_twice.any():
        owner, trip, stay = (np.repeat(column, 1 + is_kept_twice) for column in (owner, trip, stay))
        factors = np.where(ramps(1 + is_kept_twice), stay - 1, 1)
    widths = widths.take(owner)
    result = table.take(rows_of(heads.take(owner), widths), axis=1)
    result[ADDRESS] += np.repeat(trip, widths) * result[STRIDE]
    result[WEIGHT] *= np.repeat(factors, widths)
    result[TRIPS] = np.repeat(np.where(is_slow, 1, trips).take(owner), widths)
    return Runs(result, runs.dropped + int(dropped))


def _changes(table: Ints, run_of_row: Ints, is_slow: Bools, page: int) -> tuple[Ints, Ints]:
    """Runs and trips, ascending: each run's first, and those on which a row of a slow run reaches another page."""
    rows = np.flatnonzero(is_slow & (table[STRIDE] != 0))
    stride, within = table[STRIDE].take(rows), table[ADDRESS].take(rows) % page
    speed, within = np.abs(stride), np.where(stride > 0, within, page - 1 - within)
    own = np.repeat(np.arange(len(rows)), counts := (within + (table[TRIPS].take(rows) - 1) * speed) // page)
    trip = -((within.take(own) - (ramps(counts) + 1) * page) // speed.take(own))
    firsts = starts_of(table[TRIPS][table[WIDTH] > 0])
    keys = np.append(firsts, firsts.take(run_of_row.take(rows.take(own))) + trip)
    keys = keys.take(stable_order(keys))
    keys = keys[run_heads(keys)]
    owner = np.searchsorted(firsts, keys, side="right") - 1
    return owner, keys - firsts.take(owner)
