"""Cuts a trace into requests: one warp running one access, with at least one active lane."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.gpu.banks import Words, passes, words_asked
from layoutviz.engine.machine.gpu.sectors import Coalesced
from layoutviz.engine.numpy_helpers import Ints, run_heads
from layoutviz.engine.streams.chunk import Chunk, Steps
from layoutviz.targets.gpu import Gpu

# Where a request goes. Constant memory counts as global, and region memory as local.
MEMORIES = ("global", "local", "private")
GLOBAL, LOCAL, PRIVATE = range(3)


@dataclass(frozen=True)
class Requests:
    """Parallel arrays, one entry for each request, in order. Those to private memory have 0 from `bytes` on."""

    steps: Steps  # their lanes' accesses
    first: Ints  # request k is `steps[first[k] : first[k] + lanes[k]]`
    lanes: Ints  # the active ones
    site: Ints
    memory: Ints  # an index into `MEMORIES`
    bytes: Ints  # distinct
    units: Ints  # sectors of global memory; wavefronts, which are passes through the banks, of local memory
    ideal: Ints  # the fewest units in which as much could be moved
    degree: Ints  # in local memory, the most words that one phase asks of one bank
    traffic: Chunk  # for the caches: each line that a request to global memory touches, once

    def __len__(self) -> int:
        return len(self.first)


@dataclass(frozen=True)
class Warps:
    gpu: Gpu
    line: int  # of the first cache level
    memory_of: Callable[[Chunk], Ints]  # for each access
    widths: Ints  # for each site: the most bytes of local memory that one machine instruction moves for it

    def requests(self, steps: Steps, memory: Ints | None = None) -> Requests:
        memory = self.memory_of(steps.accesses) if memory is None else memory
        begins = steps.begins | run_heads(steps.lane // self.gpu.lanes)
        if (run_heads(memory) & ~begins).any():  # through a generic pointer, one warp's lanes go to several memories
            order = np.lexsort((memory, np.cumsum(begins)))
            steps, memory = steps.reordered(order), memory[order]
        begins |= run_heads(memory)
        accesses, first, request = steps.accesses, np.flatnonzero(begins), np.cumsum(begins) - 1
        size, units, ideal, degree = np.zeros((4, len(first)), np.int64)
        traffic = accesses[:0]
        for kind in (GLOBAL, LOCAL):
            if len(at := np.flatnonzero(memory == kind)):
                joined = Coalesced(request.take(at), accesses.address.take(at), accesses.size.take(at))
                size[joined.request] = joined.bytes
                if kind == GLOBAL:
                    units[joined.request] = joined.count(self.gpu.sector)
                    ideal[joined.request] = -(-size[joined.request] // self.gpu.sector)
                    address, asking = joined.touches(self.line)
                    site, is_store = accesses.site.take(at.take(asking)), accesses.is_store.take(at.take(asking))
                    traffic = Chunk(address, np.ones_like(address), is_store, site)
                else:
                    self._banks(steps, request, at, (units, ideal, degree))
        lanes = np.diff(first, append=len(request))
        return Requests(steps, first, lanes, accesses.site[first], memory[first], size, units, ideal, degree, traffic)

    def _banks(self, steps: Steps, request: Ints, local: Ints, results: tuple[Ints, Ints, Ints]) -> None:
        kinds = 2 * self.widths.take(steps.accesses.site.take(local)) + steps.accesses.is_store.take(local)
        for kind in np.flatnonzero(np.bincount(kinds)).tolist():
            at = local[kinds == kind]
            found = passes(self.words(steps, at, request.take(at)), bool(kind % 2), self.gpu.banks)
            for column, values in zip(results, (found.wavefronts, found.ideal, found.degree), strict=True):
                column[found.request] = values

    def words(self, steps: Steps, at: Ints, request: Ints) -> Words:
        """For the accesses `at`, which must have one width and direction."""
        own, lane = steps.accesses[at], steps.lane.take(at) % self.gpu.lanes
        width, is_store = int(self.widths[own.site[0]]), bool(own.is_store[0])
        return words_asked(request, lane, own.address, own.size, width, is_store, self.gpu.banks)
