"""Memory as the tracer models it: only the bytes that addresses and branches depend on.

Stores are not modelled at first; they only mark what they overwrite. Reading a marked byte teaches the tracer that
the store matters, and the run starts again. So the data that a kernel merely computes on is never needed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.plan.plan import Op, RestartNeeded, Routine
from layoutviz.engine.trace.plan.planner import Planner
from layoutviz.engine.trace.state.contents import COPIED_UNKNOWN, FIRST_STALE, KNOWN, UNTOUCHED, Contents
from layoutviz.engine.trace.state.initialisers import initialise
from layoutviz.engine.trace.state.objects import MemoryObject, Objects
from layoutviz.engine.trace.state.unknowns import RangeGuesses, Unknowns
from layoutviz.errors import EndlessError, InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import ArrayType
from layoutviz.ir.values import Constant, ConstantInt, ConstantWord

_ALWAYS_WATCHED_BYTES = 256
_FIRST_FUNCTION_ADDRESS = 0x100


@dataclass
class Lessons:
    """What earlier runs of one kernel have shown."""

    planner: Planner
    watched: set[Hashable] = field(default_factory=set)  # families of objects whose contents are read
    facts: dict[Routine, RoutineFacts] = field(default_factory=dict)
    failed_batches: Counter[Instruction] = field(default_factory=Counter)  # in a row, by the loop header's branch
    failed_leaps: Counter[Instruction] = field(default_factory=Counter)
    ranges: RangeGuesses = field(default_factory=RangeGuesses)
    lists_are_circular: bool = False  # as `std::list` is; else a null pointer ends them
    filled_elsewhere: set[str] = field(default_factory=set)  # globals with whose zeros the kernel fails or does nothing


class Memory:
    def __init__(self, kernel: Kernel, lessons: Lessons, placed: Sequence[tuple[Extent, int]] | None) -> None:
        self.kernel, self.lessons, self.layout = kernel, lessons, kernel.module.data_layout
        self.byte_order: Literal["big", "little"] = "big" if self.layout.big_endian else "little"
        self.objects = Objects(kernel, placed)
        self.unknowns = Unknowns(kernel, self.objects, lessons.ranges, lessons.lists_are_circular)
        self.zero_initialised: dict[str, bool] = {}  # variables whose zeros decided something: is it an array?
        self._functions = list(kernel.module.functions.values())
        self._symbols = {function.name: _FIRST_FUNCTION_ADDRESS + n for n, function in enumerate(self._functions)}
        for variable in kernel.module.globals.values():
            if not variable.name.startswith("llvm."):
                name = kernel.global_names.get(variable.name, variable.name)
                size = kernel.module.global_bytes(variable.name)
                new = self.objects.create(name, "global", size, kernel.setup(name).align)
                new.variable, new.debug_type = variable, kernel.debug_types.get(name, "")
                self._symbols[variable.name] = new.address

    def address_of(self, symbol: str) -> int:
        return self._symbols.get(self.kernel.module.aliases.get(symbol, symbol), 0)

    def function_at(self, address: int) -> Function | None:
        number = address - _FIRST_FUNCTION_ADDRESS
        return self._functions[number] if 0 <= number < len(self._functions) else None

    def watched_contents(self, target: MemoryObject) -> Contents | None:
        small = target.size is not None and target.size <= _ALWAYS_WATCHED_BYTES
        if target.contents is None and (
            small or target.family in self.lessons.watched or target.name in self.kernel.hints.watched_objects
        ):
            if target.written_unwatched:
                raise RestartNeeded
            target.contents = self._initial_contents(target)
        return target.contents

    def contents(self, target: MemoryObject) -> Contents:
        if target.contents is None:
            self.lessons.watched.add(target.family)
            self.kernel.hints.watched_objects.add(target.name)
        contents = self.watched_contents(target)
        assert contents
        return contents

    def _initial_contents(self, target: MemoryObject) -> Contents:
        setup, contents = self.kernel.setup(target.name), Contents(target.name, target.zeroed)
        if setup.data is not None:
            data = setup.data
            if setup.layout and setup.layout.moves:
                data = setup.layout.moves.arranged(data)
            elif setup.layout and setup.layout.pads and len(data):
                offsets = setup.layout.padded_offset(np.arange(len(data)))
                data = np.zeros(offsets[-1] + 1, np.uint8)
                data[offsets] = setup.data
            contents.set(0, data.tobytes())
        elif setup.uninitialised or target.name in self.lessons.filled_elsewhere or target.name in self.kernel.fields:
            pass
        elif target.variable and target.variable.initialiser:
            contents.zeroed = True
            if not _is_zero(target.variable.initialiser):
                initialise(contents, target.variable.initialiser, self.layout, self.address_of)
        return contents

    def learn_from(self, error: InputError) -> bool:
        """Whether one of our own assumptions may have caused `error`, and has been changed."""
        if self.unknowns.end_range_trials():
            return True
        if self.unknowns.ended_a_list and not self.lessons.lists_are_circular:
            self.lessons.lists_are_circular = True
            return True
        return self.distrust_zeros(arrays_too=isinstance(error, EndlessError))

    def distrust_zeros(self, *, arrays_too: bool = False) -> bool:
        """Takes the zeroed variables that were read to be set by other code first. Returns whether there were any."""
        suspects = {name for name, is_array in self.zero_initialised.items() if arrays_too or not is_array}
        self.lessons.filled_elsewhere |= suspects
        return bool(suspects)

    def note_zeros(self, source: MemoryObject) -> None:
        """Untouched bytes of `source` were read."""
        variable = source.variable
        is_zero = variable and _is_zero(variable.initialiser)
        if variable and is_zero and not variable.constant and self.kernel.function.name != "main":
            self.zero_initialised[source.name] = isinstance(variable.value_type, ArrayType)

    def _locate(self, address: int) -> tuple[MemoryObject, int]:
        found = self.objects.at(address) or self.objects.adopt(address)
        if found is None:
            raise InputError(outside_every_object(address))
        return found, address - found.address

    def read(self, op: Op, function: Function, address: int) -> int:
        source, offset = self._locate(address)
        return self._read(op, function, source, offset)

    def _read(self, op: Op, function: Function, source: MemoryObject, offset: int) -> int:
        contents, size = source.contents or self.contents(source), (op.bits + 7) // 8
        data, state = contents.get(offset, size)
        if state.count(KNOWN) < size:
            if (code := max(state)) >= FIRST_STALE:
                self.lessons.planner.model(
                    [site for code in set(state) if code >= FIRST_STALE for site in contents.writers(code)]
                )
                raise RestartNeeded
            if code == COPIED_UNKNOWN and offset in source.copied_from:
                return self._read(op, function, *source.copied_from[offset])
            # Beside known bytes, a few untouched ones are a struct's padding.
            padding = code == KNOWN and source.kind in ("stack", "heap")
            if code == COPIED_UNKNOWN or not (contents.zeroed or padding):
                value = self.unknowns.read(op, function, source, offset)
                if self.unknowns.is_remembered(op):
                    contents.set(offset, value.to_bytes(size, self.byte_order))
                return value
            self.note_zeros(source)
        return int.from_bytes(data, self.byte_order) & (1 << op.bits) - 1

    def write(self, address: int, value: int, bits: int) -> None:
        target, offset = self._locate(address)
        (target.contents or self.contents(target)).set(offset, value.to_bytes((bits + 7) // 8, self.byte_order))

    def mark(self, address: int, size: int, site: int) -> None:
        if target := self.objects.at(address):
            if contents := target.contents or self.watched_contents(target):
                contents.mark(address - target.address, size, site)
            else:
                target.written_unwatched = True

    def fill(self, address: int, byte: int, size: int) -> None:
        if size:
            target, offset = self._locate(address)
            contents = self.contents(target)
            contents.cover(offset, offset + size)
            contents.set(offset, bytes([byte & 0xFF]) * size)

    def copy(self, to_address: int, from_address: int, size: int) -> None:
        """Stale and unknown bytes stay so: most of what is copied is never read by an address or a branch."""
        if not size:
            return
        (target, to), (source, start) = self._locate(to_address), self._locate(from_address)
        old, new = self.contents(source), self.contents(target)
        new.cover(to, to + size)
        data, state = old.get(start, size)
        codes = bytearray(range(256))
        codes[UNTOUCHED] = KNOWN if old.zeroed else COPIED_UNKNOWN
        for code in set(state) - set(range(FIRST_STALE)):
            codes[code] = max(map(new.stale_code, old.writers(code)))
        if size <= _ALWAYS_WATCHED_BYTES:
            target.copied_from.update({
                to + at: source.copied_from.get(start + at, (source, start + at)) if code else (source, start + at)
                for at, code in enumerate(state)
                if codes[code] == COPIED_UNKNOWN and (not code or start + at in source.copied_from)
            })  # fmt: skip
        new.set(to, data, state.translate(codes))


def _is_zero(constant: Constant | None) -> bool:
    return isinstance(constant, ConstantWord) or (isinstance(constant, ConstantInt) and not constant.value)


def outside_every_object(address: int) -> str:
    if 0 <= address < 4096:
        return "the code follows a null pointer; are its arguments and data right?"
    return "the code reaches an address far outside every object; are its arguments and data right?"
