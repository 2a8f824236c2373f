"""Follows a stretch of a threaded run through the first level, and keeps each touch of a line with its outcome."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from layoutviz.engine.machine.events import Detail, LevelEvents, Listener
from layoutviz.engine.machine.indexing import lines_spanned
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.numpy_helpers import Ints, ranges
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.stretches import TraceStretch

HIT, OTHER_MISS, FALSE_SHARING, TRUE_SHARING = range(4)  # the outcomes of a touch
_PAUSE_IN_TURNS, _PAUSE_IN_GAPS = 64, 16  # a pause in a line's use is longer than both of these


class LineTouches:
    """Parallel arrays in the order of the run. A touch is an access's part in one line."""

    def __init__(self, stage: Stage, stretch: TraceStretch) -> None:
        self.accesses, level = stretch.accesses, stage.target.caches[0]
        self._threads = stage.trace.threads
        first, spans = lines_spanned(self.accesses.address, self.accesses.size, level.line)
        self.time = np.repeat(np.arange(len(self.accesses)), spans)  # the number of its access in the stretch
        self.line = ranges(first, spans)
        self.thread = self.accesses.threads.take(self.time)
        self.site, self.is_store = self.accesses.site.take(self.time), self.accesses.is_store.take(self.time)
        self.outcome = np.full(len(self.time), HIT, np.int8)
        self._line_bytes = level.line

        def note(events: LevelEvents) -> None:
            stage.checkpoint()
            times, takings = events.misses.time, events.takings
            self.outcome[times] = OTHER_MISS
            self.outcome[times.take(takings["miss"])] = np.where(takings["is_true"], TRUE_SHARING, FALSE_SHARING)

        Machine([level]).run(self.accesses.pieces(), [Listener(Detail.MISSES | Detail.TIMES, note)])

    def bytes_of(self, touches: Ints) -> tuple[Ints, Ints]:
        """Returns the offsets in their lines at which these touches begin and end."""
        accesses = self.time.take(touches)
        start = self.accesses.address.take(accesses) - self.line.take(touches) * self._line_bytes
        return np.maximum(start, 0), np.minimum(start + self.accesses.size.take(accesses), self._line_bytes)

    def by_sites(self, sites: Sequence[int], thread: int) -> Ints:
        """Returns the touches that one thread makes at those sites."""
        return np.flatnonzero((self.thread == thread) & np.isin(self.site, sites))

    def spells(self, line: int) -> list[Ints]:
        """Returns the line's touches, split at each long pause, such as that between filling an array and using it."""
        touches = np.flatnonzero(self.line == line)
        gaps = np.diff(self.time.take(touches))
        usual = np.quantile(gaps, 0.9, method="lower") if len(gaps) else 0
        pause = max(_PAUSE_IN_TURNS * self._threads, _PAUSE_IN_GAPS * usual)
        return np.split(touches, np.flatnonzero(gaps > pause) + 1)
