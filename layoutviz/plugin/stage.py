"""A point in the pipeline: code, its layout, and what it does to the target's caches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from layoutviz.engine.cache.hierarchy import simulate
from layoutviz.engine.cache.level import LevelCounts
from layoutviz.engine.chunk import Chunk
from layoutviz.engine.kernel import Kernel
from layoutviz.engine.placement import AddressMap
from layoutviz.engine.shapes import Array, recover_arrays
from layoutviz.engine.trace import Checkpoint, PlacedObject, Trace
from layoutviz.ir.printer import print_module
from layoutviz.targets.model import Target


class Accesses(Protocol):
    """A trace of code, or a recorded one."""

    @property
    def objects(self) -> Sequence[PlacedObject]: ...
    @property
    def address_map(self) -> AddressMap: ...
    @property
    def length(self) -> int: ...
    @property
    def stores(self) -> int: ...
    def chunks(self) -> Iterator[Chunk]: ...


@dataclass(eq=False)
class Stage:
    """Immutable but for its caches. Work that is cancelled leaves nothing in them."""

    kernel: Kernel | None  # None for a recorded trace
    target: Target
    checkpoint: Checkpoint
    whole_program: bool = False
    recorded: Accesses | None = None
    _trace: Trace | None = None
    _text: str | None = None
    _arrays: dict[str, Array] | None = None
    _counts: dict[tuple[bool, bool], list[LevelCounts]] = field(default_factory=dict)

    @property
    def trace(self) -> Trace:
        assert self.kernel
        self._trace = self._trace or Trace(self.kernel, self.checkpoint)
        return self._trace

    @property
    def accesses(self) -> Accesses:
        return self.recorded or self.trace

    @property
    def text(self) -> str:
        assert self.kernel
        self._text = self._text or print_module(self.kernel.module)
        return self._text

    @property
    def arrays(self) -> dict[str, Array]:
        if self._arrays is None:
            self._arrays = recover_arrays(self.trace, self.checkpoint) if self.kernel else {}
        return self._arrays

    def counts(self, *, classify: bool = True, tlb: bool = False) -> list[LevelCounts]:
        """For each cache level, or for the TLB if the target has one."""
        levels = self.target.caches if not tlb else [self.target.tlb] if self.target.tlb else []
        classify = classify or (True, tlb) in self._counts
        if (classify, tlb) not in self._counts:
            owners = self.accesses.address_map.owners if classify else None
            chunks = map(Chunk.as_loads, self.accesses.chunks()) if tlb else self.accesses.chunks()
            self._counts[classify, tlb] = simulate(chunks, levels, owners) if levels else []
        return self._counts[classify, tlb]

    @property
    def cost(self) -> int:
        """Misses at all levels, each weighted by the cycles that it adds. It ranks layouts; it is not a run time."""
        levels = self.counts(classify=False)
        return sum(level.misses * penalty for level, penalty in zip(levels, self.target.miss_penalties(), strict=True))
