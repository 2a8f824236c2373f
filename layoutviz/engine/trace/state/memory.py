"""Memory as the tracer models it: only the bytes that addresses and branches depend on.

Stores are not modelled at first; they only mark what they overwrite. Reading a marked byte teaches the tracer that
the store matters, and the run starts again. So the data that a kernel merely computes on is never needed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.trace.plan.emitter import Untraceable, scalar_bits
from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.plan.plan import Op, PlanRoutine, RestartNeeded
from layoutviz.engine.trace.plan.planner import Planner
from layoutviz.engine.trace.state.objects import (
    COPIED_UNKNOWN,
    FIRST_STALE,
    KNOWN,
    UNTOUCHED,
    MemoryObject,
    ObjectBytes,
    ObjectTable,
    stale_sites,
)
from layoutviz.engine.trace.state.unknowns import RangeGuesses, Unknowns
from layoutviz.errors import EndlessError, InputError
from layoutviz.ir import types as t
from layoutviz.ir import values as v
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, GlobalVariable

_ALWAYS_WATCHED_BYTES, _MOST_WATCHED_AHEAD = 256, 16 << 20
_LARGEST_FOLLOWED_COPY = 256  # bytes, as in `memory.c`
_FIRST_FUNCTION_ADDRESS = 0x100
_THREAD_LOCAL_ALIGNMENT = 64
_FLOAT_FILLER = 0x3F  # in each byte, it makes a small positive number
_REPLACED_AROUND = 2048  # bytes
_MOST_STAND_INS = 2000  # each is slow
# Which of an object's unknown bytes read as zeros: none, untouched ones beside known ones, all untouched ones, or all.
NO_ZEROS, PADDING_IS_ZERO, UNTOUCHED_IS_ZERO, UNKNOWN_IS_ZERO = range(4)


@dataclass
class Feedback:
    """What earlier runs of one kernel have shown. Each run starts from it, and adds to it."""

    planner: Planner
    watched: set[Hashable] = field(default_factory=set)  # families of objects whose contents are read
    facts: dict[PlanRoutine, RoutineFacts] = field(default_factory=dict)
    # Failures in a row, by the branch of the loop's header. Each one makes the interpreter wait longer to try again.
    failed_batches: Counter[Instruction] = field(default_factory=Counter)
    failed_series: Counter[Instruction] = field(default_factory=Counter)
    have_paid: set[Instruction] = field(default_factory=set)  # loops whose failures a new run forgets
    slow_effort: Counter[Instruction] = field(default_factory=Counter)  # in all the runs of a loop in a thread
    ranges: RangeGuesses = field(default_factory=RangeGuesses)
    lists_are_circular: bool = False  # as `std::list` is; else a null pointer ends them
    filled_elsewhere: set[str] = field(default_factory=set)  # globals with whose zeros the kernel fails or does nothing
    not_worth_compiling: set[Instruction] = field(default_factory=set)  # loops, by their headers' branches
    compiled_code: dict[Hashable, Any] = field(default_factory=dict)  # by the part of the plan
    has_revised: bool = False  # some assumption, because a run failed or did nothing

    def forget_late_failures(self) -> None:
        """Lets a new run try again what has once paid. It may have failed only in a later part of the last run."""
        for branch in self.have_paid:
            self.failed_batches[branch] = self.failed_series[branch] = 0

    @property
    def first_assumptions_held(self) -> bool:
        """Whether a run without this feedback makes the same accesses from its very beginning."""
        return not (self.has_revised or self.ranges.element_bytes)


class ModelledMemory:
    """Reads and writes the objects of one run, one value at a time."""

    def __init__(self, kernel: Kernel, feedback: Feedback, placed: Sequence[tuple[Extent, int]] | None) -> None:
        self.kernel, self.feedback = kernel, feedback
        self.layout = kernel.module.data_layout
        self.byte_order: Literal["big", "little"] = "big" if self.layout.big_endian else "little"
        self.objects = ObjectTable(kernel, placed)
        self.unknowns = Unknowns(kernel, self.objects, feedback.ranges, feedback.lists_are_circular)
        self.zero_initialised: dict[str, bool] = {}  # variables whose zeros decided something: is it an array?
        # With `looks_further`, a run goes on with stand-ins for stale bytes, only to find more stores that matter.
        self.looks_further, self._stand_ins = False, 0
        self.expects_links = False  # a stale pointer has all stores of pointers modelled, as with `looks_further`
        self.missed_stores: set[int] = set()  # their sites; once there is one, the run's accesses are wrong
        self.follows_copies = kernel.hints.follows_copies and not kernel.captured
        self._watched_bytes = (
            _MOST_WATCHED_AHEAD if kernel.hints.watches_all and not kernel.sample else _ALWAYS_WATCHED_BYTES
        )
        self._symbols: dict[str, int] = {}  # the address of each function and variable
        self._functions: dict[int, Function] = {}  # by address
        self._thread_locals: dict[tuple[str, int], int] = {}  # the address of each further thread's copy
        self._create_variables()

    def _create_variables(self) -> None:
        for address, function in enumerate(self.kernel.module.functions.values(), _FIRST_FUNCTION_ADDRESS):
            self._symbols[function.name], self._functions[address] = address, function
        for variable in self.kernel.module.globals.values():
            self._create_variable(variable)

    def _create_variable(self, variable: GlobalVariable) -> None:
        if not variable.name.startswith("llvm."):
            kernel = self.kernel
            name = kernel.global_names.get(variable.name, variable.name)
            size = kernel.module.global_bytes(variable.name)
            new = self.objects.create(name, "global", size, kernel.setup(name).align)
            new.variable, new.debug_type = variable, kernel.debug_types.get(name, "")
            self._symbols[variable.name] = new.address

    def address_of(self, symbol: str) -> int:
        """Returns the address of a function or a variable. Of a thread-local one, the running thread has a copy."""
        symbol, objects = self.kernel.module.aliases.get(symbol, symbol), self.objects
        address, variable = self._symbols.get(symbol, 0), self.kernel.module.globals.get(symbol)
        if not (objects.thread and variable and variable.is_thread_local and (first := objects.at(address))):
            return address
        if (symbol, objects.thread) not in self._thread_locals:
            copy = objects.create(first.name, "stack", first.size, _THREAD_LOCAL_ALIGNMENT, first.family)
            copy.variable, copy.debug_type = variable, first.debug_type
            self._thread_locals[symbol, objects.thread] = copy.address
        return self._thread_locals[symbol, objects.thread]

    def function_at(self, address: int) -> Function | None:
        return self._functions.get(address)

    def watched_contents(self, target: MemoryObject) -> ObjectBytes | None:
        """Returns an object's contents if it is small or known to be read, and else None."""
        small = target.size is not None and target.size <= self._watched_bytes
        if target.contents is None and (
            small or target.family in self.feedback.watched or target.name in self.kernel.hints.watched_objects
        ):
            if target.written_unwatched:
                raise RestartNeeded
            target.contents = self._initial_contents(target)
        return target.contents

    def contents(self, target: MemoryObject) -> ObjectBytes:
        """Returns an object's contents, and watches its family from now on."""
        if target.contents is None:
            self.feedback.watched.add(target.family)
            self.kernel.hints.watched_objects.add(target.name)
        contents = self.watched_contents(target)
        assert contents
        return contents

    def _initial_contents(self, target: MemoryObject) -> ObjectBytes:
        """Returns the data that the user gave for an object, else its initialiser, else untouched bytes."""
        setup, contents = self.kernel.setup(target.name), ObjectBytes(target.name, target.zeroed)
        if setup.data is not None:
            data = setup.data
            if setup.layout and setup.layout.moves:
                data = setup.layout.moves.arranged(data)
            elif setup.layout and setup.layout.pads and len(data):
                offsets = setup.layout.padded_offset(np.arange(len(data)))
                data = np.zeros(offsets[-1] + 1, np.uint8)
                data[offsets] = setup.data
            contents.set(0, data.tobytes())
        elif setup.uninitialised or target.name in self.feedback.filled_elsewhere or target.name in self.kernel.fields:
            pass
        elif target.variable and target.variable.initialiser:
            contents.zeroed = True
            if not _is_zero(target.variable.initialiser):
                _initialise(contents, target.variable.initialiser, self.layout, self.address_of)
        return contents

    def learn_from(self, error: InputError) -> bool:
        """Changes an assumption that may have caused `error`, and returns whether there was one."""
        if self.unknowns.end_range_trials():
            return True
        if self.unknowns.ended_a_list and not self.feedback.lists_are_circular:
            self.feedback.lists_are_circular = True
            return True
        return self.distrust_zeros(arrays_too=isinstance(error, EndlessError))

    def distrust_zeros(self, *, arrays_too: bool = False) -> bool:
        """Takes the zeroed variables that were read to be set by other code first. Returns whether there were any."""
        suspects = {name for name, is_array in self.zero_initialised.items() if arrays_too or not is_array}
        self.feedback.filled_elsewhere |= suspects
        return bool(suspects)

    def note_zeros(self, source: MemoryObject) -> None:
        """Notes that the code has read initial zeros of `source`."""
        if source.variable and self._has_doubtful_zeros(source.variable):
            self.zero_initialised[source.name] = isinstance(source.variable.value_type, t.ArrayType)

    def _has_doubtful_zeros(self, variable: GlobalVariable) -> bool:
        return _is_zero(variable.initialiser) and not variable.constant and self.kernel.function.name != "main"

    def zeros_in(self, target: MemoryObject) -> int:
        """Returns which unknown bytes of a watched object a read would take for zeros, with nothing more to note."""
        if not self.contents(target).zeroed:
            return PADDING_IS_ZERO if target.kind in ("stack", "heap") else NO_ZEROS
        is_doubtful = target.variable and self._has_doubtful_zeros(target.variable)
        return NO_ZEROS if is_doubtful and target.name not in self.zero_initialised else UNTOUCHED_IS_ZERO

    def is_invented(self, read: Op, source: MemoryObject, offset: int) -> bool:
        """Returns whether this read makes its value up, and would do so each time."""
        if self.kernel.captured or source.contents is None or source.contents.zeroed:
            return False
        return not any(source.contents.get(offset, (read.bits + 7) // 8)[1]) and not self.unknowns.is_remembered(read)

    def original_of(self, address: int) -> int:
        """Returns the address that an unknown byte was first copied from, or 0 if it is no such copy."""
        holder = self.objects.at(address)
        return holder.contents.origin_at(address - holder.address) if holder and holder.contents else 0

    def _locate(self, address: int) -> tuple[MemoryObject, int]:
        """Returns the object at an address, and the offset in it."""
        owner = self.objects.at(address) or self.objects.adopt(address)
        if owner is None:
            raise InputError(outside_every_object(address))
        return owner, address - owner.address

    def read(self, op: Op, function: Function, address: int) -> int:
        """Returns the value that a `read` finds. It invents unknown bytes, and restarts the run at stale ones."""
        source, offset = self._locate(address)
        return self._read(op, function, source, offset)

    def _read(self, op: Op, function: Function, source: MemoryObject, offset: int) -> int:
        contents, size = source.contents or self.contents(source), (op.bits + 7) // 8
        data, state = contents.get(offset, size)
        value = int.from_bytes(data, self.byte_order) & (1 << op.bits) - 1
        if state.count(KNOWN) == size:
            return value
        if max(state) >= FIRST_STALE:
            return self._read_stale(op, contents, offset, size)
        return self._read_unknown(op, function, source, offset, value)

    def _read_stale(self, op: Op, contents: ObjectBytes, offset: int, size: int) -> int:
        """Notes that the stores which wrote these bytes matter, and restarts the run unless it `looks_further`."""
        planner, (data, state) = self.feedback.planner, contents.get(offset, size)
        marks = {(code, byte) for code, byte in zip(state, data, strict=True) if code >= FIRST_STALE}
        self.missed_stores.update(site for mark in marks for site in stale_sites(*mark, len(planner.sites)))
        if (self.looks_further or self.expects_links) and op.detail == t.PTR:
            # No stand-in serves for a pointer. Code that links its own data reads most of its links back.
            self.missed_stores.update(planner.stores_of_pointers())
        elif self.looks_further and self._stand_ins < _MOST_STAND_INS:
            self._stand_ins += 1
            filler = _FLOAT_FILLER if isinstance(op.detail, t.FloatType) else 0
            contents.replace_stale(offset - _REPLACED_AROUND, size + 2 * _REPLACED_AROUND, marks, filler)
            return int.from_bytes(contents.get(offset, size)[0], self.byte_order) & (1 << op.bits) - 1
        self.model_missed_stores()
        raise RestartNeeded

    def model_missed_stores(self) -> None:
        """Makes later runs model them. They stay noted, since compiled code still hands on its last, wrong accesses."""
        planner = self.feedback.planner
        if self.looks_further:
            self.missed_stores.update(planner.copies_like(self.missed_stores))
        planner.model(sorted(self.missed_stores))

    def _read_unknown(self, op: Op, function: Function, source: MemoryObject, offset: int, known: int) -> int:
        """Returns the value for a read of which some bytes are unknown. `known` has zeros in their place."""
        contents, size = self.contents(source), (op.bits + 7) // 8
        state = contents.get(offset, size)[1]
        # Beside known bytes, a few untouched ones are a struct's padding. So are copies of those, after known ones.
        padding = KNOWN in (max(state), state[0]) and source.kind in ("stack", "heap")
        if state[0] == COPIED_UNKNOWN and not self.follows_copies:
            self.kernel.hints.follows_copies = True
            raise RestartNeeded
        if origin := contents.origin_at(offset):
            return self._read_original(op, function, *self._locate(origin))
        if not padding and (COPIED_UNKNOWN in state or not contents.zeroed):
            value = self.unknowns.read(op, function, source, offset)
            if self.unknowns.is_remembered(op):
                contents.set(offset, value.to_bytes(size, self.byte_order))
            return value
        self.note_zeros(source)
        return known

    def _read_original(self, op: Op, function: Function, source: MemoryObject, offset: int) -> int:
        """Returns what an object held at first, where it was unknown. A sort may have overwritten it by now."""
        if self.unknowns.is_remembered(op) and self.contents(source).get(offset, 1)[1][0] == UNTOUCHED:
            return self._read(op, function, source, offset)
        return self.unknowns.read(op, function, source, offset)

    def write(self, address: int, value: int, bits: int) -> None:
        target, offset = self._locate(address)
        (target.contents or self.contents(target)).set(offset, value.to_bytes((bits + 7) // 8, self.byte_order))

    def mark(self, address: int, size: int, site: int) -> None:
        """Notes a store that is not modelled."""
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
        """Copies bytes with their states. Stale and unknown ones stay so, since most are never read."""
        if not size:
            return
        (target, to), (source, start) = self._locate(to_address), self._locate(from_address)
        old, new = self.contents(source), self.contents(target)
        new.cover(to, to + size)
        data, state = old.get(start, size)
        if state.count(KNOWN) == size:
            new.set(to, data)
            return
        codes = bytearray(range(256))
        codes[UNTOUCHED] = KNOWN if old.zeroed else COPIED_UNKNOWN
        if self.follows_copies:  # a read of an unknown byte's copy must invent the same value as one of the original
            origins = np.zeros(size, np.int64)
            if size <= _LARGEST_FOLLOWED_COPY:
                for at, code in enumerate(state):
                    is_original = code == UNTOUCHED and not old.zeroed
                    origins[at] = from_address + at if is_original else old.origin_at(start + at)
            new.set_origins(to, origins)
        new.set(to, data, state.translate(codes))


def _is_zero(constant: v.Constant | None) -> bool:
    return isinstance(constant, v.ConstantWord) or (isinstance(constant, v.ConstantInt) and not constant.value)


def outside_every_object(address: int) -> str:
    """Returns the message for an access at an address that no object has."""
    if 0 <= address < 4096:
        return "the code follows a null pointer; are its arguments and data right?"
    return "the code reaches an address far outside every object; are its arguments and data right?"


def _initialise(
    contents: ObjectBytes, constant: v.Constant, layout: DataLayout, address_of: Callable[[str], int]
) -> None:
    """Writes a global's initialiser into `contents`, which must be zeroed."""

    def number(value: v.Value | None) -> int:
        if isinstance(value, v.GlobalRef):
            return address_of(value.name)
        if isinstance(value, v.ConstantInt):
            return value.value
        if not isinstance(value, v.Constant):  # a field's offset has no index to be multiplied by
            return 1
        if not isinstance(value, v.ConstantExpr):
            return scalar_bits(value) or 0
        first = number(value.operands[0])
        if value.element_type:
            terms = layout.gep_terms(value.element_type, value.operands[1:])
            return first + sum(number(index) * scale for index, scale in terms)
        if len(value.operands) == 1:
            return first
        second = number(value.operands[1])
        return {"add": first + second, "sub": first - second, "xor": first ^ second}[value.opcode]

    def write(value: v.Constant, offset: int) -> None:
        if isinstance(value, v.ConstantBytes):
            contents.set(offset, value.data)
        elif isinstance(value, v.ConstantAggregate):
            for index, element in enumerate(value.elements):
                write(element, offset + layout.member_offset(value.type, index))
        elif isinstance(value, v.ConstantSplat) and isinstance(value.type, t.VectorType):
            write(v.ConstantAggregate(value.type, (value.element,) * value.type.count), offset)
        elif not isinstance(value, v.ConstantWord):
            size = layout.store_size(value.type)
            try:
                bits = number(value) % (1 << layout.bits(value.type))
            except Untraceable:  # a wide float: computing with it fails in its turn
                return
            contents.set(offset, bits.to_bytes(size, "big" if layout.big_endian else "little"))

    write(constant, 0)
