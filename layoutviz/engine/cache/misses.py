"""Counts accesses and misses alone, from nothing but line numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from layoutviz.engine.arrays import Array, Ints, ramps
from layoutviz.engine.cache.level import LevelCounts
from layoutviz.engine.cache.policies import Grouped, sets_for
from layoutviz.engine.cache.touches import line_of, touches
from layoutviz.engine.chunk import CHUNK_ACCESSES, Chunk
from layoutviz.engine.runs import ADDRESS, SIZE, STRIDE, Runs
from layoutviz.engine.threads import ahead
from layoutviz.targets.model import CacheLevel


@dataclass(frozen=True)
class Lines:
    """Touches, in order."""

    lines: Array
    weights: int | Ints = 1  # how many times each counts
    dropped: int = 0  # further touches, all hits

    def count(self, which: Ints | None = None) -> int:
        if isinstance(self.weights, int):
            return self.weights * len(self.lines if which is None else which)
        return int((self.weights if which is None else self.weights.take(which)).sum())

    def take(self, which: Ints) -> Lines:
        return Lines(
            self.lines.take(which), self.weights if isinstance(self.weights, int) else self.weights.take(which)
        )


def lines_of(stream: Iterable[Chunk | Runs], line: int) -> Iterator[Lines]:
    for piece in stream:
        if isinstance(piece, Runs):
            alignment = piece.table[ADDRESS] | piece.table[STRIDE] | line
            if (piece.table[SIZE] <= alignment & -alignment).all():  # no access straddles two lines
                yield Lines(line_of(piece.columns(ADDRESS)[0], line), piece.weights(), piece.dropped)
                continue
            piece = piece.chunk()
        for number, (lines, parts) in enumerate(touches(piece, line)):
            yield Lines(lines, 1 if parts.weight is None else parts.weight, 0 if number else piece.dropped)


def count_misses(stream: Iterable[Lines], levels: Sequence[CacheLevel], *, threads: bool) -> list[LevelCounts]:
    counts = [LevelCounts(level.name) for level in levels]
    for depth, level in enumerate(levels):
        following = levels[depth + 1] if depth + 1 < len(levels) else None
        stream = _level(stream, level, counts[depth], following, threads)
    for _ in stream:
        pass
    return counts


def asked_of_last(stream: Iterable[Lines], levels: Sequence[CacheLevel]) -> Iterable[Lines]:
    """What reaches the last of these levels."""
    for level, following in pairwise(levels):
        stream = _level(stream, level, LevelCounts(level.name), following, threads=False)
    return stream


def _level(
    stream: Iterable[Lines], level: CacheLevel, counts: LevelCounts, following: CacheLevel | None, threads: bool
) -> Iterator[Lines]:
    sets = sets_for(level)
    # Sorting by set needs no state, so it can run ahead.
    prepared: Iterator[tuple[Lines, Grouped]] = ((own, sets.grouped(own.lines)) for own in _joined(stream))
    for asked, grouped in ahead(prepared) if threads else prepared:
        counts.accesses += asked.count() + asked.dropped
        if following is None and isinstance(asked.weights, int):
            counts.misses += asked.weights * sets.count_misses(grouped)
            continue
        missed = asked.take(sets.misses(grouped))
        counts.misses += missed.count()
        if following:
            yield _in_lines_of(missed, level.line, following.line)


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
        if (count := count + len(lines.lines)) >= CHUNK_ACCESSES:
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
