"""One number by which to rank layouts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.machine.store_aliasing import aliased_loads, in_weighted_blocks, without_later_periods
from layoutviz.engine.streams.series import Folded
from layoutviz.targets.model import Target


@dataclass(frozen=True)
class Cost:
    """A rough number of cycles. It ranks layouts; it is not a run time."""

    misses: int  # at all levels, each weighted by the latency that it adds
    other: int  # one for each touch of the first level, and the waits of aliased loads or of a GPU's requests

    @property
    def total(self) -> int:
        return self.misses + self.other


def aliasing_waits(target: Target, stream: Iterable[Folded]) -> int:
    """Returns the cycles that loads wait for stores with the same low address bits."""
    if not target.aliasing_penalty:
        return 0
    return target.aliasing_penalty * aliased_loads(in_weighted_blocks(without_later_periods(stream, 1))).total()


def cost_of(target: Target, levels: Sequence[LevelCounts], waits: int) -> Cost:
    """Returns the cost of a run with those counts, which also waits so many cycles."""
    misses = sum(level.misses * penalty for level, penalty in zip(levels, target.miss_penalties(), strict=True))
    return Cost(misses, levels[0].accesses + waits)
