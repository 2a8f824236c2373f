"""Where pointers come from."""

from __future__ import annotations

from layoutviz.ir.instructions import POINTER_CASTS, Instruction
from layoutviz.ir.values import ConstantExpr, Value


def derived_from(value: Value) -> list[Value]:
    """The pointers that `value` is an offset from, a cast of, or a choice between."""
    if not isinstance(value, Instruction | ConstantExpr):
        return []
    if value.opcode == "getelementptr" or value.opcode in POINTER_CASTS or value.opcode == "freeze":
        return [value.operands[0]]
    if value.opcode == "add":  # an address in integer form
        left: Value = value
        while isinstance(left, Instruction | ConstantExpr) and left.opcode == "add":
            left = left.operands[0]
        return [left] * (isinstance(left, Instruction | ConstantExpr) and left.opcode == "ptrtoint")
    return list({"phi": value.operands, "select": value.operands[1:]}.get(value.opcode, ()))


def origins(pointer: Value) -> set[Value]:
    """The arguments, globals, stack slots, loads and calls that `pointer` may be based on."""
    found, seen, pending = set(), {pointer}, [pointer]
    while pending:
        value = pending.pop()
        if not (sources := derived_from(value)):
            found.add(value)
        pending += (source for source in sources if source not in seen)
        seen.update(sources)
    return found
