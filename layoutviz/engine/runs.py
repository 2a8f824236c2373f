"""A stretch of a trace in which an innermost loop is one entry, however long it runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from layoutviz.engine.arrays import Ints, ramps, starts_of
from layoutviz.engine.chunk import CHUNK_ACCESSES, Chunk

ADDRESS, STRIDE, SIZE, SITE, IS_STORE, TRIPS, WIDTH, WEIGHT = range(8)


class Runs:
    """`table[field, row]`. A run is `WIDTH` rows, stated in its first and 0 in the others.

    It makes their accesses in turn, `TRIPS` times over, and each row's address grows by its `STRIDE` every time. An
    access outside such a loop is a run of one row and one trip. `WEIGHT` is how many times each access counts.
    """

    def __init__(self, table: Ints, dropped: int = 0) -> None:
        self.table = table
        self.dropped = dropped  # accesses that were left out as certain to hit the first level

    @staticmethod
    def blank(rows: int) -> Ints:
        """A table of single accesses, whose first five fields but the stride are still to be set."""
        table = np.empty((8, rows), np.int64)
        table[STRIDE], table[TRIPS:] = 0, 1
        return table

    @staticmethod
    def of(chunk: Chunk) -> Runs:
        table = Runs.blank(len(chunk))
        table[ADDRESS], table[SIZE], table[SITE], table[IS_STORE] = (
            chunk.address,
            chunk.size,
            chunk.site,
            chunk.is_store,
        )
        return Runs(table)

    @staticmethod
    def join(parts: Sequence[Runs]) -> Runs:
        if len(parts) == 1:
            return parts[0]
        return Runs(
            np.concatenate([Runs.blank(0), *(part.table for part in parts)], axis=1), sum(p.dropped for p in parts)
        )

    @property
    def rows(self) -> int:
        return int(self.table.shape[1])

    @cached_property
    def heads(self) -> Ints:
        """Each run's first row."""
        return np.flatnonzero(self.table[WIDTH])

    @cached_property
    def _ends(self) -> Ints:
        return np.cumsum(self.table[TRIPS].take(self.heads) * self.table[WIDTH].take(self.heads))

    def __len__(self) -> int:
        """Its accesses, each counted once."""
        return int(self._ends[-1]) if self.rows else 0

    def __getitem__(self, which: slice) -> Runs:
        """A range of its accesses."""
        start, stop, _ = which.indices(len(self))
        if (start, stop) == (0, len(self)):
            return self
        if start >= stop:
            return Runs(Runs.blank(0))
        first, last = np.searchsorted(self._ends, [start, stop - 1], side="right").tolist()
        begins = [int(self._ends[number - 1]) if number else 0 for number in (first, last)]
        if first == last:
            return Runs(np.concatenate(self._part(first, start - begins[0], stop - begins[0]), axis=1))
        between = self.table[:, self.heads[first + 1] : self.heads[last]]
        opening = self._part(first, start - begins[0], int(self._ends[first]) - begins[0])
        return Runs(np.concatenate([*opening, between, *self._part(last, 0, stop - begins[1])], axis=1))

    def _part(self, number: int, start: int, stop: int) -> list[Ints]:
        """Of one run: the end of a trip, whole trips, and the beginning of one."""
        head = self.heads[number]
        width, parts = int(self.table[WIDTH, head]), []
        while start < stop:
            trip, column = divmod(start, width)
            trips = 0 if column else (stop - start) // width
            columns = width if trips else min(width - column, stop - start)
            part = self.table[:, head + column : head + column + columns].copy()
            part[ADDRESS] += trip * part[STRIDE]
            part[TRIPS], part[WIDTH, 0] = max(trips, 1), columns
            parts.append(part)
            start += columns * max(trips, 1)
        return parts

    def blocks(self, rows: int) -> Iterator[Runs]:
        """Whole runs, in about so many rows at a time."""
        cuts = np.unique(self.heads[np.searchsorted(self.heads, np.arange(0, self.rows, rows), side="right") - 1])
        return (Runs(self.table[:, start:end]) for start, end in pairwise([*cuts.tolist(), self.rows]))

    def pieces(self, most: int = 2 * CHUNK_ACCESSES) -> Iterator[Runs]:
        """Of about equal length. The first carries `dropped`."""
        count = -(-len(self) // most)
        for number in range(count):
            piece = self[len(self) * number // count : len(self) * (number + 1) // count]
            yield piece if number or piece is self else Runs(piece.table, self.dropped)

    def columns(self, *fields: int) -> list[Ints]:
        """Those fields for each access, in order."""
        table, heads = self.table, self.heads
        if len(self) == self.rows:
            return [table[field] for field in fields]
        trips, widths = table[TRIPS].take(heads), table[WIDTH].take(heads)
        starts, columns = self._ends - trips * widths, [np.empty(len(self), np.int64) for _ in fields]
        once = np.flatnonzero(trips == 1)
        steps = ramps(widths[once])
        rows, at = (np.repeat(own[once], widths[once]) + steps for own in (heads, starts))
        for field, column in zip(fields, columns, strict=True):
            column[at] = table[field].take(rows)
        widths[once] = 0
        for width in np.unique(widths[widths > 0]).tolist():
            own = np.flatnonzero(widths == width)
            trip, lengths = ramps(trips[own]), trips[own]
            at, moved = np.repeat(starts[own], lengths) + trip * width, dict[int, Ints]()
            for offset in range(width):
                rows = heads[own] + offset
                for field, column in zip(fields, columns, strict=True):
                    values = _each_trip(table[field].take(rows), lengths)
                    if field == ADDRESS:
                        stride = _each_trip(table[STRIDE].take(rows), lengths)
                        if isinstance(stride, int) and stride not in moved:
                            moved[stride] = trip * stride
                        values = values + (moved[stride] if isinstance(stride, int) else trip * stride)
                    column[offset:][at] = values
        return columns

    def constant(self, field: int) -> int | None:
        """The field's value, if all rows have the same."""
        values = self.table[field]
        return int(values[0]) if len(values) and (values == values[0]).all() else None

    def weights(self) -> int | Ints:
        """For each access, or one for all."""
        weight = self.constant(WEIGHT)
        counts = np.diff(self._ends, prepend=0)
        return np.repeat(self.table[WEIGHT].take(self.heads), counts) if weight is None else weight

    def chunk(self) -> Chunk:
        size, weights = self.constant(SIZE), self.weights()
        address, site, *sizes = self.columns(ADDRESS, SITE, *[SIZE] * (size is None))
        stores = np.zeros(int(self.table[SITE].max(initial=0)) + 1, bool)
        stores[self.table[SITE]] = self.table[IS_STORE]
        weight = None if isinstance(weights, int) and weights == 1 else np.broadcast_to(weights, len(address))
        size_column = sizes[0] if sizes else np.full(len(address), size)
        return Chunk(address, size_column, stores.take(site), site, weight, self.dropped)


def _each_trip(values: Ints, trips: Ints) -> int | Ints:
    return int(values[0]) if (values == values[0]).all() else np.repeat(values, trips)


def rows_of(heads: Ints, widths: Ints) -> Ints:
    return np.repeat(heads - starts_of(widths), widths) + np.arange(int(widths.sum()))


def in_pieces(stream: Iterable[Runs], most: int = 2 * CHUNK_ACCESSES) -> Iterator[Runs]:
    """Joins the small and cuts the large, since each piece costs a fixed time downstream and must fit the cache."""
    held: list[Runs] = []
    count = 0
    for runs in stream:
        held.append(runs)
        if (count := count + len(runs)) >= most // 4:
            yield from Runs.join(held).pieces(most)
            held, count = [], 0
    if count:
        yield from Runs.join(held).pieces(most)
