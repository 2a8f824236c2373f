"""Leaves out the touches in the middle of a loop's stay on one line.

A touch can go if the same line is touched within an iteration before it and within one after. That changes nothing in
an LRU cache, provided that no set is asked for more lines than it has ways between two touches that stay: the line is
then never the oldest when a victim is wanted.
"""

from __future__ import annotations

from math import gcd

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, run_heads, stable_order, starts_of
from layoutviz.engine.streams.runs import ADDRESS, IS_STORE, SITE, SIZE, STRIDE, TRIPS, WEIGHT, WIDTH, Runs, rows_of
from layoutviz.targets.model import CacheLevel

_LEAST_PERIOD, _MOST_PERIOD, _WIDEST = 8, 64, 96
_MOST_CELLS = 1 << 20  # of the patterns that are worked out at once


def thinned(runs: Runs, level: CacheLevel, *, keeps_stores: bool) -> Runs:
    """With `keeps_stores`, the last store to each line stays, so that the line is written back."""
    table, heads = runs.table, runs.heads
    long = heads[(table[TRIPS].take(heads) > 2 * _LEAST_PERIOD) & (table[WIDTH].take(heads) <= _WIDEST)]
    kinds = table[SITE].take(long) * (_WIDEST + 1) + table[WIDTH].take(long)
    replacements: list[tuple[Ints, Ints]] = []
    for kind in np.unique(kinds).tolist():
        rows = long[kinds == kind, None] + np.arange(kind % (_WIDEST + 1))
        alike = np.ones(len(rows), bool)
        for field in (STRIDE, SIZE, SITE):
            differs = table[field].take(rows) != table[field].take(rows[0])
            alike &= ~differs.any(axis=1) if differs.any() else True
        replacements += _replacements(table, rows[alike], level, keeps_stores)
    if not replacements:
        return runs
    counts = table[WIDTH].copy()
    for own, new in replacements:
        counts[own] = new.shape[2]
    starts, result = starts_of(counts), np.empty((len(table), int(counts.sum())), np.int64)
    places = []
    for own, new in replacements:
        places.append(((starts[own, None] + np.arange(new.shape[2])).ravel(), new.reshape(len(table), -1)))
        counts[own] = 0
    same = np.flatnonzero(counts)
    places.append((rows_of(starts[same], counts[same]), table.take(rows_of(same, counts[same]), axis=1)))
    for at, rows in places:
        for new_field, values in zip(result, rows, strict=True):  # a field at a time is several times faster
            new_field[at] = values
    return Runs(result, runs.dropped + int(table[TRIPS] @ table[WEIGHT]) - int(result[TRIPS] @ result[WEIGHT]))


