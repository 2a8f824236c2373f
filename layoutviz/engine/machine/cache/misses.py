"""Counts accesses and misses alone, from nothing but line numbers."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.cache.footprint import Footprint
from layoutviz.engine.machine.cache.level import LevelCounts
from layoutviz.engine.machine.cache.moved import moved, repeats
from layoutviz.engine.machine.cache.policies import EMPTY, in_time, sets_for
from layoutviz.engine.machine.cache.touches import line_of, touches
from layoutviz.engine.machine.short_cuts.periods import Move
from layoutviz.engine.numpy_helpers import Array, Ints, ramps
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk
from layoutviz.engine.streams.flushes import Flush, split_at_flushes
from layoutviz.engine.streams.runs import ADDRESS, SIZE, STRIDE, Runs
from layoutviz.targets.model import CacheLevel


@dataclass(frozen=True)
class Lines:
    """Touches, in order."""

    lines: Array
    weights: int | Ints = 1  # how many times each counts
    dropped: int = 0  # further touches, all hits
    flush: Flush | None = None  # it comes with no touches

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
        is_narrow = line.bit_count() == 1 and piece.max() < 1 << 31
        yield Lines(piece.astype(np.int32) >> line.bit_length() - 1 if is_narrow else line_of(piece, line))
        return
    if piece.flushes:
        for part in split_at_flushes(piece.chunk() if isinstance(piece, Runs) else piece):
            if isinstance(part, Flush):
                yield Lines(np.zeros(0, np.int64), flush=part)
            else:
                yield from lines_of(part, line)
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


class _Level:
    """Sets do not affect each other. So where the sets of the levels below subdivide its own, order matters only
    within a set, and its misses go on as they are, by set.
    """

    def __init__(self, level: CacheLevel, following: CacheLevel, *, keeps_order: bool) -> None:
        self.geometry, self.following, self.sets = level, following, sets_for(level)
        self.counts, self.keeps_order = LevelCounts(level.name), keeps_order
        self._fills: list[Array] | None = None

    def record_fills(self) -> list[Array]:
        """From now on the lines that go into empty ways are added to this list, each set's in order."""
        self._fills = []
        return self._fills

    def misses(self, stream: Iterable[Lines]) -> Iterator[Lines]:
        for asked in _joined(stream):
            if asked.flush:
                if asked.flush.empties(self.geometry):
                    self.sets.invalidate(asked.flush.line_in(self.geometry))
                yield asked
                continue
            with_order = self.keeps_order or not isinstance(asked.weights, int)
            lines, positions, victims = self.sets.missed(self.sets.grouped(asked.lines, with_order=with_order))
            if self._fills is not None and victims.min(initial=0) == EMPTY:
                self._fills.append(lines[victims == EMPTY])
            if self.keeps_order:
                lines = asked.lines.take(positions := in_time(positions, len(asked.lines)))
            missed = Lines(lines, asked.weights_at(positions))
            self.counts.accesses += asked.count
            self.counts.misses += missed.count
            yield _in_lines_of(missed, self.geometry.line, self.following.line)

    def mark(self) -> tuple[Array, LevelCounts]:
        return self.sets.lines.copy(), replace(self.counts)

    def repeats(self, mark: tuple[Array, LevelCounts], move: Move, most: int) -> int:
        return most * repeats(mark[0], self.sets.lines, move, most)

    def skip(self, mark: tuple[Array, LevelCounts], move: Move, periods: int) -> None:
        self.sets.lines = moved(self.sets.lines, move, periods)
        self.counts.repeat(mark[1], periods)


class MissCounter:
    def __init__(
        self, levels: Sequence[CacheLevel], *, keeps_order: bool = False, with_footprint: bool = False
    ) -> None:
        self.footprint = Footprint(levels[-1]) if with_footprint else None
        self.levels = [
            _Level(level, following, keeps_order=keeps_order or not _nested(levels[depth:]))
            for depth, (level, following) in enumerate(zip(levels, [*levels[1:], levels[-1]], strict=True))
        ]

    @property
    def states(self) -> list[Array]:
        return [level.sets.lines for level in self.levels]

    def asked_of_last(self, pieces: Iterable[Piece]) -> Iterator[Lines]:
        stream: Iterator[Lines] = (lines for piece in pieces for lines in lines_of(piece, self.levels[0].geometry.line))
        for level in self.levels[:-1]:
            stream = level.misses(stream)
        return stream

    def warm(self, pieces: Iterable[Piece]) -> None:
        """All levels but the last, without counting."""
        deque(self.asked_of_last(pieces), 0)
        for level in self.levels:
            level.counts = LevelCounts(level.counts.name)

    def count(self, pieces: Iterable[Piece]) -> list[LevelCounts]:
        """Returns the counts so far."""
        for missed in self.levels[-1].misses(self.asked_of_last(pieces)):
            if self.footprint:
                self.footprint.touch(missed.lines)
        return [level.counts for level in self.levels]


def _nested(levels: Sequence[CacheLevel]) -> bool:
    return all(own.line == levels[0].line and not own.sets % levels[0].sets for own in levels[1:])


def asked_of_last(pieces: Iterable[Piece], levels: Sequence[CacheLevel]) -> Iterator[Lines]:
    """What reaches the last of these levels, in order."""
    return (asked for asked in MissCounter(levels, keeps_order=True).asked_of_last(pieces) if not asked.flush)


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
        if lines.flush:
            if count:
                yield _join(held)
            yield lines
            held, count = [], 0
            continue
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
