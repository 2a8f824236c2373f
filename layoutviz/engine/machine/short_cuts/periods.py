"""How a series moves the lines of a cache: after how many copies all falls on the same sets again, and where to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd, lcm

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Ints, run_heads
from layoutviz.engine.streams.runs import ADDRESS, SITE, SIZE, STRIDE, TRIPS
from layoutviz.engine.streams.series import Series


@dataclass(frozen=True)
class Region:
    """The bytes that some accesses reach in all copies."""

    low: int
    high: int  # the last
    shift: int


def regions_of(series: Series) -> list[Region]:
    """One for each site and shift, ascending."""
    table, shifts = series.body.table, series.shifts
    moves = (table[TRIPS] - 1) * table[STRIDE], (series.copies - 1) * shifts
    lows = table[ADDRESS] + sum(np.minimum(move, 0) for move in moves)
    highs = table[ADDRESS] + sum(np.maximum(move, 0) for move in moves) + table[SIZE] - 1
    order = np.lexsort((shifts, table[SITE]))
    heads = np.flatnonzero(run_heads(shifts.take(order)) | run_heads(table[SITE].take(order)))
    columns = np.minimum.reduceat(lows[order], heads), np.maximum.reduceat(highs[order], heads), shifts[order[heads]]
    return [Region(*own) for own in sorted(zip(*(column.tolist() for column in columns), strict=True))]


def merged(regions: Sequence[Region], line: int) -> list[Region] | None:
    """Those that share a line become one. None if two of them move apart, so that no period can exist."""
    found: list[Region] = []
    for region in regions:
        if region.low < 0:
            return None
        if not found or region.low // line > found[-1].high // line:
            found.append(region)
        elif region.shift == found[-1].shift:
            found[-1] = Region(found[-1].low, max(found[-1].high, region.high), region.shift)
        else:
            return None
    return found


def period_of(shifts: Sequence[int], line: int, way: int) -> int:
    """The copies after which each shift adds up to whole lines, and any two differ by whole ways."""
    apart = gcd(*(shift - shifts[0] for shift in shifts))
    return lcm(line // gcd(line, *shifts), way // gcd(way, apart))


class Move:
    """What one period does to lines of one size. A line outside every region stays where it is."""

    def __init__(self, regions: Sequence[Region], period: int, line: int) -> None:
        self._edges = np.array([edge for own in regions for edge in (own.low // line, own.high // line + 1)])
        self._steps = np.array([0, *(step for own in regions for step in (own.shift * period // line, 0))])
        self.turn = int(self._steps[1])  # how far the sets turn: the same for all regions

    def _region(self, lines: Array) -> Ints:
        return np.searchsorted(self._edges, lines, side="right")

    def steps(self, lines: Array) -> Ints:
        return self._steps.take(self._region(lines))

    def of(self, lines: Array, periods: int = 1) -> Ints:
        moved: Ints = lines + periods * self.steps(lines)
        return moved

    def keeps_within_regions(self, lines: Array, periods: int) -> bool:
        return np.array_equal(self._region(lines), self._region(self.of(lines, periods)))
