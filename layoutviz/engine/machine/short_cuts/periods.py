"""Skips the periods of a series, once one of them has left the caches as it found them but for its own move.

A period is a number of copies after which each array has moved by whole lines, and all by the same number of sets. An
LRU cache treats all lines alike, and all sets. So each later period then counts the same, and moves the state on in
the same way. Morelli and Reineke call this warping (PLDI 2022).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import gcd, lcm
from typing import Any, NamedTuple, Protocol

import numpy as np

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.numpy_helpers import Array, Ints, run_heads, stable_order
from layoutviz.engine.streams.runs import ADDRESS, SITE, SIZE, STRIDE, TRIPS, WIDTH, Runs
from layoutviz.engine.streams.series import Folded, Series
from layoutviz.targets.model import CacheLevel

SHORTEST_SERIES = 2_000_000  # accesses
_SHORTEST_PERIOD = 60_000
_FEWEST_PERIODS = 4
_FEWEST_COPIES, _TRIPS_IN_A_COPY = 8, 1 << 12
_MIXER = -0x61C8864680B583EB  # odd, so that multiplying by it loses no bits


class MovingRegion(NamedTuple):
    """The bytes that some accesses of a series reach in all its copies."""

    low: int
    high: int  # the last
    shift: int  # from one copy to the next


def regions_of(series: Series) -> list[MovingRegion]:
    """Returns a region for each site and shift, ascending."""
    table, shifts = series.body.table, series.shifts
    lows, highs = series.body.extremes
    lows += np.minimum((series.copies - 1) * shifts, 0)
    highs += np.maximum((series.copies - 1) * shifts, 0) + table[SIZE] - 1
    order = np.lexsort((shifts, table[SITE]))
    heads = np.flatnonzero(run_heads(shifts.take(order)) | run_heads(table[SITE].take(order)))
    columns = np.minimum.reduceat(lows[order], heads), np.maximum.reduceat(highs[order], heads), shifts[order[heads]]
    return sorted(MovingRegion(*row) for row in np.column_stack(columns).tolist())


def merged(regions: Sequence[MovingRegion], line_bytes: int) -> list[MovingRegion] | None:
    """Joins the regions that share a line. Returns None if two of those move apart, so that no period can exist."""
    result: list[MovingRegion] = []
    for region in regions:
        if region.low < 0:
            return None
        if not result or region.low // line_bytes > result[-1].high // line_bytes:
            result.append(region)
        elif region.shift == result[-1].shift:
            result[-1] = result[-1]._replace(high=max(result[-1].high, region.high))
        else:
            return None
    return result


def period_of(regions: Sequence[MovingRegion], line_bytes: int, way_bytes: int) -> int:
    """Returns the copies after which each region has moved by whole lines, and any two differ by whole ways."""
    shifts = [region.shift for region in regions]
    apart = gcd(*(shift - shifts[0] for shift in shifts))
    return lcm(line_bytes // gcd(line_bytes, *shifts), way_bytes // gcd(way_bytes, apart))


class PeriodMove:
    """What one period does to lines of one size. A line outside every region stays where it is."""

    def __init__(self, regions: Sequence[MovingRegion], period: int, line_bytes: int) -> None:
        self._edges = np.ravel([(region.low // line_bytes, region.high // line_bytes + 1) for region in regions])
        self._steps = np.zeros(len(self._edges) + 1, np.int64)  # in lines; the gaps between regions have even places
        self._steps[1::2] = [region.shift * period // line_bytes for region in regions]

    def _region(self, lines: Array) -> Ints:
        return np.searchsorted(self._edges, lines, side="right")

    def steps(self, lines: Array) -> Ints:
        """Returns by how many lines each line moves in one period."""
        return self._steps.take(self._region(lines))

    def of(self, lines: Array, periods: int = 1) -> Ints:
        """Returns where each line is after so many periods."""
        return np.asarray(lines + periods * self.steps(lines))

    def keeps_within_regions(self, lines: Array, periods: int) -> bool:
        return np.array_equal(self._region(lines), self._region(self.of(lines, periods)))

    def turned(self, by_way_and_set: Array, periods: int) -> Array:
        """Moves what is known of each line to the line's new set. All regions move by the same number of sets."""
        return np.roll(by_way_and_set, int(self._steps[1]) * periods % by_way_and_set.shape[1], axis=1)

    def contents(self, lines: Array, periods: int) -> Array:
        """Returns what a level that holds `lines`, by way and set, will hold after so many periods."""
        moved = self.turned(self.of(lines, periods), periods)
        return moved.astype(lines.dtype) if moved.max(initial=0) < 1 << 31 else moved


class Periodic(Protocol):
    """A level or an observer, whose state can be moved on over periods that are not run."""

    geometry: CacheLevel

    def mark(self) -> Any:
        """Returns its state, as a period begins."""

    def repeats(self, mark: Any, move: PeriodMove, most: int) -> int:
        """Returns for how many further periods, up to `most`, it is sure to do as it has done since `mark`."""

    def skip(self, mark: Any, move: PeriodMove, periods: int) -> None:
        """Takes on the state that it would have after so many periods more like the one since `mark`."""


@dataclass(frozen=True)
class PeriodPlan:
    """A series in which periods may be skipped."""

    series: Series
    regions: list[MovingRegion]
    period: int  # copies


def plan_for(piece: Folded, levels: Sequence[CacheLevel], objects: AddressMap | None) -> PeriodPlan | None:
    """Returns a plan if the piece is a long series of several periods. With `objects`, each access must keep to one."""
    if not isinstance(piece, Series) or len(piece) < SHORTEST_SERIES or not piece.shifts.any():
        return None
    reached = regions_of(piece)
    if objects and any(objects.sole_owner(region.low, region.high) is None for region in reached):
        return None
    regions = merged(reached, levels[-1].line)
    if not regions:
        return None
    period = period_of(regions, levels[-1].line, lcm(*(level.sets * level.line for level in levels)))
    period *= -(-_SHORTEST_PERIOD // (period * len(piece.body)))
    most_skipped = (piece.copies - 2 * period) * len(piece.body)  # one period warms up, and one is watched
    is_worth_trying = _FEWEST_PERIODS * period <= piece.copies and most_skipped >= SHORTEST_SERIES
    return PeriodPlan(piece, regions, period) if is_worth_trying else None


def run_plan(plan: PeriodPlan, periodic: Sequence[Periodic], run: Callable[[list[Series]], None]) -> int:
    """Runs the series but for the periods that can be skipped, and returns the accesses that those stand for."""
    series, period = plan.series, plan.period
    moves = [PeriodMove(plan.regions, period, part.geometry.line) for part in periodic]
    done = skipped = 0  # copies

    def run_copies(copies: int) -> None:
        nonlocal done
        if copies:
            run([series.part(done, copies)])
            done += copies

    warm_up = (series.copies - 2) % period + 2  # so that whole periods are left
    while series.copies - done - warm_up >= 2 * period:
        run_copies(warm_up)
        marked = [(part, part.mark(), move) for part, move in zip(periodic, moves, strict=True)]
        run_copies(period)
        periods = (series.copies - done) // period
        for part, mark, move in marked:
            periods = part.repeats(mark, move, periods)
            if not periods:
                break
        else:
            for part, mark, move in marked:
                part.skip(mark, move, periods)
        done, skipped = done + periods * period, skipped + periods * period
        warm_up = (done - skipped) // (2 * period) * period  # looking costs time too, so it grows rarer
    run_copies(series.copies - done)
    return skipped * series.body.weighted_length


# Series that the tracer has not kept as such: the rows of one time step, or the trips of one very long loop.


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
