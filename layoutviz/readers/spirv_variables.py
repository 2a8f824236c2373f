"""SPIR-V's built-in variables. Loading one is no access, so it becomes the call that means the same."""

from __future__ import annotations

from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import POINTER_CASTS, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import Argument, ConstantExpr, ConstantInt, GlobalRef, Value, poison

_PREFIX = "__spirv_BuiltIn"


def call_for_variables(module: Module, function: Function) -> None:
    if not any(name.startswith(_PREFIX) for name in module.globals):
        return
    replaced: dict[Value, Value] = {}
    loads = []
    for load in [each for each in function.instructions() if each.opcode == "load"]:
        name, offset = _variable(module, load.pointer)
        if not name.startswith(_PREFIX) or name not in module.globals:
            continue
        has_axes = isinstance(module.globals[name].value_type, t.VectorType)
        callee, lane, builder = (
            f"_Z{len(name)}{name}{'i' if has_axes else 'v'}",
            t.lane_type(load.type),
            Builder.before(load),
        )
        if lane == t.lane_type(module.globals[name].value_type):
            parameters = [Argument(t.I32, "")] * has_axes
            module.functions.setdefault(callee, Function(callee, lane, parameters, suffix="nounwind memory(none)"))
            first, value = offset // module.data_layout.stride(lane), poison(load.type)
            replaced[load] = value
            for axis in range(load.type.count if isinstance(load.type, t.VectorType) else 1):
                call = builder.call(lane, callee, [ConstantInt(t.I32, first + axis)] * has_axes)
                replaced[load] = call if lane == load.type else builder.insert_element(replaced[load], call, axis)
            loads.append(load)
    function.replace_uses(replaced)
    function.erase(loads)


def _variable(module: Module, pointer: Value) -> tuple[str, int]:
    """The global that `pointer` lies a constant number of bytes into, if any."""
    offset, layout = 0, module.data_layout
    while isinstance(pointer, Instruction | ConstantExpr) and pointer.opcode in (*POINTER_CASTS, "getelementptr"):
        type_ = pointer.element_type
        for depth, index in enumerate(pointer.operands[1:]):
            if not (type_ and isinstance(index, ConstantInt)):
                return "", 0
            offset += layout.member_offset(type_, index.value) if depth else index.value * layout.stride(type_)
            type_ = t.member_type(type_, index.value) if depth else type_
        pointer = pointer.operands[0]
    return (pointer.name if isinstance(pointer, GlobalRef) else ""), offset
