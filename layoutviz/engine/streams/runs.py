"""A stretch of a trace in which an innermost loop is one entry, however long it runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Ints, starts_of
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk
from layoutviz.engine.streams.flushes import Flushes, flushes_between, joined_flushes

ADDRESS, STRIDE, SIZE, SITE, IS_STORE, TRIPS, WIDTH, WEIGHT = range(8)


class Runs:
    """`table[field, row]`. A run is `WIDTH` rows, stated in its first and 0 in the others.

    It makes their accesses in turn, `TRIPS` times over, and each row's address grows by its `STRIDE` every time. An
    access outside such a loop is a run of one row and one trip. `WEIGHT` is how many times each access counts.
    """

    def __init__(self, table: Ints, dropped: int = 0, flushes: Flushes = ()) -> None:
        self.table = table
        self.dropped = dropped  # accesses that were left out as certain to hit the first level
        self.flushes = flushes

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
        return Runs(table, flushes=chunk.flushes)

    @staticmethod
    def join(parts: Sequence[Runs]) -> Runs:
        if len(parts) == 1:
            return parts[0]
        table = np.concatenate([Runs.blank(0), *(part.table for part in parts)], axis=1)
        return Runs(table, sum(part.dropped for part in parts), joined_flushes(parts))

    def without_flushes(self) -> Runs:
        return Runs(self.table, self.dropped)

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

    @property
    def weighted_length(self) -> int:
        """The accesses that it stands for."""
        return int(self.table[TRIPS] @ self.table[WEIGHT]) + self.dropped

    def __getitem__(self, which: slice) -> Runs:
        """A range of its accesses."""
        start, stop, _ = which.indices(len(self))
        if (start, stop) == (0, len(self)):
            return self
        if start >= stop:
            return Runs(Runs.blank(0))
        first, last = np.searchsorted(self._ends, [start, stop - 1], side="right").tolist()
        begins = [int(self._ends[number - 1]) if number else 0 for number in (first, last)]
        flushes = flushes_between(self.flushes, start, stop)
        if first == last:
            return Runs(np.concatenate(self._part(first, start - begins[0], stop - begins[0]), axis=1), 0, flushes)
        between = self.table[:, self.heads[first + 1] : self.heads[last]]
        opening = self._part(first, start - begins[0], int(self._ends[first]) - begins[0])
        return Runs(np.concatenate([*opening, between, *self._part(last, 0, stop - begins[1])], axis=1), 0, flushes)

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
            yield piece if number or piece is self else Runs(piece.table, self.dropped, piece.flushes)

    def columns(self, *fields: int, dtype: type[np.integer] = np.int64) -> list[Array]:
        """Those fields for each access, in order. In a narrow `dtype` sums wrap, and come out right if they fit."""
        table, heads = self.table, self.heads
        if len(self) == self.rows:
            return [table[field].astype(dtype, copy=False) for field in fields]
        trips, widths = table[TRIPS].take(heads), table[WIDTH].take(heads)
        lengths, columns = trips * widths, [np.empty(len(self), dtype) for _ in fields]
        kinds = widths * (trips > 1)
        for width in np.flatnonzero(np.bincount(kinds)).tolist():
            is_own = kinds == width
            own, where = np.flatnonzero(is_own), None if is_own.all() else np.repeat(is_own, lengths)
            for field, column in zip(fields, columns, strict=True):
                if width:
                    values = self._looped(field, heads.take(own), trips.take(own), width, dtype)
                else:
                    values = table[field].take(rows_of(heads.take(own), widths.take(own)))
                column[slice(None) if where is None else where] = values
        return columns

    def _looped(self, field: int, heads: Ints, trips: Ints, width: int, dtype: type[np.integer]) -> Array:
        rows = heads[:, None] + np.arange(width)
        values = self.table[field].take(rows)
        if field != ADDRESS:
            return np.repeat(values.astype(dtype), trips, axis=0).ravel()
        # Trips are numbered through all the runs, and each run's addresses moved back to suit.
        strides = self.table[STRIDE].take(rows)
        addresses = np.repeat((values - starts_of(trips)[:, None] * strides).astype(dtype), trips, axis=0).ravel()
        size = 1 << (len(addresses) // width).bit_length()
        if (strides == strides[0]).all():
            addresses += _moves(tuple(strides[0].tolist()), size, np.dtype(dtype))[: len(addresses)]
        else:
            each = np.repeat(strides.astype(dtype), trips, axis=0).ravel()
            each *= _moves((1,) * width, size, np.dtype(dtype))[: len(each)]
            addresses += each
        return addresses

    @property
    def reach(self) -> tuple[int, int]:
        """The lowest address, and the highest."""
        first = self.table[ADDRESS]
        last = first + (self.table[TRIPS] - 1) * self.table[STRIDE]
        return int(min(first.min(), last.min())), int(max(first.max(), last.max()))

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
        return Chunk(address, size_column, stores.take(site), site, weight, self.dropped, self.flushes)


@lru_cache(maxsize=8)
def _moves(strides: tuple[int, ...], trips: int, dtype: np.dtype[np.integer]) -> Array:
    return np.outer(np.arange(trips), strides).astype(dtype).ravel()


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
