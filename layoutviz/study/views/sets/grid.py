"""The rows and columns of a map of the sets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

import numpy as np

from layoutviz.engine.machine.indexing import set_of
from layoutviz.engine.machine.observers.occupancy import MOST_ROWS
from layoutviz.engine.numpy_helpers import Ints, starts_of
from layoutviz.engine.trace.trace import PlacedObject
from layoutviz.targets.model import CacheLevel

MOST_COLUMNS = 512  # where the user chooses their length
_COLUMNS, _FEWEST_COLUMNS = 128, 16
_ENOUGH_FOR_A_COLUMN = 512  # accesses; with fewer, an even load on the sets looks speckled
_MOST_BANDS = 64


def _is_region(region: tuple[int, ...]) -> bool:
    return len(region) == 4 and min(region) >= 0 and region[1] > 0


def sets_in_view(level: CacheLevel, region: tuple[int, ...] | None) -> range:
    """Returns all the sets, unless the region names some that the level has."""
    if region and _is_region(region) and region[3] and region[2] + region[3] <= level.sets:
        return range(region[2], region[2] + region[3])
    return range(level.sets)


@dataclass(frozen=True)
class SetGrid:
    """The part of a run and of a level that a map covers.

    Time is counted in the program's accesses, whichever level is shown. One that touches several lines of the first
    level counts once for each.
    """

    level: CacheLevel
    accesses: int  # in the whole run
    start: int
    stop: int
    window: int  # accesses in a column
    sets: range

    @staticmethod
    def of(level: CacheLevel, accesses: int, window: int | None, start: int, region: tuple[int, ...] | None) -> SetGrid:
        """Returns the grid for a viewpoint, without what does not fit.

        `region` is a first access, a length, a first set and a number of sets.
        """
        length = accesses - start
        if region and _is_region(region) and region[0] < accesses:
            start, length = region[:2]
        elif length <= 0:
            length = accesses
        length = min(length, accesses)
        if window:
            length = min(length, MOST_COLUMNS * window)
        else:
            window = max(-(-length // _COLUMNS), min(_ENOUGH_FOR_A_COLUMN, length // _FEWEST_COLUMNS), 1)
        start = min(start, accesses - length)
        # As many sets as fit are kept around those in view, so that a zoom up and down seldom needs a new map.
        in_view = sets_in_view(level, region)
        count = min(max(len(in_view), MOST_ROWS), level.sets)
        first = min(max(in_view.start - (count - len(in_view)) // 2, 0), level.sets - count)
        return SetGrid(level, accesses, start, start + length, window, range(first, first + count))

    def for_run_of(self, accesses: int) -> SetGrid:
        """Returns the same share of a run of another length, in about as many columns."""
        if accesses == self.accesses:
            return self
        if not (accesses and self.accesses):
            return SetGrid.of(self.level, accesses, None, 0, None)
        start, stop = self.start * accesses // self.accesses, -(-self.stop * accesses // self.accesses)
        return replace(self, accesses=accesses, start=start, stop=stop, window=-(-(stop - start) // self.columns))

    @property
    def columns(self) -> int:
        return -(-(self.stop - self.start) // self.window)

    @property
    def sets_per_row(self) -> int:
        return -(-len(self.sets) // MOST_ROWS)

    @property
    def is_whole_run(self) -> bool:
        return self.stop - self.start == self.accesses

    @property
    def is_whole(self) -> bool:
        return self.is_whole_run and len(self.sets) == self.level.sets

    def span(self, column: int, columns: int = 1) -> range:
        """Returns the accesses of so many columns."""
        return range(self.start, self.stop)[column * self.window : (column + columns) * self.window]


class RowFinder:
    """Finds each line's row.

    A level with one set has no sets to tell apart. Its rows are bands of addresses instead: the touched objects, end
    to end, with the same number of lines in each band, since a fuller one would look hot.
    """

    def __init__(self, grid: SetGrid, objects: Sequence[PlacedObject]) -> None:
        self._grid = grid
        self.count = -(-len(grid.sets) // grid.sets_per_row)
        self.objects: tuple[tuple[str, float], ...] = ()  # each with where it begins, as a share of the bands
        if grid.level.sets > 1:
            return
        line = grid.level.line
        touched = sorted((placed for placed in objects if placed.touched), key=lambda placed: placed.address)
        self._first_lines = np.array([(placed.address + placed.extent.low) // line for placed in touched] or [0])
        lengths = np.array([placed.bytes // line + 1 for placed in touched] or [1])
        self._starts, total = starts_of(lengths), int(lengths.sum())
        self._band_lines = -(-total // _MOST_BANDS)
        self.count = -(-total // self._band_lines)
        shares = (self._starts / (self.count * self._band_lines)).tolist()
        named = ((placed.shown_name, share) for placed, share in zip(touched, shares, strict=False))
        self.objects = tuple(next(neighbours) for _, neighbours in groupby(named, key=itemgetter(0)))

    def of(self, lines: Ints) -> Ints:
        """Returns the row of each line; it is negative for a line of a set that is not shown."""
        grid = self._grid
        if grid.level.sets == 1:
            owner = np.maximum(np.searchsorted(self._first_lines, lines, side="right") - 1, 0)
            bands = (self._starts[owner] + lines - self._first_lines[owner]) // self._band_lines
            return np.asarray(np.clip(bands, 0, self.count - 1))
        sets = set_of(lines, grid.level) - grid.sets.start
        if len(grid.sets) < grid.level.sets:
            sets[sets >= len(grid.sets)] = -1
        return sets // grid.sets_per_row if grid.sets_per_row > 1 else sets
