"""Counts accesses and misses alone, from nothing but line numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from layoutviz.engine.arrays import Array, Ints, ramps
from layoutviz.engine.cache.level import LevelCounts
from layoutviz.engine.cache.policies import Grouped, in_time, sets_for
from layoutviz.engine.cache.touches import line_of, touches
from layoutviz.engine.chunk import CHUNK_ACCESSES, Chunk
from layoutviz.engine.runs import ADDRESS, SIZE, STRIDE, Runs
from layoutviz.engine.threads import mapped
from layoutviz.targets.model import CacheLevel


@dataclass(frozen=True)
class Lines:
    """Touches, in order."""

    lines: Array
    weights: int | Ints = 1  # how many times each counts
    dropped: int = 0  # further touches, all hits

    @property
    def count(self) -> int:
        return self.dropped + (
            self.weights * len(self.lines) if isinstance(self.weights, int) else int(self.weights.sum())
        )

    def weights_at(self, which: Ints | None) -> int | Ints:
        return self.weights if isinstance(self.weights, int) or which is None else self.weights.take(which)


Piece = Chunk | Runs | Ints  # the last: addresses of single bytes


def lines_of(piece: Piece, line: int) -> Iterator[Lines]:
    if isinstance(piece, np.ndarray):
        yield Lines(line_of(piece.astype(np.int64, copy=False), line))
        return
    if isinstance(piece, Runs):
        alignment = piece.table[ADDRESS] | piece.table[STRIDE] | line
        if (piece.table[SIZE] <= alignment & -alignment).all():  # no access straddles two lines
            low, high = piece.reach
            if low >= 0 and high < 1 << 31 and line.bit_count() == 1:
                lines = piece.columns(ADDRESS, dtype=np.int32)[0] >> line.bit_length() - 1
            else:
                lines = line_of(piece.columns(ADDRESS)[0], line)
            yield Lines(lines, piece.weights(), piece.dropped)
            return
        piece = piece.chunk()
    for number, (lines, parts) in enumerate(touches(piece, line)):
        yield Lines(lines, 1 if parts.weight is None else parts.weight, 0 if number else piece.dropped)


class _Counter:
    """One level. Sets do not affect each other, so where the next level's sets subdivide its own, order is needed
    only within a set, and misses go on as they are, by set.
    """

    def __init__(self, level: CacheLevel, following: CacheLevel | None, *, keeps_order: bool) -> None:
        self.level, self.following, self.sets = level, following, sets_for(level)
        self.counts, self.keeps_order = LevelCounts(level.name), keeps_order

    def prepared(self, asked: Lines) -> tuple[Lines, Grouped]:
        with_order = self.keeps_order or not isinstance(asked.weights, int)
        return asked, self.sets.grouped(asked.lines, with_order=with_order)

    def misses(self, stream: Iterable[tuple[Lines, Grouped]]) -> Iterator[Lines]:
        for asked, grouped in stream:
            lines, positions, _ = self.sets.missed(grouped)
            if self.keeps_order:
                lines = asked.lines.take(positions := in_time(positions, len(asked.lines)))
            missed = Lines(lines, asked.weights_at(positions))
            self.counts.accesses += asked.count
            self.counts.misses += missed.count
            yield _in_lines_of(missed, self.level.line, (self.following or self.level).line)


def _through(
    pieces: Iterable[Piece], levels: Sequence[CacheLevel], count: int, *, threads: bool
) -> tuple[list[_Counter], Iterator[Lines]]:
    """The first `count` levels, and what they let through."""
    counters = [
        _Counter(
            level, next(iter(levels[depth + 1 :]), None), keeps_order=count < len(levels) or not _nested(levels[depth:])
        )
        for depth, level in enumerate(levels[:count])
    ]
    first = counters[0]

    def prepared(piece: Piece) -> list[tuple[Lines, Grouped]] | Iterator[tuple[Lines, Grouped]]:
        found = map(first.prepared, lines_of(piece, first.level.line))
        return list(found) if threads and _is_bounded(piece, first.level.line) else found

    stream = first.misses(chain.from_iterable(mapped(prepared, pieces) if threads else map(prepared, pieces)))
    for counter in counters[1:]:
        stream = counter.misses(map(counter.prepared, _joined(stream)))
    return counters, stream


def _nested(levels: Sequence[CacheLevel]) -> bool:
    return all(own.line == levels[0].line and not own.sets % levels[0].sets for own in levels[1:])


def _is_bounded(piece: Piece, line: int) -> bool:
    """One `memset` can touch millions of lines."""
    return isinstance(piece, np.ndarray) or (piece.table[SIZE] if isinstance(piece, Runs) else piece.size).max() <= line


def count_misses(pieces: Iterable[Piece], levels: Sequence[CacheLevel], *, threads: bool) -> list[LevelCounts]:
    counters, stream = _through(pieces, levels, len(levels), threads=threads)
    for _ in stream:
        pass
    return [counter.counts for counter in counters]


def asked_of_last(pieces: Iterable[Piece], levels: Sequence[CacheLevel]) -> Iterator[Lines]:
    """What reaches the last of these levels, in order."""
    if len(levels) == 1:
        return (lines for piece in pieces for lines in lines_of(piece, levels[0].line))
    return _through(pieces, levels, len(levels) - 1, threads=False)[1]


def _in_lines_of(missed: Lines, old: int, new: int) -> Lines:
    if not new % old:
        return missed if new == old else Lines(missed.lines // (new // old), missed.weights)
    starts = missed.lines.astype(np.int64) * old
    first = line_of(starts, new)
    counts = line_of(starts + (old - 1), new) - first + 1
    weights = missed.weights if isinstance(missed.weights, int) else np.repeat(missed.weights, counts)
    return Lines(np.repeat(first, counts) + ramps(counts), weights)


def _joined(stream: Iterable[Lines]) -> Iterator[Lines]:
    held: list[Lines] = []
    count = 0
    for lines in stream:
        held.append(lines)
        if (count := count + len(lines.lines)) >= 2 * CHUNK_ACCESSES:
            yield _join(held)
            held, count = [], 0
    if count:
        yield _join(held)


def _join(parts: list[Lines]) -> Lines:
    if len(parts) == 1:
        return parts[0]
    weights = parts[0].weights
    if not all(
        isinstance(part.weights, int) and isinstance(weights, int) and part.weights == weights for part in parts
    ):
        weights = np.concatenate([np.broadcast_to(part.weights, len(part.lines)) for part in parts])
    return Lines(np.concatenate([part.lines for part in parts]), weights, sum(part.dropped for part in parts))
