"""Where a stage's accesses come from, and what a GPU makes of them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Protocol

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.machine.gpu.issue import IssuePlan
from layoutviz.engine.machine.gpu.requests import Requests, Totals
from layoutviz.engine.machine.gpu.warps import warps_for
from layoutviz.engine.streams.chunk import Chunk, Steps, coalesced
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.targets.model import Target

_KEPT_TRAFFIC, _KEPT_REQUESTS = 1_200_000, 300_000  # accesses


class AccessSource(Protocol):
    """What a stage needs of its accesses. A trace of code provides it, and so does a recorded one."""

    @property
    def objects(self) -> Sequence[PlacedObject]: ...
    @property
    def address_map(self) -> AddressMap: ...
    @property
    def blame_map(self) -> AddressMap: ...
    @property
    def length(self) -> int: ...
    @property
    def stores(self) -> int: ...
    @property
    def threads(self) -> int: ...
    def chunks(self) -> Iterator[Chunk]: ...


class GpuRequests:
    """What the warps of a run ask of a GPU's memories. Forming requests is slow, so those of a short run are kept."""

    def __init__(self, accesses: AccessSource, target: Target, plan: IssuePlan | None) -> None:
        self._accesses, self._plan = accesses, plan
        self._trace = accesses if isinstance(accesses, Trace) else None
        self.warps = warps_for(target, self._trace, plan)
        self._requests: list[Requests] | None = None
        self._traffic: list[Chunk] | None = None
        self._totals: Totals | None = None

    def stream(self) -> Iterator[Requests]:
        steps = self._trace.steps() if self._trace else map(Steps.alone, self._accesses.chunks())
        if self._plan:
            steps = filter(len, map(self._plan.issued, steps))
        if self._accesses.length > _KEPT_REQUESTS:
            return map(self.warps.requests, steps)
        if self._requests is None:
            self._requests = list(map(self.warps.requests, steps))
        return iter(self._requests)

    @property
    def totals(self) -> Totals:
        if self._totals is None:
            deque(self.cache_traffic(), maxlen=0)
        assert self._totals is not None
        return self._totals

    def cache_traffic(self) -> Iterator[Chunk]:
        """Streams each line that a global request touches. Whoever reads this to its end leaves the totals."""
        if self._traffic is not None:
            yield from self._traffic
            return
        totals, kept, count = Totals(), [], 0
        for chunk in coalesced(totals.traffic(self.stream())):
            count += len(chunk)
            if count <= _KEPT_TRAFFIC:
                kept.append(chunk)
            yield chunk
        if self._trace and self._trace.site_weights:
            totals.weigh(self._trace.site_weights)
        self._totals = totals
        if count <= _KEPT_TRAFFIC:
            self._traffic = kept
