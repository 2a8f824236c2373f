"""A stage's requests to one memory: an outline of them all, and ways to find one. It never holds them all."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.machine.gpu.requests import Requests
from layoutviz.engine.machine.gpu.totals import SiteRequests
from layoutviz.engine.numpy_helpers import Ints, run_heads
from layoutviz.engine.streams.chunk import Steps
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel, site_labels
from layoutviz.study.views.merges.merge_matching import Executions, Key

TIMELINE_BINS = 1024
_REORDERED = 32  # merging can move a copy of an unrolled access by about this many executions


@dataclass(frozen=True)
class Timeline:
    """Parallel arrays. Each bin is an equal stretch of the requests, and holds the one furthest above its ideal."""

    total: int
    position: Ints
    units: Ints
    ideal: Ints


@dataclass(frozen=True)
class Found:
    """One request, with the fields of `Requests`."""

    position: int  # among all to its memory
    number: int  # among those of its site
    site: int
    warp: int  # in its group
    steps: Steps
    bytes: int
    units: int
    ideal: int
    degree: int

    @property
    def group(self) -> int:
        return int(self.steps.group[0])


@dataclass(frozen=True)
class _Batch:
    requests: Requests
    at: Ints  # those to the memory
    site: Ints
    position: int  # of the first of them
    runs: Ints  # each site's requests before it


class RequestLog:
    def __init__(self, stage: Stage, memory: int) -> None:
        assert stage.target.gpu
        self.stage, self.memory, self.gpu, self.executions = stage, memory, stage.target.gpu, Executions(stage)
        self.sums: dict[int, SiteRequests] = {
            site: sums for (site, own), sums in stage.request_totals.by_site.items() if own == memory
        }
        self.total = sum(sums.requests for sums in self.sums.values())
        self.worst_excess = max((sums.worst_excess for sums in self.sums.values()), default=0)
        self._answers: dict[str, tuple[Hashable, Found | None]] = {}

    @cached_property
    def labels(self) -> dict[int, SiteLabel]:
        return site_labels(self.stage)

    def _batches(self) -> Iterator[_Batch]:
        position, runs = 0, np.zeros(len(self.executions.keys), np.int64)
        for requests in self.stage.requests() if self.total else ():
            if len(at := np.flatnonzero(requests.memory == self.memory)):
                yield _Batch(requests, at, requests.site[at], position, runs)
                position, runs = position + len(at), runs + np.bincount(requests.site[at], minlength=len(runs))

    @cached_property
    def timeline(self) -> Timeline:
        count = min(self.total, TIMELINE_BINS)
        position, units, ideal = np.zeros((3, count), np.int64)
        for batch in self._batches():
            positions = batch.position + np.arange(len(batch.at))
            bins, needed, fewest = (
                positions * count // self.total,
                *(own[batch.at] for own in (batch.requests.units, batch.requests.ideal)),
            )
            best = np.lexsort((-needed, fewest - needed, bins))[run_heads(bins)]
            gain = (needed - fewest)[best] - (units - ideal)[bins[best]]
            best = best[(gain > 0) | ((gain == 0) & (needed[best] > units[bins[best]]))]
            position[bins[best]], units[bins[best]], ideal[bins[best]] = positions[best], needed[best], fewest[best]
        return Timeline(self.total, position, units, ideal)

    def _remembered(self, kind: str, question: Hashable, search: Callable[[], Found | None]) -> Found | None:
        """The last answer of each kind: while a slider moves, the side before the passes is asked the same."""
        if kind not in self._answers or self._answers[kind][0] != question:
            self._answers[kind] = question, search()
        return self._answers[kind][1]

    def _found(self, batch: _Batch, index: int) -> Found:
        requests, at, site = batch.requests, batch.at[index], int(batch.site[index])
        steps = requests.steps[requests.first[at] : requests.first[at] + requests.lanes[at]]
        number = int(batch.runs[site] + np.count_nonzero(batch.site[:index] == site))
        figures = (int(own[at]) for own in (requests.bytes, requests.units, requests.ideal, requests.degree))
        return Found(batch.position + index, number, site, int(steps.lane[0]) // self.gpu.lanes, steps, *figures)

    def at(self, position: int) -> Found | None:
        holders = (batch for batch in self._batches() if position < batch.position + len(batch.at))
        found = (self._found(batch, position - batch.position) for batch in holders)
        return self._remembered("at", position, lambda: next(found, None))

    def of_site(self, site: int, number: int | None) -> Found | None:
        """With no `number`, the first that is furthest above its ideal."""

        def search() -> Found | None:
            for batch in self._batches():
                own = np.flatnonzero(batch.site == site)
                if number is None:
                    excess = (batch.requests.units - batch.requests.ideal)[batch.at[own]]
                    own = own[excess == self.sums[site].worst_excess]
                else:
                    own = own[number - batch.runs[site] :]
                if len(own):
                    return self._found(batch, int(own[0]))
            return None

        return self._remembered("site", (site, number), search)

    def _executions(self, key: Key, group: int, warp: int) -> Iterator[tuple[_Batch, Ints, Ints, Ints]]:
        """One warp's requests for `key`, each with the first execution that it makes and the one after its last."""
        weights, made = self.executions.weights(key), 0
        for batch in self._batches() if weights.any() else ():
            steps, first = batch.requests.steps, batch.requests.first[batch.at]
            if steps.group[first[0]] > group:
                return
            is_own = (steps.group[first] == group) & (steps.lane[first] // self.gpu.lanes == warp)
            if len(own := np.flatnonzero(is_own & (weights[batch.site] > 0))):
                ends = made + np.cumsum(weights[batch.site[own]])
                made = int(ends[-1])
                yield batch, own, ends - weights[batch.site[own]], ends

    def occurrence(self, found: Found) -> int:
        """How often its warp has run its access before."""
        for batch, own, starts, _ in self._executions(self.executions.keys[found.site][0], found.group, found.warp):
            if len(hit := np.flatnonzero(batch.position + own == found.position)):
                return int(starts[hit[0]])
        return 0

    def matching(self, other: RequestLog, found: Found, address: int) -> Found | None:
        """The request that does the work of another stage's, whose first byte lies at `address` here."""

        def search() -> Found | None:
            wanted, best, lowest = other.occurrence(found), None, (True, 1)
            key, lane = other.executions.keys[found.site][0], found.steps.lane[0]
            for batch, own, starts, ends in self._executions(key, found.group, found.warp):
                distance = np.maximum(starts - wanted, 0) + np.maximum(wanted + 1 - ends, 0)
                for near in np.flatnonzero(distance <= _REORDERED).tolist():
                    candidate = self._found(batch, int(own[near]))
                    asked = candidate.steps.accesses[candidate.steps.lane == lane]
                    covers = ((asked.address <= address) & (address < asked.address + asked.size)).any()
                    if (rank := (not covers, int(distance[near]))) < lowest:
                        best, lowest = candidate, rank
                if lowest == (False, 0) or ends[-1] > wanted + _REORDERED:
                    break
            return best

        return self._remembered("match", (other.stage, found.position, address), search)
