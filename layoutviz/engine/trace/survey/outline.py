"""What a sampled survey saw of a trace: which iterations of which loops make each share of it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np

from layoutviz.engine.numpy_helpers import Floats, Ints, run_heads
from layoutviz.engine.trace.plan.plan import PlanNode
from layoutviz.engine.trace.survey.jumps import LoopIteration, LoopKey
from layoutviz.engine.trace.survey.survey import SurveyMap
from layoutviz.engine.trace.tiers.frames import LoopRun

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
    """The iterations of one loop that a `Scout` ran, each of which stands for some of its neighbours.

    The arrays have one entry, a lane, for each chosen iteration of each chosen run of the loop, in program order.
    """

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
        """The accesses that each lane makes, with those of its inner loops."""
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

    def way_to(self, access: float, parent: int = 0) -> tuple[list[LoopIteration], int]:
        """Returns the iterations that lead to an access of one run, and the accesses to skip after the last."""
        low, high = np.searchsorted(self.parent, [parent, parent + 1]).tolist()
        ends = np.cumsum(self.size[low:high] * self.count[low:high])
        access = min(access, ends[-1] * (1 - 1e-12))
        number = int(np.searchsorted(ends, access, "right"))
        lane = low + number
        passed, access = divmod(access - (ends[number - 1] if number else 0), self.size[lane])
        iteration = int(self.first[lane]) + min(int(passed), int(self.count[lane]) - 1)
        step = LoopIteration(self.key, iteration, int(self.trips[lane]))
        within = access - self.direct_size[lane]
        if self.size[lane] > _LIGHT_ITERATION and within >= 0:
            for loop in self.inner:
                size = loop.summed(loop.size, len(self))[lane]
                if within < size:
                    path, skip = loop.way_to(within, lane)
                    return [step, *path], skip
                within -= size
        return [step], int(min(access, self.direct_size[lane] + _LIGHT_ITERATION))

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
            counts = np.zeros(len(self))
            counts[access.lanes] = 1
            variances[access.site] = max(variances[access.site], inherited + self._variance(counts))
        for loop in self.inner:
            loop.count_variances(variances, inherited + self._variance(loop.summed(loop.size, len(self))))

    def _variance(self, values: Floats) -> float:
        """Estimates the relative variance of a weighted sum from the differences between neighbouring lanes."""
        is_drawn = self.count > 1
        pairs = is_drawn[1:] & is_drawn[:-1]
        steps = np.diff(values)[pairs] * self.weight[1:][pairs]
        return float(steps @ steps / 2 / max(float(values @ self.weight), 1) ** 2)


@dataclass(eq=False)
class IterationRange:
    """Consecutive iterations of one run of a loop. Some were run, and each of those counts `weight` times."""

    key: LoopKey
    run: LoopRun
    first: int
    end: int | None = None  # None: it lasted until the loop's exit
    weight: float = 1.0

    @property
    def trips(self) -> int:
        return self.run.iterations + self.run.jumped + 1

    @property
    def length(self) -> int:
        return (self.end or self.trips) - self.first


@dataclass(frozen=True)
class TraceSegment:
    """A stretch of the trace: a scouted loop, or accesses that the interpreter made."""

    spans: tuple[IterationRange, ...]  # of the loops around it, outermost first
    accesses: float  # with those of the iterations that it stands for
    scouted: ScoutedLoop | None = None

    def step_at(self, depth: int) -> IterationRange | ScoutedLoop | None:
        return self.spans[depth] if depth < len(self.spans) else self.scouted


@dataclass
class TraceOutline:
    """The trace as a list of segments, with what an estimate needs to know of the survey that found them."""

    parts: list[TraceSegment] = field(default_factory=list)
    jumpable: dict[PlanNode, bool] = field(default_factory=dict)  # by loop header
    may_miss_code: bool = False  # some accesses were never reached, but may be in iterations that were left out
    count_errors: Floats | None = None  # for each site, the standard error of its count as a share of that count
    reach: dict[str, tuple[int, int]] = field(default_factory=dict)  # by object: the range of offsets that is used
    survey_map: SurveyMap = field(default_factory=SurveyMap)

    def way_to(self, share: float) -> tuple[list[LoopIteration], int]:
        """Returns the iterations that lead to this share of the accesses, and the accesses to skip after the last."""
        parts, weight = self.parts, 1.0
        path: list[LoopIteration] = []
        while parts:
            groups = [(step, list(group)) for step, group in groupby(parts, lambda part: part.step_at(len(path)))]
            ends = list(accumulate(sum(part.accesses for part in group) for _, group in groups))
            chosen = min(bisect_right(ends, share * ends[-1]), len(ends) - 1)
            begin, (step, parts) = ends[chosen - 1] if chosen else 0, groups[chosen]
            size = ends[chosen] - begin
            share = min((share * ends[-1] - begin) / size, 1 - 1e-12)
            if step is None:
                break
            if isinstance(step, ScoutedLoop):
                inner_path, skip = step.way_to(share * float(step.size @ step.count))
                return path + inner_path, skip
            iteration, share = divmod(share * step.length, 1)
            path.append(LoopIteration(step.key, step.first + int(iteration), step.trips))
            if round(step.length / step.weight) > 1:  # they are light, so the rest of the way can be run
                return path, int(share * size / weight / step.length)
            weight *= step.weight
        return path, 0
