"""What costs time in a trace besides misses, and how each access moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.arrays import Ints, run_heads, stable_order
from layoutviz.engine.cache.touches import line_of
from layoutviz.engine.chunk import Chunk
from layoutviz.engine.runs import Runs, in_pieces

ALIAS_PERIOD = 4096
ALIAS_WINDOW = 16  # a store counts as still in flight for this many accesses
_WIDEST_PLAIN_ACCESS = 64  # anything longer is a bulk operation
_STENCIL_REACH = 8
_STRIDE_SAMPLE = 20_000


def aliased_loads(chunks: Iterable[Chunk]) -> Iterator[tuple[Ints, Ints]]:
    """The sites of loads that overlap a recent store in their low 12 address bits alone, and of those stores."""
    recent = Chunk.join([])
    for fresh in chunks:
        chunk = Chunk.join([recent, fresh])
        plain = chunk.size <= _WIDEST_PLAIN_ACCESS
        size, low = chunk.size.astype(np.uint16), chunk.address.astype(np.uint16)
        is_store, waiting = chunk.is_store & plain, ~chunk.is_store & plain
        waiting[: len(recent)] = False
        last_byte, reach = low + size - np.uint16(1), size - np.uint16(1)
        for back in range(1, min(ALIAS_WINDOW + 1, len(chunk)) if is_store.any() else 0):
            overlaps = (last_byte[back:] - low[:-back]) & np.uint16(ALIAS_PERIOD - 1) < size[:-back] + reach[back:]
            stores = np.flatnonzero(overlaps & is_store[:-back] & waiting[back:])
            waiting[stores + back] = False  # the nearest matching store decides
            stores = stores[np.abs(chunk.address[stores + back] - chunk.address[stores]) > _WIDEST_PLAIN_ACCESS]
            if len(stores):
                yield chunk.site[stores + back], chunk.site[stores]
        recent = chunk[-ALIAS_WINDOW:]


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


def find_hazards(stream: Iterable[Runs], line_bytes: int, *, aliasing: bool) -> Hazards:
    chunks = map(Runs.chunk, in_pieces(stream))
    found = Hazards(Counter(), Counter(), Counter(), Counter(), {})
    samples: dict[int, list[Ints]] = {}

    def counted() -> Iterator[Chunk]:
        for chunk in chunks:
            spans = line_of(chunk.address, line_bytes) != line_of(chunk.address + chunk.size - 1, line_bytes)
            _add(
                found.straddles, np.bincount(chunk.site[spans & (chunk.size <= min(line_bytes, _WIDEST_PLAIN_ACCESS))])
            )
            _add(found.bytes, np.bincount(chunk.site, chunk.size).astype(np.int64))
            counts = np.bincount(chunk.site)
            if wanting := [site for site in np.flatnonzero(counts).tolist() if found.executions[site] < _STRIDE_SAMPLE]:
                by_site = np.split(chunk.address[stable_order(chunk.site)], np.cumsum(counts))
                for site in wanting:
                    samples.setdefault(site, []).append(by_site[site][:_STRIDE_SAMPLE].copy())
            _add(found.executions, counts)
            yield chunk

    for loads, stores in aliased_loads(counted() if aliasing else (chunk[:0] for chunk in counted())):
        pairs, times = np.unique(loads << 32 | stores, return_counts=True)
        found.aliased.update({divmod(int(pair), 1 << 32): int(count) for pair, count in zip(pairs, times, strict=True)})
    found.walks.update({site: walk for site, parts in samples.items() if (walk := _walk(np.concatenate(parts)))})
    return found


def _add(counter: Counter[int], counts: Ints) -> None:
    counter.update({site: int(counts[site]) for site in np.flatnonzero(counts).tolist()})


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
