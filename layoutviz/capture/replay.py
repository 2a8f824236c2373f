"""Traces the captured call on the frozen program's memory, and notes all that decides its addresses and branches."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec import structs

from layoutviz.analysis.holders import allocation_holder
from layoutviz.analysis.threads import CREATING, thread_call
from layoutviz.capture.blocks import Block, Source, divide_memory, frames_of
from layoutviz.capture.frozen import FrozenProcess
from layoutviz.capture.hooks import MAPS_MEMORY, OPENMP_QUERIES, HookedProgram
from layoutviz.capture.noted_bytes import NotedBytes
from layoutviz.captured import POINTER_BYTES, CapturedObject, CapturedState, OutsideCalls, OutsideWrite
from layoutviz.engine.kernel.kernel import MOST_THREADS, Hints, Kernel
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.trace.plan.library_calls import allocates, kind_of
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.state.captured import CapturedMemory, ReplayedCalls, aligned_words
from layoutviz.engine.trace.state.memory import Feedback
from layoutviz.engine.trace.state.objects import (
    KNOWN,
    NEW_FROM_LIBRARY,
    MemoryObject,
    ObjectBytes,
)
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.engine.trace.survey.surveyor import Surveyor
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Holder
from layoutviz.ir.mangling import library_name
from layoutviz.ir.module import Function

_LOWEST_POINTER, _HIGHEST_POINTER = 1 << 40, 1 << 47


class CodeNeeded(Exception):
    """The call reaches the function with this symbol through a pointer, and the kernel's module lacks it."""


class _ResultsNeeded(Exception):
    """What the library function with this symbol returns decides something."""


def _gives_zeros(name: str) -> bool:
    return kind_of(name) == "calloc" or name in MAPS_MEMORY


class FrozenCall:
    """All that the real run has told about one call."""

    def __init__(self, start: FrozenProcess, end: FrozenProcess, program: HookedProgram) -> None:
        self.start, self.end, self.program = start, end, program
        words = start.words(start.greeting.addresses, len(program.symbols) + len(OPENMP_QUERIES) + 1)
        *table, team_size, is_in_parallel, marks = words.tolist()
        self.is_one_threads_call = bool(start.greeting.is_on_worker or is_in_parallel)
        self._team_size = 1 if is_in_parallel else team_size
        has_run = end.read(marks, len(program.pointed_to))
        self.reached_by_pointer = list(compress(program.pointed_to, has_run))  # perhaps in another thread
        self.addresses = dict(zip(program.symbols, table, strict=True))
        self.functions = {self.addresses[name]: name for name in program.skeleton.functions if name in self.addresses}
        self.blocks = divide_memory(start, end, program.skeleton, self.addresses)
        self.called = [program.callees[number] for number in np.unique(end.calls["callee"]).tolist()]
        writers = {program.callees[end.calls["callee"][call]] for call in end.writes if call < len(end.calls)}
        # The calls that a replay must follow. Others join when their results turn out to matter.
        self._replayed = {name: self.calls_to(name) for name in self.called if name in writers or _gives_zeros(name)}
        self.thread_actions = {call.action for call in map(thread_call, self.called) if call}

    def threads_to_follow(self) -> int:
        """Returns the real run's number of threads as `CapturedState` has it, or 0 if the call has started none."""
        if "fork" in self.thread_actions:
            return min(int(self._team_size), MOST_THREADS)
        return min(os.cpu_count() or 1, MOST_THREADS) if self.thread_actions & CREATING else 0

    def calls_to(self, name: str) -> OutsideCalls:
        log = self.end.calls
        numbers = np.flatnonzero(log["callee"] == self.program.callees.index(name))
        results, pointers = log["result"][numbers], log["pointers"][numbers]
        writes = {
            index: self.end.writes[call] for index, call in enumerate(numbers.tolist()) if call in self.end.writes
        }
        if _gives_zeros(name):
            made = self.end.allocations[np.isin(self.end.allocations[:, 0], numbers)].tolist()
            zeros = {int(np.searchsorted(numbers, call)): [OutsideWrite(at, zeros=size)] for call, at, size in made}
            writes = zeros | writes if name in MAPS_MEMORY else zeros
        pointers = pointers[:, : np.flatnonzero(pointers.any(axis=0)).max(initial=-1) + 1]
        if not writes and (results == results[0]).all() and (pointers == pointers[0]).all():
            results, pointers = results[:1], pointers[:1]
        return OutsideCalls(results.tobytes(), pointers.tobytes(), writes)

    def state_for(self, kernel: Kernel, threads: int) -> CapturedState:
        """Returns a state with an object for every block. It holds no contents: those come from the frozen copy."""
        module = kernel.module
        sizes = [module.data_layout.store_size(argument.type) for argument in kernel.function.arguments]
        return CapturedState(
            kernel.function.name,
            [self.start.argument(position, size) for position, size in enumerate(sizes)],
            [_provisional_object(block, kernel) for block in self.blocks],
            {name: self.addresses[name] for name in (*module.functions, *module.globals) if name in self.addresses},
            *frames_of(self.start),
            {name: calls for name, calls in self._replayed.items() if not (threads and thread_call(name))},
            threads=threads,
        )


