"""What costs time in a trace besides misses, and how each access moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from layoutviz.engine.machine.indexing import lines_spanned
from layoutviz.engine.machine.short_cuts.periods import merged, period_of, regions_of
from layoutviz.engine.machine.short_cuts.repeats import without_repeats
from layoutviz.engine.numpy_helpers import (
    Bools,
    Ints,
    distinct,
    no_ints,
    positions_by_key,
    ramps,
    ranges,
    run_heads,
    stable_order,
    starts_of,
    tallied,
)
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import ADDRESS, IS_STORE, SITE, SIZE, STRIDE, TRIPS, WEIGHT, WIDTH, Runs, in_pieces
from layoutviz.engine.streams.series import Folded, Series, unrolled
from layoutviz.targets.model import Target

ALIAS_PERIOD = 4096
ALIAS_WINDOW = 16  # a store counts as still in flight for this many accesses
WIDEST_PLAIN_ACCESS = 64  # anything longer is a bulk operation
_LEAST_SAVING = 500_000  # accesses more than rows, from which it pays to look for repeats
_LEAST_LOOP_ACCESSES = 20_000  # in a block; fewer are quicker to unroll
_ROWS_AT_ONCE = 1 << 14
_MOST_MEETINGS = 1 << 19
_SITE_BITS = 32
_LOW_BITS = ALIAS_PERIOD - 1
_STENCIL_REACH = 8  # strides
_STRIDE_SAMPLE = 20_000  # accesses of each site

Aliased = Counter[tuple[int, int]]  # by the load's site and the store's


@dataclass(frozen=True)
class AccessWalk:
    """An access's usual step in bytes, and how many addresses it visits by such steps in a row."""

    stride: int
    length: int


@dataclass(frozen=True)
class Hazards:
    """Counts by site: loads that wait for 4K aliasing, accesses that straddle two lines, and all accesses."""

    aliased: Aliased
    straddles: Counter[int]
    executions: Counter[int]
    bytes: Counter[int]
    walks: dict[int, AccessWalk]  # from each site's first executions
    # In an estimate, by how much those counts may be off.
    aliased_errors: Counter[tuple[int, int]] = field(default_factory=Counter)
    straddle_errors: Counter[int] = field(default_factory=Counter)


def find_hazards(stream: Iterable[Folded], line_bytes: int, *, aliasing: bool, walks: bool = True) -> Hazards:
    """Counts the hazards of a stream without unrolling its loops. It needs no cache."""
    hazards, samples = Hazards(Counter(), Counter(), Counter(), Counter(), {}), _FirstAddresses()

    def counted(blocks: Iterable[Runs]) -> Iterator[Runs]:
        for block in blocks:
            table = block.table
            times = table[TRIPS] * table[WEIGHT]
            _add(hazards.executions, table[SITE], times)
            _add(hazards.bytes, table[SITE], times * table[SIZE])
            _add(hazards.straddles, *_straddles(block, line_bytes))
            if aliasing:
                yield block

    sampled = without_later_periods(map(samples.take_from, stream) if walks else stream, line_bytes)
    hazards.aliased.update(aliased_loads(counted(in_weighted_blocks(sampled) if aliasing else sampled)))
    hazards.walks.update(samples.walks())
    return hazards


def aliasing_waits(target: Target, stream: Iterable[Folded]) -> int:
    """Returns the cycles that loads wait for stores with the same low address bits."""
    if not target.aliasing_penalty:
        return 0
    return target.aliasing_penalty * aliased_loads(in_weighted_blocks(without_later_periods(stream, 1))).total()


def accesses_for_walk(spacing: float) -> int:
    """Returns the accesses from which a walk is taken, for a site that makes one in every `spacing`."""
    return int(_STRIDE_SAMPLE * spacing)


def find_walks(runs: Runs) -> dict[int, AccessWalk]:
    """Returns each site's walk, from its first executions in `runs`."""
    samples = _FirstAddresses()
    samples.take_from(runs)
    return samples.walks()


