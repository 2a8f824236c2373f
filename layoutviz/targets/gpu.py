"""What a GPU has besides caches: warps, sectors and the banks of its local memory."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from layoutviz.targets.instruction_set import Space


@dataclass(frozen=True)
class Phases:
    """How a warp's accesses of up to `bits` take turns at the banks."""

    bits: int
    of_lane: tuple[int, ...]  # each lane's phase, from 0
    direction: Literal["load", "store", "both"] = "both"
    pairs_join: bool = False  # two phases become one if each lane n reads what lane n^1 does, or each what n^2 does


@dataclass(frozen=True)
class Banks:
    count: int
    word: int  # bytes
    phases: tuple[Phases, ...]  # the narrowest first
    stores_broadcast: bool = True  # lanes that store to one word share a pass, as lanes that load one always do
    size: int | None = None  # of the local memory that one work-group can have

    def phases_for(self, size: int, is_store: bool) -> Phases:
        fitting = [each for each in self.phases if each.direction != ("load" if is_store else "store")]
        return next((each for each in fitting if 8 * size <= each.bits), fitting[-1])


@dataclass(frozen=True)
class Gpu:
    lanes: int  # in a warp
    sector: int  # bytes: the unit in which global memory is asked for
    banks: Banks
    miss_costs: tuple[int, ...]  # for each cache level; a GPU hides latency, so these stand for bandwidth
    spaces: tuple[Space, ...]  # those that it has
    address_bits: int = 64  # of its widest pointers
    truncating_stores: tuple[
        tuple[str, tuple[str, ...]], ...
    ] = ()  # the memory types, for a space that takes only some
