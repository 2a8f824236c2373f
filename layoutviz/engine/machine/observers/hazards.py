"""What costs time in a trace besides misses, and how each access moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from layoutviz.engine.machine.cache.touches import line_of
from layoutviz.engine.machine.observers.store_aliasing import (
    WIDEST_PLAIN_ACCESS,
    aliased_loads,
    in_weighted_blocks,
    without_later_periods,
)
from layoutviz.engine.numpy_helpers import Ints, ramps, run_heads, stable_order, tallied
from layoutviz.engine.streams.runs import ADDRESS, SITE, SIZE, STRIDE, TRIPS, WEIGHT, Runs
from layoutviz.engine.streams.series import Folded, Series

_STENCIL_REACH = 8
_STRIDE_SAMPLE = 20_000


@dataclass(frozen=True)
class Walk:
    """An access's usual step in bytes, and how many addresses it visits by such steps in a row."""

    stride: int
    length: int


@dataclass(frozen=True)
class Hazards:
    aliased: Counter[tuple[int, int]]  # by the load's site and the store's
    straddles: Counter[int]
    executions: Counter[int]
    bytes: Counter[int]
    walks: dict[int, Walk]  # from each site's first executions
    # In an estimate, by how much those counts may be off.
    aliased_errors: Counter[tuple[int, int]] = field(default_factory=Counter)
    straddle_errors: Counter[int] = field(default_factory=Counter)


def find_hazards(stream: Iterable[Folded], line_bytes: int, *, aliasing: bool, walks: bool = True) -> Hazards:
    found, samples = Hazards(Counter(), Counter(), Counter(), Counter(), {}), _Samples()

    def counted(blocks: Iterable[Runs]) -> Iterator[Runs]:
        for block in blocks:
            table = block.table
            times = table[TRIPS] * table[WEIGHT]
            _add(found.executions, table[SITE], times)
            _add(found.bytes, table[SITE], times * table[SIZE])
            _add(found.straddles, *_straddles(table, line_bytes))
            if aliasing:
                yield block

    sampled = without_later_periods(map(samples.take_from, stream) if walks else stream, line_bytes)
    found.aliased.update(aliased_loads(counted(in_weighted_blocks(sampled) if aliasing else sampled)))
    found.walks.update(samples.walks())
    return found


def accesses_for_walk(spacing: float) -> int:
    """Returns the accesses from which a walk is taken, for a site that makes one in every `spacing`."""
    return int(_STRIDE_SAMPLE * spacing)


def find_walks(runs: Runs) -> dict[int, Walk]:
    """Returns each site's walk, from its first executions in `runs`."""
    samples = _Samples()
    samples.take_from(runs)
    return samples.walks()


def _add(counter: Counter[int], sites: Ints, amounts: Ints) -> None:
    sites, totals = tallied(sites, amounts)
    counter.update(dict(zip(sites.tolist(), totals.tolist(), strict=True)))


def _straddles(table: Ints, line: int) -> tuple[Ints, Ints]:
    """Sites and counts. A row's place in its line repeats within `line` trips, so one period stands for all."""
    alignment = table[ADDRESS] | table[STRIDE] | line
    size = table[SIZE]
    table = table[:, np.flatnonzero((size > alignment & -alignment) & (size <= min(line, WIDEST_PLAIN_ACCESS)))]
    period = line // np.gcd(table[STRIDE], line)
    counts, rows = np.zeros(len(period), np.int64), np.arange(len(period))
    for trip in range(int(np.minimum(period, table[TRIPS]).max(initial=0))):
        rows = rows[(trip < period[rows]) & (trip < table[TRIPS, rows])]
        address = table[ADDRESS, rows] + trip * table[STRIDE, rows]
        own = rows[line_of(address, line) != line_of(address + table[SIZE, rows] - 1, line)]
        counts[own] += -((trip - table[TRIPS, own]) // period[own])
    return table[SITE], counts * table[WEIGHT]


class _Samples:
    """The first addresses of each site."""

    def __init__(self) -> None:
        self.parts: dict[int, list[Ints]] = {}
        self._wanted = np.zeros(0, np.int64)

    def walks(self) -> dict[int, Walk]:
        return {site: walk for site, parts in self.parts.items() if (walk := _walk(np.concatenate(parts)))}

    def take_from(self, piece: Folded) -> Folded:
        for runs in piece.unrolled() if isinstance(piece, Series) else [piece]:
            if not self._take(runs):
                break
        return piece

    def _take(self, runs: Runs) -> bool:
        """Whether it had anything that was still wanted."""
        sites = runs.table[SITE]
        if (more := int(sites.max(initial=0)) + 1 - len(self._wanted)) > 0:
            self._wanted = np.append(self._wanted, np.full(more, _STRIDE_SAMPLE))
        rows = np.flatnonzero(self._wanted.take(sites))
        rows = rows[stable_order(sites.take(rows))]
        for own in np.split(rows, np.flatnonzero(run_heads(sites.take(rows))))[1:]:
            site = int(sites[own[0]])
            wanted = int(self._wanted[site])
            self.parts.setdefault(site, []).append(addresses := _first_addresses(runs, own[:wanted], wanted))
            self._wanted[site] -= len(addresses)
        return len(rows) > 0


def _first_addresses(runs: Runs, rows: Ints, most: int) -> Ints:
    """Of those rows, in the order in which they are accessed."""
    table = runs.table
    if len(runs) == runs.rows:
        return np.asarray(table[ADDRESS].take(rows))
    firsts = np.flatnonzero(run_heads(np.searchsorted(runs.heads, rows, side="right")))
    widths = np.diff(firsts, append=len(rows))
    lengths = np.diff(np.minimum(np.cumsum(widths * table[TRIPS, rows[firsts]]), most), prepend=0)
    trip, column = np.divmod(ramps(lengths), np.repeat(widths, lengths))
    rows = rows[np.repeat(firsts, lengths) + column]
    return np.asarray(table[ADDRESS, rows] + trip * table[STRIDE, rows])


def _walk(addresses: Ints) -> Walk | None:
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
    return Walk(stride, len(np.unique(addresses[breaks[longest] : breaks[longest + 1]])))
