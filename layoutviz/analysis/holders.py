"""Finds the variable or member that holds each allocation, also where a wrapper hands the block to its caller.

Each call that leads to an allocation gets `holders`, which say what its own function does with the pointer. The tracer
joins those of the running calls. So in

    void init(struct matrix *m) { m->data = malloc(size); }     // holder `m.data`, handed on through argument 0
    init(&weights);                                             // holder `weights.data`

the block is called `weights.data`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from layoutviz.analysis.origins import origins
from layoutviz.ir.debuginfo import DebugInfo, Variable, plain_member
from layoutviz.ir.instructions import CALLS, POINTER_CASTS, RESULT, Handover, Holder, Instruction
from layoutviz.ir.module import Function, Module, reachable
from layoutviz.ir.types import PTR, PointerType, StructType
from layoutviz.ir.values import Argument, ConstantExpr, ConstantInt, GlobalRef, Value

_SAME_POINTER = POINTER_CASTS | {"phi", "select", "freeze"}
_DEEPEST_WRAPPER = 32
_LONGEST_PATH = 8  # of pointers that are followed to find a name
_NOBODY = Holder("")


def find_holders(module: Module, debug_info: DebugInfo) -> None:
    """Sets the `holders` of every call that may allocate, or that calls a function which hands an allocation on."""
    handovers: dict[Function, set[Handover]] = {}

    def handed_on_by(function: Function, depth: int) -> set[Handover]:
        if function not in handovers and depth <= _DEEPEST_WRAPPER:
            handovers[function] = set()  # for now, so that a recursive call is not named after its caller's variable
            finder, found = _HolderFinder(module, function, debug_info), set()
            for call in (instruction for instruction in function.instructions() if instruction.opcode in CALLS):
                callee = module.definition(call.callee or "")
                ways = handed_on_by(callee, depth + 1) if callee else _handovers_without_body(call)
                call.holders = {way: finder.holder(call, way) for way in ways}
                found |= {holder.handover for holder in call.holders.values() if holder.handover}
                call.object_name = call.holders.get(RESULT, _NOBODY).name
            handovers[function] = found
        return handovers.get(function, set())

    for function in module.functions.values():
        if function.blocks:
            handed_on_by(function, 0)


def allocation_holder(allocation: Instruction, running_calls: Iterable[Instruction]) -> Holder:
    """Returns the outermost holder of what a call allocates. `running_calls` lead to it, the innermost first."""
    if not allocation.holders:
        return Holder(allocation.object_name)
    (holder,) = allocation.holders.values()
    for call in running_calls:
        if holder.handover is None:
            break
        holder = holder.seen_from(call)
    return holder


def _handovers_without_body(call: Instruction) -> set[Handover]:
    if call.callee == "posix_memalign":
        return {Handover(argument=0, offset=0)}
    may_allocate = isinstance(call.type, PointerType) and not (call.callee or "").startswith("llvm.")
    return {RESULT} if may_allocate else set()


class _HolderFinder:
    """Follows pointers through one function."""

    def __init__(self, module: Module, function: Function, debug_info: DebugInfo) -> None:
        self._module, self._function, self._debug_info = module, function, debug_info
        self._being_named: list[Value] = []
        self._found: dict[Value, Holder] = {}

    @cached_property
    def _users(self) -> dict[Value, list[Instruction]]:
        return self._function.users()

    @cached_property
    def _variables(self) -> dict[Value, tuple[int, Variable]]:
        return self._debug_info.pointer_variables(self._function)

    def holder(self, call: Instruction, way: Handover) -> Holder:
        """Returns the holder of what the callee hands over in this way."""
        if way == RESULT:
            return self._of_pointer(call)
        if way.argument is None:
            parts = (user for user in self._users[call] if user.opcode == "extractvalue")
            return next((self._of_pointer(part) for part in parts if part.indices == (way.offset,)), _NOBODY)
        if way.argument + 1 >= len(call.operands):
            return _NOBODY
        passed = call.operands[way.argument + 1]
        return self._of_pointer(passed) if way.offset is None else self._at(passed, way.offset)

    def _of_pointer(self, pointer: Value) -> Holder:
        """Returns the holder of the object that `pointer` points to."""
        if pointer not in self._found:
            if pointer in self._being_named or len(self._being_named) > _LONGEST_PATH:
                return _NOBODY
            self._being_named.append(pointer)
            self._found[pointer] = self._best_holder(pointer)
            self._being_named.pop()
        return self._found[pointer]

    def _best_holder(self, pointer: Value) -> Holder:
        """A variable of the function's own comes first, then a place in memory, then a variable of inlined code."""
        copies = self._copies(pointer)
        variables = [self._variables[copy] for copy in copies if copy in self._variables]
        variables = [pair for pair in variables if pair[1].name != "this"]  # as in an inlined constructor
        inlining_depth, variable = min(variables, key=lambda pair: pair[0], default=(0, Variable("", "")))
        places = list(self._places(pointer, copies))
        named = Holder(variable.name, variable.type)
        if inlining_depth or not variable.name:
            named = next((place for place in places if place.name), named)
        handed_on = next((place for place in places if place.handover), _NOBODY)
        return replace(named, handover=handed_on.handover, path=handed_on.path)

    def _copies(self, pointer: Value) -> list[Value]:
        """Returns the pointer, and then the values that may be the same pointer, in the order of the code."""

        def copies_of(value: Value) -> list[Instruction]:
            return [user for user in self._users[value] if user.opcode in _SAME_POINTER]

        copies = reachable([pointer], copies_of) - {pointer}
        if not copies:
            return [pointer]
        return [pointer, *(instruction for instruction in self._function.instructions() if instruction in copies)]

    def _places(self, pointer: Value, copies: list[Value]) -> Iterator[Holder]:
        """Yields a holder for each way in which the pointer comes into the function, leaves it, or is stored."""
        if isinstance(pointer, Argument):
            yield Holder("", handover=Handover(argument=self._function.arguments.index(pointer)))
            return
        if isinstance(pointer, Instruction) and pointer.opcode == "load":
            yield self._at(pointer.pointer)
        uses = [(copy, user) for copy in copies for user in self._users[copy]]
        for copy, user in uses:
            is_past_a_header = user.opcode == "getelementptr" and self._is_returned(user)
            if user.opcode == "ret" or is_past_a_header:
                yield Holder("", handover=RESULT)
            elif user.opcode == "insertvalue" and user.operands[1] is copy:
                yield Holder("", handover=Handover(offset=user.indices[0]))
        for copy, user in uses:
            if user.opcode == "store" and user.operands[0] is copy:
                yield self._at(user.pointer)

    def _is_returned(self, pointer: Value) -> bool:
        return any(user.opcode == "ret" for copy in self._copies(pointer) for user in self._users[copy])

    def _at(self, address: Value, extra_offset: int = 0) -> Holder:
        """Returns the holder of a pointer that is kept at `address`, or so many bytes further on."""
        base, offset, varies = self._split(address)
        offset += extra_offset
        if isinstance(base, GlobalRef):
            declared = self._module.globals.get(base.name)
            variable = self._debug_info.global_variable(declared) if declared else None
            if declared and isinstance(declared.value_type, PointerType):
                type_ = self._debug_info.pointed_to(variable.type) if variable else ""
                return Holder(f"*{variable.name if variable else base.name}", type_)
            return self._inside(Holder(*(variable or (base.name, ""))), offset, varies)
        if isinstance(base, Instruction) and base.opcode == "alloca":
            return self._in_slot(base, offset, varies)
        holder = self._inside(self._of_pointer(base), offset, varies)
        if isinstance(base, Argument) and not varies:  # the caller knows better what lies there
            return replace(holder, handover=Handover(self._function.arguments.index(base), offset), path="")
        return holder

    def _in_slot(self, slot: Instruction, offset: int, varies: bool) -> Holder:
        inlining_depth, variable = self._variables.get(slot, (0, Variable("", "")))
        if not isinstance(slot.element_type, PointerType):
            return replace(
                self._inside(Holder(*variable), offset, varies), handover=self._returned(slot, offset), path=""
            )
        # A pointer variable whose address is taken. What is done with the pointer shows once it is loaded again.
        loads = (user for user in self._users[slot] if user.opcode == "load")
        later = next((holder for holder in map(self._of_pointer, loads) if holder != _NOBODY), _NOBODY)
        if variable.name and not (inlining_depth and later.name):
            return replace(later, name=variable.name, type=self._debug_info.pointed_to(variable.type))
        return later

    def _returned(self, slot: Instruction, offset: int) -> Handover | None:
        """Returns the field at this offset, if the function returns the struct in the slot, as it does unoptimised."""
        for load in self._users[slot]:
            if load.opcode == "load" and isinstance(load.type, StructType) and self._is_returned(load):
                for field in range(len(load.type.fields)):
                    if self._module.data_layout.member_offset(load.type, field) == offset:
                        return Handover(offset=field)
        return None

    def _split(self, address: Value) -> tuple[Value, int, bool]:
        """Returns an address's base, its constant offset, and whether some index in it varies."""
        offset, varies = 0, False
        while isinstance(address, Instruction | ConstantExpr) and address.element_type:
            if address.opcode != "getelementptr":
                break
            for step in self._module.data_layout.gep_steps(address.element_type, address.operands[1:]) or ():
                if step.by is None:
                    offset += step.bytes
                elif isinstance(step.by, ConstantInt):
                    offset += step.bytes * step.by.value
                else:
                    varies = True
            address = address.operands[0]
        if isinstance(address, Instruction) and address.opcode == "phi" and len(bases := origins(address)) == 1:
            return bases.pop(), offset, True  # a pointer that walks through an array
        return address, offset, varies

    def _inside(self, owner: Holder, offset: int, varies: bool) -> Holder:
        """Returns the holder of a pointer that lies in the object of `owner`, such as `m.data` or `rows[*]`."""
        member = self._debug_info.member_at(owner.type, offset) if offset >= 0 else None
        path = plain_member(member.name) if member else f"[{offset // self._module.data_layout.store_size(PTR)}]"
        if varies:
            path = re.sub(r"\[-?\d+\]", "[*]", path)
            if "[*]" not in path:
                path = f"[*]{path}"
        type_ = self._debug_info.pointed_to(member.type) if member else ""
        return Holder(owner.name_with(path), type_, owner.handover, owner.path + path)