def _provisional_object(block: Block, kernel: Kernel) -> CapturedObject:
    size = block.end - block.start
    if block.symbol in kernel.module.globals:
        return CapturedObject(
            kernel.global_names.get(block.symbol, block.symbol), "global", block.start, size, block.symbol
        )
    is_new = block.source is Source.ALLOCATED_IN_CALL
    return CapturedObject(f"the block at {block.start:#x}", "heap" if is_new else "pointee", block.start, size)


class _AppliedWrite(NamedTuple):
    """Where a library function's write went in the replay."""

    contents: ObjectBytes | None
    offset: int


class _FrozenMemory(CapturedMemory):
    """Takes each object's contents from the frozen copy, when the replay first needs them."""

    def __init__(self, call: FrozenCall, kernel: Kernel, feedback: Feedback) -> None:
        super().__init__(kernel, feedback, None)
        self._call = call

    def _initial_contents(self, target: MemoryObject) -> ObjectBytes:
        origin = self.origins.get(target)
        if target.variable and target.variable.constant and target.variable.initialiser:
            return super()._initial_contents(target)
        existed = origin and origin.kind != "heap"
        initial = self._call.start.read(target.address, target.size or 0) if existed else bytearray()
        return NotedBytes(target.name, target.size or 0, initial)

    def function_at(self, address: int) -> Function | None:
        function = super().function_at(address)
        if function is None and address in self._call.functions:
            raise CodeNeeded(self._call.functions[address])
        return function


class _CheckedCalls(ReplayedCalls):
    """Also notes who allocates what, and where the replay passes other pointers than the real run did."""

    def __init__(self, call: FrozenCall, memory: CapturedMemory) -> None:
        super().__init__(memory)
        self._call = call
        self.holders: dict[int, Holder] = {}  # the variable that gets each allocated block, by the block's address
        self.gave_results: set[str] = set()
        self.applied: dict[int, _AppliedWrite] = {}  # by the `id` of the write
        self.differing: dict[str, None] = {}

    def call(self, call: Op, *arguments: int) -> tuple[int, ...]:
        name = call.detail
        if not self.is_in_first_strand:
            return super().call(call, *arguments)
        if call.outs and name in self._call.called and name not in self.captured.calls:
            raise _ResultsNeeded(name)
        results = super().call(call, *arguments)
        if results:
            self.gave_results.add(name)
        if results and (allocates(name) or name in MAPS_MEMORY) and results[0] not in self.holders:
            self.holders[results[0]] = allocation_holder(call.origin, self.running_calls())
        return results

    def _put(self, write: OutsideWrite, target: MemoryObject, offset: int, data: bytes, zeros: int) -> None:
        super()._put(write, target, offset, data, zeros)
        if isinstance(target.contents, NotedBytes):
            _, state = target.contents.arrays()
            state[offset - target.contents.start :][: min(len(data) + zeros, (target.size or 0) - offset)] = (
                NEW_FROM_LIBRARY
            )
        self.applied[id(write)] = _AppliedWrite(target.contents, offset)

    def _replay(self, call: Op, calls: OutsideCalls, pointers: Sequence[int]) -> tuple[int, ...]:
        number = self.made[call.detail] if calls.depends_on_order else 0
        for true, now in zip(calls.pointers_of(number), pointers, strict=False):
            if true != now and not self._is_in_frames(true):
                self.differing[call.detail] = None
        return super()._replay(call, calls, pointers)


