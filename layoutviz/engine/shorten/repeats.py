"""Leaves out the later copies of a stretch that repeats, and counts the last kept copy for them all.

After any sequence of touches an LRU cache is in the same state as after that sequence twice. So from the second copy
on, the first level misses alike; from the third, the second level does; and so on. The repeats are found in the trace
itself, so they may be of any loop, or of several iterations, as when two buffers change roles.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from layoutviz.engine.arrays import Bools, Ints, run_heads
from layoutviz.engine.cache.touches import set_of
from layoutviz.engine.runs import ADDRESS, SIZE, STRIDE, WEIGHT, WIDTH, Runs
from layoutviz.engine.series import Folded, Series

_FIRST_ROWS, _MOST_ROWS = 1 << 15, 3 << 18  # in which repeats are looked for
_ANCHORS, _MATCHES, _PROBES = 5, 3, 16
_MOST_PERIODS = 4


def without_repeats(stream: Iterable[Runs], copies: int, line: int) -> Iterator[Runs]:
    """Keeps `copies` of each repeat. Addresses count as equal where they keep to the same lines of `line` bytes."""
    tables = (_by_line(runs.table, line) for runs in stream)
    for table in _without_long_repeats(tables, copies):
        for _ in range(_MOST_PERIODS):
            if (shorter := _collapsed(table, copies)) is None:
                break
            table = shorter
        yield Runs(table)


def without_idle_copies(stream: Iterable[Folded], copies: int) -> Iterator[Folded]:
    """Of a series that does not move, `copies` are kept, and given as runs."""
    for piece in stream:
        if isinstance(piece, Series) and piece.copies > copies and not piece.shifts.any():
            yield from [piece.body] * (copies - 1)
            yield piece.part(0, 1, piece.copies - copies + 1).body
        else:
            yield piece


def opens_with_a_repeat(stream: Iterable[Runs]) -> bool:
    """Whether a long repeat starts soon. It reads no further than it takes to tell."""
    held, rows, enough = [], 0, _FIRST_ROWS
    for runs in stream:
        held.append(runs.table)
        if (rows := rows + runs.rows) >= enough:
            held, enough = [np.concatenate(held, axis=1)], min(2 * rows, _MOST_ROWS)
            if (found := _closing_period(held[0])) or rows >= _MOST_ROWS:
                return bool(found)
    return False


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
    held: list[Ints] = []
    enough, rows = _FIRST_ROWS, 0
    for table in tables:
        held.append(table)
        if (rows := rows + table.shape[1]) < enough:
            continue
        held = [np.concatenate(held, axis=1)]
        if period := _closing_period(held[0]):
            pattern = held[0][:, -period:].copy()
            yield held.pop()
            count, rest = _count_copies(pattern, tables)
            # Two copies have gone by already, but one more may be all that follows.
            yield from [pattern] * min(count, copies - 3)
            if (count := count - max(copies - 3, 0)) > 0:
                pattern = pattern.copy()
                pattern[WEIGHT] *= count
                yield pattern
            held, enough, rows = [rest], _FIRST_ROWS, rest.shape[1]
        elif rows < _MOST_ROWS:
            enough = min(rows * 3 // 2, _MOST_ROWS)
        else:
            yield held.pop()
            rows = 0
    if rows:
        yield np.concatenate(held, axis=1)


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
