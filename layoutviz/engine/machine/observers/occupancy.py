"""Counts the distinct lines that are asked of each set in each window of time, for `Study.set_occupancy`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.cache.touches import set_of
from layoutviz.engine.numpy_helpers import Array, Ints, run_heads, stable_order, tallied
from layoutviz.targets.model import CacheLevel

SHOWN_WINDOWS = 512
MOST_ROWS = 2048


@dataclass(frozen=True)
class Occupancy:
    """Where there are more than 2,048 sets, a row stands for the fullest of `sets_per_row` neighbours."""

    level: CacheLevel
    window: int  # touches in a window
    accesses: int  # touches in the whole run
    first_window: int
    sets_per_row: int
    cells: Array  # int32 [row, window - first_window]
    is_estimate: bool = False  # the cells are from about that place in the run

    @property
    def windows(self) -> int:
        return -(-self.accesses // self.window)

    @property
    def fullest(self) -> int:
        return int(self.cells.max(initial=0))


def occupancy(
    asked: Iterable[Ints], level: CacheLevel, accesses: int, window: int, shown: range, now: int = 0
) -> Occupancy:
    """Bins the `shown` windows. `asked` has the level's lines in order, from its touch number `now`."""
    sets_per_row = -(-level.sets // MOST_ROWS)
    cells = np.zeros((-(-level.sets // sets_per_row), len(shown)), np.int32)
    start, stop = shown.start * window, shown.stop * window
    # The latest window may go on in the next piece, so its distinct lines are kept.
    open_lines = open_columns = np.zeros(0, np.int64)
    for piece in asked:
        times = np.arange(max(now, start), min(now + len(piece), stop))
        if len(times):
            lines = np.concatenate([open_lines, piece.take(times - now)])
            columns = np.concatenate([open_columns, (times - start) // window])
            order = stable_order(lines - lines.min())
            distinct = order[run_heads(lines[order]) | run_heads(columns[order])]
            lines, columns = lines[distinct], columns[distinct]
            is_open = columns == columns.max()
            open_lines, open_columns = lines[is_open], columns[is_open]
            keys, counts = tallied(columns * level.sets + set_of(lines, level.sets))
            columns, sets = np.divmod(keys, level.sets)
            # An open window's counts only grow, so the maximum is the final one.
            np.maximum.at(cells.reshape(-1), sets // sets_per_row * len(shown) + columns, counts.astype(np.int32))
        now += len(piece)
        if now >= stop:
            break
    return Occupancy(level, window, accesses, shown.start, sets_per_row, cells)