class _NotingSurvey(Survey):
    """Also notes how far each site reaches in each object."""

    def __init__(self, state: RunState) -> None:
        super().__init__(state)
        self.hulls: dict[int, dict[int, tuple[int, int]]] = {}  # by object, then by site: the start and the end

    def _extend(self, site: int, number: int, start: int, end: int) -> None:
        super()._extend(site, number, start, end)
        hulls = self.hulls.setdefault(number, {})
        low, high = hulls.get(site, (start, end))
        hulls[site] = min(low, start), max(high, end)


class _FrozenRun(RunState):
    def __init__(self, call: FrozenCall, kernel: Kernel, feedback: Feedback) -> None:
        self.frozen_memory = _FrozenMemory(call, kernel, feedback)
        self.checked_calls = _CheckedCalls(call, self.frozen_memory)
        super().__init__(kernel, feedback, None)

    def _outside_world(
        self, feedback: Feedback, placed: Sequence[tuple[Extent, int]] | None
    ) -> tuple[CapturedMemory, ReplayedCalls]:
        return self.frozen_memory, self.checked_calls


class _FrozenSurveyor(Surveyor):
    def __init__(self, call: FrozenCall, kernel: Kernel, checkpoint: Checkpoint) -> None:
        super().__init__(kernel, checkpoint, Tuning())
        self._call = call

    def _new_survey(self, kept_rows: int) -> Survey:
        self.state = _FrozenRun(self._call, self._kernel, self.feedback)
        self.survey = _NotingSurvey(self.state)
        return self.survey


class UsedBlock(NamedTuple):
    """A block, and what the call did with it."""

    block: Block
    hulls: list[tuple[int, int]]  # for each site that touches it: the lowest address, and the end of the highest access
    contents: NotedBytes | None


