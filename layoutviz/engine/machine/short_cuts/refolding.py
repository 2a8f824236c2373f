"""Finds series in runs that are at hand: the rows of one time step, or the trips of one very long loop."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, run_heads, stable_order
from layoutviz.engine.streams.runs import ADDRESS, SITE, STRIDE, TRIPS, WIDTH, Runs
from layoutviz.engine.streams.series import Folded, Series

_FEWEST_COPIES, _TRIPS_IN_A_COPY = 8, 1 << 12
_MIXER = -0x61C8864680B583EB  # odd, so that multiplying by it loses no bits


def refolded(runs: Runs, least: int) -> Iterator[Folded]:
    """The same accesses, with series wherever one of at least `least` accesses is found."""
    if len(runs) < least:
        yield from [runs] * bool(runs.rows)
        return
    table, heads = runs.table, runs.heads
    lengths = table[TRIPS].take(heads) * table[WIDTH].take(heads)
    head = int(heads[lengths.argmax()])
    if found := _periodic_rows(runs, least):
        start, series = found
        end = start + series.copies * series.body.rows
        middle: list[Folded] = [series]
    elif lengths.max() >= least and table[TRIPS, head] >= _FEWEST_COPIES * _TRIPS_IN_A_COPY:
        start, end = head, head + int(table[WIDTH, head])
        middle = _cut_up(Runs(table[:, start:end]))
    else:
        yield runs
        return
    yield from refolded(Runs(table[:, :start]), least)
    yield from middle
    yield from refolded(Runs(table[:, end:]), least)


def _cut_up(run: Runs) -> list[Folded]:
    body = run[: _TRIPS_IN_A_COPY * run.rows]
    series = Series(body, run.table[STRIDE] * _TRIPS_IN_A_COPY, len(run) // len(body))
    return [series, run[len(series) :]] if len(series) < len(run) else [series]


def _keys(table: Ints) -> Ints:
    """A hash of each row, with its distance from its site's last row in place of its address."""
    order = stable_order(table[SITE])
    keys = np.empty(len(order), np.int64)
    keys[order] = np.diff(table[ADDRESS].take(order), prepend=0)
    for field in table[ADDRESS + 1 :]:
        keys = keys * _MIXER + field
    return keys


def _periodic_rows(runs: Runs, least: int) -> tuple[int, Series] | None:
    """A series and its first row. The rarest kind of row that recurs gives the period of the outermost loop."""
    table = runs.table
    keys = _keys(table)
    kinds, counts = np.unique(keys, return_counts=True)
    if not (recurring := np.flatnonzero(counts >= _FEWEST_COPIES)).size:
        return None
    period = int(np.median(np.diff(np.flatnonzero(keys == kinds[recurring[counts[recurring].argmin()]]))))
    same = keys[period:] == keys[:-period]
    edges = np.flatnonzero(np.append(run_heads(same), True))
    longest = int((np.diff(edges) * same[edges[:-1]]).argmax())
    bounds = np.append(runs.heads, runs.rows)
    start = int(bounds[np.searchsorted(bounds, edges[longest])])
    copies = (int(edges[longest + 1]) + period - start) // period
    copies -= start + copies * period not in bounds
    if copies < _FEWEST_COPIES:
        return None
    rows = table[:, start : start + copies * period].reshape(len(table), copies, period)
    shifts = np.diff(rows[ADDRESS], axis=0)
    if (shifts != shifts[0]).any() or (rows[ADDRESS + 1 :] != rows[ADDRESS + 1 :, :1]).any():
        return None
    series = Series(Runs(rows[:, 0]), shifts[0], copies)
    return (start, series) if len(series) >= least else None
