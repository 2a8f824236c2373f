"""How fast a CPU works and moves data. These are the keys of a target file's `[speeds]` table."""

from __future__ import annotations

from typing import Annotated

import msgspec

Rate = Annotated[float, msgspec.Meta(gt=0, le=64)]
Cycles = Annotated[float, msgspec.Meta(ge=0, le=100_000)]
ByLevel = Annotated[tuple[Cycles, ...], msgspec.Meta(min_length=1)]  # from L2 on; the last is for memory
Amount = Annotated[int, msgspec.Meta(ge=0, le=1 << 40)]


class Speeds(msgspec.Struct, frozen=True):
    """The defaults are those of a typical out-of-order core of about 2020."""

    # The core: operations in a cycle, and then cycles.
    operations: Rate = 4
    loads: Rate = 2
    stores: Rate = 1
    float_operations: Rate = 2
    unit_bits: Annotated[int, msgspec.Meta(ge=32, le=4096)] = 256  # a wider vector counts as several operations
    float_latency: Cycles = 4  # of an addition or a multiplication
    divide: Cycles = 5  # between the starts of two divisions or square roots
    mispredict: Cycles = 15
    atomic: Cycles = 10  # for an update or a lock, on a line that the core has
    window: Amount = 200  # the operations that it looks ahead

    # Cycles for each line that comes into L1, while many are on their way.
    streamed: ByLevel = (2, 4, 15)  # a prefetcher can foresee it
    scattered: ByLevel = (4, 9, 40)  # none can

    # The further cycles for a miss in L1, where all fall in one set.
    crowded_load: Cycles = 9
    crowded_store: Cycles = 25

    # Of the target's `aliasing_penalty`, which is a latency: the share that a loop loses for each load that waits.
    aliasing_share: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0.5

    usable_last_level: Amount = 0  # bytes, where other cores or machines keep the rest; 0: all

    # Cycles for a line that another core has written.
    transfer: Cycles = 100  # the two share the last level
    far_transfer: Cycles = 350  # they do not

    # Pages.
    second_tlb: Amount = 2048  # entries
    tlb_miss: Cycles = 1  # for a page that only the second TLB has
    page_walk: Cycles = 12  # for one that neither has, in a walk with even steps
    huge_page_walk: Cycles = 0  # for that same access on huge pages; in a virtual machine they may gain little
