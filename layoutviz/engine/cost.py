"""One number by which to rank layouts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from layoutviz.engine.cache.level import LevelCounts
from layoutviz.engine.chunk import Chunk
from layoutviz.engine.hazards import aliased_loads
from layoutviz.targets.model import Target


@dataclass(frozen=True)
class Cost:
    """In cycles, roughly. It ranks layouts; it is not a run time."""

    misses: int  # at all levels, each weighted by the latency that it adds
    other: int  # one for each touch of the first level, and the wait of each load that aliases a store

    @property
    def total(self) -> int:
        return self.misses + self.other


def count_aliased(target: Target, chunks: Iterable[Chunk]) -> int:
    return sum(len(loads) for loads, _ in aliased_loads(chunks)) if target.aliasing_penalty else 0


def cost_of(target: Target, levels: Sequence[LevelCounts], aliased: int) -> Cost:
    misses = sum(level.misses * penalty for level, penalty in zip(levels, target.miss_penalties(), strict=True))
    return Cost(misses, levels[0].accesses + aliased * target.aliasing_penalty)
