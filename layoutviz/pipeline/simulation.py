"""Runs the accesses of a stage on the machine."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from layoutviz.engine.machine.counting import simulate, simulate_long
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.trace import Trace
from layoutviz.pipeline.accesses import Accesses
from layoutviz.targets.model import CacheLevel


def count_levels(
    levels: Sequence[CacheLevel],
    accesses: Accesses,
    traffic: Callable[[], Iterator[Chunk]],
    checkpoint: Checkpoint,
    *,
    long_trace: Trace | None,
    classify: bool,
    is_tlb: bool,
) -> list[LevelCounts]:
    """Returns the exact counts of each level. A `long_trace` is run in place of `traffic`, with short cuts."""
    assert is_tlb == levels[0].is_tlb

    def owners(addresses: Ints) -> Ints:
        checkpoint()  # each level asks, so a cancellation need not wait for what is queued between them
        return accesses.address_map.owners(addresses)

    if long_trace:
        return simulate_long(long_trace, levels, owners if classify else None, checkpoint)
    return simulate(traffic(), levels, owners if classify else None)
