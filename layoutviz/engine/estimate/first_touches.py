"""Counts the distinct lines of each object from the loop structure, which gives the compulsory misses.

Where an access moves by fixed steps in the loops around it, its addresses form a box, and the lines in a box can be
counted. If scouts saw every box the count is exact; otherwise it is a lower bound. An iteration whose boxes hold
more lines than the caches do must fetch the rest, which bounds all misses from below.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.numpy_helpers import Floats, Ints, ramps, run_heads
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.trace.survey.outline import ScoutedLoop, SeenAccess, TraceOutline
from layoutviz.engine.trace.trace import Trace

_MOST_OBJECTS = 4  # that are told apart among one access's boxes


@dataclass(frozen=True)
class _Boxes:
    """One box of an access's addresses for each of some lanes of a loop. A lane is an iteration that a scout ran.

    A box is the addresses `low + Σ steps[axis] * k[axis]`, with each `k[axis]` below `trips[axis]`.
    """

    lanes: Ints
    low: Ints
    size: Ints  # bytes at each address
    steps: Ints  # [axis, lane], none negative
    trips: Ints

    def __getitem__(self, which: Ints) -> _Boxes:
        return _Boxes(self.lanes[which], self.low[which], self.size[which], self.steps[:, which], self.trips[:, which])


@dataclass(frozen=True)
class DistinctLines:
    """Bounds on the number of distinct lines that are touched in each object, by the object's number."""

    fewest: Counter[int]
    most: Counter[int]
    spanned: Counter[int]  # all from the first that is touched to the last


