"""Finds series in runs that are at hand: the rows of one time step, or the trips of one very long loop."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, run_heads, stable_order
from layoutviz.engine.streams.runs import ADDRESS, SITE, STRIDE, TRIPS, WIDTH, Runs
from layoutviz.engine.streams.series import Folded, Series

_FEWEST_COPIES, _TRIPS_IN_A_COPY = 8, 1 << 12
_MIXER = -0x61C8864680B583EB  # odd, so that multiplying by it loses no bits


def refolded(piece: Folded, least: int) -> Iterator[Folded]:
    """Yields the same accesses, with a series wherever one of at least `least` accesses is found."""
    if isinstance(piece, Series) or len(piece) < least:
        if len(piece):
            yield piece
        return
    found = _periodic_rows(piece, least) or _long_loop(piece, least)
    if found is None:
        yield piece
        return
    rows, replacement = found
    yield from refolded(Runs(piece.table[:, : rows.start]), least)
    yield from filter(len, replacement)
    yield from refolded(Runs(piece.table[:, rows.stop :]), least)


def _long_loop(runs: Runs, least: int) -> tuple[range, list[Folded]] | None:
    """Returns the rows of the longest run, and a series of equal parts of it with the trips that are left over."""
    lengths = np.diff(runs.edges)
    head = int(runs.heads[lengths.argmax()])
    if lengths.max() < least or runs.table[TRIPS, head] < _FEWEST_COPIES * _TRIPS_IN_A_COPY:
        return None
    end = head + int(runs.table[WIDTH, head])
    loop = Runs(runs.table[:, head:end])
    body = loop[: _TRIPS_IN_A_COPY * loop.rows]
    series = Series(body, loop.table[STRIDE] * _TRIPS_IN_A_COPY, len(loop) // len(body))
    return range(head, end), [series, loop[len(series) :]]


def _keys(table: Ints) -> Ints:
    """Returns a hash of each row, with its distance from its site's last row in place of its address."""
    order = stable_order(table[SITE])
    keys = np.empty(len(order), np.int64)
    keys[order] = np.diff(table[ADDRESS].take(order), prepend=0)
    for field in table[ADDRESS + 1 :]:
        keys = keys * _MIXER + field
    return keys


def _periodic_rows(runs: Runs, least: int) -> tuple[range, list[Folded]] | None:
    """Returns rows that are a series, and that series. The rarest kind of row that recurs gives the period."""
    table = runs.table
    keys = _keys(table)
    kinds, counts = np.unique(keys, return_counts=True)
    recurring = np.flatnonzero(counts >= _FEWEST_COPIES)
    if not len(recurring):
        return None
    rarest = kinds[recurring[counts[recurring].argmin()]]
    period = int(np.median(np.diff(np.flatnonzero(keys == rarest))))
    same = keys[period:] == keys[:-period]
    edges = np.flatnonzero(np.append(run_heads(same), True))
    longest = int((np.diff(edges) * same[edges[:-1]]).argmax())
    run_bounds = np.append(runs.heads, runs.rows)
    start = int(run_bounds[np.searchsorted(run_bounds, edges[longest])])
    copies = (int(edges[longest + 1]) + period - start) // period
    if start + copies * period not in run_bounds:
        copies -= 1
    if copies < _FEWEST_COPIES:
        return None
    end = start + copies * period
    rows = table[:, start:end].reshape(len(table), copies, period)
    shifts = np.diff(rows[ADDRESS], axis=0)
    if (shifts != shifts[0]).any() or (rows[ADDRESS + 1 :] != rows[ADDRESS + 1 :, :1]).any():
        return None
    series = Series(Runs(rows[:, 0]), shifts[0], copies)
    return (range(start, end), [series]) if len(series) >= least else None
