"""Bins a level's touches for the set-occupancy heatmap.

A full LRU set always holds `ways` lines, so its fill shows nothing. A cell counts instead the distinct lines that
were asked of one set in one window of time; more than `ways` cannot all stay.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.arrays import Array, Ints, run_heads, stable_order
from layoutviz.engine.cache.touches import set_of
from layoutviz.targets.model import CacheLevel

SHOWN_WINDOWS = 512
_MOST_ROWS = 2048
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

    @property
    def windows(self) -> int:
        return -(-self.accesses // self.window)

    @property
    def fullest(self) -> int:
        return int(self.overview.max(initial=0))


def occupancy(asked: Iterable[Ints], level: CacheLevel, accesses: int, window: int, first_window: int = 0) -> Occupancy:
    windows = -(-accesses // window)
    first_window = max(min(first_window, windows - SHOWN_WINDOWS), 0)
    per_row = -(-level.sets // _MOST_ROWS)
    cells = np.zeros((-(-level.sets // per_row), min(windows, SHOWN_WINDOWS)), np.int32)
    overview = np.zeros(min(windows, _OVERVIEW_COLUMNS), np.int32)
    now, open_lines = 0, np.zeros(0, np.int64)  # the distinct lines of the window that has not ended yet
    for fresh in asked:
        if not len(fresh):
            continue
        base = now // window
        lines = np.concatenate([open_lines, fresh])
        column = np.concatenate([np.zeros_like(open_lines), np.arange(now, now + len(fresh)) // window - base])
        now += len(fresh)
        order = stable_order(lines - lines.min())
        distinct = order[run_heads(lines[order]) | run_heads(column[order])]
        lines, column = lines[distinct], column[distinct]
        open_lines = lines[column == now // window - base]
        keys, counts = np.unique(column * level.sets + set_of(lines, level.sets), return_counts=True)
        column, sets = np.divmod(keys, level.sets)
        counts, column = counts.astype(np.int32), column + base
        # An open window's counts only grow, so the maximum is the final one.
        np.maximum.at(overview, column * len(overview) // windows, counts)
        shown = (column >= first_window) & (column < first_window + cells.shape[1])
        np.maximum.at(
            cells.reshape(-1), sets[shown] // per_row * cells.shape[1] + column[shown] - first_window, counts[shown]
        )
    return Occupancy(level, window, accesses, first_window, per_row, cells, overview)
