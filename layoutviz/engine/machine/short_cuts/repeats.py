"""Leaves out the later copies of a stretch that repeats, and counts the last kept copy for them all.

After any sequence of touches an LRU cache is in the same state as after that sequence twice. So from the second copy
on, the first level misses alike; from the third, the second level does; and so on. The repeats are found in the trace
itself, so they may be of any loop, or of several iterations, as when two buffers change roles.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, remainder, run_heads
from layoutviz.engine.streams.chunk import batches
from layoutviz.engine.streams.runs import ADDRESS, SITE, SIZE, STRIDE, TRIPS, WEIGHT, WIDTH, Runs
from layoutviz.engine.streams.series import Folded, Series

_FIRST_ROWS, _MOST_ROWS = 1 << 15, 3 << 18  # in which repeats are looked for
# A period is guessed from a few anchor rows, by some of the rows that equal each, and tried at a few probes first.
_ANCHORS, _MATCHES, _PROBES = 5, 3, 16
_MOST_NESTED_REPEATS = 4
_MOST_SERIES_IN_A_REPEAT = 24
_MOST_ROWS_BETWEEN_SERIES, _MOST_ROWS_HELD = 1 << 15, 1 << 19


def without_repeats(stream: Iterable[Runs], copies: int, line_bytes: int, *, long_ones: bool = True) -> Iterator[Runs]:
    """Keeps `copies` of each repeat. Addresses count as equal where they keep to the same lines.

    With `long_ones`, it also looks for repeats that are longer than the tables that it has at hand.
    """
    aligned = (_aligned(runs.table, line_bytes) for runs in stream)
    tables: Iterator[Ints] = map(_joined, batches(aligned, lambda table: table.shape[1], _FIRST_ROWS))
    if long_ones:
        tables = _without_long_repeats(tables, copies)
    for table in tables:
        for _ in range(_MOST_NESTED_REPEATS):
            shorter = _collapsed(table, copies)
            if shorter is None:
                break
            table = shorter
        yield Runs(table)


def opens_with_a_repeat(stream: Iterable[Runs]) -> bool:
    """Tells whether a long repeat starts soon. It reads no further than it must."""
    history = _RowHistory()
    for runs in stream:
        period = history.period_after(runs.table)
        if period or history.rows >= _MOST_ROWS:
            return bool(period)
    return False


def _joined(tables: list[Ints]) -> Ints:
    return np.concatenate(tables, axis=1) if len(tables) > 1 else tables[0]


class _RowHistory:
    """A hash of each recent row. It only suggests periods; the rows that follow are compared in full."""

    def __init__(self) -> None:
        self._keys: list[Ints] = []
        self.rows = 0
        self._next_look = _FIRST_ROWS

    def period_after(self, table: Ints) -> int | None:
        """Takes more rows, and returns the length of a stretch with which all the rows seem to end twice."""
        if self.rows >= _MOST_ROWS:
            self._keys, self.rows = [], 0
        self._keys.append(((table[TRIPS] << 40) + (table[SITE] << 24)) ^ (table[ADDRESS] * 3))
        self.rows += table.shape[1]
        if self.rows < self._next_look:
            return None
        self._keys, self._next_look = [np.concatenate(self._keys)], min(self.rows * 3 // 2, _MOST_ROWS)
        return _closing_period(self._keys[0][None])


def _aligned(table: Ints, line_bytes: int) -> Ints:
    """Moves each row that keeps its place within its lines to their first byte, so that more rows are equal."""
    if line_bytes == 1:
        return table
    keeps_place = remainder(table[STRIDE], line_bytes) == 0
    if keeps_place.any():
        table, within = table.copy(), remainder(table[ADDRESS], line_bytes)
        table[ADDRESS] -= within * (keeps_place & (within + table[SIZE] <= line_bytes))
    return table


def _equal_rows(left: Ints, right: Ints) -> Bools:
    same: Bools = left[0] == right[0]
    for left_field, right_field in zip(left[1:], right[1:], strict=True):
        same &= left_field == right_field
    return same


def _distances(table: Ints, row: int, *, backwards: bool) -> list[int]:
    """Returns the distances to some rows that equal this one: the nearest, and the first ones after longer gaps."""
    side = table[:, :row][:, ::-1] if backwards else table[:, row + 1 :]
    alike = np.flatnonzero(side[ADDRESS] == table[ADDRESS, row])[:4096]
    alike = alike[_equal_rows(side[:, alike], table[:, row, None])] + 1
    after_gaps = alike[_MATCHES:][np.diff(alike)[_MATCHES - 1 :] > 2 * alike[:1]]
    return [*alike[:_MATCHES].tolist(), *after_gaps[:_MATCHES].tolist()]


def _closing_period(table: Ints) -> int | None:
    """Returns the length of a stretch with which the table ends twice, if that is a good share of it."""
    rows = table.shape[1]
    anchors = [rows - 1 - rows * number // 64 - number for number in range(_ANCHORS)]
    periods = {period for row in anchors if row > 0 for period in _distances(table, row, backwards=True)}
    for period in sorted(periods):
        length = max(period, rows // 4)
        probes = rows - 1 - np.arange(_PROBES) * length // _PROBES
        is_likely = length + period <= rows and (table[:, probes] == table[:, probes - period]).all()
        if is_likely and _equal_rows(table[:, -length:], table[:, -length - period : -period]).all():
            return period
    return None


def _without_long_repeats(tables: Iterator[Ints], copies: int) -> Iterator[Ints]:
    """Follows a repeat for as long as it lasts, holding only one copy."""
    history = _RowHistory()
    for table in tables:
        yield table
        period = history.period_after(table)
        if not period:
            continue
        history = _RowHistory()
        following = next(batches(tables, lambda table: table.shape[1], period), None)
        if following is None:
            return
        read = _joined(following)
        if read.shape[1] < period:
            yield read
            return
        pattern = read[:, :period]
        further, rest = _count_copies(pattern, chain([read[:, period:]], tables))
        if not further:
            yield np.concatenate([pattern, rest], axis=1)
            continue
        unweighted = min(further, copies - 1)
        yield from [pattern] * unweighted
        last = pattern.copy()
        last[WEIGHT] *= further + 1 - unweighted
        yield last
        if rest.size:
            yield rest


def _count_copies(pattern: Ints, tables: Iterator[Ints]) -> tuple[int, Ints]:
    """Returns how many whole copies come next, and the rows after them that it has read."""
    period, matched = pattern.shape[1], 0
    cycle = np.tile(pattern, -(-_FIRST_ROWS // period))
    for table in tables:
        while table.shape[1]:
            expected = cycle[:, matched % period :][:, : table.shape[1]]
            same = _equal_rows(table[:, : expected.shape[1]], expected)
            agreeing = len(same) if same.all() else int(same.argmin())
            matched, table = matched + agreeing, table[:, agreeing:]
            if agreeing < len(same):
                return matched // period, np.concatenate([pattern[:, : matched % period], table], axis=1)
    return matched // period, pattern[:, : matched % period]


def _collapsed(table: Ints, copies: int) -> Ints | None:
    """Returns the table without the repeats of one period, wherever they are; None if no period saves much."""
    rows = table.shape[1]
    anchors = [rows * number // (_ANCHORS + 1) + number for number in range(1, _ANCHORS + 1)]
    periods = {period for row in anchors if row < rows for period in _distances(table, row, backwards=False)}
    for period in sorted(period for period in periods if period * (copies + 1) <= rows):
        probes = np.arange(4 * _PROBES) * 2654435761 % (rows - period)
        if 8 * np.count_nonzero(table[ADDRESS, probes] == table[ADDRESS, probes + period]) < len(probes):
            continue
        same = _equal_rows(table[:, period:], table[:, :-period])
        edges = np.flatnonzero(np.append(run_heads(same), True))
        starts, ends = edges[:-1][same[edges[:-1]]], edges[1:][same[edges[:-1]]] + period
        begins_run = np.append(table[WIDTH] > 0, True)  # a copy must begin and end between two runs
        heads = np.flatnonzero(begins_run)
        starts = heads[np.searchsorted(heads, starts)]
        counts = (ends - starts) // period
        counts -= ~begins_run[starts + np.maximum(counts, 0) * period]
        starts, counts = starts[counts > copies], counts[counts > copies]
        # Stretches overlap by less than a copy, so the first is never touched, and the others belong to one alone.
        if 16 * period * int((counts - copies).sum()) >= rows:
            return _weighted(table, starts + (copies - 1) * period, counts - copies + 1, period)
    return None


def _weighted(table: Ints, starts: Ints, counts: Ints, period: int) -> Ints:
    """Lets the copy at each start stand for so many, and takes out those after it."""
    changes = np.zeros(table.shape[1] + 1, np.int64)
    for at, amount in ((starts, counts - 1), (starts + period, -counts), (starts + counts * period, 1)):
        np.add.at(changes, at, amount)
    factors = np.cumsum(changes[:-1]) + 1
    kept = np.flatnonzero(factors)
    table = table.take(kept, axis=1)
    table[WEIGHT] *= factors.take(kept)
    return table


# The same for time steps, where the tracer has kept them, or the loops inside them, as series.


def without_repeated_series(stream: Iterable[Folded], copies: int) -> Iterator[Folded]:
    """Keeps `copies` of each repeat. Those of a series that does not move are given as runs."""
    for piece in _without_repeated_nests(stream, copies):
        if isinstance(piece, Series) and piece.copies > copies and not piece.shifts.any():
            yield from [piece.body] * (copies - 1)
            yield piece.part(0, 1, piece.copies - copies + 1).body
        else:
            yield piece


@dataclass(frozen=True, eq=False)
class _SeriesAndRest:
    """A series, and the runs up to the next."""

    series: Series
    rest: Runs

    @property
    def rows(self) -> int:
        return self.series.body.rows + self.rest.rows

    def equals(self, other: _SeriesAndRest) -> bool:
        return (
            self.series.copies == other.series.copies
            and np.array_equal(self.series.shifts, other.series.shifts)
            and np.array_equal(self.series.body.table, other.series.body.table)
            and np.array_equal(self.rest.table, other.rest.table)
        )

    def pieces(self, weight: int = 1) -> Iterator[Folded]:
        yield self.series.part(0, self.series.copies, weight)
        if self.rest.rows:
            table = self.rest.table.copy()
            table[WEIGHT] *= weight
            yield Runs(table)


def _nests(stream: Iterable[Folded]) -> Iterator[_SeriesAndRest | Runs]:
    nest = None
    for piece in stream:
        if nest and isinstance(piece, Runs) and nest.rest.rows + piece.rows <= _MOST_ROWS_BETWEEN_SERIES:
            nest = replace(nest, rest=Runs.join([nest.rest, piece]))
            continue
        if nest:
            yield nest
        if isinstance(piece, Series):
            nest = _SeriesAndRest(piece, Runs.join([]))
        else:
            nest = None
            yield piece
    if nest:
        yield nest


def _without_repeated_nests(stream: Iterable[Folded], copies: int) -> Iterator[Folded]:
    latest: deque[_SeriesAndRest] = deque(maxlen=_MOST_SERIES_IN_A_REPEAT)  # the newest first
    streaks: list[int] = []  # for each period from 1: how many nests in a row have equalled the one so far back
    pattern: list[_SeriesAndRest] = []  # once it is known to repeat
    held_back = 0  # nests that have followed the pattern

    def given_back() -> Iterator[Folded]:
        whole, part = divmod(held_back, len(pattern) or 1)
        if whole:
            yield from chain.from_iterable(nest.pieces(whole) for nest in pattern)
        yield from chain.from_iterable(nest.pieces() for nest in pattern[:part])

    for item in _nests(stream):
        if pattern and isinstance(item, _SeriesAndRest) and item.equals(pattern[held_back % len(pattern)]):
            held_back += 1
            continue
        if pattern or isinstance(item, Runs):
            yield from given_back()
            latest.clear()
            pattern, held_back = [], 0
        if isinstance(item, Runs):
            yield item
            continue
        yield from item.pieces()
        pairs = zip([*streaks, 0], latest, strict=False)
        streaks = [streak + 1 if item.equals(earlier) else 0 for streak, earlier in pairs]
        latest.appendleft(item)
        while sum(nest.rows for nest in latest) > _MOST_ROWS_HELD:
            latest.pop()
        for period, streak in enumerate(streaks[: len(latest)], 1):
            if streak >= max(copies - 2, 1) * period:
                pattern = list(latest)[:period][::-1]
                break
    yield from given_back()
