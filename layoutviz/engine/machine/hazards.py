"""What costs time in a trace besides misses, and how each access moves."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from math import gcd
from typing import TypeVar

import numpy as np

from layoutviz.engine.kernel.kernel import MOST_THREADS
from layoutviz.engine.loops import compiled_loop
from layoutviz.engine.machine.aliasing import (
    ALIAS_WINDOW,
    WIDEST_PLAIN_ACCESS,
    Aliased,
    aliased_loads,
    in_weighted_blocks,
    without_later_periods,
)
from layoutviz.engine.machine.indexing import lines_spanned
from layoutviz.engine.machine.prefetching import Unforeseen, unforeseen_shares
from layoutviz.engine.numpy_helpers import (
    Ints,
    distinct,
    no_ints,
    positions_by_key,
    ramps,
    run_heads,
    tallied,
)
from layoutviz.engine.streams.by_thread import one_thread_at_a_time
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import ADDRESS, SITE, SIZE, STRIDE, THREAD, TRIPS, WEIGHT, Runs
from layoutviz.engine.streams.series import Folded, by_regularity, unrolled

_STENCIL_REACH = 8  # strides
_WORD_BYTES = 8
_SHORT_WALK = 8  # addresses
_LEAST_JUMP = 128  # bytes
_STRIDE_SAMPLE = 20_000  # accesses of each site

_Piece = TypeVar("_Piece", bound=Folded)


@dataclass(frozen=True)
class AccessWalk:
    """An access's usual step in bytes, and how many addresses it visits by such steps in a row."""

    stride: int
    length: int
    # If it is short, and the loop round it jumps too, as over three planes for each pixel of a column: the two as one
    # walk, with the step that all their addresses have in common.
    with_outer_loop: AccessWalk | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Hazards:
    """Counts by site: loads that wait for 4K aliasing, accesses that straddle two lines, and all accesses."""

    aliased: Aliased
    straddles: Counter[int]
    executions: Counter[int]
    bytes: Counter[int]
    walks: dict[int, AccessWalk]  # from each site's first executions
    # Likewise: how much of its way the prefetchers would miss.
    unforeseen: dict[int, Unforeseen] = field(default_factory=dict, compare=False)
    by_thread: Counter[tuple[int, int]] = field(default_factory=Counter, compare=False)  # executions by site, thread
    # In an estimate, by how much those counts may be off.
    aliased_errors: Counter[tuple[int, int]] = field(default_factory=Counter)
    straddle_errors: Counter[int] = field(default_factory=Counter)

    def walk_of(self, site: int) -> AccessWalk | None:
        """Returns how a site goes through memory. A copy of each row in turn is one stream, and jumps nowhere."""
        walk, size = self.walks.get(site), self.bytes[site] // max(self.executions[site], 1)
        if walk and size > WIDEST_PLAIN_ACCESS and 2 * size >= abs(walk.stride):
            return AccessWalk(_WORD_BYTES, walk.length * size // _WORD_BYTES)
        return walk


def find_hazards(stream: Iterable[Folded], line_bytes: int, *, aliasing: bool, walks: bool = True) -> Hazards:
    """Counts the hazards of a stream without unrolling its loops. It needs no cache, and takes each thread alone."""
    hazards, samples = Hazards(Counter(), Counter(), Counter(), Counter(), {}), _FirstAddresses()

    def counted_loops(blocks: Iterable[Runs]) -> Iterator[Runs]:
        for block in blocks:
            table = block.table
            times = table[TRIPS] * table[WEIGHT]
            if not times.any():  # it only leads in to a thread's stretch
                yield block
                continue
            _add(hazards.executions, table[SITE], times)
            keys, totals = tallied(table[SITE] * MOST_THREADS + table[THREAD], times)
            for key, total in zip(keys.tolist(), totals.tolist(), strict=True):
                hazards.by_thread[divmod(key, MOST_THREADS)] += total
            _add(hazards.bytes, table[SITE], times * table[SIZE])
            _add(hazards.straddles, *_straddles(block, line_bytes))
            yield block

    def counted_singles(pieces: Iterable[Runs]) -> Iterator[Runs]:
        for piece in pieces:
            sites = _count_singles(piece.chunk(), line_bytes, hazards)
            yield samples.take_from(piece) if walks and samples.wants_any(sites) else piece

    def counted() -> Iterator[Runs]:
        for is_irregular, pieces in by_regularity(one_thread_at_a_time(stream, ALIAS_WINDOW)):
            if is_irregular:
                yield from counted_singles(unrolled(pieces))
                continue
            blocks = without_later_periods(map(samples.take_from, pieces) if walks else pieces, line_bytes)
            yield from counted_loops(in_weighted_blocks(blocks) if aliasing else blocks)

    if aliasing:
        hazards.aliased.update(aliased_loads(counted()))
    else:
        deque(counted(), maxlen=0)
    hazards.walks.update(samples.walks())
    hazards.unforeseen.update(samples.unforeseen(line_bytes))
    return hazards


def accesses_for_walk(spacing: float) -> int:
    """Returns the accesses from which a walk is taken, for a site that makes one in every `spacing`."""
    return int(_STRIDE_SAMPLE * spacing)


def find_walks(runs: Runs) -> dict[int, AccessWalk]:
    """Returns each site's walk, from its first executions in `runs`."""
    samples = _FirstAddresses()
    for piece in one_thread_at_a_time([runs]):
        samples.take_from(piece)
    return samples.walks()


def _add(counter: Counter[int], sites: Ints, amounts: Ints) -> None:
    sites, totals = tallied(sites, amounts)
    counter.update(dict(zip(sites.tolist(), totals.tolist(), strict=True)))


def _count_singles(chunk: Chunk, line_bytes: int, hazards: Hazards) -> Ints:
    """Adds all but the aliasing of one thread's accesses that have no weights, and returns their distinct sites."""
    totals = np.zeros((int(chunk.site.max()) + 1, 3), np.int64)
    columns = map(np.ascontiguousarray, (chunk.address, chunk.size, chunk.site))
    compiled_loop("add_up_sites")(len(chunk), *columns, line_bytes, totals)
    sites, thread = np.flatnonzero(totals[:, 0]), 0 if chunk.thread is None else int(chunk.thread[0])
    for site, (executions, size, straddles) in zip(sites.tolist(), totals[sites].tolist(), strict=True):
        hazards.executions[site] += executions
        hazards.by_thread[site, thread] += executions
        hazards.bytes[site] += size
        if straddles:
            hazards.straddles[site] += straddles
    return sites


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

    def unforeseen(self, line_bytes: int) -> dict[int, Unforeseen]:
        return {site: unforeseen_shares(np.concatenate(parts), line_bytes) for site, parts in self.parts.items()}

    def wants_any(self, sites: Ints) -> bool:
        return bool(sites.max() >= len(self._wanted) or self._wanted.take(sites).any())

    def take_from(self, piece: _Piece) -> _Piece:
        """Notes the addresses that are still wanted, and returns the piece."""
        for runs in unrolled([piece]):
            if not (runs.weighted_length and self._take(runs)):
                break
        return piece

    def _take(self, runs: Runs) -> bool:
        """Tells whether the runs had anything that was still wanted."""
        sites = runs.by_row(SITE)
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
    if len(runs) == runs.rows:
        return runs.by_row(ADDRESS).take(rows)
    table = runs.table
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
    walk = AccessWalk(stride, len(distinct(addresses[breaks[longest] : breaks[longest + 1]])))
    if walk.length > _SHORT_WALK or abs(stride) < _LEAST_JUMP:
        return walk
    outer = _walk(addresses[breaks[:-1]])
    if outer is None or (common_step := gcd(stride, outer.stride)) < _LEAST_JUMP:
        return walk
    return replace(walk, with_outer_loop=AccessWalk(common_step, walk.length * outer.length))