class Replay:
    """One call, traced to its end. Raises `CodeNeeded` if the kernel's module lacks a function."""

    def __init__(self, call: FrozenCall, kernel: Kernel, checkpoint: Checkpoint) -> None:
        self._call, self._why_threads_are_left_out = call, ""
        try:
            surveyor = self._survey(kernel, call.threads_to_follow(), checkpoint)
        except InputError as error:
            if "fork" in call.thread_actions or not call.threads_to_follow():
                raise
            self._why_threads_are_left_out = error.cause  # the calling thread alone follows from the records
            surveyor = self._survey(kernel, 0, checkpoint)
        self._memory, self._calls = surveyor.state.frozen_memory, surveyor.state.checked_calls
        self.accesses = int(surveyor.survey.counts.sum())
        self.holders = self._calls.holders
        self.blocks = [
            UsedBlock(block, list(surveyor.survey.hulls.get(number, {}).values()), _noted(target.contents))
            for number, (block, target) in enumerate(zip(call.blocks, self._memory.origins, strict=True))
        ]

    def _survey(self, kernel: Kernel, threads: int, checkpoint: Checkpoint) -> _FrozenSurveyor:
        self.state = self._call.state_for(kernel, threads)
        self.kernel = replace(kernel, captured=self.state, threads=threads or None, hints=Hints(), loop_limit=1 << 60)
        while True:
            surveyor = _FrozenSurveyor(self._call, self.kernel, checkpoint)
            try:
                surveyor.run()
            except _ResultsNeeded as needed:
                self.state.calls[needed.args[0]] = self._call.calls_to(needed.args[0])
            else:
                self.threads = len(surveyor.state.threads)
                return surveyor

    @cached_property
    def needed_calls(self) -> dict[str, OutsideCalls]:
        """The calls that decide something, with only those of their writes and bytes that were read."""
        needed = {}
        for name, calls in self.state.calls.items():
            read = {number: list(self._parts_read(writes)) for number, writes in calls.writes.items()}
            writes = {number: parts for number, parts in read.items() if parts}
            if writes or name in self._calls.gave_results:
                needed[name] = structs.replace(calls, writes=writes)
        return needed

    def _parts_read(self, writes: list[OutsideWrite]) -> Iterator[OutsideWrite]:
        for write in writes:
            contents, offset = self._calls.applied.get(id(write), (None, 0))
            if not isinstance(contents, NotedBytes):
                continue
            was_read = contents.was_read(offset, min(len(write.data) + write.zeros, len(contents.initial) - offset))
            if write.zeros and was_read.any():
                yield write
            elif was_read.any():
                data = np.frombuffer(write.data, np.uint8)[: np.flatnonzero(was_read)[-1] + 1]
                yield OutsideWrite(write.address, np.where(was_read[: len(data)], data, 0).astype(np.uint8).tobytes())

    def doubts(self, name_at: Mapping[int, str]) -> list[str]:
        """Compares the replay with the real run. `name_at` names an object in each block, by the block's start."""
        doubts = []
        if self._why_threads_are_left_out:
            doubts.append(f"the call starts threads, whose accesses are left out: {self._why_threads_are_left_out}")
        for name, calls in self.state.calls.items():
            if name in self._calls.differing or (calls.depends_on_order and self._calls.made[name] != calls.count):
                doubts.append(f"the replay does not call {library_name(name)} as the real run did, so it may differ")
        live = set(self._call.end.heap_blocks[:, 0].tolist())
        for block, _, contents in self.blocks:
            was_freed = block.source is Source.HEAP and block.start not in live
            is_comparable = block.source not in (Source.ALLOCATED_IN_CALL, Source.JOINED) and not was_freed
            if contents and is_comparable and block.start in name_at and self._differs_at_the_end(block, contents):
                others = "the order of the threads" if self.state.threads else "another thread"
                doubts.append(
                    f"a library or {others} changed {name_at[block.start]} during the call, or the code "
                    "computes with a local variable's address, so the replay may differ from the real run"
                )
                break
        return doubts

    def _differs_at_the_end(self, block: Block, contents: NotedBytes) -> bool:
        size = block.end - block.start
        at_the_end = self._call.end.read(block.start, size) if contents.is_read else contents.data
        if at_the_end == contents.data:
            return False
        was_read, true = contents.was_read(0, size), np.frombuffer(at_the_end, np.uint8)
        data, state = (array[-contents.start :][:size] for array in contents.arrays())
        differs = was_read & (state == KNOWN) & (data != true)
        first, words = aligned_words(true, block.start)
        # The call's own stack slots lie elsewhere in the replay, and so do the pointers to them.
        low, high = self.state.frames_start, self.state.frames_end
        if self.state.threads:  # and so do the threads, with all that they allocate
            low, high = _LOWEST_POINTER, _HIGHEST_POINTER
        for word in np.flatnonzero((words >= low) & (words < high)).tolist():
            differs[first + POINTER_BYTES * word :][:POINTER_BYTES] = False
        return bool(differs.any())


def _noted(contents: ObjectBytes | None) -> NotedBytes | None:
    return contents if isinstance(contents, NotedBytes) else None
