"""Finds the stores that a read will probably meet, so that a long run need not start again for each of them."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from layoutviz.analysis.origins import origins
from layoutviz.ir.instructions import CALLS, CASTS, Instruction
from layoutviz.ir.types import IntType, PointerType, StructType, Type
from layoutviz.ir.values import ConstantInt, ConstantWord, Value

_PLAIN_ARITHMETIC = CASTS | {"add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "getelementptr"}
_DEEPEST_VALUE = 4


def likely_stores(
    stores: Iterable[Instruction], needed: set[Value], computed: Container[str | None]
) -> list[Instruction]:
    """Returns the stores that go where a `needed` load of their type reads, and whose values are known already.

    A struct on the stack counts as such a place, since callees may read it. `computed` names the functions whose
    results are needed somewhere. Modelling these stores reads nothing new, so no result comes to depend on more data.
    """
    loads = [value for value in needed if isinstance(value, Instruction) and value.opcode == "load"]
    addresses = {(load.pointer, load.type) for load in loads}
    read = {place for load in loads for place in _places(load.pointer, load.type)}

    def is_known(value: Value, depth: int) -> bool:
        if value in needed:
            return True
        if not isinstance(value.type, IntType | PointerType):
            return False
        if not isinstance(value, Instruction):
            return isinstance(value, ConstantInt | ConstantWord)
        if value.opcode == "load":
            return (value.pointer, value.type) in addresses
        if value.opcode in CALLS:
            return value.callee in computed and len(value.operands) == 1
        is_plain = value.opcode in _PLAIN_ARITHMETIC
        return is_plain and depth > 0 and all(is_known(operand, depth - 1) for operand in value.operands)

    return [
        store
        for store in stores
        if is_known(store.operands[0], _DEEPEST_VALUE)
        and any(place in read or _is_stack_struct(place[0]) for place in _places(store.pointer, store.operands[0].type))
    ]


def _is_stack_struct(source: Value) -> bool:
    return isinstance(source, Instruction) and source.opcode == "alloca" and isinstance(source.element_type, StructType)


def _places(pointer: Value, type_: Type) -> Iterator[tuple[Value, Type]]:
    return ((source, type_) for source in origins(pointer) if not isinstance(source, ConstantWord))