def _add(counter: Counter[int], sites: Ints, amounts: Ints) -> None:
    sites, totals = tallied(sites, amounts)
    counter.update(dict(zip(sites.tolist(), totals.tolist(), strict=True)))


def _straddles(runs: Runs, line_bytes: int) -> tuple[Ints, Ints]:
    """Returns the sites of some rows, and how often each straddles two lines.

    A row's place in its line repeats within `line_bytes` trips, so one period stands for all.
    """
    is_plain = runs.table[SIZE] <= min(line_bytes, WIDEST_PLAIN_ACCESS)
    table = runs.table[:, np.flatnonzero(runs.may_straddle(line_bytes) & is_plain)]
    period = line_bytes // np.gcd(table[STRIDE], line_bytes)
    counts, rows = np.zeros(len(period), np.int64), np.arange(len(period))
    for trip in range(int(np.minimum(period, table[TRIPS]).max(initial=0))):
        rows = rows[(trip < period[rows]) & (trip < table[TRIPS, rows])]
        _, lines = lines_spanned(table[ADDRESS, rows] + trip * table[STRIDE, rows], table[SIZE, rows], line_bytes)
        straddling = rows[lines != 1]
        counts[straddling] += -((trip - table[TRIPS, straddling]) // period[straddling])
    return table[SITE], counts * table[WEIGHT]


class _FirstAddresses:
    """The first addresses of each site."""

    def __init__(self) -> None:
        self.parts: dict[int, list[Ints]] = {}
        self._wanted = no_ints()  # by site, how many more

    def walks(self) -> dict[int, AccessWalk]:
        return {site: walk for site, parts in self.parts.items() if (walk := _walk(np.concatenate(parts)))}

    def take_from(self, piece: Folded) -> Folded:
        """Notes the addresses that are still wanted, and returns the piece."""
        for runs in unrolled([piece]):
            if not self._take(runs):
                break
        return piece

    def _take(self, runs: Runs) -> bool:
        """Tells whether the runs had anything that was still wanted."""
        sites = runs.table[SITE]
        new_sites = int(sites.max(initial=0)) + 1 - len(self._wanted)
        if new_sites > 0:
            self._wanted = np.append(self._wanted, np.full(new_sites, _STRIDE_SAMPLE))
        rows = np.flatnonzero(self._wanted.take(sites))
        for group in positions_by_key(sites.take(rows)):
            site = int(sites[rows[group[0]]])
            wanted = int(self._wanted[site])
            addresses = _first_addresses(runs, rows[group[:wanted]], wanted)
            self.parts.setdefault(site, []).append(addresses)
            self._wanted[site] -= len(addresses)
        return len(rows) > 0


def _first_addresses(runs: Runs, rows: Ints, most: int) -> Ints:
    """Returns the first `most` addresses of those rows, in the order in which they are accessed."""
    table = runs.table
    if len(runs) == runs.rows:
        return np.asarray(table[ADDRESS].take(rows))
    firsts = np.flatnonzero(run_heads(np.searchsorted(runs.heads, rows, side="right")))
    widths = np.diff(firsts, append=len(rows))
    lengths = np.diff(np.minimum(np.cumsum(widths * table[TRIPS, rows[firsts]]), most), prepend=0)
    trip, column = np.divmod(ramps(lengths), np.repeat(widths, lengths))
    rows = rows[np.repeat(firsts, lengths) + column]
    return np.asarray(table[ADDRESS, rows] + trip * table[STRIDE, rows])


def _walk(addresses: Ints) -> AccessWalk | None:
    """Returns the commonest step, if at least half of all steps are small multiples of it."""
    addresses = addresses[run_heads(addresses)]
    steps = np.diff(addresses)
    if len(steps) < 2:
        return None
    values, counts = np.unique(steps, return_counts=True)
    stride = int(values[counts.argmax()])
    # A stencil steps back a little as it goes, and stays on the same walk.
    on_walk = (steps % stride == 0) & (np.abs(steps) <= _STENCIL_REACH * abs(stride))
    if on_walk.sum() * 2 < len(steps):
        return None
    breaks = np.flatnonzero(np.concatenate([[True], ~on_walk, [True]]))
    longest = int(np.diff(breaks).argmax())
    return AccessWalk(stride, len(distinct(addresses[breaks[longest] : breaks[longest + 1]])))


# 4K aliasing: loads that overlap a recent store in their low 12 address bits alone.


def without_later_periods(stream: Iterable[Folded], line_bytes: int) -> Iterator[Runs]:
    """Lets the second period of a series stand for all that fall alike on lines and in the low address bits."""
    for piece in stream:
        yield from unrolled(_distinct_periods(piece, line_bytes) if isinstance(piece, Series) else [piece])


def _distinct_periods(series: Series, line_bytes: int) -> list[Series]:
    regions = merged(regions_of(series), 1)
    if not regions:
        return [series]
    window = -(-ALIAS_WINDOW // len(series.body))  # in copies
    period = period_of(regions, line_bytes, ALIAS_PERIOD)
    period *= -(-window // period)
    periods, rest = divmod(series.copies, period)
    if periods <= 3:
        return [series]
    return [
        series.part(0, period),
        series.part(period, period, weight=periods - 1),
        series.part(periods * period - window, window, weight=0),  # the stores in flight as the rest begins
        series.part(periods * period, rest),
    ]


def in_weighted_blocks(stream: Iterable[Runs]) -> Iterator[Runs]:
    """Leaves out repeats. Each access that stays has the same `ALIAS_WINDOW` before it as those it stands for."""
    rest, saving = iter(stream), 0
    for runs in rest:
        if len(runs) > runs.rows:
            yield from runs.blocks(_ROWS_AT_ONCE)
        else:
            yield runs
        saving += len(runs) - 2 * runs.rows
        if saving > _LEAST_SAVING:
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
    """Counts the loads that wait for a store.

    Of the stores in flight that a load overlaps, the nearest decides. If that is to the same bytes, it does not wait.
    """
    aliased: Aliased = Counter()
    recent = Chunk.join([])
    for piece in in_pieces(ends for block in blocks for ends in _without_middles(block, aliased)):
        chunk = Chunk.join([recent, piece.chunk()])
        _count_one_by_one(chunk, len(recent), aliased)
        recent = chunk[-ALIAS_WINDOW:]
    return aliased


def _count_one_by_one(chunk: Chunk, first: int, aliased: Aliased) -> None:
    """Counts the loads from number `first` on; the accesses before those are only their window."""
    if not chunk.is_store.any():
        return
    plain = chunk.size <= WIDEST_PLAIN_ACCESS
    size, low = chunk.size.astype(np.uint16), chunk.address.astype(np.uint16)
    is_store, waiting = chunk.is_store & plain, ~chunk.is_store & plain
    waiting[:first] = False
    if chunk.weight is not None:
        waiting &= chunk.weight > 0
    last_byte, reach = low + size - np.uint16(1), size - np.uint16(1)
    for back in range(1, min(ALIAS_WINDOW + 1, len(chunk))):
        overlaps = (last_byte[back:] - low[:-back]) & np.uint16(_LOW_BITS) < size[:-back] + reach[back:]
        stores = np.flatnonzero(overlaps & is_store[:-back] & waiting[back:])
        waiting[stores + back] = False
        stores = stores[_is_far(chunk.address[stores + back] - chunk.address[stores])]
        weights = None if chunk.weight is None else chunk.weight[stores + back]
        _add_pairs(aliased, chunk.site[stores + back], chunk.site[stores], weights)


def _is_far(apart: Ints) -> Bools:
    return np.abs(apart) > WIDEST_PLAIN_ACCESS


def _add_pairs(aliased: Aliased, loads: Ints, stores: Ints, weights: Ints | None) -> None:
    if len(loads):
        base = int(stores.max()) + 1
        pairs, counts = tallied(loads * base + stores, weights)
        aliased.update({divmod(pair, base): count for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)})


def _without_middles(runs: Runs, aliased: Aliased) -> Iterator[Runs]:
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
    if not _count_middles(table, heads[is_long], aliased):
        for half in (runs[: len(runs) // 2], runs[len(runs) // 2 :]):
            yield from _without_middles(half, aliased)
        return
    starts = starts_of(widths * (1 + is_long))[is_long]
    ends = table.take(ranges(np.repeat(heads, 1 + is_long), np.repeat(widths, 1 + is_long)), axis=1)
    widths = widths[is_long]
    first, trips = ranges(starts, widths), np.repeat(opening[is_long], widths)
    last = first + np.repeat(widths, widths)
    ends[ADDRESS][last] += (ends[TRIPS].take(last) - trips) * ends[STRIDE].take(last)
    ends[TRIPS][first] = ends[TRIPS][last] = trips
    ends[WEIGHT][last] = 0
    yield Runs(ends)


def _pairs(table: Ints, heads: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Pairs each store's row with that of each load that follows it within the window, the nearest pairs first.

    It returns the stores, the loads, the accesses and the trips from one to the other, and the first trip whose window
    lies within the run.
    """
    widths = table[WIDTH].take(heads)
    rows, plain = ranges(heads, widths), table[SIZE] <= WIDEST_PLAIN_ACCESS
    storing = np.flatnonzero((plain & (table[IS_STORE] != 0)).take(rows))
    stores = rows.take(storing)
    head, width = np.repeat(heads, widths).take(storing), np.repeat(widths, widths).take(storing)
    ahead = (stores - head).astype(np.int32) + np.arange(1, ALIAS_WINDOW + 1, dtype=np.int32)[:, None]
    lags = ahead // width.astype(np.int32)
    loads = (head + ahead - lags * width).ravel()
    kept = np.flatnonzero((plain & (table[IS_STORE] == 0)).take(loads))
    distances = kept // max(len(stores), 1)
    which = kept - distances * len(stores)
    opening = -(-ALIAS_WINDOW // width)
    return stores.take(which), loads.take(kept), distances, lags.take(kept).astype(np.int64), opening.take(which)


def _count_middles(table: Ints, heads: Ints, aliased: Aliased) -> bool:
    """Counts the later trips of those runs. It returns False, with nothing counted, if that takes too much memory."""
    address, stride, size, site = (table[field] for field in (ADDRESS, STRIDE, SIZE, SITE))
    stores, loads, distances, lags, opening = _pairs(table, heads)
    drift = stride.take(loads) - stride.take(stores)
    apart = address.take(loads) - address.take(stores) + lags * stride.take(stores) + opening * drift
    trips = table[TRIPS].take(loads) - opening
    reach = size.take(loads) - 1
    phase, room = (apart + reach) & _LOW_BITS, size.take(stores) + reach  # they overlap if phase < room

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
    for waiting, times in ((steady, trips.take(steady) - overruled), (pairs, 1)):
        _add_pairs(
            aliased, site.take(loads[waiting]), site.take(stores[waiting]), times * table[WEIGHT].take(loads[waiting])
        )
    return True


def _meetings(phase: Ints, drift: Ints, room: Ints, trips: Ints) -> tuple[Ints, Ints] | None:
    """Returns each entry and trip below `trips` for which `(phase + trip * drift) % ALIAS_PERIOD < room`.

    It solves that by a modular inverse, and returns None if there are too many.
    """
    drift = drift | ALIAS_PERIOD
    step = drift & -drift  # the phase keeps its remainder by this, and takes each such value once in a period
    shift = np.bitwise_count(step - 1)
    values = (room - (phase & (step - 1)) + step - 1) >> shift
    entry = np.repeat(np.arange(len(phase)), values)
    odd = (drift >> shift) & _LOW_BITS
    inverse = odd * (2 - odd * odd)  # Newton's method, which doubles the 3 bits in which `odd` is its own inverse
    inverse = inverse * (2 - odd * inverse) & _LOW_BITS
    period = (ALIAS_PERIOD // step).take(entry)
    first = (ramps(values) - (phase >> shift).take(entry)) * inverse.take(entry) & (period - 1)
    counts = (trips.take(entry) - first + period - 1) // period
    if counts.sum() > _MOST_MEETINGS:
        return None
    return np.repeat(entry, counts), np.repeat(first, counts) + ramps(counts) * np.repeat(period, counts)
