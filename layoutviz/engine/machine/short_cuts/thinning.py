"""Leaves out the touches in the middle of a loop's stay on one line, or on one page.

A touch can go if the same line is touched within an iteration before it and within one after. That changes nothing in
an LRU cache, provided that no set is asked for more lines than it has ways between two touches that stay: the line is
then never the oldest when a victim is wanted. Of eight loads of consecutive doubles, the first and the last stay.

A *grain* is a line, or an aligned part of one. A *period* is a number of trips after which all rows have moved by
whole grains, so that the same touches stay in each.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, distinct, ramps, ranges, run_heads, stable_order, starts_of
from layoutviz.engine.streams.runs import ADDRESS, IS_STORE, SITE, SIZE, STRIDE, TRIPS, WEIGHT, WIDTH, Runs
from layoutviz.targets.model import CacheLevel

_LEAST_PERIOD, _MOST_PERIOD = 8, 64  # trips
_WIDEST = 96  # rows
_MOST_CELLS = 1 << 20  # touches that are looked at at once
_LEAST_STAY_ON_A_PAGE = 24  # trips, on average


def thinned(runs: Runs, level: CacheLevel, *, keeps_stores: bool) -> Runs:
    """Returns fewer accesses with the same misses, for a first level that allows thinning.

    With `keeps_stores`, the last store to each line stays, so that the line is written back.
    """
    table = runs.table
    replacements = [new for rows in _like_loops(runs) for new in _replacements(table, rows, level, keeps_stores)]
    if not replacements:
        return runs
    widths = table[WIDTH].copy()
    for heads, new in replacements:
        widths[heads] = new.shape[2]
    starts, result = starts_of(widths), np.empty((len(table), int(widths.sum())), np.int64)
    places = []
    for heads, new in replacements:
        places.append(((starts[heads, None] + np.arange(new.shape[2])).ravel(), new.reshape(len(table), -1)))
        widths[heads] = 0
    unchanged = np.flatnonzero(widths)
    widths = widths[unchanged]
    places.append((ranges(starts[unchanged], widths), table.take(ranges(unchanged, widths), axis=1)))
    for at, rows in places:
        for field, values in zip(result, rows, strict=True):  # a field at a time is several times faster
            field[at] = values
    return Runs(result, runs.weighted_length - Runs(result).weighted_length)


def _like_loops(runs: Runs) -> Iterator[Ints]:
    """Yields the rows, by run, of long runs that have the same sites, sizes and strides."""
    table, heads = runs.table, runs.heads
    long = heads[(table[TRIPS].take(heads) > 2 * _LEAST_PERIOD) & (table[WIDTH].take(heads) <= _WIDEST)]
    kinds = table[SITE].take(long) * (_WIDEST + 1) + table[WIDTH].take(long)
    for kind in distinct(kinds).tolist():
        rows = long[kinds == kind, None] + np.arange(kind % (_WIDEST + 1))
        for field in (STRIDE, SIZE, SITE):
            differs = table[field].take(rows) != table[field].take(rows[0])
            if differs.any():
                rows = rows[~differs.any(axis=1)]
        yield rows


def _replacements(table: Ints, rows: Ints, level: CacheLevel, keeps_stores: bool) -> Iterator[tuple[Ints, Ints]]:
    """Yields the first rows of some of those like runs, and `[field, run, row]` to put in their place."""
    strides, trips = table[STRIDE, rows[0]], table[TRIPS, rows[:, 0]]
    # Part of a line serves as well as a whole one, and keeps the pattern short where lines are pages.
    for grain in dict.fromkeys(gcd(level.line, size) for size in (512, 128, 64, 16)):
        period = max(grain // gcd(grain, *strides.tolist()), _LEAST_PERIOD)
        long = rows[trips >= 2 * period + 2]
        if period <= _MOST_PERIOD and 2 * len(long) >= len(rows) and _is_safe(table, long, level, grain, period):
            for part in np.array_split(long, -(-long.size * period // _MOST_CELLS)):
                new = _rebuilt(table.take(part, axis=1), grain, period, keeps_stores)
                if new is not None:
                    yield part[:, 0], new
            return


def _is_safe(table: Ints, rows: Ints, level: CacheLevel, grain: int, period: int) -> bool:
    """Tells whether a set has ways for all the lines that it can be asked for while some line goes without a touch."""
    strides, size = table[STRIDE, rows[0]], int(table[SIZE, rows[0]].max())
    clusters = []  # of rows that move together: the bytes for each trip, how many clusters, and the bytes of each
    stay = period + 1  # the most trips between two touches of a line that are kept
    for stride in distinct(strides).tolist():
        speed = abs(stride)
        jumps_lines = speed >= 2 * grain
        gaps = np.diff(np.sort(table[ADDRESS, rows[:, strides == stride]], axis=1), axis=1)
        is_near = gaps < (grain if jumps_lines else grain + speed)
        span = int((gaps * is_near).sum(axis=1).max())
        clusters.append((speed, 1 + int((~is_near).sum(axis=1).max()), span + size))
        if speed:
            # Rows a stride apart hand a line on from one trip to the next, at most once each.
            handed_on = gaps.shape[1] if jumps_lines else 0
            stay = max(stay, (span + grain) // speed + handed_on + 2)
    way_bytes, lines = level.sets * level.line, 0
    for speed, count, span in clusters:
        by_extent = -(-((span + stay * speed) // level.line + 2) // level.sets)
        apart = np.arange(stay + 1) * (speed % way_bytes) % way_bytes
        visits = int(np.count_nonzero(np.minimum(apart, way_bytes - apart) < span + level.line))
        lines += count * min(by_extent, visits * -(-(span // level.line + 2) // level.sets))
    return lines <= level.ways


def _droppable(runs: Ints, grain: int, period: int, keeps_stores: bool) -> Bools:
    """Returns which touches can go, as `[run, trip - 1, row]` for the trips from 1 to `period`."""
    strides, width = runs[STRIDE, 0], runs.shape[2]
    addresses = runs[ADDRESS].T[:, None, :] + (strides[:, None] * np.arange(period + 2))[:, :, None]  # row, trip, run
    grains = addresses >> (grain.bit_length() - 1)
    last_trip, this_trip, next_trip = grains[:, :-2], grains[:, 1:-1], grains[:, 2:]
    drops: Bools = (addresses[:, 1:-1] & (grain - 1)) + runs[SIZE, 0, :, None, None] <= grain
    for row in range(width):
        touched_before = touched_after = False
        for other in np.flatnonzero(strides == strides[row]).tolist():
            touched_before |= this_trip[row] == (this_trip[other] if other < row else last_trip[other])
            touched_after |= this_trip[row] == (this_trip[other] if other > row else next_trip[other])
        drops[row] &= touched_before & touched_after
        if keeps_stores and runs[IS_STORE, 0, row]:
            drops[row] &= this_trip[row] == next_trip[row]
        if not strides[row]:
            drops[row, -1] = False  # so that its line is touched once in each period
    return drops.transpose(2, 1, 0)


def _rebuilt(runs: Ints, grain: int, period: int, keeps_stores: bool) -> Ints | None:
    """Turns each run into three: the first trip, the touches that stay of each period, and the trips left over.

    It returns None if that would save little.
    """
    count, width = runs.shape[1:]
    drops = _droppable(runs, grain, period, keeps_stores).reshape(count, -1)
    kept = drops.shape[1] - int(drops.sum(axis=1).min())
    if 8 * kept > 7 * drops.shape[1]:
        return None
    # All get as many rows as the run that needs the most: keeping a touch never does harm.
    spare = kept - np.count_nonzero(~drops, axis=1)
    stays = np.nonzero(~drops | (np.cumsum(drops, axis=1) <= spare[:, None]))[1].reshape(-1, kept)
    trip, row = np.divmod(stays, width)
    whole = np.broadcast_to(np.arange(width), (count, width))
    sources = np.concatenate([whole, row, whole], axis=1) + width * np.arange(count)[:, None]
    new: Ints = runs.reshape(len(runs), -1).take(sources, axis=1)
    first, body, rest = np.split(new, [width, width + kept], axis=2)
    periods = (runs[TRIPS, :, :1] - 2) // period
    first[TRIPS] = 1
    body[ADDRESS] += (trip + 1) * body[STRIDE]
    body[STRIDE] *= period
    body[TRIPS] = periods
    body[WIDTH], body[WIDTH, :, 0] = 0, kept
    rest[ADDRESS] += (1 + periods * period) * rest[STRIDE]
    rest[TRIPS] -= 1 + periods * period
    return new


def on_new_pages(runs: Runs, tlb: CacheLevel, *, by_line: bool) -> Runs:
    """Keeps only the trips that reach a new page. `by_line` says that no two objects share a page.

    A trip to the same pages as the one before leaves an LRU cache as that one did. So of a stretch of such trips, the
    first stays, and the second stands for the rest. It too goes if it must hit.
    """
    table, heads, page = runs.table, runs.heads, tlb.line
    widths, trips = table[WIDTH].take(heads), table[TRIPS].take(heads)
    # A row that may straddle two pages, or that leaves its page at once, rules its run out.
    speeds = np.where(runs.may_straddle(page), page, np.minimum(np.abs(table[STRIDE]), page))
    is_slow = (trips > 2) & (np.add.reduceat(speeds, heads) * _LEAST_STAY_ON_A_PAGE <= page)
    if not by_line:
        is_slow &= widths <= tlb.ways
    if not is_slow.any():
        return runs
    run, trip = _page_changes(table, np.repeat(np.arange(len(heads)), widths), np.repeat(is_slow, widths), page)
    stay = np.where(np.roll(run_heads(run), -1), trips.take(run), np.roll(trip, -1)) - trip
    stay[~is_slow.take(run)] = 1
    is_kept_twice = (stay > 1) & (widths.take(run) > tlb.ways)
    dropped = ((stay - 1) * ~is_kept_twice) @ (widths * table[WEIGHT].take(heads)).take(run)
    factors = np.ones(len(run), np.int64)
    if is_kept_twice.any():
        run, trip, stay = (np.repeat(column, 1 + is_kept_twice) for column in (run, trip, stay))
        factors = np.where(ramps(1 + is_kept_twice), stay - 1, 1)
    widths = widths.take(run)
    result = table.take(ranges(heads.take(run), widths), axis=1)
    result[ADDRESS] += np.repeat(trip, widths) * result[STRIDE]
    result[WEIGHT] *= np.repeat(factors, widths)
    result[TRIPS] = np.repeat(np.where(is_slow, 1, trips).take(run), widths)
    return Runs(result, runs.dropped + int(dropped))


def _page_changes(table: Ints, run_of_row: Ints, is_slow: Bools, page: int) -> tuple[Ints, Ints]:
    """Returns runs and trips, ascending: each run's first, and those on which a slow row reaches another page."""
    rows = np.flatnonzero(is_slow & (table[STRIDE] != 0))
    stride, within = table[STRIDE].take(rows), table[ADDRESS].take(rows) % page
    speed, within = np.abs(stride), np.where(stride > 0, within, page - 1 - within)
    changes = (within + (table[TRIPS].take(rows) - 1) * speed) // page
    changing = np.repeat(np.arange(len(rows)), changes)
    trip = -((within.take(changing) - (ramps(changes) + 1) * page) // speed.take(changing))
    firsts = starts_of(table[TRIPS][table[WIDTH] > 0])  # trips are numbered through all the runs
    numbers = np.append(firsts, firsts.take(run_of_row.take(rows.take(changing))) + trip)
    numbers = numbers.take(stable_order(numbers))
    numbers = numbers[run_heads(numbers)]
    run = np.searchsorted(firsts, numbers, side="right") - 1
    return run, numbers - firsts.take(run)
