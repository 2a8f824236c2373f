"""Sums requests by instruction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL, MEMORIES, Requests
from layoutviz.engine.numpy_helpers import run_heads, stable_order
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.targets.model import Target


@dataclass
class SiteRequests:
    """Sums over the requests of one site to one memory, with the fields of `Requests`."""

    SUMS: ClassVar = ("requests", "lanes", "bytes", "units", "ideal")

    requests: int = 0
    lanes: int = 0
    bytes: int = 0
    units: int = 0
    ideal: int = 0
    degree: int = 0  # the highest
    worst: int = 0  # the number of the first request that is furthest above its ideal
    worst_excess: int = -1
    lane_stride: int | None = None  # in that request, the usual bytes from one lane to the next
    size: int = 0  # of one lane's access there


@dataclass
class Totals:
    requests: int = 0
    by_site: dict[tuple[int, int], SiteRequests] = field(default_factory=dict)  # by site and memory

    def traffic(self, stream: Iterable[Requests]) -> Iterator[Chunk]:
        """Counts the requests on their way to the caches."""
        for requests in stream:
            self.add(requests)
            yield requests.traffic

    def add(self, requests: Requests) -> None:
        keys = requests.site * len(MEMORIES) + requests.memory
        order = stable_order(keys)
        for own in np.split(order, np.flatnonzero(run_heads(keys[order])))[1:]:
            sums = self.by_site.setdefault(divmod(int(keys[own[0]]), len(MEMORIES)), SiteRequests())
            sums.requests += len(own)
            for name in sums.SUMS[1:]:
                setattr(sums, name, getattr(sums, name) + int(getattr(requests, name)[own].sum()))
            sums.degree = max(sums.degree, int(requests.degree[own].max()))
            excess = requests.units[own] - requests.ideal[own]
            if excess.max() > sums.worst_excess:
                worst = int(own[excess.argmax()])
                sums.worst, sums.worst_excess = self.requests + worst, int(excess.max())
                sums.lane_stride = _lane_stride(requests, worst)
                sums.size = int(requests.steps.accesses.size[requests.first[worst]])
        self.requests += len(requests)

    def total(self, memory: int, name: str) -> int:
        return sum(getattr(sums, name) for (_, own), sums in self.by_site.items() if own == memory)

    def cycles(self, target: Target) -> int:
        """Roughly: one to issue each request, one for each pass through the banks, and one for a line of sectors."""
        assert target.gpu
        moved = self.total(GLOBAL, "units") * target.gpu.sector // target.caches[0].line
        return self.requests + self.total(LOCAL, "units") + moved


def _lane_stride(requests: Requests, number: int) -> int | None:
    own = slice(requests.first[number], requests.first[number] + requests.lanes[number])
    steps = np.diff(requests.steps.accesses.address[own])[np.diff(requests.steps.lane[own]) == 1]
    values, counts = np.unique(steps, return_counts=True)
    return int(values[counts.argmax()]) if len(steps) and 2 * counts.max() > len(steps) else None
