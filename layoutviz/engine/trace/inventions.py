"""Records what the tracer invents for a kernel, so that a native run can be given the same."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from layoutviz.engine.numpy_helpers import Array, Bools, Ints, Words
from layoutviz.engine.progress import Checkpoint as Checkpoint
from layoutviz.engine.trace.plan.emitter import leaves
from layoutviz.engine.trace.plan.library_calls import allocates, kind_of
from layoutviz.engine.trace.plan.plan import Op, RestartNeeded
from layoutviz.engine.trace.state.externals import Externals
from layoutviz.engine.trace.state.memory import ModelledMemory
from layoutviz.engine.trace.state.objects import COPIED_UNKNOWN, MemoryObject
from layoutviz.engine.trace.state.unknowns import Unknowns
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.tiers.running import run_kernel
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import PointerType


class Pointer(NamedTuple):
    """An address, as an offset from that of a named object."""

    object: str
    offset: int = 0


class Written(NamedTuple):
    """What a library function wrote in a captured run: `data`, and then `zeros` zero bytes."""

    place: Pointer | tuple[int, int]  # in the call's own frames: the position of a pointer argument, and the offset
    data: bytes
    zeros: int
    pointers: dict[int, Pointer]  # those in `data`, by offset
    relative_to: int | None = None  # for a pointer into those frames: `data` is its offset from this argument


@dataclass
class CapturedCall:
    """What one call to a library function gave in a captured run."""

    result: bytes
    pointers: dict[int, Pointer]  # those in `result`, by offset
    writes: list[Written]


@dataclass
class Inventions:
    """All that the tracer made up in one run, or took from a capture.

    Objects go by name, and offsets are from their addresses.
    """

    data: dict[str, tuple[Array, Bools]] = field(default_factory=dict)  # over its extent: bytes, and which are set
    pointers: dict[tuple[str, int], Pointer | None] = field(default_factory=dict)  # by where they lie
    arguments: dict[tuple[int, int], Pointer] = field(default_factory=dict)  # by position, and member of an aggregate
    # What each call to a function without a body returned in turn, with the bytes that a `realloc` kept, or that
    # a `calloc` cleared in a pool.
    results: dict[Instruction, list[tuple[Pointer | int, int]]] = field(default_factory=lambda: defaultdict(list))
    zeros: set[str] = field(default_factory=set)  # the objects whose initial zeros matter
    filled_elsewhere: set[str] = field(default_factory=set)  # the globals whose initialisers do not count
    captured_calls: dict[Instruction, list[CapturedCall]] = field(default_factory=lambda: defaultdict(list))
    symbols: dict[tuple[str, int], str] = field(default_factory=dict)  # pointers to functions, by where they lie


def external_kind(name: str) -> str:
    """Returns the kind of a function without a body, or "" for an unknown one.

    It is `realloc`, `posix_memalign`, `allocate`, `size`, `one`, `random`, `harmless` or `exit`.
    """
    kind = kind_of(name)
    return "allocate" if allocates(name) and kind not in ("realloc", "posix_memalign") else kind


def inventions_of(trace: Trace, checkpoint: Checkpoint) -> Inventions:
    """Runs the kernel again, with recording in place of its usual memory, and returns what was invented."""
    kernel = trace.kernel
    while True:
        state, inventions = trace.new_run(), Inventions()
        memory = state.memory = _RecordingMemory(trace, inventions)
        memory.follows_copies = True
        state.externals = _RecordingExternals(memory)
        with suppress(RestartNeeded):
            if state.reads_memory or trace.assumptions:  # compiled code would make up values that it never reads
                for _ in run_kernel(state, Tuning(compile_after=None)):
                    checkpoint()
            else:
                state.entry_registers()
            break
    for position, argument in enumerate(kernel.function.arguments):
        is_pointer = isinstance(argument.type, PointerType)
        for member in range(len(leaves(argument.type, memory.layout))):
            slot = ("arguments", position) if is_pointer else (kernel.argument_name(position), member)
            if slot in memory.unknowns.targets:
                inventions.arguments[position, member] = memory.unknowns.targets[slot]
    inventions.zeros |= {*memory.zero_initialised, *(block.name for block in memory.objects.all if block.zeroed)}
    inventions.filled_elsewhere = memory.feedback.filled_elsewhere | kernel.fields.keys()
    return inventions


class _RecordingMemory(ModelledMemory):
    """Notes where copied bytes came from."""

    unknowns: _RecordingUnknowns

    def __init__(self, trace: Trace, inventions: Inventions) -> None:
        super().__init__(trace.kernel, trace.feedback, [(placed.extent, placed.address) for placed in trace.objects])
        self.inventions, self.unknowns = inventions, _RecordingUnknowns(self, trace, inventions)

    def copy(self, to_address: int, from_address: int, size: int) -> None:
        super().copy(to_address, from_address, size)
        if size:
            (target, to), (source, start) = self._locate(to_address), self._locate(from_address)
            self.unknowns.copies[target].append((to, size, source, start))
            if source.contents and source.contents.zeroed:
                self.inventions.zeros.add(source.name)


class _RecordingUnknowns(Unknowns):
    """Notes each pointer and value that is invented."""

    def __init__(self, memory: ModelledMemory, trace: Trace, inventions: Inventions) -> None:
        super().__init__(memory.kernel, memory.objects, memory.feedback.ranges, memory.feedback.lists_are_circular)
        self.inventions, self._extents = inventions, {placed.name: placed.extent for placed in trace.objects}
        self.targets: dict[tuple[Hashable, int], Pointer] = {}
        self.copies: dict[MemoryObject, list[tuple[int, int, MemoryObject, int]]] = defaultdict(list)
        self._latest: Pointer | None = None

    def pointer(self, name: str, slot: tuple[Hashable, int], family: Hashable, debug_type: str) -> int:
        address = super().pointer(name, slot, family, debug_type)
        if not address:
            return address
        target = self._slots.get(slot) or self._ends[address][0]  # an end's address may be the next object's start
        self._latest = self.targets[slot] = Pointer(target.name, address - target.address)
        return address

    def read(self, op: Op, function: Function, source: MemoryObject, offset: int) -> int:
        self._latest = None
        value = super().read(op, function, source, offset)
        target = self._latest
        holder, at = self._origin(source, offset)
        if self.is_remembered(op):
            if not target and (head := self.objects.at(value)):
                target = Pointer(head.name, value - head.address)
            self.inventions.pointers.setdefault((holder.name, at), target)
        else:
            self._keep(holder, np.array([at]), np.array([value % (1 << 64)], np.uint64), op.bits)
        return value

    def read_many(self, op: Op, function: Function, source: MemoryObject, offsets: Ints) -> Words:
        values = super().read_many(op, function, source, offsets)
        self._keep(source, offsets, values, op.bits)
        return values

    def _origin(self, holder: MemoryObject, offset: int) -> tuple[MemoryObject, int]:
        """Returns the object and offset that a byte was first copied from, where a native run must have it."""
        was_followed = holder.contents and holder.contents.get(offset, 1)[1][0] != COPIED_UNKNOWN
        if was_followed or (
            holder.contents and holder.contents.origin_at(offset)
        ):  # the memory follows small copies by itself
            return holder, offset
        seen = set()
        while holder not in seen:
            seen.add(holder)
            for to, size, source, start in reversed(self.copies.get(holder, ())):
                if to <= offset < to + size:
                    holder, offset = source, start + offset - to
                    break
        return holder, offset

    def _keep(self, holder: MemoryObject, offsets: Ints, values: Words, bits: int) -> None:
        """Notes the bytes of invented values, except where others were noted before."""
        if (extent := self._extents.get(holder.name)) is None:
            return
        size = extent.high - extent.low
        if holder.name not in self.inventions.data:
            self.inventions.data[holder.name] = np.zeros(size, np.uint8), np.zeros(size, bool)
        data, is_set = self.inventions.data[holder.name]
        width = min((bits + 7) // 8, 8)
        at = ((offsets - extent.low)[:, None] + np.arange(width)).ravel()
        parts = np.ascontiguousarray(values, "<u8").view(np.uint8).reshape(-1, 8)[:, :width].ravel()
        fresh = (at >= 0) & (at < size)
        fresh[fresh] = ~is_set[at[fresh]]
        data[at[fresh]], is_set[at[fresh]] = parts[fresh], True


class _RecordingExternals(Externals):
    """Notes what each function without a body returns."""

    memory: _RecordingMemory

    def call(self, call: Op, *arguments: int) -> tuple[int, ...]:
        values = super().call(call, *arguments)
        if call.outs and self.kind(call) in ("size", "one", "random"):
            self.memory.inventions.results[call.origin].append((values[0], 0))
        return values

    def _allocate(self, call: Op, kind: str, arguments: tuple[int, ...]) -> int:
        objects = self.memory.objects
        old = objects.at(arguments[0]) if kind == "realloc" else None
        address = super()._allocate(call, kind, arguments)
        block = objects.newest
        kept = min(block.size or 0, old.size or block.size or 0) if old else 0
        if kind == "calloc" and block in self.pools.by_holder:
            kept = max(arguments[0] * arguments[1], 1)
            self.memory.inventions.zeros.add(block.name)
        self.memory.inventions.results[call.origin].append((Pointer(block.name, address - block.address), kept))
        return address
