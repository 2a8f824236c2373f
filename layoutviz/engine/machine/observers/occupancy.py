"""Counts the distinct lines that are asked of each set in each window of time, for `Study.set_occupancy`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.events import LevelEvents, Observer
from layoutviz.engine.machine.indexing import set_of
from layoutviz.engine.numpy_helpers import Array, no_ints, run_heads, stable_order, tallied
from layoutviz.targets.model import CacheLevel

SHOWN_WINDOWS = 512
MOST_ROWS = 2048


@dataclass(frozen=True)
class Occupancy:
    """The distinct lines by set and window. With over 2,048 sets, a row has the fullest of `sets_per_row` of them."""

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


class OccupancyObserver(Observer):
    """Fills in the cells of `occupancy` for the `shown` windows, and ends the run after the last of them."""

    def __init__(self, level: CacheLevel, accesses: int, window: int, shown: range, now: int = 0) -> None:
        """`now` is the number of the level's touch with which the stream begins."""
        sets_per_row = -(-level.sets // MOST_ROWS)
        cells = np.zeros((-(-level.sets // sets_per_row), len(shown)), np.int32)
        self.occupancy = Occupancy(level, window, accesses, shown.start, sets_per_row, cells)
        self.now = now
        self._start, self._stop = shown.start * window, shown.stop * window
        # The latest window may go on in the next stretch, so its distinct lines are kept.
        self._open_lines = self._open_columns = no_ints()

    def see(self, events: LevelEvents) -> None:
        result, touches = self.occupancy, events.asked.touches
        times = np.arange(max(self.now, self._start), min(self.now + len(touches), self._stop))
        if len(times):
            lines = np.concatenate([self._open_lines, touches.lines.take(times - self.now)])
            columns = np.concatenate([self._open_columns, (times - self._start) // result.window])
            order = stable_order(lines - lines.min())
            distinct = order[run_heads(lines[order]) | run_heads(columns[order])]
            lines, columns = lines[distinct], columns[distinct]
            is_open = columns == columns.max()
            self._open_lines, self._open_columns = lines[is_open], columns[is_open]
            keys, counts = tallied(columns * result.level.sets + set_of(lines, result.level))
            columns, sets = np.divmod(keys, result.level.sets)
            # An open window's counts only grow, so the maximum is the final one.
            places = sets // result.sets_per_row * result.cells.shape[1] + columns
            np.maximum.at(result.cells.reshape(-1), places, counts.astype(np.int32))
        self.now += len(touches)
        self.ends_the_run = self.now >= self._stop
