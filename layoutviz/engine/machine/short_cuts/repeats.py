"""Leaves out the later copies of a stretch that repeats, and counts the last kept copy for them all.

After any sequence of touches an LRU cache is in the same state as after that sequence twice. So from the second copy
on, the first level misses alike; from the third, the second level does; and so on. The repeats are found in the trace
itself, so they may be of any loop, or of several iterations, as when two buffers change roles.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from layoutviz.engine.machine.cache.touches import set_of
from layoutviz.engine.numpy_helpers import Bools, Ints, run_heads
from layoutviz.engine.streams.runs import ADDRESS, SITE, SIZE, STRIDE, TRIPS, WEIGHT, WIDTH, Runs

_FIRST_ROWS, _MOST_ROWS = 1 << 15, 3 << 18  # in which repeats are looked for
_ANCHORS, _MATCHES, _PROBES = 5, 3, 16
_MOST_PERIODS = 4


def without_repeats(stream: Iterable[Runs], copies: int, line: int, *, long_ones: bool = True) -> Iterator[Runs]:
    """Keeps `copies` of each repeat. Addresses count as equal where they keep to the same lines of `line` bytes."""
    tables = _joined(_by_line(runs.table, line) for runs in stream)
    for table in _without_long_repeats(tables, copies) if long_ones else tables:
        for _ in range(_MOST_PERIODS):
            if (shorter := _collapsed(table, copies)) is None:
                break
            table = shorter
        yield Runs(table)


def opens_with_a_repeat(stream: Iterable[Runs]) -> bool:
    """Whether a long repeat starts soon. It reads no further than it takes to tell."""
    history = _History()
    for runs in stream:
        if (period := history.period_after(runs.table)) or history.rows >= _MOST_ROWS:
            return bool(period)
    return False


def _joined(tables: Iterable[Ints]) -> Iterator[Ints]:
    held: list[Ints] = []
    rows = 0
    for table in tables:
        held.append(table)
        if (rows := rows + table.shape[1]) >= _FIRST_ROWS:
            yield np.concatenate(held, axis=1) if len(held) > 1 else table
            held, rows = [], 0
    if rows:
        yield np.concatenate(held, axis=1)


class _History:
    """A hash of each recent row. It only suggests periods; the rows that follow are compared in full."""

    def __init__(self) -> None:
        self._keys: list[Ints] = []
        self.rows, self._enough = 0, _FIRST_ROWS

    def period_after(self, table: Ints) -> int | None:
        if self.rows >= _MOST_ROWS:
            self._keys, self.rows = [], 0
        self._keys.append((table[TRIPS] << 40) + (table[SITE] << 24) ^ table[ADDRESS] * 3)
        self.rows += table.shape[1]
        if self.rows < self._enough:
            return None
        self._keys, self._enough = [np.concatenate(self._keys)], min(self.rows * 3 // 2, _MOST_ROWS)
        return _closing_period(self._keys[0][None])


def _by_line(table: Ints, line: int) -> Ints:
    if line == 1:
        return table
    if (fixed := set_of(table[STRIDE], line) == 0).any():
        table, within = table.copy(), set_of(table[ADDRESS], line)
        table[ADDRESS] -= within * (fixed & (within + table[SIZE] <= line))
    return table


def _equal(left: Ints, right: Ints) -> Bools:
    same: Bools = left[0] == right[0]
    for own, other in zip(left[1:], right[1:], strict=True):
        same &= own == other
    return same


def _distances(table: Ints, row: int, *, backwards: bool) -> list[int]:
    """To rows that equal this one: the nearest, and others spread among the rest."""
    side = table[:, :row][:, ::-1] if backwards else table[:, row + 1 :]
    alike = np.flatnonzero(side[ADDRESS] == table[ADDRESS, row])[:4096]
    alike = alike[_equal(side[:, alike], table[:, row, None])] + 1
    return [
        *alike[:_MATCHES].tolist(),
        *alike[_MATCHES:][np.diff(alike)[_MATCHES - 1 :] > 2 * alike[:1]][:_MATCHES].tolist(),
    ]


def _closing_period(table: Ints) -> int | None:
    """The length of a stretch with which the table ends twice, if that is a good share of it."""
    rows = table.shape[1]
    anchors = [rows - 1 - rows * number // 64 - number for number in range(_ANCHORS)]
    found = {own for row in anchors if row > 0 for own in _distances(table, row, backwards=True) if 2 * own <= rows}
    for period in sorted(found):
        length = max(period, rows // 4)
        probes = rows - 1 - np.arange(_PROBES) * length // _PROBES
        is_likely = length + period <= rows and (table[:, probes] == table[:, probes - period]).all()
        if is_likely and _equal(table[:, rows - length :], table[:, rows - length - period : rows - period]).all():
            return period
    return None


def _without_long_repeats(tables: Iterator[Ints], copies: int) -> Iterator[Ints]:
    """Follows a repeat for as long as it lasts, holding only one copy."""
    history = _History()
    for table in tables:
        yield table
        if not (period := history.period_after(table)):
            continue
        history, held = _History(), [table[:, :0]]
        while sum(own.shape[1] for own in held) < period and (following := next(tables, None)) is not None:
            held.append(following)
        read = np.concatenate(held, axis=1)
        if read.shape[1] < period:
            yield from [read] * bool(read.size)
            return
        pattern = read[:, :period]
        count, rest = _count_copies(pattern, chain([read[:, period:]], tables))
        if not count:
            yield np.concatenate([pattern, rest], axis=1)
            continue
        yield from [pattern] * min(count, copies - 1)
        last = pattern.copy()
        last[WEIGHT] *= count + 1 - min(count, copies - 1)
        yield from [last, rest] if rest.size else [last]


def _count_copies(pattern: Ints, tables: Iterator[Ints]) -> tuple[int, Ints]:
    """How many whole copies come next, and the rows after them that were read."""
    period, matched = pattern.shape[1], 0
    cycle = np.tile(pattern, -(-_FIRST_ROWS // period))
    for table in tables:
        while table.shape[1]:
            expected = cycle[:, matched % period :][:, : table.shape[1]]
            same = _equal(table[:, : expected.shape[1]], expected)
            agreeing = len(same) if same.all() else int(same.argmin())
            matched, table = matched + agreeing, table[:, agreeing:]
            if agreeing < len(same):
                return matched // period, np.concatenate([pattern[:, : matched % period], table], axis=1)
    return matched // period, pattern[:, : matched % period]


def _collapsed(table: Ints, copies: int) -> Ints | None:
    """Without the repeats of one period, wherever they are; None if no period is found that saves much."""
    rows = table.shape[1]
    anchors = [rows * number // (_ANCHORS + 1) + number for number in range(1, _ANCHORS + 1)]
    periods = {own for row in anchors if row < rows for own in _distances(table, row, backwards=False)}
    for period in sorted(own for own in periods if own * (copies + 1) <= rows):
        probes = np.arange(4 * _PROBES) * 2654435761 % (rows - period)
        if 8 * np.count_nonzero(table[ADDRESS, probes] == table[ADDRESS, probes + period]) < len(probes):
            continue
        same = _equal(table[:, period:], table[:, :-period])
        edges = np.flatnonzero(np.append(run_heads(same), True))
        starts, ends = edges[:-1][same[edges[:-1]]], edges[1:][same[edges[:-1]]] + period
        heads = np.flatnonzero(np.append(table[WIDTH], 1))
        starts = heads[np.searchsorted(heads, starts)]
        counts = (ends - starts) // period
        counts -= np.append(table[WIDTH], 1)[starts + np.maximum(counts, 0) * period] == 0  # a copy ends between runs
        starts, counts = starts[counts > copies], counts[counts > copies]
        # Stretches overlap by less than a copy, so the first is never touched, and the others belong to one alone.
        if 16 * period * int((counts - copies).sum()) >= rows:
            return _weighted(table, starts + (copies - 1) * period, counts - copies + 1, period)
    return None


def _weighted(table: Ints, starts: Ints, counts: Ints, period: int) -> Ints:
    """The copy at each start stands for so many, and those after it go."""
    changes = np.zeros(table.shape[1] + 1, np.int64)
    for at, amount in ((starts, counts - 1), (starts + period, -counts), (starts + counts * period, 1)):
        np.add.at(changes, at, amount)
    factors = np.cumsum(changes[:-1]) + 1
    kept = np.flatnonzero(factors)
    table = table.take(kept, axis=1)
    table[WEIGHT] *= factors.take(kept)
    return table
