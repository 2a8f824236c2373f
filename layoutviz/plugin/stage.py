"""A point in the pipeline: code, its layout, and what it does to the target's caches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from layoutviz.analysis.addressing import Addressing
from layoutviz.engine.cache.hierarchy import simulate
from layoutviz.engine.cache.level import LevelCounts
from layoutviz.engine.chunk import Chunk
from layoutviz.engine.cost import Cost, cost_of, count_aliased
from layoutviz.engine.hazards import Hazards, find_hazards
from layoutviz.engine.kernel import Kernel
from layoutviz.engine.placement import AddressMap
from layoutviz.engine.relayout import Predictor
from layoutviz.engine.shapes.model import Array
from layoutviz.engine.shapes.recover import recover_arrays
from layoutviz.engine.trace import Checkpoint, PlacedObject, Trace
from layoutviz.ir.module import Function
from layoutviz.ir.printer import print_module
from layoutviz.targets.model import Target

_KEPT_SUCCESSORS = 3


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
    earlier: Stage | None = None  # before the pass that made it
    _trace: Trace | None = None
    _text: str | None = None
    _arrays: dict[str, Array] | None = None
    _addressing: dict[Function, Addressing] | None = None
    _hazards: Hazards | None = None
    _cost: Cost | None = None
    _predictor: Predictor | None = None
    _successors: list[Stage] = field(default_factory=list)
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
            self._arrays = recover_arrays(self.trace, self.checkpoint, self._earlier_arrays) if self.kernel else {}
        return self._arrays

    def _earlier_arrays(self) -> dict[str, Array]:
        return self.earlier.arrays if self.earlier else {}

    @property
    def addressing(self) -> dict[Function, Addressing]:
        """For each function that runs."""
        if self._addressing is None:
            assert self.kernel
            module, runs = self.kernel.module, self.trace.block_counts
            self._addressing = {
                function: Addressing(module, function, self.target.instruction_set)
                for function in module.functions.values()
                if any(runs[block] for block in function.blocks)
            }
        return self._addressing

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
    def hazards(self) -> Hazards:
        if self._hazards is None:
            aliasing = bool(self.target.aliasing_penalty)
            self._hazards = find_hazards(self.accesses.chunks(), self.target.caches[0].line, aliasing=aliasing)
        return self._hazards

    @property
    def cost(self) -> Cost:
        if self._cost is None:
            aliased = (
                self._hazards.aliased.total() if self._hazards else count_aliased(self.target, self.accesses.chunks())
            )
            self._cost = cost_of(self.target, self.counts(classify=False), aliased)
        return self._cost

    @property
    def predictor(self) -> Predictor:
        self._predictor = self._predictor or Predictor(self.trace, self.target, self.checkpoint)
        return self._predictor

    def changed_to(self, kernel: Kernel) -> Stage:
        """Where this stage or a recent successor has the same code and layout, that one, with its results."""
        new = Stage(kernel, self.target, self.checkpoint, self.whole_program, earlier=self)
        for known in (self, *self._successors):
            if known.kernel and known.kernel.setups == kernel.setups and known.text == new.text:
                return known
        self._successors = [new, *self._successors[: _KEPT_SUCCESSORS - 1]]
        return new
