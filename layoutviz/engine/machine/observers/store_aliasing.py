"""Finds the loads that overlap a recent store in their low 12 address bits alone, without unrolling loops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from layoutviz.engine.machine.short_cuts.periods import merged, period_of, regions_of
from layoutviz.engine.machine.short_cuts.repeats import without_repeats
from layoutviz.engine.numpy_helpers import Bools, Ints, ramps, run_heads, stable_order, starts_of, tallied
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import (
    ADDRESS,
    IS_STORE,
    SITE,
    SIZE,
    STRIDE,
    TRIPS,
    WEIGHT,
    WIDTH,
    Runs,
    in_pieces,
    rows_of,
)
from layoutviz.engine.streams.series import Folded, Series, unrolled

ALIAS_PERIOD = 4096
ALIAS_WINDOW = 16  # a store counts as still in flight for this many accesses
WIDEST_PLAIN_ACCESS = 64  # anything longer is a bulk operation
_LEAST_SAVING = 500_000  # accesses more than rows, from which it pays to look for repeats
_LEAST_LOOP_ACCESSES = 20_000  # in a block; fewer are quicker to unroll
_ROWS_AT_ONCE = 1 << 14
_MOST_MEETINGS = 1 << 19
_SITE_BITS = 32

Aliased = Counter[tuple[int, int]]  # by the load's site and the store's


def without_later_periods(stream: Iterable[Folded], line: int) -> Iterator[Runs]:
    """Of a series, the second period stands for all that fall alike on lines and in the low address bits."""
    for piece in stream:
        regions = merged(regions_of(piece), 1) if isinstance(piece, Series) else None
        if isinstance(piece, Series) and regions:
            period = period_of([own.shift for own in regions], line, ALIAS_PERIOD)
            window = -(-ALIAS_WINDOW // len(piece.body))
            periods, rest = divmod(piece.copies, period := period * -(-window // period))
            if periods > 3:
                parts = (0, period, 1), (period, period, periods - 1), (periods * period - window, window, 0)
                yield from unrolled(piece.part(*part) for part in (*parts, (periods * period, rest, 1)))
                continue
        yield from unrolled([piece])


def in_weighted_blocks(stream: Iterable[Runs]) -> Iterator[Runs]:
    """Without repeats, but each access that stays has the same `ALIAS_WINDOW` before it as those it stands for."""
    rest, saving = iter(stream), 0
    for runs in rest:
        yield from runs.blocks(_ROWS_AT_ONCE) if len(runs) > runs.rows else [runs]
        if (saving := saving + len(runs) - 2 * runs.rows) > _LEAST_SAVING:
            break
    for runs in without_repeats(_numbered(rest), 2, 1):
        for block in runs.blocks(_ROWS_AT_ONCE):
            table = block.table.copy()
            table[SITE] &= (1 << _SITE_BITS) - 1
            yield Runs(table)


def _numbered(stream: Iterable[Runs]) -> Iterator[Runs]:
    """Marks each row with its distance from the last run that fills the window, so that no shorter stretch repeats."""
    distance = 0
    for runs in filter(len, stream):
        table = runs.table.copy()
        resets = np.append(-distance - 1, np.flatnonzero(table[TRIPS] * table[WIDTH] >= ALIAS_WINDOW))
        distances = np.arange(runs.rows) - np.repeat(resets, np.diff(np.maximum(resets, 0), append=runs.rows))
        table[SITE] |= distances << _SITE_BITS
        distance = int(distances[-1])
        yield Runs(table)


def aliased_loads(blocks: Iterable[Runs]) -> Aliased:
    """Of the stores in flight that a load overlaps, the nearest decides: if it is to the same bytes, none waits."""
    found: Aliased = Counter()
    recent = Chunk.join([])
    for piece in in_pieces(seams for block in blocks for seams in _without_middles(block, found)):
        chunk = Chunk.join([recent, piece.chunk()])
        _count_one_by_one(chunk, len(recent), found)
        recent = chunk[-ALIAS_WINDOW:]
    return found


def _count_one_by_one(chunk: Chunk, first: int, found: Aliased) -> None:
    plain = chunk.size <= WIDEST_PLAIN_ACCESS
    size, low = chunk.size.astype(np.uint16), chunk.address.astype(np.uint16)
    is_store, waiting = chunk.is_store & plain, ~chunk.is_store & plain
    waiting[:first] = False
    if chunk.weight is not None:
        waiting &= chunk.weight > 0
    last_byte, reach = low + size - np.uint16(1), size - np.uint16(1)
    for back in range(1, min(ALIAS_WINDOW + 1, len(chunk)) if is_store.any() else 0):
        overlaps = (last_byte[back:] - low[:-back]) & np.uint16(ALIAS_PERIOD - 1) < size[:-back] + reach[back:]
        stores = np.flatnonzero(overlaps & is_store[:-back] & waiting[back:])
        waiting[stores + back] = False
        stores = stores[_is_far(chunk.address[stores + back] - chunk.address[stores])]
        weights = None if chunk.weight is None else chunk.weight[stores + back]
        _add(found, chunk.site[stores + back], chunk.site[stores], weights)


def _is_far(apart: Ints) -> Bools:
    return np.abs(apart) > WIDEST_PLAIN_ACCESS


def _add(found: Aliased, loads: Ints, stores: Ints, weights: Ints | None) -> None:
    if len(loads):
        base = int(stores.max()) + 1
        pairs, counts = tallied(loads * base + stores, weights)
        found.update({divmod(pair, base): count for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)})


def _without_middles(runs: Runs, found: Aliased) -> Iterator[Runs]:
    """Counts the trips whose window lies within their own run, and gives what is left to count one by one.

    Of a long run that is its first trips, and with a weight of 0 its last, which are the window of what follows.
    """
    if len(runs) - runs.rows < _LEAST_LOOP_ACCESSES:
        yield runs
        return
    table, heads = runs.table, runs.heads
    widths = table[WIDTH].take(heads)
    opening = -(-ALIAS_WINDOW // widths)
    is_long = table[TRIPS].take(heads) > 3 * opening
    if not _count_middles(table, heads[is_long], found):
        for half in (runs[: len(runs) // 2], runs[len(runs) // 2 :]):
            yield from _without_middles(half, found)
        return
    starts = starts_of(widths * (1 + is_long))[is_long]
    seams = table.take(rows_of(np.repeat(heads, 1 + is_long), np.repeat(widths, 1 + is_long)), axis=1)
    widths = widths[is_long]
    first, trips = rows_of(starts, widths), np.repeat(opening[is_long], widths)
    last = first + np.repeat(widths, widths)
    seams[ADDRESS][last] += (seams[TRIPS].take(last) - trips) * seams[STRIDE].take(last)
    seams[TRIPS][first], seams[TRIPS][last], seams[WEIGHT][last] = trips, trips, 0
    yield Runs(seams)


def _pairs(table: Ints, heads: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Each store's row with each load's that follows it within the window, the nearest pairs first.

    Also the accesses and the trips from one to the other, and the first trip whose window lies within the run.
    """
    widths = table[WIDTH].take(heads)
    rows, plain = rows_of(heads, widths), table[SIZE] <= WIDEST_PLAIN_ACCESS
    own = np.flatnonzero((plain & (table[IS_STORE] != 0)).take(rows))
    stores, head, width = rows.take(own), np.repeat(heads, widths).take(own), np.repeat(widths, widths).take(own)
    ahead = (stores - head).astype(np.int32) + np.arange(1, ALIAS_WINDOW + 1, dtype=np.int32)[:, None]
    lags = ahead // width.astype(np.int32)
    loads = (head + ahead - lags * width).ravel()
    kept = np.flatnonzero((plain & (table[IS_STORE] == 0)).take(loads))
    distances = kept // max(len(stores), 1)
    which = kept - distances * len(stores)
    opening = -(-ALIAS_WINDOW // width)
    return stores.take(which), loads.take(kept), distances, lags.take(kept).astype(np.int64), opening.take(which)


def _count_middles(table: Ints, heads: Ints, found: Aliased) -> bool:
    """False, with nothing counted, if that would take too much memory."""
    address, stride, size, site = table[ADDRESS], table[STRIDE], table[SIZE], table[SITE]
    stores, loads, distances, lags, opening = _pairs(table, heads)
    drift = stride.take(loads) - stride.take(stores)
    apart = address.take(loads) - address.take(stores) + lags * stride.take(stores) + opening * drift
    trips = table[TRIPS].take(loads) - opening
    reach = size.take(loads) - 1
    phase, room = (apart + reach) & ALIAS_PERIOD - 1, size.take(stores) + reach  # they overlap if phase < room

    # Rows of equal stride overlap on every trip or on none.
    steady = np.flatnonzero((drift == 0) & (phase < room))
    nearest = np.full(table.shape[1], ALIAS_WINDOW)
    np.minimum.at(nearest, loads.take(steady), distances.take(steady))
    steady = steady[distances.take(steady) == nearest.take(loads.take(steady))]
    steady = steady[_is_far(apart.take(steady))]

    drifting = np.flatnonzero((drift != 0) & (distances < nearest.take(loads)))
    meetings = _meetings(*(column.take(drifting) for column in (phase, drift, room, trips)))
    if meetings is None:
        return False
    pairs, trip = drifting.take(meetings[0]), meetings[1]
    keys = starts_of(table[TRIPS]).take(loads.take(pairs)) + trip
    order = stable_order(keys)
    deciding = order[run_heads(keys.take(order))]
    pairs, trip = pairs.take(deciding), trip.take(deciding)
    overruled = np.bincount(loads.take(pairs), minlength=table.shape[1]).take(loads.take(steady))
    pairs = pairs[_is_far(apart.take(pairs) + trip * drift.take(pairs))]
    for own, times in ((steady, trips.take(steady) - overruled), (pairs, 1)):
        _add(found, site.take(loads[own]), site.take(stores[own]), times * table[WEIGHT].take(loads[own]))
    return True


def _meetings(phase: Ints, drift: Ints, room: Ints, trips: Ints) -> tuple[Ints, Ints] | None:
    """Each entry and trip below `trips` for which `(phase + trip * drift) % ALIAS_PERIOD < room`."""
    drift = drift | ALIAS_PERIOD
    step = drift & -drift  # the phase keeps its remainder by this, and takes each such value once in a period
    shift = np.bitwise_count(step - 1)
    values = (room - (phase & step - 1) + step - 1) >> shift
    own = np.repeat(np.arange(len(phase)), values)
    odd = (drift >> shift) & ALIAS_PERIOD - 1
    inverse = odd * (2 - odd * odd)  # Newton's method, which doubles the 3 bits in which `odd` is its own inverse
    inverse = inverse * (2 - odd * inverse) & ALIAS_PERIOD - 1
    period = (ALIAS_PERIOD // step).take(own)
    first = (ramps(values) - (phase >> shift).take(own)) * inverse.take(own) & period - 1
    counts = (trips.take(own) - first + period - 1) // period
    if counts.sum() > _MOST_MEETINGS:
        return None
    return np.repeat(own, counts), np.repeat(first, counts) + ramps(counts) * np.repeat(period, counts)
