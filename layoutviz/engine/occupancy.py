"""Bins a level's touches for the set-occupancy heatmap.

A full LRU set always holds `ways` lines, so its fill shows nothing. A cell counts instead the distinct lines that
were asked of one set in one window of time; more than `ways` cannot all stay.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.arrays import Array, Ints, run_heads, stable_order, starts_of, tallied
from layoutviz.engine.cache.touches import set_of
from layoutviz.engine.trace import PlacedObject
from layoutviz.targets.model import CacheLevel

SHOWN_WINDOWS = 512
MOST_ROWS = 2048
_MOST_BANDS = 128
_OVERVIEW_COLUMNS = 1024


@dataclass(frozen=True)
class Occupancy:
    """Where there are more than 2,048 sets, a row stands for the fullest of `sets_per_row` neighbours."""

    level: CacheLevel
    window: int  # touches in a window
    accesses: int  # touches in the whole run
    first_window: int
    sets_per_row: int
    cells: Array  # int32 [row, window - first_window]
    overview: Array  # int32: the fullest set in each of equal stretches of the whole run
    # A level with one set has no rows to tell apart, so it also gets these: which part of memory each window touches.
    footprint: Array | None = None  # bool [band of addresses, window - first_window]
    objects: tuple[tuple[str, float], ...] = ()  # each with where it begins, as a fraction of the bands
    parts: tuple[tuple[int, Occupancy], ...] = ()  # if asked for: what each numbered group of sites asks by itself
    is_overview_sampled: bool = False  # each of its columns is then one window of its stretch
    is_estimate: bool = False  # the cells are from about that place in the run
    first_set: int = 0  # of the first row
    words: Array | None = (
        None  # [row or band, window - first_window]: a bit for each of `meanings` that is counted there
    )
    meanings: tuple[frozenset[int], ...] = ()  # access IDs
    warming: int | None = None  # if the caches did not see the whole run: the accesses that they saw before the cells

    @property
    def windows(self) -> int:
        return -(-self.accesses // self.window)

    @property
    def fullest(self) -> int:
        return int(max(self.overview.max(initial=0), self.cells.max(initial=0)))


class _Bands:
    """The lines of the touched objects, end to end, cut into equal bands.

    Counts need them `even`, with the same whole number of lines in each, or the fuller ones would look hot.
    """

    def __init__(self, objects: Sequence[PlacedObject], line_bytes: int, even: bool) -> None:
        touched = sorted((found for found in objects if found.touched), key=lambda found: found.address)
        self._firsts = np.array([(found.address + found.extent.low) // line_bytes for found in touched] or [0])
        lengths = np.array([found.bytes // line_bytes + 1 for found in touched] or [1])
        self._starts, self._total = starts_of(lengths), int(lengths.sum())
        self.count = min(self._total, _MOST_BANDS)
        if even:
            each = -(-self._total // self.count)
            self.count = -(-self._total // each)
            self._total = self.count * each
        self.objects = tuple(
            (found.name, start / self._total) for found, start in zip(touched, self._starts.tolist(), strict=False)
        )

    def of(self, lines: Ints) -> Ints:
        owner = np.maximum(np.searchsorted(self._firsts, lines, side="right") - 1, 0)
        bands: Ints = np.clip(
            (self._starts[owner] + lines - self._firsts[owner]) * self.count // self._total, 0, self.count - 1
        )
        return bands


class Frame:
    """The windows and sets that are shown. It makes an empty map, and finds a touch's place in it."""

    def __init__(
        self,
        level: CacheLevel,
        accesses: int,
        window: int,
        first_window: int,
        objects: Sequence[PlacedObject],
        shown: int = SHOWN_WINDOWS,
        sets: range | None = None,
        even_bands: bool = False,
    ) -> None:
        self.level, self.accesses, self.window, self.sets = level, accesses, window, sets or range(level.sets)
        self.windows = -(-accesses // window)
        self.first_window, self.columns = max(min(first_window, self.windows - shown), 0), min(self.windows, shown)
        self.per_row = -(-len(self.sets) // MOST_ROWS)
        self.bands = _Bands(objects, level.line, even_bands) if level.sets == 1 else None
        self.set_rows = -(-len(self.sets) // self.per_row)
        self.shape = self.bands.count if self.bands else self.set_rows, self.columns

    def empty(self, rows: int, footprint: Array | None = None) -> Occupancy:
        cells = np.zeros((rows, self.columns), np.int32)
        overview = np.zeros(min(self.windows, _OVERVIEW_COLUMNS), np.int32)
        where = self.level, self.window, self.accesses, self.first_window, self.per_row
        objects = self.bands.objects if self.bands else ()
        return Occupancy(*where, cells, overview, footprint, objects, first_set=self.sets.start)

    def places(self, lines: Ints, windows: Ints) -> tuple[Ints, Ints]:
        """Which of the touches are shown, and where in a flat array of `shape`."""
        rows = self.bands.of(lines) if self.bands else set_of(lines, self.level.sets)
        return self.set_places(rows, windows, len(self.sets) if not self.bands else self.bands.count)

    def set_places(self, sets: Ints, windows: Ints, count: int) -> tuple[Ints, Ints]:
        rows, columns = sets - self.sets.start, windows - self.first_window
        shown = np.flatnonzero((columns >= 0) & (columns < self.columns) & (rows >= 0) & (rows < count))
        return shown, rows.take(shown) // self.per_row * self.columns + columns.take(shown)


class Binner:
    """Takes all of a level's touches, or some of them, in order."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.result = frame.empty(frame.set_rows, np.zeros(frame.shape, bool) if frame.bands else None)
        # The latest window may not have ended yet, so its distinct lines are kept.
        self._open_window, self._open_lines = 0, np.zeros(0, np.int64)

    def add(self, fresh: Ints, times: Ints) -> None:
        """`times` counts every touch of the level, also those that are left out."""
        if not len(fresh):
            return
        made, base, set_count = self.result, self._open_window, self.result.level.sets
        lines = np.concatenate([self._open_lines, fresh])
        column = np.concatenate([np.zeros_like(self._open_lines), times // made.window - base])
        order = stable_order(lines - lines.min())
        distinct = order[run_heads(lines[order]) | run_heads(column[order])]
        lines, column = lines[distinct], column[distinct]
        self._open_window = int(times[-1]) // made.window
        self._open_lines = lines[column == self._open_window - base]
        if made.footprint is not None:
            made.footprint.reshape(-1)[self._frame.places(lines, column + base)[1]] = True
        keys, counts = tallied(column * set_count + set_of(lines, set_count))
        column, sets = np.divmod(keys, set_count)
        counts, column = counts.astype(np.int32), column + base
        # An open window's counts only grow, so the maximum is the final one.
        np.maximum.at(made.overview, column * len(made.overview) // made.windows, counts)
        shown, places = self._frame.set_places(sets, column, len(self._frame.sets))
        np.maximum.at(made.cells.reshape(-1), places, counts[shown])


class Tally:
    """Counts touches, not lines. Sets that share a row add up, and so do the windows of the overview's stretches."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self.result = frame, frame.empty(frame.shape[0])

    def add(self, fresh: Ints, times: Ints) -> None:
        made, windows = self.result, times // self.result.window
        np.add.at(made.cells.reshape(-1), self._frame.places(fresh, windows)[1], np.int32(1))
        np.add.at(made.overview, windows * len(made.overview) // max(made.windows, 1), np.int32(1))


def mark(words: Array, places: Ints, sites: Array, site_words: Array) -> None:
    """Sets each site's bit at its places. A site at a time is far quicker than `bitwise_or.at`."""
    flat, order = words.reshape(-1), stable_order(sites)
    for own in np.split(order, np.flatnonzero(run_heads(sites.take(order))))[1:]:
        flat[places.take(own)] |= site_words[sites[own[0]]]


def occupancy(
    asked: Iterable[Ints],
    level: CacheLevel,
    accesses: int,
    window: int,
    first_window: int = 0,
    objects: Sequence[PlacedObject] = (),
) -> Occupancy:
    binner, now = Binner(Frame(level, accesses, window, first_window, objects)), 0
    for fresh in asked:
        binner.add(fresh, np.arange(now, now + len(fresh)))
        now += len(fresh)
    return binner.result
