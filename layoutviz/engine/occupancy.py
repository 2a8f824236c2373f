"""Bins a level's touches for the set-occupancy heatmap.

A full LRU set always holds `ways` lines, so its fill shows nothing. A cell counts instead the distinct lines that
were asked of one set in one window of time; more than `ways` cannot all stay.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.arrays import Array, Ints, run_heads, stable_order, starts_of
from layoutviz.engine.cache.touches import set_of
from layoutviz.engine.trace import PlacedObject
from layoutviz.targets.model import CacheLevel

SHOWN_WINDOWS = 512
_MOST_ROWS = 2048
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

    @property
    def windows(self) -> int:
        return -(-self.accesses // self.window)

    @property
    def fullest(self) -> int:
        return int(max(self.overview.max(initial=0), self.cells.max(initial=0)))


class _Bands:
    """The lines of the touched objects, end to end, cut into equal bands."""

    def __init__(self, objects: Sequence[PlacedObject], line_bytes: int) -> None:
        touched = sorted((found for found in objects if found.touched), key=lambda found: found.address)
        self._firsts = np.array([(found.address + found.extent.low) // line_bytes for found in touched] or [0])
        lengths = np.array([found.bytes // line_bytes + 1 for found in touched] or [1])
        self._starts, self._total = starts_of(lengths), int(lengths.sum())
        self.count = min(self._total, _MOST_BANDS)
        self.objects = tuple(
            (found.name, start / self._total) for found, start in zip(touched, self._starts.tolist(), strict=False)
        )

    def of(self, lines: Ints) -> Ints:
        owner = np.maximum(np.searchsorted(self._firsts, lines, side="right") - 1, 0)
        bands: Ints = np.clip(
            (self._starts[owner] + lines - self._firsts[owner]) * self.count // self._total, 0, self.count - 1
        )
        return bands


class Binner:
    """Takes all of a level's touches, or some of them, in order."""

    def __init__(
        self,
        level: CacheLevel,
        accesses: int,
        window: int,
        first_window: int,
        objects: Sequence[PlacedObject],
        shown: int = SHOWN_WINDOWS,
    ) -> None:
        windows = -(-accesses // window)
        first_window = max(min(first_window, windows - shown), 0)
        per_row = -(-level.sets // _MOST_ROWS)
        cells = np.zeros((-(-level.sets // per_row), min(windows, shown)), np.int32)
        overview = np.zeros(min(windows, _OVERVIEW_COLUMNS), np.int32)
        self._bands = bands = _Bands(objects, level.line) if level.sets == 1 else None
        footprint = np.zeros((bands.count, cells.shape[1]), bool) if bands else None
        self.result = Occupancy(
            level, window, accesses, first_window, per_row, cells, overview, footprint, bands.objects if bands else ()
        )
        # The latest window may not have ended yet, so its distinct lines are kept.
        self._open_window, self._open_lines = 0, np.zeros(0, np.int64)

    def add(self, fresh: Ints, times: Ints) -> None:
        """`times` counts every touch of the level, also those that are left out."""
        if not len(fresh):
            return
        made, base = self.result, self._open_window
        cells, first_window, set_count = made.cells, made.first_window, made.level.sets
        lines = np.concatenate([self._open_lines, fresh])
        column = np.concatenate([np.zeros_like(self._open_lines), times // made.window - base])
        order = stable_order(lines - lines.min())
        distinct = order[run_heads(lines[order]) | run_heads(column[order])]
        lines, column = lines[distinct], column[distinct]
        self._open_window = int(times[-1]) // made.window
        self._open_lines = lines[column == self._open_window - base]
        if self._bands and made.footprint is not None:
            at = column + base - first_window
            inside = (at >= 0) & (at < cells.shape[1])
            made.footprint[self._bands.of(lines[inside]), at[inside]] = True
        keys, counts = np.unique(column * set_count + set_of(lines, set_count), return_counts=True)
        column, sets = np.divmod(keys, set_count)
        counts, column = counts.astype(np.int32), column + base
        # An open window's counts only grow, so the maximum is the final one.
        np.maximum.at(made.overview, column * len(made.overview) // made.windows, counts)
        shown = (column >= first_window) & (column < first_window + cells.shape[1])
        places = sets[shown] // made.sets_per_row * cells.shape[1] + column[shown] - first_window
        np.maximum.at(cells.reshape(-1), places, counts[shown])


def occupancy(
    asked: Iterable[Ints],
    level: CacheLevel,
    accesses: int,
    window: int,
    first_window: int = 0,
    objects: Sequence[PlacedObject] = (),
) -> Occupancy:
    binner, now = Binner(level, accesses, window, first_window, objects), 0
    for fresh in asked:
        binner.add(fresh, np.arange(now, now + len(fresh)))
        now += len(fresh)
    return binner.result
