"""Outlines a stage's requests to one memory, and finds single ones among them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.machine.gpu.requests import Requests, SiteRequests
from layoutviz.engine.numpy_helpers import Ints, run_heads
from layoutviz.engine.streams.chunk import Steps
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel, site_labels
from layoutviz.study.views.matching import AccessKey, Executions, distances
from layoutviz.study.views.places import moved_address

TIMELINE_BINS = 1024
_REORDERED = 32  # merging can move a copy of an unrolled access by about this many executions


@dataclass(frozen=True)
class Timeline:
    """Divides the requests into equal bins, and holds for each bin the request that is furthest above its ideal."""

    total: int
    position: Ints
    units: Ints
    ideal: Ints


@dataclass(frozen=True)
class LoggedRequest:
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
class _RequestBatch:
    """Those of a chunk's requests that go to the log's memory."""

    requests: Requests
    indices: Ints  # into `requests`
    site: Ints
    position: int  # of the first of them
    runs: Ints  # each site's requests before it


class RequestLog:
    """Answers questions about the requests by streaming through them again, since there are too many to hold."""

    def __init__(self, stage: Stage, memory: int) -> None:
        assert stage.target.gpu
        self.stage, self.gpu = stage, stage.target.gpu
        self.memory, self.executions = memory, Executions(stage)
        self.sums: dict[int, SiteRequests] = {
            site: sums for (site, used), sums in stage.request_totals.by_site.items() if used == memory
        }
        self.total = sum(sums.requests for sums in self.sums.values())
        self.worst_excess = max((sums.worst_excess for sums in self.sums.values()), default=0)
        self._answers: dict[str, tuple[Hashable, LoggedRequest | None]] = {}

    @cached_property
    def labels(self) -> dict[int, SiteLabel]:
        return site_labels(self.stage)

    def _batches(self) -> Iterator[_RequestBatch]:
        if not self.total:
            return
        position, runs = 0, np.zeros(len(self.executions.keys), np.int64)
        for requests in self.stage.requests():
            if len(indices := np.flatnonzero(requests.memory == self.memory)):
                sites = requests.site[indices]
                yield _RequestBatch(requests, indices, sites, position, runs)
                position, runs = position + len(indices), runs + np.bincount(sites, minlength=len(runs))

    @cached_property
    def timeline(self) -> Timeline:
        count = min(self.total, TIMELINE_BINS)
        position, units, ideal = np.zeros((3, count), np.int64)
        for batch in self._batches():
            positions = batch.position + np.arange(len(batch.indices))
            bins = positions * count // self.total
            needed, fewest = batch.requests.units[batch.indices], batch.requests.ideal[batch.indices]
            worst = worst_of_bins(bins, needed, fewest)
            gain = (needed - fewest)[worst] - (units - ideal)[bins[worst]]  # a bin may have begun in an earlier batch
            worst = worst[(gain > 0) | ((gain == 0) & (needed[worst] > units[bins[worst]]))]
            for column, values in ((position, positions), (units, needed), (ideal, fewest)):
                column[bins[worst]] = values[worst]
        return Timeline(self.total, position, units, ideal)

    def _remembered(
        self, kind: str, question: Hashable, search: Callable[[], LoggedRequest | None]
    ) -> LoggedRequest | None:
        """Keeps the last answer of each kind: while a slider moves, the side before the passes is asked the same."""
        if kind not in self._answers or self._answers[kind][0] != question:
            self._answers[kind] = question, search()
        return self._answers[kind][1]

    def _request(self, batch: _RequestBatch, index: int) -> LoggedRequest:
        requests, row = batch.requests, batch.indices[index]
        steps = requests.steps[requests.first[row] : requests.first[row] + requests.lanes[row]]
        site = int(batch.site[index])
        number = int(batch.runs[site] + np.count_nonzero(batch.site[:index] == site))
        figures = (int(column[row]) for column in (requests.bytes, requests.units, requests.ideal, requests.degree))
        return LoggedRequest(
            batch.position + index, number, site, int(steps.lane[0]) // self.gpu.lanes, steps, *figures
        )

    def at(self, position: int) -> LoggedRequest | None:
        """Finds a request by its position among all to this memory."""
        holders = (batch for batch in self._batches() if position < batch.position + len(batch.indices))
        requests = (self._request(batch, position - batch.position) for batch in holders)
        return self._remembered("at", position, lambda: next(requests, None))

    def of_site(self, site: int, number: int | None) -> LoggedRequest | None:
        """Finds a site's request by its number; with none, the first of those that are furthest above their ideal."""

        def search() -> LoggedRequest | None:
            for batch in self._batches():
                candidates = np.flatnonzero(batch.site == site)
                if number is None:
                    excess = (batch.requests.units - batch.requests.ideal)[batch.indices[candidates]]
                    candidates = candidates[excess == self.sums[site].worst_excess]
                else:
                    candidates = candidates[number - batch.runs[site] :]
                if len(candidates):
                    return self._request(batch, int(candidates[0]))
            return None

        return self._remembered("site", (site, number), search)

    def _executions(self, key: AccessKey, group: int, warp: int) -> Iterator[tuple[_RequestBatch, Ints, Ints, Ints]]:
        """Yields one warp's requests for `key`: their batch, their indices there, and their ranges of executions."""
        weights, executed = self.executions.weights(key), 0
        if not weights.any():
            return
        for batch in self._batches():
            steps, first = batch.requests.steps, batch.requests.first[batch.indices]
            if steps.group[first[0]] > group:
                return
            is_of_warp = (steps.group[first] == group) & (steps.lane[first] // self.gpu.lanes == warp)
            if len(indices := np.flatnonzero(is_of_warp & (weights[batch.site] > 0))):
                ends = executed + np.cumsum(weights[batch.site[indices]])
                executed = int(ends[-1])
                yield batch, indices, ends - weights[batch.site[indices]], ends

    def occurrence(self, request: LoggedRequest) -> int:
        """Returns how often the request's warp has run its access before."""
        key = self.executions.keys[request.site][0]
        for batch, indices, starts, _ in self._executions(key, request.group, request.warp):
            if len(hit := np.flatnonzero(batch.position + indices == request.position)):
                return int(starts[hit[0]])
        return 0

    def matching(self, other: RequestLog, request: LoggedRequest) -> LoggedRequest | None:
        """Finds the request that does the work of one in another stage's log."""
        if other.stage is self.stage:
            return request
        address = moved_address(other.stage, self.stage, int(request.steps.accesses.address[0]))

        def search() -> LoggedRequest | None:
            wanted = other.occurrence(request)
            key, lane = other.executions.keys[request.site][0], request.steps.lane[0]
            best, best_rank = None, (True, 1)  # a candidate must cover the address, or be the very execution
            for batch, indices, starts, ends in self._executions(key, request.group, request.warp):
                distance = distances(wanted, starts, ends)
                for near in np.flatnonzero(distance <= _REORDERED).tolist():
                    candidate = self._request(batch, int(indices[near]))
                    asked = candidate.steps.accesses[candidate.steps.lane == lane]
                    covers = ((asked.address <= address) & (address < asked.address + asked.size)).any()
                    if (rank := (not covers, int(distance[near]))) < best_rank:
                        best, best_rank = candidate, rank
                if best_rank == (False, 0) or ends[-1] > wanted + _REORDERED:
                    break
            return best

        return self._remembered("match", (other.stage, request.position, address), search)


def worst_of_bins(bins: Ints, units: Ints, ideal: Ints) -> Ints:
    """Returns the index of the request that is furthest above its ideal in each bin; of equals, the largest."""
    return np.lexsort((-units, ideal - units, bins))[run_heads(bins)]