class FirstTouches:
    """Counts lines in the boxes of a trace. It lists at most `effort` ranges of addresses for one access."""

    def __init__(self, trace: Trace, effort: int, checkpoint: Checkpoint) -> None:
        self._trace, self._effort, self._checkpoint = trace, effort, checkpoint
        self._boxes: list[_Boxes] = []
        self._lines: dict[int, DistinctLines] = {}
        self._forced_misses: dict[tuple[int, int], float] = {}
        self._partly_seen = trace.site_counts.astype(float)  # each site's accesses that lie in no box
        self._in_iterations: dict[ScoutedLoop, list[_Boxes]] = defaultdict(list)
        outline = trace.outline or TraceOutline()
        self._placed = outline.survey_map.placer({placed.name: placed.address for placed in trace.objects})
        self._reach = outline.reach
        self._nests = [part.scouted for part in outline.parts if part.scouted]
        for nest in self._nests:
            self._add_nest([nest])

    def _add_nest(self, path: list[ScoutedLoop]) -> None:
        for access in path[-1].accesses:
            self._checkpoint()
            self._add_access(access, path)
        for inner in path[-1].inner:
            self._add_nest([*path, inner])

    def _add_access(self, access: SeenAccess, path: list[ScoutedLoop]) -> None:
        """Notes the access's boxes in each loop of `path`, from the innermost out, as far as they can be joined."""
        no_axes, sizes = np.zeros((0, len(access.lanes)), np.int64), np.broadcast_to(access.size, len(access.lanes))
        boxes = _Boxes(access.lanes, access.address, sizes, no_axes, no_axes)
        for loop in reversed(path):
            if loop.inner:
                self._in_iterations[loop].append(boxes)
            if (joined := _joined(boxes, loop)) is None:
                break
            boxes = joined
        self._partly_seen[access.site] -= boxes.trips.prod(axis=0, dtype=float).sum()
        self._boxes.append(replace(boxes, low=self._placed(boxes.low)))

    def forced_misses(self, line: int, held: int) -> float:
        """Returns the misses that no policy avoids, in caches that together hold `held` lines."""
        if (line, held) not in self._forced_misses:
            by_nest = (float(self._forced(nest, line, held) @ nest.count) for nest in self._nests)
            self._forced_misses[line, held] = sum(by_nest)
        return self._forced_misses[line, held]

    def _forced(self, loop: ScoutedLoop, line: int, held: int) -> Floats:
        """Returns the forced misses of each lane: its lines beyond `held`, or those forced in its inner loops."""
        if not loop.inner or loop.size.max() <= held:
            return np.zeros(len(loop))
        in_inner = sum(inner.summed(self._forced(inner, line, held), len(loop)) for inner in loop.inner)
        largest: dict[int, Floats] = {}  # the lines of each object's largest box, by lane
        for boxes in self._in_iterations[loop]:
            self._checkpoint()
            owners = self._trace.address_map.owners(self._placed(boxes.low))
            lines, distinct = _fewest_lines(boxes, line), np.unique(owners).tolist()
            for owner in distinct[:_MOST_OBJECTS]:
                by_lane, lanes = largest.setdefault(owner, np.zeros(len(loop))), boxes.lanes[owners == owner]
                by_lane[lanes] = np.maximum(by_lane[lanes], lines[owners == owner])
        return np.maximum(sum(largest.values(), np.zeros(len(loop))) - held, in_inner)

    def lines(self, line: int) -> DistinctLines:
        """Returns the distinct lines of each object, for lines of `line` bytes."""
        if line not in self._lines:
            self._lines[line] = self._count(line)
        return self._lines[line]

    def _count(self, line: int) -> DistinctLines:
        trace = self._trace
        fewest, most, spanned = (Counter[int]() for _ in range(3))
        ranges = [_ranges(boxes, line, self._effort) for boxes in self._boxes]
        cut: set[int] = set()  # objects with boxes that were too many to list
        if ranges:
            starts = np.concatenate([box_starts for box_starts, _, _ in ranges])
            ends = np.concatenate([box_ends for _, box_ends, _ in ranges])
            order = np.argsort(starts, kind="stable")
            starts, ends = starts[order], np.maximum.accumulate((ends[order] - 1) // line + 1)
            new = ends - np.maximum(starts // line, np.append(0, ends[:-1]))
            by_owner = np.bincount(trace.address_map.owners(starts) + 1, new)[1:]
            fewest.update({owner: int(count) for owner, count in enumerate(by_owner)})
            for listed, _, is_whole in ranges:
                if not is_whole:
                    cut.update(np.unique(trace.address_map.owners(listed)).tolist())
        partly_seen_objects = {
            name
            for site in np.flatnonzero(self._partly_seen > 1e-9 * trace.site_counts).tolist()
            for name in trace.site_objects.get(site, ())
        }
        for number, placed in enumerate(trace.objects):
            if placed.touched:
                low, high = self._reach.get(placed.name, (placed.extent.low, placed.extent.high))
                spanned[number] = (placed.address + high - 1) // line - (placed.address + low) // line + 1
                most[number] = (
                    spanned[number] if number in cut or placed.name in partly_seen_objects else fewest[number]
                )
        return DistinctLines(*map(self._by_blamed_object, (+fewest, most, spanned)))

    def _by_blamed_object(self, lines: Counter[int]) -> Counter[int]:
        """Adds up the lines of like objects, whose misses are counted together."""
        totals = Counter[int]()
        for number, count in lines.items():
            totals[self._trace.blamed[number]] += count
        return totals


def _joined(boxes: _Boxes, loop: ScoutedLoop) -> _Boxes | None:
    """Returns one box for each run of the loop, or None unless its iterations' boxes are alike and evenly spaced."""
    lanes = boxes.lanes
    is_head = run_heads(loop.parent[lanes])
    heads = np.flatnonzero(is_head)
    tails, later = np.append(heads[1:], len(lanes)) - 1, ~is_head[1:]
    shapes = np.vstack([boxes.size, boxes.steps, boxes.trips])
    if (np.diff(lanes)[later] != 1).any() or (np.diff(shapes).any(axis=0) & later).any():
        return None
    iteration, run = loop.iteration[lanes], np.cumsum(is_head) - 1
    step = (boxes.low[tails] - boxes.low[heads]) // np.maximum(iteration[tails] - iteration[heads], 1)
    if (np.diff(boxes.low) != np.diff(iteration) * step[run[1:]])[later].any():
        return None
    first = loop.first[lanes[heads]]
    trips = loop.first[lanes[tails]] + loop.count[lanes[tails]] - first
    low = boxes.low[heads] - (iteration[heads] - first) * step + np.minimum(step, 0) * (trips - 1)
    one = boxes[heads]
    return _Boxes(
        loop.parent[one.lanes], low, one.size, np.vstack([one.steps, abs(step)]), np.vstack([one.trips, trips])
    )


def _without_small_steps(boxes: _Boxes, line: int) -> tuple[Ints, Ints, Ints]:
    """Joins addresses that leave no line out into ranges. Returns their bytes, and the rising steps and trips left."""
    order = np.argsort(boxes.steps, axis=0)
    steps, trips = (np.take_along_axis(rows, order, 0) for rows in (boxes.steps, boxes.trips))
    width = boxes.size
    for step, count in zip(steps, trips, strict=True):
        has_no_gap = step - width < line
        width = width + has_no_gap * step * (count - 1)
        count[has_no_gap] = 1
    return width, steps, trips


def _fewest_lines(boxes: _Boxes, line: int) -> Floats:
    """Returns a lower bound on the lines in each box."""
    width, steps, trips = _without_small_steps(boxes, line)
    lines, extent = np.ceil(width / line), width
    for step, count in zip(steps, trips, strict=True):
        count = np.where(step - extent >= line, count, 1)  # else the copies may overlap
        lines, extent = lines * count, extent + step * (count - 1)
    return np.asarray(lines)


def _ranges(boxes: _Boxes, line: int, most: int) -> tuple[Ints, Ints, bool]:
    """Returns the starts and ends of byte ranges in which every line is touched, and whether those are all."""
    width, steps, trips = _without_small_steps(boxes, line)
    starts, box = boxes.low, np.arange(len(width))
    is_whole = True
    for step, count in zip(steps, trips, strict=True):
        if (count == 1).all():
            continue
        repeats = count[box]
        if repeats.sum(dtype=float) > most:
            # The largest boxes are listed, as far as the effort goes.
            order, is_whole = np.argsort(-repeats, kind="stable"), False
            allowed = np.diff(np.minimum(np.cumsum(repeats[order], dtype=float), most), prepend=0)
            repeats[order] = np.maximum(allowed, 1)
        box = np.repeat(box, repeats)
        starts = np.repeat(starts, repeats) + ramps(repeats) * step[box]
    return starts, starts + width[box], is_whole
