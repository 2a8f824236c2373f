"""Forecasts where in a loop nest the misses lie, from the ranges of addresses that its iterations cover.

The forecast is rough, and counts for nothing until simulated windows bear it out. It tells unlike parts of a run apart,
so that each gets a window, and shows how much the windows may have overlooked. It takes a line to be lost between two
iterations if the ranges of one iteration ask more of the line's set than the set has ways.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.numpy_helpers import Floats, Ints
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.trace.survey.outline import ScoutedLoop
from layoutviz.targets.model import CacheLevel

_PROBES = 6  # places in an iteration's ranges whose sets are looked at
_SURELY_LOST = 2  # an iteration that touches so many times a level's lines leaves none of them there
_LONG_ITERATION = 1024  # accesses


@dataclass(frozen=True)
class Ranges:
    """The range of addresses that each access covers in each lane, which is an iteration that a scout ran.

    Each array is `[access, lane]`, in units of lines. An access that a lane does not make has no `lines`.
    """

    low: Floats
    high: Floats  # a single address covers one line from itself on, so that near misses count in part
    lines: Floats  # those in the range that are touched
    step: Floats  # between the lines, where an innermost loop jumps over some; else 0

    @cached_property
    def disjoint(self) -> Ranges:
        """Returns the same ranges in rising order, each without the part that an earlier one covers."""
        order = np.argsort(self.low, axis=0)
        low, high, lines, step = (
            np.take_along_axis(rows, order, 0) for rows in (self.low, self.high, self.lines, self.step)
        )
        density = lines / np.maximum(high - low, 1)
        # Ranges with large gaps pass through each other without sharing lines.
        covered = np.maximum.accumulate(np.where(density > 0.5, high, -np.inf), axis=0)
        start = low.copy()
        start[1:] = np.maximum(low[1:], covered[:-1])
        start[1:] = np.where(low[1:] - low[:-1] < 1, np.maximum(start[1:], high[:-1]), start[1:])
        start = np.minimum(start, high)
        return Ranges(start, high, density * (high - start), step)

    @cached_property
    def total(self) -> Floats:
        """Returns the number of distinct lines in each lane."""
        return np.asarray(self.disjoint.lines.sum(axis=0))

    def crowded(self, level: CacheLevel, checkpoint: Checkpoint) -> Floats:
        """Returns the share of each lane's lines that lie in sets with too few ways."""
        if not level.is_modular:  # ranges tell nothing of sets, so the lines are taken to spread evenly
            return (self.total > level.lines).astype(float)
        share = (self.total > _SURELY_LOST * level.lines).astype(float)
        ranges = self.disjoint
        most_in_a_set = np.minimum(np.ceil((ranges.high - ranges.low) / level.sets), np.ceil(ranges.lines)).sum(axis=0)
        unsure = np.flatnonzero((most_in_a_set > level.ways) & (share == 0))
        if len(unsure):
            low, high, lines, step = (rows[:, unsure] for rows in (ranges.low, ranges.high, ranges.lines, ranges.step))
            share[unsure] = _crowded(Ranges(low, high, lines, step), level, checkpoint)
        return share


def _crowded(ranges: Ranges, level: CacheLevel, checkpoint: Checkpoint) -> Floats:
    """Returns the share of each lane's lines in overfull sets, judged from the sets of a few of those lines."""

    def lines_of_set_below(place: Floats) -> Floats:
        turns = np.floor(place / level.sets)
        return np.asarray(turns + np.minimum(place - turns * level.sets, 1))

    density = ranges.lines / np.maximum(ranges.high - ranges.low, 1e-9)
    ends, lanes = np.cumsum(ranges.lines, axis=0), np.arange(density.shape[1])
    share = np.zeros(len(lanes))
    for probe in range(_PROBES):
        checkpoint()
        wanted = ends[-1] * (probe + 0.5) / _PROBES
        at = np.count_nonzero(ends < wanted, axis=0), lanes
        place = np.maximum(ranges.high[at] - 1 - np.floor((ends[at] - wanted) / density[at]), ranges.low[at])
        asked = density * (lines_of_set_below(ranges.high - place) - lines_of_set_below(ranges.low - place))
        # A step that shares a factor with the number of sets keeps returning to the same few.
        step = ranges.step[at]
        bunching = np.where((step > 1) & (step % 1 == 0), np.gcd(step.astype(np.int64), level.sets), 1)
        asked[at] *= np.minimum(bunching, 1 / density[at])
        # Lines with gaps between them fall unevenly on the sets, so some overflow before the average one does.
        unevenness = np.sqrt((asked * (ranges.step > 1) * (density < 1)).sum(axis=0)) / 2
        share += np.clip((asked.sum(axis=0) - level.ways + unevenness) / (1 + unevenness), 0, 1)
    return share / _PROBES


