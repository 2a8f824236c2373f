"""Finds, for executions of accesses before the passes, the executions that do their work afterwards."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.seeking import site_counts
from layoutviz.engine.streams.series import between, unrolled
from layoutviz.pipeline.stage import Stage

Key = tuple[int | None, bool]  # an access ID and a direction, which survive passes
_SEARCH_MARGIN = 2048  # how far from its place in the order a pass may have moved an access


@dataclass(frozen=True)
class Access:
    number: int  # in its trace
    address: int
    size: int
    is_store: bool
    site: int


class Executions:
    """Numbers the executions of each key. The unrolled copies of an access, and merged accesses, count on together."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @cached_property
    def keys(self) -> list[list[Key]]:
        """For each site: those of the accesses that it stands for."""
        if self.stage.kernel is None:
            return [[(None, False)], [(None, True)]]
        return [
            [(each, site.is_store) for each in site.instruction.merged_from or (site.instruction.access_id,)]
            for site in self.stage.trace.sites
        ]

    def is_merged(self, site: int) -> bool:
        return len(self.keys[site]) > 1

    def weights(self, key: Key) -> Ints:
        return np.array([keys.count(key) for keys in self.keys], np.int64)

    def window(self, start: int, count: int) -> tuple[Chunk, Ints]:
        """A stretch of the trace, and how often each site has run before it."""
        counts, parts, passed = np.zeros(len(self.keys), np.int64), [], 0
        for runs in between(self.stage.folded(), 0, start + count):
            skipped = max(start - passed, 0)
            counts += site_counts(runs[:skipped], len(counts))
            parts += [runs[skipped:].chunk()] if skipped < len(runs) else []
            passed += len(runs)
        return Chunk.join(parts), counts

    def position_of(self, wanted: dict[Key, int]) -> int | None:
        """The first access that makes one of these executions."""
        weights, left, passed = np.array([self.weights(key) for key in wanted]), np.array([*wanted.values()]), 0

        def made(runs: Runs) -> Ints:
            return weights @ site_counts(runs, len(self.keys))

        def first_in(runs: Runs) -> int:
            return bisect_left(range(len(runs)), True, key=lambda at: bool((made(runs[: at + 1]) > left).any()))

        for runs in unrolled(self.stage.folded()) if weights.any() else ():
            if ((own := made(runs)) > left).any():
                return passed + first_in(runs)
            left, passed = left - own, passed + len(runs)
        return None


def listed(chunk: Chunk, first: int) -> list[Access]:
    columns = (chunk.address, chunk.size, chunk.is_store, chunk.site)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return [Access(number, *row) for number, row in enumerate(rows, first)]


def successors(
    before: Executions, after: Executions, shown: Sequence[Access], runs: Ints, moved: Sequence[int]
) -> list[Access | None]:
    """`runs` are the sites' counts before `shown`; `moved` says where each one's bytes lie afterwards."""
    keys = [before.keys[access.site][0] for access in shown]
    counts = {key: int(runs @ before.weights(key)) for key in set(keys)}
    if (position := after.position_of(counts)) is None:
        return [None] * len(shown)
    start = max(position - _SEARCH_MARGIN, 0)
    near, earlier = after.window(start, len(shown) + 2 * _SEARCH_MARGIN)
    weights = {key: after.weights(key) for key in counts}
    found: list[Access | None] = []
    for key, address in zip(keys, moved, strict=True):
        at = np.flatnonzero(weights[key][near.site])
        made = weights[key][near.site[at]]
        ends = int(earlier @ weights[key]) + np.cumsum(made)
        misses = np.maximum(ends - made - counts[key], 0) + np.maximum(counts[key] + 1 - ends, 0)
        # Merging reorders the copies of an unrolled access a little, so the address decides among the nearest.
        covers = (near.address[at] <= address) & (address < near.address[at] + near.size[at])
        fitting = np.flatnonzero(covers if covers.any() else misses == 0)
        best = int(at[fitting[np.argmin(misses[fitting])]]) if len(fitting) else None
        found.append(None if best is None else listed(near[best : best + 1], start + best)[0])
        counts[key] += 1
    return found
