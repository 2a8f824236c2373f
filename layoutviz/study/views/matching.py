"""Finds, for an access that ran before the passes, the access that does its work afterwards.

Access IDs survive passes. So the n-th execution of an ID before them matches the n-th execution of that ID after them,
even if the access has been unrolled into several copies or merged with others.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs, site_counts
from layoutviz.engine.streams.series import between, unrolled
from layoutviz.pipeline.stage import Stage
from layoutviz.study.views.places import moved_address

AccessKey = tuple[int | None, bool]  # an access ID, and whether it is a store
_SEARCH_MARGIN = 2048  # how far from its place in the order a pass may have moved an access


@dataclass(frozen=True)
class TracedAccess:
    """One entry of a trace."""

    number: int  # its position there
    address: int
    size: int
    is_store: bool
    site: int


def traced_accesses(chunk: Chunk, first: int) -> list[TracedAccess]:
    """Lists a chunk's accesses, numbered from `first`."""
    columns = (chunk.address, chunk.size, chunk.is_store, chunk.site)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [TracedAccess(number, *row) for number, row in enumerate(rows, first)]


class Executions:
    """Counts how often each key is executed along a stage's trace, over all the sites that stand for it."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @cached_property
    def keys(self) -> list[list[AccessKey]]:
        """Lists, for each site, the keys of the input's accesses that it stands for."""
        if self.stage.kernel is None:
            return [[(None, False)], [(None, True)]]
        return [
            [(access_id, site.is_store) for access_id in site.instruction.merged_from or (site.instruction.access_id,)]
            for site in self.stage.trace.sites
        ]

    def is_merged(self, site: int) -> bool:
        return len(self.keys[site]) > 1

    def weights(self, key: AccessKey) -> Ints:
        """Returns, for each site, how many executions of the key one run of the site makes."""
        return np.array([keys.count(key) for keys in self.keys], np.int64)

    def window(self, start: int, count: int) -> tuple[Chunk, Ints]:
        """Returns `count` accesses from position `start`, and how often each site has run before them."""
        counts = np.zeros(len(self.keys), np.int64)
        parts, passed = [], 0
        for runs in between(self.stage.folded(), 0, start + count):
            skipped = max(start - passed, 0)
            counts += site_counts(runs[:skipped], len(counts))
            if skipped < len(runs):
                parts.append(runs[skipped:].chunk())
            passed += len(runs)
        return Chunk.join(parts), counts

    def position_of(self, wanted: dict[AccessKey, int]) -> int | None:
        """Returns the position of the first access that makes a wanted execution. Those count from 0 for each key."""
        weights = np.array([self.weights(key) for key in wanted])
        if not weights.any():
            return None
        to_skip, passed = np.array([*wanted.values()]), 0

        def executions(runs: Runs) -> Ints:
            return weights @ site_counts(runs, len(self.keys))

        def first_in(runs: Runs) -> int:
            return bisect_left(
                range(len(runs)), True, key=lambda last: bool((executions(runs[: last + 1]) > to_skip).any())
            )

        for runs in unrolled(self.stage.folded()):
            counts = executions(runs)
            if (counts > to_skip).any():
                return passed + first_in(runs)
            to_skip, passed = to_skip - counts, passed + len(runs)
        return None


def distances(wanted: int, starts: Ints, ends: Ints) -> Ints:
    """Returns how far an execution's number lies outside each range `start:end`, or 0 where it lies inside."""
    return np.maximum(starts - wanted, 0) + np.maximum(wanted + 1 - ends, 0)


def successors(
    before: Executions, after: Executions, shown: Sequence[TracedAccess], earlier_runs: Ints
) -> list[TracedAccess | None]:
    """Matches each of `shown`, or gives None for it. `earlier_runs` is how often each site ran before them."""
    keys = [before.keys[access.site][0] for access in shown]
    wanted = {key: int(earlier_runs @ before.weights(key)) for key in set(keys)}
    if (position := after.position_of(wanted)) is None:
        return [None] * len(shown)
    start = max(position - _SEARCH_MARGIN, 0)
    near, runs_before_near = after.window(start, len(shown) + 2 * _SEARCH_MARGIN)
    weights = {key: after.weights(key) for key in wanted}
    matches: list[TracedAccess | None] = []
    for key, access in zip(keys, shown, strict=True):
        candidates = np.flatnonzero(weights[key][near.site])
        executions = weights[key][near.site[candidates]]
        ends = int(runs_before_near @ weights[key]) + np.cumsum(executions)
        distance = distances(wanted[key], ends - executions, ends)
        # Merging reorders the copies of an unrolled access a little, so the address decides among the nearest.
        address, lows = moved_address(before.stage, after.stage, access.address), near.address[candidates]
        covers = (lows <= address) & (address < lows + near.size[candidates])
        fitting = np.flatnonzero(covers if covers.any() else distance == 0)
        best = int(candidates[fitting[np.argmin(distance[fitting])]]) if len(fitting) else None
        matches.append(None if best is None else traced_accesses(near[best : best + 1], start + best)[0])
        wanted[key] += 1
    return matches