def _replacements(table: Ints, rows: Ints, level: CacheLevel, keeps_stores: bool) -> list[tuple[Ints, Ints]]:
    """For runs with the same strides: their first rows, and `[field, run, row]` to put in their place."""
    strides, trips = table[STRIDE, rows[0]], table[TRIPS, rows[:, 0]]
    # Part of a line serves as well as a whole one, and keeps the pattern short where lines are pages.
    for grain in dict.fromkeys(gcd(level.line, size) for size in (512, 128, 64, 16)):
        period = max(grain // gcd(grain, *strides.tolist()), _LEAST_PERIOD)
        fitting = rows[trips >= 2 * period + 2]
        if (
            period <= _MOST_PERIOD
            and 2 * len(fitting) >= len(rows) > 0
            and _is_safe(table, fitting, level, grain, period)
        ):
            parts = np.array_split(fitting, -(-fitting.size * period // _MOST_CELLS))
            found = ((own[:, 0], _rebuilt(table.take(own, axis=1), grain, period, keeps_stores)) for own in parts)
            return [(heads, new) for heads, new in found if new is not None]
    return []


def _is_safe(table: Ints, rows: Ints, level: CacheLevel, grain: int, period: int) -> bool:
    """Bounds the lines that one set can be asked for while some line goes without a touch."""
    strides, size = table[STRIDE, rows[0]], int(table[SIZE, rows[0]].max())
    streams, stay = [], period + 1
    for stride in np.unique(strides).tolist():
        gaps = np.diff(np.sort(table[ADDRESS, rows[:, strides == stride]], axis=1), axis=1)
        is_near = gaps < grain + abs(stride) if abs(stride) < 2 * grain else gaps < grain
        span = int((gaps * is_near).sum(axis=1).max())
        streams.append((abs(stride), 1 + int((~is_near).sum(axis=1).max()), span + size))
        # Rows a stride apart hand a line on from one iteration to the next, at most once each.
        stay = (
            max(
                stay,
                (span + grain) // abs(stride) + gaps.shape[1] + 2
                if abs(stride) >= 2 * grain
                else (span + grain) // abs(stride) + 2,
            )
            if stride
            else stay
        )
    way, total = level.sets * level.line, 0
    for stride, count, span in streams:
        by_extent = -(-((span + stay * stride) // level.line + 2) // level.sets)
        apart = np.arange(stay + 1) * (stride % way) % way
        meetings = np.count_nonzero(np.minimum(apart, way - apart) < span + level.line)
        total += count * min(by_extent, int(meetings) * -(-(span // level.line + 2) // level.sets))
    return total <= level.ways


def _droppable(runs: Ints, grain: int, period: int, keeps_stores: bool) -> Bools:
    """`[run, iteration - 1, row]`, for the iterations from 1 to `period`."""
    strides, width = runs[STRIDE, 0], runs.shape[2]
    addresses = runs[ADDRESS].T[:, None, :] + (strides[:, None] * np.arange(period + 2))[:, :, None]  # row, trip, run
    grains = addresses >> grain.bit_length() - 1
    drops = (addresses[:, 1:-1] & grain - 1) + runs[SIZE, 0, :, None, None] <= grain
    for row in range(width):
        own, before, after = grains[row, 1:-1], False, False
        for other in np.flatnonzero(strides == strides[row]).tolist():
            before = before | (own == (grains[other, 1:-1] if other < row else grains[other, :-2]))
            after = after | (own == (grains[other, 1:-1] if other > row else grains[other, 2:]))
        drops[row] &= before & after
        if keeps_stores and runs[IS_STORE, 0, row]:
            drops[row] &= own == grains[row, 2:]
        if not strides[row]:
            drops[row, -1] = False
    droppable: Bools = drops.transpose(2, 1, 0)
    return droppable


def _rebuilt(runs: Ints, grain: int, period: int, keeps_stores: bool) -> Ints | None:
    """The first iteration whole, then the touches that stay of each period, then the rest whole."""
    count, width = runs.shape[1:]
    samples, pattern = _patterns(runs, grain)
    drops = _droppable(runs.take(samples, axis=1), grain, period, keeps_stores).reshape(len(samples), -1)
    kept = drops.shape[1] - int(drops.sum(axis=1).min())
    if 8 * kept > 7 * drops.shape[1]:
        return None
    # All get as many rows as the run that needs the most: keeping a touch never does harm.
    spare = kept - np.count_nonzero(~drops, axis=1)
    stays = np.nonzero(~drops | (np.cumsum(drops, axis=1) <= spare[:, None]))[1].reshape(-1, kept)
    trip, row = (part.take(pattern, axis=0) for part in np.divmod(stays, width))
    whole = np.broadcast_to(np.arange(width), (count, width))
    sources = np.concatenate([whole, row, whole], axis=1) + width * np.arange(count)[:, None]
    new: Ints = runs.reshape(len(runs), -1).take(sources, axis=1)
    first, body, rest = np.split(new, [width, width + kept], axis=2)
    periods = (runs[TRIPS, :, :1] - 2) // period
    first[TRIPS] = 1
    body[ADDRESS] += (trip + 1) * body[STRIDE]
    body[STRIDE] *= period
    body[TRIPS], body[WIDTH], body[WIDTH, :, 0] = periods, 0, kept
    rest[ADDRESS] += (1 + periods * period) * rest[STRIDE]
    rest[TRIPS] -= 1 + periods * period
    return new


def _patterns(runs: Ints, grain: int) -> tuple[Ints, Ints]:
    """One run for each way in which the rows can fall on lines, and each run's way."""
    addresses, strides = runs[ADDRESS], runs[STRIDE, 0].tolist()
    keys, bits = np.zeros(len(addresses), np.int64), grain.bit_length() - 1
    for row, stride in enumerate(strides):
        # Rows of one stride are mostly a fixed distance apart, or too far apart to share a line.
        reach = grain + abs(stride)
        others = (other for other in range(row) if strides[other] == stride)
        gaps = [np.clip(addresses[:, row] - addresses[:, other], -reach, reach) for other in others]
        gaps = [np.where(np.abs(gap) == reach, reach, gap) for gap in gaps]
        if any((gap != gap[0]).any() for gap in gaps):
            return np.arange(len(keys)), np.arange(len(keys))
        if not any(abs(gap[0]) < reach for gap in gaps):
            keys = keys << bits | addresses[:, row] & grain - 1
            if keys.max() >> 48:
                return np.arange(len(keys)), np.arange(len(keys))
    order = stable_order(keys)
    heads, pattern = run_heads(keys.take(order)), np.empty(len(keys), np.int64)
    pattern[order] = np.cumsum(heads) - 1
    return order[heads], pattern
