"""What a level that classifies is asked: touches of its lines, and writes between them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.cache.touches import line_of, touches
from layoutviz.engine.numpy_helpers import Array, Ints, ramps, run_heads, starts_of
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk
from layoutviz.engine.streams.flushes import Flush, split_at_flushes
from layoutviz.engine.streams.runs import ADDRESS, IS_STORE, SITE, SIZE, STRIDE, Runs

Weights = int | Ints  # how many times each counts, or all do


def weights_at(weights: Weights, which: Ints) -> Weights:
    return weights if isinstance(weights, int) else weights.take(which)


def total(weights: Weights, count: int) -> int:
    return weights * count if isinstance(weights, int) else int(weights.sum())


@dataclass(frozen=True)
class Writes:
    """Stores, or write-backs from the level above. They dirty a line, but neither fetch it nor make it recent."""

    times: Ints  # how many touches come before each
    lines: Array
    weights: Weights = 1

    @staticmethod
    def join(parts: Sequence[Writes], offsets: Sequence[int]) -> Writes:
        return Writes(
            np.concatenate([part.times + offset for part, offset in zip(parts, offsets, strict=True)]),
            np.concatenate([part.lines for part in parts]),
            _joined_weights(parts),
        )


@dataclass(frozen=True)
class Traffic:
    lines: Array
    address: Array  # of the byte that is asked for, so that the right object gets the blame
    site: Array
    weights: Weights
    writes: Writes
    dropped: int = 0  # further touches, all hits
    flush: Flush | None = None  # it follows the writes, and comes with no touches

    @staticmethod
    def of_flush(flush: Flush, writes: Writes | None = None) -> Traffic:
        nothing = np.zeros(0, np.int64)
        return Traffic(nothing, nothing, nothing, 1, writes or Writes(nothing, nothing), flush=flush)

    def in_lines(self, old: int, new: int) -> Traffic:
        """For a level with another line size."""
        writes = self.writes
        if old == new:
            return self
        if not new % old:
            writes = Writes(writes.times, writes.lines // (new // old), writes.weights)
            return Traffic(self.lines // (new // old), self.address, self.site, self.weights, writes, flush=self.flush)
        (lines, own), (written, which) = _split(self.lines, old, new), _split(writes.lines, old, new)
        writes = Writes(np.searchsorted(own, writes.times.take(which)), written, weights_at(writes.weights, which))
        address = np.maximum(lines * new, self.lines.take(own).astype(np.int64) * old)
        return Traffic(lines, address, self.site.take(own), weights_at(self.weights, own), writes, flush=self.flush)


def _split(lines: Array, old: int, new: int) -> tuple[Ints, Ints]:
    """The new lines that each old one covers, and which that is."""
    starts = lines.astype(np.int64) * old
    first = line_of(starts, new)
    counts = line_of(starts + (old - 1), new) - first + 1
    own = np.repeat(np.arange(len(lines)), counts)
    return first.take(own) + ramps(counts), own


def traffic_of(stream: Iterable[Chunk | Runs], line: int, *, as_loads: bool = False) -> Iterator[Traffic]:
    """For a first level."""

    def made(lines: Array, address: Array, site: Array, is_store: Array, weights: Weights, dropped: int) -> Traffic:
        stores = np.flatnonzero(is_store[:0] if as_loads else is_store)
        return Traffic(lines, address, site, weights, Writes(stores + 1, lines.take(stores)), dropped)

    for piece in stream:
        if piece.flushes:
            for part in split_at_flushes(piece.chunk() if isinstance(piece, Runs) else piece):
                if isinstance(part, Flush):
                    yield Traffic.of_flush(part)
                else:
                    yield from traffic_of([part], line, as_loads=as_loads)
            continue
        if isinstance(piece, Runs):
            table = piece.table
            alignment = table[ADDRESS] | table[STRIDE] | line
            if (table[SIZE] <= alignment & -alignment).all():  # no access straddles two lines
                lines, address = _lines_and_addresses(piece, line)
                site, is_store = _sites_and_stores(piece)
                traffic = made(lines, address, site, is_store, piece.weights(), piece.dropped)
                yield _without_stays(traffic) if as_loads else traffic
                continue
            piece = piece.chunk()
        for number, (lines, parts) in enumerate(touches(piece, line)):
            weights = 1 if parts.weight is None else parts.weight
            yield made(lines, parts.address, parts.site, parts.is_store, weights, 0 if number else piece.dropped)


def _without_stays(loads: Traffic) -> Traffic:
    """A touch of the line just touched hits, and changes nothing. Where lines are pages, many are such."""
    moves = run_heads(loads.lines)
    if 8 * np.count_nonzero(moves) > 7 * len(moves):
        return loads
    kept = np.flatnonzero(moves)
    lines, address, site = (column.take(kept, mode="wrap") for column in (loads.lines, loads.address, loads.site))
    weights = weights_at(loads.weights, kept)
    dropped = loads.dropped + total(loads.weights, len(moves)) - total(weights, len(kept))
    return Traffic(lines, address, site, weights, loads.writes, dropped)


def _lines_and_addresses(runs: Runs, line: int) -> tuple[Array, Array]:
    low, high = runs.reach
    if low >= 0 and high < 1 << 31 and line.bit_count() == 1:
        address = runs.columns(ADDRESS, dtype=np.int32)[0]
        return address >> line.bit_length() - 1, address
    address = runs.columns(ADDRESS)[0]
    return line_of(address, line), address


def _sites_and_stores(runs: Runs) -> tuple[Array, Array]:
    """One narrow column holds both, since unrolling costs more than taking them apart."""
    table = runs.table.copy()
    table[SITE] += table[SITE] + table[IS_STORE]
    both = Runs(table).columns(SITE, dtype=np.min_scalar_type(-1 - int(table[SITE].max(initial=0))).type)[0]
    return both >> 1, (both & 1).astype(bool)


def joined(stream: Iterable[Traffic]) -> Iterator[Traffic]:
    """Each stretch costs a fixed time, so small ones are joined."""
    held: list[Traffic] = []
    count = 0
    for traffic in stream:
        if traffic.flush:
            if count:
                yield _join(held)
            yield traffic
            held, count = [], 0
            continue
        held.append(traffic)
        if (count := count + len(traffic.lines) + len(traffic.writes.lines)) >= 3 * CHUNK_ACCESSES // 2:
            yield _join(held)
            held, count = [], 0
        elif len(held) > 64:
            held = [_join(held)]
    if count:
        yield _join(held)


def _join(parts: Sequence[Traffic]) -> Traffic:
    if len(parts) == 1:
        return parts[0]
    offsets = starts_of(np.array([len(part.lines) for part in parts])).tolist()
    return Traffic(
        np.concatenate([part.lines for part in parts]),
        np.concatenate([part.address for part in parts]),
        np.concatenate([part.site for part in parts]),
        _joined_weights(parts),
        Writes.join([part.writes for part in parts], offsets),
    )


def _joined_weights(parts: Sequence[Traffic | Writes]) -> Weights:
    parts = [part for part in parts if len(part.lines)]
    constants = {part.weights if isinstance(part.weights, int) else None for part in parts}
    if len(constants) > 1 or None in constants:
        return np.concatenate([np.broadcast_to(part.weights, len(part.lines)) for part in parts])
    return next(iter(constants), None) or 1
