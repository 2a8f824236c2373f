"""Finds, for executions of accesses before the passes, the executions that do their work afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from layoutviz.engine.arrays import Ints
from layoutviz.engine.chunk import Chunk, stretch
from layoutviz.plugin.stage import Stage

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
        runs, parts, passed = np.zeros(len(self.keys), np.int64), [], 0
        for chunk in stretch(self.stage.accesses.chunks(), 0, start + count):
            skipped = max(start - passed, 0)
            runs += np.bincount(chunk.site[:skipped], minlength=len(runs))
            parts += [chunk[skipped:]] * (skipped < len(chunk))
            passed += len(chunk)
        return Chunk.join(parts), runs

    def position_of(self, wanted: dict[Key, int]) -> int | None:
        """The first access that makes one of these executions."""
        weights, left, passed = {key: self.weights(key) for key in wanted}, dict(wanted), 0
        weights = {key: own for key, own in weights.items() if own.any()}
        for chunk in self.stage.accesses.chunks() if weights else ():
            runs, found = np.bincount(chunk.site, minlength=len(self.keys)), []
            for key, own in weights.items():
                if (made := int(runs @ own)) > left[key]:
                    found.append(int(np.searchsorted(np.cumsum(own[chunk.site]), left[key], "right")))
                left[key] -= made
            if found:
                return passed + min(found)
            passed += len(chunk)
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
