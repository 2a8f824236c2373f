"""Invents what the code reads but nobody gave: data, sizes, and the objects that pointers point to."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import MALLOC_ALIGNMENT
from layoutviz.engine.numpy_helpers import Ints, Words
from layoutviz.engine.trace.plan.library_models import PEEK, comparators
from layoutviz.engine.trace.plan.operations import FLOAT_WIDTHS, float_bits
from layoutviz.engine.trace.plan.plan import BatchRefused, Op, RestartNeeded
from layoutviz.engine.trace.plan.pointer_pairs import RangeTest
from layoutviz.engine.trace.state import synthetic
from layoutviz.engine.trace.state.invented_text import TextKind, description, text_at, text_key, wanted_by
from layoutviz.engine.trace.state.objects import MemoryObject, ObjectTable
from layoutviz.engine.trace.state.synthetic import PointerUse, Role, Roles
from layoutviz.errors import UsageError
from layoutviz.ir.debuginfo import DebugInfo, Variable, plain_member
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import PTR, FloatType, IntType, PointerType

_GUESSED_ELEMENT_BYTES = 8
_CHAIN_LENGTH = 4  # nodes in each list of a table, such as a hash table


def not_a_number(name: str) -> str:
    """Returns the message for a pointer that was given a value other than 0."""
    return f"{name} is a pointer: give its address with --place and its contents with --data, or 0 to make it null"


def _access_id(read: Op) -> int | None:
    return read.origin.access_id if read.read_for is None else read.read_for


@dataclass
class RangeGuesses:
    """Which pointers are taken for the end of their neighbour's buffer, as in a `std::vector`.

    Pointers are named by their family.
    """

    element_bytes: dict[Hashable, int | None] = field(default_factory=dict)  # of each such end; None until known
    unproved: set[Hashable] = field(default_factory=set)  # the code's test would suit two buffers as well
    on_trial: set[Hashable] = field(default_factory=set)  # once taken for ends, and now for objects of their own
    settled: set[Hashable] = field(default_factory=set)  # ends again, after such a trial


class Unknowns:
    """Invents values for one run, and records them so that the user can be told.

    A pointer is named by its slot: what holds it (an object, or the argument list) and its position there.
    """

    def __init__(self, kernel: Kernel, objects: ObjectTable, ranges: RangeGuesses, lists_are_circular: bool) -> None:
        self.kernel, self.objects = kernel, objects
        self.layout = kernel.module.data_layout
        self.data: dict[Hashable, tuple[str, str]] = {}  # family: its first object's name, what it was filled with
        self.sizes: dict[str, int | float] = {}  # the numbers read from memory, and null pointers, by name
        self.size_readers: dict[Instruction, dict[str, None]] = {}  # a load: the names of the sizes that it read
        self.pointer_readers: dict[Instruction, str] = {}  # a load: the name of the first pointer that it made up
        self._size_names: dict[Hashable, str] = {}
        self.ended_a_list = False
        self._ranges, self._range_ends = ranges, ranges.element_bytes
        self._lists_are_circular = lists_are_circular
        self._slots: dict[tuple[Hashable, int], MemoryObject] = {}
        self._shared: dict[str, MemoryObject] = {}  # by name: those that several given pointers point into
        self._ends: dict[int, tuple[MemoryObject, Hashable]] = {}  # by address: the range's object, the end's family
        self._nodes = 0  # of invented lists and trees
        self._steps_from_table: dict[MemoryObject, int] = {}  # the pointers that lead from an array's element to it
        self._roles_in = cache(partial(Roles, layout=self.layout, length_of=kernel.module.global_bytes))

    @cached_property
    def _debug_info(self) -> DebugInfo:
        return DebugInfo(self.kernel.module)

    @cached_property
    def _comparators(self) -> set[Function]:
        return comparators(self.kernel.module)

    @property
    def filled_objects(self) -> list[str]:
        """The name of one object from each family that holds synthetic data."""
        return [name for name, _ in self.data.values()]

    def _role(self, op: Op, function: Function) -> Role:
        if (op.origin.callee or "").startswith(PEEK):
            return Role("index", 256)
        access_id = _access_id(op)
        key = op.origin if access_id is None else access_id, op.detail
        if key not in self.kernel.hints.roles:
            self.kernel.hints.roles[key] = self._roles_in(function).of(
                op.origin,
                op.detail,
                is_number=access_id in self.kernel.guessed_loads,
                is_element=access_id in self.kernel.element_loads,
            )
        role: Role = self.kernel.hints.roles[key]
        if role.kind == "size" and function in self._comparators:
            return Role("index", role.limit)
        return role

    def _text_in(self, source: MemoryObject, offset: int, read: Op) -> TextKind:
        """Returns the kind of text that a read finds: none, unless it reads a byte of a library function's text."""
        texts = self.kernel.hints.texts
        if read.bits != 8 or not texts or text_key(source) not in texts:
            return TextKind.BYTE
        member = self._member(source, offset) if read.origin.opcode == "load" else None
        is_field_beside_text = member and re.search(r"\.\w+$", member.name)
        return TextKind.BYTE if is_field_beside_text else TextKind(texts[text_key(source)])

    def _plain_offset(self, holder: MemoryObject, offset: Any) -> Any:
        """Returns the offset before padding. What is invented, and its name, must not depend on a pass."""
        layout = self.kernel.setup(holder.name).layout
        return layout.unpadded_offset(offset) if layout else offset

    def _member(self, holder: MemoryObject, offset: int) -> Variable | None:
        return self._debug_info.member_at(holder.debug_type, offset) if holder.debug_type else None

    @staticmethod
    def is_remembered(op: Op) -> bool:
        """Returns whether the value must be invented only once: reading a pointer makes an object."""
        return isinstance(op.detail, PointerType)

    def read(self, op: Op, function: Function, source: MemoryObject, offset: int) -> int:
        """Returns an invented value for one `read`, and notes it."""
        if self.is_remembered(op):
            return self._follow(op, function, source, offset)
        self.note(op, function, source, offset)
        if text := self._text_in(source, offset, op):
            return int(text_at(text, source, offset, self.kernel.default_size))
        return int(self._values(op, function, source, offset))

    def read_many(self, op: Op, function: Function, source: MemoryObject, offsets: Ints) -> Words:
        """Returns invented values for a batch, which must call `note` once it stands."""
        text = self._text_in(source, int(offsets[0]), op)
        if self.is_remembered(op) or wanted_by(op) > text:
            raise BatchRefused
        if text:
            return np.asarray(text_at(text, source, offsets, self.kernel.default_size), np.uint64)
        if self._is_number(self._role(op, function), source, int(offsets[0])):
            if (offsets != offsets[0]).any():
                raise BatchRefused
            return np.full(len(offsets), self._values(op, function, source, int(offsets[0])), np.uint64)
        return np.asarray(self._values(op, function, source, offsets), np.uint64)

    def values_around(self, op: Op, function: Function, source: MemoryObject, offset: int, offsets: Ints) -> Words:
        """Returns what `read` would give at `offsets`, now that it has noted the read at `offset`.

        Where reads at other offsets might need notes of their own, it returns only the value at `offset`.
        """
        role, member = self._role(op, function), self._member(source, offset)
        may_be_text = op.bits == 8 and text_key(source) in self.kernel.hints.texts and member and "." in member.name
        if may_be_text or self._is_number(role, source, offset) or (role.is_fixed and self.kernel.fields):
            return np.array([self.read(op, function, source, offset)], np.uint64)
        return self.read_many(op, function, source, offsets)

    def draw_for(self, op: Op, function: Function, source: MemoryObject, offset: int) -> synthetic.Draw | None:
        """Returns how to draw what `read` would give anywhere in the object, if it is that simple."""
        role, layout = self._role(op, function), self.kernel.setup(source.name).layout
        may_be_text = op.bits == 8 and (text_key(source) in self.kernel.hints.texts or wanted_by(op) > TextKind.BYTE)
        may_be_number = self._is_number(role, source, offset) or (role.is_fixed and self.kernel.fields)
        if may_be_text or may_be_number or (layout and (layout.pads or layout.moves)):
            return None
        return synthetic.draw_for(role, source.name, op.bits, self.kernel.default_size)

    def note(self, op: Op, function: Function, source: MemoryObject, offset: int) -> None:
        """Records, for the user, that an invented value was used."""
        if wanted_by(op) > self._text_in(source, offset, op):
            self.kernel.hints.texts[text_key(source)] = wanted_by(op)
            raise RestartNeeded  # other bytes may have been made up for it already
        if text := self._text_in(source, offset, op):
            self.data.setdefault(source.family, (source.name, description(text, self.kernel.default_size)))
            return
        role = self._role(op, function)
        if self._is_number(role, source, offset):
            name = self._size_name(source, offset)
            self.sizes[name] = self._number(op, role, name)
            self.size_readers.setdefault(op.origin, {})[name] = None
        else:
            self.data.setdefault(source.family, (source.name, synthetic.DESCRIPTIONS[role.kind]))

    def _is_number(self, role: Role, holder: MemoryObject, offset: Any) -> bool:
        """Returns whether a read finds a number with a name of its own, as opposed to an element of some data."""
        if role.kind == "size" or holder.name in self.kernel.by_reference:
            return True
        return role.is_fixed and isinstance(offset, int) and self._size_name(holder, offset) in self.kernel.fields

    def _number(self, op: Op, role: Role, name: str) -> int | float:
        """Returns the value of a named number: the user's, or else a guess. Each load of it gets the same."""
        kernel = self.kernel
        for known in (self.sizes, kernel.fields, kernel.guessed_fields):
            if name in known:
                if isinstance(op.detail, IntType) and known[name] != int(known[name]):
                    raise UsageError(f"{name} must be a whole number, not {known[name]}")
                return known[name]
        if isinstance(op.detail, FloatType):
            return 1
        guess = kernel.guessed_loads.get(_access_id(op), kernel.default_size)
        largest = max((1 << op.bits - 1) - 1, 1)
        return min(guess, role.limit - 1 if role.limit else largest, largest)

    def _size_name(self, holder: MemoryObject, offset: int) -> str:
        """Returns the name of a size in memory. The objects of one family share theirs, under the first one's name."""
        offset = self._plain_offset(holder, offset)
        if (holder.family, offset) not in self._size_names:
            member = self._member(holder, offset)
            suffix = member.name if member else f"+{offset}"
            is_scalar = holder.name in self.kernel.by_reference or (
                holder.variable and isinstance(holder.variable.value_type, IntType)
            )
            self._size_names[holder.family, offset] = holder.name if is_scalar else holder.name + suffix
        return self._size_names[holder.family, offset]

    def _values(self, op: Op, function: Function, source: MemoryObject, offset: Any) -> Any:
        role = self._role(op, function)
        size, width = self.kernel.default_size, (op.bits + 7) // 8
        if self._is_number(role, source, offset):
            number = self._number(op, role, self._size_name(source, offset))
            if isinstance(op.detail, FloatType):
                return float_bits(number, op.bits) if op.bits in FLOAT_WIDTHS else 0
            return int(number) % (1 << op.bits)
        element = self._plain_offset(source, offset) // width
        element = element % (1 << 64) if isinstance(element, int) else element.view(np.uint64)
        whole = source.size and self._plain_offset(source, source.size)
        length = whole // width if whole else None
        return synthetic.values(role, source.name, element, op.bits, size, length)

    # Pointers

    def _follow(self, load: Op, function: Function, holder: MemoryObject, offset: int) -> int:
        """Returns the address in a pointer that is loaded from unknown memory."""
        plain = self._plain_offset(holder, offset)
        index, misfit = divmod(plain, self.layout.store_size(PTR))
        member = self._member(holder, plain)
        name = holder.name + (f"+{plain}" if misfit else f"[{index}]")
        if member:
            name = holder.name + plain_member(member.name)
        elif holder.name.startswith("&"):  # a pointer variable that a function without a body has set
            name = holder.name[1:]
        # A global pointer goes by its own name, and its target by one such as `grid[0]`.
        pointer_name = holder.name if holder.variable and holder.variable.value_type == load.detail else name
        self.pointer_readers.setdefault(load.origin, pointer_name)
        if self._is_null(pointer_name):
            self.size_readers.setdefault(load.origin, {})[pointer_name] = None
            return 0
        # One load may fetch all three of a `std::vector`'s pointers in turn, or two at once.
        family = load.origin, holder.family if holder.kind != "pointee" else None, index % 3
        debug_type = self._debug_info.pointed_to(member.type) if member else ""
        use = self._pointer_use(load, function)
        is_payload = self._debug_info.is_number(debug_type) or use.is_payload
        is_node = load.origin in holder.lineage or (holder.is_node and not is_payload)
        if is_node and (holder, index) not in self._slots:  # a list or tree must end somewhere
            if holder not in self._steps_from_table:
                self._nodes += 1
            if self._ends_here(holder):
                self.ended_a_list = True
                return holder.list_head if self._lists_are_circular else 0
            name = "node"
        address = self.pointer(name, (holder, index), family, debug_type)
        if family in self._range_ends:
            self.size_readers.setdefault(load.origin, {})[self._size_names[family]] = None
        if target := self._slots.get((holder, index)):
            target.lineage = holder.lineage | {load.origin}
            target.list_head = holder.list_head or holder.address + offset
            target.is_node = is_node
            if holder in self._steps_from_table or use.is_table_entry:
                self._steps_from_table[target] = 1 + self._steps_from_table.get(holder, 0)
        return address

    def _pointer_use(self, load: Op, function: Function) -> PointerUse:
        """Returns how the code uses a pointer that it loads. The first stage decides, so that no pass changes it."""
        access_id = _access_id(load)
        key = load.origin if access_id is None else access_id, PointerUse
        if key not in self.kernel.hints.roles:
            self.kernel.hints.roles[key] = self._roles_in(function).of_pointer(load.origin)
        use: PointerUse = self.kernel.hints.roles[key]
        return use

    def _ends_here(self, node: MemoryObject) -> bool:
        """Returns whether a list or tree ends. One is as long as the default size, but those in a table are short."""
        if node in self._steps_from_table:
            return self._steps_from_table[node] >= _CHAIN_LENGTH
        return self._nodes >= self.kernel.default_size

    def _is_null(self, name: str) -> bool:
        """Returns whether the pointer of this name was given, or guessed, to be null. If so, it notes that."""
        value = self.kernel.fields.get(name, self.kernel.guessed_fields.get(name))
        if value is None or name in self.kernel.by_reference:
            return False
        if value:
            raise UsageError(not_a_number(name))
        self.sizes[name] = 0
        return True

    def pointer(self, name: str, slot: tuple[Hashable, int], family: Hashable, debug_type: str) -> int:
        """Returns the address that a pointer of unknown origin holds: a new object's, or the end of its neighbour's."""
        holder, index = slot
        if not isinstance(holder, MemoryObject) and self._is_null(name):
            return 0
        part_of = self.kernel.setup(name).part_of
        name, offset = part_of or (name, 0)
        if part_of and name in self._shared:
            self._slots[slot] = self._shared[name]
        if slot in self._slots:
            return self._slots[slot].address + offset
        if family in self._range_ends:
            begin = self._slots.get((holder, index - 1)) or self._begin_for(
                name, (holder, index - 1), family, debug_type
            )
            length_name = self._size_names.setdefault(family, f"{begin.name}.length")
            guess = self.kernel.guessed_fields.get(length_name, self.kernel.default_size)
            length = self.sizes[length_name] = int(self.kernel.fields.get(length_name, guess))
            end = begin.address + length * (self._range_ends[family] or _GUESSED_ELEMENT_BYTES)
            self._ends[end] = begin, family
            return end
        if isinstance(holder, MemoryObject):
            new = self.objects.create(name, "pointee", None, MALLOC_ALIGNMENT, family)
        else:
            new = self.objects.create(name, "argument", None, self.kernel.setup(name).align, family)
        new.slot, new.debug_type = slot, debug_type
        self._slots[slot] = new
        if part_of:
            self._shared[name] = new
        return new.address + offset

    def _begin_for(self, end_name: str, slot: tuple[Hashable, int], family: Hashable, debug_type: str) -> MemoryObject:
        """Makes the object of a range whose end the code has read before its beginning."""
        name = re.sub(r"\[\d+\]$", f"[{slot[1]}]", end_name)
        self.pointer(name, slot, (family, "begin"), debug_type)
        return self._slots[slot]

    def relate(self, test: RangeTest, first: int, second: int) -> None:
        """Learns from a comparison or a difference whether two pointers bound one buffer, and of what elements."""
        for end, other in ((first, second), (second, first)):
            if end in self._ends:
                begin, family = self._ends[end]
                if test.is_proof:
                    self._ranges.unproved.discard(family)
                step = test.element_bytes or self._first_step(begin, end, other)
                if self._range_ends[family] is None and step > 0:
                    self._range_ends[family] = step
                    raise RestartNeeded
                return
        one, another = self.objects.at(first), self.objects.at(second)
        if one is None or another is None:
            return
        if test.compares and (first, second) == (one.address, another.address):
            return  # `from == to` guards against work in place as often as against an empty range
        for low, high in ((one, another), (another, one)):
            if low.slot and high.slot == (low.slot[0], low.slot[1] + 1) and low.family != high.family:
                self._take_for_end(high, test)

    def _first_step(self, begin: MemoryObject, end: int, cursor: int) -> int:
        """Returns how far a cursor has come from one end of a range, whose length is still only a guess."""
        steps = cursor - begin.address, end - cursor
        if (declared := self._debug_info.bytes_of(begin.debug_type) if begin.debug_type else 0) in steps and declared:
            return declared
        return max(steps) if min(steps) < 0 else min(steps)  # a large element takes it past the other end

    def _take_for_end(self, pointee: MemoryObject, test: RangeTest) -> None:
        setup, family = self.kernel.setup(pointee.name), pointee.family
        if setup.address is not None or setup.data is not None or family in self._range_ends:
            return
        if family in self._ranges.on_trial:
            if not test.is_proof:
                return
            self._ranges.on_trial.remove(family)
        self._range_ends[family] = test.element_bytes
        if not (test.is_proof or family in self._ranges.settled):
            self._ranges.unproved.add(family)
        raise RestartNeeded

    def revise_ranges(self, reach: Mapping[MemoryObject, tuple[int, int]]) -> bool:
        """Checks the unproved ranges against how far a run reached in each object. Returns whether to run again.

        Accesses past a supposed end suggest that it starts a buffer of its own. That is tried, and stands if the code
        then uses that buffer.
        """
        ranges = self._ranges
        overrun = {
            family
            for end, (begin, family) in self._ends.items()
            if family in ranges.unproved and begin in reach and reach[begin][1] > end - begin.address
        }
        for family in overrun:
            del self._range_ends[family]
        ranges.unproved -= overrun
        used = {reached.family for reached, (low, _) in reach.items() if low >= 0}
        unused = ranges.on_trial - used
        ranges.on_trial = (ranges.on_trial - unused) | overrun
        ranges.settled |= unused
        return bool(overrun or unused)

    def end_range_trials(self) -> bool:
        """Takes the pointers on trial for ends again, after a run that failed. Returns whether there were any."""
        on_trial, self._ranges.on_trial = self._ranges.on_trial, set()
        self._ranges.settled |= on_trial
        return bool(on_trial)
