"""Predicts the cost of other layouts and gaps by moving a trace's addresses, which is quicker than rewriting code.

It only guides a search. The figures that users see come from tracing the rewritten code.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout, ObjectSetup
from layoutviz.engine.kernel.placement import place
from layoutviz.engine.machine.cache.hierarchy import simulate
from layoutviz.engine.machine.cache.touches import touches
from layoutviz.engine.machine.cost import Cost, aliasing_waits, cost_of
from layoutviz.engine.machine.gpu.requests import Requests, Warps
from layoutviz.engine.machine.gpu.totals import Totals
from layoutviz.engine.machine.gpu.warps import warps_for
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES, Chunk, Steps, coalesced
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.trace.trace import Checkpoint, Trace
from layoutviz.targets.model import Target

_LONGEST_SAMPLE = 600_000
_LONGEST_GPU_SAMPLE = 150_000  # work-groups are much alike


class Predictor:
    """A long trace is represented by one stretch from its middle."""

    def __init__(self, trace: Trace, target: Target, checkpoint: Checkpoint) -> None:
        self.trace, self.target, self._checkpoint = trace, target, checkpoint
        self.accesses = min(trace.length, _LONGEST_GPU_SAMPLE if target.gpu else _LONGEST_SAMPLE)
        self.is_sampled = self.accesses < trace.length
        self._sample, self._parts = _middle(trace, self.accesses)
        self._warps = warps_for(target, trace) if target.gpu else None
        owners = trace.address_map.owners(self._sample.address)
        self._owners = np.where(owners < 0, len(trace.objects), owners)
        self._offsets = self._sample.address - np.array([*(found.address for found in trace.objects), 0])[self._owners]
        self._positions: dict[int, np.ndarray] = {}

    def cost(self, setups: Mapping[str, ObjectSetup]) -> Cost:
        """For a sample it leaves out the first touches, which would drown what a layout can change."""
        kernel, offsets, extents = replace(self.trace.kernel, setups=setups), self._offsets.copy(), []
        for number, found in enumerate(self.trace.objects):
            old, new = self.trace.kernel.setup(found.name).layout, kernel.setup(found.name).layout
            extents.append(found.extent)
            if new and new != old:
                if number not in self._positions:
                    self._positions[number] = np.flatnonzero(self._owners == number)
                at = self._positions[number]
                offsets[at] = new.padded_offset(old.unpadded_offset(offsets[at]) if old else offsets[at])
                extents[-1] = replace(found.extent, high=_end(new, old, found.extent.high))
        moved = replace(self._sample, address=offsets + np.array([*place(kernel, extents), 0])[self._owners])
        self._checkpoint()
        if self._warps:
            totals = Totals()
            chunks = list(totals.traffic(self._requests(self._warps, moved)))
            waits, moved = totals.cycles(self.target), Chunk.join(chunks)
        else:
            chunks = [moved[start : start + CHUNK_ACCESSES] for start in range(0, len(moved), CHUNK_ACCESSES)]
            waits = aliasing_waits(self.target, map(Runs.of, chunks))
        levels = simulate(coalesced(chunks), self.target.caches, None)
        for level, geometry in zip(levels, self.target.caches, strict=True) if self.is_sampled else ():
            level.misses -= len(np.unique(np.concatenate([lines for lines, _ in touches(moved, geometry.line)])))
        return cost_of(self.target, levels, waits)

    def _requests(self, warps: Warps, moved: Chunk) -> Iterator[Requests]:
        start = 0
        for part in self._parts:
            memory = warps.memory_of(part.accesses)  # by the addresses that the objects had
            yield warps.requests(replace(part, accesses=moved[start : start + len(part)]), memory)
            start += len(part)


def _middle(trace: Trace, count: int) -> tuple[Chunk, list[Steps]]:
    parts, start = list[Steps](), (trace.length - count) // 2
    for steps in trace.steps():
        parts += filter(len, [steps[start : start + count]])
        start, count = max(start - len(steps), 0), count - len(steps[start : start + count])
        if not count:
            break
    return Chunk.join([part.accesses for part in parts]), parts


def _end(new: ArrayLayout, old: ArrayLayout | None, high: int) -> int:
    if new.moves:
        return new.bytes
    return max(new.bytes, new.padded_offset(old.unpadded_offset(high - 1) if old else high - 1) + 1)
