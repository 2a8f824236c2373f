"""Restates a capture by objects and offsets, so that a native run with other addresses can be given the same."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from layoutviz.captured import POINTER_BYTES, RESULT_BYTES, OutsideCalls, OutsideWrite
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.trace.inventions import CapturedCall, Inventions, Pointer, Written
from layoutviz.engine.trace.plan.emitter import leaves
from layoutviz.engine.trace.plan.plan import Op, RestartNeeded
from layoutviz.engine.trace.state.captured import CapturedMemory, ReplayedCalls, aligned_words, held_bytes
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.tiers.running import run_kernel
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.types import PTR


def captured_inputs(trace: Trace, checkpoint: Checkpoint) -> Inventions:
    """Returns the capture's contents, pointers and library calls, in the form of what the tracer otherwise invents."""
    while True:
        state, inputs = trace.new_run(), Inventions()
        memory = state.memory
        assert isinstance(memory, CapturedMemory)
        state.externals = _RecordedCalls(memory, inputs)
        with suppress(RestartNeeded):
            if memory.captured.calls:
                for _ in run_kernel(state, Tuning()):
                    checkpoint()
            break
    functions = {memory.captured.addresses.get(name): name for name in trace.kernel.module.functions}
    _add_contents(inputs, memory, dict.fromkeys(memory.library_code, "") | functions)  # "" is to do nothing
    for position, argument in enumerate(trace.kernel.function.arguments):
        data = memory.captured.arguments[position]
        for member, (offset, leaf) in enumerate(leaves(argument.type, memory.layout)):
            value = int.from_bytes(data[offset : offset + POINTER_BYTES], "little", signed=True)
            if memory.layout.store_size(leaf) == POINTER_BYTES and (pointer := _true_pointers(memory, [value])[0]):
                inputs.arguments[position, member] = pointer
            elif leaf == PTR and value in functions:
                inputs.symbols["", position] = functions[value]
    return inputs


def _add_contents(inputs: Inventions, memory: CapturedMemory, functions: dict[int | None, str]) -> None:
    for origin in memory.captured.objects:
        variable = memory.kernel.module.globals.get(origin.symbol)
        if variable and not variable.constant:
            inputs.filled_elsewhere.add(origin.name)
        if not origin.held.data:
            continue
        data, _ = inputs.data[origin.name] = held_bytes(origin)
        first, words = aligned_words(data, origin.address)
        places = np.flatnonzero(words >= 1 << 32)
        values = words[places].tolist()
        for place, value, pointer in zip(places.tolist(), values, _true_pointers(memory, values), strict=True):
            if pointer:
                inputs.pointers[origin.name, first + POINTER_BYTES * place] = pointer
            elif value in functions:
                inputs.symbols[origin.name, first + POINTER_BYTES * place] = functions[value]


def _true_pointers(memory: CapturedMemory, values: Sequence[int]) -> list[Pointer | None]:
    """Returns what each of these words pointed to in the real run, if that is one of the capture's objects."""
    numbers, offsets = memory.owners(np.array(values, np.int64))
    objects = memory.captured.objects
    pairs = zip(numbers.tolist(), offsets.tolist(), strict=True)
    return [Pointer(objects[number].name, offset) if number >= 0 else None for number, offset in pairs]


class _RecordedCalls(ReplayedCalls):
    """Notes what each call to a library function gives."""

    def __init__(self, memory: CapturedMemory, inputs: Inventions) -> None:
        super().__init__(memory)
        self._inputs = inputs
        self._writes: list[Written] = []  # of the running call
        self._pointer_arguments: list[tuple[int, int]] = []  # of the running call: each one's value and position

    def _replay(self, call: Op, calls: OutsideCalls, pointers: Sequence[int]) -> tuple[int, ...]:
        number = self.made[call.detail] if calls.depends_on_order else 0
        positions = [position for position, value in enumerate(call.origin.operands[1:]) if value.type == PTR]
        self._writes, self._pointer_arguments = [], list(zip(pointers, positions, strict=False))
        results = super()._replay(call, calls, pointers)
        if results and call.origin.type == PTR:
            self._write_frame_pointer((len(call.origin.operands) - 1, 0), results[0])
        result = calls.results[number * RESULT_BYTES : (number + 1) * RESULT_BYTES]
        words = [self.memory.moved(word) for word in np.frombuffer(result, np.uint64).tolist()]
        answers = self._inputs.captured_calls[call.origin]
        if calls.depends_on_order or not answers:
            answers.append(
                CapturedCall(result, self._pointers_in(np.array(words, np.uint64).tobytes(), 0), self._writes)
            )
        return results

    def _put(self, write: OutsideWrite, target: MemoryObject, offset: int, data: bytes, zeros: int) -> None:
        super()._put(write, target, offset, data, zeros)
        address, room = target.address + offset, max((target.size or 0) - offset, 0)
        place: Pointer | tuple[int, int] = Pointer(target.name, offset)
        if target.kind == "stack":
            value, position = max(pair for pair in self._pointer_arguments if pair[0] <= address)
            place = position, address - value
        self._writes.append(Written(place, data[:room], min(zeros, room), self._pointers_in(data[:room], address)))
        first, words = aligned_words(np.frombuffer(data[:room], np.uint8), address)
        for index in np.flatnonzero(words >= 1 << 32).tolist():
            further = first + POINTER_BYTES * index
            word_place = (
                Pointer(place.object, place.offset + further)
                if isinstance(place, Pointer)
                else (place[0], place[1] + further)
            )
            self._write_frame_pointer(word_place, int(words[index]))

    def _write_frame_pointer(self, place: Pointer | tuple[int, int], value: int) -> None:
        """Notes a value that points into an argument's stack slot, as a short std::string does into itself."""
        slot = self.memory.objects.at(value)
        if slot is None or slot.kind != "stack":
            return
        for argument, position in self._pointer_arguments:
            if self.memory.objects.at(argument) is slot:
                distance = (value - argument).to_bytes(POINTER_BYTES, "little", signed=True)
                self._writes.append(Written(place, distance, 0, {}, relative_to=position))
                return

    def _pointers_in(self, data: bytes, address: int) -> dict[int, Pointer]:
        """Returns the pointers to objects in bytes that lie at `address` in this run, by their offsets."""
        first, words = aligned_words(np.frombuffer(data, np.uint8), address)
        pointers = {}
        for place in np.flatnonzero(words >= 1 << 32).tolist():
            word = int(words[place])
            target = self.memory.objects.at(word) or self.memory.objects.at(word - 1)
            if target and target.kind != "stack":
                pointers[first + POINTER_BYTES * place] = Pointer(target.name, word - target.address)
        return pointers
