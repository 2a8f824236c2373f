"""A form of a stream in which an outer loop is one entry, and how to find accesses by their number in such a stream."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.runs import ADDRESS, WEIGHT, Runs, SingleAccesses

_ROWS_AT_ONCE = 1 << 15
_LEAST_IRREGULAR = 1 << 12  # accesses; fewer may be the glue between loops, and part of their pattern


@dataclass(frozen=True)
class Series:
    """Copies of some runs, in which each row's address moves on by a fixed amount from copy to copy."""

    body: Runs  # the first copy
    shifts: Ints  # bytes, for each of its rows
    copies: int

    def __len__(self) -> int:
        return len(self.body) * self.copies

    def part(self, first: int, count: int, weight: int = 1) -> Series:
        """Returns `count` copies from number `first` on, whose accesses count `weight` times as much."""
        table = self.body.table.copy()
        table[ADDRESS] += first * self.shifts
        table[WEIGHT] *= weight
        return Series(Runs(table), self.shifts, count)

    def by_thread(self, thread: int) -> Series:
        return Series(self.body.by_thread(thread), self.shifts, self.copies)

    def unrolled(self) -> Iterator[Runs]:
        """Yields its copies, several at a time."""
        most = max(_ROWS_AT_ONCE // self.body.rows, 1)
        for first in range(0, self.copies, most):
            numbers = np.arange(first, min(first + most, self.copies))
            table = np.tile(self.body.table, len(numbers))
            table[ADDRESS] += np.outer(numbers, self.shifts).ravel()
            yield Runs(table)

    def between(self, start: int, stop: int) -> Iterator[Folded]:
        """Yields the accesses from number `start` up to `stop`. Whole copies stay a series."""
        while start < stop:
            copy, offset = divmod(start, len(self.body))
            whole = 0 if offset else (stop - start) // len(self.body)
            piece = self.part(copy, whole) if whole else self.part(copy, 1).body[offset : offset + stop - start]
            start += len(piece)
            yield piece


Folded = Runs | Series  # a piece of a stream whose loops are not unrolled


def unrolled(stream: Iterable[Folded]) -> Iterator[Runs]:
    """Yields the same accesses with each series written out as runs."""
    for piece in stream:
        if isinstance(piece, Series):
            yield from piece.unrolled()
        else:
            yield piece


def by_regularity(stream: Iterable[Folded]) -> Iterator[tuple[bool, Iterator[Folded]]]:
    """Groups the pieces by whether they are irregular: so many single accesses that no pattern is worth looking for."""
    return groupby(stream, lambda piece: isinstance(piece, SingleAccesses) and len(piece) >= _LEAST_IRREGULAR)


def folded_between(stream: Iterable[Folded], start: int, stop: int) -> Iterator[Folded]:
    """Yields the accesses from number `start` up to `stop`, without expanding what lies before them."""
    for piece in stream:
        if start < len(piece):
            if isinstance(piece, Series):
                yield from piece.between(max(start, 0), min(stop, len(piece)))
            else:
                yield piece[max(start, 0) : stop]
        start, stop = start - len(piece), stop - len(piece)
        if stop <= 0:
            return


def between(stream: Iterable[Folded], start: int, stop: int) -> Iterator[Runs]:
    """Yields the accesses from number `start` up to `stop`, as runs."""
    return unrolled(folded_between(stream, start, stop))


def stretches(stream: Iterable[Folded], starts: Sequence[int], count: int) -> Iterator[Runs]:
    """Yields `count` accesses from each start, in one pass. The starts must rise; the stretches may overlap."""
    if not starts:
        return
    parts: list[list[Runs]] = [[] for _ in starts]
    passed = done = 0
    for piece in stream:
        for number in range(done, len(starts)):
            if starts[number] >= passed + len(piece):
                break
            parts[number] += between([piece], starts[number] - passed, starts[number] + count - passed)
        passed += len(piece)
        while done < len(starts) and starts[done] + count <= passed:
            yield Runs.join(parts[done])
            parts[done], done = [], done + 1
        if done == len(starts):
            return
    yield from map(Runs.join, parts[done:])
