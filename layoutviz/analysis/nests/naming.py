"""The source's names for a nest's counters and parameters, also where the optimiser has blurred them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from layoutviz.analysis.names import value_names
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt, GlobalRef, Value


def source_names(module: Module, function: Function) -> Callable[[Value], str]:
    plain, debug_info = value_names(module, function), DebugInfo(module)
    pointees = cache(lambda: debug_info.pointees(function))

    def loaded_from(pointer: Value) -> str | None:
        """A global's name, or a field's as in `image->width`."""
        offset = 0
        if isinstance(pointer, GlobalRef):
            return pointer.name
        while isinstance(pointer, Instruction) and pointer.opcode == "getelementptr" and pointer.element_type:
            if not all(isinstance(index, ConstantInt) for index in pointer.operands[1:]):
                return None
            terms = module.data_layout.gep_terms(pointer.element_type, pointer.operands[1:])
            offset += sum(scale * (index.value if isinstance(index, ConstantInt) else 1) for index, scale in terms)
            pointer = pointer.operands[0]
        member = next(filter(None, (debug_info.member_at(own, offset) for own in pointees().get(pointer, ()))), None)
        return member and plain(pointer) + ("->" + member.name[1:] if member.name[0] == "." else member.name)

    def name_of(value: Value) -> str:
        name = plain(value)
        if not isinstance(value, Instruction) or not name.startswith(("%", "indvars.")):
            return name
        if value.opcode == "load":
            return loaded_from(value.pointer) or name
        steps = (plain(own) for own in value.operands if isinstance(own, Instruction) and value in own.operands)
        return next((own for own in steps if value.opcode == "phi" and not own.startswith(("%", "indvars."))), name)

    return name_of
