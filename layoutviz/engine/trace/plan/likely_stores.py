"""Finds the stores that a read will probably meet, so that a long run need not start again for each of them."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from layoutviz.analysis.origins import origins
from layoutviz.ir.instructions import CALLS, CASTS, Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.types import FloatType, IntType, PointerType, StructType, Type, lane_type
from layoutviz.ir.values import Argument, ConstantInt, ConstantWord, Value

_PLAIN_ARITHMETIC = CASTS | {"add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "getelementptr"}
_PLAIN_ARITHMETIC |= {"icmp", "select", "freeze"}
_DIVISIONS = ("udiv", "urem", "sdiv", "srem")
_DEEPEST_VALUE = 6
_LINKS_OF_A_STRUCTURE = 6  # stores of pointers that are read back


def likely_stores(
    stores: Sequence[Instruction], modelled: set[Instruction], needed: set[Value], computed: Container[str | None]
) -> set[Instruction]:
    """Returns the stores that go where a `needed` load or a `modelled` copy reads, and whose values are known already.

    A struct on the stack counts as such a place, since callees may read it. `computed` names the functions whose
    results are needed somewhere. Modelling these stores reads nothing new, so no result comes to depend on more data.

    Code that keeps its data in linked structures, as all C++ at `-O0` does, reads and writes through pointers that
    cannot be followed here. There all copies count, and all stores of pointers, and of numbers that are known.
    """
    loads = [value for value in needed if isinstance(value, Instruction) and value.opcode == "load"]
    addresses = {(load.pointer, load.type) for load in loads}
    read = {place for load in loads for place in _places(load.pointer, load.type)}
    copied = {source for copy in modelled if _is_copy(copy) for source in origins(copy.operands[2])}
    is_linked = has_linked_data(modelled)

    def is_known(value: Value, depth: int) -> bool:
        if value in needed:
            return True
        if not isinstance(lane_type(value.type), IntType | PointerType) or isinstance(value, Argument):
            return False
        if not isinstance(value, Instruction):
            return True
        if value.opcode == "load":
            return (value.pointer, value.type) in addresses
        if value.opcode in CALLS:
            return value.callee in computed and len(value.operands) == 1
        divisor = value.operands[1] if value.opcode in _DIVISIONS else None
        is_plain = value.opcode in _PLAIN_ARITHMETIC or (isinstance(divisor, ConstantInt) and divisor.value != 0)
        return is_plain and depth > 0 and all(is_known(operand, depth - 1) for operand in value.operands)

    def is_likely(store: Instruction) -> bool:
        if is_linked and (_is_copy(store) or _stores_pointer(store)):
            return True
        if _is_copy(store):
            return not origins(store.operands[1]).isdisjoint(copied | {source for source, _ in read})
        if store.opcode != "store" or not is_known(store.operands[0], _DEEPEST_VALUE):
            return False
        places = _places(store.pointer, store.operands[0].type)
        return is_linked or any(place in read or place[0] in copied or _is_stack_struct(place[0]) for place in places)

    return set(filter(is_likely, stores))


def has_linked_data(modelled: set[Instruction]) -> bool:
    return sum(map(_stores_pointer, modelled)) >= _LINKS_OF_A_STRUCTURE


def needs_more_floats(store: Instruction, needed: set[Value]) -> bool:
    """Returns whether the store's value is made from floats that are not `needed` yet. They seldom decide anything."""

    def inputs(value: Value) -> list[Value]:
        return value.operands if isinstance(value, Instruction) and value not in needed else []

    values = reachable(store.operands, inputs) - needed
    return any(isinstance(lane_type(value.type), FloatType) for value in values)


def _is_copy(instruction: Instruction) -> bool:
    return (instruction.callee or "").startswith(("llvm.memcpy", "llvm.memmove"))


def _stores_pointer(instruction: Instruction) -> bool:
    return instruction.opcode == "store" and isinstance(instruction.operands[0].type, PointerType)


def _is_stack_struct(source: Value) -> bool:
    return isinstance(source, Instruction) and source.opcode == "alloca" and isinstance(source.element_type, StructType)


def _places(pointer: Value, type_: Type) -> Iterator[tuple[Value, Type]]:
    return ((source, type_) for source in origins(pointer) if not isinstance(source, ConstantWord))
