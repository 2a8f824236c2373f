"""What a scout saw of a loop nest: a tree of chosen iterations, each of which stands for some of its neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from layoutviz.engine.numpy_helpers import Floats, Ints, run_heads
from layoutviz.engine.trace.survey.jumps import LoopKey, Turn

_LIGHT_ITERATION = 512  # accesses; running up to a place in such an iteration is quicker than jumping there


@dataclass(frozen=True)
class SeenAccess:
    """One site's accesses in some of a loop's chosen iterations."""

    site: int
    lanes: Ints
    address: Ints  # where the objects lay during the survey
    size: int | Ints


@dataclass(eq=False)
class ScoutedLoop:
    """The arrays have one entry, a lane, for each chosen iteration of each chosen run of the loop, in program order."""

    key: LoopKey
    parent: Ints  # the lane of the enclosing loop
    iteration: Ints
    first: Ints  # it stands for `count` iterations of its run, from this one on
    count: Ints
    trips: Ints  # of its run
    weight: Floats  # the iterations that it stands for in all runs
    accesses: list[SeenAccess] = field(default_factory=list)
    inner: list[ScoutedLoop] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.parent)

    def nest(self) -> Iterator[ScoutedLoop]:
        """Yields this loop and all inside it."""
        yield self
        for loop in self.inner:
            yield from loop.nest()

    @cached_property
    def direct_size(self) -> Floats:
        """The accesses that each lane makes outside its inner loops."""
        size = np.zeros(len(self))
        for access in self.accesses:
            size[access.lanes] += 1
        return size

    @cached_property
    def size(self) -> Floats:
        """All accesses of each lane."""
        return sum((loop.summed(loop.size, len(self)) for loop in self.inner), self.direct_size)

    def summed(self, values: Floats, parents: int) -> Floats:
        """Adds a figure for each lane up over all iterations of the run in each of the enclosing loop's lanes."""
        return np.bincount(self.parent, values * self.count, parents).astype(float, copy=False)

    @cached_property
    def run_starts(self) -> Ints:
        """The first lane of each run."""
        return np.flatnonzero(run_heads(self.parent))

    @cached_property
    def offset(self) -> Floats:
        """The accesses of each lane's run that come before its iteration."""
        stretch = self.size * self.count
        before = np.cumsum(stretch) - stretch
        before -= np.repeat(before[self.run_starts], np.diff(self.run_starts, append=len(self)))
        return before + (self.iteration - self.first) * self.size

    def way_to(self, access: float, parent: int = 0) -> tuple[list[Turn], int]:
        """Returns the iterations that lead to an access of one run, and the accesses to skip after the last."""
        low, high = np.searchsorted(self.parent, [parent, parent + 1]).tolist()
        ends = np.cumsum(self.size[low:high] * self.count[low:high])
        access = min(access, ends[-1] * (1 - 1e-12))
        number = int(np.searchsorted(ends, access, "right"))
        lane = low + number
        passed, access = divmod(access - (ends[number - 1] if number else 0), self.size[lane])
        iteration = int(self.first[lane]) + min(int(passed), int(self.count[lane]) - 1)
        turn = Turn(self.key, iteration, int(self.trips[lane]))
        within = access - self.direct_size[lane]
        if self.size[lane] > _LIGHT_ITERATION and within >= 0:
            for loop in self.inner:
                size = loop.summed(loop.size, len(self))[lane]
                if within < size:
                    turns, skip = loop.way_to(within, lane)
                    return [turn, *turns], skip
                within -= size
        return [turn], int(min(access, self.direct_size[lane] + _LIGHT_ITERATION))

    def first_accesses(self, run_start: Floats) -> Iterator[tuple[int, float, float]]:
        """Yields each site, about where it first runs, and the accesses that are made there for each of its own.

        `run_start` has the number of the first access of each run, by the lanes of the enclosing loop.
        """
        begin = run_start[self.parent] + self.offset
        for access in self.accesses:
            lane = access.lanes[0]
            yield access.site, float(begin[lane]), float(self.size @ self.count / self.count[access.lanes].sum())
        begin = begin + self.direct_size
        for loop in self.inner:
            yield from loop.first_accesses(begin)
            begin = begin + loop.summed(loop.size, len(self))

    def count_variances(self, variances: Floats, inherited: float = 0.0) -> None:
        """Raises each site's entry to the relative variance of its number of accesses in this nest."""
        for access in self.accesses:
            made = np.zeros(len(self))
            made[access.lanes] = 1
            variances[access.site] = max(variances[access.site], inherited + self._variance(made))
        for loop in self.inner:
            loop.count_variances(variances, inherited + self._variance(loop.summed(loop.size, len(self))))

    def _variance(self, values: Floats) -> float:
        """Each lane was drawn from a stretch of its own, so the differences between neighbours show the scatter."""
        is_drawn = self.count > 1
        pairs = is_drawn[1:] & is_drawn[:-1]
        steps = np.diff(values)[pairs] * self.weight[1:][pairs]
        return float(steps @ steps / 2 / max(float(values @ self.weight), 1) ** 2)
