"""Records what the tracer invents for a kernel, so that a native run can be given the same."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Bools, Ints, Words
from layoutviz.engine.trace.plan.emitter import leaves
from layoutviz.engine.trace.plan.plan import Op, RestartNeeded
from layoutviz.engine.trace.state.externals import Externals, allocates, kind_of
from layoutviz.engine.trace.state.memory import Memory
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.state.unknowns import Unknowns
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.tiers.runner import run
from layoutviz.engine.trace.trace import Checkpoint, Trace
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import PointerType


class Pointer(NamedTuple):
    object: str
    offset: int = 0


@dataclass
class Inventions:
    """Objects go by name, and offsets are from their addresses."""

    data: dict[str, tuple[Array, Bools]] = field(default_factory=dict)  # over its extent: bytes, and which are set
    pointers: dict[tuple[str, int], Pointer | None] = field(default_factory=dict)  # by where they lie
    arguments: dict[tuple[int, int], Pointer] = field(default_factory=dict)  # by position, and member of an aggregate
    # What each call to a function without a body returned in turn, with the bytes that a `realloc` kept.
    results: dict[Instruction, list[tuple[Pointer | int, int]]] = field(default_factory=lambda: defaultdict(list))
    zeros: set[str] = field(default_factory=set)  # the objects whose initial zeros matter
    filled_elsewhere: set[str] = field(default_factory=set)  # the globals whose initialisers do not count


def external_kind(name: str) -> str:
    """`realloc`, `posix_memalign`, `allocate`, `size`, `one`, `random`, `harmless`, `exit`, or "" for an unknown."""
    kind = kind_of(name)
    return "allocate" if allocates(name) and kind not in ("realloc", "posix_memalign") else kind


def inventions_of(trace: Trace, checkpoint: Checkpoint) -> Inventions:
    kernel, lessons, placed = trace.kernel, trace.lessons, [(each.extent, each.address) for each in trace.objects]
    while True:
        found, machine = Inventions(), Machine(kernel, lessons, placed)
        memory = machine.memory = _Memory(kernel, lessons, placed)
        unknowns = memory.unknowns = memory.recorder = _Unknowns(memory, trace, found)
        machine.externals = _Externals(memory, found)
        root = machine.facts(kernel.function, False)
        try:
            if root.routine.reads_memory or trace.assumptions:
                for _ in run(machine, Tuning()):
                    checkpoint()
            else:
                machine.entry_registers(root)
        except RestartNeeded:
            continue
        for position, argument in enumerate(kernel.function.arguments):
            is_pointer = isinstance(argument.type, PointerType)
            for member in range(len(leaves(argument.type, memory.layout))):
                slot = ("arguments", position) if is_pointer else (kernel.argument_name(position), member)
                if slot in unknowns.targets:
                    found.arguments[position, member] = unknowns.targets[slot]
        found.zeros |= {*memory.zero_initialised, *(made.name for made in memory.objects.all if made.zeroed)}
        found.filled_elsewhere = lessons.filled_elsewhere | kernel.fields.keys()
        return found


class _Memory(Memory):
    recorder: _Unknowns

    def copy(self, to_address: int, from_address: int, size: int) -> None:
        super().copy(to_address, from_address, size)
        if size:
            (target, to), (source, start) = self._locate(to_address), self._locate(from_address)
            self.recorder.copies[target].append((to, size, source, start))
            if source.contents and source.contents.zeroed:
                self.recorder.found.zeros.add(source.name)


class _Unknowns(Unknowns):
    def __init__(self, memory: Memory, trace: Trace, found: Inventions) -> None:
        super().__init__(memory.kernel, memory.objects, memory.lessons.ranges, memory.lessons.lists_are_circular)
        self.found, self._extents = found, {each.name: each.extent for each in trace.objects}
        self.targets: dict[tuple[Hashable, int], Pointer] = {}
        self.copies: dict[MemoryObject, list[tuple[int, int, MemoryObject, int]]] = defaultdict(list)
        self._latest: Pointer | None = None

    def pointer(self, name: str, slot: tuple[Hashable, int], family: Hashable, debug_type: str) -> int:
        address = super().pointer(name, slot, family, debug_type)
        target = self._slots.get(slot) or self._ends[address][0]  # an end's address may be the next object's start
        self._latest = self.targets[slot] = Pointer(target.name, address - target.address)
        return address

    def read(self, op: Op, function: Function, source: MemoryObject, offset: int) -> int:
        self._latest = None
        value = super().read(op, function, source, offset)
        target = self._latest
        if self.is_remembered(op) and not target and (head := self.objects.at(value)):
            target = Pointer(head.name, value - head.address)
        holder, at = self._origin(source, offset)
        if self.is_remembered(op):
            self.found.pointers.setdefault((holder.name, at), target)
        else:
            self._keep(holder, np.array([at]), np.array([value % (1 << 64)], np.uint64), op.bits)
        return value

    def read_many(self, op: Op, function: Function, source: MemoryObject, offsets: Ints) -> Words:
        values = super().read_many(op, function, source, offsets)
        self._keep(source, offsets, values, op.bits)
        return values

    def _origin(self, holder: MemoryObject, offset: int) -> tuple[MemoryObject, int]:
        """Natively, bytes that were copied come from their source."""
        seen = set()
        while holder not in seen:
            seen.add(holder)
            for to, size, source, start in reversed(self.copies.get(holder, ())):
                if to <= offset < to + size:
                    holder, offset = source, start + offset - to
                    break
        return holder, offset

    def _keep(self, holder: MemoryObject, offsets: Ints, values: Words, bits: int) -> None:
        if (extent := self._extents.get(holder.name)) is None:
            return
        size = extent.high - extent.low
        if holder.name not in self.found.data:
            self.found.data[holder.name] = np.zeros(size, np.uint8), np.zeros(size, bool)
        data, is_set = self.found.data[holder.name]
        width = min((bits + 7) // 8, 8)
        at = ((offsets - extent.low)[:, None] + np.arange(width)).ravel()
        parts = np.ascontiguousarray(values, "<u8").view(np.uint8).reshape(-1, 8)[:, :width].ravel()
        fresh = (at >= 0) & (at < size)
        fresh[fresh] = ~is_set[at[fresh]]
        data[at[fresh]], is_set[at[fresh]] = parts[fresh], True


class _Externals(Externals):
    def __init__(self, memory: Memory, found: Inventions) -> None:
        super().__init__(memory)
        self._found = found

    def call(self, call: Op, *arguments: int) -> tuple[int, ...]:
        values = super().call(call, *arguments)
        if call.outs and self.kind(call) in ("size", "one", "random"):
            self._found.results[call.origin].append((values[0], 0))
        return values

    def _allocate(self, call: Op, kind: str, arguments: tuple[int, ...]) -> int:
        objects = self.memory.objects
        old = objects.at(arguments[0]) if kind == "realloc" else None
        address = super()._allocate(call, kind, arguments)
        block = objects.newest
        kept = min(block.size or 0, old.size or block.size or 0) if old else 0
        self._found.results[call.origin].append((Pointer(block.name), kept))
        return address
