"""Copies of one stretch of a trace, in which each access moves on by a fixed amount from copy to copy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.runs import ADDRESS, WEIGHT, Runs

_ROWS_AT_ONCE = 1 << 15


@dataclass(frozen=True)
class Series:
    body: Runs  # the first copy
    shifts: Ints  # bytes, for each of its rows
    copies: int

    def __len__(self) -> int:
        return len(self.body) * self.copies

    def part(self, first: int, count: int, weight: int = 1) -> Series:
        table = self.body.table.copy()
        table[ADDRESS] += first * self.shifts
        table[WEIGHT] *= weight
        return Series(Runs(table), self.shifts, count)

    def unrolled(self) -> Iterator[Runs]:
        most = max(_ROWS_AT_ONCE // self.body.rows, 1)
        for first in range(0, self.copies, most):
            numbers = np.arange(first, min(first + most, self.copies))
            table = np.tile(self.body.table, len(numbers))
            table[ADDRESS] += np.outer(numbers, self.shifts).ravel()
            yield Runs(table)

    def between(self, start: int, stop: int) -> Iterator[Folded]:
        each = len(self.body)
        while start < stop:
            copy, offset = divmod(start, each)
            whole = 0 if offset else (stop - start) // each
            piece = self.part(copy, whole) if whole else self.part(copy, 1).body[offset : offset + stop - start]
            start += len(piece)
            yield piece


Folded = Runs | Series


def unrolled(stream: Iterable[Folded]) -> Iterator[Runs]:
    for piece in stream:
        yield from piece.unrolled() if isinstance(piece, Series) else [piece]


def folded_between(stream: Iterable[Folded], start: int, stop: int) -> Iterator[Folded]:
    """The accesses from number `start` up to `stop`."""
    for piece in stream:
        if start < len(piece):
            ends = max(start, 0), min(stop, len(piece))
            yield from piece.between(*ends) if isinstance(piece, Series) else [piece[ends[0] : ends[1]]]
        start, stop = start - len(piece), stop - len(piece)
        if stop <= 0:
            return


def between(stream: Iterable[Folded], start: int, stop: int) -> Iterator[Runs]:
    return unrolled(folded_between(stream, start, stop))