class Footprints:
    """The ranges of every iteration and every run of the loops in one nest, for one size of line."""

    def __init__(self, nest: ScoutedLoop, line: int, placed: Callable[[Ints], Ints], checkpoint: Checkpoint) -> None:
        self._nest, self._line, self._placed, self._checkpoint = nest, line, placed, checkpoint
        self._of_iterations: dict[ScoutedLoop, Ranges] = {}
        self._of_runs: dict[ScoutedLoop, Ranges] = {}  # by the lanes of the enclosing loop
        self._measure(nest, 1)

    def _measure(self, loop: ScoutedLoop, parents: int) -> None:
        """Notes the ranges of a loop and of those inside it. The enclosing loop has `parents` lanes."""
        direct = np.zeros((4, len(loop.accesses), len(loop)))
        for row, access in enumerate(loop.accesses):
            self._checkpoint()
            low, lines = self._placed(access.address) / self._line, np.maximum(access.size / self._line, 1)
            direct[0, row, access.lanes], direct[1, row, access.lanes] = low, low + lines
            direct[2, row, access.lanes] = lines
        for inner in loop.inner:
            self._measure(inner, len(loop))
        runs = [self._of_runs[inner] for inner in loop.inner]
        if len(runs) == 1 and not loop.accesses:
            iterations = runs[0]
        else:
            iterations = Ranges(
                *np.concatenate([direct, *([run.low, run.high, run.lines, run.step] for run in runs)], axis=1)
            )
        self._checkpoint()
        self._of_iterations[loop] = iterations
        self._of_runs[loop] = self._joined(loop, iterations, parents)

    @staticmethod
    def _joined(loop: ScoutedLoop, iterations: Ranges, parents: int) -> Ranges:
        """Returns the ranges of whole runs, from those of their iterations."""
        starts, is_made = loop.run_starts, iterations.lines > 0
        low = np.minimum.reduceat(np.where(is_made, iterations.low, np.inf), starts, axis=1)
        high = np.maximum.reduceat(iterations.high, starts, axis=1)
        low = np.minimum(low, high)
        widest = np.maximum.reduceat(iterations.high - iterations.low, starts, axis=1)
        moved = high - low - widest
        if_all_differ = np.add.reduceat(iterations.lines * loop.count, starts, axis=1)
        if_sliding = np.maximum.reduceat(iterations.lines, starts, axis=1) * (1 + moved)
        lines = np.minimum(np.minimum(if_all_differ, if_sliding), high - low)
        step = np.maximum.reduceat(iterations.step, starts, axis=1)
        step = np.where(widest <= 1, moved / np.maximum(if_all_differ - 1, 1), step)
        joined = np.zeros((4, len(low), parents))
        joined[:, :, loop.parent[starts]] = low, high, lines, step
        return Ranges(*joined)

    def misses(self, level: CacheLevel) -> dict[ScoutedLoop, Floats]:
        """Returns, for each loop, the misses of each lane outside its inner loops."""
        misses: dict[ScoutedLoop, Floats] = {}
        if len(self._of_runs[self._nest].low):
            crowded = self._of_runs[self._nest].crowded(level, self._checkpoint)
            self._spread(self._nest, level, np.ones(1), crowded, misses)
        return misses

    def _spread(
        self, loop: ScoutedLoop, level: CacheLevel, absent: Floats, crowded: Floats, misses: dict[ScoutedLoop, Floats]
    ) -> None:
        """Adds the forecasts for a loop, and for those inside it, to `misses`.

        Of each run's lines, the level lacks the share `absent` as the run begins, and the share `crowded` lies in
        overfull sets. A line that is new to the run misses if it is absent, and any other if its set is overfull.
        """
        iterations, parents = self._of_iterations[loop], len(absent)
        if not len(iterations.low):
            return
        self._checkpoint()
        lines = iterations.total
        self._checkpoint()
        is_first = loop.iteration == 0
        in_first = loop.summed(lines * is_first, parents)
        in_later = np.maximum(loop.summed(lines, parents) - in_first, 1e-9)
        new = np.clip((self._of_runs[loop].total - in_first) / in_later, 0, 1)[loop.parent]
        new[is_first] = 1
        # Lines that the iteration before did not touch have had to outlast more than one iteration.
        returning = np.maximum(self._left_behind(loop, iterations) - new, 0)
        crowded_here = iterations.crowded(level, self._checkpoint)
        absent = new * absent[loop.parent] + returning * crowded[loop.parent] + (1 - new - returning) * crowded_here
        if not loop.inner:
            misses[loop] = absent * lines
            return
        # What two inner loops both touch is absent only for the first.
        if_unshared = sum((self._of_runs[inner].total for inner in loop.inner), loop.direct_size)
        unshared = np.minimum(lines / np.maximum(if_unshared, 1e-9), 1)
        absent = unshared * absent + (1 - unshared) * crowded_here
        misses[loop] = absent * loop.direct_size
        for inner in loop.inner:
            self._spread(inner, level, absent, crowded_here, misses)

    @staticmethod
    def _left_behind(loop: ScoutedLoop, iterations: Ranges) -> Floats:
        """Returns the share of each long iteration's lines that lie outside the ranges of the lane before."""
        share = np.zeros(len(loop))
        later = np.flatnonzero((loop.size[1:] > _LONG_ITERATION) & (loop.parent[1:] == loop.parent[:-1])) + 1
        if len(later):
            low, high, lines = iterations.low[:, later], iterations.high[:, later], iterations.lines[:, later]
            common = np.minimum(high, iterations.high[:, later - 1]) - np.maximum(low, iterations.low[:, later - 1])
            outside = lines * (1 - np.clip(common / np.maximum(high - low, 1), 0, 1))
            share[later] = outside.sum(axis=0) / np.maximum(lines.sum(axis=0), 1e-9)
        return share
